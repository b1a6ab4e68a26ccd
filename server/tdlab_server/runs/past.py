"""A run's past in detail: each of its steps, and one state's values over time."""

import asyncio
import math
from collections.abc import AsyncIterator
from typing import Any

from tdlab.errors import SpecError
from tdlab.live.history import Point, point_of
from tdlab.moment import Moment
from tdlab.problem import Problem
from tdlab.script import Script
from tdlab.spec.tabular import Tabular
from tdlab_server.refusals import Conflict
from tdlab_server.runs.results import last_step, mark_before
from tdlab_server.runs.run import Run

_STEPS_AT_ONCE = 50_000
LISTED_MOVES = 5000


async def updates_csv(
    run: Run, seed: int | None, first: int, last: int | None
) -> AsyncIterator[bytes]:
    """Check the request now, and return the text to be streamed. Steps count from 1."""
    if run.is_deep:
        cause = "A network learns from minibatches, so a step has no target of its own."
        raise Conflict("id", cause, "Use episodes.csv, or watch a minibatch in the Lab.")
    if last is not None and last < first:
        raise SpecError("to", f"Step {last:,} comes before {first:,}.", "Swap from and to.")
    seed, spec = run.live.seeds.start if seed is None else seed, run.spec
    reached = await last_step(run, seed)
    stop = min(last or reached, reached)
    start = min(first - 1, stop)
    mark = await mark_before(run, seed, start)

    async def text() -> AsyncIterator[bytes]:
        snapshot = mark
        for at in range(start, stop, _STEPS_AT_ONCE) or [start]:
            arguments = spec, seed, snapshot, range(at, min(at + _STEPS_AT_ONCE, stop)), reached
            header, rows, snapshot = await run.aide.call("updates", *arguments)
            yield header + rows if at == start else rows

    return text()


def has_moves(run: Run) -> bool:
    """Whether it takes moves between numbered states, and can be replayed to list them."""
    return run.present.outline.is_finite and issubclass(run.agent, Tabular)


async def moves(run: Run, last: int | None) -> bytes:
    """The first seed's moves that lead up to a step."""
    await run.settle()
    if not (run.present.latest and has_moves(run)):
        cause = "Only a table or features, learning in a finite world, has a list of moves."
        raise Conflict("id", cause, "Use updates.csv or episodes.csv.")
    seed = run.live.seeds.start
    reached = await last_step(run, seed)
    stop = reached if last is None else min(last, reached)
    steps = range(max(0, stop - LISTED_MOVES), stop)
    arguments = run.spec, await mark_before(run, seed, steps.start), steps
    listed: bytes = await run.aide.call("moves", *arguments, near=run.live.worker)
    return listed


async def history(run: Run, state: int, count: int) -> dict[str, Any]:
    await run.settle()
    script, latest = Script(run.spec), run.present.latest
    problem = await asyncio.to_thread(script.problem, script.phase_at(run.step))
    if not (isinstance(problem, Problem) and latest):
        raise Conflict("id", "This run has no table of states.", "Ask for its map.")
    if state >= (states := problem.world.shape[0]):
        raise SpecError("state", f"There is no state {state:,}.", f"Use 0 to {states - 1:,}.")
    run.check_replayable()
    reached = latest.moment.step
    # A power of two, so that the points stay put while the run grows.
    spacing = 1 << max(0, math.ceil(math.log2(max(1, reached / count))))
    kept = await run.store.marks_among(run.id, spacing, frames=run.is_deep)
    points: list[Point] = [point_of(Moment(frame), state) for frame in kept]
    policies = None
    if not run.is_deep:
        arguments = run.spec, state, range(0, reached, spacing), kept
        points = await run.aide.call("history", *arguments, near=run.live.worker)
        settings = script.settings(script.phase_at(run.step))
        policies = await run.aide.call("policies", settings, state, near=run.live.worker)
    points = [*(each for each in points if each.step < reached), point_of(latest.moment, state)]
    step, v, q, visits = zip(*points, strict=True)
    return {
        "step": step,
        "v": v,
        "q": q if run.present.reports_q else None,
        "visits": visits,
        "outcomes": problem.world.outcomes_of(state),
        "policies": policies,
    }
