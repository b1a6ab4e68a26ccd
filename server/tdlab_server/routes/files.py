"""Runs and worlds as files."""

import asyncio
from typing import Annotated, Any

from fastapi import Query, Request, Response
from pydantic import Field

from tdlab.live.messages import RunInfo
from tdlab.spec.base import Model
from tdlab.spec.files import RunFile, read_world
from tdlab.spec.grid import Grid
from tdlab_server.routes.common import (
    Caller,
    NamedRun,
    Runs,
    api_router,
    base_url,
    download,
)

router = api_router("files")


class ReopenOptions(Model):
    keep: bool = Field(True, description="Whether to store the run.")


class WorldText(Model):
    text: str = Field(description="A saved world, a map, or a table of transitions.")
    like: Grid | None = Field(None, description="The grid whose letters and settings a map takes.")


@router.get("/runs/{id}/run.json", response_model=RunFile)
async def get_run_file(run: NamedRun) -> Response:
    """A small file from which any tdlab can make this run again."""
    file = RunFile(
        format="tdlab run 1",
        replay_version=run.record.replay_version,
        name=run.record.name,
        spec=run.spec,
        step=run.reached,
        finished=run.record.status == "finished",
    )
    headers = download(f"tdlab-{run.id}.json")
    return Response(file.model_dump_json(), media_type="application/json", headers=headers)


@router.post("/run-files", status_code=201)
async def open_run_file(
    file: RunFile,
    options: Annotated[ReopenOptions, Query()],
    runs: Runs,
    guest: Caller,
    request: Request,
) -> RunInfo:
    """Make a run again from its file. It runs flat out to the step that it had come to."""
    return (await runs.reopen(file, options.keep, guest)).info(base_url(request))


@router.post("/worlds/read")
async def read_world_text(given: WorldText) -> dict[str, Any]:
    """Turn text, as it was typed, pasted or saved, into a spec's `env`."""
    env = await asyncio.to_thread(read_world, given.text, given.like)
    return env.model_dump(exclude_defaults=True)
