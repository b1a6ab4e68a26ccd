"""A run's values, episodes and curves."""

from typing import Annotated

from fastapi import Path, Query, Response
from pydantic import Field

from tdlab import limits
from tdlab.live.moment_shapes import Curves, History, Moves, Values
from tdlab.spec.base import Model
from tdlab_server.refusals import json_response
from tdlab_server.routes.common import CsvResponse, NamedRun, api_router, download
from tdlab_server.runs import past, results

router = api_router("results")


class SeedOptions(Model):
    seed: int | None = Field(None, description="One of the run's seeds. Left out: all of them.")


class ValueOptions(Model):
    seed: int | None = Field(None, description="One of the run's seeds. Left out: the first.")
    step: int | None = Field(
        None, ge=0, le=limits.STEPS, description="An earlier step, which is replayed."
    )


class CurveOptions(SeedOptions):
    first: int = Field(1, alias="from", ge=0, le=limits.EPISODES, description="The first episode.")
    to: int | None = Field(None, ge=1, description="The last episode.")
    points: int = Field(1000, ge=1, le=100_000, description="The most buckets to return.")


class UpdateOptions(Model):
    seed: int | None = Field(None, description="One of the run's seeds. Left out: the first.")
    first: int = Field(1, alias="from", ge=0, le=limits.STEPS, description="The first step.")
    to: int | None = Field(None, ge=1, le=limits.STEPS, description="The last step.")


class HistoryOptions(Model):
    points: int = Field(128, ge=1, le=1000, description="The most steps to look at.")


class MoveOptions(Model):
    to: int | None = Field(None, ge=0, le=limits.STEPS, description="The last step.")


class RunValues(Values):
    states: list[str]
    actions: list[str]
    seed: int
    step: int


@router.get("/runs/{id}/values", response_model=RunValues)
async def get_values(run: NamedRun, options: Annotated[ValueOptions, Query()]) -> Response:
    """One seed's estimates, in full precision."""
    return json_response(await results.values(run, options.seed, options.step))


@router.get("/runs/{id}/episodes.csv", response_class=CsvResponse)
async def get_episodes(run: NamedRun, options: Annotated[SeedOptions, Query()]) -> Response:
    """One row for each finished episode of each seed."""
    headers = download(f"tdlab-{run.id}.csv")
    return CsvResponse(await results.episodes_csv(run, options.seed), headers=headers)


@router.get("/runs/{id}/curves", response_model=Curves)
async def get_curves(run: NamedRun, options: Annotated[CurveOptions, Query()]) -> Response:
    """Each series by episode: its mean, least and greatest value in each bucket, over seeds."""
    first = max(1, options.first)
    return json_response(await results.curves(run, options.seed, first, options.to, options.points))


@router.get("/runs/{id}/updates.csv", response_class=CsvResponse)
async def get_updates(run: NamedRun, options: Annotated[UpdateOptions, Query()]) -> Response:
    """One row for each step of one seed: its move, and the update that was made for it."""
    text = await past.updates_csv(run, options.seed, max(1, options.first), options.to)
    return CsvResponse(text, headers=download(f"tdlab-{run.id}-updates.csv"))


@router.get("/runs/{id}/states/{state}", response_model=History)
async def get_history(
    run: NamedRun, state: Annotated[int, Path(ge=0)], options: Annotated[HistoryOptions, Query()]
) -> Response:
    """One state's values and visits over time in the first seed, and where its actions lead."""
    return json_response(await past.history(run, state, options.points))


@router.get("/runs/{id}/moves", response_model=Moves)
async def get_moves(run: NamedRun, options: Annotated[MoveOptions, Query()]) -> Response:
    """The first seed's latest 5,000 moves, or those that lead up to a step."""
    return Response(await past.moves(run, options.to), media_type="application/json")
