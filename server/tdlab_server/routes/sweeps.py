"""Starting, finding, controlling and deleting sweeps."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import Field

from tdlab.live.control import Speed
from tdlab.spec.base import Model
from tdlab.spec.sweeps import SweepSpec
from tdlab.sweeps.messages import SweepInfo, SweepPage
from tdlab_server.routes.common import (
    NamedSweep,
    Naming,
    PageOptions,
    Sweeps,
    WaitOptions,
    api_router,
)

router = api_router("sweeps")


class SweepOptions(Model):
    speed: Speed = Field("max", description="0 starts it paused. Otherwise it runs flat out.")
    keep: bool = Field(True, description="Whether to store the sweep.")


class SweepCommand(Model):
    action: Literal["play", "pause", "stop"]


@router.post("/sweeps", status_code=201)
async def start_sweep(
    spec: SweepSpec,
    options: Annotated[SweepOptions, Query()],
    sweeps: Sweeps,
    request: Request,
    response: Response,
) -> SweepInfo:
    """Start a sweep. Open its `url` to watch it fill in."""
    sweep = await sweeps.create(await request.json(), options.speed != 0, options.keep)
    response.headers["Location"] = f"{request.base_url}api/sweeps/{sweep.id}"
    return sweep.info(str(request.base_url))


@router.get("/sweeps")
async def list_sweeps(
    options: Annotated[PageOptions, Query()], sweeps: Sweeps, request: Request
) -> SweepPage:
    """List the stored sweeps, newest first."""
    found, following = await sweeps.page(
        options.before, options.limit, options.search, str(request.base_url)
    )
    return SweepPage(sweeps=found, next=following)


@router.get("/sweeps/{id}")
async def get_sweep(
    sweep: NamedSweep, options: Annotated[WaitOptions, Query()], request: Request
) -> SweepInfo:
    await sweep.rest(options.wait)
    return sweep.info(str(request.base_url))


@router.patch("/sweeps/{id}")
async def name_sweep(sweep: NamedSweep, naming: Naming, request: Request) -> SweepInfo:
    """Name a sweep. One that was started with `keep=false` is stored from then on."""
    await sweep.rename(naming.name)
    return sweep.info(str(request.base_url))


@router.delete("/sweeps/{id}", status_code=204)
async def delete_sweep(sweep: NamedSweep, sweeps: Sweeps) -> None:
    await sweeps.delete(sweep)


@router.post("/sweeps/{id}/control")
async def control_sweep(sweep: NamedSweep, command: SweepCommand, request: Request) -> SweepInfo:
    """Pausing and stopping cancel the tasks under way, and keep the finished ones."""
    if command.action == "play":
        await sweep.play()
    else:
        await sweep.halt("paused" if command.action == "pause" else "stopped")
    return sweep.info(str(request.base_url))
