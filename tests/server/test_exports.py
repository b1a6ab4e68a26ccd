"""What an exported file holds. `tests/browser/test_exports.py` plays it."""

import base64
import json
import re
import zlib

import numpy as np
import pytest

from scripts.grids import scattered_grid
from tests.helpers import learner_for, spec
from tests.results import patched


def opened(server, path, **query):
    """Return the file's size, its head, and the moments of its first run."""
    reply = server.http.get(f"{path}/export.html", params=query).raise_for_status()
    contents = re.search(r'id="recording"[^>]*>([^<]*)<', reply.text)[1].split()
    head, reel, *_ = (zlib.decompress(base64.b64decode(each)) for each in contents)
    moments = [{}]
    for line in reel.splitlines():
        moments.append(patched(moments[-1], json.loads(line)))
    return len(reply.content), json.loads(head), moments[1:]


def assert_true_to(request, moments):
    learner = learner_for(request)
    for moment in moments:
        learner.run_to(moment["step"])
        assert moment["latest"] == learner.describe().latest
        expected = learner.describe().estimates()[0].astype("f4")
        np.testing.assert_array_equal(np.array(moment["values"]["v"], "f4"), expected)


def test_500_cliff_episodes_hold_every_step_in_under_2_megabytes(server):
    request = spec("cliff-walking", episodes=500)
    path = server.finish(request)
    size, head, moments = opened(server, path)
    assert size < 2e6
    assert [moment["step"] for moment in moments] == list(range(server.get(path)["steps"] + 1))
    assert_true_to(request, moments[::37])
    assert head["crowd"]["curves"][0]["seeds"] == 100


@pytest.mark.parametrize(
    ("request_", "megabytes"),
    [(spec("Taxi-v4", episodes=3000), 2.2), (spec(scattered_grid(60), "sarsa", steps=300_001), 13)],
    ids=["Taxi", "60×60"],
)
def test_a_long_run_holds_evenly_kept_moments_and_its_last(server, request_, megabytes):
    path = server.finish(request_)
    size, _, moments = opened(server, path, step=1001)
    steps = [moment["step"] for moment in moments]
    assert size < megabytes * 1e6
    assert (steps[0], steps[-1]) == (0, server.get(path)["steps"])
    assert {*range(0, steps[-1], steps[-2] - steps[-3]), *range(1001, 1020)} <= set(steps)
    assert all(step % (steps[-2] - steps[-3]) == 0 or 1001 <= step <= 1201 for step in steps[:-1])
    assert len([step for step in steps if step > 1201]) >= 50
    assert_true_to(request_, moments)


def test_a_run_is_recorded_so_far_or_to_its_end_and_is_left_as_it_was(server):
    request = spec(episodes=9, interventions=[{"step": 30, "changes": {"gamma": 0.5}}])
    path = server.start(request, speed=0)
    server.control(path, "step", count=20)
    server.control(path, "seek", step=5)
    before = server.get(path)
    assert len(opened(server, path)[2]) == 21
    moments = opened(server, path, whole=True)[2]
    assert moments[-1]["latest"]["episode"] == 9
    assert [moments[at]["scene"]["settings"]["gamma"] for at in (29, 30)] == [1, 0.5]
    assert_true_to(request, moments)
    assert server.get(path) == before


def test_a_name_is_never_markup(server):
    path, name = server.finish(spec(episodes=1)), '</script><img src=x onerror="go()"><!--'
    server.http.patch(path, json={"name": name})
    assert "onerror=" not in server.http.get(f"{path}/export.html", params={"title": name}).text
    assert opened(server, path)[1]["runs"][0]["info"]["name"] == name
