"""Reads values, episodes and curves out of a run, whether it is going on or long over."""

import asyncio
import math
from collections.abc import AsyncIterator
from typing import Any

import orjson

from tdlab import limits
from tdlab.arrays import Arrays, Floats
from tdlab.encoding import rows
from tdlab.episodes import csv_header, csv_rows, take
from tdlab.errors import SpecError
from tdlab.experiments.curves import Buckets
from tdlab.moment import Moment
from tdlab_server.refusals import Conflict
from tdlab_server.runs.part import Part
from tdlab_server.runs.run import Run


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
        fix = "The run is over." if run.is_over else "Let the run go on, and ask again."
        raise Conflict("seed", f"Seed {seed} has not started.", fix)
    return Moment(snapshot)


async def tables_of(run: Run, seed: int) -> tuple[Floats, Floats, int]:
    """A seed's V and table, and the step that they are from."""
    seeds, v, tables, steps = (await moment_of(run, seed)).tables()
    index = seeds.index(seed)
    return v[index], tables[index], int(steps[index])


async def last_step(run: Run, seed: int) -> int:
    step = (await tables_of(run, seed))[2]
    return run.reached if seed == run.live.seeds.start and run.present.past else step


async def mark_before(run: Run, seed: int, step: int) -> Arrays | None:
    """Only the first seed keeps marks. The others are replayed from their beginning."""
    run.check_replayable()
    return await run.store.mark(run.id, "clock", step) if seed == run.live.seeds.start else None


async def _moment_at(run: Run, seed: int, step: int) -> Moment:
    if step > (last := await last_step(run, seed)):
        cause = f"Seed {seed} has only taken {last:,} steps."
        raise SpecError("step", cause, f"Ask for a step up to {last:,}.")
    if not run.is_deep:
        mark = await mark_before(run, seed, step)
        arguments = run.spec, seed, mark, step
        return Moment(await run.aide.call("moment_at", *arguments, near=run.live.worker))
    frame = await run.store.frame(run.id, "clock", step, later=False)
    if not frame or (Moment(frame).seed, Moment(frame).step) != (seed, step):
        cause = "A network's earlier values are kept only here and there."
        raise Conflict("step", cause, "Fork the run at that step, and ask the fork.")
    return Moment(frame)


async def values(run: Run, seed: int | None, step: int | None) -> dict[str, Any]:
    seed = run.live.seeds.start if seed is None else seed
    v, q, shown = await tables_of(run, seed)
    if step is not None and step != shown:
        (v, q), shown = (await _moment_at(run, seed, step)).estimates(), step
    outline = run.present.outline
    return {
        "v": v,
        "q": rows(q) if run.present.reports_q else None,
        "states": orjson.Fragment(outline.states),
        "actions": outline.actions,
        "seed": seed,
        "step": shown,
    }


async def _episodes(
    parts: list[Part], seed: int | None, first: int = 1, last: int = limits.EPISODES
) -> AsyncIterator[Arrays]:
    """At least those from `first` to `last`. With one seed, the others need not be read."""
    for part in parts:
        async for chunk in part.episodes(*((first - 1, last) if len(part.seeds) == 1 else ())):
            yield chunk if seed is None else take(chunk, chunk["seed"] == seed)


def _parts(run: Run, seed: int | None) -> list[Part]:
    return list(run.parts) if seed is None else [_part_of(run, seed)]


async def episodes_csv(run: Run, seed: int | None) -> AsyncIterator[bytes]:
    """Check the request now, and return the text to be streamed."""
    parts = _parts(run, seed)
    await run.settle()
    columns = run.present.outline.columns

    async def text() -> AsyncIterator[bytes]:
        yield csv_header(columns)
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

    async for chunk in _episodes(parts, seed, first, last):
        await asyncio.to_thread(add, chunk)
    return buckets.summary()
