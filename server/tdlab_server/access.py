"""Decides who may call. There are no tokens, so only this computer's own user may."""

import ipaddress
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tdlab.errors import quote
from tdlab_server.refusals import MAX_BODY, TOO_LARGE, Forbidden, json_response, refusal

_SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "font-src 'self' data:; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _host_name(host: str) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{host}").hostname or ""
    return ""


def check_caller(headers: Headers, allowed_origins: Collection[str]) -> None:
    host, origin = headers.get("host", ""), headers.get("origin")
    # A foreign name that resolves to this computer is how DNS rebinding gets in.
    if not is_loopback(_host_name(host)):
        cause = f"This server does not answer to {quote(host)}."
        raise Forbidden("Host", cause, "Open it as localhost or 127.0.0.1.")
    for name in headers:
        if name in ("forwarded", "via", "x-real-ip") or name.startswith("x-forwarded-"):
            cause = "The request came through a proxy, and this server is for one computer."
            raise Forbidden(name, cause, "Connect to it directly.")
    if origin is not None and origin != f"http://{host}" and origin not in allowed_origins:
        cause = f"Pages from {quote(origin)} may not use this server."
        raise Forbidden("Origin", cause, "Start it with --allow-origin and that page's address.")


class Guard:
    """Stands before every route, socket and file."""

    def __init__(self, app: ASGIApp, allowed_origins: Collection[str]) -> None:
        self._app, self._allowed_origins = app, allowed_origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            # Starlette refuses these too, but not in JSON.
            if int(headers.get("content-length", 0)) > MAX_BODY:
                app = json_response(refusal(TOO_LARGE), 413)
            try:
                check_caller(headers, self._allowed_origins)
            except Forbidden as error:
                app = json_response(refusal(error), 403)
        await app(scope, receive, send_safely)
