"""Puts the routes, the workers and the store together."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from tdlab_server.access import Guard
from tdlab_server.held import KEPT_IDLE_SECONDS
from tdlab_server.refusals import MAX_BODY, install_refusals
from tdlab_server.routes import (
    engine,
    figures,
    files,
    pages,
    results,
    runs,
    stream,
    sweeps,
    weights,
)
from tdlab_server.runs.registry import Registry
from tdlab_server.store.store import Store
from tdlab_server.sweeps.figures import forget_stale
from tdlab_server.sweeps.registry import SweepRegistry
from tdlab_server.workers.pool import Pools

_SAVE_SECONDS = 5


async def _keep_tidy(*registries: Registry | SweepRegistry) -> None:
    while True:
        await asyncio.sleep(KEPT_IDLE_SECONDS / 2)
        forget_stale()
        for registry in registries:
            await registry.tidy(time.monotonic())


def create_app(
    store: Store,
    workers: int,
    allowed_origins: Sequence[str],
    gym_ids: Sequence[str],
    cluster: str | None,
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        registry = Registry(store, Pools(workers, gym_ids))
        held_sweeps = SweepRegistry(store, registry.pools, cluster)
        tidying = asyncio.create_task(_keep_tidy(registry, held_sweeps))
        await held_sweeps.resume()
        yield {"registry": registry, "sweeps": held_sweeps}
        tidying.cancel()
        await held_sweeps.leave_workers()
        await registry.pause_all(_SAVE_SECONDS)
        await registry.pools.stop()
        store.close()

    app = FastAPI(
        title="tdlab",
        summary="Start reinforcement-learning runs, watch them, and compare them with the truth.",
        version=engine.VERSION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    for module in (runs, results, files, weights, stream, sweeps, figures, engine, pages):
        app.include_router(module.router)
    app.mount("/assets", StaticFiles(directory=pages.STATIC / "assets"))
    install_refusals(app)
    # Inside the guard, which words the refusal when the size is known beforehand.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY)
    app.add_middleware(
        CORSMiddleware, allow_origins=allowed_origins, allow_methods=["*"], allow_headers=["*"]
    )
    app.add_middleware(Guard, allowed_origins=allowed_origins)
    return app
