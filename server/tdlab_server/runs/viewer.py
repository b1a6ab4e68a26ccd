"""Writes one viewer's messages. It always reads the newest moment, so a slow viewer skips."""

from collections.abc import Callable, Iterable
from contextlib import aclosing

import numpy as np
import orjson

from tdlab.arrays import Floats
from tdlab.encoding import encode
from tdlab.episodes import count
from tdlab.live.frames import MOMENT_PARTS
from tdlab.live.messages import PROTOCOL, End, Part, RunInfo
from tdlab_server.held import ENDED
from tdlab_server.runs.run import Run

# Keeps a frame well under the 1 MiB that WebSocket clients accept by default.
_RETURNS_PER_FRAME = 20_000


class Viewer:
    def __init__(
        self, run: Run, info: Callable[[], RunInfo], parts: Iterable[Part], episodes_seen: int
    ) -> None:
        self._run, self.info = run, info
        self._parts = set(parts)
        self._episodes_sent = episodes_seen
        # With one seed in the part, an episode's number is its row, and rows can be skipped.
        self._rows_read = episodes_seen if len(run.live.seeds) == 1 else 0
        self._backlog: Floats = np.empty(0)
        self._version: int | None = None
        self._curves: orjson.Fragment | None = None
        self._scene: bytes | None = None

    def subscribe(self, parts: Iterable[Part]) -> None:
        self._parts, self._curves, self._version = set(parts), None, None
        self._run.notify()

    @property
    def catching_up(self) -> bool:
        unread = self._rows_read < self._run.live.progress.episodes
        return "returns" in self._parts and (unread or len(self._backlog) > 0)

    @property
    def behind(self) -> bool:
        return self._version != self._run.version or self.catching_up

    @property
    def finished(self) -> bool:
        return self._run.status in ENDED and not self.behind

    async def snapshot(self) -> str:
        parts = await self.gather()
        info = self.info()
        return encode({"type": "snapshot", "protocol": PROTOCOL, "run": info} | parts).decode()

    async def frame(self) -> str:
        return encode({"type": "frame"} | await self.gather()).decode()

    def end(self) -> str:
        info = self.info()
        return End(type="end", status=info.status, run=info).model_dump_json()

    async def gather(self) -> dict[str, object]:
        run, wanted = self._run, self._parts
        self._version = run.version
        parts: dict[str, object] = {}
        if "status" in wanted:
            parts["status"] = run.status
        if "progress" in wanted:
            parts["progress"] = run.progress()
        if shown := run.present.parts:
            parts |= {name: shown.part(name) for name in MOMENT_PARTS if name in wanted}
        if "scene" in wanted and self._scene is not run.present.scene:
            self._scene = run.present.scene
            parts["scene"] = orjson.Fragment(self._scene)
        if "returns" in wanted:
            parts["first_episode"] = self._episodes_sent + 1
            parts["returns"] = await self._next_returns()
        if "curves" in wanted:
            curves = await run.present.curves(
                run.status != "running" or run.live.done, bool(run.guests)
            )
            if curves is not self._curves:
                parts["curves"] = self._curves = curves
        return parts

    async def _next_returns(self) -> Floats:
        if not len(self._backlog) and self.catching_up:
            await self._read_ahead()
        returns, self._backlog = np.split(self._backlog, [_RETURNS_PER_FRAME])
        self._episodes_sent += len(returns)
        return returns

    async def _read_ahead(self) -> None:
        """A frame's worth, however small the chunks, since each frame repeats the other parts."""
        live, found, size = self._run.live, [], 0
        async with aclosing(live.episodes(self._rows_read)) as chunks:
            async for chunk in chunks:
                self._rows_read += count(chunk)
                shown = live.first_seed(chunk)
                found.append(shown["return"][shown["episode"] > self._episodes_sent])
                if (size := size + len(found[-1])) >= _RETURNS_PER_FRAME:
                    break
        if found:
            self._backlog = np.concatenate(found)
        elif self.catching_up:
            # The run has not gone back to take those steps again, so it was deleted.
            self._parts -= {"returns"}
