"""Creates runs, finds them, and lets go of the ones that nobody is using."""

import asyncio
import json
import math
import secrets
import sqlite3
import time
from datetime import UTC, datetime
from typing import Any

from tdlab import limits
from tdlab.cost import batch_limit
from tdlab.errors import SpecError
from tdlab.live.amendments import past_of, revised_request
from tdlab.live.control import Pause, Play, Step
from tdlab.moment import REPLAY_VERSION
from tdlab.problem import AnyProblem, prepare, values_kept
from tdlab.script import prepare_run
from tdlab.spec.dqn import Dqn
from tdlab.spec.files import RunFile
from tdlab.spec.patches import Fields
from tdlab_server.access import quotas
from tdlab_server.access.callers import Guest, may_control, may_watch, missing
from tdlab_server.runs.amend import amendment_of
from tdlab_server.runs.run import Run
from tdlab_server.store.records import PartRecord, RunRecord
from tdlab_server.store.store import Store
from tdlab_server.workers.pool import Pools

_BATCHES_PER_WORKER = 4
_OTHER_VERSION = "Another version of tdlab wrote this file, so its moves may differ from these."


def _split_seeds(problem: AnyProblem, workers: int) -> list[PartRecord]:
    """The live seed, then batches of the others. How they are grouped changes no result."""
    live, *others = problem.spec.seed_range
    even = math.ceil(len(others) / (_BATCHES_PER_WORKER * workers))
    size = max(1, min(even, batch_limit(problem)))
    batches = (others[start : start + size] for start in range(0, len(others), size))
    return [PartRecord(live, 1), *(PartRecord(batch[0], len(batch)) for batch in batches)]


