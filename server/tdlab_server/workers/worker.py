"""One worker process, as the server sees it. It tells each of its jobs when it has died."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from ctypes import c_longlong
from dataclasses import dataclass
from multiprocessing import resource_tracker

from tdlab_server.workers import protocol
from tdlab_server.workers.entry import work
from tdlab_server.workers.protocol import FromWorker, Kind, ToWorker

# Never fork: it copies locks and threads, and breaks CUDA.
_SPAWN = multiprocessing.get_context("spawn")


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A worker inherits this, which covers the time before it can ignore the signal itself."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Starting that would undo the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """The workers are the parallelism: threads inside them would fight over the cores."""
    unset = {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"} - os.environ.keys()
    os.environ.update(dict.fromkeys(unset, "1"))
    try:
        yield
    finally:
        # This process may be somebody's notebook.
        for name in unset:
            del os.environ[name]


@dataclass
class Seat:
    """A job's place on a worker."""

    job: int
    worker: "Worker"
    listener: Callable[[FromWorker], None]
    busy: bool = True

    def send(self, message: ToWorker) -> None:
        self.worker.send(message)

    def leave(self) -> None:
        if self.worker.seats.pop(self.job, None):
            self.send(protocol.Close(self.job))


class Worker:
    def __init__(self, kind: Kind, on_change: Callable[[], None]) -> None:
        """`on_change` is called once it is ready, and if it then dies."""
        self.ready = False
        self.alive = True
        self.seats: dict[int, Seat] = {}
        self._on_change = on_change
        self._pipe, theirs = _SPAWN.Pipe()
        self._busy_with = _SPAWN.RawValue(c_longlong)
        self.process = _SPAWN.Process(
            target=work, args=(theirs, self._busy_with, kind), daemon=True
        )
        with _one_thread_each(), _deaf_to_ctrl_c():
            self.process.start()
        theirs.close()
        # A full pipe blocks, so neither end of it is touched on the event loop.
        self._sender = ThreadPoolExecutor(1)
        self._loop = asyncio.get_running_loop()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def load(self) -> tuple[int, int]:
        return sum(seat.busy for seat in self.seats.values()), len(self.seats)

    def send(self, message: ToWorker) -> None:
        if self.alive:
            self._sender.submit(self._pipe.send, message)

    def _read(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._loop.call_soon_threadsafe(self._deliver, self._pipe.recv())
        self.process.join()
        self._loop.call_soon_threadsafe(self._died)

    def _deliver(self, message: FromWorker | protocol.Ready | list[protocol.Report]) -> None:
        if isinstance(message, list):
            for report in message:
                self._deliver(report)
            # Its viewers have been woken, and have their turn before this.
            self._loop.call_soon(self.send, protocol.PassedOn())
        elif isinstance(message, protocol.Ready):
            self.ready = True
            self._on_change()
        elif seat := self.seats.get(message.job):
            seat.listener(message)

    def _died(self) -> None:
        was_ready, self.alive, self.ready = self.ready, False, False
        if was_ready:
            self._on_change()
        self._sender.submit(self._pipe.close)
        self._sender.shutdown(wait=False)
        seats, self.seats = self.seats, {}
        for job, seat in seats.items():
            seat.listener(protocol.Lost(job, job == self._busy_with.value, self.process.exitcode))

    async def stop(self) -> None:
        self.seats, self._on_change = {}, lambda: None
        self.process.kill()
        await asyncio.to_thread(self._reader.join)
