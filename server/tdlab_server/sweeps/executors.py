"""Where a sweep's tasks go: to our own workers, or to a cluster."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Protocol

from tdlab.sweeps.cluster import MOST_IN_FLIGHT, Cluster
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.tasks import Task
from tdlab.worlds.catalogue import CATALOGUE
from tdlab_server.workers.pool import Pool, Pools
from tdlab_server.workers.protocol import Errand, UnderWay

# So many networks take turns on fewer workers, so that all their curves grow from the start.
_SIDE_BY_SIDE = 4
_SMALL_BUFFERS = 2_000_000


def _is_small_network(task: Task) -> bool:
    """Atari's frames, or an unknown world's, might not fit in memory side by side."""
    spec = task.pieces[0].spec
    is_ours = not isinstance(spec["env"], str) or spec["env"] in CATALOGUE
    return task.is_deep and is_ours and spec["agent"]["buffer_size"] * task.seeds <= _SMALL_BUFFERS


class Executor(Protocol):
    # Why nothing can be done yet.
    waiting: str | None

    def width(self, tasks: list[Task]) -> int:
        """How many of these, which are of one kind, to hand out at once."""

    async def run(self, task: Task, on_the_way: Callable[[UnderWay], None]) -> list[Sample]: ...


class Local:
    waiting: str | None = None

    def __init__(self, pools: Pools) -> None:
        self._pools = pools

    def _pool(self, is_deep: bool) -> Pool:
        return self._pools.deep if is_deep else self._pools.tabular

    def width(self, tasks: list[Task]) -> int:
        size = self._pool(tasks[0].is_deep).size
        return max(size, _SIDE_BY_SIDE) if all(map(_is_small_network, tasks)) else size

    async def run(self, task: Task, on_the_way: Callable[[UnderWay], None]) -> list[Sample]:
        pool = self._pool(task.is_deep)
        # A network's task is long, and worth the wait for a worker that is still starting.
        near = pool.idlest if task.is_deep else None
        samples: list[Sample] = await pool.ask(lambda job: Errand(job, task), near, on_the_way)
        return samples


class Remote:
    def __init__(self, cluster: Cluster, waiting: str | None) -> None:
        self._cluster, self.waiting = cluster, waiting

    def width(self, tasks: list[Task]) -> int:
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
