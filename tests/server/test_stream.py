import json
import socket

import numpy as np
import pytest
from pydantic import TypeAdapter
from websockets.exceptions import ConnectionClosed

import tdlab
from scripts.grids import scattered_grid
from scripts.server import eventually
from tdlab.live.messages import ServerMessage
from tests.helpers import assert_close, maze, spec
from tests.results import ALL_PARTS, checked_messages


def receive(viewer):
    return json.loads(viewer.recv(timeout=60), parse_constant=pytest.fail)


def everything(viewer):
    return [json.loads(text, parse_constant=pytest.fail) for text in viewer]


def returns_in(messages):
    return [value for message in messages for value in message.get("returns", [])]


@pytest.mark.parametrize(
    ("request_", "query"),
    [(spec(episodes=200), {"speed": 5000}), (spec("random-walk-5", "td", episodes=300_000), {})],
    ids=["paced", "flat out"],
)
def test_a_plain_client_gets_every_return_once(server, request_, query):
    path, expected = server.start(request_, **query), tdlab.run(request_)
    for _ in ("while it runs", "after it has finished"):
        with server.stream(path) as viewer:
            first, *frames, last = everything(viewer)
        assert (first["type"], last["type"], last["status"]) == ("snapshot", "end", "finished")
        assert {frame["type"] for frame in frames} <= {"frame"}
        assert returns_in([first, *frames]) == list(expected.returns[0])
        latest = [first, *frames][-1]
        assert latest.keys() >= {"step", "status", "values", "td_error", "returns"}
        assert latest["step"] == expected.steps
        assert_close(expected.v, latest["values"]["v"], 1e-6)
        assert viewer.close_code == 1000


def test_a_client_that_comes_back_gets_only_what_it_missed(server):
    path = server.finish(spec(episodes=100))
    with server.stream(path, "after=90&parts=returns") as viewer:
        snapshot = receive(viewer)
    assert snapshot["first_episode"] == 91
    assert snapshot["returns"] == list(tdlab.run(spec(episodes=100)).returns[0, 90:])
    assert "values" not in snapshot


@pytest.mark.parametrize(
    "request_",
    [
        spec("Taxi-v4", "sarsa", steps=500),
        spec("random-walk-5", "mc", steps=500),
        spec(maze(step_reward=1), "expected-sarsa", gamma=1, steps=500),
    ],
)
def test_messages_have_the_published_shape(server, request_):
    messages = checked_messages(server, server.start(request_, speed=0), speed=5000)
    assert ["scene" in message for message in messages[:2]] == [True, False]
    assert server.get("/api/stream-schema") == TypeAdapter(ServerMessage).json_schema(
        mode="serialization"
    )


def test_a_frame_explains_its_update(server):
    path = server.start(spec(alpha=0.5, gamma=0.9), speed=0)
    server.control(path, "step", count=200)
    before = server.get(f"{path}/values")["q"]
    server.control(path, "step")
    with server.stream(path, ALL_PARTS) as viewer:
        frame = receive(viewer)
    move, update = frame["latest"]["move"], frame["latest"]["update"]
    old = before[move["state"]][move["action"]]
    target = move["reward"] + 0.9 * max(before[move["next_state"]])
    assert (update["old"], update["target"]) == (old, target)
    assert update["new"] == old + 0.5 * (target - old)
    assert frame["td_error"]["latest"] == target - old
    assert np.sum(frame["visits"]) == frame["step"] == 201
    assert frame["curves"]["series"]["return"]["mean"] == pytest.approx(frame["returns"], abs=1e-6)


def test_frames_wait_for_acknowledgements_and_then_skip_to_the_newest(server):
    path = server.start(spec(), speed=0)
    with server.stream(path, "ack=true&parts=step") as viewer:
        assert receive(viewer)["step"] == 0
        server.control(path, "step")
        assert receive(viewer)["step"] == 1
        for _ in range(5):
            server.control(path, "step")
        with pytest.raises(TimeoutError):
            viewer.recv(timeout=0.3)
        viewer.send('{"type": "subscribe", "parts": ["step", "status"]}')
        viewer.send('{"type": "ack"}')
        assert receive(viewer) == {"type": "frame", "step": 6, "status": "paused"}


def test_a_viewer_that_stops_reading_holds_up_nobody(server):
    path = server.start(spec(scattered_grid(100), steps=10**10), keep=False)
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    stalled.connect(("127.0.0.1", server.port))
    slow = server.stream(path, sock=stalled, max_size=None, max_queue=1, close_timeout=0.1)
    with slow, server.stream(path, max_size=None) as healthy:
        # Forty of these frames are far more than the buffers of the stalled socket hold.
        steps = [receive(healthy)["step"] for _ in range(40)]
        assert steps == sorted(steps)
        assert steps[-1] > steps[20]
        server.control(path, "stop")
        assert everything(healthy)[-1]["status"] == "stopped"


def test_a_chatty_viewer_still_gets_its_pings_answered(server):
    with server.stream(server.start(spec(), speed=0)) as viewer:
        for _ in range(50):
            viewer.send('{"type": "ack"}')
        assert viewer.ping().wait(30)


def test_deleting_a_run_ends_its_stream(server):
    path = server.start(spec(), speed=100)
    with server.stream(path) as viewer:
        eventually(lambda: receive(viewer)["step"])
        server.http.delete(path)
        assert everything(viewer)[-1]["run"]["message"] == "It was deleted."


@pytest.mark.parametrize(
    ("run", "query", "message", "code", "field"),
    [
        ("/api/runs/nothing", "", None, 4404, "id"),
        (None, "parts=value", None, 4422, "parts.0"),
        (None, "", "play", 4422, "message"),
        (None, "", b"\x00", 4422, "message"),
        (None, "", '{"type": "play"}', 4422, "type"),
    ],
)
def test_a_refusal_is_a_message(server, run, query, message, code, field):
    with server.stream(run or server.start(spec(), speed=0), query) as viewer:
        if message:
            receive(viewer)
            viewer.send(message)
        assert receive(viewer)["field"] == field
        with pytest.raises(ConnectionClosed):
            viewer.recv(timeout=30)
    assert viewer.close_code == code


def test_the_socket_takes_no_large_message_and_compresses_nothing(server):
    with server.stream(server.start(spec(), speed=0)) as viewer:
        assert "Sec-WebSocket-Extensions" not in viewer.response.headers
        viewer.send(" " * 100_000)
        with pytest.raises(ConnectionClosed):
            everything(viewer)
    assert viewer.close_code == 1009
