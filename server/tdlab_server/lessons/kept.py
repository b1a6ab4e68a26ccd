"""The stored results of steps. Their ids follow from their requests, so no table lists them."""

import asyncio
import hashlib
import json
from contextlib import suppress
from itertools import count

from tdlab.live.control import Play
from tdlab.moment import REPLAY_VERSION
from tdlab.script import prepare_run
from tdlab.spec.patches import Fields
from tdlab.sweeps.plan import plan_sweep
from tdlab_server.refusals import NotFound
from tdlab_server.runs.registry import Registry
from tdlab_server.runs.run import Run
from tdlab_server.sweeps.registry import SweepRegistry
from tdlab_server.sweeps.sweep import Sweep

Work = Run | Sweep


def is_done(work: Work) -> bool:
    return work.record.status in ("finished", "diverged")


def _is_sweep(request: Fields) -> bool:
    return "base" in request


def _specs_of(request: Fields) -> list[Fields]:
    """With every default, so that a new default makes a new result."""
    if _is_sweep(request):
        return [case.spec for case in plan_sweep(request).cases]
    return [prepare_run(request).spec.model_dump()]


def _is_as_asked(work: Work, specs: str) -> bool:
    """Its owner may have stopped it, or changed it in the Lab."""
    is_changed = isinstance(work, Run) and json.dumps([work.spec]) != specs
    return not is_changed and work.record.status not in ("stopped", "failed")


class Kept:
    def __init__(self, runs: Registry, sweeps: SweepRegistry) -> None:
        self._runs, self._sweeps = runs, sweeps
        self._lock = asyncio.Lock()

    async def _place(self, request: Fields) -> Work | str:
        """The stored result, or else the id that it is to have."""
        specs = json.dumps(await asyncio.to_thread(_specs_of, request))
        registry = self._sweeps if _is_sweep(request) else self._runs
        for attempt in count():
            # A sweep's request holds its labels. A run is the same however it was asked for.
            text = json.dumps([REPLAY_VERSION, _is_sweep(request) and request, specs, attempt])
            key = hashlib.sha256(text.encode()).hexdigest()[:16]
            with suppress(NotFound):
                if _is_as_asked(work := await registry.get(key), specs):
                    return work
                continue
            break
        return key

    async def find(self, request: Fields) -> Work | None:
        """Null unless it is done."""
        found = await self._place(request)
        return None if isinstance(found, str) or not is_done(found) else found

    async def find_or_start(self, request: Fields, name: str) -> Work:
        """One that is not done goes on."""
        async with self._lock:
            work = await self._place(request)
            if isinstance(work, str):
                if _is_sweep(request):
                    return await self._sweeps.create(request, True, True, id=work, name=name)
                return await self._runs.create(request, None, True, id=work, name=name)
        if isinstance(work, Run):
            work.rewind.close()
        if not is_done(work):
            await work.play() if isinstance(work, Sweep) else work.play(Play(speed="max"))
        return work
