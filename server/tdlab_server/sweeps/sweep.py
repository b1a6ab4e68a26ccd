"""One sweep and its status. All that it has done is in the store, as pieces."""

import asyncio
import json
import sqlite3
from collections.abc import Awaitable, Callable, Collection, Hashable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from tdlab.errors import SpecError
from tdlab.live.messages import Status
from tdlab.moment import REPLAY_VERSION
from tdlab.sweeps.messages import SweepInfo
from tdlab.sweeps.plan import Plan
from tdlab.sweeps.sample import NO_SAMPLE, Sample, joined
from tdlab.sweeps.tasks import Task, tasks_of
from tdlab_server.held import ENDED, Held
from tdlab_server.refusals import STORE_RETRY_SECONDS, Conflict, WorkerDied, waiting_for_store
from tdlab_server.store.records import PieceRecord, SweepRecord
from tdlab_server.store.store import Store
from tdlab_server.sweeps.executors import Executor, executor_for
from tdlab_server.workers.pool import Pools
from tdlab_server.workers.protocol import UnderWay

# A preview of less work than this, about a second, is not worth the way to a cluster.
_LOCAL_COST = 30e6


def info_of(
    record: SweepRecord,
    pieces: list[PieceRecord],
    base_url: str,
    kept: bool = True,
    under_way: float = 0,
) -> SweepInfo:
    outline, done = json.loads(record.outline), sum(piece.seeds for piece in pieces)
    return SweepInfo(
        **outline,
        id=record.id,
        url=f"{base_url}sweeps/{record.id}",
        name=record.name,
        created=record.created,
        kept=kept,
        status=record.status,
        message=record.message,
        request=json.loads(record.request),
        seeds_done=done,
        progress=min(1, (done + under_way) / outline["seeds"]),
        steps=sum(piece.steps for piece in pieces),
        episodes=sum(piece.episodes for piece in pieces),
    )


def _reason(error: BaseException) -> str:
    if isinstance(error, WorkerDied):
        return "A worker process died, again and again, on one of its tasks."
    return str(error) if isinstance(error, SpecError) else f"Learning failed with {error}"


