"""Creates sweeps, finds them, and takes them up again after a restart."""

import asyncio
import json
import secrets
import time
from contextlib import suppress
from datetime import UTC, datetime

import orjson

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.moment import REPLAY_VERSION
from tdlab.spec.sweeps import SweepSpec
from tdlab.sweeps.messages import Outline, SweepInfo
from tdlab.sweeps.plan import Case, Plan, plan_sweep
from tdlab_server.access import quotas
from tdlab_server.access.callers import Guest, may_watch, missing
from tdlab_server.refusals import Conflict
from tdlab_server.store.records import SweepRecord
from tdlab_server.store.store import Store
from tdlab_server.sweeps.sweep import Sweep, info_of
from tdlab_server.workers.pool import Pools

_SOUND = ("running", "finished")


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

    async def create(
        self, request: object, plays: bool, kept: bool, guest: Guest | None = None, **fields: str
    ) -> Sweep:
        """`fields` may give the owner's an `id` and a `name`."""
        if guest is None:
            plan = await asyncio.to_thread(plan_sweep, request)
            return await self._add(request, plan, plays, kept, self._pools, self._cluster, **fields)
        quotas.check_effort(guest, request, SweepSpec.parse(request).count)
        return self._twin(request, guest) or await self._create_for(guest, request)

    def _twin(self, request: object, guest: Guest) -> Sweep | None:
        """A whole class opens the same figure, which need be worked out only once."""
        text = json.dumps(request)
        for sweep in self._sweeps.values():
            is_ours = any(other.share is guest.share for other in sweep.guests)
            if is_ours and sweep.record.request == text and sweep.record.status in _SOUND:
                sweep.guests.add(guest)
                sweep.last_visit = time.monotonic()
                return sweep
        return None

    async def _create_for(self, guest: Guest, request: object) -> Sweep:
        plan = await asyncio.to_thread(plan_sweep, request)
        if quotas.is_limited(guest):
            quotas.check_sweep(plan)
        if twin := self._twin(request, guest):
            return twin
        bounds = limits.GUEST_SWEEPS, limits.ALL_GUESTS_SWEEPS, 0
        for old in quotas.to_evict(guest, self._sweeps.values(), *bounds):
            await self.delete(old)
        sweep = await self._add(request, plan, True, False, self._pools.guests, None)
        sweep.guests = {guest}
        return sweep

    async def _add(
        self,
        request: object,
        plan: Plan,
        plays: bool,
        kept: bool,
        pools: Pools,
        cluster: str | None,
        **fields: str,
    ) -> Sweep:
        outline = _outline(plan)
        for variant, spec in enumerate(outline.specs):
            if spec["agent"]["algorithm"] == "dqn" and not cluster:
                try:
                    await pools.deep.call("device_of", spec)
                except SpecError as error:
                    raise error.inside(f"variants.{variant}") from None
        record = SweepRecord(
            id=fields.get("id", secrets.token_hex(8)),
            name=fields.get("name"),
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            request=json.dumps(request),
            outline=outline.model_dump_json(),
            replay_version=REPLAY_VERSION,
            status="running" if plays else "paused",
        )
        cases = orjson.dumps({"cases": plan.cases, "split_error": plan.split_error})
        await self._store.add_sweep(record, cases, kept)
        sweep = Sweep(record, plan, [], kept, self._store, pools, cluster)
        self._sweeps[sweep.id] = sweep
        if plays:
            await sweep.play()
        return sweep

    async def get(self, sweep_id: str, guest: Guest | None = None) -> Sweep:
        if sweep_id not in self._sweeps:
            if not (found := await self._store.find_sweep(sweep_id)):
                raise missing("sweep", sweep_id)
            (record, pieces), cases = found
            plan = _stored_plan(record, cases)
            sweep = Sweep(record, plan, pieces, True, self._store, self._pools, self._cluster)
            self._sweeps.setdefault(sweep_id, sweep)
        if not may_watch(guest, self._sweeps[sweep_id]):
            raise missing("sweep", sweep_id)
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

    async def delete(self, sweep: Sweep, guest: Guest | None = None) -> None:
        """A guest only lets go of a sweep that others are using too."""
        if guest and sweep.guests - {guest}:
            sweep.guests.discard(guest)
            return
        sweep.guests = set()
        await sweep.halt("stopped")
        await self._store.delete_sweep(sweep.id)
        self._sweeps.pop(sweep.id, None)

    async def stop_forbidden(self) -> None:
        for sweep in list(self._sweeps.values()):
            if quotas.are_limited(sweep.guests) and quotas.is_heavy(sweep.plan):
                await sweep.halt("stopped")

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
