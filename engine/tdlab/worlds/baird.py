"""Baird's counterexample: Sutton & Barto (2018), figure 11.1."""

import numpy as np

from tdlab.worlds.defaults import Defaults
from tdlab.worlds.pictures import StarPicture
from tdlab.worlds.world import World, world_from_table

_UPPER = 6


def baird(_: object) -> World:
    """Dashed leads to any upper state, and solid to the lower one. Nothing pays."""
    states = range(_UPPER + 1)
    dashed = [(1 / _UPPER, to, 0.0, False) for to in range(_UPPER)]
    table = {state: {0: dashed, 1: [(1.0, _UPPER, 0.0, False)]} for state in states}
    start, names = np.full(len(states), 1 / len(states)), [str(state + 1) for state in states]
    return world_from_table(table, start, names, ["dashed", "solid"], StarPicture())


def _features() -> dict[str, object]:
    """v(i) = 2wᵢ + w₈ in the upper states, and v(7) = w₇ + 2w₈."""
    rows = np.column_stack([2 * np.eye(_UPPER + 1), np.ones(_UPPER + 1)])
    rows[_UPPER, _UPPER:] = 1, 2
    return {"kind": "matrix", "rows": rows.tolist(), "weights": [*[1] * _UPPER, 10, 1]}


# It never ends. Cutting it into episodes changes nothing, as each begins in any state.
DEFAULTS = Defaults(
    gamma=0.99,
    episodes=2000,
    time_limit=10,
    features=_features(),
    linear={"matrix": {"alpha": 0.01}},
    policy=["solid"] * (_UPPER + 1),
    behaviour=[[_UPPER / (_UPPER + 1), 1 / (_UPPER + 1)]] * (_UPPER + 1),
)
