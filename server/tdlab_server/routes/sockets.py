"""What every WebSocket goes through: its token, its place, and a last word when it is refused."""

import asyncio
import json
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from fastapi import WebSocket, WebSocketDisconnect

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.live.messages import ClientMessage
from tdlab_server.access.callers import Guest, bearer_of, caller_of
from tdlab_server.access.fairness import serves_guest
from tdlab_server.refusals import TooMany, Unauthorised, refusal, status_of

_TOKEN_SECONDS = 10
_CLOSE_SECONDS = 2
# Owner, guests and those yet to show a token are counted apart, so that none crowds another out.
_open: Counter[str] = Counter()


async def _receive_json(socket: WebSocket) -> Any:
    received = await socket.receive()
    if received["type"] != "websocket.receive":
        raise WebSocketDisconnect
    try:
        return json.loads(received.get("text") or "")
    except (ValueError, RecursionError):
        raise SpecError("message", "This is not JSON text.", 'Send {"type": "ack"}.') from None


async def send_text(socket: WebSocket, text: str) -> None:
    try:
        await socket.send_text(text)
    except RuntimeError:
        # Uvicorn has closed it itself, as it does on a message that is too large.
        raise WebSocketDisconnect from None


async def next_message(socket: WebSocket) -> ClientMessage:
    """A page cannot see the protocol's own pings, so it sends these to find a dead connection."""
    while (message := ClientMessage.parse(await _receive_json(socket))).type == "ping":
        await send_text(socket, '{"type":"pong"}')
    return message


async def first_to_end(*works: Coroutine[Any, Any, object]) -> None:
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


@contextmanager
def _counted(kind: str) -> Iterator[None]:
    if _open[kind] >= limits.SOCKETS:
        raise TooMany("", f"{limits.SOCKETS:,} viewers are connected.", "Try again later.")
    _open[kind] += 1
    try:
        yield
    finally:
        _open[kind] -= 1


async def _token_of(socket: WebSocket) -> str | None:
    """A browser can set no header on a socket, so its first message holds the token."""
    token, is_announced = bearer_of(socket), socket.query_params.get("auth") == "true"
    if not (is_announced or (socket.state.policy.token and not token)):
        return token
    first = None
    with _counted("strangers"), suppress(TimeoutError):
        first = await asyncio.wait_for(_receive_json(socket), _TOKEN_SECONDS)
    if isinstance(first, dict) and first.get("type") == "auth":
        return str(first.get("token"))
    fix = 'Send {"type": "auth", "token": …} as the first message.'
    raise Unauthorised("token", "This socket needs a token.", fix)


async def _until_revoked(guest: Guest) -> None:
    await guest.share.revoked.wait()
    raise Unauthorised("token", "This link has been revoked.", "Ask for a new one.")


async def _admit(
    socket: WebSocket, serve: Callable[[Guest | None], Coroutine[Any, Any, None]]
) -> None:
    guest = caller_of(socket, await _token_of(socket))
    serves_guest.set(guest is not None)
    if guest and guest.key and guest.share.sockets[guest.key] >= limits.GUEST_SOCKETS:
        raise TooMany("", "You have too many views open.", "Close a tab.")
    attended = guest.share.attended(guest.key) if guest else nullcontext()
    with _counted("guests" if guest else "owner"), attended:
        await first_to_end(serve(guest), *([_until_revoked(guest)] if guest else []))


async def _briefly(step: Awaitable[None]) -> None:
    with suppress(RuntimeError):  # The peer has closed it already.
        await asyncio.wait_for(step, _CLOSE_SECONDS)


async def serve_socket(
    socket: WebSocket, serve: Callable[[Guest | None], Coroutine[Any, Any, None]]
) -> None:
    # A browser cannot read a refused handshake, so refusals are sent as a message.
    await socket.accept()
    code = 1000
    with suppress(WebSocketDisconnect, TimeoutError):
        try:
            await _admit(socket, serve)
        except SpecError as error:
            code = 4000 + status_of(error)
            await _briefly(socket.send_text(refusal(error).model_dump_json()))
        await _briefly(socket.close(code))
