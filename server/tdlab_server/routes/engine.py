"""What the engine offers apart from runs: its health, its catalogue and exact solutions."""

from importlib.metadata import version
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from tdlab.catalog import Catalog, catalog
from tdlab.live.messages import PROTOCOL
from tdlab.live.moment_shapes import Column, StepSizeSums, Table
from tdlab.live.scene_shapes import Undefined
from tdlab.live.step_sizes import partial_sums
from tdlab.spec.base import Model
from tdlab.spec.requests import SolveSpec
from tdlab.spec.schedules import StepSize
from tdlab.worlds.pictures import Shape
from tdlab_server.routes.common import Runs, api_router

router = api_router("engine")
# A health check has no token.
open_router = APIRouter(prefix="/api", tags=["engine"])
VERSION = version("tdlab")


class Health(Shape):
    status: Literal["ok", "starting"]
    ready: bool
    """Whether a worker can take a run now. Runs that come earlier wait."""
    workers: int
    devices: list[str]
    version: str
    protocol: int


class Solved(Shape):
    v: Column
    q: Table
    policy: Table
    """Probabilities by state and action. Equally good actions share equally."""
    undefined: list[Undefined]
    """The states that have no finite value, by reason."""
    gamma: float
    states: list[str]
    actions: list[str]


@open_router.get("/health")
async def get_health(runs: Runs) -> Health:
    workers = len(runs.pools.tabular.ready_workers)
    return Health(
        status="ok" if workers else "starting",
        ready=workers > 0,
        workers=workers,
        devices=await runs.pools.devices(),
        version=VERSION,
        protocol=PROTOCOL,
    )


@router.get("/catalog")
async def get_catalog() -> Catalog:
    """The worlds and algorithms, with their settings."""
    return catalog()


@router.post("/solve", response_model=Solved)
async def solve(spec: SolveSpec, runs: Runs) -> Response:
    """Exact values: the optimal ones, unless a policy is given."""
    solved = await runs.pools.of_caller.tabular.call("solve", spec.model_dump(exclude_unset=True))
    return Response(solved, media_type="application/json")


class SumOptions(Model):
    alpha: StepSize = Field(description="A step size, or its schedule.")


@router.get("/step-sizes")
async def get_step_size_sums(options: Annotated[SumOptions, Query()]) -> StepSizeSums:
    """Σα and Σα² over a value's first 10,000 updates."""
    return partial_sums(options.alpha)
