"""At γ = 1 a return can be an endless sum. This finds where, so that the rest can be solved."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from tdlab.arrays import Flags, Ints
from tdlab.planning.choices import Choices
from tdlab.planning.iteration import improvements


class Reduction(NamedTuple):
    """A problem in which every state can surely end. A state's value is its leader's."""

    choices: Choices
    leader: Ints
    unbounded: Flags
    trapped: Flags


def _loops(choices: Choices, candidates: Flags) -> tuple[Flags, Ints]:
    """Find the candidate choices that can be repeated for ever, and number their loops.

    These are the maximal end components of de Alfaro (1997).
    """
    inside = candidates & ~choices.may_end
    while True:
        rows = np.flatnonzero(inside)
        part = choices.select(rows)
        _, loop = csgraph.connected_components(part.graph, connection="strong")
        choice, next_state = part.edges
        leaves = part.any_by_choice(loop[part.owner[choice]] != loop[next_state])
        if not leaves.any():
            return inside, loop.astype(np.int64)
        inside[rows[leaves]] = False


def _unbounded(choices: Choices) -> Flags:
    """Find the states that can reach a loop that pays on average.

    With a free exit everywhere, a better policy is an endless one only if its loop pays.
    """
    everywhere = np.ones(choices.n_states, dtype=bool)
    unbounded = ~everywhere
    while True:
        rest = choices.where(~choices.may_end).avoiding(unbounded)
        if not (rest.reward > 0).any():
            return unbounded
        for stage in improvements(rest.with_exits(everywhere), gamma=1):
            if isinstance(stage, Choices) and (endless := np.isinf(stage.distance_to_end)).any():
                unbounded |= np.isfinite(choices.distance_to(endless))
                break
        else:
            return unbounded


def reduce(choices: Choices) -> Reduction:
    unbounded = _unbounded(choices)
    choices = choices.avoiding(unbounded)

    # Moving within a loop that pays nothing is free, so its states share one value, and
    # staying in it for ever is as good as ending with 0.
    free, loop = _loops(choices, choices.reward == 0)
    leader = np.unique(loop, return_index=True)[1][loop].astype(np.int64)
    choices = choices.where(~free).merged(leader).with_exits(choices.any_by_state(free))

    trapped = np.zeros(choices.n_states, dtype=bool)
    while (found := np.isinf(choices.distance_to_end) & ~trapped).any():
        trapped |= found
        choices = choices.avoiding(trapped)
    return Reduction(choices.with_exits(trapped), leader, unbounded, trapped[leader])
