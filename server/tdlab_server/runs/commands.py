"""Applies a command to a run, wherever in its time the run is on show."""

import asyncio
from collections.abc import Awaitable

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.live import amendments
from tdlab.live.control import Act, Command, Pause, Play, Seek, Set, Step, Stop
from tdlab.spec.planners import Planner
from tdlab.spec.requests import Budget
from tdlab_server.refusals import Conflict
from tdlab_server.runs.amend import amend, change
from tdlab_server.runs.registry import Registry
from tdlab_server.runs.run import Run


async def control(runs: Registry, run: Run, command: Command, keep_fork: bool | None) -> Run:
    """Return the run that the command went to: a fork, if it would have changed the past."""
    if isinstance(command, Play) and command.speed == 0:
        command = Pause()
    async with run.lock:
        await run.ending_stored()
        run.setback.note_command()
        if run.present.past and _alters_course(command):
            return await _fork(runs, run, command, keep_fork)
        applied = await _start(run, command)
    # Outside the lock, so that a pause can cut a long step short.
    if applied:
        await applied
    await run.ending_stored()
    return run


def _alters_course(command: Command) -> bool:
    only_lengthens = isinstance(command, Set) and command.changes.keys() <= Budget.fields().keys()
    return isinstance(command, Set | Act) and not only_lengthens


async def _fork(runs: Registry, run: Run, command: Command, kept: bool | None) -> Run:
    guest = next(iter(run.guests), None)
    if isinstance(command, Set):
        return await runs.fork(run, run.step, command.changes, kept, guest)
    assert isinstance(command, Act)
    await _with_choice(run, command)  # A refusal must leave no fork behind.
    return await control(runs, await runs.fork(run, run.step, {}, kept, guest), command, kept)


async def _start(run: Run, command: Command) -> Awaitable[object] | None:
    match command:
        case Seek():
            return await _seek(run, command, onwards=False)
        case Set():
            await change(run, command.changes)
            return None
        case Act():
            return await _act(run, command)
        case Step() if run.present.past:
            now = run.present.past.moment
            place = Seek(step=min(now.step + command.count, limits.STEPS))
            if command.unit == "episode":
                place = Seek(episode=min(now.episode + command.count, limits.EPISODES))
            return await _seek(run, place, onwards=True)
        case Play() if run.present.past and not run.is_deep:
            run.change(speed=run.speed_of(command))
            await run.rewind.order(Play(speed=run.record.speed or "max"))
            return None
        case Pause() if run.present.past:
            await run.rewind.order(command)
            return None
    was_rewound = bool(run.present.past)
    run.rewind.close()
    if run.is_over and (was_rewound or isinstance(command, Pause | Stop)):
        return None
    if isinstance(command, Stop):
        await run.halt()
        return run.end("stopped", None)
    if not isinstance(command, Pause):
        await _check_can_move(run, steps=isinstance(command, Step))
    return run.play(command) if isinstance(command, Play) else run.halt(command)


async def _check_can_move(run: Run, steps: bool) -> None:
    if run.is_over:
        longer = 'Lengthen it with "set", seek' if run.status == "finished" else "Seek"
        cause = f"This run is over: its status is {run.status}."
        if run.status == "failed":
            cause += f" {run.record.message}"
        raise Conflict("action", cause, f"{longer} back, or start a new run.")
    if steps and run.live.done:
        cause = "The first seed, which is the one that steps, has finished."
        raise Conflict("action", cause, "Use play to finish the other seeds.")
    await run.check_can_go_on()


async def _seek(run: Run, command: Seek, onwards: bool) -> Awaitable[object] | None:
    """A place that the run has not come to yet is reached by taking the steps."""
    run.check_replayable()
    await run.settle()
    await run.halt()
    await run.ending_stored()
    latest = run.present.latest
    unit, goal = ("episode", command.episode) if command.episode else ("step", command.step or 0)
    now = (latest.moment.episode if latest else 0) if command.episode else run.reached
    if goal < now + bool(command.episode):
        await run.rewind.seek(command, onwards)
        return None
    has_ended = run.is_over or run.live.done
    if goal > now and has_ended and not onwards:
        raise SpecError(unit, f"The run ended after {now:,} {unit}s.", f"Seek up to {now:,}.")
    run.rewind.close()
    if goal == now or has_ended:
        return None
    await run.check_can_go_on()
    return run.halt(Step.parse({"count": goal - now, "unit": unit}))


async def _with_choice(run: Run, command: Act) -> dict[str, object]:
    assert run.present.parts
    state = run.present.parts.moment.latest["state"]
    return await asyncio.to_thread(
        amendments.with_choice, run.spec, run.step, state, command.choice
    )


async def _act(run: Run, command: Act) -> Awaitable[object] | None:
    plans = issubclass(run.agent, Planner)
    await run.settle()
    await _with_choice(run, command)
    await run.halt()
    await run.ending_stored()
    if not (plans and run.status == "finished"):
        await _check_can_move(run, steps=True)
    await amend(run, await _with_choice(run, command))
    return run.halt(Step(unit="episode" if plans else "step"))
