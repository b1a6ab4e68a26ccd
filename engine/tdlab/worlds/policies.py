"""Reads a user's policy table into probabilities, by state and action."""

import numpy as np

from tdlab.arrays import Floats
from tdlab.errors import SpecError, quote, suggest
from tdlab.spec.tables import Policy, PolicyTable
from tdlab.worlds.pictures import GridPicture
from tdlab.worlds.world import World

_DIRECTIONS = {
    letter: action
    for action, letters in {"up": "uU^↑", "right": "rR>→", "down": "dDv↓", "left": "lL<←"}.items()
    for letter in letters
}


def _by_state(table: PolicyTable, world: World) -> PolicyTable:
    """Spread a policy that is drawn as rows of letters over the states."""
    n_states, picture = world.shape[0], world.picture
    if len(table) == n_states:
        return table
    fix = f"Give one entry for each of the {n_states:,} states"
    if isinstance(picture, GridPicture):
        height, width = picture.shape
        rows = [row for row in table if isinstance(row, str) and len(row) == width]
        if len(rows) == len(table) == height:
            return list("".join(rows))
        fix += f", or {height} rows of {width} letters from u, r, d, l and *"
    raise SpecError("", f"A policy of {len(table):,} entries does not fit this world.", f"{fix}.")


def _probabilities(
    entry: str | int | list[float | None] | None, actions: list[str], usual: list[float]
) -> list[float]:
    if isinstance(entry, list):
        chances = [chance or 0.0 for chance in entry]
        if len(chances) != len(actions) or min(chances) < 0 or abs(sum(chances) - 1) > 1e-6:
            fix = f"Give {len(actions)} probabilities that add up to 1."
            raise SpecError("", f"{quote(entry)} is not a distribution over the actions", fix)
        return chances
    if entry == "*":
        return usual
    name = entry if entry in actions else _DIRECTIONS.get(str(entry))
    if isinstance(entry, int) and 0 <= entry < len(actions):
        name = actions[entry]
    if name not in actions:
        raise SpecError("", f"{quote(entry)} is not an action", suggest(entry, actions))
    return [float(action == name) for action in actions]


def policy_probabilities(policy: Policy, world: World, field: str) -> Floats | None:
    """Return None for the optimal policy, which takes planning to find."""
    if isinstance(policy, str):
        return world.uniform_policy if policy == "random" else None
    try:
        return _from_table(policy, world)
    except SpecError as error:
        raise error.inside(field) from None


def _from_table(table: PolicyTable, world: World) -> Floats:
    """Entries for states in which the agent never acts (walls, terminals, cliffs) are ignored."""
    acts = world.start > 0
    acts[world.outcomes.next_state[~world.outcomes.terminated]] = True
    policy = world.uniform_policy.copy()
    for state, entry in enumerate(_by_state(table, world)):
        if not world.playable[state]:
            continue
        try:
            policy[state] = _probabilities(entry, world.action_names, policy[state].tolist())
        except SpecError as error:
            if not acts[state]:
                continue
            cause = f"{error.cause} in state {state}, {world.state_names[state]}."
            raise SpecError("", cause, error.fix) from None
    for state, action in np.argwhere((policy > 0) & ~world.allowed):
        cause = f"There is no action {world.action_names[action]} in {world.state_names[state]}."
        raise SpecError("", cause, "Choose one that exists there.")
    totals = policy.sum(axis=1, keepdims=True)
    return policy / np.where(totals > 0, totals, 1)
