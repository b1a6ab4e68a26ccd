"""The same curves, results and files for a sweep, and for runs laid over each other."""

import math
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack
from typing import Annotated, Any

from fastapi import Depends, Path, Query, Response
from pydantic import Field

from tdlab import limits
from tdlab.errors import SpecError, quote
from tdlab.spec.base import Model
from tdlab.sweeps.curves import Look
from tdlab.sweeps.messages import CaseInfo, CurveReport, ResultReport
from tdlab.sweeps.statistics import By, Centre
from tdlab_server.refusals import json_response
from tdlab_server.routes.common import (
    Caller,
    CsvResponse,
    Runs,
    WaitOptions,
    api_router,
    download,
    visited_sweep,
)
from tdlab_server.sweeps import figures
from tdlab_server.sweeps.figures import Cases
from tdlab_server.sweeps.overlay import Overlay

router = api_router("figures")

_MOST_CURVES = 64


class CurveOptions(Look, WaitOptions):
    series: str = Field("return", description="One or more, with commas between.")
    cases: str | None = Field(None, description="Their numbers. Left out: the first eight.")
    first: float = Field(0, alias="from", ge=0, description="The least x.")
    to: float | None = Field(None, ge=0, description="The greatest x.")
    points: int = Field(1000, ge=1, le=100_000, description="The most buckets to return.")


class ResultOptions(WaitOptions):
    series: str = "return"
    centre: Centre = "mean"
    by: By = Field("episode", description="Whether each episode counts once, or each step.")


class CaseOptions(Model):
    case: int | None = Field(None, ge=0, description="Left out: all of them.")


async def _overlay(ids: str, runs: Runs, guest: Caller) -> AsyncIterator[Overlay]:
    if (count := ids.count(",") + 1) > limits.VARIANTS:
        raise SpecError("ids", f"It names {count:,} runs.", f"Overlay at most {limits.VARIANTS}.")
    found = [await runs.get(run, guest) for run in ids.split(",")]
    with ExitStack() as visits:
        for run in found:
            visits.enter_context(run.visited())
        yield Overlay(found)


async def _curves(cases: Cases, options: CurveOptions) -> tuple[dict[str, Any], Look]:
    numbers = list(range(min(len(cases.plan.cases), limits.VARIANTS)))
    if options.cases is not None:
        if not all(each.isdecimal() and len(each) < 9 for each in options.cases.split(",")):
            cause = f"{quote(options.cases)} is not a list of cases."
            raise SpecError("cases", cause, "Write their numbers like 0,3,4.")
        numbers = [int(each) for each in options.cases.split(",")]
    names, last = options.series.split(","), math.inf if options.to is None else options.to
    if (count := len(numbers) * len(names)) > _MOST_CURVES:
        raise SpecError(
            "cases", f"That makes {count:,} curves.", f"Ask for at most {_MOST_CURVES}."
        )
    if last < options.first:
        raise SpecError("to", f"{last:,g} comes before {options.first:,g}.", "Swap from and to.")
    look = Look.parse(options.model_dump(include=set(Look.fields())))
    await cases.rest(options.wait)
    return await figures.curves(
        cases, numbers, names, look, (options.first, last, options.points)
    ), look


def _add_routes(prefix: str, source: Callable[..., Any]) -> None:
    found = Depends(source)

    @router.get(f"{prefix}/curves", response_model=CurveReport)
    async def get_bands(
        cases: Annotated[Cases, found], options: Annotated[CurveOptions, Query()]
    ) -> Response:
        """Each case's centre and band over its seeds so far. Its size does not grow with them."""
        return json_response((await _curves(cases, options))[0])

    @router.get(f"{prefix}/curves.csv", response_class=CsvResponse)
    async def get_bands_csv(
        cases: Annotated[Cases, found], options: Annotated[CurveOptions, Query()]
    ) -> Response:
        text = figures.curves_csv(*await _curves(cases, options))
        return CsvResponse([text], headers=download("tdlab-curves.csv"))

    @router.get(f"{prefix}/results", response_model=ResultReport)
    async def get_results(
        cases: Annotated[Cases, found], options: Annotated[ResultOptions, Query()]
    ) -> Response:
        """Each case's scores, with confidence intervals and its best, median and worst seed."""
        await cases.rest(options.wait)
        look = Look(centre=options.centre, by=options.by)
        return json_response(await figures.results(cases, options.series, look))

    @router.get(f"{prefix}/results.csv", response_class=CsvResponse)
    async def get_results_csv(cases: Annotated[Cases, found]) -> Response:
        """One row for each finished seed of each case."""
        return CsvResponse(figures.results_csv(cases), headers=download("tdlab-results.csv"))

    @router.get(f"{prefix}/episodes.csv", response_class=CsvResponse)
    async def get_all_episodes(
        cases: Annotated[Cases, found], options: Annotated[CaseOptions, Query()]
    ) -> Response:
        """One row for each episode of each finished seed."""
        figures.check_case(cases, options.case or 0)
        text = figures.episodes_csv(cases, options.case)
        return CsvResponse(text, headers=download("tdlab-episodes.csv"))

    @router.get(f"{prefix}/cases/{{case}}")
    async def get_case(
        cases: Annotated[Cases, found], case: Annotated[int, Path(ge=0)]
    ) -> CaseInfo:
        """With one of its seeds, a case's `request` starts that seed as a run."""
        figures.check_case(cases, case)
        each = cases.plan.cases[case]
        return CaseInfo(label=each.label, request=each.request, spec=each.spec)


SOURCES: dict[str, Callable[..., Any]] = {
    "/sweeps/{id}": visited_sweep,
    "/overlays/{ids}": _overlay,
}
for _prefix, _source in SOURCES.items():
    _add_routes(_prefix, _source)
