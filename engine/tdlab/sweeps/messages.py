"""What REST says of a sweep. The page's types are generated from these."""

from typing import Any

from tdlab.live.messages import Status
from tdlab.live.moment_shapes import Column
from tdlab.sweeps.plan import Axis
from tdlab.worlds.pictures import Shape


class Outline(Shape):
    variants: list[str]
    axes: list[Axis]
    specs: list[dict[str, Any]]
    """Each variant's first case, with every default filled in."""
    seeds: int
    """Summed over the cases."""


class SweepInfo(Outline):
    id: str
    url: str
    name: str | None
    created: str
    kept: bool
    status: Status
    message: str | None
    request: dict[str, Any]
    seeds_done: int
    progress: float
    """From 0 to 1, counting the seeds that are under way in part."""
    steps: int
    episodes: int


class SweepPage(Shape):
    sweeps: list[SweepInfo]
    next: int | None
    """Pass this as `before` for older sweeps; null on the last page."""


class CaseInfo(Shape):
    label: str
    request: dict[str, Any]
    spec: dict[str, Any]


class Entry(Shape):
    case: int
    label: str
    seeds: int
    """How many are in so far."""
    diverged: int
    optimum: float | None
    """The exact policy's mean return, where the series is a return."""
    optimum_label: str


class CaseCurve(Entry):
    series: str
    x: list[float]
    """The middle of each bucket."""
    y: Column
    low: Column
    high: Column
    min: Column
    """The least of the centre in each bucket, before smoothing."""
    max: Column
    width: int
    """The episodes or steps in a bucket."""
    end: int
    """The last x of the whole curve."""
    is_cut: bool
    """Whether it ends with its shortest seed, though others went on."""


class Report(Shape):
    status: Status
    progress: float
    message: str | None
    offered: dict[str, str]
    """The series that there are, with their titles."""


class CurveReport(Report):
    curves: list[CaseCurve]
    caption: str
    """What the lines and bands are."""


class Score(Shape):
    value: float | None
    """The mean or median of the seeds' scores; null if any of them diverged."""
    low: float | None
    """Its 95% confidence interval."""
    high: float | None
    best: int | None
    """A seed."""
    median: int | None
    worst: int | None


class CaseResult(Entry):
    place: list[int]
    """Its variant, and its place on each axis."""
    final: Score
    """Each seed's score is its mean over the last tenth of its episodes."""
    all: Score


class ResultReport(Report):
    results: list[CaseResult]
