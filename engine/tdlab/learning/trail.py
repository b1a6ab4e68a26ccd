"""n-step and Monte Carlo learning, in which a move waits for the rewards that follow it."""

import numpy as np

from tdlab.jit import inlined
from tdlab.learning.points import recall
from tdlab.learning.records import WHOLE_EPISODE, Memory, More, Rule, Transition
from tdlab.learning.sampling import index
from tdlab.learning.table import column_of, remeasure
from tdlab.learning.updates import move_towards


@inlined
def _discounted(more: More, start: int, count: int) -> float:
    """Σ γᵏ R over `count` moves, in two sums that do not have to wait for each other."""
    trail, powers = more.notes.trail, more.powers
    mask, even, odd = len(trail) - 1, 0.0, 0.0
    for pair in range(count // 2):
        k = 2 * pair
        even += powers[index(k)] * trail[index((start + k) & mask)]["reward"]
        odd += powers[index(k + 1)] * trail[index((start + k + 1) & mask)]["reward"]
    if count % 2:
        even += powers[count - 1] * trail[(start + count - 1) & mask]["reward"]
    return even + odd


@inlined
def _joint_ratio(memory: Memory, more: More, first: int) -> float:
    """The product of π / b over the moves from `first` on (eq. 7.10)."""
    trail, ratio, latest = more.notes.trail, 1.0, memory.position[0]["step"]
    for time in range(first, latest + 1):
        ratio *= trail[time & (len(trail) - 1)]["ratio"]
    more.notes.detail[0]["ratio_step"], more.notes.detail[0]["ratio"] = latest + 1, ratio
    return ratio


@inlined
def learn_from_trail(
    rule: Rule,
    memory: Memory,
    more: More,
    move: Transition,
    ends: bool,
    next_value: float,
    next_action: int,
    ratio: float,
) -> None:
    """G = R₁ + γR₂ + … + γⁿ × what the latest state is worth (eq. 7.1).

    When the episode ends, the moves that still wait are updated in the order of time.
    """
    now, trail, update = memory.position[0], more.notes.trail, memory.update[0]
    latest, mask = now["step"], len(trail) - 1
    entry = trail[latest & mask]
    entry["state"], entry["action"], entry["reward"] = move.state, move.action, move.reward
    entry["ratio"], waiting = ratio, now["waiting"] + 1
    due = waiting if ends else max(0, waiting - more.n + 1)
    now["waiting"] = waiting - due
    if not due:
        return
    first = latest + 1 - waiting
    last = first + due - 1
    # The last update is shown as its rewards and what they end in.
    rewards, discount = _discounted(more, last, latest + 1 - last), more.powers[latest + 1 - last]
    following = rewards + discount * next_value
    trail[last & mask]["target"] = following
    for time in range(last - 1, first - 1, -1):
        following = trail[time & mask]["reward"] + rule.gamma * following
        trail[time & mask]["target"] = following
    for time in range(first, first + due):
        entry = trail[time & mask]
        state, column = (
            recall(memory.linear, entry["state"], time),
            column_of(memory, entry["action"]),
        )
        if more.first_visit and more.notes.last_counted[state, column] == now["episode"]:
            continue
        if more.first_visit:
            more.notes.last_counted[state, column] = now["episode"]
        ratio = _joint_ratio(memory, more, time) if len(more.ratios) else 1.0
        move_towards(rule, memory, more, time, state, column, entry["target"], ratio)
        remeasure(rule, memory, more, state)
    more.notes.detail[0]["step"], more.notes.detail[0]["moves"] = latest + 1, waiting
    update["next_value"] = np.nan if more.n == WHOLE_EPISODE else next_value
    update["reward"], update["discount"], update["next_action"] = rewards, discount, next_action
