"""The routes that are not runs, and what every route refuses."""

import json

import pytest

from tdlab.spec.agents import ALGORITHMS
from tdlab_server.routes.engine import Solved
from tests.bad_specs import BAD_SPECS
from tests.helpers import assert_close, maze, reference, spec


def assert_refused(reply, status, field):
    assert reply.status_code == status
    assert reply.json()["field"] == field
    assert reply.json()["cause"]
    assert reply.json()["fix"]


@pytest.mark.parametrize(("request_", "field", "words"), BAD_SPECS)
def test_a_bad_spec_gets_422_and_changes_nothing(server, request_, field, words):
    before = [run["id"] for run in server.get("/api/runs")["runs"]]
    reply = server.http.post("/api/runs", content=json.dumps(request_))
    assert_refused(reply, 422, field)
    assert words in reply.json()["detail"]
    assert [run["id"] for run in server.get("/api/runs")["runs"]] == before


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        (b"", 422, "body"),
        (b"[]", 422, "body"),
        (b'{"env": ', 422, "body"),
        (b'{"env": "\xff"}', 400, "body"),
        (b"[" * 100_000, 400, "body"),
        (b'{"env": "maze-4x3", "agent": {"algorithm": "td"}, "gamma": 1e999}', 422, "gamma"),
        (b" " * 9_000_000, 413, "body"),
        (iter([b" " * 1_000_000] * 9), 413, "body"),
    ],
    ids=["empty", "list", "cut", "bytes", "deep", "infinite", "huge", "huge in chunks"],
)
def test_a_body_that_is_no_spec(server, body, status, field):
    assert_refused(server.http.post("/api/runs", content=body), status, field)


@pytest.mark.parametrize(
    ("method", "route", "body", "status", "field"),
    [
        ("POST", "/api/runs?speed=-1", spec(), 422, "speed"),
        ("POST", "/api/runs?speed=nan", spec(), 422, "speed"),
        ("POST", "/api/runs?sped=1", spec(), 422, "sped"),
        ("POST", "/api/runs", spec("this:Env-v0", "dqn"), 422, "env"),
        ("POST", "/api/runs", spec("Pendulum-v1", "dqn"), 422, "env"),
        ("GET", "/api/runs/nothing", None, 404, "id"),
        ("GET", "/api/nothing", None, 404, "path"),
        ("PUT", "/api/runs", None, 405, "path"),
        ("GET", "{run}?wait=soon", None, 422, "wait"),
        ("GET", "{run}/curves?from=9&to=3", None, 422, "to"),
        ("GET", "{run}/curves?points=0", None, 422, "points"),
        ("GET", "{run}/episodes.csv?seed=9", None, 422, "seed"),
        ("GET", "{run}/values?seed=1", None, 409, "seed"),
        ("PATCH", "{run}", {"name": ""}, 422, "name"),
        ("POST", "{run}/control", {}, 422, "action"),
        ("POST", "{run}/control", {"action": "plya"}, 422, "action"),
        ("POST", "{run}/control", {"action": "step", "count": 0}, 422, "count"),
        ("POST", "{run}/control", {"action": "play", "speed": "fast"}, 422, "speed"),
        ("POST", "{run}/control", {"action": "set", "changes": {"gamma": 2}}, 422, "changes.gamma"),
        (
            "POST",
            "{run}/control",
            {"action": "set", "changes": {"episodes": 1}},
            409,
            "changes.episodes",
        ),
        ("GET", "{run}/weights.safetensors", None, 409, "id"),
        ("POST", "/api/solve", {"env": "CartPole-v1"}, 422, "env"),
        ("POST", "/api/solve", {"env": "maze"}, 422, "env"),
        ("POST", "/api/solve", {"env": "maze-4x3", "policy": [1]}, 422, "policy"),
    ],
)
def test_other_refusals(server, method, route, body, status, field):
    run = server.start(spec(seeds=2), speed=0, keep=False)
    assert_refused(server.http.request(method, route.format(run=run), json=body), status, field)


def test_solve(server):
    expected = reference("maze_4x3_state_reward")
    solved = Solved(**server.http.post("/api/solve", json={"env": maze(), "gamma": 1}).json())
    assert_close([v if v is not None else float("nan") for v in solved.v], expected["V_star"])
    assert (solved.q[5], solved.policy[5], solved.policy[8]) == (None, None, [1, 0, 0, 0])
    again = server.http.post("/api/solve", json={"env": "maze-4x3", "policy": solved.policy}).json()
    assert again["v"] == pytest.approx(solved.v)
    random = server.http.post("/api/solve", json={"env": "maze-4x3", "policy": "random"}).json()
    assert random["v"][8] == pytest.approx(expected["V_uniform_random"][2][0])


def test_solve_explains_infinite_values_in_valid_json(server):
    reply = server.http.post("/api/solve", json={"env": maze(step_reward=1), "gamma": 1})
    solved = json.loads(reply.text, parse_constant=pytest.fail)
    assert solved["v"][0] is None
    assert 0 in solved["undefined"][0]["states"]


def test_everything_in_the_catalog_runs(server):
    catalog = server.get("/api/catalog")
    assert [algorithm["id"] for algorithm in catalog["algorithms"]] == list(ALGORITHMS)
    for world in catalog["worlds"]:
        for algorithm in (a for a in catalog["algorithms"] if a["id"] in world["algorithms"]):
            env = {"id": world["id"], "options": world["defaults"]}
            run = server.get(server.finish(spec(env, algorithm["id"], steps=30), keep=False))
            assert {s["name"] for s in algorithm["settings"]} < run["spec"]["agent"].keys()


def test_health(server):
    health = server.get("/api/health")
    assert (health["ready"], health["workers"], health["devices"]) == (True, 2, ["cpu"])
