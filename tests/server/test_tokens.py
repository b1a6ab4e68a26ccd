"""A server whose owner needs a token. It still listens on loopback only."""

import json
import stat

import pytest

from scripts.server import Server
from tests.helpers import spec
from tests.results import guest_stream

TOKEN = "a-token.of-the-operators"


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    flags = "--workers", "1", "--allow-origin", "https://course.example:443"
    with Server(
        tmp_path_factory.mktemp("data"), *flags, environment={"TDLAB_TOKEN": TOKEN}
    ) as server:
        yield server
    assert server.log.read_text() == ""


@pytest.mark.parametrize("token", [None, "wrong", TOKEN[:-1], f"{TOKEN}.key"])
def test_every_route_but_health_needs_the_token(locked, token):
    with locked.client(token) as stranger:
        for route, methods in locked.get("/openapi.json")["paths"].items():
            for method in methods:
                reply = stranger.request(method, route, content=b"not even JSON")
                assert reply.status_code == (200 if route == "/api/health" else 401), route
        assert stranger.get(f"/api/runs?token={TOKEN}").status_code == 401


def test_a_socket_takes_the_token_in_a_header_or_its_first_message(locked):
    path = locked.finish(spec(episodes=2))
    with locked.stream(path, additional_headers={"Authorization": f"Bearer {TOKEN}"}) as stream:
        assert json.loads(stream.recv())["type"] == "snapshot"
    with guest_stream(locked, TOKEN, path) as stream:
        assert json.loads(stream.recv())["type"] == "snapshot"
    with locked.stream(path) as stream:
        stream.send('{"type": "ack"}')
        assert json.loads(stream.recv())["field"] == "token"


def test_the_owners_token_works_only_from_our_pages_and_the_allowed_ones(locked):
    def status(**headers):
        return locked.http.get("/api/runs", headers=headers).status_code

    assert status(Origin=locked.url) == status(Origin="https://course.example") == 200
    assert status(Host="rl.example", Forwarded="for=10.0.0.1") == 200
    assert status(Origin="null") == status(Origin="https://elsewhere.example") == 403
    with guest_stream(locked, TOKEN, "/api/runs/x", origin="null") as stream:
        assert json.loads(stream.recv())["field"] == "Origin"


def test_a_public_url_makes_a_token_that_is_private_and_lasts(tmp_path):
    printed = []
    for _ in range(2):
        with Server(tmp_path, "--workers", "1", "--public-url", "https://RL.example/lab") as server:
            printed.append(server.process.stdout.readline().split()[-1])
            address, _, token = printed[-1].partition("#token=")
            assert server.http.get("/api/runs").status_code == 401
            with server.client(token) as owner:
                run = owner.post("/api/runs?speed=0", json=spec()).json()
                share = owner.post("/api/shares", json={"kind": "class"}).json()
    assert printed[0] == printed[1]
    assert address == "https://rl.example/lab/"
    assert run["url"] == f"{address}runs/{run['id']}"
    assert (share["url"], share["is_local"]) == (f"{address}class#share={share['token']}", False)
    assert stat.S_IMODE((tmp_path / "owner-token").stat().st_mode) == 0o600
