"""Tells the owner from a guest, and says what each may reach."""

import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING

from starlette.requests import HTTPConnection

from tdlab.errors import quote
from tdlab_server.access.policy import Policy
from tdlab_server.held import Held
from tdlab_server.refusals import Forbidden, NotFound, Unauthorised

if TYPE_CHECKING:
    from tdlab_server.sharing.shares import Share

_LONGEST_KEY = 64


@dataclass(frozen=True)
class Guest:
    """Its token is the share's, then a dot and a key that its page has made up."""

    share: "Share"
    # Programs may go without, and then count as one guest.
    key: str


def bearer_of(connection: HTTPConnection) -> str | None:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else scheme or None


def caller_of(connection: HTTPConnection, token: str | None) -> Guest | None:
    """Return None for the owner."""
    policy: Policy = connection.state.policy
    if token is None and policy.token:
        fix = "Open the link that you were given, or send its token as Authorization: Bearer."
        raise Unauthorised("token", "This server needs a token.", fix)
    if token is None or (
        policy.token
        and secrets.compare_digest(token.encode(errors="replace"), policy.token.encode())
    ):
        policy.check_origin(connection.headers)
        return None
    shared, _, key = token.partition(".")
    share = connection.state.shares.by_token(shared)
    if not share or len(key) > _LONGEST_KEY:
        cause = "This link has been revoked, or is not whole."
        raise Unauthorised("token", cause, "Ask for a new one.")
    return Guest(share, key)


def missing(kind: str, name: str) -> NotFound:
    fix = f"It may have been deleted, or never kept. /api/{kind}s lists the stored ones."
    return NotFound("id", f"There is no {kind} {quote(name)}.", fix)


def may_control(guest: Guest | None, held: Held) -> bool:
    return guest is None or guest in held.guests


def may_watch(guest: Guest | None, held: Held) -> bool:
    return guest is None or guest in held.guests or guest.share.shows(held.id)


def check_control(guest: Guest | None, held: Held) -> None:
    if not may_control(guest, held):
        raise Forbidden("id", "A guest can only watch this.", "Make a copy of your own.")
