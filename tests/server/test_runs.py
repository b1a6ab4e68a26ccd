"""Runs through REST, checked against `tdlab.run`."""

import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tdlab
from scripts.server import eventually
from tests.helpers import TABULAR, assert_close, spec
from tests.results import assert_same_results, episodes_of

ENDLESS = spec("FrozenLake8x8-v1", steps=10**10)


@pytest.mark.parametrize("algorithm", TABULAR)
def test_a_run_equals_the_same_spec_in_python(server, algorithm):
    request = spec(algorithm=algorithm, episodes=300, seed=7, seeds=21)
    path = server.finish(request)
    assert_same_results(server, path, request)
    run = server.get(path)
    assert (run["request"], run["spec"]) == (request, tdlab.run(request).spec)
    assert (run["seeds_done"], run["episodes"]) == (21, 6300)


def test_a_run_of_many_chunks_is_whole(server):
    request = spec("random-walk-5", "td", steps=1_500_000, seeds=2)
    assert_same_results(server, server.finish(request), request)


def test_curl_without_a_content_type_starts_taxi(server):
    body = '{"env": "Taxi-v4", "agent": {"algorithm": "q-learning"}}'
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = server.http.post("/api/runs", content=body, headers=form)
    assert reply.status_code == 201
    assert "<title>tdlab</title>" in server.http.get(reply.json()["url"]).text
    assert server.get(reply.headers["Location"], wait=60)["status"] == "finished"


def test_values_name_their_states_and_leave_walls_null(server):
    values = server.get(server.finish(spec(episodes=5)) + "/values")
    assert values["actions"] == ["up", "right", "down", "left"]
    assert (values["states"][8], values["states"][3]) == ("(1,1)", "(4,3)")
    assert (values["v"][5], values["q"][5]) == (None, None)
    assert (values["v"][3], values["q"][3]) == (0, [0, 0, 0, 0])


def test_values_at_an_earlier_step_are_replayed(server):
    path = server.finish(spec(steps=5000, seeds=3))
    earlier = server.get(f"{path}/values", seed=2, step=123)
    assert_close(tdlab.run(spec(steps=123, seed=2)).v, earlier["v"], 0)
    assert server.http.get(f"{path}/values?step=5001").json()["field"] == "step"
    assert server.http.get(f"{path}/values?seed=3").json()["field"] == "seed"


def test_curves_are_bucketed_over_seeds(server):
    request = spec("cliff-walking", episodes=200, seeds=12)
    path, returns = server.finish(request), tdlab.run(request).returns
    curves = server.get(f"{path}/curves", **{"from": 51, "to": 150, "points": 10})
    groups = returns[:, 50:150].reshape(12, 10, 10)
    assert curves["episode"] == [55.5 + 10 * bucket for bucket in range(10)]
    for name, statistic in {"mean": np.mean, "min": np.min, "max": np.max}.items():
        assert_close(curves["series"]["return"][name], statistic(groups, axis=(0, 2)), 1e-9)
    assert server.get(f"{path}/curves", seed=5)["series"]["return"]["mean"] == list(returns[5])
    assert server.get(f"{path}/curves", **{"from": 500})["episode"] == []


def test_one_seed_of_the_csv(server):
    path = server.finish(spec(episodes=4, seeds=30))
    text = server.http.get(f"{path}/episodes.csv?seed=17").text
    assert text.startswith("seed,episode,steps,return,")
    table = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1)
    assert table[:, :2].tolist() == [[17, episode] for episode in (1, 2, 3, 4)]


def test_stepping_is_exact(server):
    path = server.start(spec(), speed=0)
    assert (server.get(path)["status"], server.get(path)["steps"]) == ("paused", 0)
    assert server.control(path, "step")["steps"] == 1
    assert server.control(path, "step", count=6)["steps"] == 7
    assert_close(tdlab.run(spec(steps=7)).v, server.get(f"{path}/values")["v"], 0)
    lengths = tdlab.run(spec(episodes=3)).curve("steps")[0]
    assert lengths[0] > 7
    assert server.control(path, "step", unit="episode")["steps"] == lengths[0]
    run = server.control(path, "step", unit="episode", count=2)
    assert (run["status"], run["steps"], run["episodes"]) == ("paused", lengths.sum(), 3)
    assert server.control(path, "step", count=10**9)["status"] == "finished"


