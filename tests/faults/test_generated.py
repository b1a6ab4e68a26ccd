"""Generated requests, socket messages and texts find no 500, no crash and no hang.

The same ones are drawn each time. `--hypothesis-profile thorough` draws many more, at random.
"""

import copy
import json
from contextlib import suppress

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance
from websockets.exceptions import ConnectionClosed

from scripts.server import Server
from tdlab.catalog import SETTINGS
from tdlab.live.messages import Part
from tdlab_server.access.policy import Policy
from tdlab_server.app import create_app
from tests.helpers import MAZE, spec

SCHEMA = schemathesis.openapi.from_dict(create_app(None, 1, Policy()).openapi())
OPERATIONS = [each.ok() for each in SCHEMA.get_all_operations()]
# What uvicorn notes when it refuses a header that HTTP does not allow.
NOT_HTTP = "WARNING:  Invalid HTTP request received.\n"
RUN = spec(episodes=3, seeds=2)
SWEEP = {"base": RUN, "variants": [{"name": "one"}, {"gamma": 0.5}], "axes": {"alpha": [0.1, 1]}}
MDP = {"transitions": [{"from": "a", "action": "go", "to": "b", "noise": 1}], "terminals": ["b"]}
CHANGE = {"gamma": 0.5, "agent": {"alpha": "1/n"}, "env": {"options": {"slip": 0}}}
# Sound bodies, in which one value at a time is replaced.
BODIES = [
    ("/api/runs", spec({"grid": MAZE | {"wind": [0] * 4}}, "sarsa", policy=["*"] * 12, steps=9)),
    ("/api/runs", spec({"mdp": MDP}, "mc", initial_value=[0, None], alpha="1/n", episodes=2)),
    ("/api/runs", spec("baird", "td", features={"rows": [[1, 0]] * 7, "weights": [1, 2]}, steps=9)),
    ("/api/runs", spec(steps=9, interventions=[{"step": 1, "changes": CHANGE, "choice": "up"}])),
    ("/api/sweeps", SWEEP),
    ("/api/solve", {"env": {"id": "Taxi-v4", "options": {"is_rainy": True}}, "gamma": 0.5}),
    ("/api/run-files", {"format": "tdlab run 1", "replay_version": 1, "spec": RUN, "step": 1}),
    ("/api/shares", {"kind": "lesson", "targets": ["td/1"], "title": "A"}),
    ("/api/lessons/td/2", {"settings": {"alpha": 0.5}, "seed": 1, "step": 2}),
    ("{run}/control", {"action": "set", "changes": CHANGE}),
    ("{run}/control", {"action": "act", "choice": 0}),
    ("{run}/fork", {"step": 0, "changes": CHANGE | {"env": {"grid": MAZE}}}),
]
ODD = [0, -1, 1, 2, 0.5, 1e-320, 1e308, 2**63, -(10**30), float("nan"), float("inf"), True, None]
ODD += ["", " ", "\0", "\ud800", "²", "1/0", "max", "end", "tiles", "random", "td", "maze-4x3"]
NAMES = st.sampled_from([*SETTINGS, "env", "agent", "id", "grid", "mdp", "kind", "name", "\ud800"])
VALUES = st.recursive(
    st.sampled_from(ODD) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)


def examples(share):
    count = int(share * settings.default.max_examples)
    return settings(max_examples=count, suppress_health_check=list(HealthCheck))


@pytest.fixture(scope="module")
def victim(server, tmp_path_factory):
    """The shared server has compiled the kernels. A reply that takes a minute counts as a hang."""
    with Server(tmp_path_factory.mktemp("data"), "--workers", "1") as own:
        own.http.timeout = 60
        yield own


def assert_quiet(server):
    """The log is emptied, so that one fault does not fail all that follows."""
    logged = server.log.read_text("utf-8").replace(NOT_HTTP, "")
    server.log.write_text("")
    if logged:
        pytest.fail(logged[-900:])


def assert_unharmed(server, reply):
    assert_quiet(server)
    assert reply.status_code < 500, reply.text
    if reply.status_code >= 400:
        assert reply.json()["cause"]


