"""SIGKILL for the server and for its workers, and Ctrl-C."""

import json
import os
import random
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import pytest

import tdlab
from scripts.server import Server, eventually
from tests.faults.harm import SERVE, database, is_alive, workers_of
from tests.helpers import spec
from tests.results import assert_same_results

LONG = spec("Taxi-v4", "sarsa", steps=4_000_000, seeds=3)
# With the steps a second at which each is started.
KINDS = [
    (spec(episodes=300, seeds=5), "max"),
    (spec("cliff-walking", "mc", policy="optimal", episodes=200), "max"),
    (spec("Taxi-v4", "sarsa", steps=300_000, seeds=3, **{"lambda": 0.5}), 100_000),
    (spec("Taxi-v4", epsilon=1, steps=1_500_000), 2e6),
    (spec("dyna-maze", "dyna-q", episodes=40), 1000),
    (spec("random-walk-1000", "td", features="tiles", episodes=500), 20_000),
    (spec(algorithm="value-iteration"), 0),
]
SWEEP = {"base": spec("Taxi-v4", episodes=300, seeds=40)}


def keep_busy(server, luck, runs, finished):
    """Start runs and look at them, and note what is acknowledged, until the server is gone."""
    with suppress(httpx.TransportError):
        while True:
            request, speed = luck.choice(KINDS)
            request = request | {"seed": luck.randrange(1000)}
            path = server.start(request, speed=speed)
            runs[path] = request
            if server.get(path, wait=0.1)["status"] == "finished":
                finished.add(path)


def test_twenty_kills_under_load_lose_nothing_and_leave_nothing(tmp_path):
    luck, runs, finished, sweeps = random.Random(0), {}, set(), []
    for _ in range(20):
        with Server(tmp_path, "--workers", "2") as server, ThreadPoolExecutor() as clients:
            # However slow the machine, each kill meets a finished run and a half-finished one.
            whole, half = server.finish(KINDS[0][0]), server.start(KINDS[0][0], speed=0)
            server.control(half, "step", count=500)
            server.control(half, "play", speed=100)
            runs |= dict.fromkeys((whole, half), KINDS[0][0])
            finished.add(whole)
            sweeps.append(server.start_sweep(SWEEP))
            loads = [clients.submit(keep_busy, server, luck, runs, finished) for _ in range(2)]
            time.sleep(luck.uniform(0.05, 0.6))
            children = psutil.Process(server.process.pid).children(recursive=True)
            server.process.kill()
        assert [load.result() for load in loads] == [None, None]
        assert len(children) >= 2
        eventually(lambda left=children: not any(map(is_alive, left)))
    with database(tmp_path) as stored:
        assert stored.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    with Server(tmp_path, "--workers", "2") as server:
        found = {path: server.get(path) for path in runs}
        paused = [path for path in runs if found[path]["status"] != "finished"]
        assert finished.isdisjoint(paused)
        assert {found[path]["status"] for path in paused} == {"paused"}
        assert any(found[path]["steps"] for path in paused)
        for path in paused:
            server.control(path, "play", speed="max")
        for path, request in runs.items():
            server.get(path, wait=100)
            assert_same_results(server, path, request)
        expected = b"".join(tdlab.sweep(SWEEP).csv())
        for path in sweeps:
            assert server.get(path, wait=100)["status"] == "finished"
            assert server.http.get(f"{path}/results.csv").content == expected
    assert server.log.read_text() == ""


def test_a_network_goes_on_after_a_kill(tmp_path):
    request = spec("CartPole-v1", "dqn", steps=1500, warmup_steps=100, device="cpu")
    with Server(tmp_path, "--workers", "1") as server:
        path = server.start(request, speed=0)
        server.control(path, "step", count=300)
        server.control(path, "play", speed=100)
        eventually(lambda: server.get(path)["steps"] > 310)
        server.process.kill()
    with Server(tmp_path, "--workers", "1") as server:
        assert (server.get(path)["status"], server.get(path)["steps"] >= 300) == ("paused", True)
        server.control(path, "play", speed="max")
        assert server.get(path, wait=100)["status"] == "finished"
        returns = server.get(f"{path}/curves")["series"]["return"]["mean"]
    assert returns == tdlab.run(request).returns[0].tolist()


def test_a_killed_workers_runs_go_on_and_say_so_and_each_return_comes_once(tmp_path):
    with Server(tmp_path, "--workers", "1") as server:
        bystander = server.start(spec(), speed=0)
        server.control(bystander, "step", count=40)
        busy = server.start(LONG, speed=3e6)
        with server.stream(busy, "parts=returns,progress") as viewer:
            eventually(lambda: server.get(busy)["reached"] > 500_000)
            workers_of(server)[0].kill()
            frames = [json.loads(text) for text in viewer][:-1]
        assert any("worker process died" in str(each["progress"]["message"]) for each in frames)
        returns = [value for each in frames for value in each["returns"]]
        assert returns == tdlab.run(LONG | {"seeds": 1}).returns[0].tolist()
        assert_same_results(server, busy, LONG)
        assert server.get(busy)["message"] is None
        assert server.control(bystander, "step")["steps"] == 41

        # An idle one is replaced too, without being asked for.
        server.http.delete(bystander)
        (idle,) = workers_of(server)
        idle.kill()
        eventually(lambda: workers_of(server) not in ([], [idle]))
        server.wait_for_workers(1)
    assert server.log.read_text() == ""


@pytest.mark.skipif(os.name != "posix", reason="It signals a process group.")
@pytest.mark.parametrize("presses", [1, 3])
def test_ctrl_c_saves_each_run_where_it_stands_and_says_so(tmp_path, presses):
    with Server(tmp_path, "--workers", "1", is_own_group=True) as server:
        path = server.start(LONG, speed=1000)
        with ThreadPoolExecutor() as client, server.stream(path):
            waiting = client.submit(server.http.get, path, params={"wait": 100})
            eventually(lambda: server.get(path)["reached"] > 300)
            seen, children = server.get(path)["reached"], workers_of(server)
            for _ in range(presses):
                os.killpg(server.process.pid, signal.SIGINT)
                time.sleep(0.05)
        assert server.process.wait(30) == 0
        assert "Play takes them on" in server.process.stdout.read()
    assert waiting.result().json()["cause"] == "tdlab is stopping."
    assert not any(map(is_alive, children))
    with Server(tmp_path, "--workers", "1") as server:
        assert server.get(path)["status"] == "paused"
        assert server.get(path)["reached"] >= seen
    assert server.log.read_text() == ""


@pytest.mark.skipif(os.name != "posix", reason="It signals a process group.")
def test_ctrl_c_while_a_worker_starts_shows_no_traceback(tmp_path):
    command = [*SERVE, "--no-browser", "--port", "0", "--data-dir", tmp_path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        eventually(lambda: len(psutil.Process(process.pid).children()) > 1)
        time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1] == ""
