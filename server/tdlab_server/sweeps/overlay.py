"""Runs laid over each other, as if they were the variants of a sweep."""

import asyncio
import json
from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import Any

import orjson

from tdlab import limits
from tdlab.arrays import Arrays
from tdlab.episodes import join
from tdlab.sweeps.labels import flat, variant_names
from tdlab.sweeps.plan import Case, Plan
from tdlab.sweeps.sample import NO_SAMPLE, Sample
from tdlab_server.refusals import Conflict
from tdlab_server.runs.part import Part
from tdlab_server.runs.run import Run


def _names(runs: list[Run]) -> list[str]:
    """A run that has no name is called by its method, and by what not all of them share."""
    given = [flat(json.loads(run.record.request)) for run in runs]
    variants = [
        {
            name: value
            for name, value in own.items()
            if any(each.get(name) != value for each in given)
        }
        | {"name": run.record.name}
        for run, own in zip(runs, given, strict=True)
    ]
    return variant_names(variants, [run.agent.parse(run.spec["agent"]) for run in runs], set())


def _counted(run: Run) -> list[Part]:
    """Finished seeds, if there are any. One that is under way would cut their curve short."""
    return [part for part in run.parts if part.done] or [run.live]


class Overlay:
    def __init__(self, runs: list[Run]) -> None:
        self._runs, names = runs, _names(runs)
        self.id = ",".join(run.id for run in runs)
        cases = [
            Case(name, [at], run.spec, run.spec)
            for at, (name, run) in enumerate(zip(names, runs, strict=True))
        ]
        self.plan = Plan(names, [], cases)

    def standing(self) -> dict[str, Any]:
        is_running = any(run.record.status == "running" for run in self._runs)
        done = sum(run.progress().seeds_done for run in self._runs) / self.plan.seeds
        return {
            "status": "running" if is_running else "finished",
            "progress": done,
            "message": None,
        }

    async def rest(self, seconds: float) -> None:
        async def rested(run: Run) -> None:
            await run.until(lambda: run.record.status != "running", seconds)

        await asyncio.gather(*map(rested, self._runs))

    async def _scene(self, run: Run) -> dict[str, Any]:
        await run.present.load()
        return orjson.loads(run.present.scene) or {"columns": [], "truths": []}

    async def columns(self) -> list[str]:
        names = [name for run in self._runs for name in (await self._scene(run))["columns"]]
        return [name for name in dict.fromkeys(names) if name not in ("seed", "episode")]

    def stamp(self, case: int) -> Hashable:
        run = self._runs[case]
        return run.record.spec, *((part.seeds, part.progress.episodes) for part in _counted(run))

    async def sample(self, case: int, names: Collection[str]) -> Sample:
        run = self._runs[case]
        parts, wanted = _counted(run), {"seed", *names}
        if (episodes := sum(part.progress.episodes for part in parts)) > limits.CASE_EPISODES:
            cause = (
                f"A run has {episodes:,} episodes, and an overlay takes {limits.CASE_EPISODES:,}."
            )
            raise Conflict("runs", cause, "Read its curves from its own route.")
        chunks: list[Arrays] = []
        for part in parts:
            async for chunk in part.episodes():
                chunks.append({name: chunk[name] for name in chunk.keys() & wanted})
        if not chunks:
            return NO_SAMPLE
        seeds = [seed for part in parts for seed in part.seeds]
        sample = await asyncio.to_thread(lambda: Sample.of_episodes(seeds, join(chunks)))
        if run.record.status == "diverged":
            # Those that fell short of their episodes, or else the one with the fewest.
            sample.diverged[:] = sample.lengths < (run.spec["episodes"] or sample.lengths.min() + 1)
        scene = await self._scene(run)
        truth = scene["truths"][0] if scene["truths"] and not scene["changes"] else {}
        if truth.get("expected_return") is None:
            return sample
        return replace(
            sample, optimum=truth["expected_return"], optimum_label=truth["return_label"]
        )
