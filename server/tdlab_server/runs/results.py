"""Reads values, episodes and curves out of a run, whether it is going on or long over."""

import asyncio
import math
from collections.abc import AsyncIterator
from typing import Any

import orjson

from tdlab.arrays import Arrays
from tdlab.encoding import rows
from tdlab.errors import SpecError
from tdlab.experiments.curves import Buckets
from tdlab.experiments.episodes import csv_header, csv_rows, take
from tdlab.moment import LOGGED, Moment, values_of
from tdlab_server.refusals import Conflict
from tdlab_server.runs.part import Part
from tdlab_server.runs.run import ENDED, Run


def _part_of(run: Run, seed: int) -> Part:
    for part in run.parts:
        if seed in part.seeds:
            return part
    seeds = f"{run.live.seeds.start} to {run.parts[-1].seeds[-1]}"
    raise SpecError("seed", f"This run has no seed {seed}.", f"Its seeds are {seeds}.")


async def moment_of(run: Run, seed: int) -> Moment:
    part = _part_of(run, seed)
    await run.settle()
    if seed == run.live.seeds.start and run.present.parts:
        return run.present.parts.moment
    snapshot = await run.store.snapshot(run.id, part.seeds.start)
    if not snapshot or seed not in Moment(snapshot).tables()[0]:
        fix = "The run is over." if run.status in ENDED else "Let the run go on, and ask again."
        raise Conflict("seed", f"Seed {seed} has not started.", fix)
    return Moment(snapshot)


async def values(run: Run, seed: int | None, step: int | None) -> dict[str, Any]:
    seed = run.live.seeds.start if seed is None else seed
    seeds, tables, steps = (await moment_of(run, seed)).tables()
    table, reached = tables[seeds.index(seed)], int(steps[seeds.index(seed)])
    if step is not None and step != reached:
        if step > reached:
            cause = f"Seed {seed} has only taken {reached:,} steps."
            raise SpecError("step", cause, f"Ask for a step up to {reached:,}.")
        if run.is_deep:
            cause = "A network's earlier values are not kept."
            raise Conflict(
                "step", cause, f"Start the same spec with {step:,} steps and the same schedules."
            )
        run.check_replayable()
        table, reached = await run.pool.call("replay", run.spec, seed, step), step
    scene = orjson.loads(await run.present.scene())
    v, q = values_of(table)
    return {
        "v": v,
        "q": rows(q) if run.present.estimates_q else None,
        "states": scene["states"],
        "actions": scene["actions"],
        "seed": seed,
        "step": reached,
    }


async def _episodes(parts: list[Part], seed: int | None) -> AsyncIterator[Arrays]:
    for part in parts:
        async for chunk in part.episodes():
            yield chunk if seed is None else take(chunk, chunk["seed"] == seed)


def _parts(run: Run, seed: int | None) -> list[Part]:
    return list(run.parts) if seed is None else [_part_of(run, seed)]


async def episodes_csv(run: Run, seed: int | None) -> AsyncIterator[bytes]:
    """Check the request now, and return the text to be streamed."""
    parts = _parts(run, seed)
    await run.settle()
    scene = orjson.loads(await run.present.scene()) or {"columns": LOGGED}

    async def text() -> AsyncIterator[bytes]:
        yield csv_header(scene["columns"])
        async for chunk in _episodes(parts, seed):
            yield await asyncio.to_thread(csv_rows, chunk)

    return text()


async def curves(
    run: Run, seed: int | None, first: int, last: int | None, points: int
) -> dict[str, Any]:
    if last is not None and last < first:
        raise SpecError("to", f"Episode {last:,} comes before {first:,}.", "Swap from and to.")
    parts = _parts(run, seed)
    longest = max(part.progress.longest for part in parts)
    last = min(last or longest, longest)
    buckets = Buckets(points, first, width=max(1, math.ceil((last - first + 1) / points)))

    def add(chunk: Arrays) -> None:
        wanted = (chunk["episode"] >= first) & (chunk["episode"] <= last)
        buckets.add(chunk if wanted.all() else take(chunk, wanted))

    async for chunk in _episodes(parts, seed):
        await asyncio.to_thread(add, chunk)
    return buckets.summary()
