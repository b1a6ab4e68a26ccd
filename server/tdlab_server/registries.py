"""Starts the workers with their runs and sweeps, and saves those before it stops them."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from tdlab_server.runs.registry import Registry
from tdlab_server.store.store import Store
from tdlab_server.sweeps.registry import SweepRegistry
from tdlab_server.workers.pool import Pools

_SAVE_SECONDS = 5


@asynccontextmanager
async def registries(
    store: Store, workers: int, gym_ids: Sequence[str], cluster: str | None = None
) -> AsyncIterator[tuple[Registry, SweepRegistry]]:
    runs = Registry(store, Pools(workers, gym_ids))
    sweeps = SweepRegistry(store, runs.pools, cluster)
    try:
        yield runs, sweeps
    finally:
        await sweeps.leave_workers()
        await runs.pause_all(_SAVE_SECONDS)
        await runs.pools.stop()
        store.close()
