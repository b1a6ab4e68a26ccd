"""What a share token can and cannot do, on a server that has no tokens for its owner."""

import json
import re
import time

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from scripts.grids import scattered_grid
from scripts.server import Server, eventually
from tdlab import limits
from tests.helpers import spec
from tests.results import guest_stream

DQN = spec("CartPole-v1", "dqn", steps=1100)
SWEEP = {"base": spec(episodes=20, seeds=3)}
# With these, a guest makes something of its own, or learns nothing of anyone.
OPEN_TO_GUESTS = {
    *(f"GET /api/{name}" for name in ("health", "catalog", "me", "stream-schema", "step-sizes")),
    # `tests/lessons` checks which lessons a link opens.
    *(
        "GET /api/lessons",
        "GET /api/course",
        "GET /api/lessons/{id}",
        "POST /api/lessons/{id}/{step}",
    ),
    *(f"POST /api/{name}" for name in ("runs", "run-files", "sweeps", "solve", "worlds/read")),
}


def refusal(reply, status):
    assert reply.status_code == status, reply.text
    return reply.json()["detail"]


def start(guest, request, kind="runs", **query):
    reply = guest.post(f"/api/{kind}", json=request, params=query)
    return f"/api/{kind}/{reply.raise_for_status().json()['id']}"


@pytest.fixture
def guest_of(server):
    clients = []

    def make(share, key="one"):
        clients.append(server.client(f"{share['token']}.{key}"))
        return clients[-1]

    yield make
    for client in clients:
        client.close()


def test_no_route_shows_a_guest_what_was_not_shared(server, guest_of):
    share = server.share("homework")
    other = start(guest_of(share, "other"), spec(episodes=3))
    secrets = {
        "runs": [server.finish(spec(episodes=3)), other],
        "sweeps": [server.finish_sweep(SWEEP)],
        "shares": [share["id"]],
    }
    guest, tried = guest_of(share), 0
    for route, methods in server.get("/openapi.json")["paths"].items():
        for method in map(str.upper, methods):
            if f"{method} {route}" in OPEN_TO_GUESTS:
                continue
            for secret in secrets[route.split("/")[2].replace("overlays", "runs")]:
                path = re.sub(r"\{ids?\}", secret.rpartition("/")[2], route)
                reply = guest.request(method, re.sub(r"\{\w+\}", "0", path), json={})
                assert reply.status_code in (403, 404), (method, route)
                tried += 1
    assert tried > 50
    with guest_stream(server, f"{share['token']}.one", other) as stream:
        assert json.loads(stream.recv())["field"] == "id"


def test_a_guest_watches_what_was_shared_and_controls_only_its_copy(server, guest_of):
    path = server.start(spec(seeds=5), speed=0, keep=False)
    server.control(path, "step", count=40)
    share = server.share("run", path)
    assert server.get(path)["kept"]
    guest = guest_of(share)
    assert guest.get(path).json()["controls"] == ["fork"]
    assert guest.get(f"{path}/values").json() == server.get(f"{path}/values")
    assert "only watch" in refusal(guest.post(f"{path}/control", json={"action": "step"}), 403)
    refusal(guest.delete(path), 403)
    refusal(guest.patch(path, json={"name": "mine"}), 403)

    copy = guest.post(f"{path}/fork?keep=true", json={}).json()
    assert (copy["step"], copy["kept"], copy["spec"]["seeds"]) == (40, False, 1)
    own = f"/api/runs/{copy['id']}"
    assert guest.post(f"{own}/control", json={"action": "step", "count": 60}).json()["step"] == 100
    assert server.get(path)["step"] == 40
    server.control(path, "step", count=60)
    assert guest.get(f"{own}/values").json() == server.get(f"{path}/values")
    refusal(guest_of(share, "two").get(own), 404)

    guest.post(f"{own}/control", json={"action": "seek", "step": 9})
    fork = guest.post(f"{own}/control?keep=true", json={"action": "act", "choice": 0}).json()
    assert (fork["step"], fork["kept"]) == (10, False)
    assert guest.get(f"/api/runs/{fork['id']}/run.json").json()["spec"]["interventions"]


@pytest.mark.parametrize("origin", ["null", "https://elsewhere.example"])
def test_a_share_token_works_from_any_origin_and_is_never_the_owner(server, origin):
    path = server.finish(spec(episodes=3))
    token, foreign = server.share("run", path)["token"], {"Origin": origin}
    asking = {
        "Access-Control-Request-Method": "GET",
        "Access-Control-Request-Headers": "authorization",
    }
    assert server.http.options(path, headers=foreign | asking).status_code == 200
    with server.client(token) as guest:
        assert guest.get(path, headers=foreign).headers["Access-Control-Allow-Origin"] == origin
        refusal(guest.get("/api/runs"), 403)
    for header in ("", "Bearer", "Basic x", "Bearer ."):
        reply = server.http.get("/api/runs", headers=foreign | {"Authorization": header})
        assert reply.status_code in (401, 403)
    with guest_stream(server, token, path, origin=origin) as stream:
        assert json.loads(stream.recv())["type"] == "snapshot"
    for token in (None, "", "guess"):
        with guest_stream(server, token, path, origin=origin) as stream:
            assert json.loads(stream.recv())["field"] == "token"


