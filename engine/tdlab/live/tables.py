"""Reads a table of values in the forms in which people keep one."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from tdlab.arrays import Floats
from tdlab.errors import SpecError, quote
from tdlab.worlds import blackjack
from tdlab.worlds.pictures import GridPicture
from tdlab.worlds.world import World

# What follows the player's total in Blackjack's observations: the dealer's card, and a usable ace.
_HAND = (11, 2)


def _grid_shape(world: World) -> tuple[int, ...]:
    return world.picture.shape if isinstance(world.picture, GridPicture) else ()


def _number(field: str, kind: str, key: object, names: list[str]) -> int:
    if isinstance(key, Integral) and 0 <= int(key) < len(names):
        return int(key)
    if isinstance(key, str) and key in names:
        return names.index(key)
    fix = f"Use 0 to {len(names) - 1:,}, or a name such as {names[0]!r}."
    raise SpecError(field, f"This world has no {kind} {quote(key)}.", fix)


def _states(field: str, key: Any, world: World) -> list[int]:
    if isinstance(key, tuple) and world.host and len(key) == 3:
        return blackjack.states_of(*key)
    shape = _grid_shape(world)
    is_cell = isinstance(key, tuple) and len(key) == len(shape) == 2
    if is_cell and all(at in range(side) for at, side in zip(key, shape, strict=True)):
        return [int(key[0] * shape[1] + key[1])]
    return [_number(field, "state", key, world.state_names)]


def _from_mapping(field: str, given: Mapping[Any, Any], world: World, table: Floats) -> None:
    def action_of(key: object) -> int:
        return _number(field, "action", key, world.action_names)

    for key, entry in given.items():
        if table.ndim == 2 and isinstance(entry, Mapping):
            for action, value in entry.items():
                table[_states(field, key, world), action_of(action)] = value
        elif table.ndim == 2 and np.ndim(entry) == 0:
            *state, action = key
            place = state[0] if len(state) == 1 else tuple(state)
            table[_states(field, place, world), action_of(action)] = entry
        elif np.shape(entry) == table.shape[1:]:
            table[_states(field, key, world)] = entry
        else:
            raise ValueError


def read_policy(given: Mapping[Any, Any], world: World) -> list[Any]:
    """A state that the dictionary leaves out acts at random."""
    entries: list[Any] = ["*"] * world.shape[0]
    for key, entry in given.items():
        for state in _states("policy", key, world):
            entries[state] = np.asarray(entry).tolist()
    return entries


def read_table(field: str, given: Any, world: World, by_action: bool) -> Floats:
    """By state, and by action too if asked. What a dictionary leaves out is 0."""
    shape = world.shape if by_action else world.shape[:1]
    described = "a number for each action of" if by_action else "one number for"
    fix = f"Give {described} each state, as an array of shape {shape} or as a dictionary."
    table = np.zeros(shape)
    try:
        if isinstance(given, Mapping):
            _from_mapping(field, given, world, table)
            return table
        array = np.array(given.tolist() if hasattr(given, "detach") else given, dtype=float)
    except SpecError:
        raise
    except (TypeError, ValueError):
        raise SpecError(field, f"{quote(given)} is not a table of this world.", fix) from None
    if world.host and array.shape[1:] == (*_HAND, *shape[1:]):
        hands = np.ndindex(array.shape[:3])
        return read_table(field, {hand: array[hand] for hand in hands}, world, by_action)
    if by_action and array.shape == shape[:1]:
        fix = f"Pass state values as v=. {fix}"
    if array.shape not in (shape, (*_grid_shape(world), *shape[1:])) or array.size != table.size:
        raise SpecError(field, f"Its shape is {array.shape}.", fix)
    return array.reshape(shape)
