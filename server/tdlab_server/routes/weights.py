"""What only runs with weights have: the weights, a film of the policy, and a map of the values."""

import asyncio
from collections.abc import Hashable
from typing import Annotated

from cachetools import TTLCache
from fastapi import Query, Response
from pydantic import Field
from safetensors.numpy import save

from tdlab import limits
from tdlab.arrays import Arrays
from tdlab.live.weight_shapes import Film, ValueMap
from tdlab.script import Script
from tdlab.spec.base import Model
from tdlab.spec.patches import Fields
from tdlab_server.access.callers import Guest, may_control
from tdlab_server.refusals import Conflict
from tdlab_server.routes.common import Caller, NamedRun, api_router, download
from tdlab_server.runs.results import moment_of
from tdlab_server.runs.run import Run
from tdlab_server.workers.pool import Pool

router = api_router("weights")

# A class that follows one run asks for the same picture hundreds of times.
_for_watchers: TTLCache[Hashable, asyncio.Future[bytes]] = TTLCache(100, ttl=2)


class WeightOptions(Model):
    seed: int | None = Field(None, description="One of the run's seeds. Left out: the first.")


class FilmOptions(Model):
    luck: int = Field(0, ge=0, le=limits.FIRST_SEED, description="Seeds the filmed episode.")


class MapOptions(Model):
    x: int = Field(0, ge=0, description="The dimension of the observation that runs across.")
    y: int = Field(1, ge=0, description="The one that runs upwards.")


async def _weights(run: Run) -> dict[str, Arrays]:
    moment = await moment_of(run, run.live.seeds.start)
    if not (moment.weights("online") or run.is_deep):
        raise Conflict("id", "This run keeps a table, and has no weights.", "Ask for its values.")
    if not moment.weights("online"):
        cause = "The weights of a network this large are not kept for earlier steps."
        raise Conflict("id", cause, "Seek to the latest step, or fork this one.")
    return moment.roles()


def _settings(run: Run) -> Fields:
    script = Script(run.spec)
    return script.settings(script.phase_at(run.step))


async def _picture(run: Run, guest: Guest | None, pool: Pool, task: str, *options: int) -> Response:
    async def make() -> bytes:
        made: bytes = await pool.call(task, _settings(run), await _weights(run), *options)
        return made

    if may_control(guest, run):
        return Response(await make(), media_type="application/json")
    key = run.id, task, options, run.status == "running" or run.step
    making = _for_watchers.get(key) or asyncio.ensure_future(make())
    _for_watchers.setdefault(key, making)
    return Response(await asyncio.shield(making), media_type="application/json")


@router.get("/runs/{id}/weights.safetensors", response_class=Response)
async def get_weights(run: NamedRun, options: Annotated[WeightOptions, Query()]) -> Response:
    """One seed's online network, as the state dict of a `torch.nn.Sequential`, or its `w`."""
    await _weights(run)
    first = run.live.seeds.start
    seed = first if options.seed is None else options.seed
    moment = await moment_of(run, seed)
    weights, index = (
        moment.weights("online" if seed == first else "all"),
        moment.tables().seeds.index(seed),
    )
    return Response(
        save({name: by_seed[index].copy() for name, by_seed in weights.items()}),
        media_type="application/octet-stream",
        headers=download(f"tdlab-{run.id}-{seed}.safetensors"),
    )


@router.get("/runs/{id}/film", response_model=Film)
async def get_film(
    run: NamedRun, options: Annotated[FilmOptions, Query()], guest: Caller
) -> Response:
    """Play one greedy episode with the first seed's weights. The run is not affected."""
    return await _picture(run, guest, run.aide, "film", options.luck)


@router.get("/runs/{id}/map", response_model=ValueMap)
async def get_map(
    run: NamedRun, options: Annotated[MapOptions, Query()], guest: Caller
) -> Response:
    """The first seed's values and policy over two dimensions, with the others at rest."""
    # A watcher's map is made where the run is: there are few, and no network has to be loaded.
    return await _picture(run, guest, run.pool, "value_map", options.x, options.y)
