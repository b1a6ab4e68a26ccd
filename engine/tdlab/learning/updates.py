"""The one update that every method makes: w ← w + α [target − value] x, where a table's x is 1."""

from tdlab.jit import inlined
from tdlab.learning.records import Memory, More, Rule
from tdlab.learning.table import scheduled
from tdlab.learning.weights import (
    active,
    active_count,
    has_diverged,
    is_table,
    note_step,
    present_value,
    weights_of,
)


@inlined
def nudge(
    rule: Rule, memory: Memory, feature: int, column: int, error: float, trace: float
) -> float:
    """Update one weight, and return its step size."""
    weights, updates = weights_of(memory.linear, memory)
    n = updates[feature, column] + 1
    alpha = scheduled(rule.alpha, n, memory)
    weights[feature, column] += alpha * error * trace
    updates[feature, column] = n
    return alpha


@inlined
def shift(
    rule: Rule, memory: Memory, row: int, column: int, target: float, ratio: float
) -> tuple[float, float]:
    """Make the update, and return the value before it and the step size."""
    linear = memory.linear
    old, alpha = present_value(linear, memory, row, column), 0.0
    for k in range(active_count(linear)):
        feature, amount = active(linear, row, k)
        if amount:
            alpha = nudge(rule, memory, feature, column, target - old, ratio * amount)
        note_step(linear, k, alpha, amount)
    return old, alpha


@inlined
def write_down(
    memory: Memory,
    more: More | None,
    time: int,
    state: int,
    column: int,
    terms: tuple[float, float, float, float],
) -> None:
    """Record the update for the move that was made after `time` steps."""
    now, update = memory.position[0], memory.update[0]
    old, new, alpha, target = terms
    memory.td_errors[state, column] = target - old
    if not is_table(memory.linear):
        memory.visits[state, column] += 1
    update["step"], update["state"], update["column"] = now["step"] + 1, state, column
    update["old"], update["new"], update["alpha"], update["target"] = old, new, alpha, target
    now["episode_updates"] += 1
    now["episode_td_error"] += abs(target - old)
    if has_diverged(memory.linear, new):
        now["diverged"] = True
    if more is not None and 0 <= time - more.diary_start < len(more.diary):
        entry = more.diary[time - more.diary_start]
        entry["old"], entry["new"], entry["alpha"], entry["target"] = old, new, alpha, target
        entry["td_error"] = target - old


@inlined
def move_towards(
    rule: Rule,
    memory: Memory,
    more: More | None,
    time: int,
    state: int,
    column: int,
    target: float,
    ratio: float,
) -> None:
    old, alpha = shift(rule, memory, state, column, target, ratio)
    new = present_value(memory.linear, memory, state, column)
    write_down(memory, more, time, state, column, (old, new, alpha, target))
