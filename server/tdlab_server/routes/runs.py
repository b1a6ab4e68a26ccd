"""Starting, finding, controlling and deleting runs."""

from typing import Annotated

from fastapi import Body, Query, Request, Response
from pydantic import Field

from tdlab import limits
from tdlab.live.control import Command, Speed
from tdlab.live.messages import RunInfo
from tdlab.spec.base import Model, Unchecked
from tdlab.spec.requests import RunSpec
from tdlab.worlds.pictures import Shape
from tdlab_server.access.callers import check_control, may_control
from tdlab_server.routes.common import (
    OWNER_ONLY,
    AllShares,
    Caller,
    NamedRun,
    Naming,
    PageOptions,
    Runs,
    WaitOptions,
    api_router,
    base_url,
)
from tdlab_server.runs.commands import control

router = api_router("runs")


class StartOptions(Model):
    speed: Speed = Field(
        "max", description="Steps a second; 0 starts it paused, and max runs flat out."
    )
    keep: bool = Field(True, description="Whether to store the run.")


class KeepOptions(Model):
    keep: bool | None = Field(None, description="Whether to store a fork. Left out: as its parent.")


class Fork(Model):
    step: int | None = Field(None, ge=0, le=limits.STEPS, description="Left out: the one on show.")
    changes: Unchecked = Field({}, description="A merge patch of the spec.")


class RunPage(Shape):
    runs: list[RunInfo]
    next: int | None
    """Pass this as `before` for older runs; null on the last page."""


@router.post("/runs", status_code=201)
async def start_run(
    spec: RunSpec,
    options: Annotated[StartOptions, Query()],
    runs: Runs,
    guest: Caller,
    request: Request,
    response: Response,
) -> RunInfo:
    """Start a run. Open its `url` to watch it."""
    speed = None if options.speed == "max" else options.speed
    run = await runs.create(await request.json(), speed, options.keep, guest)
    response.headers["Location"] = f"{base_url(request)}api/runs/{run.id}"
    return run.info(base_url(request))


@router.get("/runs", dependencies=OWNER_ONLY)
async def list_runs(
    options: Annotated[PageOptions, Query()], runs: Runs, request: Request
) -> RunPage:
    """List the stored runs, newest first."""
    found, following = await runs.page(options.before, options.limit, options.search)
    return RunPage(runs=[run.info(base_url(request)) for run in found], next=following)


@router.get("/runs/{id}")
async def get_run(
    run: NamedRun, options: Annotated[WaitOptions, Query()], guest: Caller, request: Request
) -> RunInfo:
    await run.until(lambda: run.status not in ("queued", "running"), options.wait)
    return run.info(base_url(request), may_control(guest, run))


@router.patch("/runs/{id}", dependencies=OWNER_ONLY)
async def name_run(run: NamedRun, naming: Naming, request: Request) -> RunInfo:
    """Name a run. One that was started with `keep=false` is stored from then on."""
    await run.rename(naming.name)
    return run.info(base_url(request))


@router.delete("/runs/{id}", status_code=204)
async def delete_run(run: NamedRun, runs: Runs, shares: AllShares, guest: Caller) -> None:
    """Its share links are revoked too."""
    check_control(guest, run)
    await shares.revoke_those_of(run.id)
    await runs.delete(run)


@router.post("/runs/{id}/control")
async def control_run(
    run: NamedRun,
    command: Annotated[Command, Body()],
    options: Annotated[KeepOptions, Query()],
    runs: Runs,
    guest: Caller,
    request: Request,
) -> RunInfo:
    """Apply a command. The reply comes once that is done, and is a fork if it changed the past."""
    check_control(guest, run)
    return (await control(runs, run, command, options.keep)).info(base_url(request))


@router.post("/runs/{id}/fork", status_code=201)
async def fork_run(
    run: NamedRun,
    options: Annotated[KeepOptions, Query()],
    runs: Runs,
    guest: Caller,
    request: Request,
    fork: Annotated[Fork, Body(default_factory=Fork)],
) -> RunInfo:
    """Start a paused run that shares this one's past up to a step."""
    step = run.step if fork.step is None else fork.step
    made = await runs.fork(run, step, fork.changes, options.keep, guest)
    return made.info(base_url(request))
