"""Stands before every route, socket and file, and turns away what could never be let in."""

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tdlab import limits
from tdlab_server.access.policy import Policy
from tdlab_server.refusals import TOO_LARGE, Forbidden, json_response, refusal

_CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:"
)


def _safety_headers(path: str) -> dict[str, str]:
    framing = "" if path == "/embed" else "; frame-ancestors 'none'"
    return {
        "Content-Security-Policy": _CONTENT_POLICY + framing,
        "X-Content-Type-Options": "nosniff",
    }


def _may_be_a_guest(connection: HTTPConnection) -> bool:
    """Its token is checked by its route. A sandboxed frame asks for our files as a stranger."""
    path, headers = str(connection.scope["path"]), connection.headers
    if not path.startswith("/api/"):
        return path == "/embed" or path.startswith("/assets/")
    announces_token = "authorization" in headers.get("access-control-request-headers", "").lower()
    if connection.scope["type"] == "websocket":
        announces_token = connection.query_params.get("auth") == "true"
    return announces_token or "authorization" in headers


class Guard:
    def __init__(self, app: ASGIApp, policy: Policy) -> None:
        self._app, self._policy = app, policy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_safety_headers(scope["path"]))
            await send(message)

        app = self._app
        if scope["type"] != "lifespan":
            connection = HTTPConnection(scope)
            # Starlette refuses these too, but not in JSON.
            if int(connection.headers.get("content-length", 0)) > limits.BODY:
                app = json_response(refusal(TOO_LARGE), 413)
            try:
                self._policy.check_route_in(connection.headers)
                if not (self._policy.token or _may_be_a_guest(connection)):
                    self._policy.check_origin(connection.headers)
            except Forbidden as error:
                app = json_response(refusal(error), 403)
        await app(scope, receive, send if scope["type"] == "websocket" else send_safely)
