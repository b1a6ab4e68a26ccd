"""The loop of moves, episodes and seeds. It serves one step a second and millions alike.

It is compiled three times from this one source: for plain one-step methods, with None for `more`;
for other tables; and for features. Numba leaves out what a form does not use, which keeps it fast
and the first start short.
"""

import numpy as np

from tdlab.arrays import Floats
from tdlab.jit import inlined, kernel
from tdlab.learning.acting import action_now
from tdlab.learning.points import arrive, first_row, pass_by, see, show_present
from tdlab.learning.records import Dynamics, Memory, More, Rule, Transition
from tdlab.learning.rules import learn, worth
from tdlab.learning.sampling import EVALUATION, WORLD, draw, index, normal, seed_streams
from tdlab.learning.table import best_action, log_errors, measure_afresh, state_value
from tdlab.learning.weights import keep_for_seed, look, note_reward, start_afresh
from tdlab.moment import LOGGED, NO_ACTION


@inlined
def sample(
    world: Dynamics, memory: Memory, more: More | None, state: int, action: int, stream: int
) -> Transition:
    ticket = draw(world.outcomes, index(state * world.n_actions + action), memory.streams, stream)
    reward = world.reward[ticket]
    if more is not None and len(world.noise) and world.noise[ticket]:
        reward += world.noise[ticket] * normal(memory.streams, stream)
    to = index(state + world.outcomes.prize[ticket])
    move = Transition(state, action, reward, to, world.terminated[ticket])
    if more is not None and len(more.outside) and stream == WORLD:
        made = more.outside[0]
        move = Transition(state, action, made["reward"], made["next_state"], made["terminated"])
    return arrive(memory.linear, move)


@inlined
def _first_state(world: Dynamics, memory: Memory, stream: int) -> int:
    drawn = index(world.starts.prize[draw(world.starts, 0, memory.streams, stream)])
    return first_row(memory.linear, drawn, memory.position[0]["state"], memory.streams, stream)


@inlined
def _begin_episode(world: Dynamics, memory: Memory) -> None:
    now = memory.position[0]
    now["state"] = _first_state(world, memory, WORLD)
    now["action"], now["episode_step"], now["episode_return"] = NO_ACTION, 0, 0.0
    now["episode_updates"], now["episode_td_error"] = 0, 0.0


@inlined
def _look_everywhere(rule: Rule, memory: Memory) -> None:
    show_present(memory.linear, memory.position[0]["state"])
    for state in range(len(rule.cover)):
        if np.isnan(rule.cover[state]):
            look(memory.linear, memory, index(state))


@inlined
def _end_seed(rule: Rule, memory: Memory, more: More | None) -> None:
    now = memory.position[0]
    done = now["seed"] - rule.first_seed
    memory.earlier_steps[done], memory.earlier_diverged[done] = now["step"], now["diverged"]
    keep_for_seed(memory.linear, done)
    _look_everywhere(rule, memory)
    for state in range(len(rule.cover)):
        cover, is_bare = rule.cover[state], np.isnan(rule.cover[state])
        memory.earlier_v[done, state] = (
            state_value(memory, more, index(state)) if is_bare else cover
        )
        for column in range(memory.values.shape[1]):
            value = memory.values[state, column] if is_bare else cover
            memory.earlier_values[done, state, column] = value
    now["seed"] += 1
    now["step"], now["episode"], now["begun"], now["diverged"] = 0, 0, False, False


@inlined
def _begin_seed(world: Dynamics, rule: Rule, memory: Memory, more: More | None) -> None:
    now, states = memory.position[0], len(rule.cover)
    now["waiting"], now["live_traces"], now["modelled_states"], now["planned"] = 0, 0, 0, 0
    now["begun"], now["state"], memory.update[0]["step"] = True, 0, 0
    start_afresh(memory.linear)
    seed_streams(memory.streams, now["seed"])
    for row in range(memory.values.shape[0]):
        state = row if row < states else row % states
        for column in range(memory.values.shape[1]):
            memory.values[row, column] = rule.initial_values[state, column]
            memory.visits[row, column], memory.td_errors[state, column] = 0, np.nan
    if more is not None:
        more.notes.detail[0]["step"] = more.notes.detail[0]["ratio_step"] = 0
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
    if more is not None:
        ends |= len(more.outside) > 0 and more.outside[0]["truncated"]
        entry_number = now["step"] - more.diary_start
        pass_by(memory.linear, move, now["step"], more.diary_points, entry_number)
    note_reward(memory.linear, move.reward)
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
        look(memory.linear, memory, state)
        action, _ = best_action(memory, state, EVALUATION)
        move = sample(world, memory, more, state, action, EVALUATION)
        state, total = move.next_state, total + move.reward
        if move.terminated:
            break
    return total


@inlined
def _add_to_tally(rule: Rule, memory: Memory, more: More, row: int) -> None:
    """Scaled so that the squares of a row's mean over seeds add up to the squared bias."""
    _look_everywhere(rule, memory)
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
    log_errors(memory.linear, rule, memory, more, log, row)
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

    It stops early when the log or the trail is full. A seed that diverges ends there.
    """
    # A plain 0 would have all that it is passed to compiled twice.
    now, logged = memory.position[0], np.int64(0)
    while True:
        if not now["begun"]:
            _begin_seed(world, rule, memory, more)
        if now["diverged"] or now["episode"] >= rule.episodes or now["step"] >= rule.steps:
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
        if logged == log.shape[1]:
            break
        if more is not None and len(more.outside) and more.outside[0]["settles"]:
            see(memory.linear, now["state"])
            now["action"] = action_now(rule, memory, more)
        if room == 0:
            break
        if _walk(world, rule, memory, more, room):
            _end_episode(world, rule, memory, more, log, int(logged))
            logged += 1
        steps -= now["step"] - before
    return int(logged)


@kernel
def survey(rule: Rule, memory: Memory, more: More, rows: int) -> float:
    """Bring the table up to date with the weights. Returns what the latest S′ counts for now."""
    for row in range(rows):
        see(memory.linear, index(row))
    _look_everywhere(rule, memory)
    move, action = memory.move[0], memory.update[0]["next_action"]
    if move["terminated"] or not 0 < memory.update[0]["step"] == memory.position[0]["step"]:
        return 0.0
    look(memory.linear, memory, move["next_state"])
    return worth(rule, memory, more, move["next_state"], action)


@kernel
def adapt(world: Dynamics, rule: Rule, memory: Memory, more: More | None) -> None:
    """Go on under another rule or in another world. An agent that it has built over restarts."""
    now = memory.position[0]
    measure_afresh(rule, memory, more)
    if now["state"] < len(rule.cover) and not np.isnan(rule.cover[now["state"]]):
        now["state"], now["action"] = _first_state(world, memory, WORLD), NO_ACTION
