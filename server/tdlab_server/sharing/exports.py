"""Records a run or a comparison: all that the player would otherwise ask a server for."""

import asyncio
import base64
import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import orjson

from tdlab.arrays import Arrays
from tdlab.catalog import catalog
from tdlab.encoding import encode
from tdlab.live.control import Play
from tdlab.live.moment_shapes import StepSizeSums
from tdlab.live.step_sizes import partial_sums
from tdlab.moment import Moment
from tdlab.spec.patches import Fields
from tdlab.sweeps.curves import Look
from tdlab.sweeps.series import COMBINED, SPLIT_TITLES
from tdlab_server.access.callers import Guest
from tdlab_server.bundle import packed
from tdlab_server.refusals import Conflict, Forbidden
from tdlab_server.runs import past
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
_LONGEST_NETWORK_REPLAY = 2000
_MOST_KEPT = 1000
_CURVE_POINTS = 800


def _contents(head: dict[str, Any], reels: list[bytes]) -> str:
    parts = (base64.b64encode(reel).decode() for reel in reels)
    return " ".join([packed(head | {"catalog": catalog()}), *parts])


def _step_sizes(specs: Iterable[Fields]) -> list[tuple[float | str, StepSizeSums]]:
    alphas = {spec["agent"].get("alpha") for spec in specs} - {None}
    return [(alpha, partial_sums(alpha)) for alpha in sorted(alphas, key=str)]


@dataclass(frozen=True)
class Exporter:
    runs: Registry
    sweeps: SweepRegistry
    guest: Guest | None
    # The page's own options, as in the address of an embed.
    query: str
    # The step that it opens at.
    opening: int
    # The bytes that its reels may take.
    room: int = _REEL_BYTES

    async def run(self, run: Run, is_whole: bool) -> str:
        await run.settle()
        if not is_whole or run.is_over:
            return await self.runs_of([run])
        fork = await self.runs.fork(run, run.reached, {}, False, self.guest, is_bare=True)
        async with self._run_out(fork):
            return await self.runs_of([fork], name=run.record.name)

    async def runs_of(
        self, runs: list[Run], has_crowd: bool = True, name: str | None = None
    ) -> str:
        """Runs that are to be played side by side."""
        room = self.room // len(runs)
        recorded = [await self._record(run, room, name or run.record.name) for run in runs]
        for run, (about, _) in zip(runs, recorded, strict=True):
            if past.has_moves(run) and run.is_replayable:
                last = max(past.LISTED_MOVES, self.opening)
                about["moves"] = orjson.Fragment(await past.moves(run, last))
        head = {
            "query": self.query,
            "runs": [about for about, _ in recorded],
            "crowd": await self._crowd(runs[0]) if has_crowd else None,
            "step_sizes": _step_sizes(run.spec for run in runs),
        }
        return _contents(head, [reel for _, reel in recorded])

    async def figure(
        self, cases: Cases, look: Look, only: str | None = None, has_runs: bool = True
    ) -> str:
        """Each series under one look, or `only` one, and the first seed of each variant."""
        plan, curves, results = cases.plan, {}, {}
        offered = (await figures.results(cases, "return", look))["offered"]
        numbers = list(range(len(plan.variants)))
        for name in [only] if only else [*sorted(offered.keys() - SPLIT_TITLES.keys()), *COMBINED]:
            names = COMBINED.get(name, [name])
            if name in COMBINED and not offered.keys() >= set(names):
                continue
            scored = "error" if name == "split" else names[0]
            results[scored] = await figures.results(cases, scored, look)
            own = look.model_copy(update={"by": "episode"}) if name == "split" else look
            if not plan.axes:
                curves[",".join(names)] = await self._curves(cases, numbers, names, own)
        firsts = {at: case for at, case in enumerate(plan.cases) if not any(case.place[1:])}
        room = self.room // len(firsts)

        async def first_seed(number: int) -> tuple[dict[str, Any], bytes]:
            run = await self.runs.create(firsts[number].spec | {"seeds": 1}, 0, False, self.guest)
            async with self._run_out(run):
                about, reel = await self._record(run, room, firsts[number].label)
            return about | {"case": number}, reel

        try:
            recorded = await asyncio.gather(*map(first_seed, firsts if has_runs else ()))
        except Forbidden:
            recorded = []  # A guest may see results that it could not have made.
        figure = {"curves": curves, "results": results}
        info = cases.info("") if isinstance(cases, Sweep) else None
        head: dict[str, Any] = {"query": self.query, "runs": [about for about, _ in recorded]}
        head["step_sizes"] = _step_sizes(case.spec for case in firsts.values())
        return _contents(head | {"figure": figure | {"info": info}}, [reel for _, reel in recorded])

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
        is_short = run.record.device == "cpu" and run.progress().steps <= _LONGEST_NETWORK_REPLAY
        if run.is_replayable and (is_short if run.is_deep else latest.step <= _LONGEST_REPLAY):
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
