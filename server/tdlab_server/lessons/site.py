"""Works through a whole course before it is needed: to store its slow steps, or to write a site."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tdlab.errors import SpecError
from tdlab.script import prepare_run
from tdlab.spec.patches import Fields
from tdlab.sweeps.plan import plan_sweep
from tdlab_server.access import quotas
from tdlab_server.bundle import packed, player_html
from tdlab_server.lessons.lesson import Step
from tdlab_server.lessons.library import Shelf
from tdlab_server.lessons.stage import Stage, view_of
from tdlab_server.lessons.views import RunView

RECORDINGS = "recordings"
_CALL = "tdlabRecording"


class Take(NamedTuple):
    """One step with its sliders at listed values."""

    # The lesson, the step's number and each slider's place in its list, as the page names it.
    key: str
    step: Step
    settings: Fields

    @property
    def is_kept(self) -> bool:
        """Whether it is slow, or more than a guest may run."""
        view = view_of(self.step)
        prepare = prepare_run if isinstance(view, RunView) else plan_sweep
        return view.slow or any(quotas.is_heavy(prepare(r)) for r in view.requests(self.settings))


def takes_of(shelf: Shelf) -> Iterator[Take]:
    for lesson in shelf.lessons.values():
        for number, step in enumerate(lesson.steps, 1):
            for settings in step.view.listed_settings() if step.view else ():
                places = (view_of(step).sliders[name].index(v) for name, v in settings.items())
                yield Take(".".join(map(str, [lesson.id, number, *places])), step, settings)


async def _each(takes: list[Take], width: int, do: Callable[[Take], Awaitable[None]]) -> None:
    waiting = iter(takes)

    async def lane() -> None:
        for take in waiting:
            await do(take)

    await asyncio.gather(*(lane() for _ in range(width)))


async def prepare(
    stage: Stage, takes: list[Take], width: int, on_done: Callable[[], object]
) -> None:
    async def keep(take: Take) -> None:
        async with stage.finished(take.step, take.settings, keeps=True):
            on_done()

    await _each(takes, width, keep)


def make_room(out: Path) -> None:
    """An earlier export is written over, but never a page of the user's own."""
    index = out / "index.html"
    if index.exists() and b'<script id="site"' not in index.read_bytes():
        raise SpecError("--out", f"{index} is not an export of tdlab's.", "Use another folder.")
    (out / RECORDINGS).mkdir(parents=True, exist_ok=True)


async def write_site(
    stage: Stage, shelf: Shelf, out: Path, width: int, on_done: Callable[[], object]
) -> None:
    """A recording is a script, since a page that is opened from disk can load nothing else."""

    async def write(take: Take) -> None:
        recording = await stage.record(take.step, take.settings, take.is_kept)
        script = f"{_CALL}({json.dumps(take.key)}, {json.dumps(recording)});\n"
        (out / RECORDINGS / f"{take.key}.js").write_text(script, encoding="utf-8")
        on_done()

    takes = list(takes_of(shelf))
    await _each(takes, width, write)
    lessons = [lesson.info() for lesson in shelf.lessons.values()]
    contents = packed({"course": shelf.course(with_pictures=True), "lessons": lessons})
    (out / "index.html").write_text(player_html(site=contents), encoding="utf-8")
    # A lesson that has been taken out must not stay on the web.
    keys = {take.key for take in takes}
    for path in (out / RECORDINGS).glob("*.js"):
        if path.stem not in keys and path.read_bytes().startswith(_CALL.encode()):
            path.unlink()
