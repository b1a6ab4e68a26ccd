"""A run or a comparison as one HTML file: the player, and all that it will ask a server for."""

import asyncio
import base64
import json
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import orjson

from tdlab.arrays import Arrays
from tdlab.catalog import catalog
from tdlab.encoding import encode
from tdlab.live.control import Play
from tdlab.moment import Moment
from tdlab.sweeps.curves import Look
from tdlab.sweeps.series import SPLIT_TITLES
from tdlab_server.access.callers import Guest
from tdlab_server.bundle import player_html
from tdlab_server.refusals import Conflict, Forbidden
from tdlab_server.runs.registry import Registry
from tdlab_server.runs.run import Run
from tdlab_server.sweeps import figures
from tdlab_server.sweeps.figures import Cases
from tdlab_server.sweeps.overlay import Overlay
from tdlab_server.sweeps.registry import SweepRegistry
from tdlab_server.sweeps.sweep import Sweep

# With the player, and in base 64, this keeps a file under 2 MB.
_REEL_BYTES = 850_000
_RUN_ON_SECONDS = 20
_CROWD_SECONDS = 10
# A longer run takes too long to replay, so its snapshots are used as they are.
_LONGEST_REPLAY = 200_000_000
_MOST_KEPT = 1000
_CURVE_POINTS = 800


def _packed(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _page(head: dict[str, Any], reels: list[bytes]) -> bytes:
    """Base 64 holds no markup, whatever a title or a label says."""
    contents = [_packed(zlib.compress(encode(head | {"catalog": catalog()}))), *map(_packed, reels)]
    return player_html(" ".join(contents)).encode()


@dataclass(frozen=True)
class Exporter:
    runs: Registry
    sweeps: SweepRegistry
    guest: Guest | None
    # The page's own options, as in the address of an embed.
    query: str
    # The step that it opens at.
    opening: int

    async def run_page(self, run: Run, is_whole: bool) -> bytes:
        await run.settle()
        if is_whole and not run.is_over:
            fork = await self.runs.fork(run, run.reached, {}, False, self.guest, is_bare=True)
            async with self._run_out(fork):
                about, reel = await self._record(fork, _REEL_BYTES, run.record.name)
                crowd = await self._crowd(fork)
        else:
            about, reel = await self._record(run, _REEL_BYTES, run.record.name)
            crowd = await self._crowd(run)
        return _page({"query": self.query, "runs": [about], "crowd": crowd}, [reel])

    async def figure_page(self, cases: Cases, look: Look) -> bytes:
        """Each series under one look, and the first seed of each variant."""
        plan, curves, results = cases.plan, {}, {}
        offered = (await figures.results(cases, "return", look.centre))["offered"]
        numbers = list(range(len(plan.variants)))
        for name in offered.keys() - SPLIT_TITLES.keys():
            results[name] = await figures.results(cases, name, look.centre)
            if not plan.axes:
                curves[name] = await self._curves(cases, numbers, [name], look)
        if plan.split_error and not plan.axes:
            by_episode = look.model_copy(update={"by": "episode"})
            split = await self._curves(cases, numbers, list(SPLIT_TITLES), by_episode)
            curves[",".join(SPLIT_TITLES)] = split
        firsts = {at: case for at, case in enumerate(plan.cases) if not any(case.place[1:])}
        room = _REEL_BYTES // len(firsts)

        async def first_seed(number: int) -> tuple[dict[str, Any], bytes]:
            run = await self.runs.create(firsts[number].spec | {"seeds": 1}, 0, False, self.guest)
            async with self._run_out(run):
                about, reel = await self._record(run, room, firsts[number].label)
            return about | {"case": number}, reel

        try:
            recorded = await asyncio.gather(*map(first_seed, firsts))
        except Forbidden:
            recorded = []  # A guest may see results that it could not have made.
        figure = {"curves": curves, "results": results}
        info = cases.info("") if isinstance(cases, Sweep) else None
        head = {"query": self.query, "runs": [about for about, _ in recorded]}
        return _page(head | {"figure": figure | {"info": info}}, [reel for _, reel in recorded])

    @staticmethod
    async def _curves(
        cases: Cases, numbers: list[int], names: list[str], look: Look, points: int = _CURVE_POINTS
    ) -> dict[str, Any]:
        report = await figures.curves(cases, numbers, names, look, (0, float("inf"), points))
        for curve in report["curves"]:
            curve |= {name: curve[name].astype("f4") for name in ("y", "low", "high", "min", "max")}
        return report

    @asynccontextmanager
    async def _run_out(self, run: Run) -> AsyncIterator[None]:
        """Let a throwaway run go on to its end, or for as long as a person will wait."""
        try:
            with run.visited():
                if not run.is_over:
                    run.play(Play(speed="max"))
                await run.until(lambda: run.is_over, _RUN_ON_SECONDS)
                await run.halt()
                yield
        finally:
            await self.runs.delete(run)

    async def _kept(self, run: Run) -> list[Arrays]:
        """The moments to use as they are. Empty if the run can be replayed."""
        assert run.present.latest
        latest = run.present.latest.moment
        if not run.is_deep and run.is_replayable and latest.step <= _LONGEST_REPLAY:
            return []
        kept = await self.runs.store.marks_among(run.id, latest.step // _MOST_KEPT + 1, run.is_deep)
        return [*(each for each in kept if Moment(each).step < latest.step), latest.arrays]

    async def _record(self, run: Run, room: int, name: str | None) -> tuple[dict[str, Any], bytes]:
        await run.settle()
        if not run.present.latest:
            raise Conflict("id", "This run ended before its first step.", "Export another.")
        info, last = run.info(""), run.present.latest.moment.step
        curves, scene = await run.present.curves(exact=True), run.present.latest_scene
        arguments = run.spec, last, await self._kept(run), scene, run.is_replayable
        reel, film = await run.aide.call("record", *arguments, room, self.opening)
        ending = run.record.status if run.is_over else "finished"
        changes = {"name": name, "status": ending, "parent": None, "step": 0, "reached": last}
        about = {"info": info.model_copy(update=changes), "curves": curves, "moments": reel.moments}
        return about | {"film": film and orjson.Fragment(film)}, reel.data

    async def _crowd(self, run: Run) -> dict[str, Any] | None:
        """The band of many seeds that stands behind the run in the Lab."""
        scene = orjson.loads(run.present.latest_scene)
        curves = json.loads(encode(await run.present.curves(exact=True)))
        names = [next(iter(chart["series"])) for chart in scene["charts"]]
        look = Look(band="quartiles", smooth=curves["width"])
        if run.spec["seeds"] > 1:
            return await self._curves(Overlay([run]), [0], names, look, 250)
        if not (scene["crowd"] and run.is_replayable):
            return None
        changes = [each for each in run.spec["interventions"] if each["changes"]]
        base = run.spec | {"interventions": changes, "seeds": scene["crowd"]}
        sweep = await self.sweeps.create({"base": base}, True, False, self.guest)
        try:
            await sweep.rest(_CROWD_SECONDS)
            return await self._curves(sweep, [0], names, look, 250)
        finally:
            await self.sweeps.delete(sweep, self.guest)
