"""Restarts and crashes, on real processes that each test starts for itself."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import psutil
import pytest

from scripts.server import Server, eventually
from tdlab_server.store.records import pack, unpack
from tests.helpers import spec
from tests.results import assert_same_results, episodes_of

LONG = spec("Taxi-v4", "sarsa", steps=4_000_000, seeds=3)


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def database(folder):
    return closing(sqlite3.connect(folder / "tdlab.sqlite", isolation_level=None))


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


def test_a_killed_server_leaves_no_worker_and_its_run_goes_on(tmp_path):
    with Server(tmp_path, "--workers", "2") as server:
        server.wait_for_workers(2)
        path = server.start(LONG, speed=2e6)
        eventually(lambda: server.get(path)["steps"] > 2_000_000)
        workers = workers_of(server)
        server.process.kill()
    assert len(workers) == 2
    eventually(lambda: not any(map(is_alive, workers)))
    with Server(tmp_path) as server:
        assert server.get(path)["status"] == "paused"
        server.control(path, "play", speed="max")
        server.get(path, wait=60)
        assert_same_results(server, path, LONG)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_dead_worker_fails_only_the_run_that_it_was_busy_with(tmp_path):
    with Server(tmp_path, "--workers", "1") as server:
        bystander = server.start(spec(), speed=0)
        server.control(bystander, "step", count=40)
        busy = server.start(spec("FrozenLake8x8-v1", steps=10**11))

        def kill_until_it_is_hit():
            # A kill that lands between two slices is nobody's fault, and the run goes on.
            steps = server.get(busy)["steps"]
            eventually(
                lambda: (
                    server.get(busy)["status"] == "running" and server.get(busy)["steps"] != steps
                )
            )
            workers_of(server)[0].kill()
            return server.get(busy, wait=1)["status"] == "failed"

        eventually(kill_until_it_is_hit)
        assert "worker process died" in server.get(busy)["message"]
        assert server.control(bystander, "step")["steps"] == 41
        server.control(bystander, "play")
        server.get(bystander, wait=60)
        assert_same_results(server, bystander, spec())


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


def test_a_store_that_cannot_be_written_fails_the_run_plainly(tmp_path):
    with Server(tmp_path) as server:
        earlier = server.finish(spec())
        with database(tmp_path) as stored:
            refusal = "BEGIN SELECT RAISE(ABORT, 'the disk is full'); END"
            stored.execute(f"CREATE TRIGGER full BEFORE INSERT ON chunks {refusal}")
        run = server.get(server.start(spec()), wait=60)
        assert run["status"] == "failed"
        assert "the disk is full" in run["message"]
        assert_same_results(server, earlier, spec())
