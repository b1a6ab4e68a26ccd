"""Opens a step: as runs of the caller's own, as its stored result, or as a recording of that."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager

from cachetools import LRUCache
from pydantic import Field

from tdlab.errors import SpecError, quote, suggest
from tdlab.live.control import Play
from tdlab.live.control import Step as Advance
from tdlab.spec.base import Model, Unchecked
from tdlab.spec.patches import Fields
from tdlab.sweeps.curves import Look
from tdlab_server.access.callers import Guest
from tdlab_server.held import ENDED
from tdlab_server.lessons.kept import Kept, Work, is_done
from tdlab_server.lessons.lesson import Step
from tdlab_server.lessons.messages import Opened
from tdlab_server.lessons.views import CompareView, Position, RunView
from tdlab_server.refusals import Conflict, Forbidden
from tdlab_server.runs.registry import Registry
from tdlab_server.runs.run import Run
from tdlab_server.sharing.exports import Exporter
from tdlab_server.sweeps.registry import SweepRegistry
from tdlab_server.sweeps.sweep import Sweep

# A course has hundreds of recordings, and a phone fetches one for each move of a slider.
_REEL_BYTES = 250_000
_MOST_RECORDINGS = 64
_GLIMPSE_SECONDS = 0.15


class Opening(Model):
    settings: Unchecked = Field({}, description="The sliders that have been moved.")
    seed: int | None = Field(None, description="Another seed for a run than the step's own.")
    step: Position | None = Field(None, description="Where runs wait, if not where the step says.")
    again: bool = Field(False, description="Run a slow step, and leave its stored result be.")


def view_of(step: Step) -> RunView | CompareView:
    if not step.view:
        raise Conflict("step", "This step has only text.", "Open one that has a view.")
    return step.view


def _requests(view: RunView | CompareView, opening: Opening) -> list[Fields]:
    for name in opening.settings.keys() - view.sliders.keys():
        fix = suggest(name, view.sliders) if view.sliders else "It has none."
        raise SpecError("settings", f"This step has no slider {quote(name)}.", fix)
    requests = view.requests(view.first_settings | opening.settings)
    takes_seed = opening.seed is not None and isinstance(view, RunView) and not view.slow
    return [request | {"seed": opening.seed} for request in requests] if takes_seed else requests


def _lab_request(work: Work, request: Fields) -> Fields:
    return work.plan.cases[0].request | {"seeds": None} if isinstance(work, Sweep) else request


class Stage:
    def __init__(self, runs: Registry, sweeps: SweepRegistry) -> None:
        self._runs, self._sweeps, self._kept = runs, sweeps, Kept(runs, sweeps)
        self._recordings: LRUCache[str, asyncio.Future[str]] = LRUCache(_MOST_RECORDINGS)

    async def open(self, step: Step, opening: Opening, guest: Guest | None, url: str) -> Opened:
        view = view_of(step)
        requests, is_kept = _requests(view, opening), view.slow and not opening.again
        if is_kept and guest and (recorded := await self._recorded(view, requests)):
            return recorded
        if is_kept and not guest:
            works = await self._keep(step, requests)
        else:
            try:
                works = await self._start(view, requests, opening, guest)
            except Forbidden:
                if recorded := await self._recorded(view, requests):
                    return recorded
                cause = "This step is too much work to run for each reader, and is not prepared."
                fix = "Ask the server's owner to run tdlab prepare, or to allow DQN on this link."
                raise Forbidden("step", cause, fix) from None
        return Opened(
            runs=[work.info(url) for work in works if isinstance(work, Run)],
            sweep=works[0].info(url) if isinstance(works[0], Sweep) else None,
            is_kept=is_kept and not guest,
            request=requests[0],
            lab_request=_lab_request(works[0], requests[0]),
        )

    async def _keep(self, step: Step, requests: list[Fields]) -> list[Work]:
        return [await self._kept.find_or_start(request, step.name) for request in requests]

    async def _start(
        self,
        view: RunView | CompareView,
        requests: list[Fields],
        opening: Opening,
        guest: Guest | None,
    ) -> list[Work]:
        if isinstance(view, CompareView):
            return [await self._sweeps.create(requests[0], True, False, guest)]
        step = view.step if opening.step is None else opening.step
        # Somebody who waits for a slow step should see it happen.
        races = step == "end" or view.slow
        runs = [
            await self._runs.create(each, None if races else 0, False, guest) for each in requests
        ]
        if races:
            # Most end at once, and then their first frames need not flash by.
            await asyncio.gather(*(_until_over(run, _GLIMPSE_SECONDS) for run in runs))
        elif isinstance(step, int) and step:
            await asyncio.gather(*(run.halt(Advance(count=step)) for run in runs))
            await asyncio.gather(*(run.ending_stored() for run in runs))
        return list(runs)

    async def _recorded(self, view: RunView | CompareView, requests: list[Fields]) -> Opened | None:
        found = [await self._kept.find(request) for request in requests]
        works = [work for work in found if work]
        if len(works) < len(found):
            return None
        key = " ".join([*(work.id for work in works), str(view.options())])
        making = self._recordings.get(key)
        if not making or (making.done() and making.exception()):
            making = self._recordings[key] = asyncio.ensure_future(self._record(view, works))
        recording, lab_request = await asyncio.shield(making), _lab_request(works[0], requests[0])
        return Opened(recording=recording, request=requests[0], lab_request=lab_request)

    async def _record(self, view: RunView | CompareView, works: Sequence[Work]) -> str:
        opening = view.step if isinstance(view.step, int) else 0
        exporter = Exporter(self._runs, self._sweeps, None, "", opening, _REEL_BYTES)
        with ExitStack() as visits:
            for work in works:
                visits.enter_context(work.visited())
            if isinstance(view, CompareView) and isinstance(works[0], Sweep):
                look = Look.parse(view.model_dump(include=set(Look.fields())))
                return await exporter.figure(works[0], look, view.series, view.tab == "Worlds")
            runs = [work for work in works if isinstance(work, Run)]
            return await exporter.runs_of(runs, has_crowd="curves" in view.panels)

    @asynccontextmanager
    async def finished(
        self, step: Step, settings: Fields, keeps: bool
    ) -> AsyncIterator[Sequence[Work]]:
        """Run a step to its end, for as long as that takes."""
        view = view_of(step)
        requests = view.requests(settings)
        works = await (
            self._keep(step, requests)
            if keeps
            else self._start(view, requests, Opening(step=0), None)
        )
        try:
            with ExitStack() as visits:
                for work in works:
                    visits.enter_context(work.visited())
                    if isinstance(work, Run) and not work.is_over:
                        work.play(Play(speed="max"))
                for work in works:
                    await _until_done(work, step.name)
                yield works
        finally:
            for work in works if not keeps else ():
                await (
                    self._runs.delete(work) if isinstance(work, Run) else self._sweeps.delete(work)
                )

    async def record(self, step: Step, settings: Fields, keeps: bool) -> str:
        async with self.finished(step, settings, keeps) as works:
            return await self._record(view_of(step), works)


async def _until_over(work: Work, seconds: float | None = None) -> None:
    await work.until(lambda: work.record.status in ENDED, seconds)


async def _until_done(work: Work, name: str) -> None:
    await _until_over(work)
    if not is_done(work):
        raise SpecError("", f"{name} could not be finished.", work.record.message or "")
