"""The WebSocket: a snapshot, then frames, then the end."""

import asyncio
import json
import time
from contextlib import suppress
from typing import Annotated, Any

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import BeforeValidator, Field, TypeAdapter

from tdlab.errors import SpecError
from tdlab.live.messages import PUBLIC_PARTS, ClientMessage, Part, ServerMessage
from tdlab.spec.base import Model
from tdlab_server.refusals import Conflict, refusal, status_of
from tdlab_server.routes.common import Runs, api_router
from tdlab_server.runs.run import Run
from tdlab_server.runs.viewer import Viewer

router = api_router("stream")

MOST_SOCKETS = 2000
_SEND_SECONDS = 30
_CLOSE_SECONDS = 2
# A little under the display's period, so that a steady 60 frames a second are not thinned.
_FRAME_GAP = 0.014
# Two, so that one frame can travel while the other is drawn.
_UNACKNOWLEDGED = 2
_open_sockets: set[WebSocket] = set()


class StreamOptions(Model):
    parts: Annotated[list[Part], BeforeValidator(lambda text: text.split(","))] = list(PUBLIC_PARTS)
    ack: bool = False
    after: int = Field(0, ge=0)


class Stream:
    def __init__(self, socket: WebSocket, run: Run, options: StreamOptions) -> None:
        base_url = str(socket.base_url).replace("ws", "http", 1)
        self._socket, self._run = socket, run
        self._viewer = Viewer(run, base_url, options.parts, options.after)
        self._credit = asyncio.Semaphore(_UNACKNOWLEDGED) if options.ack else None

    async def serve(self) -> None:
        # Listening matters even to a silent client: unread messages stall the keepalive.
        tasks = [asyncio.create_task(self._speak()), asyncio.create_task(self._listen())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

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
            gap = 0 if viewer.catching_up and run.status != "running" else _FRAME_GAP
            await asyncio.sleep(began + gap - time.perf_counter())
            await run.until(lambda: viewer.behind)
            write = viewer.frame

    async def _listen(self) -> None:
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            try:
                message = ClientMessage.parse(json.loads(received.get("text") or ""))
            except (json.JSONDecodeError, RecursionError):
                raise SpecError(
                    "message", "This is not JSON text.", 'Send {"type": "ack"}.'
                ) from None
            if message.type == "subscribe":
                self._viewer.subscribe(message.parts)
            elif self._credit:
                self._credit.release()


async def _send(socket: WebSocket, text: str) -> None:
    async with asyncio.timeout(_SEND_SECONDS):
        await socket.send_text(text)


@router.websocket("/runs/{id}/stream")
async def stream(socket: WebSocket, id: str, runs: Runs) -> None:
    # A browser cannot read a refused handshake, so refusals are sent as a message.
    await socket.accept()
    _open_sockets.add(socket)
    code = 1000
    with suppress(WebSocketDisconnect, TimeoutError):
        try:
            if len(_open_sockets) > MOST_SOCKETS:
                raise Conflict("", f"{MOST_SOCKETS:,} viewers are connected.", "Try again later.")
            options = StreamOptions.parse(dict(socket.query_params))
            run = await runs.get(id)
            with run.watched():
                await Stream(socket, run, options).serve()
        except SpecError as error:
            code = 4000 + status_of(error)
            await _send(socket, refusal(error).model_dump_json())
        finally:
            _open_sockets.remove(socket)
        with suppress(RuntimeError):  # The peer has closed it already.
            await asyncio.wait_for(socket.close(code), _CLOSE_SECONDS)


@router.get("/stream-schema")
async def get_stream_schema() -> dict[str, Any]:
    """The JSON Schema of the messages of `WS /api/runs/{id}/stream`.

    It sends a `snapshot`, then `frame`s, then `end`. `?parts=a,b` chooses what frames hold,
    `?after=N` skips the returns of the first N episodes, and with `?ack=true` each frame
    must be answered with `{"type": "ack"}`.
    """
    return TypeAdapter(ServerMessage).json_schema(mode="serialization")
