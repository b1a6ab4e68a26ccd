"""The shapes of what only a run with features or a network shows."""

from tdlab.live.moment_shapes import Column, Table
from tdlab.worlds.pictures import Shape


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
