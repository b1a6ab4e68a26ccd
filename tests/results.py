"""Compares what a server holds with what `tdlab.run` gives."""

import io
import json
from contextlib import contextmanager

import numpy as np
from pydantic import TypeAdapter

import tdlab
from tdlab.live.messages import Part, ServerMessage
from tests.helpers import assert_close

ALL_PARTS = "parts=" + ",".join(Part.__args__)


def checked_messages(server, path, speed):
    """Play a paused run to its end. Each message must be exactly of the published shape."""
    with server.stream(path, ALL_PARTS) as viewer:
        texts = [viewer.recv()]
        server.control(path, "play", speed=speed)
        texts += list(viewer)
    shape = TypeAdapter(ServerMessage)
    for text in texts:
        parsed = shape.validate_json(text, strict=True)
        assert json.loads(shape.dump_json(parsed, exclude_unset=True)) == json.loads(text)
    return [json.loads(text) for text in texts]


def _number(text):
    return float(text or "nan")


def episodes_of(server, path):
    header, _, rows = server.http.get(f"{path}/episodes.csv").text.partition("\n")
    columns = np.loadtxt(io.StringIO(rows), delimiter=",", ndmin=2, converters=_number).T
    return dict(zip(header.split(","), columns, strict=True))


def assert_same_results(server, path, request):
    expected = tdlab.run(request)
    run = server.get(path)
    assert (run["status"], run["steps"]) == ("finished", expected.steps)
    np.testing.assert_equal(episodes_of(server, path), expected.episodes)
    for index, seed in enumerate(expected.seeds):
        values = server.get(f"{path}/values", seed=int(seed))
        assert_close(expected.v[index], values["v"], 0)
        if expected.q is None:
            assert values["q"] is None
        else:
            width = len(values["actions"])
            assert_close(expected.q[index], [row or [None] * width for row in values["q"]], 0)


@contextmanager
def guest_stream(server, token, path, **options):
    """Opens a socket as the page does, with the token in its first message."""
    with server.stream(path, "auth=true", **options) as stream:
        stream.send(json.dumps({"type": "auth", "token": token}))
        yield stream


def patched(old, patch):
    """The plain twin of the page's own."""
    if not isinstance(patch, dict):
        return patch[0] if isinstance(patch, list) else patch
    items = dict(enumerate(old)) if isinstance(old, list) else dict(old)
    for key, inner in patch.items():
        at = int(key) if isinstance(old, list) and key != "length" else key
        items[at] = patched(items.get(at), inner)
    if isinstance(old, dict):
        return items
    return [items[at] for at in range(items.pop("length", len(items)))]
