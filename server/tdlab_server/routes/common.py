"""What the routes share."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import Field
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection

from tdlab.live.messages import Refusal
from tdlab.spec.base import Model
from tdlab_server.access import quotas
from tdlab_server.access.callers import Guest, bearer_of, caller_of
from tdlab_server.access.fairness import serves_guest
from tdlab_server.refusals import STOPPING, Forbidden, json_response, refusal
from tdlab_server.runs.registry import Registry
from tdlab_server.runs.run import Run
from tdlab_server.sharing.shares import Shares
from tdlab_server.sweeps.registry import SweepRegistry
from tdlab_server.sweeps.sweep import Sweep


class _DocumentedBearer(HTTPBearer):
    """Gives the interactive docs their Authorize button. `JsonRoute` reads the token."""

    async def __call__(self) -> None:  # type: ignore[override]
        pass


_BEARER = _DocumentedBearer(scheme_name="token")


class JsonRoute(APIRoute):
    """Resolves the caller before anything else is done for a request.

    Every body is read as JSON: `curl -d` calls it a form, and Origin is what guards us.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_as_json(request: Request) -> Response:
            guest = request.state.guest = caller_of(request, bearer_of(request))
            serves_guest.set(guest is not None)
            if guest:
                quotas.check_body(guest, request.headers)
                await request.state.throttle.wait(guest if guest.key else None)
            MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            try:
                return await handle(Request(request.scope, request.receive))
            except asyncio.CancelledError:
                return json_response(refusal(STOPPING), 503)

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
    return APIRouter(
        prefix="/api",
        tags=[tag],
        route_class=JsonRoute,
        responses=responses,
        dependencies=[Depends(_BEARER)],
    )


def base_url(connection: HTTPConnection) -> str:
    url: str = connection.state.policy.base_url(connection)
    return url


async def _caller(request: Request) -> Guest | None:
    guest: Guest | None = request.state.guest
    return guest


# None is the owner.
Caller = Annotated[Guest | None, Depends(_caller)]


async def _check_owner(guest: Caller) -> None:
    if guest:
        cause = "Only the server's owner can do this."
        raise Forbidden("token", cause, "A guest can watch what was shared, and run copies.")


OWNER_ONLY = [Depends(_check_owner)]


async def _shares_of(connection: HTTPConnection) -> Shares:
    shares: Shares = connection.state.shares
    return shares


AllShares = Annotated[Shares, Depends(_shares_of)]


def download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


async def registry_of(connection: HTTPConnection) -> Registry:
    registry: Registry = connection.state.registry
    return registry


Runs = Annotated[Registry, Depends(registry_of)]


async def _visited_run(id: str, runs: Runs, guest: Caller) -> AsyncIterator[Run]:
    run = await runs.get(id, guest)
    with run.visited():
        yield run


NamedRun = Annotated[Run, Depends(_visited_run)]


async def _sweeps_of(connection: HTTPConnection) -> SweepRegistry:
    sweeps: SweepRegistry = connection.state.sweeps
    return sweeps


Sweeps = Annotated[SweepRegistry, Depends(_sweeps_of)]


async def visited_sweep(id: str, sweeps: Sweeps, guest: Caller) -> AsyncIterator[Sweep]:
    sweep = await sweeps.get(id, guest)
    with sweep.visited():
        yield sweep


NamedSweep = Annotated[Sweep, Depends(visited_sweep)]
