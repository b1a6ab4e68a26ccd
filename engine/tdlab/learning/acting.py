"""How actions are picked, and what a state is worth to a policy that picks them so."""

import numpy as np

from tdlab.jit import inlined
from tdlab.learning.records import AS_FIRST, BY_POLICY, BY_SOFTMAX, Memory, More, Rule
from tdlab.learning.sampling import AGENT, draw, index, uniform
from tdlab.learning.table import best_action, best_value, read, scheduled, state_value
from tdlab.learning.weights import look
from tdlab.moment import NO_ACTION

# A temperature of 0 is greedy, and so is this one.
_COLDEST = 1e-100


@inlined
def _exploration(rule: Rule, memory: Memory) -> float:
    return scheduled(rule.epsilon, memory.position[0]["episode"] + 1, memory)


@inlined
def _weight(memory: Memory, state: int, action: int, best: float, temperature: float) -> float:
    return float(np.exp((read(memory, state, action) - best) / max(temperature, _COLDEST)))


@inlined
def _softmax_choice(rule: Rule, memory: Memory, state: int, step: int) -> int:
    """π(a) ∝ exp(Q(S, a) / τ). Each action in turn ousts the pick with its share of the weight."""
    best, temperature = best_value(memory, state), _exploration(rule, memory)
    total, picked, picked_weight = 0.0, 0, 0.0
    for action in range(memory.values.shape[1]):
        weight = _weight(memory, state, action, best, temperature)
        total += weight
        if uniform(memory.streams, AGENT) * total < weight:
            picked, picked_weight = action, weight
    reason = memory.reasons[step & 1]
    reason["draw"], reason["epsilon"] = picked_weight / total, temperature
    reason["ties"] = BY_SOFTMAX
    return index(picked)


@inlined
def choose(rule: Rule, memory: Memory, more: More | None, state: int, step: int) -> int:
    """Pick the action to take after `step` steps, and note why."""
    if more is not None and rule.acting == BY_SOFTMAX:
        return _softmax_choice(rule, memory, state, step)
    reason, explores = memory.reasons[step & 1], True
    if rule.acting != BY_POLICY:
        epsilon, luck = _exploration(rule, memory), uniform(memory.streams, AGENT)
        reason["epsilon"], reason["draw"], explores = epsilon, luck, luck < epsilon
    if explores:
        reason["ties"] = rule.acting
        return index(rule.policy.prize[draw(rule.policy, state, memory.streams, AGENT)])
    action, reason["ties"] = best_action(memory, state, AGENT)
    return action


@inlined
def _any_action(memory: Memory, state: int) -> int:
    while True:
        action = index(int(uniform(memory.streams, AGENT) * memory.values.shape[1]))
        if read(memory, state, action) > -np.inf:
            return action


@inlined
def action_now(rule: Rule, memory: Memory, more: More | None) -> int:
    """The action that has been settled on, by SARSA or by hand, or else a new pick."""
    now = memory.position[0]
    if now["action"] != NO_ACTION:
        return index(now["action"])
    if more is not None and more.exploring_starts and now["episode_step"] == 0:
        memory.reasons[now["step"] & 1]["ties"] = AS_FIRST
        return _any_action(memory, now["state"])
    if rule.acting != BY_POLICY:
        look(memory.linear, memory, now["state"])
    return choose(rule, memory, more, now["state"], now["step"])


@inlined
def expected_value(rule: Rule, memory: Memory, more: More | None, state: int) -> float:
    """Σ π(a|S) Q(S, a). For ε-greedy that is (1 − ε) × the best + ε × the mean."""
    best, rate = state_value(memory, more, state), _exploration(rule, memory)
    total, weights = 0.0, 0.0
    for action in range(memory.values.shape[1]):
        if read(memory, state, action) > -np.inf:
            weight = 1.0
            if more is not None and more.is_softmax:
                weight = _weight(memory, state, action, best, rate)
            total, weights = total + weight * read(memory, state, action), weights + weight
    if more is not None and (more.is_softmax or len(more.weights)):
        return best if len(more.weights) else total / weights
    return (1 - rate) * best + rate * total / weights
