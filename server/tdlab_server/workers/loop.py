"""A worker's main loop, which shares its time between many jobs."""

import gc
import heapq
import math
import queue
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from ctypes import c_longlong
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

from tdlab.errors import SpecError
from tdlab.worlds.catalogue import allow
from tdlab_server.workers import protocol
from tdlab_server.workers.errands import Errands
from tdlab_server.workers.job import Job, load
from tdlab_server.workers.protocol import Answer, Failed, FromWorker, Kind, Ready, ToWorker

Inbox = queue.SimpleQueue[ToWorker | Callable[[], None]]

_BATCH_FRAMES, _BATCH_NUMBERS = 24, 30_000
# So that frames gather into batches.
_BATCH_GAP = 0.008
_BATCHES_UNDER_WAY = 2


class WorkerLoop:
    def __init__(self, pipe: Connection, inbox: Inbox, busy_with: c_longlong, kind: Kind) -> None:
        self._tasks = import_module(kind.tasks)
        self._is_first, self._for_guests = kind.is_first, kind.for_guests
        for gym_id in kind.gym_ids:
            allow(gym_id)
        self._pipe, self._inbox, self._busy_with = pipe, inbox, busy_with
        self._credit, self._batch_due = _BATCHES_UNDER_WAY, -math.inf
        self._jobs: dict[int, Job] = {}
        # What has come for the jobs that are still loading.
        self._early: dict[int, list[ToWorker]] = {}
        self._side_threads = ThreadPoolExecutor(4)
        self._errands = Errands(
            lambda report: inbox.put(partial(self._send, report)), kind.for_guests
        )

    def run(self) -> None:
        self._tasks.warm_up(self._is_first)
        # Numba and torch leave so many objects that one collection would stall every job.
        gc.freeze()
        self._pipe.send(Ready())
        while True:
            self._receive(max(0, self._next_time() - time.perf_counter()))
            now, apart = time.perf_counter(), self._for_guests
            due = [
                j
                for j in self._jobs.values()
                if j.works_at <= now or (not apart and j.shows_at <= now)
            ]
            # What a person is watching goes first; the rest take one turn a round.
            racers = [job for job in due if job.player.flat_out and (apart or not job.watched)]
            for job in [job for job in due if job not in racers] + racers[:1]:
                if self._jobs.pop(job.number, None):
                    self._jobs[job.number] = job
                    self._serve(job)
                    self._receive(0)
                    self._show_a_batch()
            self._show_a_batch()

    def _next_time(self) -> float:
        works_at = min((job.works_at for job in self._jobs.values()), default=math.inf)
        shows_at = min((job.shows_at for job in self._jobs.values()), default=math.inf)
        return min(works_at, max(shows_at, self._batch_due) if self._credit else math.inf)

    def _show_a_batch(self) -> None:
        """Guests' frames go a few at a time, longest due first, so the server is never swamped."""
        now = time.perf_counter()
        if not (self._for_guests and self._credit and now >= self._batch_due):
            return
        due = [job for job in self._jobs.values() if job.shows_at <= now]
        batch: list[protocol.Report] = []
        size = 0
        for job in heapq.nsmallest(_BATCH_FRAMES, due, key=lambda job: job.shows_at):
            if size < _BATCH_NUMBERS and (
                report := self._report_of(job, False, None, may_show=True)
            ):
                batch.append(report)
                size += sum(array.size for array in report.arrays.values())
        if batch:
            self._credit -= 1
            self._batch_due = now + _BATCH_GAP * (len(batch) == len(due))
            self._pipe.send(batch)

    def _receive(self, wait: float) -> None:
        with suppress(queue.Empty):
            message = self._inbox.get(timeout=min(wait, 60))
            while True:
                if callable(message):
                    message()
                else:
                    self._handle(message)
                message = self._inbox.get_nowait()

    def _serve(self, job: Job, works: bool = True, order: protocol.Order | None = None) -> None:
        if report := self._report_of(job, works, order, may_show=not self._for_guests):
            self._send(report)

    def _report_of(
        self, job: Job, works: bool, order: protocol.Order | None, may_show: bool
    ) -> protocol.Report | None:
        self._busy_with.value, report = job.number, None
        try:
            if order:
                job.order(order, time.perf_counter())
                works = job.player.stepping
            if works:
                job.work(time.perf_counter())
            report = job.report(time.perf_counter(), may_show)
            job.reschedule(time.perf_counter())
        except Exception as error:
            del self._jobs[job.number]
            self._fail(job.number, error)
        self._busy_with.value = 0
        return report

    def _handle(self, message: ToWorker) -> None:
        number = message.job
        if isinstance(message, protocol.PassedOn):
            self._credit += 1
        elif isinstance(message, protocol.Open):
            self._early[number] = []
            self._aside(number, partial(load, message, self._for_guests), self._loaded)
        elif isinstance(message, protocol.Call):
            call = partial(getattr(self._tasks, message.function), *message.arguments)
            self._aside(number, call, partial(self._answer, number))
        elif isinstance(message, protocol.Errand):
            work = self._errands.work_of(message)
            self._aside(number, work, partial(self._answer, number), self._errands.threads)
        elif number in self._early:
            self._early[number].append(message)
        elif job := self._jobs.get(number):
            match message:
                case protocol.Order():
                    self._serve(job, order=message)
                case protocol.Watch():
                    job.watch(message.watched)
                case protocol.Saved():
                    job.unsaved -= 1
                case protocol.Close():
                    del self._jobs[number]
            job.reschedule(time.perf_counter())
        elif isinstance(message, protocol.Close):
            self._errands.close(number)

    def _answer(self, number: int, value: object) -> None:
        self._send(Answer(number, value))

    def _aside(
        self,
        number: int,
        task: Callable[[], Any],
        then: Callable[[Any], None],
        threads: ThreadPoolExecutor | None = None,
    ) -> None:
        """Run `task` on a side thread, and `then` back on this one."""

        def finish(done: Future[Any]) -> None:
            if error := done.exception():
                self._early.pop(number, None)
                self._fail(number, error)
            else:
                then(done.result())

        running = (threads or self._side_threads).submit(task)
        running.add_done_callback(lambda done: self._inbox.put(partial(finish, done)))

    def _loaded(self, job: Job) -> None:
        self._jobs[job.number] = job
        self._serve(job, works=False)
        for message in self._early.pop(job.number):
            self._handle(message)

    def _fail(self, number: int, error: BaseException) -> None:
        if not isinstance(error, SpecError):
            traceback.print_exception(error)
            error = RuntimeError(f"{type(error).__name__}: {error}")
        self._send(Failed(number, error))

    def _send(self, message: FromWorker) -> None:
        self._pipe.send(message)
