"""A disk that is full or read-only, and whatever else is in the way of starting."""

import json
import socket

import pytest

import tdlab
from scripts.server import Server, eventually
from tests.faults.harm import SmallDisk, after_mounting, database
from tests.helpers import spec
from tests.results import assert_same_results
from tests.server.test_command_line import refusal_to_serve

# Each is more than the database's log, which has its room already, can take.
LARGE = spec(episodes=150_000, seeds=2)
SWEEP = {"base": spec(episodes=2000, seeds=100)}


def complaint(server, path):
    return eventually(lambda: "disk is full" in str(server.get(path)["message"]))


@pytest.mark.parametrize("keep", [True, False], ids=["stored", "not stored"])
def test_work_waits_on_a_full_disk_and_then_ends_as_it_would_have(tmp_path, keep):
    with SmallDisk(tmp_path) as server:
        earlier = server.finish(spec())
        run = server.start(LARGE, speed=0, keep=keep)
        sweep = server.start_sweep(SWEEP, speed=0, keep=keep)
        with server.stream(run, "parts=returns") as viewer:
            with server.filled():
                server.control(run, "play")
                server.http.post(f"{sweep}/control", json={"action": "play"})
                complaint(server, run)
                refused = eventually(
                    lambda: (
                        (reply := server.http.post("/api/runs?speed=0", json=spec())).is_error
                        and reply
                    )
                )
                assert (refused.status_code, "has room" in refused.text) == (503, True)
                assert_same_results(server, earlier, spec())
            server.control(sweep, "play")
            returns = [each for text in viewer for each in json.loads(text).get("returns", [])]
        assert returns == tdlab.run(LARGE).returns[0].tolist()
        assert_same_results(server, run, LARGE)
        assert server.get(run)["message"] is None
        assert server.get(sweep, wait=100)["status"] == "finished"
    assert server.log.read_text() == ""


def test_a_sweep_waits_for_room_and_loses_no_seed(tmp_path):
    with SmallDisk(tmp_path) as server:
        server.finish(spec())
        path = server.start_sweep(SWEEP | {"axes": {"alpha": [0.1, 0.2, 0.3, 0.4]}})
        with server.filled():
            complaint(server, path)
        done = server.get(path, wait=100)
        assert (done["status"], done["message"]) == ("finished", None)
        expected = b"".join(tdlab.sweep(done["request"]).csv())
        assert server.http.get(f"{path}/results.csv").content == expected
    assert server.log.read_text() == ""


def test_serve_says_what_is_in_its_way_and_changes_nothing(tmp_path):
    with Server(tmp_path, "--workers", "1") as server:
        path = server.finish(spec())
        assert "Another tdlab" in refusal_to_serve(tmp_path)
        assert_same_results(server, path, spec())
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal_to_serve(tmp_path, "--port", str(taken.getsockname()[1]))
    with database(tmp_path) as stored:
        stored.execute("PRAGMA user_version = 99")
    file = tmp_path / "tdlab.sqlite"
    for content, words in ((file.read_bytes(), "newer tdlab"), (b"notes" * 99, "is damaged")):
        file.write_bytes(content)
        assert words in refusal_to_serve(tmp_path)
        assert file.read_bytes() == content


def test_a_read_only_directory_is_refused_and_opens_whole_afterwards(tmp_path):
    read_only = after_mounting('mount --bind -o ro "$0" "$0"', tmp_path)
    with Server(tmp_path, "--workers", "1") as server:
        path = server.finish(spec())
    assert "Read-only file system" in refusal_to_serve(tmp_path, command=read_only)
    with Server(tmp_path, "--workers", "1") as server:
        assert_same_results(server, path, spec())


def test_a_directory_that_turns_read_only_stops_nothing(tmp_path):
    """The files are open already."""
    with Server(tmp_path, "--workers", "1") as server:
        for path in (*tmp_path.iterdir(), tmp_path):
            path.chmod(0o500)
        path = server.finish(spec())
    for each in (tmp_path, *tmp_path.iterdir()):
        each.chmod(0o700)
    with Server(tmp_path, "--workers", "1") as server:
        assert_same_results(server, path, spec())
