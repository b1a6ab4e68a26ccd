"""Turns a world into what the kernel draws its moves from."""

from functools import lru_cache

import numpy as np

from tdlab.arrays import Floats, Ints
from tdlab.learning.points import row_after
from tdlab.learning.records import ROWS, Dynamics
from tdlab.learning.sampling import make_lottery, row_lottery
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.world import Outcomes, World


def _from_row_to_row(actions: int) -> Outcomes:
    """All that the kernel draws in a continuous world is the row for the next point."""
    pairs = np.arange(ROWS * actions)
    rows = np.repeat([row_after(row) for row in range(ROWS)], actions)
    return Outcomes(pairs, np.ones(len(pairs)), rows, np.zeros(len(pairs)), pairs < 0)


def _leaders(pair: Ints, columns: list[Floats], shape: tuple[int, int]) -> Ints:
    """For each state and action, where the run of states begins in which it does the same."""
    sizes = np.bincount(pair, minlength=shape[0] * shape[1])
    earlier, first = np.maximum(pair - shape[1], 0), np.cumsum(sizes) - sizes
    twin = np.minimum(np.arange(len(pair)) - first[pair] + first[earlier], len(pair) - 1)
    differs = (pair < shape[1]) | (sizes[pair] != sizes[earlier])
    for column in columns:
        differs |= column != column[twin]
    leads = (np.bincount(pair, differs, len(sizes)) > 0) | (sizes == 0)
    return np.maximum.accumulate((np.arange(len(sizes)) * leads).reshape(shape)).ravel()


@lru_cache(maxsize=4)
def dynamics_of(world: World | Simulator) -> Dynamics:
    """Neighbours whose outcomes differ only by a shift share them, so that they fit the cache."""
    actions, noise = len(world.action_names), np.zeros(0)
    if isinstance(world, World):
        outcomes, start, shape = world.outcomes, world.start, world.shape
        noise = noise if world.noise is None else world.noise
    else:
        outcomes, start, shape = _from_row_to_row(actions), np.ones(1), (ROWS, actions)
    pair, probability, next_state, reward, terminated = outcomes
    offset = next_state - pair // actions
    columns = [probability, offset, reward, terminated, *[noise] * bool(len(noise))]
    leaders = _leaders(pair, [np.asarray(column, float) for column in columns], shape)
    kept = np.flatnonzero(leaders[pair] == pair)
    lottery = make_lottery(pair[kept], offset[kept], probability[kept], len(leaders))
    lottery = lottery._replace(first=lottery.first[leaders], size=lottery.size[leaders])
    noise = noise[kept] if len(noise) else noise
    return Dynamics(
        row_lottery(start[None]), lottery, reward[kept], terminated[kept], noise, actions
    )
