"""What the server and its workers say to each other, over a private pipe."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tdlab.arrays import Arrays
from tdlab.live.control import Pause, Play, Seek, Step
from tdlab.moment import Ending

if TYPE_CHECKING:
    from tdlab.sweeps.sample import Sample
    from tdlab.sweeps.tasks import Task


@dataclass(frozen=True)
class Kind:
    """What a worker is for."""

    # The module whose functions it runs.
    tasks: str
    # The environments that the operator has allowed.
    gym_ids: tuple[str, ...] = ()
    # Whether runs are waiting for it, because its pool has no other.
    is_first: bool = True
    # Such a worker gives way to the others, and sends frames only as fast as they are passed on.
    for_guests: bool = False


@dataclass(frozen=True)
class Open:
    """Load some of a run's seeds, paused."""

    job: int
    spec: dict[str, Any]
    seeds: range
    snapshot: Arrays | None
    # Whether these seeds are the ones on show, which have a scene and a past.
    is_shown: bool
    # The phase whose scene the server has already.
    known_phase: int | None = None
    # Makes it a replay, of the steps up to this one.
    until: int | None = None


@dataclass(frozen=True)
class Order:
    """Apply a command, and report back with the ticket."""

    job: int
    ticket: int
    command: Play | Pause | Step | Seek
    # What a seek may start from.
    snapshot: Arrays = field(default_factory=dict)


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


@dataclass(frozen=True)
class Errand:
    """Run a task of a sweep. `Close` cancels it."""

    job: int
    task: "Task"


@dataclass(frozen=True)
class PassedOn:
    """A batch of frames has gone out to its viewers."""

    job: int = 0


ToWorker = PassedOn | Open | Order | Watch | Saved | Close | Call | Errand


@dataclass(frozen=True)
class Ready:
    pass


@dataclass(frozen=True)
class Report:
    job: int
    steps: int
    clock: int
    ending: Ending | None
    # Those finished since the last report. A checkpoint has its columns even if there are none.
    episodes: Arrays | None
    # A moment's arrays; in a checkpoint, a whole snapshot.
    arrays: Arrays
    is_checkpoint: bool
    # Whether the checkpoint is worth keeping as a place to rewind to.
    is_mark: bool
    tickets: list[int]
    scene: bytes | None


@dataclass(frozen=True)
class Answer:
    job: int
    value: Any


@dataclass(frozen=True)
class UnderWay:
    """How many seeds of an errand are done, and what a network has to show so far."""

    job: int
    seeds: float
    sample: "Sample | None"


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


FromWorker = Report | Answer | UnderWay | Failed | Lost