def test_commands_and_viewers_change_no_result(server):
    request = spec("cliff-walking", "sarsa", episodes=60_000, seeds=4)
    path = server.start(request, speed=500)
    with server.stream(path) as viewer:
        viewer.recv()
        for speed in (3, 20_000, 1e6):
            server.control(path, "step", count=17)
            server.control(path, "play", speed=speed)
            server.control(path, "pause")
    server.control(path, "play", speed="max")
    assert server.get(path, wait=60)["status"] == "finished"
    assert_same_results(server, path, request)


def test_pause_holds_every_seed_and_stop_keeps_the_history(server):
    path = server.start(ENDLESS | {"seeds": 3})
    eventually(lambda: server.get(path)["episodes"])
    paused = server.control(path, "pause")
    server.finish(spec())
    assert server.get(path, wait=60) == paused
    stopped = server.control(path, "stop")
    assert (stopped["status"], stopped["steps"]) == ("stopped", paused["steps"])
    assert len(episodes_of(server, path)["return"]) == stopped["episodes"]
    refused = server.http.post(f"{path}/control", json={"action": "play"})
    assert (refused.status_code, refused.json()["field"]) == (409, "action")


def test_pause_cuts_a_long_step_short(server):
    path = server.start(ENDLESS, speed=0, keep=False)
    with ThreadPoolExecutor() as threads:
        stepping = threads.submit(server.control, path, "step", count=10**10)
        eventually(lambda: server.get(path)["steps"])
        paused = server.control(path, "pause")
        assert stepping.result()["steps"] == paused["steps"] < 10**10


def test_wait_returns_when_its_time_is_up(server):
    path = server.start(spec(), speed=1)
    assert server.get(path, wait=0.05)["status"] in ("queued", "running")
    server.control(path, "stop")


def test_endless_runs_starve_no_others(server):
    hogs = [server.start(ENDLESS, keep=False) for _ in range(4)]
    slow = [server.start(spec(steps=5), speed=20, keep=False) for _ in range(40)]
    assert {server.get(path, wait=60)["status"] for path in slow} == {"finished"}
    assert all(server.control(path, "stop")["steps"] for path in hogs)


@pytest.mark.parametrize("unit", ["episodes", "steps"])
def test_a_lengthened_run_equals_one_that_was_long_from_the_start(server, unit):
    path = server.finish(spec(algorithm="mc", **{unit: 100}))
    shorter = server.http.post(f"{path}/control", json={"action": "set", "changes": {unit: 50}})
    assert (shorter.status_code, shorter.json()["field"]) == (409, f"changes.{unit}")
    assert server.control(path, "set", changes={unit: 250})["status"] == "paused"
    server.control(path, "play")
    server.get(path, wait=60)
    assert_same_results(server, path, spec(algorithm="mc", **{unit: 250}))


def listed(server):
    runs, page = [], {"next": 2**62}
    while page["next"]:
        page = server.get("/api/runs", before=page["next"], limit=2)
        runs += [f"/api/runs/{run['id']}" for run in page["runs"]]
    return runs


def test_runs_are_listed_newest_first_until_deleted(server):
    paths = [server.finish(spec(episodes=1)) for _ in range(3)]
    assert listed(server)[:3] == paths[::-1]
    assert server.http.delete(paths[1]).status_code == 204
    assert listed(server)[:2] == [paths[2], paths[0]]
    assert server.http.get(paths[1]).status_code == 404


def test_an_unkept_run_is_stored_once_it_is_named(server):
    request = spec(episodes=50, seeds=3)
    path = server.finish(request, keep=False)
    assert path not in listed(server)
    name = "<b>'; DROP TABLE runs; -- α"
    assert server.http.patch(path, json={"name": name}).json()["kept"]
    assert server.get("/api/runs")["runs"][0]["name"] == name
    assert_same_results(server, path, request)


def test_a_search_takes_words_as_the_page_shows_them(server):
    path = server.finish(spec("random-walk-19", "mc", alpha=0.4321, episodes=1))
    for words, count in (("Long Carlo α = 0.4321", 1), ("4×3 0.4321", 0), ("ε 0.4321", 0)):
        found = server.get("/api/runs", search=words)["runs"]
        assert [f"/api/runs/{run['id']}" for run in found] == [path] * count