class Registry:
    def __init__(self, store: Store, pools: Pools) -> None:
        self.store, self.pools = store, pools
        self._runs: dict[str, Run] = {}

    async def create(
        self,
        request: object,
        speed: float | None,
        kept: bool,
        guest: Guest | None = None,
        **fields: str,
    ) -> Run:
        """`fields` may give it an `id` and a `name`."""
        quotas.check_effort(guest, request)
        problem = await asyncio.to_thread(prepare_run, request)
        spec = problem.spec.model_dump()
        run = await self._add(problem, spec, request, kept, guest, speed=speed or None, **fields)
        if speed == 0:
            run.live.open()
        else:
            run.play(Play())
        return run

    async def fork(
        self,
        parent: Run,
        step: int,
        changes: Fields,
        kept: bool | None,
        guest: Guest | None = None,
        is_bare: bool = False,
    ) -> Run:
        """A paused run with the parent's past up to `step`, and nothing of what came after.

        A bare one goes on with what its spec has in store, and is of the first seed alone.
        """
        parent.check_replayable()
        if step > parent.reached:
            cause = f"The run has only taken {parent.reached:,} steps."
            raise SpecError("step", cause, f"Fork at a step up to {parent.reached:,}.")
        past = parent.spec if is_bare else past_of(parent.spec, step)
        spec, base = past, Fields()
        if changes:
            spec, base = await amendment_of(past, step, changes, from_scratch=True)
        if (is_bare or not may_control(guest, parent)) and not parent.is_deep and spec["seeds"] > 1:
            spec, base = spec | {"seeds": 1}, base | {"seeds": 1}
        request = revised_request(json.loads(parent.record.request), spec, base)
        problem = await asyncio.to_thread(prepare, spec)
        lineage = {"parent": parent.id, "forked_at": step, "speed": parent.record.speed}
        kept = parent.kept if kept is None else kept
        run = await self._add(problem, spec, request, kept, guest, **lineage)
        run.live.open()
        await run.halt(Step(count=step - run.reached) if step > run.reached else Pause())
        await run.ending_stored()
        return run

    async def reopen(self, file: RunFile, kept: bool, guest: Guest | None) -> Run:
        """Make a run again, as far as it had come."""
        quotas.check_effort(guest, file.spec)
        try:
            problem = await asyncio.to_thread(prepare_run, file.spec)
        except SpecError as error:
            raise error.inside("spec") from None
        message = None if file.replay_version == REPLAY_VERSION else _OTHER_VERSION
        spec = problem.spec.model_dump()
        run = await self._add(
            problem, spec, file.spec, kept, guest, name=file.name, message=message
        )
        if file.finished:
            run.play(Play())
        elif file.step:
            run.catch_up(file.step)
        else:
            run.live.open()
        return run

    async def _add(
        self,
        problem: AnyProblem,
        spec: Fields,
        request: object,
        kept: bool,
        guest: Guest | None,
        **fields: Any,
    ) -> Run:
        if guest:
            await self._make_room(guest, problem)
        else:
            working = (run for run in self._runs.values() if run.live.active and not run.guests)
            quotas.check_room_for_owner(working, values_kept(problem))
        pools, kept = (self.pools.guests, False) if guest else (self.pools, kept)
        if not isinstance(problem.spec.agent, Dqn):
            parts, device = _split_seeds(problem, pools.tabular.size), "cpu"
        else:
            parts = [PartRecord(spec["seed"], spec["seeds"])]
            device = await pools.deep.call("device_of", spec)
        record = RunRecord(
            id=fields.pop("id", secrets.token_hex(8)),
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            request=json.dumps(request),
            spec=json.dumps(spec),
            replay_version=REPLAY_VERSION,
            status="paused",
            device=device,
            **fields,
        )
        parts = await self.store.add(record, parts, kept)
        self._runs[record.id] = run = Run(record, parts, kept, self.store, pools)
        run.weight = quotas.weight_of(problem) if guest else values_kept(problem)
        if guest:
            run.guests = {guest}
            run.is_heavy = quotas.is_heavy(problem)
            run.most_episodes = limits.GUEST_EPISODES if quotas.is_limited(guest) else None
        return run

    async def _make_room(self, guest: Guest, problem: AnyProblem) -> None:
        if quotas.is_limited(guest):
            quotas.check_run(problem)
        bounds = limits.GUEST_RUNS, limits.ALL_GUESTS_RUNS, quotas.weight_of(problem)
        for run in quotas.to_evict(guest, self._runs.values(), *bounds):
            await self.delete(run)

    async def get(self, run_id: str, guest: Guest | None = None) -> Run:
        """To a guest, a run that it may not watch does not exist."""
        if run_id not in self._runs:
            stored = await self.store.find(run_id)
            if not stored:
                raise missing("run", run_id)
            self._runs.setdefault(run_id, Run(*stored, True, self.store, self.pools))
        if not may_watch(guest, self._runs[run_id]):
            raise missing("run", run_id)
        self._runs[run_id].last_visit = time.monotonic()
        return self._runs[run_id]

    async def page(
        self, before: int | None, limit: int, search: str
    ) -> tuple[list[Run], int | None]:
        stored, following = await self.store.page(before, limit, search)
        return [
            self._runs.get(record.id) or Run(record, parts, True, self.store, self.pools)
            for record, parts in stored
        ], following

    async def delete(self, run: Run) -> None:
        run.leave_workers()
        try:
            await self.store.delete(run.id)
        except sqlite3.Error as error:
            run.setback.store_failed(error)
            raise
        self._runs.pop(run.id, None)
        run.kept = False
        if not run.is_over:
            await run.end("stopped", "It was deleted.")

    async def stop_forbidden(self) -> None:
        for run in list(self._runs.values()):
            if run.is_heavy and quotas.are_limited(run.guests) and not run.is_over:
                await run.end("stopped", "This link no longer allows DQN or large work.")

    async def tidy(self, now: float) -> None:
        """Free the memory of idle stored runs, and delete abandoned unkept ones."""
        for run in list(self._runs.values()):
            if run.is_idle(now) and not run.kept:
                await self.delete(run)
            elif run.is_idle(now) and run.record.status != "running":
                run.leave_workers()
                self._runs.pop(run.id, None)

    async def pause_all(self, seconds: float) -> None:
        """Pausing a run checkpoints it."""
        pauses = [
            run.halt() for run in self._runs.values() if run.kept and run.record.status == "running"
        ]
        if pauses:
            await asyncio.wait(pauses, timeout=seconds)
