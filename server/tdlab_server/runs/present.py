"""What a run's first seed looks like now. All of its viewers share this."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import orjson
from cachetools import TTLCache

from tdlab import limits
from tdlab.arrays import Arrays
from tdlab.encoding import encode
from tdlab.episodes import count
from tdlab.experiments.curves import Buckets
from tdlab.live.frames import FrameParts
from tdlab.moment import LOGGED, Moment
from tdlab_server.runs.part import Part
from tdlab_server.store.store import Store
from tdlab_server.workers.protocol import Report

_CURVE_POINTS = 250
# Charts of a network hold two noisy lines each, and need more averaging.
_NETWORK_CURVE_POINTS = 100
_CURVE_INTERVAL = 0.1
# Guests' runs share one rate of new curves, so a few are as lively as the owner's.
_GUEST_CURVES_A_SECOND = 100
_guests_watching: TTLCache[int, None] = TTLCache(limits.ALL_GUESTS_RUNS, ttl=10)


@dataclass(frozen=True)
class Outline:
    """The little that the server itself needs of a scene."""

    states: bytes = b"[]"
    actions: Sequence[str] = ()
    columns: Sequence[str] = LOGGED
    is_finite: bool = False


class Present:
    def __init__(self, run: str, live: Part, reports_q: bool, is_deep: bool, store: Store) -> None:
        self.latest: FrameParts | None = None
        self.past: FrameParts | None = None
        self._past_scene: bytes | None = None
        self.reports_q = reports_q
        self._run, self._live, self._store = run, live, store
        self._scene: bytes | None = None
        self._outline: Outline | None = None
        self._buckets, self._bucketed = (
            Buckets(_NETWORK_CURVE_POINTS if is_deep else _CURVE_POINTS),
            0,
        )
        self._curves: orjson.Fragment | None = None
        self._curves_due = 0.0
        self._bucketing = asyncio.Lock()

    @property
    def parts(self) -> FrameParts | None:
        return self.past or self.latest

    def show(self, report: Report) -> None:
        self.latest = FrameParts(Moment(report.arrays), self.reports_q)
        if report.scene and report.scene != self._scene:
            self._scene, self._outline = report.scene, None

    def show_past(self, arrays: Arrays, scene: bytes | None) -> None:
        self.past = FrameParts(Moment(arrays), self.reports_q)
        self._past_scene = scene or self._past_scene

    def forget_past(self) -> None:
        self.past = self._past_scene = None

    async def load(self) -> bool:
        """Fall back on the last checkpoint. Returns whether there is anything to show."""
        if not self.latest:
            scene = await self._store.scene(self._run)
            snapshot = await self._store.snapshot(self._run, self._live.seeds.start)
            if snapshot and scene and not self.latest:
                self.latest, self._scene = FrameParts(Moment(snapshot), self.reports_q), scene
        return self.latest is not None

    @property
    def scene(self) -> bytes:
        """That of the moment on show. It is the same object until it changes."""
        return self._past_scene or self.latest_scene

    @property
    def latest_scene(self) -> bytes:
        return self._scene or b"null"

    @property
    def outline(self) -> Outline:
        """Reading a large world's scene would hold every viewer up, so it is done once."""
        if self._scene and not self._outline:
            scene = orjson.loads(self._scene)
            is_finite = scene["picture"]["kind"] != "simulated"
            self._outline = Outline(
                encode(scene["states"]), scene["actions"], scene["columns"], is_finite
            )
        return self._outline or Outline()

    async def curves(self, exact: bool, is_guests: bool = False) -> orjson.Fragment:
        """Return the same object until the curves change. Unless `exact`, they may lag a little."""
        async with self._bucketing:
            behind = self._bucketed < self._live.progress.episodes
            if self._curves is None or (behind and (exact or time.monotonic() >= self._curves_due)):
                async for chunk in self._live.episodes(self._bucketed):
                    self._buckets.add(self._live.first_seed(chunk))
                    self._bucketed += count(chunk)
                self._curves = orjson.Fragment(encode(self._buckets.summary(np.float32)))
                self._curves_due = time.monotonic() + self._curve_interval(is_guests)
            return self._curves

    def _curve_interval(self, is_guests: bool) -> float:
        if not is_guests:
            return _CURVE_INTERVAL
        _guests_watching[id(self)] = None
        return max(_CURVE_INTERVAL, len(_guests_watching) / _GUEST_CURVES_A_SECOND)
