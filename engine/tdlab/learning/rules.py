"""How each method chooses an action and learns from a move. Sutton & Barto (2018), ch. 5 and 6."""

import numpy as np

from tdlab.jit import inlined
from tdlab.learning.records import EXPECTED_SARSA, MONTE_CARLO, SARSA, TD, Memory, Rule, Transition
from tdlab.learning.sampling import AGENT, draw, index, uniform
from tdlab.learning.table import best_value, greedy, nudge, read, remeasure, soft_value
from tdlab.moment import NO_ACTION
from tdlab.spec.schedules import Schedule, value_at

_value_at = inlined(value_at)


@inlined
def scheduled(schedule: Schedule, n: int, memory: Memory) -> float:
    return _value_at(schedule, n, memory.position[0]["episode"], memory.position[0]["step"])


@inlined
def exploration(rule: Rule, memory: Memory) -> float:
    return scheduled(rule.epsilon, memory.position[0]["episode"] + 1, memory)


@inlined
def choose(rule: Rule, memory: Memory, state: int, step: int) -> int:
    """Pick the action to take after `step` steps, and note why."""
    reason, explores = memory.reasons[step & 1], True
    if rule.method < TD:
        epsilon, luck = exploration(rule, memory), uniform(memory.streams, AGENT)
        reason["epsilon"], reason["draw"], explores = epsilon, luck, luck < epsilon
    if explores:
        reason["ties"] = 0
        return index(rule.policy.prize[draw(rule.policy, state, memory.streams, AGENT)])
    best, action, ties = greedy(memory, state)
    reason["ties"] = ties
    if ties > 1:
        for _ in range(int(uniform(memory.streams, AGENT) * ties)):
            action += 1
            while read(memory, state, action) != best:
                action += 1
    return index(action)


@inlined
def move_towards(rule: Rule, memory: Memory, state: int, column: int, target: float) -> None:
    """value ← value + α [target − value]"""
    now, update = memory.position[0], memory.update[0]
    n = memory.visits[state, column] + 1
    alpha = scheduled(rule.alpha, n, memory)
    old = read(memory, state, column)
    delta = target - old
    nudge(memory, state, column, alpha * delta)
    new = read(memory, state, column)

    memory.visits[state, column] = n
    memory.td_errors[state, column] = delta
    update["step"], update["state"], update["column"] = now["step"] + 1, state, column
    update["old"], update["new"], update["alpha"], update["target"] = old, new, alpha, target
    now["episode_updates"] += 1
    now["episode_td_error"] += abs(delta)
    if not np.isfinite(new):
        now["diverged"] = True
    remeasure(rule, memory, state)


@inlined
def _learn_from_step(rule: Rule, memory: Memory, move: Transition) -> int:
    """target = R + γ × what S′ is worth.

    A time limit is not termination: S′ still has a future, so it still bootstraps.
    """
    next_action = index(NO_ACTION)
    if move.terminated:
        next_value = 0.0
    elif rule.method == SARSA:
        next_action = choose(rule, memory, move.next_state, memory.position[0]["step"] + 1)
        next_value = read(memory, move.next_state, next_action)
    elif rule.method == EXPECTED_SARSA:
        next_value = soft_value(rule, memory, move.next_state, exploration(rule, memory))
    else:
        # For TD(0) the table has one column, so this is V(S′).
        next_value = best_value(memory, move.next_state)
    memory.update[0]["next_value"], memory.update[0]["next_action"] = next_value, next_action
    column = index(0 if rule.method == TD else move.action)
    move_towards(rule, memory, move.state, column, move.reward + rule.gamma * next_value)
    return next_action


@inlined
def _learn_from_episode(rule: Rule, memory: Memory, last: Transition) -> None:
    """target = G, for each visit in time order. A cut-off episode's G ends in V(S′)."""
    now = memory.position[0]
    length = now["episode_step"] + 1
    following = 0.0 if last.terminated else read(memory, last.next_state, 0)
    for time in range(length - 1, -1, -1):
        following = memory.trail[time]["reward"] + rule.gamma * following
        memory.trail[time]["reward"] = following
    memory.update[0]["next_value"], memory.update[0]["next_action"] = np.nan, NO_ACTION
    for time in range(length):
        state = memory.trail[time]["state"]
        if not (rule.first_visit and memory.last_counted[state] == now["episode"]):
            memory.last_counted[state] = now["episode"]
            move_towards(rule, memory, state, index(0), memory.trail[time]["reward"])


@inlined
def learn(rule: Rule, memory: Memory, move: Transition, ends: bool) -> int:
    """Learn from a move. Returns the next action, if learning has had to choose it."""
    if rule.method != MONTE_CARLO:
        return _learn_from_step(rule, memory, move)
    visit = memory.trail[memory.position[0]["episode_step"]]
    visit["state"], visit["reward"] = move.state, move.reward
    if ends:
        _learn_from_episode(rule, memory, move)
    return index(NO_ACTION)
