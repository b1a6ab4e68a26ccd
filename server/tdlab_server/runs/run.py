"""One run: its status and commands. Its first seed is live; the others go in batches."""

import asyncio
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from tdlab import limits
from tdlab.live.control import Command, Pause, Play, Set, Step, Stop
from tdlab.live.messages import Progress, RunInfo, Status
from tdlab.moment import REPLAY_VERSION
from tdlab.problem import prepare
from tdlab.spec.requests import Budget
from tdlab.spec.schedules import parse_schedule
from tdlab_server.refusals import Conflict
from tdlab_server.runs.part import Part
from tdlab_server.runs.present import Present
from tdlab_server.store import PartRecord, RunRecord, Store
from tdlab_server.workers.pool import Pool, Pools
from tdlab_server.workers.protocol import Report

ENDED = ("finished", "stopped", "diverged", "failed")
_ENDING_MESSAGES = {
    "diverged": "A value is no longer a finite number. Try a smaller step size or smaller rewards.",
    "stopped": f"It has recorded {limits.EPISODES:,} episodes, the most that a run holds.",
}


class Run:
    def __init__(
        self, record: RunRecord, parts: list[PartRecord], kept: bool, store: Store, pools: Pools
    ) -> None:
        self.id, self.record, self.kept = record.id, record, kept
        self.spec: dict[str, Any] = json.loads(record.spec)
        self.store, self._pools = store, pools
        self.is_deep = self.spec["agent"]["algorithm"] == "dqn"
        self.parts = [Part(self, part) for part in parts]
        self.present = Present(
            self.id, self.live, "epsilon" in self.spec["agent"], self.is_deep, store
        )
        self.version = 0
        self.visitors = 0
        self.last_visit = time.monotonic()
        self._viewers = 0
        self._changed = asyncio.Event()
        self._ending: asyncio.Task[None] | None = None
        self._reshaping = asyncio.Lock()

    @property
    def pool(self) -> Pool:
        return self._pools.deep if self.is_deep else self._pools.tabular

    @property
    def live(self) -> Part:
        return self.parts[0]

    @property
    def status(self) -> Status:
        waits = self.record.status == "running" and self.live.loading
        return "queued" if waits else self.record.status

    def progress(self) -> Progress:
        message = self.record.message
        if self.live.loading:
            message = (
                ("Building the network." if self.is_deep else "Working out the exact values.")
                if self.pool.ready_workers
                else "Starting the engine. The very first start compiles it, in about ten seconds."
            )
        return Progress(
            steps=sum(part.progress.steps for part in self.parts),
            episodes=sum(part.progress.episodes for part in self.parts),
            seeds_done=sum(len(part.seeds) for part in self.parts if part.done),
            speed=self.record.speed,
            message=message,
        )

    def info(self, base_url: str) -> RunInfo:
        return RunInfo(
            id=self.id,
            url=f"{base_url}runs/{self.id}",
            name=self.record.name,
            created=self.record.created,
            kept=self.kept,
            status=self.status,
            device=self.record.device,
            spec=self.spec,
            request=json.loads(self.record.request),
            **vars(self.progress()),
        )

    def notify(self) -> None:
        self.version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def until(self, condition: Callable[[], object], seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._changed.wait()

    @contextmanager
    def visited(self, watching: bool = False) -> Iterator[None]:
        """Hold the run in memory and, for a viewer, have its worker send frames."""
        self._count_visitor(1, watching)
        try:
            yield
        finally:
            self._count_visitor(-1, watching)

    def _count_visitor(self, change: int, watching: bool) -> None:
        self.visitors += change
        self.last_visit = time.monotonic()
        if watching:
            self._viewers += change
            self.live.watch(self._viewers > 0)

    async def settle(self) -> None:
        """Wait until there is a present to show, or it is clear that there never will be."""
        if not await self.present.load() and self.status not in ENDED:
            self.check_replayable()
            self.live.open()
            await self.until(lambda: self.present.parts or self.status in ENDED)

    def check_replayable(self) -> None:
        if self.record.replay_version != REPLAY_VERSION:
            cause = "Another version of tdlab made this run, and would have taken other steps."
            raise Conflict("id", cause, "Its results can be read; to go on, start a new run.")

    async def control(self, command: Command) -> None:
        if isinstance(command, Play) and command.speed == 0:
            command = Pause()
        async with self._reshaping:
            if self._ending:
                await self._ending
            if isinstance(command, Set):
                return await self._lengthen(command.changes)
            if self.status in ENDED:
                return self._refuse_unless_harmless(command)
            if isinstance(command, Stop):
                await self._halt()
                return await self.end("stopped", None)
            if isinstance(command, Step) and self.live.done:
                cause = "The first seed, which is the one that steps, has finished."
                raise Conflict("action", cause, "Use play to finish the other seeds.")
            if not isinstance(command, Pause):
                self.check_replayable()
                await self._check_device()
            applied = self.play(command) if isinstance(command, Play) else self._halt(command)
        # Outside the lock, so that a pause can cut a long step short.
        await applied
        if self._ending:
            await self._ending
        return None

    async def _check_device(self) -> None:
        """A stored network may have lost its GPU or its environment. That must not fail it."""
        if self.is_deep and not self.live.active:
            self._change(device=await self.pool.call("device_of", self.spec))

    def _refuse_unless_harmless(self, command: Command) -> None:
        if isinstance(command, Play | Step):
            longer = 'Lengthen it with "set", or start' if self.status == "finished" else "Start"
            cause = f"This run is over: its status is {self.status}."
            raise Conflict("action", cause, f"{longer} a new run.")

    def play(self, command: Play) -> asyncio.Future[None]:
        speed = self.record.speed if command.speed is None else command.speed
        self._change(status="running", speed=None if speed == "max" else speed)
        applied = self.live.order(Play(speed=self.record.speed or "max"))
        self.review()
        return applied

    def _halt(self, command: Pause | Step | None = None) -> asyncio.Future[list[None]]:
        if self.record.status == "running":
            self._change(status="paused")
        others = (part.order(Pause()) for part in self.parts[1:])
        return asyncio.gather(self.live.order(command or Pause()), *others)

    async def _lengthen(self, budget: Budget) -> None:
        unit = "episodes" if self.spec["episodes"] else "steps"
        if self.spec["seeds"] > 1 and not (self.is_deep and unit == "steps"):
            cause = "Seeds that have finished keep their results, but not what it takes to go on."
            raise Conflict("changes", cause, "Start a new run with the larger budget.")
        alpha = parse_schedule(self.spec["agent"]["alpha"])
        if alpha.limit == 0 and 0 < alpha.ramp_steps + alpha.ramp_episodes <= self.spec[unit]:
            cause = "The step size has fallen to 0 by the end, so nothing more would be learned."
            raise Conflict("changes", cause, "Start a new run with the larger budget.")
        if (getattr(budget, unit) or 0) <= self.spec[unit]:
            cause = f"A run can only be made longer, and this one has {self.spec[unit]:,} {unit}."
            raise Conflict(f"changes.{unit}", cause, f"Give a larger number of {unit}.")
        if self.status != "finished" and self.status in ENDED:
            self._refuse_unless_harmless(Play())
        self.check_replayable()
        longer = self.spec | {unit: getattr(budget, unit)}
        await asyncio.to_thread(prepare, longer)
        was_running = self.record.status == "running"
        await self._halt()
        if self._ending:
            await self._ending
        self.live.close()
        record = replace(self.record, spec=json.dumps(longer), status="paused")
        await self.store.lengthen(record)
        self.record, self.spec = record, longer
        self.live.lengthen()
        self.notify()
        if was_running:
            await self.play(Play())

    async def rename(self, name: str) -> None:
        """Name the run, which also stores it."""
        await self.store.keep(self.id)
        self.kept = True
        await self._change(name=name)

    def _change(self, **changes: Any) -> asyncio.Future[None]:
        self.record = replace(self.record, **changes)
        self.notify()
        return self._write(self.store.update(self.record))

    def _write(self, write: asyncio.Future[None]) -> asyncio.Future[None]:
        def check(_: object) -> None:
            if not write.cancelled() and (error := write.exception()):
                self.fail(f"Its progress cannot be stored: {error}.")

        write.add_done_callback(check)
        return write

    def wants_scene(self, part: Part) -> bool:
        return part is self.live and not part.progress.steps

    def reported(self, part: Part, report: Report) -> None:
        if report.scene:
            self._write(self.store.save_scene(self.id, report.scene))
        if part is self.live:
            self.present.show(report)
        self.notify()

    def review(self) -> None:
        """End the run if its parts have ended, or else keep the workers busy with its seeds."""
        if self.record.status in ENDED or self._ending:
            return
        endings = {part.progress.ending for part in self.parts if part.done}
        if "diverged" in endings or all(part.done for part in self.parts):
            status = next(end for end in ("diverged", "stopped", "finished") if end in endings)
            self.end(status, _ENDING_MESSAGES.get(status))
        elif self.record.status == "running":
            for part in [part for part in self.parts[1:] if not part.done][: self.pool.size]:
                if not part.playing:
                    part.order(Play(speed="max"))
        self.notify()

    def fail(self, message: str) -> None:
        if self.record.status not in ENDED:
            self.end("failed", message)

    def end(self, status: Status, message: str | None) -> asyncio.Task[None]:
        """Nobody is told that a run has ended until the store knows."""

        async def record_ending() -> None:
            with suppress(Exception):
                await self.store.update(replace(self.record, status=status, message=message))
            self.record, self._ending = replace(self.record, status=status, message=message), None
            self.notify()

        for part in self.parts:
            part.close()
        self._ending = self._ending or asyncio.create_task(record_ending())
        return self._ending
