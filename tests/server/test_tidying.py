import asyncio
import time

import pytest

from tdlab.live.control import Step
from tdlab_server.refusals import NotFound
from tdlab_server.runs.commands import control
from tdlab_server.runs.registry import Registry
from tdlab_server.store.store import Store
from tdlab_server.workers.pool import Pools
from tests.helpers import spec


async def tidy_after_an_hour(runs):
    stored, abandoned, watched = [
        await runs.create(spec(), 0, kept) for kept in (True, False, False)
    ]
    await control(runs, stored, Step(count=9), None)
    with watched.visited():
        await runs.tidy(time.monotonic() + 3600)
    assert await runs.get(watched.id) is watched
    with pytest.raises(NotFound):
        await runs.get(abandoned.id)
    reloaded = await runs.get(stored.id)
    assert reloaded is not stored
    await control(runs, reloaded, Step(), None)
    assert reloaded.progress().steps == 10


def test_idle_runs_are_let_go(tmp_path):
    async def scenario():
        runs = Registry(Store(tmp_path), Pools(1))
        try:
            await tidy_after_an_hour(runs)
        finally:
            await runs.pools.stop()
            runs.store.close()

    asyncio.run(scenario())
