"""The shapes of a scene: a run's world, method and exact values."""

from typing import Any, Literal

from tdlab.live.moment_shapes import Column, Values
from tdlab.spec.agent import Stage
from tdlab.spec.grid import Grid
from tdlab.worlds.pictures import Picture, Shape, SimulatedPicture


class Undefined(Shape):
    reason: str
    states: list[int]


class Truth(Values):
    curve: str
    """The series that measures the estimate against this."""
    symbol: str
    label: str
    greedy: list[int]
    """The policy's actions in each state, as bits."""
    undefined: list[Undefined]
    scale: list[float]
    """The least and greatest value that the agent can meet."""
    return_label: str
    expected_return: float | None
    """The policy's mean undiscounted return within the time limit."""


class Fit(Shape):
    """Values that the features can hold."""

    symbol: str
    label: str
    v: Column
    """Null where the agent never comes."""
    value_error: float | None


class FeatureInfo(Shape):
    title: str
    sums: list[str]
    """Each state's value in terms of the weights, where they are few."""
    distribution: Column
    """μ, by state. Empty in a simulated world."""
    fits: list[Fit]
    """The best fit and the TD fixed point. Empty if they are the truth, or too slow to find."""


class CodeLine(Shape):
    text: str
    depth: int
    stage: Stage | None
    """It is lit when the latest step did this."""


class Method(Shape):
    title: str
    equation: str
    worked: str
    improving: list[str] | None
    """The equation and its worked form for a step that improves the policy."""
    error_name: str
    pseudocode: list[CodeLine]
    in_view: list[str]
    """The settings that matter most."""
    evaluates: bool
    """Whether it is after the values of a fixed policy."""


class Change(Shape):
    step: int
    label: str


class Chart(Shape):
    title: str
    series: dict[str, str]
    """The curves that it draws, with their labels."""
    marks: str | None = None
    """A curve whose episodes above 0 are marked along the axis."""
    is_log: bool = False


class Scene(Shape):
    """What stays the same from one change of a run's settings or world to the next."""

    picture: Picture | SimulatedPicture
    states: list[str]
    actions: list[str]
    choices: list[str]
    """What `act` can choose."""
    unit: Literal["episode", "sweep"]
    settings: dict[str, Any]
    """The spec that is in force."""
    grid: Grid | None
    """The world, if it can be edited."""
    changes: list[Change]
    """Those of the whole run."""
    method: Method
    truths: list[Truth]
    features: FeatureInfo | None = None
    columns: list[str]
    """What is recorded of each episode."""
    charts: list[Chart]
    crowd: int
    """How many seeds are cheap enough to run behind it unasked."""
    is_handed: bool = False
    """Whether the values come from a learner of the user's own, of which no more is known."""