def test_revoking_or_deleting_cuts_guests_off_at_once(server, guest_of):
    path = server.start(spec(), speed=0)
    first, second = server.share("run", path), server.share("run", path)
    assert first["token"] != second["token"]
    assert len(first["token"]) >= 22
    with guest_stream(server, first["token"], path) as stream:
        stream.recv()
        server.http.delete(f"/api/shares/{first['id']}").raise_for_status()
        assert "revoked" in stream.recv(timeout=30)
        with pytest.raises(ConnectionClosed, match="4401"):
            stream.recv(timeout=30)
    assert "revoked" in refusal(guest_of(first).get(path), 401)
    assert guest_of(second).get(path).status_code == 200
    server.http.delete(path)
    refusal(guest_of(second).get("/api/me"), 401)


CHANGES = [{"step": step, "changes": {"gamma": 1 / (step + 1)}} for step in range(1, 200)]


@pytest.mark.parametrize(
    ("kind", "request_", "words"),
    [
        ("runs", DQN, "DQN"),
        ("sweeps", {"base": DQN}, "DQN"),
        ("runs", spec(scattered_grid(101), episodes=1), "40,804 values"),
        ("runs", spec("Taxi-v4", episodes=1, seeds=200), "600,000 values"),
        ("runs", spec(episodes=1, interventions=CHANGES), "too many"),
        ("sweeps", {"base": spec("bandit", episodes=1000, seeds=2001)}, "2,001,000 episodes"),
        ("sweeps", {"base": spec(episodes=1), "axes": {"seed": list(range(900))}}, "too many"),
    ],
)
def test_large_work_needs_the_owners_leave(server, guest_of, kind, request_, words):
    share = server.share("homework")
    guest = guest_of(share)
    assert words in refusal(guest.post(f"/api/{kind}", json=request_), 403)
    server.http.patch(f"/api/shares/{share['id']}", json={"allows_heavy": True})
    guest.delete(start(guest, request_, kind)).raise_for_status()


def test_taking_leave_back_stops_the_large_work_only(server, guest_of):
    share = server.share("homework", allows_heavy=True)
    guest, large = guest_of(share), spec("Taxi-v4", seeds=200)
    paths = [
        start(guest, large, speed=0),
        start(guest, spec(scattered_grid(101), episodes=1), speed=0),
        start(guest, {"base": large | {"episodes": 20_000}}, "sweeps", speed=0),
        start(guest, spec(), speed=0),
    ]
    server.http.patch(f"/api/shares/{share['id']}", json={"allows_heavy": False})
    assert [guest.get(path).json()["status"] for path in paths] == ["stopped"] * 3 + ["paused"]


def test_a_fork_cannot_get_round_the_limits(server, guest_of):
    guest = guest_of(server.share("homework"))
    path = start(guest, spec(), speed=0)
    fork = {"step": 0, "changes": {"env": scattered_grid(101)}}
    assert "values" in refusal(guest.post(f"{path}/fork", json=fork), 403)
    assert "bytes" in refusal(guest.post("/api/solve", content=b" " * 500_001), 403)
    endless = guest.get(start(guest, spec("bandit", steps=10**9)), params={"wait": 100}).json()
    assert (endless["status"], "for a guest" in endless["message"]) == ("stopped", True)
    assert endless["episodes"] < 2 * limits.GUEST_EPISODES


def test_a_guests_oldest_copy_makes_way_unless_it_is_watched(server, guest_of):
    share = server.share("homework")
    guest, neighbour = guest_of(share), guest_of(share, "two")
    theirs = start(neighbour, spec(), speed=0)
    paths = [start(guest, spec(), speed=0) for _ in range(limits.GUEST_RUNS)]
    with guest_stream(server, f"{share['token']}.one", paths[0]) as stream:
        stream.recv()
        for path in paths[1:]:
            guest.get(path)
        start(guest, spec(), speed=0)
        assert [guest.get(path).status_code for path in paths[:3]] == [200, 404, 200]
    assert neighbour.get(theirs).status_code == 200


def test_a_class_shares_one_sweep_and_none_can_take_it_from_the_others(server, guest_of):
    share = server.share("homework")
    one, two = guest_of(share), guest_of(share, "two")
    path = start(one, SWEEP, "sweeps")
    assert start(two, SWEEP, "sweeps") == path
    one.post(f"{path}/control", json={"action": "stop"})
    one.delete(path)
    refusal(one.get(path), 404)
    assert two.get(path, params={"wait": 100}).json()["status"] == "finished"
    own = server.finish_sweep(SWEEP)
    assert two.get(f"{path}/episodes.csv").text == server.http.get(f"{own}/episodes.csv").text


def test_links_outlive_the_server_and_guests_work_gives_way(tmp_path):
    with Server(tmp_path, "--workers", "1") as server:
        share = server.share("run", server.start(spec(gamma=0.5), speed=0, keep=False), title="<b>")
    with Server(tmp_path, "--workers", "1") as server, server.client(share["token"]) as guest:
        shared = guest.get("/api/me").json()["shared"]
        assert (shared["title"], shared["spec"]["gamma"]) == ("<b>", 0.5)
        path = start(guest, spec(scattered_grid(50), steps=10**10))
        eventually(lambda: guest.get(path).json()["steps"])
        children = psutil.Process(server.process.pid).children()
        before = [child.cpu_times().user for child in children]
        time.sleep(1)
        busiest = max(children, key=lambda c: c.cpu_times().user - before[children.index(c)])
        assert busiest.nice() > psutil.Process(server.process.pid).nice()
