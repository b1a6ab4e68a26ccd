"""Everything that a viewer is sent or may send. The page's types are generated from these.

Large parts are encoded straight from arrays; the tests check them against these shapes.
"""

from typing import Any, Literal, get_args

from pydantic import ConfigDict, Field

from tdlab.spec.base import Model
from tdlab.worlds.pictures import Picture, Shape, SimulatedPicture

PROTOCOL = 1

Status = Literal["queued", "running", "paused", "finished", "stopped", "diverged", "failed"]
PublicPart = Literal["step", "status", "values", "td_error", "returns"]
Part = Literal[PublicPart, "visits", "greedy", "latest", "curves", "progress", "scene", "network"]
PUBLIC_PARTS: tuple[Part, ...] = get_args(PublicPart)

Column = list[float | None]
Table = list[Column | None]


class Progress(Shape):
    steps: int
    """Steps taken, summed over the seeds."""
    episodes: int
    """Episodes finished, summed over the seeds."""
    seeds_done: int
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
    """The spec with every default filled in."""
    request: dict[str, Any]
    """The spec as it was given."""


class Values(Shape):
    v: Column
    """By state; null for walls. For control methods it is max Q."""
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
    draw: float | None
    """The random number that was compared with ε; null under a fixed policy."""
    epsilon: float | None
    ties: int
    """How many actions were equally best; 0 if the action was not chosen greedily."""


class Update(Shape):
    step: int
    state: int
    column: int
    """The action whose value changed; 0 for V."""
    reward: float
    next_state: int
    """With `reward`, of the move that was learned from. DQN draws that from its buffer."""
    old: float | None
    new: float | None
    alpha: float
    target: float | None
    next_value: float | None
    """What the next state counted for; null where the target is a whole return."""
    next_action: int | None


class Latest(Shape):
    state: int
    """Where the next move starts."""
    episode: int
    """The number of finished episodes."""
    move: Move | None
    update: Update | None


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
    """One greedy episode of the network as it is now, or the first 500 steps of it."""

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


class Method(Shape):
    title: str
    equation: str
    worked: str
    error_name: str


class Chart(Shape):
    title: str
    series: dict[str, str]
    """The curves that it draws, with their labels."""
    marks: str | None = None
    """A curve whose episodes above 0 are marked along the axis."""


class Scene(Shape):
    """What stays the same throughout a run."""

    picture: Picture | SimulatedPicture
    states: list[str]
    actions: list[str]
    gamma: float
    method: Method
    truths: list[Truth]
    columns: list[str]
    """What is recorded of each episode."""
    charts: list[Chart]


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
    latest: Latest | None = None
    network: Network | None = None
    curves: Curves | None = None
    """Left out when unchanged."""
    progress: Progress | None = None
    scene: Scene | None = None
    """Sent once."""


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
    """`ack` says that a frame has been drawn; `subscribe` replaces the list of parts."""

    type: Literal["ack", "subscribe"]
    parts: list[Part] = Field(default=list(PUBLIC_PARTS), max_length=100)
