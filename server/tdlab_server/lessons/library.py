"""The lessons that there are: ours, then a teacher's. A file that has changed is read again."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from tdlab import limits
from tdlab.errors import SpecError, quote, suggest
from tdlab.spec.base import Model
from tdlab_server.lessons.blocks import LineError, read_block
from tdlab_server.lessons.lesson import Lesson
from tdlab_server.lessons.messages import Course, Playlist
from tdlab_server.lessons.pictures import Images
from tdlab_server.lessons.reading import read_lesson
from tdlab_server.refusals import NotFound

OURS = Path(__file__).parent / "course"


class _Listed(Model):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    title: str = Field(min_length=1, max_length=200)
    summary: str = ""
    lessons: list[str] = Field(min_length=1)


@dataclass
class Shelf:
    """The library as it stands at one time."""

    lessons: dict[str, Lesson] = field(default_factory=dict)
    playlists: dict[str, Playlist] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def lesson(self, lesson_id: str) -> Lesson:
        if lesson_id not in self.lessons:
            cause = f"There is no lesson {quote(lesson_id)}."
            raise NotFound("id", cause, "The index lists them, and any file that has a fault.")
        return self.lessons[lesson_id]

    def narrowed(self, names: Sequence[str]) -> "Shelf":
        """Only the lessons and the playlists that are named."""
        for name in set(names) - (known := self.playlists | self.lessons).keys():
            raise SpecError(
                "", f"There is no lesson or playlist {quote(name)}.", suggest(name, known)
            )
        playlists = {name: each for name, each in self.playlists.items() if name in names}
        wanted = {*names, *(name for each in playlists.values() for name in each.lessons)}
        lessons = {name: each for name, each in self.lessons.items() if name in wanted}
        return Shelf(lessons, playlists, self.faults)

    def course(self, with_pictures: bool) -> Course:
        cards = [lesson.card for lesson in self.lessons.values()]
        bare = [card.model_copy(update={"picture": None}) for card in cards]
        playlists = list(self.playlists.values())
        return Course(lessons=cards if with_pictures else bare, playlists=playlists, faults=[])


def lesson_id(stem: str) -> str:
    """A number at the front only gives the order: `04 TD maze` is `td-maze`."""
    words = re.findall(r"[^\W_]+", stem.casefold())
    return "-".join(words[1:] if words[1:] and words[0].isdecimal() else words)


def _in_order(path: Path) -> list[str]:
    return [part.zfill(20) for part in re.split(r"(\d+)", path.name.casefold())]


def _is_lesson(path: Path) -> bool:
    is_aside = path.name.startswith((".", "_", "~")) or path.stem.casefold() == "readme"
    return path.suffix.lower() in (".md", ".markdown") and not is_aside


def _text_of(path: Path) -> str:
    if path.stat().st_size > limits.LESSON_BYTES:
        raise LineError(1, f"The file is too large. Keep it under {limits.LESSON_BYTES:,} bytes.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LineError(line, "This is not UTF-8 text. Save the file as UTF-8.") from None


@contextmanager
def _noting_faults(path: Path, shelf: Shelf) -> Iterator[None]:
    try:
        yield
    except LineError as error:
        shelf.faults.append(f"{path}, line {error.line}: {error}")
    except OSError as error:
        shelf.faults.append(f"{path}: {error.strerror}.")


def _add_playlists(given: Any, shelf: Shelf) -> None:
    """A lesson that is not there is passed over, so that the rest can still be taught."""
    if not isinstance(given, dict):
        raise SpecError("", "This is not a set of playlists.", "Give each a name and a colon.")
    faults = []
    for name, fields in given.items():
        try:
            listed = _Listed.parse(fields)
        except SpecError as error:
            faults.append(error.inside(name))
            continue
        ids: list[str] = []
        for at, written in enumerate(listed.lessons):
            each = lesson_id(re.sub(r"\.(md|markdown)$", "", written, flags=re.IGNORECASE))
            if each in shelf.lessons and each not in ids:
                ids.append(each)
                continue
            cause = (
                f"The lesson {quote(written)} is {'listed twice' if each in ids else 'not there'}."
            )
            fix = "Remove one." if each in ids else suggest(each, shelf.lessons)
            faults.append(SpecError(f"{name}.lessons.{at}", cause, fix))
        if ids:
            shelf.playlists[name] = Playlist(id=name, **vars(listed) | {"lessons": ids})
    if faults:
        raise faults[0]


class Library:
    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self._folders = [OURS, *folders]
        self._read: dict[Path, tuple[str, Images, Lesson]] = {}
        self._lock = threading.Lock()

    def shelf(self) -> Shelf:
        """This reads files, so a server calls it on a thread."""
        shelf = Shelf()
        with self._lock:
            for folder in self._folders:
                with _noting_faults(folder, shelf):
                    self._add_folder(folder, shelf)
        return shelf

    def _add_folder(self, folder: Path, shelf: Shelf) -> None:
        """A lesson or a playlist takes the place of an earlier folder's with the same name."""
        taken: dict[str, Path] = {}
        paths = sorted(folder.iterdir(), key=_in_order)
        for path in filter(_is_lesson, paths):
            with _noting_faults(path, shelf):
                name = lesson_id(path.stem)
                if not name:
                    raise LineError(1, "Its name has no letter or digit. Rename the file.")
                if (twin := taken.setdefault(name, path)) != path:
                    raise LineError(1, f"Its address would be that of {twin.name}. Rename one.")
                shelf.lessons[name] = self._lesson(name, path)
        for path in paths:
            if path.name.lower() in ("playlists.yaml", "playlists.yml"):
                with _noting_faults(path, shelf):
                    read_block(_text_of(path), 1, partial(_add_playlists, shelf=shelf))
        if not taken:
            shelf.faults.append(f"{folder}: It has no lessons. Their names end in .md.")

    def _lesson(self, name: str, path: Path) -> Lesson:
        text, known = _text_of(path), self._read.get(path)
        if not known or known[0] != text or known[1].have_changed:
            # Checking every spec takes seconds, and the tests do that for ours.
            is_theirs, images = path.parent != OURS, Images(path.parent)
            self._read[path] = text, images, read_lesson(name, text, images, checks_specs=is_theirs)
        return self._read[path][2]
