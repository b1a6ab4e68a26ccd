"""The shapes of a moment's values and latest step, and of the curves up to it."""

from typing import Literal

from pydantic import ConfigDict

from tdlab.worlds.pictures import Outcome, Shape

Column = list[float | None]
Table = list[Column | None]


class Values(Shape):
    v: Column
    """By state; null for walls. For control methods it is max Q, or Σ π Q for a fixed π."""
    q: Table | None
    """By state and action; null for prediction methods."""


class TdError(Shape):
    latest: float | None
    table: Table
    """The last error of each value, by state and action (one column for V); null before any."""


class Move(Shape):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool
    by: Literal["epsilon", "policy", "softmax", "first", "hand"]
    """How the action was chosen. An exploring start's is "first"."""
    draw: float | None
    """The random number that was compared with ε, or the chance that softmax gave the action."""
    epsilon: float | None
    """Or softmax's temperature."""
    ties: int
    """How many actions were equally best; 0 if the action was not chosen greedily."""


class Update(Shape):
    step: int
    state: int
    column: int
    """The action whose value changed; 0 for V."""
    reward: float
    """The discounted sum of the target's rewards."""
    discount: float
    """γ, or γⁿ after n rewards."""
    next_state: int
    """The state that the target ends in."""
    old: float | None
    new: float | None
    alpha: float
    target: float | None
    next_value: float | None
    """What the next state counted for; null where the target is a whole return."""
    next_action: int | None
    trace: float
    """The value's own trace. With features it is zᵀx, or xᵀx without traces."""
    ratio: float | None = None
    """The importance ratio π / b."""
    target_after: float | None = None
    """With features, the same target under the new weights."""
    half: int | None
    """Which of Double Q-learning's tables it changed: 1 or 2."""


class Backup(Shape):
    """A step of dynamic programming."""

    kind: Literal["evaluate", "improve", "maximise"]
    state: int
    old: float
    new: float
    """For an improvement, which changes no value, what the best action is worth."""
    action: int
    """The first best action."""
    worths: Column
    chances: list[float]
    outcomes: list[Outcome]
    next_values: list[float]
    """What each outcome's next state counted for."""
    ends_sweep: bool


class Latest(Shape):
    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    state: int
    """Where the next move starts."""
    episode: int
    """The number of finished episodes."""
    move: Move | None
    update: Update | None
    backup: Backup | None = None
    trail: list[int] = []
    """The states of the moves that wait for their update, or have just had it, oldest first."""
    traces: list[list[float]] = []
    """State, column and size of the newest live traces."""
    planned: list[list[int]] = []
    """State, action and next state of Dyna's latest planning updates."""


class Policies(Shape):
    """One state's chances of each action, where a policy is fixed."""

    target: list[float] | None
    """Of the policy whose values are learned. Null for control."""
    behaviour: list[float] | None
    """Null where it explores by its values."""
    is_on_policy: bool
    """Whether control learns the values of its exploring policy, and not of the greedy one."""


class Moves(Shape):
    """Steps in a row of the first seed."""

    first: int
    """The number of the first, counted from 1."""
    episode: list[int]
    state: list[int]
    action: list[int]
    reward: list[float]
    next_state: list[int]
    terminated: list[bool]


class StepSizeSums(Shape):
    """What a schedule's first n step sizes add up to."""

    n: list[int]
    sum: list[float]
    squares: list[float]


class History(Shape):
    """One state through a run, at evenly spaced steps."""

    step: list[int]
    v: Column
    q: list[Column] | None
    """By point and action."""
    visits: list[int]
    outcomes: list[Outcome]
    """In the world that is on show."""
    policies: Policies | None


class Series(Shape):
    mean: Column
    min: Column
    max: Column


class Curves(Shape):
    width: int
    """Episodes a bucket."""
    episode: list[float]
    """The middle of each bucket."""
    count: list[int]
    """How many episodes each bucket holds, over all its seeds."""
    series: dict[str, Series]