class Sweep(Held):
    def __init__(
        self,
        record: SweepRecord,
        plan: Plan,
        pieces: list[PieceRecord],
        kept: bool,
        store: Store,
        pools: Pools,
        cluster: str | None,
    ) -> None:
        super().__init__(kept)
        self.id, self.record, self.plan = record.id, record, plan
        self._store, self._pools, self._cluster = store, pools, cluster
        self._pieces: dict[int, list[PieceRecord]] = {}
        self._add(pieces)
        # By the task's identity, with its first case.
        self._under_way: dict[int, tuple[int, UnderWay]] = {}
        self._waiting: str | None = None
        self._driver: asyncio.Task[None] | None = None
        self._lock = asyncio.Lock()

    @property
    def pieces(self) -> list[PieceRecord]:
        return [piece for pieces in self._pieces.values() for piece in pieces]

    def _add(self, pieces: list[PieceRecord]) -> None:
        for piece in pieces:
            self._pieces.setdefault(piece.case_number, []).append(piece)

    def info(self, base_url: str) -> SweepInfo:
        record = replace(self.record, message=self._waiting or self.record.message)
        under_way = sum(report.seeds for _, report in self._under_way.values())
        return info_of(record, self.pieces, base_url, self.kept, under_way)

    def standing(self) -> dict[str, Any]:
        return self.info("").model_dump(include={"status", "progress", "message"})

    async def rest(self, seconds: float) -> None:
        await self.until(lambda: self.record.status != "running", seconds)

    def _interim(self, case: int) -> UnderWay | None:
        return next((r for at, r in self._under_way.values() if at == case and r.sample), None)

    async def columns(self) -> list[str]:
        names = [name for each in self._pieces.values() for name in each[0].names.split()]
        names += [n for _, r in self._under_way.values() if r.sample for n in r.sample.columns]
        return list(dict.fromkeys(names))

    def stamp(self, case: int) -> Hashable:
        """It changes whenever the case's sample does."""
        interim = self._interim(case)
        return len(self._pieces.get(case, ())), interim and interim.seeds

    async def sample(self, case: int, names: Collection[str]) -> Sample:
        if case not in self._pieces:
            interim = self._interim(case)
            return interim.sample if interim and interim.sample else NO_SAMPLE
        pieces = await self._store.samples(self.id, case, names)
        return pieces[0] if len(pieces) == 1 else await asyncio.to_thread(joined, pieces)

    async def _change(self, **changes: Any) -> None:
        """Nobody is told until the store knows."""
        await self._store.update_sweep(replace(self.record, **changes))
        self.record = replace(self.record, **changes)
        self.notify()

    async def keep(self) -> None:
        await self._store.keep_sweep(self.id)
        self.kept, self.guests = True, set()

    async def rename(self, name: str) -> None:
        """Name the sweep, which also stores it."""
        async with self._lock:
            await self.keep()
            await self._store.rename_sweep(self.id, name)
            self.record = replace(self.record, name=name)
            self.notify()

    async def play(self) -> None:
        """Go on with the seeds that are left. A failed sweep is tried again."""
        async with self._lock:
            if self.record.status in ("finished", "stopped"):
                cause = f"This sweep is over: its status is {self.record.status}."
                raise Conflict("action", cause, "Start a new one.")
            if self.record.replay_version != REPLAY_VERSION:
                cause = "Another version of tdlab began this sweep, and would give other numbers."
                await self._change(status="paused", message=cause)
                raise Conflict("id", cause, "Its results can be read; to go on, start a new one.")
            if self.record.status != "running":
                await self.leave_workers()
                await self._change(status="running", message=None)
            self._driver = self._driver or asyncio.create_task(self._drive())

    async def halt(self, status: Status) -> None:
        async with self._lock:
            await self.leave_workers()
            try:
                if self.record.status not in ENDED:
                    await self._change(status=status)
            finally:
                # The store has refused to note it.
                if self.record.status == "running":
                    self._driver = asyncio.create_task(self._drive())

    async def leave_workers(self) -> None:
        """The status stays, so a sweep that was running goes on when the server next starts."""
        driver, self._driver = self._driver, None
        if driver:
            driver.cancel()
            await asyncio.wait([driver])
            # A write that was under way has gone through.
            self._pieces = {}
            self._add(await self._store.pieces(self.id))

    async def _drive(self) -> None:
        status: Status = "finished"
        message = None
        try:
            await self._hand_out()
        except* Exception as faults:
            fault: BaseException = faults
            while isinstance(fault, BaseExceptionGroup):
                fault = fault.exceptions[0]
            status, message = "failed", _reason(fault)
        finally:
            self._under_way, self._waiting = {}, None
        await self._stubbornly(partial(self._change, status=status, message=message))

    async def _stubbornly(self, write: Callable[[], Awaitable[None]]) -> None:
        """Wait for room on the disk, and say so meanwhile."""
        while True:
            try:
                await write()
                self._waiting = None
                return
            except sqlite3.Error as error:
                self._waiting = waiting_for_store(error)
                await asyncio.sleep(STORE_RETRY_SECONDS)

    async def _hand_out(self) -> None:
        done = [(p.case_number, range(p.first_seed, p.first_seed + p.seeds)) for p in self.pieces]
        tasks = await asyncio.to_thread(tasks_of, self.plan, done)
        cost = sum(case.cost * len(case.seeds) for case in self.plan.cases)
        address = self._cluster if self.kept or cost > _LOCAL_COST else None
        async with (
            executor_for(tasks, self._pools, address) as executor,
            asyncio.TaskGroup() as lanes,
        ):
            self._waiting = executor.waiting
            for is_deep in (False, True):
                queue = [task for task in tasks if task.is_deep == is_deep]
                shared = iter(queue)
                for _ in range(min(len(queue), executor.width(queue)) if queue else 0):
                    lanes.create_task(self._work_through(shared, executor))

    async def _work_through(self, tasks: Iterator[Task], executor: Executor) -> None:
        for task in tasks:
            await self._do(task, executor)

    async def _do(self, task: Task, executor: Executor) -> None:
        def on_the_way(report: UnderWay) -> None:
            self._under_way[id(task)] = task.pieces[0].case, report

        samples = await executor.run(task, on_the_way)
        records = [
            PieceRecord(
                piece.case,
                piece.seeds.start,
                len(piece.seeds),
                sample.steps,
                int(sample.lengths.sum()),
                " ".join(sample.columns),
            )
            for piece, sample in zip(task.pieces, samples, strict=True)
        ]
        pieces = list(zip(records, samples, strict=True))
        await self._stubbornly(partial(self._store.add_pieces, self.id, pieces))
        self._add(records)
        self._under_way.pop(id(task), None)
