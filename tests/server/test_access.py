"""Every request here goes to our own server on loopback; only its headers differ."""

import socket

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.helpers import spec

REFUSED = [
    {"Origin": "https://elsewhere.example"},
    {"Origin": "null"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "https://course.example.elsewhere.example"},
    {"X-Forwarded-For": "127.0.0.1"},
    {"Forwarded": "for=127.0.0.1"},
]


@pytest.mark.parametrize("headers", [*REFUSED, {"Host": "rebound.example"}, {"Host": "["}])
def test_foreign_requests_are_refused(server, headers):
    before = server.get("/api/runs")["runs"][:1]
    for method, path in [("GET", "/"), ("GET", "/openapi.json"), ("POST", "/api/runs")]:
        reply = server.http.request(method, path, headers=headers, json=spec())
        assert reply.status_code == 403
        assert reply.json()["field"].lower() == next(iter(headers)).lower()
    assert [run["id"] for run in server.get("/api/runs")["runs"][:1]] == [r["id"] for r in before]


@pytest.mark.parametrize("headers", REFUSED)
def test_foreign_sockets_are_refused(server, headers):
    with (
        pytest.raises(InvalidStatus, match="403"),
        server.stream("/api/runs/x", additional_headers=headers),
    ):
        pass


def test_a_socket_under_a_foreign_name_is_refused(server):
    with (
        socket.create_connection(("127.0.0.1", server.port)) as ours,
        pytest.raises(InvalidStatus, match="403"),
        connect("ws://rebound.example/api/runs/x/stream", sock=ours),
    ):
        pass


def test_our_own_and_the_allowed_origin_get_in(server):
    path = server.start(spec(), speed=0, keep=False)
    for origin in (server.url, "https://course.example"):
        assert server.http.get(path, headers={"Origin": origin}).status_code == 200
        with server.stream(path, origin=origin) as viewer:
            assert '"snapshot"' in viewer.recv()
    preflight = {"Origin": "https://course.example", "Access-Control-Request-Method": "POST"}
    reply = server.http.options("/api/runs", headers=preflight)
    assert reply.headers["Access-Control-Allow-Origin"] == "https://course.example"


def test_only_embed_can_be_framed_and_scripts_have_their_type(server):
    page = server.http.get("/")
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert "frame-ancestors" not in server.http.get("/embed").headers["Content-Security-Policy"]
    script = page.text.split('src="./')[1].split('"')[0]
    assert server.http.get(script).headers["Content-Type"].startswith("text/javascript")
