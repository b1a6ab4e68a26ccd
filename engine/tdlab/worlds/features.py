"""Fits features to a world: which kinds it can take, their defaults, and how many they are."""

import math
from dataclasses import dataclass
from typing import Any

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.spec.features import FEATURES, Aggregation, Features, Fourier, Matrix, OneHot, Tiles
from tdlab.worlds.coordinates import lattice
from tdlab.worlds.pictures import ChainPicture
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.world import World

_FIELD = "agent.features"
# Defaults stay below this many features, where they can.
_USUAL_COUNT = {"aggregation": 5000, "tiles": 40_000, "fourier": 300}


@dataclass(frozen=True)
class Space:
    """Where a world's states lie."""

    # The states along each dimension; infinite where they are continuous.
    sizes: tuple[float, ...]
    kinds: tuple[str, ...]
    # Why it takes no other kinds.
    reason: str


def space_of(world: World | Simulator) -> Space:
    if isinstance(world, World):
        if sizes := lattice(world):
            return Space(sizes, tuple(FEATURES), "")
        kinds = "table", "one-hot", "aggregation", "matrix"
        return Space((world.shape[0],), kinds, "This world's states have no coordinates")
    if world.picture.has_frames:
        return Space((), (), "This world's observations are images")
    if world.n_states:
        return Space((world.n_states,), ("one-hot",), "This environment only numbers its states")
    continuous = (math.inf,) * world.shape[0]
    return Space(continuous, ("tiles", "aggregation", "fourier"), "This world is continuous")


def count_of(features: Features, world: World | Simulator) -> int:
    dimensions = len(space_of(world).sizes)
    match features:
        case Aggregation():
            return int(features.groups**dimensions)
        case Tiles():
            return int(features.tilings * (features.tiles + 1) ** dimensions)
        case Fourier():
            return int((features.order + 1) ** dimensions)
        case Matrix():
            return features.count
    return world.shape[0] if isinstance(world, World) else world.n_states


def active_count(features: Features, world: World | Simulator) -> int:
    """The most features of one state that are not 0."""
    if isinstance(features, Matrix):
        return max(sum(map(bool, row or ())) for row in features.rows)
    if isinstance(features, Fourier):
        return count_of(features, world)
    return features.tilings if isinstance(features, Tiles) else 1


def largest_square(features: Features, world: World | Simulator) -> float:
    """The largest xᵀx. A step size of its inverse moves a value right onto its target."""
    if isinstance(features, Matrix):
        return max(sum(each * each for each in row or ()) for row in features.rows)
    return active_count(features, world)


def completed(given: Features, world: World | Simulator, algorithm: str) -> Features:
    """Refuse a kind that the world cannot take, and fill in a resolution that suits it."""
    space = space_of(world)
    if given.kind not in space.kinds:
        if not space.kinds:
            cause = f"{space.reason}, of which {algorithm} can make no features."
            raise SpecError("agent.algorithm", cause, "Use dqn.")
        cause = f"{space.reason}, so it cannot have features of the kind {given.kind!r}."
        raise SpecError(_FIELD, cause, f"Use {' or '.join(space.kinds)}.")
    longest, dimensions = max(space.sizes), len(space.sizes)
    shortest = min((size for size in space.sizes if size > 1), default=1)
    side = (_USUAL_COUNT.get(given.kind, 1) / getattr(given, "tilings", 1)) ** (1 / dimensions)
    usual: dict[str, Any] = {
        "groups": min(10, max(2, int(side)), -(-longest // 2) if longest < 20 else 10, shortest),
        "tiles": min(8, max(1, int(side) - 1), max(2, longest / 2)),
        "order": min(5, max(1, int(side) - 1), max(1, longest - 1)),
    }
    fields = {name: int(usual[name]) for name in usual.keys() & given.fields()}
    return given.model_copy(
        update={n: v for n, v in fields.items() if n not in given.model_fields_set}
    )


def _many(count: int) -> str:
    return f"{count:,}" if count < 10**15 else f"about 10^{round(math.log10(count))}"


def _check_rows(features: Matrix, world: World) -> None:
    states, rows = world.shape[0], matrix_rows(features, world)
    if len(rows) != states:
        cause = f"It has {len(rows):,} rows, and this world has {states:,} states."
        fix = "Give a row for each state, with null for walls and terminals."
        raise SpecError(f"{_FIELD}.rows", cause, fix)
    for state, row in enumerate(rows):
        if row is None and world.playable[state]:
            cause = f"State {state:,}, {world.state_names[state]}, has no features."
            raise SpecError(f"{_FIELD}.rows", cause, "Give it a row.")


def matrix_rows(features: Matrix, world: World) -> list[list[float] | None]:
    """A chain's two ends may be left out."""
    lacks_ends = (
        isinstance(world.picture, ChainPicture) and len(features.rows) == world.shape[0] - 2
    )
    return [None, *features.rows, None] if lacks_ends else features.rows


def check_fit(features: Features, world: World | Simulator, columns: int) -> None:
    """Refuse features that do not match the world, or would take too much memory."""
    if isinstance(features, Matrix) and isinstance(world, World):
        _check_rows(features, world)
    sizes = space_of(world).sizes
    if isinstance(features, Aggregation) and features.groups > max(sizes):
        cause = f"There are {features.groups:,} groups for a row of {max(sizes):,} states."
        raise SpecError(f"{_FIELD}.groups", cause, f"Use at most {max(sizes):,}.")
    states, active = len(world.state_names), active_count(features, world)
    where = f"In {len(sizes)} dimension{'s' * (len(sizes) > 1)} these features"
    for what, found, limit in (
        ("need {} weights", columns * count_of(features, world), limits.WEIGHTS),
        ("have {} active at once", active, limits.ACTIVE_FEATURES),
        ("have {} active over all states", active * states, limits.FEATURE_ENTRIES),
    ):
        if found > limit:
            cause = f"{where} {what.format(_many(found))}, and the most is {limit:,}."
            raise SpecError(_FIELD, cause, "Use coarser features, or dqn.")


def description(features: Features, world: World | Simulator) -> str:
    def across(side: int) -> str:
        dimensions = len(space_of(world).sizes)
        return "×".join([str(side)] * dimensions) if dimensions < 4 else f"{side} a side"

    match features:
        case Aggregation():
            return f"{across(features.groups)} group{'s' * (features.groups > 1)}"
        case Tiles():
            plural = "s" * (features.tilings > 1)
            return f"{features.tilings} tiling{plural} of {across(features.tiles)}"
        case Fourier():
            return f"Fourier, order {features.order}"
    return "one-hot" if isinstance(features, OneHot) else "a given matrix"
