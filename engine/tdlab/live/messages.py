"""The messages that a viewer is sent or may send. The page's types are generated from these.

Large parts are encoded straight from arrays; the tests check them against these shapes.
"""

from typing import Any, Literal, get_args

from pydantic import ConfigDict, Field

from tdlab.live.moment_shapes import Column, Curves, Latest, Table, TdError, Values
from tdlab.live.scene_shapes import Scene
from tdlab.live.weight_shapes import Footprint, Linear, Network
from tdlab.spec.base import Model
from tdlab.worlds.pictures import Shape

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

    `ping` is answered with `pong`, and `auth` counts only as the first message.
    """

    type: Literal["ack", "subscribe", "ping", "auth"]
    token: str | None = None
    parts: list[Part] = Field(default=list(PUBLIC_PARTS), max_length=100)
