"""Reads the table of values, and measures its errors."""

import numpy as np

from tdlab.arrays import Floats
from tdlab.jit import inlined
from tdlab.learning.records import Linear, Memory, More, Rule
from tdlab.learning.sampling import index, uniform
from tdlab.learning.weights import is_table, look, norm
from tdlab.moment import LOGGED
from tdlab.spec.schedules import Schedule, value_at

_value_at = inlined(value_at)


@inlined
def read(memory: Memory, state: int, column: int) -> float:
    value: float = memory.values[state, column]
    return value


@inlined
def column_of(memory: Memory, action: int) -> int:
    return index(action if memory.values.shape[1] > 1 else 0)


@inlined
def scheduled(schedule: Schedule, n: int, memory: Memory) -> float:
    return _value_at(schedule, n, memory.position[0]["episode"], memory.position[0]["step"])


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
def _greedy(memory: Memory, state: int) -> tuple[float, int, int]:
    """Return the best value, the first action that has it, and how many have it."""
    actions = memory.values.shape[1]
    # With the count as a constant the compiler unrolls the loops, which speeds up every grid.
    return _best_among(memory, state, 4) if actions == 4 else _best_among(memory, state, actions)


@inlined
def best_value(memory: Memory, state: int) -> float:
    return _greedy(memory, state)[0]


@inlined
def best_action(memory: Memory, state: int, stream: int) -> tuple[int, int]:
    """Return one of the best actions, picked at random, and how many there are."""
    best, action, ties = _greedy(memory, state)
    if ties > 1:
        for _ in range(int(uniform(memory.streams, stream) * ties)):
            action += 1
            while read(memory, state, action) != best:
                action += 1
    return index(action), ties


@inlined
def state_value(memory: Memory, more: More | None, state: int) -> float:
    """V(s): Σ π Q for a fixed policy, and otherwise the best value."""
    if more is not None and len(more.weights):
        total = 0.0
        for action in range(more.weights.shape[1]):
            if more.weights[state, action]:
                total += more.weights[state, action] * read(memory, state, action)
        return total
    return best_value(memory, state)


@inlined
def remeasure(rule: Rule, memory: Memory, more: More | None, state: int) -> None:
    """Keep the squared errors up to date, at a cost that does not grow with the table."""
    if not is_table(memory.linear):
        return
    estimate = state_value(memory, more, state)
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
def measure_afresh(rule: Rule, memory: Memory, more: More | None) -> None:
    for reference in range(len(rule.truth)):
        memory.error_sums[reference] = memory.error_peaks[reference] = 0.0
        for state in range(len(rule.cover)):
            memory.squared_errors[reference, state] = 0.0
    for state in range(len(rule.cover)):
        remeasure(rule, memory, more, index(state))


@inlined
def _rms_error(rule: Rule, memory: Memory, reference: int) -> float:
    # A running sum keeps the rounding of its largest past, so add up afresh once it has shrunk.
    if memory.error_sums[reference] < 1e-3 * memory.error_peaks[reference]:
        total = 0.0
        for state in range(memory.squared_errors.shape[1]):
            total += memory.squared_errors[reference, state]
        memory.error_sums[reference] = memory.error_peaks[reference] = total
    return float(np.sqrt(memory.error_sums[reference] / rule.truth_size[reference]))


@inlined
def log_errors(
    linear: Linear | None,
    rule: Rule,
    memory: Memory,
    more: More | None,
    log: Floats,
    row: int,
) -> None:
    """Weights move many states at once, so their errors are added up afresh.

    Their last two columns are the value error, if there is a truth, and the weights' norm.
    """
    if linear is None:
        for reference in range(len(rule.truth)):
            log[len(LOGGED) + reference, row] = _rms_error(rule, memory, reference)
        return
    probes = linear.probes
    sums = memory.error_sums
    for error in range(len(probes.floor)):
        sums[error] = probes.floor[error]
    for at in range(len(probes.states)):
        look(linear, memory, probes.states[at])
        estimate = state_value(memory, more, probes.states[at])
        for error in range(len(probes.floor)):
            sums[error] += probes.mass[at, error] * (estimate - probes.truth[at, error]) ** 2
    for reference in range(len(rule.truth)):
        log[len(LOGGED) + reference, row] = np.sqrt(sums[reference])
    if len(probes.floor):
        log[-2, row] = sums[len(rule.truth)]
    log[-1, row] = norm(linear.weights)
