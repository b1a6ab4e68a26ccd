"""Runs and comparisons as single HTML files."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import nullcontext
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import ConfigDict, Field

from tdlab import limits
from tdlab.sweeps.curves import Look
from tdlab_server.bundle import player_html
from tdlab_server.routes.common import Caller, NamedRun, Runs, Sweeps, api_router, download
from tdlab_server.routes.figures import SOURCES
from tdlab_server.sharing.exports import Exporter
from tdlab_server.sweeps.figures import Cases

router = api_router("exports")

_one_guest = asyncio.Lock()
Opening = Annotated[int, Query(ge=0, le=limits.STEPS, description="The step that it opens at.")]


class FigureOptions(Look):
    """The options of an embed may be added."""

    model_config = ConfigDict(extra="ignore")


async def _exporter(
    runs: Runs, sweeps: Sweeps, guest: Caller, request: Request, step: Opening = 0
) -> AsyncIterator[Exporter]:
    async with _one_guest if guest else nullcontext():
        yield Exporter(runs, sweeps, guest, request.url.query, step)


Exporting = Annotated[Exporter, Depends(_exporter, scope="function")]
Whole = Annotated[bool, Field(description="Record on to the end of its budget."), Query()]


@router.get("/runs/{id}/export.html", response_class=HTMLResponse)
async def export_run(run: NamedRun, exporter: Exporting, whole: Whole = False) -> Response:
    """One file that plays the first seed from disk. The options of an embed may be added."""
    page = player_html(await exporter.run(run, whole))
    return HTMLResponse(page, headers=download(f"tdlab-{run.id}.html"))


def _add_route(prefix: str, source: Callable[..., Any]) -> None:
    found = Depends(source)

    @router.get(f"{prefix}/export.html", response_class=HTMLResponse)
    async def export_figure(
        cases: Annotated[Cases, found],
        exporter: Exporting,
        options: Annotated[FigureOptions, Query()],
    ) -> Response:
        """One file that shows the figures, and plays each variant's first seed, from disk."""
        page = player_html(await exporter.figure(cases, Look.parse(options.model_dump())))
        return HTMLResponse(page, headers=download("tdlab-comparison.html"))


for _prefix, _source in SOURCES.items():
    _add_route(_prefix, _source)
