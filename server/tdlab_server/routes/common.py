"""What the routes share."""

from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.routing import APIRoute
from pydantic import Field
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection

from tdlab.live.messages import Refusal
from tdlab.spec.base import Model
from tdlab_server.runs.registry import Registry
from tdlab_server.runs.run import Run
from tdlab_server.sweeps.registry import SweepRegistry
from tdlab_server.sweeps.sweep import Sweep


class JsonRoute(APIRoute):
    """Reads every body as JSON: `curl -d` calls it a form, and Origin is what guards us."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_as_json(request: Request) -> Response:
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            return await handle(Request(request.scope, request.receive))

        return handle_as_json


class PageOptions(Model):
    before: int | None = Field(None, ge=1, lt=2**63, description="The `next` of the page before.")
    limit: int = Field(50, ge=1, le=1000)
    search: str = Field("", max_length=200, description="Words from its name, status or spec.")


class WaitOptions(Model):
    wait: float = Field(
        0, ge=0, le=86_400, description="Hold the reply this many seconds, or until it rests."
    )


class Naming(Model):
    name: str = Field(min_length=1, max_length=200)


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


def api_router(tag: str) -> APIRouter:
    responses: dict[int | str, dict[str, Any]] = {"4XX": {"model": Refusal}}
    return APIRouter(prefix="/api", tags=[tag], route_class=JsonRoute, responses=responses)


def download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


async def registry_of(connection: HTTPConnection) -> Registry:
    registry: Registry = connection.state.registry
    return registry


Runs = Annotated[Registry, Depends(registry_of)]


async def _visited_run(id: str, runs: Runs) -> AsyncIterator[Run]:
    run = await runs.get(id)
    with run.visited():
        yield run


NamedRun = Annotated[Run, Depends(_visited_run)]


async def _sweeps_of(connection: HTTPConnection) -> SweepRegistry:
    sweeps: SweepRegistry = connection.state.sweeps
    return sweeps


Sweeps = Annotated[SweepRegistry, Depends(_sweeps_of)]


async def visited_sweep(id: str, sweeps: Sweeps) -> AsyncIterator[Sweep]:
    sweep = await sweeps.get(id)
    with sweep.visited():
        yield sweep


NamedSweep = Annotated[Sweep, Depends(visited_sweep)]
