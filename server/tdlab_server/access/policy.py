"""What the operator has said about who can reach the server."""

import ipaddress
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection

from tdlab.errors import quote
from tdlab_server.refusals import Forbidden


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def host_name(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""


@dataclass(frozen=True)
class Policy:
    # The owner's. Without one, the server is for its own computer alone.
    token: str | None = None
    allowed_origins: Sequence[str] = ()
    # These two end in a slash.
    public_url: str | None = None
    network_url: str | None = None

    def base_url(self, connection: HTTPConnection) -> str:
        url = connection.base_url
        return self.public_url or str(url.replace(scheme=url.scheme.replace("ws", "http")))

    def url_for_others(self, connection: HTTPConnection) -> str:
        """The owner may be at an address that nobody else can use."""
        url = self.base_url(connection)
        is_local = is_loopback(host_name(url)) and not self.public_url
        return self.network_url if is_local and self.network_url else url

    def check_route_in(self, headers: Headers) -> None:
        """Without tokens, a request must come straight from this computer."""
        if self.token:
            return
        # A foreign name that resolves to this computer is how DNS rebinding gets in.
        if not is_loopback(host_name(f"//{headers.get('host', '')}")):
            cause = f"This server does not answer to {quote(headers.get('host', ''))}."
            raise Forbidden("Host", cause, "Open it as localhost or 127.0.0.1.")
        for name in headers:
            if name in ("forwarded", "via", "x-real-ip") or name.startswith("x-forwarded-"):
                cause = "The request came through a proxy, and this server is for one computer."
                raise Forbidden(name, cause, "Connect directly, or start it with --public-url.")

    def check_origin(self, headers: Headers) -> None:
        """Only our own pages, and those that the operator has named, may act as the owner."""
        host, origin = headers.get("host", ""), headers.get("origin")
        ours = [f"http://{host}", *[f"https://{host}"] * bool(self.token)]
        if self.public_url:
            ours.append("{}://{}".format(*urlsplit(self.public_url)))
        if origin is not None and origin not in (*ours, *self.allowed_origins):
            cause = f"Pages from {quote(origin)} may not act as this server's owner."
            fix = "Use a share token, or start tdlab with --allow-origin and that page's address."
            raise Forbidden("Origin", cause, fix)
