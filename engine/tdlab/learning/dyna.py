"""Dyna-Q's model, which remembers what each action last did, and planning with it (section 8.2)."""

from tdlab.jit import inlined
from tdlab.learning.records import Memory, More, Rule, Transition
from tdlab.learning.sampling import PLANNING, index, uniform
from tdlab.learning.table import best_value, remeasure
from tdlab.learning.updates import shift


@inlined
def remember(memory: Memory, more: More, move: Transition) -> None:
    now, notes, state = memory.position[0], more.notes, move.state
    # Planning only repeats real moves, so a value's first update is from its first real move.
    if memory.visits[state, move.action] == 1:
        if notes.tried_counts[state] == 0:
            notes.seen[now["modelled_states"]] = state
            now["modelled_states"] += 1
        notes.tried[state, notes.tried_counts[state]] = move.action
        notes.tried_counts[state] += 1
    guess = notes.guesses[state, move.action]
    guess["reward"], guess["next_state"] = move.reward, move.next_state
    guess["terminated"] = move.terminated


@inlined
def plan(rule: Rule, memory: Memory, more: More) -> None:
    """Each update is on a uniformly chosen seen state, and an action that was tried there."""
    now, notes = memory.position[0], more.notes
    now["planned"] = more.planning_steps
    for done in range(more.planning_steps):
        state = notes.seen[index(int(uniform(memory.streams, PLANNING) * now["modelled_states"]))]
        pick = index(int(uniform(memory.streams, PLANNING) * notes.tried_counts[state]))
        action = notes.tried[state, pick]
        guess = notes.guesses[state, action]
        next_value = 0.0 if guess["terminated"] else best_value(memory, guess["next_state"])
        shift(rule, memory, state, action, guess["reward"] + rule.gamma * next_value, 1.0)
        remeasure(rule, memory, more, state)
        if done < len(notes.plans):
            shown = notes.plans[done]
            shown["state"], shown["action"], shown["next_state"] = (
                state,
                action,
                guess["next_state"],
            )
