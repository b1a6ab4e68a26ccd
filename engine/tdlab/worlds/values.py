"""Fits a table of values to a world."""

import numpy as np

from tdlab.arrays import Floats
from tdlab.errors import SpecError
from tdlab.spec.tabular import Table
from tdlab.worlds.world import World

_FIELD = "agent.initial_value"


def initial_values(world: World, agent: Table) -> Floats:
    """By state and action, or with one column for V. An action that a state lacks is −∞."""
    (states, actions), given = world.shape, agent.initial_value
    table = np.zeros((states, actions if agent.estimates_q else 1))
    if not isinstance(given, list):
        table[:] = given
    elif len(given) != states:
        cause = f"It has {len(given):,} entries, and this world has {states:,} states."
        raise SpecError(_FIELD, cause, "Give one for each state, with null for walls.")
    for state, entry in enumerate(given if isinstance(given, list) else ()):
        if isinstance(entry, list) and len(entry) != table.shape[1]:
            cause = f"State {state}, {world.state_names[state]}, has {len(entry):,} values."
            each = f", or one for each of its {actions} actions" if agent.estimates_q else ""
            raise SpecError(_FIELD, cause, f"Give it one number{each}.")
        table[state] = np.nan_to_num(np.array(entry, dtype=float))
    if agent.estimates_q:
        table[~world.allowed & world.playable[:, None]] = -np.inf
    return table


def cover_of(world: World) -> Floats:
    """What stands in for a state's values: 0 at a terminal, −∞ at a wall, and NaN elsewhere."""
    return np.where(world.playable, np.nan, np.where(world.terminal, 0.0, -np.inf))


def covered(table: Floats, cover: Floats) -> Floats:
    return np.where(np.isnan(cover)[:, None], table, cover[:, None])
