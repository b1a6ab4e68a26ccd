"""The lecturer's run for a whole class: each patch is made once, and is small enough for wifi."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import get_args

from tdlab.encoding import encode
from tdlab.live.messages import PROTOCOL, Part
from tdlab.live.patches import Patcher
from tdlab_server.held import Changing
from tdlab_server.runs.run import Run
from tdlab_server.runs.viewer import Viewer

# A little under a tenth of a second, so that ten steps a second are not thinned.
_FRAME_GAP = 0.085
# Bytes a second, to each follower.
_FRAME_RATE, _CURVE_RATE = 16_000, 6_000
_LONGEST_GAP_AT_REST = 1.0
_KEPT_PATCHES = 100
_ON_REQUEST: tuple[Part, ...] = ("td_error", "footprint")
_USUAL = [part for part in get_args(Part) if part not in (*_ON_REQUEST, "returns")]


def _message(patches: list[bytes]) -> str:
    return f'{{"type":"patches","patches":[{b",".join(patches).decode()}]}}'


class Broadcast(Changing):
    """Its `version` counts its patches."""

    def __init__(self) -> None:
        super().__init__()
        self._run: Run | None = None
        self._patcher = Patcher()
        self._patches: deque[bytes] = deque(maxlen=_KEPT_PATCHES)
        # By the version that they lead on from; None is from nothing.
        self._messages: dict[int | None, str] = {}
        self._followers = 0
        self._layer: str | None = None
        self._parts: list[Part] = _USUAL
        self._is_held = False
        self._producing: asyncio.Task[None] | None = None
        self._publish({"protocol": PROTOCOL, "run": None})

    @property
    def run_id(self) -> str | None:
        return self._run.id if self._run else None

    def show(self, run: Run | None, layer: str | None, part: Part | None, is_held: bool) -> None:
        """While it `is_held`, followers stay at the moment that they have, so they can guess."""
        self._run, self._layer, self._is_held = run, layer, is_held
        self._parts = [*_USUAL, part] if part in _ON_REQUEST else _USUAL
        self._publish({"is_held": is_held} | ({} if run else {"run": None}))
        self._restart()

    async def follow(self, send: Callable[[str], Awaitable[None]]) -> None:
        self._followers += 1
        try:
            if self._followers == 1:
                self._restart()
            seen = None
            while True:
                while seen == self.version:
                    await self.changed.wait()
                text, seen = self._since(seen), self.version
                await send(text)
        finally:
            self._followers -= 1
            if not self._followers:
                self._restart()

    def _since(self, seen: int | None) -> str:
        if seen is not None and self.version - seen > len(self._patches):
            seen = None
        if seen not in self._messages:
            missed = [] if seen is None else list(self._patches)[seen - self.version :]
            self._messages[seen] = _message(missed or [encode(self._patcher.whole())])
        return self._messages[seen]

    def _restart(self) -> None:
        if self._producing:
            self._producing.cancel()
        is_wanted = self._run and self._followers and not self._is_held
        self._producing = asyncio.create_task(self._produce()) if is_wanted else None

    def _publish(self, parts: dict[str, object]) -> dict[str, int]:
        """Return the bytes that each part took."""
        patch = self._patcher.advance({name: encode(part) for name, part in parts.items()})
        if patch:
            self._patches.append(encode(patch))
            self._messages = {}
            self.notify()
        return {name: len(encode(part)) for name, part in patch.items()}

    async def _produce(self) -> None:
        run = self._run
        assert run
        viewer = Viewer(run, lambda: run.info("", may_control=False), self._parts, 0)
        spec, curves, frames_due, curves_due = None, None, 0.0, 0.0
        with run.watched():
            await run.settle()
            while True:
                began, parts = time.monotonic(), await viewer.gather()
                curves = parts.pop("curves", curves)
                is_first = spec is None
                if spec is not run.spec:
                    spec = run.spec
                    parts |= {"run": viewer.info(), "layer": self._layer}
                    parts |= {name: None for name in _ON_REQUEST if name not in self._parts}
                if curves and began >= curves_due:
                    parts["curves"], curves = curves, None
                sizes = self._publish(parts)
                # What a change of run or world costs is not made up for, or the picture would hang.
                if not (is_first or "scene" in sizes):
                    curves_due = max(curves_due, began + sizes.pop("curves", 0) / _CURVE_RATE)
                    frames_due = max(frames_due, began - 0.5) + sum(sizes.values()) / _FRAME_RATE
                await asyncio.sleep(began + _FRAME_GAP - time.monotonic())
                await run.until(lambda: run.status != "running", frames_due - time.monotonic())
                frames_due = min(frames_due, time.monotonic() + _LONGEST_GAP_AT_REST)
                await asyncio.sleep(frames_due - time.monotonic())
                patience = curves_due - time.monotonic() if curves else None
                await run.until(lambda: viewer.behind, patience)
