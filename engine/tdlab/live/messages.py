"""Everything that a viewer is sent or may send. The page's types are generated from these.

Large parts are encoded straight from arrays; the tests check them against these shapes.
"""

from typing import Any, Literal, get_args

from pydantic import ConfigDict, Field

from tdlab.spec.agent import Stage
from tdlab.spec.base import Model
from tdlab.spec.grid import Grid
from tdlab.worlds.pictures import Outcome, Picture, Shape, SimulatedPicture

PROTOCOL = 3

Status = Literal["queued", "running", "paused", "finished", "stopped", "diverged", "failed"]
PublicPart = Literal["step", "status", "values", "td_error", "returns"]
Part = Literal[
    PublicPart,
    "visits",
    "greedy",
    "halves",
    "latest",
    "curves",
    "progress",
    "scene",
    "network",
    "linear",
    "footprint",
]
PUBLIC_PARTS: tuple[Part, ...] = get_args(PublicPart)

Column = list[float | None]
Table = list[Column | None]


class Progress(Shape):
    steps: int
    """Steps taken, summed over the seeds."""
    episodes: int
    """Episodes finished, summed over the seeds."""
    seeds_done: int
    reached: int
    """The latest step of the first seed. An earlier one may be on show."""
    speed: float | None
    """Steps a second; null is flat out."""
    message: str | None
    """Why the run is waiting, or why it ended early."""


class RunInfo(Progress):
    id: str
    url: str
    """The page on which the run can be watched."""
    name: str | None
    created: str
    kept: bool
    """Whether it is stored."""
    status: Status
    device: str
    spec: dict[str, Any]
    """The spec with every default filled in, and its interventions."""
    request: dict[str, Any]
    """The spec as it was given."""
    restart: dict[str, Any]
    """A request that begins with the settings and world that this run has come to."""
    step: int
    """The step on show."""
    controls: list[str]
    parent: str | None
    """The run that it was forked from."""
    forked_at: int | None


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


class History(Shape):
    """One state through a run, at evenly spaced steps."""

    step: list[int]
    v: Column
    q: list[Column] | None
    """By point and action."""
    visits: list[int]
    outcomes: list[Outcome]
    """In the world that is on show."""


class Network(Shape):
    """The insides of DQN. A move is shown as its observation followed by its action."""

    filled: int
    capacity: int
    newest: int
    """The slot of the buffer that was written last."""
    slots: list[int]
    """Where in the buffer the minibatch came from."""
    remembered: list[list[float]]
    """A few hundred of the buffer's moves, evenly spaced."""
    minibatch: list[list[float]]
    observation: list[float]
    target_q: Table | None
    """The target network's counterpart of `values.q`."""
    image: str | None
    """The environment's own rendering, as a data URL; left out at speed."""
    frames: list[str]
    """The stacked frames that the network reads, oldest first."""
    minibatch_frames: list[str]


class Linear(Shape):
    """The weights of features. The state that it speaks of is the one updated last."""

    count: int
    """How many features there are."""
    column: int
    """The action whose weights these are; 0 for V."""
    weights: Column
    """Where there are over 1,000, the largest of each few."""
    active: list[list[float]]
    """The number and the amount of each of the state's features that is not 0."""
    boxes: list[list[list[float]]]
    """Its tiles or its bin: by dimension, where each begins and ends, from 0 to 1."""
    observation: list[float]
    path: list[list[float]]
    """The latest observations of this episode, oldest first."""
    image: str | None


class Footprint(Shape):
    change: Table
    """How far the latest update moved each value."""
    shared: Column | None
    """Each state's x(s)ᵀx(S) / x(S)ᵀx(S), where S was updated last. Null for a network."""


class Shot(Shape):
    observation: list[float]
    action: int
    q: Column
    target_q: Column | None
    score: float
    """The return so far."""
    image: str | None
    frames: list[str]


class Film(Shape):
    """One greedy episode of the weights as they are now, or the first 500 steps of it."""

    shots: list[Shot]
    ended: bool


class Surface(Shape):
    v: Column
    action: list[int]


class ValueMap(Shape):
    """Max Q and its action over two dimensions, row by row from the top left."""

    side: int
    online: Surface
    target: Surface | None
    footprint: Surface | None
    """How far the latest update moved the values, on a slice through the state that it was for."""
    shared: Column | None
    """On that slice, as in `Footprint`."""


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


class Parts(Shape):
    """A viewer gets the parts that it asked for. They show the run's first seed."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    step: int | None = None
    status: Status | None = None
    values: Values | None = None
    td_error: TdError | None = None
    returns: Column | None = None
    """The returns of the episodes that this viewer has not been sent yet."""
    first_episode: int | None = None
    """The number, from 1, of the episode that `returns` starts with."""
    visits: list[list[int]] | None = None
    """How often each value has been updated."""
    greedy: list[int] | None = None
    """The best actions in each state, as bits; found before rounding."""
    halves: list[Table] | None = None
    """Double Q-learning's two tables."""
    latest: Latest | None = None
    network: Network | None = None
    linear: Linear | None = None
    footprint: Footprint | None = None
    curves: Curves | None = None
    """Left out when unchanged."""
    progress: Progress | None = None
    scene: Scene | None = None
    """Left out when unchanged."""


class Snapshot(Parts):
    type: Literal["snapshot"]
    protocol: int
    run: RunInfo


class Frame(Parts):
    type: Literal["frame"]


class End(Shape):
    type: Literal["end"]
    status: Status
    run: RunInfo


class Refusal(Shape):
    """What went wrong: the body of every 4xx reply, and the last message of a refused stream."""

    type: Literal["error"] = "error"
    field: str
    cause: str
    fix: str
    detail: str
    """Field, cause and fix as one line."""


ServerMessage = Snapshot | Frame | End | Refusal


class ClientMessage(Model):
    """`ack` says that a frame has been drawn, and `subscribe` replaces the list of parts.

    `auth` counts only as the first message.
    """

    type: Literal["ack", "subscribe", "auth"]
    token: str | None = None
    parts: list[Part] = Field(default=list(PUBLIC_PARTS), max_length=100)
