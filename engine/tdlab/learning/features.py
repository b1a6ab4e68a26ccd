"""Builds the features that a spec names, for a finite world's states or a simulator's space."""

from functools import lru_cache

import numpy as np
from scipy import sparse

from tdlab.arrays import Floats
from tdlab.learning import encoding
from tdlab.learning.encoding import Active, Basis, encoded
from tdlab.problem import AnyProblem, table_shape
from tdlab.spec.features import FEATURES, Aggregation, Features, Fourier, Matrix, Tiles, features_of
from tdlab.spec.tabular import Table
from tdlab.worlds.coordinates import cell_centres
from tdlab.worlds.features import active_count, count_of, matrix_rows, space_of
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.values import initial_values
from tdlab.worlds.world import World


def features_in(problem: AnyProblem) -> Features:
    features = features_of(problem.spec.agent)
    assert features
    return features


def basis_of(features: Features, world: World | Simulator) -> Basis:
    if isinstance(world, World):
        low, high = np.zeros(len(space_of(world).sizes)), 1.0
    else:
        low, high = np.array([(each.low, each.high) for each in world.picture.dimensions]).T.copy()
    kind, tiles, side, shifts = encoding.NUMBERED, 1, 1, np.zeros((len(low), 1))
    match features:
        case Aggregation():
            kind, tiles, side = encoding.TILES, features.groups, features.groups
        case Tiles(tilings=tilings):
            kind, tiles, side = encoding.TILES, features.tiles, features.tiles + 1
            # Steps of 1, 3, 5, … keep the tilings off the diagonal (Miller and Glanz, 1996).
            shifts = np.outer(2 * np.arange(len(low)) + 1, np.arange(tilings)) % tilings / tilings
        case Fourier():
            kind, side = encoding.FOURIER, features.order + 1
    sines = np.zeros(count_of(features, world) if kind == encoding.FOURIER else 0)
    return Basis(kind, low, 1 / (high - low), tiles, side, shifts, sines)


def _from_matrix(features: Matrix, world: World) -> Active:
    rows = np.array([row or [0.0] * features.count for row in matrix_rows(features, world)])
    first = np.argsort(rows == 0, axis=1, kind="stable")[:, : active_count(features, world)]
    return Active(
        first.astype(np.uint32, order="C"), np.take_along_axis(rows, first, axis=1).copy()
    )


@lru_cache(maxsize=4)
def _of_states(kind: str, written: str, world: World) -> Active:
    features, states = FEATURES[kind].model_validate_json(written), world.shape[0]
    if isinstance(features, Matrix):
        return _from_matrix(features, world)
    if kind == "one-hot":
        return Active(np.arange(states, dtype=np.uint32).reshape(-1, 1), np.ones((states, 1)))
    return encoded(basis_of(features, world), cell_centres(world))


def of_states(features: Features, world: World) -> Active:
    """Shared between runs, so callers must not change its arrays."""
    return _of_states(features.kind, features.model_dump_json(), world)


def as_matrix(active: Active, count: int) -> sparse.csr_array:
    rows, width = active.features.shape
    starts = np.arange(rows + 1) * width
    return sparse.csr_array(
        (active.amounts.ravel(), active.features.ravel(), starts), (rows, count)
    )


def initial_weights(problem: AnyProblem) -> Floats:
    """By feature and column. They give every state the spec's initial value."""
    agent, world, features = problem.spec.agent, problem.world, features_in(problem)
    assert isinstance(agent, Table)
    weights = np.zeros((count_of(features, world), table_shape(problem)[1]))
    if isinstance(features, Matrix):
        weights.T[:] = features.weights or 0
    elif isinstance(agent.initial_value, list):
        assert isinstance(world, World)
        weights[:] = np.nan_to_num(initial_values(world, agent), neginf=0)
    elif isinstance(features, Fourier):
        weights[0] = agent.initial_value
    else:
        weights[:] = agent.initial_value / active_count(features, world)
    return weights


def tile_boxes(basis: Basis, features: np.typing.NDArray[np.uint32]) -> Floats:
    """By tile and dimension, where it begins and ends, from 0 to 1."""
    dimensions, tilings = basis.shifts.shape
    tiling, *places = np.unravel_index(features, (tilings, *[basis.side] * dimensions))
    starts = np.array(places).T - basis.shifts.T[tiling]
    return np.asarray(np.clip(np.stack([starts, starts + 1], axis=-1) / basis.tiles, 0, 1))
