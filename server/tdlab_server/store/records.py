"""What the store holds, and how arrays become bytes."""

import io
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tdlab.arrays import Arrays
from tdlab.live.messages import Status
from tdlab.moment import Ending

ShareKind = Literal["run", "sweep", "overlay", "lesson", "class", "homework"]


@dataclass(frozen=True)
class RunRecord:
    id: str
    created: str
    # Both are JSON.
    request: str
    spec: str
    replay_version: int
    status: Status
    device: str
    name: str | None = None
    message: str | None = None
    speed: float | None = None
    parent: str | None = None
    forked_at: int | None = None


@dataclass(frozen=True)
class PartRecord:
    """How far a range of seeds has come."""

    first_seed: int
    seeds: int
    steps: int = 0
    episodes: int = 0
    # The most episodes that any one of its seeds has finished.
    longest: int = 0
    ending: Ending | None = None
    # The steps of the seed that it is on.
    clock: int = 0


@dataclass(frozen=True)
class SweepRecord:
    id: str
    created: str
    # Both are JSON.
    request: str
    outline: str
    replay_version: int
    status: Status
    name: str | None = None
    message: str | None = None


@dataclass(frozen=True)
class PieceRecord:
    """Some finished seeds of one case of a sweep."""

    case_number: int
    first_seed: int
    seeds: int
    steps: int
    episodes: int
    # Those of its columns, with spaces between.
    names: str


@dataclass(frozen=True)
class ShareRecord:
    id: str
    token: str
    created: str
    kind: ShareKind
    title: str | None
    # Ids, with spaces between.
    targets: str
    # JSON.
    spec: str
    allows_heavy: bool


StoredSweep = tuple[SweepRecord, list[PieceRecord]]
StoredRun = tuple[RunRecord, list[PartRecord]]


def pack(arrays: Arrays) -> memoryview:
    """The names and then each array, in NumPy's .npy format. Nothing is pickled."""
    packed = io.BytesIO()
    for array in (np.array(list(arrays)), *arrays.values()):
        np.save(packed, array, allow_pickle=False)
    return packed.getbuffer()


def unpack(blob: bytes) -> Arrays:
    packed = io.BytesIO(blob)
    return {name: np.load(packed) for name in np.load(packed).tolist()}
