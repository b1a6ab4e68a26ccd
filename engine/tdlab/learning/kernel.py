"""The loop of moves, episodes and seeds. It serves one step a second and millions alike.

It is compiled twice from this one source. With None for `more`, Numba leaves out all that plain
one-step methods do not use, which keeps them fast and the first start short.
"""

import numpy as np

from tdlab.arrays import Floats
from tdlab.jit import inlined, kernel
from tdlab.learning.acting import action_now
from tdlab.learning.records import Dynamics, Memory, More, Rule, Transition
from tdlab.learning.rules import learn
from tdlab.learning.sampling import EVALUATION, WORLD, draw, index, normal, seed_streams
from tdlab.learning.table import best_action, measure_afresh, rms_error, state_value
from tdlab.moment import LOGGED, NO_ACTION


@inlined
def sample(
    world: Dynamics, memory: Memory, more: More | None, state: int, action: int, stream: int
) -> Transition:
    ticket = draw(world.outcomes, index(state * world.n_actions + action), memory.streams, stream)
    reward = world.reward[ticket]
    if more is not None and len(more.noise) and more.noise[ticket]:
        reward += more.noise[ticket] * normal(memory.streams, stream)
    return Transition(state, action, reward, world.outcomes.prize[ticket], world.terminated[ticket])


@inlined
def _first_state(world: Dynamics, memory: Memory, stream: int) -> int:
    return index(world.starts.prize[draw(world.starts, 0, memory.streams, stream)])


@inlined
def _begin_episode(world: Dynamics, memory: Memory) -> None:
    now = memory.position[0]
    now["state"] = _first_state(world, memory, WORLD)
    now["action"], now["episode_step"], now["episode_return"] = NO_ACTION, 0, 0.0
    now["episode_updates"], now["episode_td_error"] = 0, 0.0


@inlined
def _end_seed(rule: Rule, memory: Memory, more: More | None) -> None:
    now = memory.position[0]
    done = now["seed"] - rule.first_seed
    memory.earlier_steps[done] = now["step"]
    for state in range(len(rule.cover)):
        cover, is_bare = rule.cover[state], np.isnan(rule.cover[state])
        memory.earlier_v[done, state] = (
            state_value(memory, more, index(state)) if is_bare else cover
        )
        for column in range(memory.values.shape[1]):
            value = memory.values[state, column] if is_bare else cover
            memory.earlier_values[done, state, column] = value
    now["seed"] += 1
    now["step"], now["episode"], now["begun"] = 0, 0, False


@inlined
def _begin_seed(world: Dynamics, rule: Rule, memory: Memory, more: More | None) -> None:
    now, states = memory.position[0], len(rule.cover)
    now["waiting"], now["live_traces"], now["modelled_states"], now["planned"] = 0, 0, 0, 0
    now["begun"], memory.update[0]["step"] = True, 0
    seed_streams(memory.streams, now["seed"])
    for row in range(memory.values.shape[0]):
        state = row if row < states else row % states
        for column in range(memory.values.shape[1]):
            memory.values[row, column] = rule.initial_values[state, column]
            memory.visits[row, column], memory.td_errors[state, column] = 0, np.nan
    if more is not None:
        more.notes.detail[0]["step"] = 0
        for state in range(len(more.notes.tried_counts)):
            more.notes.tried_counts[state] = 0
        for state in range(len(more.notes.last_counted)):
            for column in range(memory.values.shape[1]):
                more.notes.last_counted[state, column] = -1
    measure_afresh(rule, memory, more)
    _begin_episode(world, memory)


@inlined
def _absorb(rule: Rule, memory: Memory, more: More | None, move: Transition) -> bool:
    """Learn from a move and go on from it. Returns whether it ended the episode."""
    now, latest = memory.position[0], memory.move[0]
    ends: bool = move.terminated | (now["episode_step"] + 1 >= rule.time_limit)
    latest["state"], latest["action"], latest["reward"] = move.state, move.action, move.reward
    latest["next_state"], latest["terminated"] = move.next_state, move.terminated
    latest["truncated"] = ends and not move.terminated
    if more is not None and 0 <= now["step"] - more.diary_start < len(more.diary):
        entry = more.diary[now["step"] - more.diary_start]
        entry["step"], entry["episode"] = now["step"] + 1, now["episode"] + 1
        entry["state"], entry["action"], entry["reward"] = move.state, move.action, move.reward
        entry["next_state"], entry["terminated"] = move.next_state, move.terminated
    next_action = learn(rule, memory, more, move, ends)
    now["step"] += 1
    now["episode_step"] += 1
    now["episode_return"] += move.reward
    now["state"], now["action"] = move.next_state, next_action
    return ends


