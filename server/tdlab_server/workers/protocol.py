"""What the server and its workers say to each other, over a private pipe."""

from dataclasses import dataclass
from typing import Any

from tdlab.arrays import Arrays
from tdlab.live.control import Pause, Play, Step
from tdlab.moment import Ending


@dataclass(frozen=True)
class Kind:
    """What a worker is for."""

    # The module whose functions it runs.
    tasks: str
    # The environments that the operator has allowed.
    gym_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Open:
    """Load some of a run's seeds, paused."""

    job: int
    spec: dict[str, Any]
    seeds: range
    snapshot: Arrays | None
    wants_scene: bool


@dataclass(frozen=True)
class Order:
    """Apply a command, and report back with the ticket."""

    job: int
    ticket: int
    command: Play | Pause | Step


@dataclass(frozen=True)
class Watch:
    job: int
    watched: bool


@dataclass(frozen=True)
class Saved:
    """A checkpoint has reached the store."""

    job: int


@dataclass(frozen=True)
class Close:
    job: int


@dataclass(frozen=True)
class Call:
    """Run a function of the worker's tasks module."""

    job: int
    function: str
    arguments: tuple[Any, ...]


ToWorker = Open | Order | Watch | Saved | Close | Call


@dataclass(frozen=True)
class Ready:
    pass


@dataclass(frozen=True)
class Report:
    job: int
    steps: int
    ending: Ending | None
    # Those finished since the last report.
    episodes: Arrays
    # A moment's arrays; in a checkpoint, a whole snapshot.
    arrays: Arrays
    is_checkpoint: bool
    tickets: list[int]
    scene: bytes | None


@dataclass(frozen=True)
class Answer:
    job: int
    value: Any


@dataclass(frozen=True)
class Failed:
    job: int
    error: Exception


@dataclass(frozen=True)
class Lost:
    """The worker died. It is the pool that says this, and whether it was busy with this job."""

    job: int
    blamed: bool
    exit_code: int | None


FromWorker = Report | Answer | Failed | Lost
