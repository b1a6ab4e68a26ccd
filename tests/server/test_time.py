"""Rewinding, changing, forking and driving a run through REST."""

import csv
import io
import json

import numpy as np
import pytest

import tdlab
from scripts.server import eventually
from tests.helpers import METHODS, assert_close, learner_for, maze, spec
from tests.results import ALL_PARTS, assert_same_results, checked_messages, episodes_of


def replayed(request, step):
    learner = learner_for(request)
    learner.run_to(step)
    return learner.describe()


def assert_shows(server, path, request, step):
    expected = replayed(request, step)
    with server.stream(path, ALL_PARTS) as viewer:
        shown = json.loads(viewer.recv())
    assert (shown["step"], shown["latest"]) == (step, expected.latest)
    assert_close(expected.estimates()[0], server.get(f"{path}/values")["v"], 0)
    return shown


def finish(server, path):
    server.control(path, "play", speed="max")
    assert server.get(path, wait=60)["status"] == "finished"


def path_of(run):
    return f"/api/runs/{run['id']}"


def refusal(server, path, status, route="control", **body):
    reply = server.http.post(f"{path}/{route}", json=body)
    assert reply.status_code == status, reply.text
    return reply.json()["detail"]


@pytest.mark.parametrize("method", METHODS)
def test_seeking_shows_exactly_that_moment_and_loses_nothing(server, method):
    request = spec(**METHODS[method], steps=120, max_episode_steps=50)
    path = server.start(request, speed=0)
    server.control(path, "step", count=100)
    for step in (37, 0, 99, 38, 100, 12):
        run = server.control(path, "seek", step=step)
        assert (run["step"], run["reached"], run["status"]) == (step, 100, "paused")
        assert_shows(server, path, request, step)
    checked_messages(server, path, speed="max")
    assert_same_results(server, path, request)


def test_a_long_finished_run_can_be_sought_anywhere(server):
    request = spec("cliff-walking", steps=6_000_000)
    path = server.finish(request)
    for step in (5_999_999, 1, 3_333_333):
        assert server.control(path, "seek", step=step)["status"] == "paused"
        assert_shows(server, path, request, step)
    lengths = tdlab.run(request).episodes["steps"]
    assert server.control(path, "seek", episode=200_000)["step"] == lengths[:200_000].sum()
    assert server.control(path, "step", unit="episode")["step"] == lengths[:200_001].sum()
    assert server.control(path, "step", count=10**9)["status"] == "finished"
    assert "ended after 6,000,000" in refusal(server, path, 422, action="seek", step=6_000_001)
    assert_close(
        replayed(request, 4242).estimates()[0], server.get(f"{path}/values", step=4242)["v"], 0
    )


def test_stepping_from_the_past_goes_on_into_new_steps(server):
    path = server.start(spec(), speed=0)
    server.control(path, "step", count=20)
    server.control(path, "seek", step=15)
    assert server.control(path, "step", count=10)["reached"] == 25
    assert_shows(server, path, spec(), 25)


def test_a_change_while_it_runs_reaches_replay_and_the_other_seeds(server):
    path = server.start(spec(maze(), "sarsa", episodes=60, seeds=4), speed=300)
    eventually(lambda: server.get(path)["seeds_done"] == 3 and server.get(path)["reached"])
    run = server.control(path, "set", changes={"gamma": 0.8, "env": {"grid": {"slip": 0}}})
    (change,) = run["spec"]["interventions"]
    assert run["status"] == "running"
    assert change["changes"] == {"gamma": 0.8, "env": {"grid": {"slip": 0}}}
    assert (run["restart"]["gamma"], run["restart"]["env"]["grid"]["slip"]) == (0.8, 0)
    finish(server, path)
    assert_same_results(server, path, run["spec"])

    for step, env, gamma in ((change["step"] - 1, maze(), 1), (change["step"], maze(slip=0), 0.8)):
        server.control(path, "seek", step=step)
        scene = assert_shows(server, path, run["spec"] | {"seeds": 1}, step)["scene"]
        assert_close(tdlab.solve(env, gamma).v, scene["truths"][0]["v"], 1e-12)
        assert scene["changes"] == [{"step": change["step"], "label": "world, γ = 0.8"}]


def test_a_change_at_step_zero_becomes_the_spec(server):
    path = server.start(spec(maze(), episodes=20, seeds=2), speed=0)
    moved = maze(rows=["S..G", ".#.P", "...."])
    run = server.control(path, "set", changes={"env": moved, "agent": {"alpha": 0.3}})
    assert (run["spec"]["interventions"], run["spec"]["agent"]["alpha"]) == ([], 0.3)
    finish(server, path)
    assert_same_results(server, path, spec(moved, alpha=0.3, episodes=20, seeds=2))