@inlined
def _greedy_return(world: Dynamics, rule: Rule, memory: Memory, more: More) -> float:
    state, total = _first_state(world, memory, EVALUATION), 0.0
    for _ in range(min(more.greedy_limit, rule.time_limit)):
        action, _ = best_action(memory, state, EVALUATION)
        move = sample(world, memory, more, state, action, EVALUATION)
        state, total = move.next_state, total + move.reward
        if move.terminated:
            break
    return total


@inlined
def _add_to_tally(rule: Rule, memory: Memory, more: More, row: int) -> None:
    """Scaled so that the squares of a row's mean over seeds add up to the squared bias."""
    for state in range(len(rule.cover)):
        error = state_value(memory, more, index(state)) - rule.truth[0, state]
        if not np.isnan(rule.truth[0, state]):
            more.tally[row, state] += error / np.sqrt(rule.truth_size[0])


@inlined
def _end_episode(
    world: Dynamics, rule: Rule, memory: Memory, more: More | None, log: Floats, row: int
) -> None:
    now = memory.position[0]
    now["episode"] += 1
    log[0, row], log[1, row], log[2, row] = now["seed"], now["episode"], now["episode_step"]
    log[3, row], log[4, row] = now["episode_return"], memory.move[0]["terminated"]
    log[5, row] = now["episode_td_error"] / now["episode_updates"]
    for reference in range(len(rule.truth)):
        log[len(LOGGED) + reference, row] = rms_error(rule, memory, reference)
    if more is not None and more.tally_every and now["episode"] % more.tally_every == 0:
        _add_to_tally(rule, memory, more, now["episode"] // more.tally_every - 1)
    if more is not None and more.greedy_limit:
        log[len(LOGGED) + len(rule.truth), row] = _greedy_return(world, rule, memory, more)
    _begin_episode(world, memory)


@inlined
def _walk(world: Dynamics, rule: Rule, memory: Memory, more: More | None, steps: int) -> bool:
    """Take up to `steps` steps of one episode. Returns whether it ended."""
    now = memory.position[0]
    for _ in range(steps):
        state, action = now["state"], action_now(rule, memory, more)
        move = sample(world, memory, more, state, action, WORLD)
        if more is not None and len(more.outside):
            made = more.outside[0]
            move = Transition(state, action, made["reward"], made["next_state"], made["terminated"])
        if _absorb(rule, memory, more, move):
            return True
        if now["diverged"]:
            break
    return False


@kernel
def advance(
    world: Dynamics, rule: Rule, memory: Memory, more: More | None, log: Floats, steps: int
) -> int:
    """Take up to `steps` steps, one seed after another. Returns the episodes logged.

    It stops early when the log or the trail is full, or a value is not finite.
    """
    now, logged = memory.position[0], 0
    while not now["diverged"]:
        if not now["begun"]:
            _begin_seed(world, rule, memory, more)
        if now["episode"] >= rule.episodes or now["step"] >= rule.steps:
            if now["seed"] == rule.last_seed:
                break
            _end_seed(rule, memory, more)
            if rule.rests_between_seeds:
                break
            continue
        before = now["step"]
        room = min(steps, rule.steps - before)
        if more is not None and more.n > len(more.notes.trail) > 0:
            room = min(room, len(more.notes.trail) - now["waiting"])
        if room == 0 or logged == log.shape[1]:
            break
        if _walk(world, rule, memory, more, room):
            _end_episode(world, rule, memory, more, log, logged)
            logged += 1
        steps -= now["step"] - before
    return logged


@kernel
def settle_action(rule: Rule, memory: Memory, more: More) -> int:
    """Pick the next action, for an environment outside the kernel to take."""
    action = action_now(rule, memory, more)
    memory.position[0]["action"] = action
    return action


@kernel
def adapt(world: Dynamics, rule: Rule, memory: Memory, more: More | None) -> None:
    """Go on under another rule or in another world. An agent that it has built over restarts."""
    now = memory.position[0]
    measure_afresh(rule, memory, more)
    if not np.isnan(rule.cover[now["state"]]):
        now["state"], now["action"] = _first_state(world, memory, WORLD), NO_ACTION
