"""What each method makes of a move. Sutton & Barto (2018), chapters 5 to 12."""

from tdlab.jit import inlined
from tdlab.learning.acting import choose, expected_value
from tdlab.learning.dyna import plan, remember
from tdlab.learning.records import (
    BEST,
    DOUBLE,
    EXPECTED,
    SAMPLED,
    WHOLE_EPISODE,
    Memory,
    More,
    Rule,
    Transition,
)
from tdlab.learning.sampling import AGENT, index, uniform
from tdlab.learning.table import best_action, best_value, column_of, read, remeasure
from tdlab.learning.traces import learn_with_traces
from tdlab.learning.trail import learn_from_trail
from tdlab.learning.updates import move_towards, shift, write_down
from tdlab.learning.weights import is_table, look
from tdlab.moment import NO_ACTION


@inlined
def worth(rule: Rule, memory: Memory, more: More | None, state: int, action: int) -> float:
    """What S′ counts for in a target."""
    if rule.bootstrap == SAMPLED:
        return read(memory, state, action)
    if rule.bootstrap == EXPECTED:
        return expected_value(rule, memory, more, state)
    # For prediction the table has one column, so this is V(S′).
    return best_value(memory, state)


@inlined
def _bootstrap(
    rule: Rule, memory: Memory, more: More | None, move: Transition
) -> tuple[float, int]:
    """Return what S′ is worth, and A′ if that has had to be chosen.

    A time limit is not termination: S′ still has a future, so it still bootstraps.
    """
    next_action = index(NO_ACTION)
    if move.terminated:
        return 0.0, next_action
    look(memory.linear, memory, move.next_state)
    if rule.bootstrap == SAMPLED:
        next_action = choose(rule, memory, more, move.next_state, memory.position[0]["step"] + 1)
    return worth(rule, memory, more, move.next_state, next_action), next_action


@inlined
def _note_target(
    rule: Rule, memory: Memory, reward: float, next_value: float, next_action: int
) -> float:
    update = memory.update[0]
    update["reward"], update["discount"] = reward, rule.gamma
    update["next_value"], update["next_action"] = next_value, next_action
    return reward + rule.gamma * next_value


@inlined
def _learn_double(rule: Rule, memory: Memory, more: More, move: Transition) -> None:
    """A coin picks the table to update. It picks A′, and the other one values it (eq. 6.10)."""
    states, half = len(rule.cover), 1 + int(uniform(memory.streams, AGENT) < 0.5)
    own, other = index(half * states), index((3 - half) * states)
    next_action, next_value = index(NO_ACTION), 0.0
    if not move.terminated:
        next_action, _ = best_action(memory, index(own + move.next_state), AGENT)
        next_value = read(memory, index(other + move.next_state), next_action)
    target = _note_target(rule, memory, move.reward, next_value, next_action)
    state, action, row = move.state, move.action, index(own + move.state)
    old, alpha = shift(rule, memory, row, action, target, 1.0)
    new = read(memory, row, action)
    write_down(memory, more, memory.position[0]["step"], state, action, (old, new, alpha, target))
    memory.values[state, action] = (new + read(memory, index(other + state), action)) / 2
    memory.visits[state, action] += 1
    more.notes.detail[0]["half"] = half


@inlined
def learn(rule: Rule, memory: Memory, more: More | None, move: Transition, ends: bool) -> int:
    """Learn from a move. Returns the next action, if learning has had to choose it."""
    if more is not None and is_table(memory.linear) and rule.bootstrap == DOUBLE:
        _learn_double(rule, memory, more, move)
        remeasure(rule, memory, more, move.state)
        return index(NO_ACTION)
    next_value, next_action = 0.0, index(NO_ACTION)
    needs_no_estimate, ratio = False, 1.0
    if more is not None:
        ratio = more.ratios[move.state, move.action] if len(more.ratios) else 1.0
        needs_no_estimate = more.n == WHOLE_EPISODE and not ends
    if not needs_no_estimate:
        next_value, next_action = _bootstrap(rule, memory, more, move)
    if more is not None and (more.n > 1 or memory.position[0]["waiting"]) and not more.trace_decay:
        learn_from_trail(rule, memory, more, move, ends, next_value, next_action, ratio)
        return next_action
    target = _note_target(rule, memory, move.reward, next_value, next_action)
    column, now = column_of(memory, move.action), memory.position[0]
    if more is not None and more.trace_decay:
        # Watkins: the return of the greedy policy is lost from sight once it is left.
        strays = rule.bootstrap == BEST and memory.values.shape[1] > 1
        if strays:
            look(memory.linear, memory, move.state)
            strays = read(memory, move.state, column) != best_value(memory, move.state)
        learn_with_traces(rule, memory, more, move.state, column, target, ratio, strays, ends)
        return next_action
    if more is not None and len(more.ratios):
        detail = more.notes.detail[0]
        detail["ratio_step"], detail["ratio"] = now["step"] + 1, ratio
    move_towards(rule, memory, more, now["step"], move.state, column, target, ratio)
    remeasure(rule, memory, more, move.state)
    if more is not None and is_table(memory.linear) and len(more.notes.seen):
        remember(memory, more, move)
        plan(rule, memory, more)
    return next_action
