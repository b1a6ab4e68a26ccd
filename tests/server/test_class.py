"""The stream that phones follow, and the patches that it and recordings are made of."""

import json
from contextlib import ExitStack

from hypothesis import given
from hypothesis import strategies as st

from scripts.server import eventually
from tdlab.encoding import encode
from tdlab.live.patches import Patcher
from tests.helpers import spec
from tests.results import ALL_PARTS, guest_stream, patched

JSON = st.recursive(
    st.none() | st.integers(2, 4) | st.sampled_from(["a", "b"]),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.sampled_from("xy"), inner),
)


@given(st.lists(st.dictionaries(st.sampled_from("pq"), JSON), max_size=6))
def test_patches_lead_from_any_value_to_any_other(moments):
    patcher, state, expected = Patcher(), {}, {}
    for moment in moments:
        patch = patcher.advance({name: encode(value) for name, value in moment.items()})
        state, expected = patched(state, json.loads(encode(patch))), expected | moment
        assert state == expected == patched({}, patcher.whole())


class Phone:
    def __init__(self, stack, server, share, key):
        self.stream = stack.enter_context(
            guest_stream(server, f"{share['token']}.{key}", "/api/class")
        )
        self.state, self.steps = {}, set()

    def until(self, condition):
        while not condition(self.state):
            for patch in json.loads(self.stream.recv(timeout=30))["patches"]:
                self.state = patched(self.state, patch)
                self.steps.add(self.state.get("step"))

    def expect_what_the_lecturer_sees(self, server, path):
        with server.stream(path, ALL_PARTS) as stream:
            seen = json.loads(stream.recv())
        parts = "step", "status", "values", "greedy", "visits", "latest", "scene", "curves"
        self.until(lambda state: all(state.get(name) == seen[name] for name in parts))


def test_phones_follow_steps_rewinds_changes_and_other_runs(server):
    share, path = server.share("class"), server.start(spec("cliff-walking"), speed=0, keep=False)
    with ExitStack() as stack:
        early = Phone(stack, server, share, "early")
        early.until(lambda state: state.get("run", "unheard") is None)
        server.show(share, path)
        for action, fields in [
            ("step", {"count": 3000}),
            ("seek", {"step": 70}),
            ("seek", {"step": 3000}),
            ("set", {"changes": {"gamma": 0.5}}),
            ("step", {"count": 300, "unit": "episode"}),
        ]:
            server.control(path, action, **fields)
            early.expect_what_the_lecturer_sees(server, path)
        assert early.state["run"]["spec"]["interventions"]
        late = Phone(stack, server, share, "late")
        late.expect_what_the_lecturer_sees(server, path)
        assert server.get(f"/api/shares/{share['id']}")["heads"] == 2

        other = server.finish(spec("random-walk-5", "td", episodes=9))
        server.show(share, other, layer="TD error", part="td_error")
        for phone in (early, late):
            phone.expect_what_the_lecturer_sees(server, other)
            assert (phone.state["layer"], len(phone.state["td_error"]["table"])) == ("TD error", 7)
        with server.client(share["token"]) as guest:
            assert [guest.get(each).status_code for each in (path, other)] == [404, 200]
    eventually(lambda: server.get(f"/api/shares/{share['id']}")["heads"] == 0)


def test_a_class_that_is_guessing_is_not_sent_the_answer(server):
    share, path = server.share("class"), server.start(spec(), speed=0, keep=False)
    server.show(share, path)
    with ExitStack() as stack:
        phone = Phone(stack, server, share, "one")
        phone.expect_what_the_lecturer_sees(server, path)
        server.show(share, path, is_held=True)
        server.control(path, "step")
        late = Phone(stack, server, share, "two")
        late.until(lambda state: "step" in state)
        server.control(path, "step")
        server.show(share, path)
        for each in (phone, late):
            each.expect_what_the_lecturer_sees(server, path)
            assert each.steps - {None} == {0, 2}


def test_only_a_class_link_follows(server):
    with guest_stream(server, server.share("homework")["token"], "/api/class") as stream:
        assert "not the link of a class" in stream.recv()
