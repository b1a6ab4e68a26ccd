"""Starting, finding, controlling and deleting sweeps."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import Field

from tdlab.live.control import Speed
from tdlab.spec.base import Model
from tdlab.spec.sweeps import SweepSpec
from tdlab.sweeps.messages import SweepInfo, SweepPage
from tdlab_server.access.callers import check_control
from tdlab_server.routes.common import (
    OWNER_ONLY,
    AllShares,
    Caller,
    NamedSweep,
    Naming,
    PageOptions,
    Sweeps,
    WaitOptions,
    api_router,
    base_url,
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
    guest: Caller,
    request: Request,
    response: Response,
) -> SweepInfo:
    """Start a sweep. Open its `url` to watch it fill in."""
    sweep = await sweeps.create(await request.json(), options.speed != 0, options.keep, guest)
    response.headers["Location"] = f"{base_url(request)}api/sweeps/{sweep.id}"
    return sweep.info(base_url(request))


@router.get("/sweeps", dependencies=OWNER_ONLY)
async def list_sweeps(
    options: Annotated[PageOptions, Query()], sweeps: Sweeps, request: Request
) -> SweepPage:
    """List the stored sweeps, newest first."""
    found, following = await sweeps.page(
        options.before, options.limit, options.search, base_url(request)
    )
    return SweepPage(sweeps=found, next=following)


@router.get("/sweeps/{id}")
async def get_sweep(
    sweep: NamedSweep, options: Annotated[WaitOptions, Query()], request: Request
) -> SweepInfo:
    await sweep.rest(options.wait)
    return sweep.info(base_url(request))


@router.patch("/sweeps/{id}", dependencies=OWNER_ONLY)
async def name_sweep(sweep: NamedSweep, naming: Naming, request: Request) -> SweepInfo:
    """Name a sweep. One that was started with `keep=false` is stored from then on."""
    await sweep.rename(naming.name)
    return sweep.info(base_url(request))


@router.delete("/sweeps/{id}", status_code=204)
async def delete_sweep(sweep: NamedSweep, sweeps: Sweeps, shares: AllShares, guest: Caller) -> None:
    """Its share links are revoked too."""
    check_control(guest, sweep)
    await shares.revoke_those_of(sweep.id)
    await sweeps.delete(sweep, guest)


@router.post("/sweeps/{id}/control")
async def control_sweep(
    sweep: NamedSweep, command: SweepCommand, guest: Caller, request: Request
) -> SweepInfo:
    """Pausing and stopping cancel the tasks under way, and keep the finished ones."""
    check_control(guest, sweep)
    if command.action == "play":
        await sweep.play()
    elif not (guest and sweep.guests - {guest}):
        await sweep.halt("paused" if command.action == "pause" else "stopped")
    return sweep.info(base_url(request))