def discard(server, reply):
    """Whatever was started must be readable, and must not have failed."""
    if reply.status_code == 201 and "status" in (made := reply.json()):
        path = "/api" + made["url"].removeprefix(server.url)
        assert server.get(path, wait=0.2)["status"] != "failed"
        for route in ("curves", "episodes.csv"):
            assert_unharmed(server, server.http.get(f"{path}/{route}"))
        server.http.delete(path).raise_for_status()


def real_ids(server, route):
    kind = route.split("/")[2]
    if kind == "shares":
        return {"id": server.share("class")["id"]}
    if kind == "lessons":
        return {"id": "td"}
    path = server.finish_sweep(SWEEP) if kind == "sweeps" else server.finish(RUN)
    return dict.fromkeys(("id", "ids"), path.rpartition("/")[2])


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda each: each.label)
def test_each_route_of_the_schema(victim, operation):
    ids = real_ids(victim, operation.path) if "{id" in operation.path else {}

    @examples(0.2)
    @given(st.one_of(map(operation.as_strategy, schemathesis.GenerationMode)), st.integers(0, 4))
    def ask(case, luck):
        if luck:
            case.path_parameters |= {n: ids[n] for n in ids.keys() & case.path_parameters.keys()}
        response = case.call(base_url=victim.url, timeout=60)
        case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
        assert_quiet(victim)
        discard(victim, response)

    ask()


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value))
    inner = [value[key] for key in keys if isinstance(value[key], dict | list)]
    return [*((value, key) for key in keys), *(each for one in inner for each in places_in(one))]


@pytest.mark.parametrize(("route", "sound"), BODIES, ids=[route for route, _ in BODIES])
def test_a_sound_body_with_one_odd_value(victim, route, sound):
    def send(body):
        run = victim.start(RUN, speed=0, keep=False)
        victim.control(run, "step")
        reply = victim.http.post(route.format(run=run), content=json.dumps(body))
        assert_unharmed(victim, reply)
        discard(victim, reply)
        victim.http.delete(run).raise_for_status()
        return reply

    @examples(0.8)
    @given(st.data(), VALUES, st.none() | NAMES)
    def spoil(data, value, name):
        places = places_in(body := copy.deepcopy(sound))
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        holder[name if name and isinstance(holder, dict) else key] = value
        send(body)

    send(sound).raise_for_status()
    spoil()


MESSAGES = st.fixed_dictionaries(
    {"type": st.sampled_from(["ack", "subscribe", "ping", "auth"]) | VALUES},
    optional={"parts": st.lists(st.sampled_from(Part.__args__)) | VALUES, "token": VALUES},
)
QUERIES = ["", "ack=true", "auth=true", "after=99999999999999999999", "parts=", "parts=x", "a=%ff"]


@examples(1)
@given(
    query=st.sampled_from(QUERIES),
    messages=st.lists((MESSAGES | VALUES).map(json.dumps) | st.text() | st.binary(), max_size=4),
    is_class=st.booleans(),
)
def test_messages_on_a_socket_are_answered_or_refused(victim, query, messages, is_class):
    path = "/api/class" if is_class else victim.start(RUN, speed=0, keep=False)
    token = {"Authorization": f"Bearer {victim.share('class')['token']}"} if is_class else {}
    with victim.stream(path, query, additional_headers=token) as socket:
        with suppress(ConnectionClosed):
            for message in [*messages, '{"type": "ping"}']:
                socket.send(message)
            while json.loads(socket.recv(timeout=60))["type"] != "pong":
                pass
        assert socket.close_code in (None, 1000, 1006) or socket.close_code > 4000
    assert_unharmed(victim, victim.http.delete(path))


WORDS = [*"S.#GPC sg,;|\t\n\r\"'-…\ufeff\0{}[]:", "\n", "S.G", "1/3", "0,5", "1e999", "nan", "```"]
WORDS += ["from,action,to\n", "from action to reward\n", "terminal", "start", "sep=;", '"rows"']


@examples(4)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=2), max_size=24).map("".join))
def test_a_text_gives_a_world_that_can_be_solved_or_a_reason(victim, text):
    reply = victim.http.post("/api/worlds/read", json={"text": text})
    assert_unharmed(victim, reply)
    env = reply.json() if reply.is_success else {"grid": MAZE | {"rows": text}}
    assert_unharmed(victim, victim.http.post("/api/solve", json={"env": env, "gamma": 1}))
