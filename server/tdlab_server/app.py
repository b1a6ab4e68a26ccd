"""Puts the routes, the workers and the store together."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from tdlab import limits
from tdlab_server.access.fairness import Threads, Throttle
from tdlab_server.access.guard import Guard
from tdlab_server.access.policy import Policy
from tdlab_server.held import KEPT_IDLE_SECONDS
from tdlab_server.lessons.library import Library
from tdlab_server.lessons.stage import Stage
from tdlab_server.refusals import install_refusals
from tdlab_server.registries import registries
from tdlab_server.routes import (
    engine,
    exports,
    figures,
    files,
    lessons,
    pages,
    results,
    runs,
    shares,
    stream,
    sweeps,
    weights,
)
from tdlab_server.runs.registry import Registry
from tdlab_server.sharing.shares import Shares
from tdlab_server.store.store import Store
from tdlab_server.sweeps.figures import forget_stale
from tdlab_server.sweeps.registry import SweepRegistry


async def _keep_tidy(*registries: Registry | SweepRegistry) -> None:
    while True:
        await asyncio.sleep(KEPT_IDLE_SECONDS / 2)
        forget_stale()
        for registry in registries:
            with suppress(sqlite3.Error):  # The disk may have room by the next time.
                await registry.tidy(time.monotonic())


def create_app(
    store: Store,
    workers: int,
    policy: Policy,
    gym_ids: Sequence[str] = (),
    cluster: str | None = None,
    expects_guests: bool = False,
    library: Library | None = None,
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        asyncio.get_running_loop().set_default_executor(Threads())
        async with registries(store, workers, gym_ids, cluster) as (registry, held_sweeps):
            tidying = asyncio.create_task(_keep_tidy(registry, held_sweeps))
            await held_sweeps.resume()
            if expects_guests:
                registry.pools.start_for_guests()
            yield {
                "registry": registry,
                "sweeps": held_sweeps,
                "shares": Shares(store, await store.shares()),
                "library": library or Library(),
                "stage": Stage(registry, held_sweeps),
                "policy": policy,
                "throttle": Throttle(),
            }
            tidying.cancel()

    app = FastAPI(
        title="tdlab",
        summary="Start reinforcement-learning runs, watch them, and compare them with the truth.",
        version=engine.VERSION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    of_runs = runs, results, files, weights, stream
    for module in (*of_runs, sweeps, figures, exports, lessons, shares, engine):
        app.include_router(module.router)
    app.include_router(engine.open_router)
    app.include_router(pages.router)
    install_refusals(app)
    # Inside the guard, which words the refusal when the size is known beforehand.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=limits.BODY)
    # Any page may hold a share token. Those that hold none have been turned away by the guard.
    app.add_middleware(
        CORSMiddleware,
        allow_origin_regex=".*",
        allow_methods=["*"],
        allow_headers=["*"],
        allow_private_network=True,
        expose_headers=["Content-Disposition"],
    )
    app.add_middleware(Guard, policy=policy)
    return app
