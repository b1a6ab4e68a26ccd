"""Sweeps and overlays through REST, against `tdlab.sweep`."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import psutil
import pytest

import tdlab
from scripts.server import Server, eventually
from tdlab.sweeps.messages import CurveReport, ResultReport
from tests.faults.harm import workers_of
from tests.helpers import spec
from tests.sweeps.examples import cliff, csv_of, long_sweep, rows_of, walk


@pytest.fixture(scope="module")
def long_result():
    return csv_of(tdlab.sweep(long_sweep()))


def test_rest_gives_what_python_does(server):
    request = walk() | {"split_error": True}
    path, expected = server.finish_sweep(request), tdlab.sweep(request)
    info = server.get(path)
    assert (info["seeds_done"], info["episodes"], info["progress"]) == (48, 960, 1)
    assert server.http.get(f"{path}/results.csv").text == csv_of(expected)
    assert server.http.get(f"{path}/episodes.csv").content == b"".join(expected.episodes_csv())

    look = {"by": "step", "centre": "median", "band": "quartiles", "smooth": 9}
    reply = server.http.get(f"{path}/curves", params=look | {"series": "error", "cases": "5,0"})
    report = CurveReport.model_validate_json(reply.text, strict=True)
    assert report.caption.startswith("Median of 8 seeds. Shaded: the middle half of the seeds.")
    for curve in report.curves:
        exact = expected.curves("error", **look)[curve.case]
        assert (curve.label, curve.y, curve.high) == (
            exact["label"],
            [*exact["y"]],
            [*exact["high"]],
        )
    bias = server.get(f"{path}/curves", series="squared_bias")["curves"][3]["y"]
    assert bias == [*expected.curves("squared_bias")[3]["y"]]

    reply = server.http.get(f"{path}/results", params={"series": "error"})
    final = ResultReport.model_validate_json(reply.text, strict=True).results[4].final
    best = server.get(f"{path}/cases/4")["request"] | {"seed": final.best, "seeds": 1}
    score = tdlab.run(best).curve("error")[0, -2:].mean()
    assert score == pytest.approx(expected.scores("error")[0, 2, 0].min())


def test_what_is_sent_does_not_grow_with_the_seeds(server):
    few, many = (server.finish_sweep(cliff(seeds=seeds), keep=False) for seeds in (30, 300))
    for route in ("", "/curves", "/results"):
        sizes = [len(server.http.get(path + route).content) for path in (few, many)]
        assert sizes[1] < 1.1 * sizes[0]


def test_results_fill_in_and_a_pause_or_a_dead_worker_loses_nothing(tmp_path, long_result):
    with Server(tmp_path, "--workers", "2") as server:
        path = server.start_sweep(long_sweep())
        eventually(lambda: all(c["seeds"] for c in server.get(f"{path}/curves")["curves"]))
        paused = server.control(path, "pause")
        assert paused["status"] == "paused"
        assert 0 < paused["seeds_done"] < paused["seeds"]
        assert set(server.http.get(f"{path}/results.csv").text.split()) < set(long_result.split())
        assert server.get(path)["seeds_done"] == paused["seeds_done"]

        server.control(path, "play")
        eventually(lambda: server.get(path)["seeds_done"] > paused["seeds_done"])
        for worker in workers_of(server):
            worker.kill()
        assert server.get(path, wait=100)["status"] == "finished"
        assert server.http.get(f"{path}/results.csv").text == long_result


def stored_pieces(folder):
    with closing(sqlite3.connect(folder / "tdlab.sqlite")) as database:
        return database.execute("SELECT rowid, case_number, first_seed FROM pieces").fetchall()


def test_after_a_kill_it_goes_on_without_redoing_finished_parts(tmp_path, long_result):
    with Server(tmp_path, "--workers", "2") as server:
        path = server.start_sweep(long_sweep())
        done = eventually(lambda: server.get(path)["seeds_done"])
        server.process.kill()
    before = stored_pieces(tmp_path)
    with Server(tmp_path, "--workers", "1") as server:
        assert done <= server.get(path)["seeds_done"] < 192
        assert server.get(path, wait=100)["status"] == "finished"
        assert server.http.get(f"{path}/results.csv").text == long_result
    assert set(before) < set(stored_pieces(tmp_path))


def test_deleting_a_sweep_frees_its_workers(server):
    endless = {"base": spec("Taxi-v4", epsilon=1, steps=10**11, max_episode_steps=10**7, seeds=2)}
    path = server.start_sweep(endless, keep=False)
    eventually(lambda: server.get(path)["progress"])
    assert server.http.delete(path).status_code == 204
    assert server.http.get(path).status_code == 404
    workers = psutil.Process(server.process.pid).children()
    eventually(lambda: all(worker.cpu_percent(0.1) < 30 for worker in workers), seconds=20)


def test_a_network_shows_its_seeds_while_they_learn(server):
    path = server.start_sweep(
        {"base": spec("CartPole-v1", "dqn", steps=10**6, seeds=2)}, keep=False
    )
    eventually(lambda: server.get(f"{path}/curves", by="step")["curves"][0]["x"])
    assert server.control(path, "stop")["status"] == "stopped"
    assert server.http.post(f"{path}/control", json={"action": "play"}).status_code == 409


def test_sweeps_and_runs_are_named_searched_and_deleted(server):
    sweep, run = (
        server.finish_sweep(cliff(), keep=False),
        server.finish(spec("windy-grid", episodes=2)),
    )
    for kind, path, word in (("sweeps", sweep, "SARSA"), ("runs", run, "windy")):

        def found(search, kind=kind):
            return [
                f"/api/{kind}/{each['id']}"
                for each in server.get(f"/api/{kind}", search=search)[kind]
            ]

        assert found("übung_7") == []
        server.http.patch(path, json={"name": "Übung_7, 100%"})
        assert found(f"{word} übung_7") == found("100%") == [path]
        assert found("übung%7") == found("übung_7 taxi") == []
        assert server.http.get(f"{path}/episodes.csv").text.count("\n") > 2
        server.http.delete(path)
        assert found("übung_7") == []


def test_stored_runs_are_overlaid(server):
    requests = [spec("cliff-walking", alpha=alpha, episodes=30, seeds=9) for alpha in (0.2, 0.9)]
    ids = ",".join(server.finish(request).rpartition("/")[2] for request in requests)
    curves = server.get(f"/api/overlays/{ids}/curves", centre="median")["curves"]
    assert [(curve["label"], curve["optimum"]) for curve in curves] == [
        ("α = 0.2", -13),
        ("α = 0.9", -13),
    ]
    for curve, request in zip(curves, requests, strict=True):
        assert curve["y"] == np.median(tdlab.run(request).returns, axis=0).tolist()
    rows = rows_of(server.http.get(f"/api/overlays/{ids}/curves.csv").text)
    assert [float(row["mean"]) for row in rows[30:]] == pytest.approx(
        tdlab.run(requests[1]).returns.mean(0)
    )


@pytest.mark.parametrize(
    ("route", "status", "field"),
    [
        ("/curves?series=retrun", 422, "series"),
        ("/curves?series=variance", 422, "series"),
        ("/curves?cases=2", 422, "cases"),
        ("/curves?cases=a", 422, "cases"),
        ("/curves?from=9&to=3", 422, "to"),
        ("/curves?smooth=0", 422, "smooth"),
        ("/results?centre=mode", 422, "centre"),
        ("/cases/2", 422, "case"),
        ("x", 404, "id"),
    ],
)
def test_a_bad_query_is_explained(server, route, status, field):
    reply = server.http.get(server.start_sweep(cliff(), speed=0, keep=False) + route)
    assert (reply.status_code, reply.json()["field"]) == (status, field)


def test_the_command_writes_the_same_csv_and_goes_on_after_a_kill(tmp_path, long_result):
    flags = "--env Taxi-v4 --variant dyna-q --episodes 1000 --seeds 96 --axis planning-steps=10,20"
    command = [sys.executable, "-m", "tdlab_server", "sweep", *flags.split(), "--parts", tmp_path]
    with subprocess.Popen([*command, "--quiet"], stdout=subprocess.DEVNULL) as first:
        eventually(lambda: list(tmp_path.glob("*/*.npz")))
        first.kill()
    kept = {part: part.stat().st_mtime_ns for part in tmp_path.glob("*/*.npz")}
    second = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert second.stdout == long_result
    assert "192/192" in second.stderr.replace(".0/", "/")
    assert {part: part.stat().st_mtime_ns for part in kept} == kept
    assert len(list(tmp_path.glob("*/*.npz"))) > len(kept)
