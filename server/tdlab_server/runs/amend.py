"""Gives a run a new spec that agrees with the old one up to its latest step."""

import asyncio
import json
from dataclasses import replace

from tdlab.live import amendments
from tdlab.live.control import Pause, Play
from tdlab.script import NeedsNewRun
from tdlab.spec.patches import Fields
from tdlab.spec.planners import Planner
from tdlab_server.refusals import Conflict
from tdlab_server.runs.part import Part
from tdlab_server.runs.run import Run


async def amendment_of(
    spec: Fields, step: int, changes: Fields, from_scratch: bool = False
) -> amendments.Amendment:
    try:
        return await asyncio.to_thread(amendments.with_changes, spec, step, changes, from_scratch)
    except NeedsNewRun as error:
        raise Conflict(error.field, error.cause, error.fix) from None


async def change(run: Run, changes: Fields) -> None:
    """The run keeps its status throughout, so that nobody sees it stop."""
    run.check_replayable()
    await run.settle()
    try:
        if not run.live.is_resting:
            await run.live.order(Pause())
        await run.ending_stored()
        spec, base = await amendment_of(run.spec, run.reached, changes)
        if spec == run.spec:
            return
        is_longer = bool(base.keys() & {"episodes", "steps"})
        _check_has_future(run, is_longer)
        await run.check_can_go_on()
        request = amendments.revised_request(json.loads(run.record.request), spec, base)
        await amend(run, spec, request, redone=run.parts[bool(run.reached) :])
    finally:
        if run.record.status == "running" and not run.live.playing:
            run.play(Play())


def _check_has_future(run: Run, is_longer: bool) -> None:
    can_go_on = is_longer or issubclass(run.agent, Planner)
    has_failed = run.is_over and run.record.status != "finished"
    if has_failed or (run.live.progress.ending and not can_go_on):
        cause = (
            f"The first seed takes no more steps: it is {run.live.progress.ending or run.status}."
        )
        raise Conflict("changes", cause, "Seek back to an earlier step, or fork one.")


async def amend(
    run: Run, spec: Fields, request: Fields | None = None, redone: list[Part] | None = None
) -> None:
    """The first seed must be at rest. The parts that are `redone` start again from nothing."""
    run.rewind.close()
    for part in (run.live, *(redone or ())):
        part.close()
    record = replace(
        run.record,
        spec=json.dumps(spec),
        request=json.dumps(request) if request else run.record.request,
        status="paused" if run.is_over else run.record.status,
    )
    await run.store.amend(record, run.live.progress, [part.blank for part in redone or ()])
    run.record, run.spec = replace(record, name=run.record.name), spec
    run.live.reopen()
    for part in redone or ():
        part.start_again()
    run.live.open()
    await run.live.order(Pause())
    await run.ending_stored()
    run.notify()
