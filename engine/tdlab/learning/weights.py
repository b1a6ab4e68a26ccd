"""The one place where tables and linear features differ. A table is its own weights.

With features, a state's row of the table is wᵀx(s) as of the last `look` at it. The target
rules read only the table. `linear` is None for a table, and Numba then leaves its branch out.
"""

import numpy as np

from tdlab.arrays import Floats, Ints
from tdlab.jit import inlined
from tdlab.learning.encoding import USUAL_TILINGS
from tdlab.learning.records import Linear, Memory
from tdlab.learning.sampling import index

# A value has diverged once it is this many times all that rewards or its start could explain.
RUNAWAY = 1e6


@inlined
def is_table(linear: Linear | None) -> bool:
    return linear is None


@inlined
def active_count(linear: Linear | None) -> int:
    return 1 if linear is None else int(linear.active.features.shape[1])


@inlined
def active(linear: Linear | None, state: int, k: int) -> tuple[int, float]:
    """A state's k-th feature, and its amount."""
    if linear is None:
        return state, 1.0
    return linear.active.features[state, k], linear.active.amounts[state, k]


@inlined
def weights_of(linear: Linear | None, memory: Memory) -> tuple[Floats, Ints]:
    """The weights, and how often each has been updated."""
    if linear is None:
        return memory.values, memory.visits
    return linear.weights, linear.updates


@inlined
def _weighted_sum(linear: Linear, state: int, column: int, width: int) -> float:
    features, amounts = linear.active
    # Two sums, which do not have to wait for each other.
    weights, even, odd = linear.weights, 0.0, 0.0
    for pair in range(width // 2):
        k = index(2 * pair)
        even += amounts[state, k] * weights[features[state, k], column]
        odd += amounts[state, k + 1] * weights[features[state, k + 1], column]
    if width % 2:
        even += (
            amounts[state, index(width - 1)] * weights[features[state, index(width - 1)], column]
        )
    return even + odd


@inlined
def _estimate(linear: Linear, state: int, column: int) -> float:
    width = linear.active.features.shape[1]
    if width == USUAL_TILINGS:
        return _weighted_sum(linear, state, column, USUAL_TILINGS)
    return _weighted_sum(linear, state, column, width)


@inlined
def present_value(linear: Linear | None, memory: Memory, state: int, column: int) -> float:
    if linear is None:
        value: float = memory.values[state, column]
        return value
    return _estimate(linear, state, column)


@inlined
def look(linear: Linear | None, memory: Memory, state: int) -> None:
    """Bring a state's row up to date. An action that it lacks stays at −∞."""
    if linear is not None:
        for column in range(memory.values.shape[1]):
            if memory.values[state, column] != -np.inf:
                memory.values[state, column] = present_value(linear, memory, state, index(column))


@inlined
def note_step(linear: Linear | None, k: int, alpha: float, trace: float) -> None:
    if linear is not None:
        linear.latest[0, k], linear.latest[1, k] = alpha, trace


@inlined
def note_reward(linear: Linear | None, reward: float) -> None:
    if linear is not None:
        linear.reach[0] = max(linear.reach[0], abs(reward) * linear.horizon)


@inlined
def has_diverged(linear: Linear | None, value: float) -> bool:
    return not (np.isfinite(value) if linear is None else abs(value) <= RUNAWAY * linear.reach[0])


@inlined
def norm(weights: Floats) -> float:
    """In four sums that do not have to wait for each other."""
    a = b = c = d = 0.0
    flat, whole = weights.flat, weights.size // 4 * 4
    for at in range(0, whole, 4):
        a, b = a + flat[index(at)] ** 2, b + flat[index(at + 1)] ** 2
        c, d = c + flat[index(at + 2)] ** 2, d + flat[index(at + 3)] ** 2
    for at in range(whole, weights.size):
        a += flat[at] ** 2
    return float(np.sqrt(a + b + c + d))


@inlined
def start_afresh(linear: Linear | None) -> None:
    if linear is not None:
        linear.reach[0] = linear.first_reach
        for feature in range(len(linear.weights)):
            for column in range(linear.weights.shape[1]):
                linear.weights[feature, column] = linear.initial[feature, column]
                linear.updates[feature, column] = 0


@inlined
def keep_for_seed(linear: Linear | None, done: int) -> None:
    if linear is not None:
        for feature in range(len(linear.weights)):
            for column in range(linear.weights.shape[1]):
                linear.earlier[done, feature, column] = linear.weights[feature, column]
