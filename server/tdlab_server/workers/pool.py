"""Keeps a number of workers going, and places jobs on them."""

import asyncio
import itertools
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from tdlab_server.access.fairness import serves_guest
from tdlab_server.refusals import WorkerDied
from tdlab_server.workers import protocol
from tdlab_server.workers.protocol import FromWorker, Kind, ToWorker
from tdlab_server.workers.worker import Seat, Worker

# Each holds its own torch, and its own context on a GPU.
_MOST_DEEP_WORKERS = 2
# More would send frames faster than the server can pass them on.
_MOST_GUEST_WORKERS = 2
# A question whose worker died is asked again, as another job may have been the cause.
_TRIES = 3


class Pool:
    def __init__(self, size: int, kind: Kind, has_much_to_compile: bool = True) -> None:
        """One worker may start first, so that it has the machine to itself while it compiles."""
        self.size, self._kind = size, kind
        self._jobs = itertools.count(1)
        self._workers = [Worker(kind, self._fill)]
        if not has_much_to_compile:
            self._fill()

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
            self._workers.append(Worker(kind, self._fill))

    def seat(self, listener: Callable[[FromWorker], None], near: Worker | None = None) -> Seat:
        """A worker that has had a run before still has its exact values."""
        # One that could not start is replaced only on demand, so that it does not spin.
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
        for _ in range(_TRIES):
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
            if isinstance(reply, protocol.Failed):
                raise reply.error
        raise WorkerDied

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
        size = min(self.tabular.size, _MOST_DEEP_WORKERS)
        self._deep = self._deep or Pool(size, kind, has_much_to_compile=False)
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
