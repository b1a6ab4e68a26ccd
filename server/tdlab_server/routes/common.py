"""What the routes share."""

from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection

from tdlab.live.messages import Refusal
from tdlab_server.runs.registry import Registry
from tdlab_server.runs.run import Run


class JsonRoute(APIRoute):
    """Reads every body as JSON: `curl -d` calls it a form, and Origin is what guards us."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_as_json(request: Request) -> Response:
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            return await handle(Request(request.scope, request.receive))

        return handle_as_json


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
