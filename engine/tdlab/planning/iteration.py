"""Policy iteration: exact sparse solves, with in-place sweeps between them to save solves."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from tdlab.arrays import Floats, Ints
from tdlab.jit import kernel
from tdlab.planning.choices import Choices

# A choice must win by more than rounding can explain, or tied choices would swap for ever.
_MARGIN = 1e-13
_SWEEPS = 30
_MOST_SOLVES = 500
# Past this many expected steps, rounding costs a solve its sixth digit.
LONGEST_HORIZON = 1e10


class Evaluation(NamedTuple):
    values: Floats
    # The expected number of steps to the end, discounted.
    horizon: Floats


@kernel
def _sweep(
    first: Ints,
    offsets: Ints,
    next_states: Ints,
    chances: Floats,
    reward: Floats,
    order: Ints,
    policy: Ints,
    values: Floats,
) -> int:
    """Back up each state in place, switching to any clearly better choice. Counts switches."""
    switches = 0
    for state in order:
        kept, best, best_floor, best_choice = 0.0, 0.0, -np.inf, policy[state]
        for choice in range(first[state], first[state + 1]):
            value, size = reward[choice], abs(reward[choice])
            for edge in range(offsets[choice], offsets[choice + 1]):
                term = chances[edge] * values[next_states[edge]]
                value += term
                size += abs(term)
            if choice == policy[state]:
                kept = value
            if value - _MARGIN * size > best_floor:
                best, best_floor, best_choice = value, value - _MARGIN * size, choice
        if best_floor > kept + _MARGIN * abs(kept):
            policy[state], kept = best_choice, best
            switches += 1
        values[state] = kept
    return switches


def _solve(chain: Choices, gamma: float) -> Evaluation:
    system = sparse.eye_array(chain.n_states, format="csr") - gamma * chain.moves
    # The system is diagonally dominant: pivoting would only add fill and lose small values.
    factors = splu(system.tocsc(), diag_pivot_thresh=0, relax=1, panel_size=1)
    return Evaluation(factors.solve(chain.reward), factors.solve(np.ones(chain.n_states)))


def evaluate(chain: Choices, gamma: float) -> Evaluation:
    """Solve V = r + γPV for a problem with one choice a state."""
    with suppress(RuntimeError):
        exact = _solve(chain, gamma)
        if np.all((exact.horizon > 0.5) & (exact.horizon < 1e14)):
            return exact
    # Some episodes end so rarely that the system is singular in floating point. A sliver of
    # discount keeps the other states right, and `horizon` gives these ones away.
    return _solve(chain, min(gamma, 1 - 1e-14))


def _first_policy(choices: Choices, first: Ints) -> Ints:
    """Head for the end, so that episodes end wherever they can, and soon."""
    distance = np.minimum(choices.distance_to_end, choices.n_states) + 1
    ranked = np.lexsort((choices.moves @ distance, ~choices.nears_end(), choices.owner))
    return ranked[first[:-1]].astype(np.int64)


def improvements(choices: Choices, gamma: float) -> Iterator[Choices | Evaluation]:
    """Yield each policy and then its values, until they are optimal.

    Every state needs a choice and, at γ = 1, a sure way to end the episode.
    """
    first = np.searchsorted(choices.owner, np.arange(choices.n_states + 1)).astype(np.int64)
    policy = _first_policy(choices, first)
    outwards = np.argsort(choices.distance_to_end, kind="stable").astype(np.int64)
    orders = outwards, outwards[::-1].copy()
    moves = choices.moves
    offsets, next_states = moves.indptr.astype(np.int64), choices.edges[1]
    model = first, offsets, next_states, gamma * moves.data, choices.reward
    previous = np.full(choices.n_states, -np.inf)
    for _ in range(_MOST_SOLVES):
        chain = choices.select(policy)
        yield chain
        evaluation = evaluate(chain, gamma)
        yield evaluation
        values = evaluation.values.copy()
        noise = _MARGIN * evaluation.horizon * np.abs(values)
        if np.all(values - noise <= previous) or not _sweep(*model, outwards, policy, values):
            return
        for sweep in range(_SWEEPS):
            _sweep(*model, orders[sweep % 2], policy, values)
        previous = evaluation.values
    raise ArithmeticError(f"Policy iteration did not settle in {_MOST_SOLVES} rounds.")


def optimum(choices: Choices, gamma: float) -> Evaluation:
    for stage in improvements(choices, gamma):
        if isinstance(stage, Evaluation):
            best = stage
    return best
