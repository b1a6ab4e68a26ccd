"""The WebSocket: a snapshot, then frames, then the end."""

import asyncio
import time
from functools import partial
from typing import Annotated, Any

from fastapi import WebSocket
from pydantic import BeforeValidator, Field, TypeAdapter

from tdlab import limits
from tdlab.live.messages import PUBLIC_PARTS, Part, ServerMessage
from tdlab.spec.base import Model
from tdlab_server.access.callers import Guest, may_control
from tdlab_server.routes.common import Runs, api_router, base_url
from tdlab_server.routes.sockets import first_to_end, next_message, send_text, serve_socket
from tdlab_server.runs.run import Run
from tdlab_server.runs.viewer import Viewer

router = api_router("stream")

_SEND_SECONDS = 30
# A little under the display's period, so that a steady 60 frames a second are not thinned.
_FRAME_GAP = 0.014
# For guests who watch a run that is not theirs.
_WATCHER_GAP = 0.085
# Two, so that one frame can travel while the other is drawn.
_UNACKNOWLEDGED = 2


class StreamOptions(Model):
    parts: Annotated[list[Part], BeforeValidator(lambda text: text.split(","))] = list(PUBLIC_PARTS)
    ack: bool = False
    auth: bool = False
    after: int = Field(0, ge=0, le=limits.EPISODES)


class Stream:
    def __init__(self, socket: WebSocket, run: Run, options: StreamOptions, is_own: bool) -> None:
        self._socket, self._run = socket, run
        info = partial(run.info, base_url(socket), is_own)
        self._viewer = Viewer(run, info, options.parts, options.after)
        self._credit = asyncio.Semaphore(_UNACKNOWLEDGED) if options.ack else None
        self._gap = _FRAME_GAP if is_own else _WATCHER_GAP

    async def serve(self) -> None:
        # Listening matters even to a silent client: unread messages stall the keepalive.
        await first_to_end(self._speak(), self._listen())

    async def _speak(self) -> None:
        run, viewer = self._run, self._viewer
        await run.settle()
        write = viewer.snapshot
        while True:
            if self._credit:
                await self._credit.acquire()
            began = time.perf_counter()
            await _send(self._socket, await write())
            if viewer.finished:
                return await _send(self._socket, viewer.end())
            gap = 0 if viewer.catching_up and run.status != "running" else self._gap
            await asyncio.sleep(began + gap - time.perf_counter())
            await run.until(lambda: viewer.behind)
            write = viewer.frame

    async def _listen(self) -> None:
        while True:
            message = await next_message(self._socket)
            if message.type == "subscribe":
                self._viewer.subscribe(message.parts)
            elif message.type == "ack" and self._credit:
                self._credit.release()


async def _send(socket: WebSocket, text: str) -> None:
    async with asyncio.timeout(_SEND_SECONDS):
        await send_text(socket, text)


@router.websocket("/runs/{id}/stream")
async def stream(socket: WebSocket, id: str, runs: Runs) -> None:
    async def serve(guest: Guest | None) -> None:
        options = StreamOptions.parse(dict(socket.query_params))
        run = await runs.get(id, guest)
        with run.watched():
            await Stream(socket, run, options, may_control(guest, run)).serve()

    await serve_socket(socket, serve)


@router.get("/stream-schema")
async def get_stream_schema() -> dict[str, Any]:
    """The JSON Schema of the messages of `WS /api/runs/{id}/stream`.

    It sends a `snapshot`, then `frame`s, then `end`. `?parts=a,b` chooses what frames hold,
    `?after=N` skips the returns of the first N episodes, and with `?ack=true` each frame
    must be answered with `{"type": "ack"}`.
    """
    return TypeAdapter(ServerMessage).json_schema(mode="serialization")
