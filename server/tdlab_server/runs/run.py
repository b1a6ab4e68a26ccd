"""One run and its status. Its first seed is live; the others go in batches."""

import asyncio
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from tdlab import limits
from tdlab.live.amendments import restart_request
from tdlab.live.control import ACTIONS, Pause, Play, Step
from tdlab.live.messages import Progress, RunInfo, Status
from tdlab.moment import REPLAY_VERSION
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.dqn import Dqn
from tdlab.spec.planners import PolicyIteration
from tdlab.spec.tabular import Tabular
from tdlab.worlds.catalogue import open_world
from tdlab_server.held import ENDED, Held
from tdlab_server.refusals import Conflict
from tdlab_server.runs.part import Part
from tdlab_server.runs.present import Present
from tdlab_server.runs.rewind import Rewind
from tdlab_server.runs.setback import Setback
from tdlab_server.store.records import PartRecord, RunRecord
from tdlab_server.store.store import Store
from tdlab_server.workers.pool import Pool, Pools
from tdlab_server.workers.protocol import Report

_ENDING_MESSAGES = {
    "diverged": "The values have grown without bound. If they should not, lower the step size.",
    "stopped": f"It has recorded {limits.EPISODES:,} episodes, the most that a run holds.",
}


class Run(Held):
    def __init__(
        self, record: RunRecord, parts: list[PartRecord], kept: bool, store: Store, pools: Pools
    ) -> None:
        super().__init__(kept)
        # The store may have failed to note a pause, or the server been killed.
        was_left = record.status == "running"
        self.id, self.record = record.id, replace(record, status="paused") if was_left else record
        self.spec: dict[str, Any] = json.loads(record.spec)
        self.store, self._pools = store, pools
        self.agent = ALGORITHMS[self.spec["agent"]["algorithm"]]
        self.is_deep = self.agent is Dqn
        self.parts = [Part(self, part) for part in parts]
        self.present = Present(self.id, self.live, self.agent.reports_q, self.is_deep, store)
        self.rewind, self.setback = Rewind(self), Setback(self)
        # Held by whatever changes its course.
        self.lock = asyncio.Lock()
        # A guest's run may have any budget, but is stopped here.
        self.most_episodes: int | None = None
        # Whether a guest needs the owner's leave for it.
        self.is_heavy = False
        self._viewers = 0
        self._ending: asyncio.Task[None] | None = None

    @property
    def pool(self) -> Pool:
        return self._pools.deep if self.is_deep else self._pools.tabular

    @property
    def aide(self) -> Pool:
        """Where questions about it are answered. A guest's go to the guests' workers."""
        pools = self._pools.of_caller
        return pools.deep if self.is_deep else pools.tabular

    @property
    def is_replayable(self) -> bool:
        return self.record.replay_version == REPLAY_VERSION

    @property
    def live(self) -> Part:
        return self.parts[0]

    @property
    def reached(self) -> int:
        return self.live.progress.clock

    @property
    def step(self) -> int:
        return self.present.past.moment.step if self.present.past else self.reached

    @property
    def is_over(self) -> bool:
        return self.record.status in ENDED

    @property
    def status(self) -> Status:
        if self.present.past:
            return "running" if self.rewind.is_playing else "paused"
        waits = self.record.status == "running" and self.live.loading and not self.present.parts
        return "queued" if waits else self.record.status

    def progress(self) -> Progress:
        return Progress(
            steps=sum(part.progress.steps for part in self.parts),
            episodes=sum(part.progress.episodes for part in self.parts),
            seeds_done=sum(len(part.seeds) for part in self.parts if part.done),
            reached=self.reached,
            speed=self.record.speed,
            message=self._message(),
        )

    def _message(self) -> str | None:
        if self.setback.message and not self.is_over:
            return self.setback.message
        if not self.live.loading:
            return self.record.message
        work = "Building the network." if self.is_deep else "Working out the exact values."
        why = "The very first use of a method compiles it, which can take half a minute."
        return f"{work if self.pool.ready_workers else 'Starting the engine.'} {why}"

    def _controls(self) -> list[str]:
        if not self.is_replayable:
            return ["pause", "stop"]
        can_act = issubclass(self.agent, Tabular | PolicyIteration)
        return [*(action for action in ACTIONS if action != "act" or can_act), "fork"]

    def info(self, base_url: str, may_control: bool = True) -> RunInfo:
        request = json.loads(self.record.request)
        return RunInfo(
            id=self.id,
            url=f"{base_url}runs/{self.id}",
            name=self.record.name,
            created=self.record.created,
            kept=self.kept,
            status=self.status,
            device=self.record.device,
            spec=self.spec,
            request=request,
            restart=restart_request(request, self.spec),
            step=self.step,
            controls=[each for each in self._controls() if may_control or each == "fork"],
            parent=self.record.parent,
            forked_at=self.record.forked_at,
            **vars(self.progress()),
        )

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Have its worker send frames."""
        self._viewers += 1
        self.live.watch(True)
        try:
            with self.visited():
                yield
        finally:
            self._viewers -= 1
            self.live.watch(self._viewers > 0)

    async def settle(self) -> None:
        """Wait until there is a present to show, or it is clear that there never will be."""
        if not await self.present.load() and not self.is_over:
            self.check_replayable()
            self.live.open()
            await self.until(lambda: self.present.parts or self.is_over)

    def check_replayable(self) -> None:
        if not self.is_replayable:
            cause = "Another version of tdlab made this run, and would have taken other steps."
            raise Conflict("id", cause, "Its results can be read; to go on, start a new run.")

    async def check_can_go_on(self) -> None:
        """A stored run may have lost its GPU or its environment. That must not fail it."""
        self.check_replayable()
        if self.is_deep and not self.live.active:
            self.change(device=await self.pool.call("device_of", self.spec))
        elif isinstance(self.spec["env"], str) and not self.live.active:
            await asyncio.to_thread(open_world, self.spec["env"])

    def play(self, command: Play) -> asyncio.Future[None]:
        self.change(status="running", speed=self.speed_of(command))
        applied = self.live.order(Play(speed=self.record.speed or "max"))
        self.review()
        return applied

    def speed_of(self, command: Play) -> float | None:
        speed = self.record.speed if command.speed is None else command.speed
        return None if speed == "max" else speed

    def halt(self, command: Pause | Step | None = None) -> asyncio.Future[list[None]]:
        if self.record.status == "running":
            self.change(status="paused")
        others = (part.order(Pause()) for part in self.parts[1:])
        return asyncio.gather(self.live.order(command or Pause()), *others)

    def catch_up(self, step: int) -> None:
        """Run flat out to a step, and pause there."""

        def arrived(_: object) -> None:
            if self.record.status == "running" and not (self.live.playing or self._ending):
                self.change(status="paused")

        self.change(status="running")
        self.live.order(Step(count=step)).add_done_callback(arrived)

    async def keep(self) -> None:
        await self.store.keep(self.id)
        self.kept, self.guests, self.most_episodes = True, set(), None

    async def rename(self, name: str) -> None:
        """Name the run, which also stores it."""
        await self.keep()
        await self.store.rename(self.id, name)
        self.record = replace(self.record, name=name)
        self.notify()

    def change(self, **changes: Any) -> None:
        self.record = replace(self.record, **changes)
        self.notify()
        self.write(self.store.update(self.record))

    def write(self, write: asyncio.Future[None]) -> None:
        def check(_: object) -> None:
            if error := write.exception():
                self.setback.store_failed(error)

        write.add_done_callback(check)

    def reported(self, part: Part, report: Report) -> None:
        if part is self.live:
            if report.scene and report.scene != self.setback.stored_scene:
                self.setback.stored_scene = report.scene
                self.write(self.store.save_scene(self.id, report.scene))
            self.present.show(report)
            if self.is_deep:
                self.rewind.keep_frame(report)
        if self.most_episodes and report.is_checkpoint and not report.ending:
            self._check_episodes(self.most_episodes)
        self.notify()

    def _check_episodes(self, most: int) -> None:
        if sum(part.progress.episodes for part in self.parts) > most:
            self.end("stopped", f"It has passed {most:,} episodes, the most for a guest.")

    def review(self) -> None:
        """End the run if its parts have ended, or else keep the workers busy with its seeds."""
        if self.is_over or self._ending:
            return
        endings = {part.progress.ending for part in self.parts if part.done}
        if all(part.done for part in self.parts):
            status = next(end for end in ("diverged", "stopped", "finished") if end in endings)
            self.end(status, _ENDING_MESSAGES.get(status, self.record.message))
        elif self.record.status == "running":
            for part in [part for part in self.parts[1:] if not part.done][: self.pool.size]:
                if not part.playing:
                    part.order(Play(speed="max"))
        self.notify()

    def fail(self, message: str) -> None:
        if not self.is_over:
            self.end("failed", message)

    def end(self, status: Status, message: str | None) -> asyncio.Task[None]:
        """Nobody is told that a run has ended until the store knows."""

        async def record_ending() -> None:
            try:
                await self.store.update(replace(self.record, status=status, message=message))
            except sqlite3.Error as error:
                if self.kept and status != "failed":
                    self._ending = None
                    return self.setback.store_failed(error)
            self.record, self._ending = replace(self.record, status=status, message=message), None
            return self.notify()

        for part in self.parts:
            part.close()
        self._ending = self._ending or asyncio.create_task(record_ending())
        return self._ending

    async def ending_stored(self) -> None:
        if self._ending:
            await self._ending

    def leave_workers(self) -> None:
        self.setback.cancel()
        self.rewind.close()
        for part in self.parts:
            part.close()