@pytest.mark.parametrize(
    ("command", "intervention"),
    [
        ({"action": "set", "changes": {"gamma": 0.5}}, {"changes": {"gamma": 0.5}}),
        ({"action": "act", "choice": 3}, {"choice": "left"}),
    ],
)
def test_changing_the_past_forks_and_spares_the_future(server, command, intervention):
    request = spec(episodes=50)
    path = server.finish(request)
    server.control(path, "seek", step=70)
    fork = server.control(path, **command)
    assert (path_of(fork) != path, fork["parent"], fork["forked_at"]) == (True, path[-16:], 70)
    finish(server, path_of(fork))
    script = [{"step": 70, **intervention}]
    assert_same_results(server, path_of(fork), request | {"interventions": script})
    finish(server, path)
    assert_same_results(server, path, request)


@pytest.mark.parametrize("step", [0, 1, 2_500_000, 3_000_000])
def test_an_unchanged_fork_is_its_parent_again(server, step):
    request = spec("cliff-walking", "sarsa", steps=3_000_000, seeds=2)
    parent = server.finish(request, keep=False)
    fork = server.http.post(f"{parent}/fork", json={"step": step}).raise_for_status().json()
    assert (fork["status"], fork["step"], fork["kept"]) == ("paused", step, False)
    server.http.delete(parent)
    finish(server, path_of(fork))
    expected = tdlab.run(request)
    assert_close(expected.v[0], server.get(f"{path_of(fork)}/values")["v"], 0)
    curves = server.get(f"{path_of(fork)}/curves", points=1)
    assert curves["count"] == [len(expected.episodes["return"])]
    assert curves["series"]["return"]["mean"] == pytest.approx([expected.episodes["return"].mean()])


def test_a_fork_at_step_zero_may_change_anything(server):
    changes = {"agent": {"algorithm": "td"}, "env": "random-walk-5", "seeds": 2}
    fork = server.http.post(
        f"{server.finish(spec(episodes=5))}/fork", json={"step": 0, "changes": changes}
    )
    assert fork.status_code == 201
    finish(server, path_of(fork.json()))
    assert_same_results(server, path_of(fork.json()), fork.json()["spec"])


def test_the_agent_can_be_driven(server):
    path = server.start(spec("cliff-walking", "sarsa", episodes=1), speed=0)
    for choice in ["up", *["right"] * 11, 2]:
        run = server.control(path, "act", choice=choice)
    assert (run["status"], episodes_of(server, path)["return"].tolist()) == ("finished", [-13])


def test_a_planner_is_driven_by_sweeps_and_follows_an_edit(server):
    path = server.start(spec(maze(), "policy-iteration"), speed=0)
    assert [server.control(path, "act", choice=c)["step"] for c in ("improve", "evaluate")] == [
        9,
        18,
    ]
    finish(server, path)
    assert server.control(path, "set", changes={"env": maze(step_reward=-2)})["status"] == "paused"
    finish(server, path)
    assert_close(tdlab.solve(maze(step_reward=-2)).v, server.get(f"{path}/values")["v"])


def test_a_refusal_changes_nothing(server):
    path = server.start(spec("mitchell-grid", steps=10**8), speed=50)
    before = eventually(lambda: (run := server.get(path))["reached"] and run)
    assert "middle of a run" in refusal(server, path, 409, action="set", changes={"seed": 2})
    assert "changes.agent.alpha" in refusal(
        server, path, 422, action="set", changes={"agent": {"alpha": 3}}
    )
    assert "no choice 'north'" in refusal(server, path, 422, action="act", choice="north")
    assert "exactly one" in refusal(server, path, 422, action="seek")
    assert "only taken" in refusal(server, path, 422, "fork", step=10**7)
    eventually(lambda: server.get(path)["reached"] > before["reached"] + 5)
    assert (server.get(path)["status"], server.get(path)["spec"]) == ("running", before["spec"])
    server.control(path, "seek", step=0)
    count = len(server.get("/api/runs", limit=1000)["runs"])
    assert "no action up in (1,2)" in refusal(server, path, 422, action="act", choice="up")
    assert len(server.get("/api/runs", limit=1000)["runs"]) == count
    finished = server.finish(spec(episodes=3))
    assert "Seek back" in refusal(server, finished, 409, action="set", changes={"gamma": 0.1})


def rows_of(server, path, **query):
    reply = server.http.get(f"{path}/updates.csv", params=query).raise_for_status()
    return [
        {k: float(v or "nan") for k, v in row.items()}
        for row in csv.DictReader(io.StringIO(reply.text))
    ]


