"""What is shown of weights: the weights themselves, and the states that a change of them moves."""

import math
from typing import Any

import numpy as np

from tdlab.arrays import Arrays, Floats, Ints
from tdlab.learning.encoding import Active
from tdlab.learning.features import as_matrix
from tdlab.learning.sampling import Indices

_MOST_SHOWN = 1000


def weights_shown(
    weights: Floats, column: int, features: Indices, amounts: Floats
) -> dict[str, Any]:
    """A part of `Linear`. Of many neighbouring weights, the largest stands for all."""
    width = math.ceil(len(weights) / _MOST_SHOWN)
    groups = np.pad(weights[:, column], (0, -len(weights) % width)).reshape(-1, width)
    largest = groups[np.arange(len(groups)), np.abs(groups).argmax(axis=1)]
    active = np.column_stack([features, amounts])[amounts != 0][:_MOST_SHOWN]
    with np.errstate(over="ignore"):
        return {
            "count": len(weights),
            "column": column,
            "weights": largest.astype(np.float32),
            "active": active.astype(np.float32),
        }


def footprint_arrays(
    active: Active,
    shape: tuple[int, ...],
    places: Ints,
    changes: Floats,
    state: int,
    values: Floats,
) -> Arrays:
    """How far these changes move each value, and how much of `state`'s features each state has."""
    features, change = as_matrix(active, shape[0]), np.zeros(shape)
    np.add.at(change, tuple(places), changes)
    own = np.bincount(active.features[state], active.amounts[state], shape[0])
    with np.errstate(all="ignore"):
        footprint = np.where(values == -np.inf, np.nan, features @ change)
        shared = features @ own / (own @ own)
        return {"footprint": footprint.astype(np.float32), "shared": shared.astype(np.float32)}
