"""Stand-ins for a hall of phones, which ask for what the page does."""

import asyncio
import socket
import time
from dataclasses import dataclass, field
from typing import Any

import httpx
import orjson
from websockets.asyncio.client import ClientConnection, connect

_PAGE_PARTS = "step,status,progress,scene,latest,curves,values,greedy,visits,network,halves,linear"


@dataclass
class Phone:
    url: str
    token: str
    # When each message came, the step that it showed, and its bytes.
    seen: list[tuple[float, int, int]] = field(default_factory=list)
    socket: ClientConnection | None = None

    def since(self, began: float, ended: float) -> list[tuple[float, int, int]]:
        return [each for each in self.seen if began <= each[0] <= ended]

    async def _dial(self, path: str, has_small_buffer: bool = False) -> ClientConnection:
        raw = socket.socket()
        if has_small_buffer:
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        raw.connect(("127.0.0.1", int(self.url.rpartition(":")[2])))
        address = f"{self.url.replace('http', 'ws')}/api/{path}"
        self.socket = await connect(address, sock=raw, ping_interval=None, open_timeout=60)
        await self.socket.send(orjson.dumps({"type": "auth", "token": self.token}), text=True)
        return self.socket

    async def follow(self, may_stall: bool) -> None:
        step = 0
        async with await self._dial("class/stream?auth=true", may_stall) as stream:
            async for text in stream:
                for patch in orjson.loads(text)["patches"]:
                    step = patch.get("step", step)
                self.seen.append((time.monotonic(), step, len(text)))

    async def post(self, http: httpx.AsyncClient, path: str, body: object) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        return (await http.post(path, json=body, headers=headers)).raise_for_status().json()

    async def play_a_copy(self, http: httpx.AsyncClient, path: str, speed: object) -> None:
        copy = f"runs/{(await self.post(http, f'{path}/fork', {}))['id']}"
        query = f"auth=true&ack=true&parts={_PAGE_PARTS}"
        async with await self._dial(f"{copy}/stream?{query}") as stream:
            await self.post(http, f"/api/{copy}/control", {"action": "play", "speed": speed})
            async for text in stream:
                at = text.index('"step":') + 7  # type: ignore[arg-type]
                step = int(text[at : text.index(",", at)])  # type: ignore[arg-type]
                self.seen.append((time.monotonic(), step, len(text)))
                await stream.send('{"type":"ack"}')


async def until_all_have_heard(phones: list[Phone], tasks: list[asyncio.Task[None]]) -> None:
    async with asyncio.timeout(120):
        while any(not phone.seen for phone in phones):
            await asyncio.wait(tasks, timeout=0.1, return_when=asyncio.FIRST_EXCEPTION)
            for task in tasks:
                if task.done():
                    task.result()
