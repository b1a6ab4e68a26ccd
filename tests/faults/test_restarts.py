"""Restarts, on real processes that each test starts for itself."""

import json

import numpy as np
import pytest

from scripts.server import Server, eventually
from tdlab_server.store.records import pack, unpack
from tests.faults.harm import database
from tests.helpers import spec
from tests.results import assert_same_results, episodes_of

LONG = spec("Taxi-v4", "sarsa", steps=4_000_000, seeds=3)


def test_runs_outlive_a_restart(tmp_path):
    with Server(tmp_path) as server:
        finished = server.finish(spec(seeds=4))
        unkept = server.finish(spec(), keep=False)
        stepped = server.start(spec(algorithm="mc"), speed=0)
        server.control(stepped, "step", count=13)
        running = server.start(LONG, speed=1000)
        seen = eventually(lambda: server.get(running)["steps"])
    with Server(tmp_path, "--workers", "1") as server:
        assert server.http.get(unkept).status_code == 404
        assert_same_results(server, finished, spec(seeds=4))
        assert server.get(running)["steps"] >= seen
        assert server.get(f"{stepped}/values")["step"] == 13
        for path, request in ((stepped, spec(algorithm="mc")), (running, LONG)):
            assert server.get(path)["status"] == "paused"
            server.control(path, "play", speed="max")
            server.get(path, wait=60)
            assert_same_results(server, path, request)
    assert server.log.read_text() == ""


def test_a_run_of_another_replay_version_opens_but_is_never_replayed(tmp_path):
    with Server(tmp_path) as server:
        finished, paused = server.finish(spec(seeds=2)), server.start(spec(), speed=0)
        server.control(paused, "step", count=5)
    with database(tmp_path) as stored:
        stored.execute("UPDATE runs SET replay_version = 0")
    with Server(tmp_path) as server:
        assert_same_results(server, finished, spec(seeds=2))
        with server.stream(paused, "parts=step,scene") as viewer:
            assert json.loads(viewer.recv())["step"] == 5
        assert server.http.post(f"{paused}/control", json={"action": "play"}).status_code == 409
        assert server.http.get(f"{finished}/values?step=3").status_code == 409


def test_divergence_ends_a_run_with_its_history_in_valid_json(tmp_path):
    with Server(tmp_path) as server:
        path = server.start(spec(), speed=0)
        before = server.control(path, "step", unit="episode", count=5)
    with database(tmp_path) as stored:
        # No spec can overflow a table, so put it at the edge by hand.
        snapshot = unpack(stored.execute("SELECT snapshot FROM parts").fetchone()[0])
        snapshot["values"][[4, 9]], snapshot["values"][8] = 1.7e308, -1.7e308
        stored.execute("UPDATE parts SET snapshot = ?", [pack(snapshot)])
    with Server(tmp_path) as server:
        server.control(path, "play")
        run = server.get(path, wait=60)
        assert (run["status"], run["episodes"]) == ("diverged", before["episodes"])
        assert "without bound" in run["message"]
        assert np.isfinite(episodes_of(server, path)["return"]).sum() == 5
        with server.stream(path) as viewer:
            snapshot = json.loads(viewer.recv(), parse_constant=pytest.fail)
        assert snapshot["values"]["v"][8] is None
    assert server.log.read_text() == ""
