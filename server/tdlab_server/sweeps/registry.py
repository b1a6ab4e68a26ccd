"""Creates sweeps, finds them, and takes them up again after a restart."""

import asyncio
import json
import secrets
import time
from contextlib import suppress
from datetime import UTC, datetime

import orjson

from tdlab.errors import SpecError, quote
from tdlab.moment import REPLAY_VERSION
from tdlab.sweeps.messages import Outline, SweepInfo
from tdlab.sweeps.plan import Case, Plan, plan_sweep
from tdlab_server.refusals import Conflict, NotFound
from tdlab_server.store.records import SweepRecord
from tdlab_server.store.store import Store
from tdlab_server.sweeps.sweep import Sweep, info_of
from tdlab_server.workers.pool import Pools


def _outline(plan: Plan) -> Outline:
    specs = [case.spec for case in plan.cases if not any(case.place[1:])]
    return Outline(variants=plan.variants, axes=plan.axes, specs=specs, seeds=plan.seeds)


def _stored_plan(record: SweepRecord, stored: bytes) -> Plan:
    outline, content = Outline.model_validate_json(record.outline), orjson.loads(stored)
    cases = [Case(**case) for case in content["cases"]]
    return Plan(outline.variants, outline.axes, cases, content["split_error"])


class SweepRegistry:
    def __init__(self, store: Store, pools: Pools, cluster: str | None) -> None:
        self._store, self._pools, self._cluster = store, pools, cluster
        self._sweeps: dict[str, Sweep] = {}

    async def create(self, request: object, plays: bool, kept: bool) -> Sweep:
        plan = await asyncio.to_thread(plan_sweep, request)
        outline = _outline(plan)
        for variant, spec in enumerate(outline.specs):
            if spec["agent"]["algorithm"] == "dqn" and not self._cluster:
                try:
                    await self._pools.deep.call("device_of", spec)
                except SpecError as error:
                    raise error.inside(f"variants.{variant}") from None
        record = SweepRecord(
            id=secrets.token_hex(8),
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            request=json.dumps(request),
            outline=outline.model_dump_json(),
            replay_version=REPLAY_VERSION,
            status="running" if plays else "paused",
        )
        cases = orjson.dumps({"cases": plan.cases, "split_error": plan.split_error})
        await self._store.add_sweep(record, cases, kept)
        sweep = Sweep(record, plan, [], kept, self._store, self._pools, self._cluster)
        self._sweeps[sweep.id] = sweep
        if plays:
            await sweep.play()
        return sweep

    async def get(self, sweep_id: str) -> Sweep:
        if sweep_id not in self._sweeps:
            if not (found := await self._store.find_sweep(sweep_id)):
                fix = "It may have been deleted, or never kept. /api/sweeps lists the stored ones."
                raise NotFound("id", f"There is no sweep {quote(sweep_id)}.", fix)
            (record, pieces), cases = found
            plan = _stored_plan(record, cases)
            sweep = Sweep(record, plan, pieces, True, self._store, self._pools, self._cluster)
            self._sweeps.setdefault(sweep_id, sweep)
        self._sweeps[sweep_id].last_visit = time.monotonic()
        return self._sweeps[sweep_id]

    async def page(
        self, before: int | None, limit: int, search: str, base_url: str
    ) -> tuple[list[SweepInfo], int | None]:
        stored, following = await self._store.sweep_page(before, limit, search)
        return [
            held.info(base_url)
            if (held := self._sweeps.get(record.id))
            else info_of(record, pieces, base_url)
            for record, pieces in stored
        ], following

    async def delete(self, sweep: Sweep) -> None:
        await sweep.halt("stopped")
        await self._store.delete_sweep(sweep.id)
        self._sweeps.pop(sweep.id, None)

    async def resume(self) -> None:
        for sweep_id in await self._store.running_sweeps():
            with suppress(Conflict):
                await (await self.get(sweep_id)).play()

    async def tidy(self, now: float) -> None:
        for sweep in list(self._sweeps.values()):
            if sweep.is_idle(now) and not sweep.kept:
                await self.delete(sweep)
            elif sweep.is_idle(now) and sweep.record.status != "running":
                self._sweeps.pop(sweep.id, None)

    async def leave_workers(self) -> None:
        await asyncio.gather(*(sweep.leave_workers() for sweep in self._sweeps.values()))
