"""A run's values, episodes and curves."""

from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from tdlab import limits
from tdlab.live.messages import Curves, Values
from tdlab.spec.base import Model
from tdlab_server.refusals import json_response
from tdlab_server.routes.common import NamedRun, api_router
from tdlab_server.runs import results

router = api_router("results")


class SeedOptions(Model):
    seed: int | None = Field(None, description="One of the run's seeds. Left out: all of them.")


class ValueOptions(Model):
    seed: int | None = Field(None, description="One of the run's seeds. Left out: the first.")
    step: int | None = Field(None, ge=0, description="An earlier step, which is replayed.")


class CurveOptions(SeedOptions):
    first: int = Field(1, alias="from", ge=0, le=limits.EPISODES, description="The first episode.")
    to: int | None = Field(None, ge=1, description="The last episode.")
    points: int = Field(1000, ge=1, le=100_000, description="The most buckets to return.")


class RunValues(Values):
    states: list[str]
    actions: list[str]
    seed: int
    step: int


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


@router.get("/runs/{id}/values", response_model=RunValues)
async def get_values(run: NamedRun, options: Annotated[ValueOptions, Query()]) -> Response:
    """One seed's estimates, in full precision."""
    return json_response(await results.values(run, options.seed, options.step))


@router.get("/runs/{id}/episodes.csv", response_class=CsvResponse)
async def get_episodes(run: NamedRun, options: Annotated[SeedOptions, Query()]) -> Response:
    """One row for each finished episode of each seed."""
    headers = {"Content-Disposition": f'attachment; filename="tdlab-{run.id}.csv"'}
    return CsvResponse(await results.episodes_csv(run, options.seed), headers=headers)


@router.get("/runs/{id}/curves", response_model=Curves)
async def get_curves(run: NamedRun, options: Annotated[CurveOptions, Query()]) -> Response:
    """Each series by episode: its mean, least and greatest value in each bucket, over seeds."""
    first = max(1, options.first)
    return json_response(await results.curves(run, options.seed, first, options.to, options.points))
