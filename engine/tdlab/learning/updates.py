"""The one update that every method makes: value ← value + α [target − value]."""

import numpy as np

from tdlab.jit import inlined
from tdlab.learning.records import Memory, More, Rule
from tdlab.learning.table import nudge, read, scheduled


@inlined
def shift(
    rule: Rule, memory: Memory, row: int, column: int, target: float, trace: float
) -> tuple[float, float]:
    """Make the update, and return the value before it and the step size."""
    n = memory.visits[row, column] + 1
    alpha, old = scheduled(rule.alpha, n, memory), read(memory, row, column)
    nudge(memory, row, column, alpha * (target - old) * trace)
    memory.visits[row, column] = n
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
    update["step"], update["state"], update["column"] = now["step"] + 1, state, column
    update["old"], update["new"], update["alpha"], update["target"] = old, new, alpha, target
    now["episode_updates"] += 1
    now["episode_td_error"] += abs(target - old)
    if not np.isfinite(new):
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
    trace: float,
) -> None:
    old, alpha = shift(rule, memory, state, column, target, trace)
    write_down(memory, more, time, state, column, (old, read(memory, state, column), alpha, target))
