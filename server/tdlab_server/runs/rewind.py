"""Shows a run's past. The live part waits untouched meanwhile, so nothing can be lost."""

import asyncio
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from tdlab.arrays import Arrays
from tdlab.live.control import Pause, Play, Seek
from tdlab.moment import Moment
from tdlab.script import Script
from tdlab_server.refusals import Conflict, WorkerDied
from tdlab_server.store.timeline import Place
from tdlab_server.workers import protocol
from tdlab_server.workers.worker import Seat

if TYPE_CHECKING:
    from tdlab_server.runs.run import Run

# Bytes a second. Larger frames are kept less often.
_FRAME_RATE = 2e6
_LARGEST_KEPT_WEIGHTS = 1e6


class Rewind:
    """Tables are replayed to the very step. A network, which is slow, shows its kept frames."""

    def __init__(self, run: "Run") -> None:
        self.is_playing = False
        self._run = run
        self._seat: Seat | None = None
        self._answer: asyncio.Future[None] | None = None
        self._phase: int | None = None
        self._frame_due = 0.0

    def close(self) -> None:
        """Show the latest step again."""
        if self._seat:
            self._seat.leave()
        self._seat, self._phase, self.is_playing = None, None, False
        self._reply(None)
        was_shown = self._run.present.past
        self._run.present.forget_past()
        if was_shown:
            self._run.notify()

    async def seek(self, command: Seek, onwards: bool = False) -> None:
        """Between two kept frames, the earlier one is shown, unless the move is `onwards`."""
        run = self._run
        key: Place = "longest" if command.episode else "clock"
        if run.is_deep:
            return await self._show_frame(key, command.episode or command.step or 0, onwards)
        last = command.episode - 1 if command.episode else command.step or 0
        if not (snapshot := await run.store.mark(run.id, key, last)):
            raise Conflict("step", "Nothing is kept of that part of the run.", "Seek further on.")
        if not self._seat:
            self._seat = seat = run.pool.seat(self._hear, near=run.live.worker)
            phase = Script(run.spec).phase_at(run.reached)
            seat.busy = False
            seat.send(
                protocol.Open(
                    seat.job, run.spec, run.live.seeds, snapshot, True, phase, run.reached
                )
            )
            seat.send(protocol.Watch(seat.job, True))
        return await self.order(command, snapshot)

    async def order(self, command: Play | Pause | Seek, snapshot: Arrays | None = None) -> None:
        if self._seat:
            self.is_playing = isinstance(command, Play)
            self._answer = asyncio.get_running_loop().create_future()
            self._seat.send(protocol.Order(self._seat.job, 0, command, snapshot or {}))
            await self._answer

    def _reply(self, error: Exception | None) -> None:
        answer, self._answer = self._answer, None
        if answer and not answer.done():
            answer.set_exception(error) if error else answer.set_result(None)

    def _hear(self, message: protocol.FromWorker) -> None:
        run = self._run
        if not isinstance(message, protocol.Report):
            self._reply(message.error if isinstance(message, protocol.Failed) else WorkerDied())
            self.close()
        elif message.clock < run.reached:
            run.present.show_past(message.arrays, message.scene)
            run.notify()
            if message.tickets:
                self._reply(None)
        else:
            goes_on = self.is_playing and not run.is_over
            self.close()
            if goes_on:
                run.play(Play())

    async def _show_frame(self, key: Place, at: int, onwards: bool) -> None:
        run = self._run
        frame = await run.store.frame(run.id, key, at, onwards)
        frame = frame or (None if onwards else await run.store.frame(run.id, key, at, True))
        if not frame or Moment(frame).step >= run.reached:
            return self.close()
        script, scene = Script(run.spec), None
        shown = script.phase_at(run.reached) if self._phase is None else self._phase
        if (phase := script.phase_at(Moment(frame).step)) != shown:
            scene = await run.pool.call("scene", run.spec, phase)
        self._phase = phase
        run.present.show_past(frame, scene)
        return run.notify()

    def keep_frame(self, report: protocol.Report) -> None:
        if time.monotonic() < self._frame_due and not report.tickets:
            return
        run, arrays = self._run, report.arrays
        frame = {name: arrays[name] for name in arrays["shown"]} if report.is_checkpoint else arrays
        if sum(a.nbytes for name, a in frame.items() if "/" in name) > _LARGEST_KEPT_WEIGHTS:
            frame = {name: array for name, array in frame.items() if "/" not in name}
        self._frame_due = time.monotonic() + sum(a.nbytes for a in frame.values()) / _FRAME_RATE
        place = replace(run.live.progress, clock=Moment(frame).step, longest=Moment(frame).episode)
        run.write(run.store.keep_frame(run.id, place, frame))
