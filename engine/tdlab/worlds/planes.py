"""Slices of a simulated world's space, over which values are mapped."""

from typing import Any

import numpy as np

from tdlab.arrays import Floats
from tdlab.errors import SpecError
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.world import World

LONGEST_FILM = 500


def plane(
    world: World | Simulator, x: int, y: int, side: int, through: Floats | None = None
) -> Floats:
    """Points row by row from the top left. Other dimensions are as in `through`, or at rest."""
    dimensions = world.picture.dimensions if isinstance(world, Simulator) else []
    if not dimensions:
        cause = "This world's observations are not a list of numbers."
        raise SpecError("id", cause, "Ask for its values or a film instead.")
    for field, chosen in {"x": x, "y": y}.items():
        if chosen >= len(dimensions):
            cause = f"An observation has no dimension {chosen}."
            raise SpecError(field, cause, f"Use a number from 0 to {len(dimensions) - 1}.")
    low, high, rest = np.array([(each.low, each.high, each.rest) for each in dimensions]).T
    points = np.tile(rest if through is None else through, (side, side, 1))
    centres = low + (np.arange(side)[:, None] + 0.5) / side * (high - low)
    points[..., y], points[..., x] = centres[::-1, y, None], centres[:, x]
    return points.reshape(side * side, -1)


def surface(values: Floats, by_size: bool = False) -> dict[str, Any]:
    """Each point's greatest value, or the furthest from 0, as a `weight_shapes.Surface`."""
    action = (np.abs(values) if by_size else values).argmax(axis=1)
    with np.errstate(over="ignore"):
        return {"v": values[np.arange(len(values)), action].astype(np.float32), "action": action}
