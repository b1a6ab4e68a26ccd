"""What REST says of lessons. The page's types are generated from these."""

from typing import Any, Literal

from tdlab.live.messages import RunInfo
from tdlab.sweeps.messages import SweepInfo
from tdlab.worlds.pictures import Shape


class LessonLink(Shape):
    id: str
    title: str
    url: str


class LessonCard(Shape):
    id: str
    title: str
    topic: str
    summary: str
    """HTML."""
    steps: list[str]
    """Their titles."""
    picture: str | None
    """A data URL, if pictures were asked for and it has one."""
    equation: str | None
    """Its first, in TeX."""


class Playlist(Shape):
    id: str
    title: str
    summary: str
    lessons: list[str]


class Course(Shape):
    lessons: list[LessonCard]
    playlists: list[Playlist]
    faults: list[str]
    """Why files were left out. Only the owner is told."""


class StepSlider(Shape):
    name: str
    label: str
    symbol: str
    help: str
    values: list[Any]
    """Those that are recorded."""
    first: Any
    is_free: bool
    """Whether it may also stand between them."""
    is_whole: bool


class StepView(Shape):
    kind: Literal["run", "compare"]
    options: dict[str, str]
    """As in the address of an embed."""
    sliders: list[StepSlider]
    names: list[str]
    """Those of its runs, if two stand side by side."""
    is_slow: bool


class LessonStep(Shape):
    """Its texts are HTML, with the TeX of each formula in an element of the class `math`."""

    title: str
    text: str
    task: Literal["Predict", "Try"] | None
    question: str | None
    answer: str | None
    view: StepView | None


class LessonInfo(Shape):
    id: str
    title: str
    steps: list[LessonStep]


class Opened(Shape):
    """A step's runs, its sweep, or else a recording of them."""

    runs: list[RunInfo] = []
    sweep: SweepInfo | None = None
    recording: str | None = None
    is_kept: bool = False
    """Whether this is the stored result of a slow step."""
    request: dict[str, Any] | None = None
    """What makes the same run, or the same sweep."""
    lab_request: dict[str, Any] | None = None
    """A run to open in the Lab: for a sweep, the first seed of its first case."""
