"""What is within the limits works, and what is past them is refused on little memory and time."""

import selectors
import socket
import sys
from contextlib import ExitStack

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from scripts.excess import TOO_MUCH
from scripts.grids import scattered_grid
from scripts.server import Server, eventually
from tdlab import limits
from tdlab_server.commands.network import allow_many_sockets
from tests.faults.harm import database
from tests.helpers import spec
from tests.results import assert_same_results, episodes_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It caps another process.")


def test_each_excess_is_refused_within_a_cap_on_memory_and_time(tmp_path):
    with Server(tmp_path, "--workers", "1") as server:
        run = server.start(spec(), speed=0)
        server.control(run, "step")
        process = psutil.Process(server.process.pid)
        memory = process.memory_info().data + 1_000_000_000
        process.rlimit(psutil.RLIMIT_DATA, (memory, memory))
        for what, (route, body, words) in TOO_MUCH.items():
            # The system ends a process that has used up its processor time.
            seconds = int(sum(process.cpu_times()[:2])) + 10
            process.rlimit(psutil.RLIMIT_CPU, (seconds, psutil.RLIM_INFINITY))
            reply = server.http.post(route.format(run=run), content=body())
            assert reply.status_code in (400, 413, 422), what
            assert words in reply.json()["detail"], what
        with server.stream(run) as viewer:
            viewer.send(" " * (limits.SOCKET_MESSAGE + 1))
            with pytest.raises(ConnectionClosed, match="1009"):
                list(viewer)
        assert [each["steps"] for each in server.get("/api/runs")["runs"]] == [1]
    assert server.log.read_text() == ""


def test_a_guest_who_asks_too_often_waits_and_then_is_refused(tmp_path):
    """Others are not held up by it."""
    with Server(tmp_path, "--workers", "1") as server, ExitStack() as stack:
        token = server.share("homework")["token"]
        request = (
            f"GET /api/me HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}.k\r\n\r\n"
        )
        allow_many_sockets()
        address = "127.0.0.1", server.port
        sockets = [stack.enter_context(socket.create_connection(address)) for _ in range(2500)]
        for each in sockets:
            each.sendall(request.encode())
        with selectors.DefaultSelector() as answered:
            for each in sockets:
                answered.register(each, selectors.EVENT_READ)
            heard = eventually(
                lambda: (
                    len(
                        found := {
                            key.fileobj.recv(12, socket.MSG_PEEK) for key, _ in answered.select(1)
                        }
                    )
                    > 1
                    and found
                )
            )
        assert heard == {b"HTTP/1.1 200", b"HTTP/1.1 429"}
        assert server.get("/api/me") == {"shared": None}


def test_the_largest_grid_and_the_most_seeds_work(server):
    largest = spec(
        scattered_grid(limits.GRID_SIDE, walls=0), episodes=5, gamma=0.5, max_episode_steps=10_000
    )
    assert_same_results(server, server.finish(largest, keep=False), largest)
    path = server.finish(spec(episodes=1, seeds=limits.SEEDS), keep=False)
    assert episodes_of(server, path)["seed"].tolist() == list(range(10_000))


def test_the_owner_is_told_when_too_much_is_open(tmp_path):
    wide = spec("Acrobot-v1", "sarsa", features={"tiles": 5, "tilings": 14})
    with Server(tmp_path, "--workers", "1") as server:
        replies = [server.http.post("/api/runs?speed=0&keep=false", json=wide) for _ in range(16)]
        assert [reply.status_code for reply in replies] == [201] * 15 + [429]
        server.control(f"/api/runs/{replies[0].json()['id']}", "stop")
        assert server.http.post("/api/runs?speed=0&keep=false", json=wide).status_code == 201


def test_ten_thousand_stored_runs_are_listed_searched_and_opened(tmp_path):
    with Server(tmp_path, "--workers", "1") as server:
        server.finish(spec(episodes=2))
    copies = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9999)"
    with database(tmp_path) as stored:
        for table in ("runs", "scenes", "parts", "chunks"):
            names = [row[1] for row in stored.execute(f"PRAGMA table_info({table})")]
            own = {"number": "NULL", "id": "'r' || i", "run": "'r' || i", "name": "'copy-' || i"}
            columns = ", ".join(own.get(name, name) for name in names)
            stored.execute(f"{copies} INSERT INTO {table} SELECT {columns} FROM {table}, n")
    with Server(tmp_path, "--workers", "1") as server:
        page, seen = {"next": 10**9}, set()
        while page["next"]:
            page = server.get("/api/runs", limit=1000, before=page["next"])
            seen |= {run["id"] for run in page["runs"]}
        assert len(seen) == 10_000
        (found,) = server.get("/api/runs", search="copy-4321")["runs"]
        assert_same_results(server, f"/api/runs/{found['id']}", spec(episodes=2))
