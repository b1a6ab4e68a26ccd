"""What a run's first seed looks like now. All of its viewers share this."""

import asyncio
import time

import numpy as np
import orjson

from tdlab.encoding import encode
from tdlab.experiments.curves import Buckets
from tdlab.experiments.episodes import count
from tdlab.live.frames import FrameParts
from tdlab.moment import Moment
from tdlab_server.runs.part import Part
from tdlab_server.store import Store
from tdlab_server.workers.protocol import Report

_CURVE_POINTS = 250
# Charts of a network hold two noisy lines each, and need more averaging.
_NETWORK_CURVE_POINTS = 100
_CURVE_INTERVAL = 0.1


class Present:
    def __init__(
        self, run: str, live: Part, estimates_q: bool, is_deep: bool, store: Store
    ) -> None:
        self.parts: FrameParts | None = None
        self.estimates_q = estimates_q
        self._run, self._live, self._store = run, live, store
        self._scene: bytes | None = None
        self._buckets, self._bucketed = (
            Buckets(_NETWORK_CURVE_POINTS if is_deep else _CURVE_POINTS),
            0,
        )
        self._curves: orjson.Fragment | None = None
        self._curves_due = 0.0
        self._bucketing = asyncio.Lock()

    def show(self, report: Report) -> None:
        self.parts = FrameParts(Moment(report.arrays), self.estimates_q)
        self._scene = report.scene or self._scene

    async def load(self) -> bool:
        """Fall back on the last checkpoint. Returns whether there is anything to show."""
        if not self.parts:
            snapshot = await self._store.snapshot(self._run, self._live.seeds.start)
            if snapshot and not self.parts:
                self.parts = FrameParts(Moment(snapshot), self.estimates_q)
        return self.parts is not None

    async def scene(self) -> bytes:
        self._scene = self._scene or await self._store.scene(self._run)
        return self._scene or b"null"

    async def curves(self, exact: bool) -> orjson.Fragment:
        """Return the same object until the curves change. Unless `exact`, they may lag a little."""
        async with self._bucketing:
            behind = self._bucketed < self._live.progress.episodes
            if self._curves is None or (behind and (exact or time.monotonic() >= self._curves_due)):
                async for chunk in self._live.episodes(self._bucketed):
                    self._buckets.add(self._live.first_seed(chunk))
                    self._bucketed += count(chunk)
                self._curves = orjson.Fragment(encode(self._buckets.summary(np.float32)))
                self._curves_due = time.monotonic() + _CURVE_INTERVAL
            return self._curves
