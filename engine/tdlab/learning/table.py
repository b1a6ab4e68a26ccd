"""The only code that touches the values: `read`, `nudge`, and what is built on `read`."""

import numpy as np

from tdlab.jit import inlined
from tdlab.learning.records import Memory, Rule


@inlined
def read(memory: Memory, state: int, column: int) -> float:
    value: float = memory.values[state, column]
    return value


@inlined
def nudge(memory: Memory, state: int, column: int, amount: float) -> None:
    memory.values[state, column] += amount


@inlined
def _best_among(memory: Memory, state: int, actions: int) -> tuple[float, int, int]:
    best, first, ties = read(memory, state, 0), 0, 0
    for action in range(1, actions):
        value = read(memory, state, action)
        first = action if value > best else first
        best = value if value > best else best
    for action in range(actions):
        ties += read(memory, state, action) == best
    return best, first, ties


@inlined
def greedy(memory: Memory, state: int) -> tuple[float, int, int]:
    """Return the best value, the first action that has it, and how many have it."""
    actions = memory.values.shape[1]
    # With the count as a constant the compiler unrolls the loops, which speeds up every grid.
    return _best_among(memory, state, 4) if actions == 4 else _best_among(memory, state, actions)


@inlined
def best_value(memory: Memory, state: int) -> float:
    return greedy(memory, state)[0]


@inlined
def soft_value(rule: Rule, memory: Memory, state: int, epsilon: float) -> float:
    """Σ π(a|S) Q(S, a) for the ε-greedy π, which is (1 − ε) × the best + ε × the mean."""
    best = best_value(memory, state)
    start, stop = rule.policy.first[state], rule.policy.first[state + 1]
    total = 0.0
    for ticket in range(start, stop):
        total += read(memory, state, rule.policy.prize[ticket])
    return (1 - epsilon) * best + epsilon * total / float(stop - start)


@inlined
def remeasure(rule: Rule, memory: Memory, state: int) -> None:
    """Keep the squared errors up to date, at a cost that does not grow with the table."""
    estimate = best_value(memory, state)
    for reference in range(len(rule.truth)):
        error = estimate - rule.truth[reference, state]
        if not np.isnan(error):
            change = error * error - memory.squared_errors[reference, state]
            memory.squared_errors[reference, state] = error * error
            total = memory.error_sums[reference] + change
            memory.error_sums[reference] = total
            if total > memory.error_peaks[reference]:
                memory.error_peaks[reference] = total


@inlined
def rms_error(rule: Rule, memory: Memory, reference: int) -> float:
    # A running sum keeps the rounding of its largest past, so add up afresh once it has shrunk.
    if memory.error_sums[reference] < 1e-3 * memory.error_peaks[reference]:
        total = 0.0
        for state in range(memory.squared_errors.shape[1]):
            total += memory.squared_errors[reference, state]
        memory.error_sums[reference] = memory.error_peaks[reference] = total
    return float(np.sqrt(memory.error_sums[reference] / rule.truth_size[reference]))