def test_updates_list_each_step_and_rebuild_the_table(server):
    path = server.finish(spec(alpha=0.3, gamma=0.9, steps=60_000, seeds=2))
    q, rows = np.zeros((12, 4)), rows_of(server, path, seed=1)
    for row in rows:
        entry = int(row["state"]), int(row["action"])
        target = row["reward"] + 0.9 * q[int(row["next_state"])].max()
        assert (row["target"], row["td_error"]) == (target, target - q[entry])
        q[entry] += 0.3 * row["td_error"]
    assert [row["step"] for row in rows] == list(range(1, 60_001))
    assert_close(
        np.delete(q, 5, 0), list(filter(None, server.get(f"{path}/values", seed=1)["q"])), 0
    )
    assert rows_of(server, path, seed=1, **{"from": 7, "to": 9}) == rows[6:9]
    assert rows_of(server, path, **{"from": 70_000}) == []


def test_a_monte_carlo_step_gets_the_return_that_followed_it(server):
    path = server.finish(spec(algorithm="mc", visits="every", episodes=1))
    rows = rows_of(server, path)
    returns = np.cumsum([row["reward"] for row in rows][::-1])[::-1]
    assert_close([row["target"] for row in rows], returns, 1e-12)
    assert rows_of(server, path, to=2) == rows[:2]


def test_a_planner_s_updates(server):
    (row,) = rows_of(server, server.finish(spec("grid-4x4", "policy-evaluation", steps=1)))
    assert (row["state"], row["new"], np.isnan(row["next_state"])) == (1, -1, True)


@pytest.mark.parametrize("steps", [90, 4_000_000])
def test_a_state_s_history(server, steps):
    request = spec(steps=steps)
    found, learner = server.get(f"{server.finish(request)}/states/8"), learner_for(request)
    assert (found["step"][0], found["step"][-1], len(found["step"]) > 30) == (0, steps, True)
    for step, q, visits in zip(found["step"], found["q"], found["visits"], strict=True):
        learner.run_to(step)
        arrays = learner.describe().arrays
        assert (q, visits) == (arrays["values"][8].tolist(), arrays["visits"][8].sum())
    up = {
        each["next_state"]: each["probability"] for each in found["outcomes"] if not each["action"]
    }
    assert up == pytest.approx({4: 0.8, 8: 0.1, 9: 0.1})


def test_a_run_file_reopens_as_the_same_run(server):
    path = server.start(spec(maze(), "dyna-q", episodes=30), speed=0)
    server.control(path, "act", choice="up")
    server.control(path, "step", count=40)
    server.control(path, "set", changes={"env": maze(rows=["...G", "...P", "S#.."])})
    server.control(path, "step", count=9)
    server.http.patch(path, json={"name": "Übung 3"})
    file = server.http.get(f"{path}/run.json").content
    assert len(file) < 2000
    again = path_of(server.http.post("/api/run-files", content=b"\xef\xbb\xbf" + file).json())
    run = server.get(again, wait=30)
    assert (run["name"], run["status"], run["step"], run["message"]) == (
        "Übung 3",
        "paused",
        50,
        None,
    )
    assert server.get(f"{again}/values") == server.get(f"{path}/values")
    finish(server, again)
    assert_same_results(server, again, json.loads(file))
    older = server.http.post("/api/run-files", json=json.loads(file) | {"replay_version": 1}).json()
    assert "Another version" in server.get(path_of(older), wait=30)["message"]


def test_a_network_is_scrubbed_through_kept_frames_and_forked_exactly(server):
    request = spec(maze(), "dqn", steps=300, hidden=[8], batch_size=4)
    path, seen = server.start(request, speed=0), {}
    for step in (100, 101, 200):
        server.control(path, "seek", step=step)
        seen[step] = server.get(f"{path}/values")
    server.control(path, "set", changes={"gamma": 0.5})
    server.control(path, "step", count=20)
    assert server.control(path, "seek", step=100)["step"] == 100
    assert server.get(f"{path}/values") == seen[100]
    with server.stream(path, "parts=scene") as viewer:
        assert json.loads(viewer.recv())["scene"]["settings"]["gamma"] == 1
    assert server.control(path, "step")["step"] == 101
    assert server.get(f"{path}/states/8")["step"][-1] == 220
    fork = server.http.post(f"{path}/fork", json={"step": 150}).json()
    finish(server, path_of(fork))
    assert_same_results(server, path_of(fork), request)
    assert "by hand" in refusal(server, path, 422, action="act", choice=0)
