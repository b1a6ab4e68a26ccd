"""Turns a point of a world's space into its active features (sections 9.3 and 9.5)."""

from typing import NamedTuple

import numpy as np

from tdlab.arrays import Floats
from tdlab.jit import inlined, kernel
from tdlab.learning.sampling import Indices, index

# Aggregation is one tiling with no shift. A numbered state comes as a one-hot point.
TILES, FOURIER, NUMBERED = range(3)
# With their number as a constant, the compiler unrolls the loops over the tilings.
USUAL_TILINGS = 8
_ALMOST_ONE = 1 - 2.0**-30


class Active(NamedTuple):
    """By state, the features that are not 0 and their amounts. Short rows are filled with 0."""

    features: Indices
    amounts: Floats


class Basis(NamedTuple):
    kind: int
    # By dimension. A point outside the range counts as on its edge.
    low: Floats
    scale: Floats
    # The tiles that span a dimension, and the features along it.
    tiles: int
    side: int
    # By dimension and tiling, in tiles.
    shifts: Floats
    sines: Floats


@inlined
def _share(basis: Basis, points: Floats, row: int, dimension: int) -> float:
    share: float = (points[row, dimension] - basis.low[dimension]) * basis.scale[dimension]
    # Written so that NaN, too, lands inside.
    return min(share, _ALMOST_ONE) if share > 0 else 0.0


@inlined
def _tiles(basis: Basis, points: Floats, row: int, active: Active, tilings: int) -> None:
    features = active.features
    for tiling in range(tilings):
        features[row, tiling] = tiling
    for dimension in range(len(basis.low)):
        place = _share(basis, points, row, dimension) * basis.tiles
        for tiling in range(tilings):
            tile = index(int(place + basis.shifts[dimension, tiling]))
            features[row, tiling] = features[row, tiling] * index(basis.side) + tile


@inlined
def _cosines(basis: Basis, points: Floats, row: int, active: Active) -> None:
    """cos(π cᵀs) for every c. One more half wave turns an earlier angle by π s."""
    cosines, sines, count = active.amounts, basis.sines, 1
    cosines[row, 0], sines[0] = 1.0, 0.0
    for dimension in range(len(basis.low) - 1, -1, -1):
        angle = np.pi * _share(basis, points, row, dimension)
        cos, sin = np.cos(angle), np.sin(angle)
        for earlier in range(count * (basis.side - 1)):
            x, y = cosines[row, earlier], sines[earlier]
            later = index(earlier + count)
            cosines[row, later], sines[later] = x * cos - y * sin, x * sin + y * cos
        count *= basis.side


@inlined
def encode(basis: Basis, points: Floats, row: int, active: Active) -> None:
    """It writes only what depends on the point: `blank_rows` has done the rest."""
    if basis.kind == TILES and basis.shifts.shape[1] == USUAL_TILINGS:
        _tiles(basis, points, row, active, USUAL_TILINGS)
    elif basis.kind == TILES:
        _tiles(basis, points, row, active, basis.shifts.shape[1])
    elif basis.kind == FOURIER:
        _cosines(basis, points, row, active)
    else:
        for dimension in range(len(basis.low)):
            if points[row, dimension] == 1:
                active.features[row, 0] = dimension


def blank_rows(basis: Basis, rows: int) -> Active:
    width = len(basis.sines) if basis.kind == FOURIER else basis.shifts.shape[1]
    return Active(np.tile(np.arange(width, dtype=np.uint32), (rows, 1)), np.ones((rows, width)))


@kernel
def _encode_all(basis: Basis, points: Floats, active: Active) -> None:
    for row in range(len(points)):
        encode(basis, points, index(row), active)


def encoded(basis: Basis, points: Floats) -> Active:
    active = blank_rows(basis, len(points))
    _encode_all(basis, np.array(points, np.float64, order="C"), active)
    return active
