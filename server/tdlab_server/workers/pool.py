"""Starts the workers, places jobs on them, and tells each job when its worker has died."""

import asyncio
import itertools
import multiprocessing
import os
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from ctypes import c_longlong
from dataclasses import dataclass, replace
from typing import Any

from tdlab_server.access.fairness import serves_guest
from tdlab_server.refusals import WorkerDied
from tdlab_server.workers import protocol
from tdlab_server.workers.entry import work
from tdlab_server.workers.protocol import FromWorker, Kind, ToWorker

# Never fork: it copies locks and threads, and breaks CUDA.
_SPAWN = multiprocessing.get_context("spawn")
# Each holds its own torch, and its own context on a GPU.
_MOST_DEEP_WORKERS = 2
# More would send frames faster than the server can pass them on.
_MOST_GUEST_WORKERS = 2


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
    def __init__(self, kind: Kind, on_ready: Callable[[], None]) -> None:
        self.ready = False
        self.alive = True
        self.seats: dict[int, Seat] = {}
        self._on_ready = on_ready
        self._pipe, theirs = _SPAWN.Pipe()
        self._busy_with = _SPAWN.RawValue(c_longlong)
        self.process = _SPAWN.Process(
            target=work, args=(theirs, self._busy_with, kind), daemon=True
        )
        with _one_thread_each():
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
            self._on_ready()
        elif seat := self.seats.get(message.job):
            seat.listener(message)

    def _died(self) -> None:
        self.alive = self.ready = False
        self._sender.submit(self._pipe.close)
        self._sender.shutdown(wait=False)
        seats, self.seats = self.seats, {}
        for job, seat in seats.items():
            seat.listener(protocol.Lost(job, job == self._busy_with.value, self.process.exitcode))

    async def stop(self) -> None:
        self.seats = {}
        self.process.kill()
        await asyncio.to_thread(self._reader.join)


class Pool:
    """Starts one worker first, so that it has the machine to itself while it compiles."""

    def __init__(self, size: int, kind: Kind) -> None:
        self.size, self._kind = size, kind
        self._jobs = itertools.count(1)
        self._workers = [Worker(kind, self._fill)]

    @property
    def ready_workers(self) -> list[Worker]:
        return [worker for worker in self._workers if worker.ready]

    @property
    def idlest(self) -> Worker:
        return min(self._workers, key=lambda worker: worker.load)

    def _fill(self) -> None:
        self._workers = [worker for worker in self._workers if worker.alive]
        while len(self._workers) < self.size:
            kind = replace(self._kind, is_first=not self._workers)
            self._workers.append(Worker(kind, lambda: None))

    def seat(self, listener: Callable[[FromWorker], None], near: Worker | None = None) -> Seat:
        """A worker that has had a run before still has its exact values."""
        # The dead are replaced on demand, so a worker that cannot start does not spin.
        if not all(worker.alive for worker in self._workers):
            self._fill()
        worker = min(self.ready_workers or self._workers, key=lambda worker: worker.load)
        worker = near if near and near.alive and near in self._workers else worker
        job = next(self._jobs)
        worker.seats[job] = Seat(job, worker, listener)
        return worker.seats[job]

    async def call(self, function: str, *arguments: Any, near: Worker | None = None) -> Any:
        """Run a function of the workers' tasks module."""
        return await self.ask(lambda job: protocol.Call(job, function, arguments), near)

    async def ask(
        self,
        question: Callable[[int], ToWorker],
        near: Worker | None = None,
        on_the_way: Callable[[protocol.UnderWay], None] = lambda _: None,
    ) -> Any:
        replies: asyncio.Queue[FromWorker] = asyncio.Queue()
        seat = self.seat(replies.put_nowait, near)
        seat.send(question(seat.job))
        try:
            while isinstance(reply := await replies.get(), protocol.UnderWay):
                on_the_way(reply)
        finally:
            seat.leave()
        if isinstance(reply, protocol.Answer):
            return reply.value
        raise reply.error if isinstance(reply, protocol.Failed) else WorkerDied()

    async def stop(self) -> None:
        await asyncio.gather(*(worker.stop() for worker in self._workers))


class Pools:
    """DQN has workers of its own, and so have guests. Those start when first asked for."""

    def __init__(self, size: int, gym_ids: Sequence[str] = (), for_guests: bool = False) -> None:
        self._kind = Kind("tdlab_server.workers.tasks", tuple(gym_ids), for_guests=for_guests)
        self.tabular = Pool(size, self._kind)
        self._deep: Pool | None = None
        self._guests: Pools | None = None
        self._devices: list[str] = []

    @property
    def deep(self) -> Pool:
        kind = replace(self._kind, tasks="tdlab_server.workers.deep_tasks")
        self._deep = self._deep or Pool(min(self.tabular.size, _MOST_DEEP_WORKERS), kind)
        return self._deep

    @property
    def guests(self) -> "Pools":
        return self if self._kind.for_guests else self._guests or self.start_for_guests()

    def start_for_guests(self) -> "Pools":
        size = max(1, min(self.tabular.size // 2, _MOST_GUEST_WORKERS))
        self._guests = Pools(size, self._kind.gym_ids, for_guests=True)
        return self._guests

    @property
    def of_caller(self) -> "Pools":
        return self.guests if serves_guest.get() else self

    async def devices(self) -> list[str]:
        # Only torch knows, and it is not worth loading where there is no NVIDIA driver.
        if not shutil.which("nvidia-smi"):
            return ["cpu"]
        self._devices = self._devices or await self.deep.call("available_devices")
        return self._devices

    async def stop(self) -> None:
        started = (self.tabular, self._deep, self._guests)
        await asyncio.gather(*(pool.stop() for pool in started if pool))
