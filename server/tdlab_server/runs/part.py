"""A range of a run's seeds: on a worker while it has work, in the store otherwise."""

import asyncio
import itertools
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import TYPE_CHECKING

from tdlab import limits
from tdlab.arrays import Arrays
from tdlab.episodes import count, join, take
from tdlab.live.control import Pause, Play, Step
from tdlab_server.store.records import PartRecord
from tdlab_server.workers import protocol
from tdlab_server.workers.worker import Seat, Worker

if TYPE_CHECKING:
    from tdlab_server.runs.run import Run

# A job that was only nearby when workers died gets this many fresh starts in a row.
_MOST_LOSSES = 2


class Part:
    def __init__(self, owner: "Run", saved: PartRecord) -> None:
        self.seeds = range(saved.first_seed, saved.first_seed + saved.seeds)
        # As last reported, as last sent to the store, and as the store has it.
        self.progress = self._checkpoint = self._stored = saved
        # Whether it has ended and the store has that.
        self.done = saved.ending is not None
        self.seat: Seat | None = None
        self.worker: Worker | None = None
        self._loaded = False
        self.playing: Play | None = None
        self._owner = owner
        self._watched = False
        self._tail: list[Arrays] = []
        self._tickets = itertools.count()
        self._waiting: dict[int, tuple[protocol.Order, asyncio.Future[None]]] = {}
        self._opening: asyncio.Task[None] | None = None
        self._losses = 0
        # Its steps when a worker last died while it was busy with this.
        self._crashed_at = -1

    @property
    def active(self) -> bool:
        return bool(self.seat or self._opening)

    @property
    def loading(self) -> bool:
        return self.active and not self._loaded

    @property
    def is_resting(self) -> bool:
        """Whether it stands at its checkpoint, with nothing to do."""
        return (
            not (self.playing or self._waiting or self.loading)
            and self.progress == self._checkpoint
        )

    def order(self, command: Play | Pause | Step) -> asyncio.Future[None]:
        """Send a command. The future ends once it is applied, or once it never can be."""
        applied = asyncio.get_running_loop().create_future()
        self.playing = command if isinstance(command, Play) else None
        needs_worker = self.active or isinstance(command, Play | Step)
        if self.progress.ending or not needs_worker:
            applied.set_result(None)
            return applied
        order = protocol.Order(0, next(self._tickets), command)
        self._waiting[order.ticket] = order, applied
        if self.seat:
            self._send(self.seat, order)
        else:
            self.open()
        return applied

    def open(self) -> None:
        if not self.active:
            self._opening = asyncio.create_task(self._open())

    def reopen(self) -> None:
        """Let it go on from its checkpoint, even if it had ended there."""
        self.done = False
        self.progress = self._checkpoint = replace(self._checkpoint, ending=None)

    def forget_unstored(self) -> None:
        """The run is a pure function, so whatever followed the checkpoint will come again."""
        if not self.done:
            self.progress = self._checkpoint = replace(self._stored, ending=None)
            self._tail = []

    @property
    def blank(self) -> PartRecord:
        return PartRecord(self.seeds.start, len(self.seeds))

    def start_again(self) -> None:
        self.close()
        self.done, self._tail = False, []
        self.progress = self._checkpoint = self._stored = self.blank

    def watch(self, watched: bool) -> None:
        self._watched = watched
        if self.seat:
            self.seat.send(protocol.Watch(self.seat.job, watched))

    def close(self) -> None:
        """Leave the worker. What came after the last checkpoint is still readable."""
        if self.seat:
            self.seat.leave()
        if self._opening:
            self._opening.cancel()
        self.seat, self._opening, self._loaded, self.playing = None, None, False, None
        self._answer(list(self._waiting))

    async def episodes(
        self, start: int = 0, stop: int = limits.EPISODES
    ) -> AsyncGenerator[Arrays, None]:
        """Yield these rows of its episodes, as far as they have finished by now."""
        stop = min(stop, self.progress.episodes)
        while start < min(stop, self.progress.episodes):
            if start >= self._checkpoint.episodes:
                self._tail = [join(self._tail)]
                first_row, chunk = self._checkpoint.episodes, self._tail[0]
            else:
                stored = await self._owner.store.chunk(self._owner.id, self.seeds.start, start)
                if not stored or stored[0] + count(stored[1]) <= start:
                    return
                first_row, chunk = stored
            chunk = take(chunk, slice(start - first_row, stop - first_row))
            start += count(chunk)
            yield chunk

    def first_seed(self, chunk: Arrays) -> Arrays:
        """Keep the episodes of the seed that is shown. Those of DQN's seeds come mixed."""
        return chunk if len(self.seeds) == 1 else take(chunk, chunk["seed"] == self.seeds.start)

    async def _open(self) -> None:
        owner = self._owner
        try:
            snapshot = await owner.store.snapshot(owner.id, self.seeds.start)
        except Exception as error:
            owner.fail(f"Its checkpoint cannot be read: {error}.")
            return
        self.forget_unstored()
        self.seat = seat = owner.pool.seat(self._hear, near=self.worker)
        self._opening, seat.busy, self.worker = None, False, seat.worker
        is_shown = self.seeds.start == owner.spec["seed"]
        seat.send(protocol.Open(seat.job, owner.spec, self.seeds, snapshot, is_shown))
        self.watch(self._watched)
        for order, _ in self._waiting.values():
            self._send(seat, order)

    def _send(self, seat: Seat, order: protocol.Order) -> None:
        seat.busy = self.playing is not None and self.playing.speed == "max"
        seat.send(replace(order, job=seat.job))

    def _answer(self, tickets: list[int]) -> None:
        for ticket in tickets:
            _, applied = self._waiting.pop(ticket)
            if not applied.done():
                applied.set_result(None)

    def _hear(self, message: protocol.FromWorker) -> None:
        if isinstance(message, protocol.Report):
            self._take(message)
        elif isinstance(message, protocol.Failed):
            self._owner.fail(f"Learning failed with {message.error}")
        elif isinstance(message, protocol.Lost):
            self._recover(message)

    def _recover(self, lost: protocol.Lost) -> None:
        """A worker may be killed for any reason. If it dies twice on the same steps, it is they."""
        self._losses += 1
        is_its_doing = lost.blamed and self._checkpoint.steps <= self._crashed_at
        if is_its_doing or self._losses > _MOST_LOSSES:
            self._owner.fail(f"Its worker process died again (exit code {lost.exit_code}).")
            return
        if lost.blamed:
            self._crashed_at = self.progress.steps
        self._owner.setback.worker_died()
        self.seat, self._loaded = None, False
        self.open()
        if self.playing:
            self.order(self.playing)

    def _take(self, report: protocol.Report) -> None:
        self._loaded, self._losses = True, 0
        episodes, longest = self.progress.episodes, self.progress.longest
        if report.episodes:
            self._tail.append(report.episodes)
            episodes += count(report.episodes)
            longest = int(report.episodes["episode"].max(initial=longest))
        self.progress = PartRecord(
            self.seeds.start,
            len(self.seeds),
            report.steps,
            episodes,
            longest,
            report.ending,
            report.clock,
        )
        self._owner.reported(self, report)
        if report.is_checkpoint:
            self._save(report.arrays, report.is_mark)
        # The order that ends a run is answered only when the store has the ending.
        if not report.ending:
            self._answer(report.tickets)

    def _save(self, snapshot: Arrays, is_mark: bool) -> None:
        owner, seat, record = self._owner, self.seat, self.progress

        def saved(write: asyncio.Future[None]) -> None:
            if error := write.exception():
                # The writes that were queued behind the first to fail say nothing new.
                if self._checkpoint.steps >= record.steps:
                    owner.setback.store_failed(error)
                return
            if record.steps > self._stored.steps:
                owner.setback.note_stored()
            self._stored = record
            if record.ending and seat is self.seat:
                self.done = True
                self.close()
                owner.review()
            elif seat:
                seat.send(protocol.Saved(seat.job))

        write = owner.store.checkpoint(owner.id, record, snapshot, self._tail, is_mark)
        write.add_done_callback(saved)
        self._checkpoint, self._tail = record, []
