"""Where a sweep's tasks go: to our own workers, or to a cluster."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Protocol

from tdlab.sweeps.cluster import MOST_IN_FLIGHT, Cluster
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.tasks import Task
from tdlab_server.refusals import WorkerDied
from tdlab_server.workers.pool import Pool, Pools
from tdlab_server.workers.protocol import Errand, UnderWay

# A task whose worker died gets this many more tries, as another job may have been the cause.
_RETRIES = 2


class Executor(Protocol):
    # Why nothing can be done yet.
    waiting: str | None

    def width(self, is_deep: bool) -> int:
        """How many tasks of that kind to hand out at once."""

    async def run(self, task: Task, on_the_way: Callable[[UnderWay], None]) -> list[Sample]: ...


class Local:
    waiting: str | None = None

    def __init__(self, pools: Pools) -> None:
        self._pools = pools

    def _pool(self, is_deep: bool) -> Pool:
        return self._pools.deep if is_deep else self._pools.tabular

    def width(self, is_deep: bool) -> int:
        return self._pool(is_deep).size

    async def run(self, task: Task, on_the_way: Callable[[UnderWay], None]) -> list[Sample]:
        async def attempt() -> list[Sample]:
            pool = self._pool(task.is_deep)
            samples: list[Sample] = await pool.ask(lambda job: Errand(job, task), None, on_the_way)
            return samples

        for _ in range(_RETRIES):
            with suppress(WorkerDied):
                return await attempt()
        return await attempt()


class Remote:
    def __init__(self, cluster: Cluster, waiting: str | None) -> None:
        self._cluster, self.waiting = cluster, waiting

    def width(self, is_deep: bool) -> int:
        return MOST_IN_FLIGHT

    async def run(self, task: Task, on_the_way: Callable[[UnderWay], None]) -> list[Sample]:
        return await asyncio.wrap_future(await asyncio.to_thread(self._cluster.submit, task))


@asynccontextmanager
async def executor_for(
    tasks: list[Task], pools: Pools, address: str | None
) -> AsyncIterator[Executor]:
    if not address:
        yield Local(pools)
        return
    cluster = await asyncio.to_thread(Cluster, address)
    try:
        yield Remote(cluster, await asyncio.to_thread(cluster.check, tasks))
    finally:
        await asyncio.to_thread(cluster.close)
