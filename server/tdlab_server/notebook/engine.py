"""The server's app on a thread of the kernel, answering letters in place of a socket."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

from starlette.types import Message

from tdlab_server.access.policy import Policy
from tdlab_server.app import create_app
from tdlab_server.store.store import Store

# A request has a `method` and a `path`, and a socket opens with a `path` alone. Its messages have
# only `text`, and its end has nothing but the `id` that they all share.
Letter = dict[str, Any]
Reply = Callable[[Letter], None]

_WORKERS = 2


class Engine:
    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="tdlab-", ignore_cleanup_errors=True)
        self._app = create_app(Store(Path(self._folder.name)), _WORKERS, Policy())
        self._inboxes: dict[str, asyncio.Queue[Message]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._started: Future[asyncio.AbstractEventLoop] = Future()
        threading.Thread(target=asyncio.run, args=(self._live(),), daemon=True).start()

    async def _live(self) -> None:
        async with self._app.router.lifespan_context(self._app) as self._state:
            self._started.set_result(asyncio.get_running_loop())
            await asyncio.Event().wait()

    def post(self, letter: Letter, reply: Reply) -> None:
        self._started.result(timeout=60).call_soon_threadsafe(self._open, letter, reply)

    def _open(self, letter: Letter, reply: Reply) -> None:
        if "path" in letter:
            inbox = self._inboxes[letter["id"]] = asyncio.Queue()
            serve = self._request if "method" in letter else self._socket
            task = asyncio.create_task(serve(letter, inbox, lambda back: reply(back | _id(letter))))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
            task.add_done_callback(lambda _: self._inboxes.pop(letter["id"], None))
        elif open_inbox := self._inboxes.get(letter["id"]):
            kind = "websocket.receive" if "text" in letter else "websocket.disconnect"
            open_inbox.put_nowait({"type": kind, "text": letter.get("text"), "code": 1000})

    async def _call(
        self,
        kind: str,
        letter: Letter,
        inbox: asyncio.Queue[Message],
        send: Callable[[Message], Awaitable[None]],
    ) -> None:
        path, _, query = letter["path"].partition("?")
        scope = {
            "type": kind,
            "method": letter.get("method"),
            "path": unquote(f"/api/{path}"),
            "query_string": query.encode(),
            "headers": [(b"host", b"localhost")],
            "state": dict(self._state or {}),
        }
        await self._app(scope, inbox.get, send)

    async def _request(self, letter: Letter, inbox: asyncio.Queue[Message], reply: Reply) -> None:
        answer, body = {"status": 500}, bytearray()

        async def send(message: Message) -> None:
            answer["status"] = message.get("status", answer["status"])
            body.extend(message.get("body", b""))

        inbox.put_nowait({"type": "http.request", "body": letter["text"].encode()})
        try:
            await self._call("http", letter, inbox, send)
        finally:
            reply(answer | {"text": body.decode()})

    async def _socket(self, letter: Letter, inbox: asyncio.Queue[Message], reply: Reply) -> None:
        async def send(message: Message) -> None:
            if message["type"] == "websocket.send":
                reply({"text": message["text"]})

        inbox.put_nowait({"type": "websocket.connect"})
        try:
            await self._call("websocket", letter, inbox, send)
        finally:
            reply({})


def _id(letter: Letter) -> Letter:
    return {"id": letter["id"]}


@cache
def engine() -> Engine:
    """It starts with the first letter, so a script that nobody watches starts no workers."""
    return Engine()
