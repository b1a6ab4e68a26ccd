"""The loop of moves, episodes and seeds. It serves one step a second and millions alike."""

import numpy as np

from tdlab.arrays import Floats
from tdlab.jit import inlined, kernel
from tdlab.learning.records import MONTE_CARLO, Dynamics, Memory, Rule, Transition
from tdlab.learning.rules import choose, learn
from tdlab.learning.sampling import WORLD, draw, index, seed_streams
from tdlab.learning.table import remeasure, rms_error
from tdlab.moment import LOGGED, NO_ACTION


@inlined
def sample(world: Dynamics, memory: Memory, state: int, action: int) -> Transition:
    ticket = draw(world.outcomes, index(state * world.n_actions + action), memory.streams, WORLD)
    next_state = world.outcomes.prize[ticket]
    return Transition(state, action, world.reward[ticket], next_state, world.terminated[ticket])


@inlined
def _begin_episode(world: Dynamics, memory: Memory) -> None:
    now = memory.position[0]
    now["state"] = world.starts.prize[draw(world.starts, 0, memory.streams, WORLD)]
    now["action"], now["episode_step"], now["episode_return"] = NO_ACTION, 0, 0.0
    now["episode_updates"], now["episode_td_error"] = 0, 0.0


@inlined
def _begin_next_seed(world: Dynamics, rule: Rule, memory: Memory) -> None:
    now = memory.position[0]
    done = now["seed"] - rule.first_seed
    if done >= 0:
        memory.earlier_steps[done] = now["step"]
    now["seed"] += 1
    now["step"], now["episode"], memory.update[0]["step"] = 0, 0, 0
    seed_streams(memory.streams, now["seed"])
    for reference in range(len(rule.truth)):
        memory.error_sums[reference] = memory.error_peaks[reference] = 0.0
    for state in range(memory.values.shape[0]):
        for column in range(memory.values.shape[1]):
            if done >= 0:
                memory.earlier_values[done, state, column] = memory.values[state, column]
            memory.values[state, column] = rule.initial_values[state, column]
            memory.visits[state, column], memory.td_errors[state, column] = 0, np.nan
        for reference in range(len(rule.truth)):
            memory.squared_errors[reference, state] = 0.0
        memory.last_counted[state] = -1
        remeasure(rule, memory, index(state))
    _begin_episode(world, memory)


@inlined
def _absorb(rule: Rule, memory: Memory, move: Transition) -> bool:
    """Learn from a move and go on from it. Returns whether it ended the episode."""
    now, latest = memory.position[0], memory.move[0]
    ends: bool = move.terminated | (now["episode_step"] + 1 >= rule.time_limit)
    latest["state"], latest["action"], latest["reward"] = move.state, move.action, move.reward
    latest["next_state"], latest["terminated"] = move.next_state, move.terminated
    latest["truncated"] = ends and not move.terminated
    next_action = learn(rule, memory, move, ends)
    now["step"] += 1
    now["episode_step"] += 1
    now["episode_return"] += move.reward
    now["state"], now["action"] = move.next_state, next_action
    return ends


@inlined
def _end_episode(world: Dynamics, rule: Rule, memory: Memory, log: Floats, row: int) -> None:
    now = memory.position[0]
    now["episode"] += 1
    log[0, row], log[1, row], log[2, row] = now["seed"], now["episode"], now["episode_step"]
    log[3, row], log[4, row] = now["episode_return"], memory.move[0]["terminated"]
    log[5, row] = now["episode_td_error"] / now["episode_updates"]
    for reference in range(len(rule.truth)):
        log[len(LOGGED) + reference, row] = rms_error(rule, memory, reference)
    _begin_episode(world, memory)


@inlined
def _walk(world: Dynamics, rule: Rule, memory: Memory, steps: int) -> bool:
    """Take up to `steps` steps of one episode. Returns whether it ended."""
    now = memory.position[0]
    for _ in range(steps):
        state, action = now["state"], now["action"]
        if action == NO_ACTION:
            action = choose(rule, memory, state, now["step"])
        if _absorb(rule, memory, sample(world, memory, state, action)):
            return True
        if now["diverged"]:
            break
    return False


@kernel
def absorb(world: Dynamics, rule: Rule, memory: Memory, move: Transition, log: Floats) -> int:
    """Learn from a move that was made outside the kernel. Returns the episodes logged."""
    state, action, next_state = index(move.state), index(move.action), index(move.next_state)
    if not _absorb(
        rule, memory, Transition(state, action, move.reward, next_state, move.terminated)
    ):
        return 0
    _end_episode(world, rule, memory, log, 0)
    return 1


@kernel
def advance(world: Dynamics, rule: Rule, memory: Memory, log: Floats, steps: int) -> int:
    """Take up to `steps` steps, one seed after another. Returns the episodes logged.

    It stops early when the log or Monte Carlo's trail is full, or a value is not finite.
    """
    now, logged = memory.position[0], 0
    while not now["diverged"]:
        spent = now["episode"] >= rule.episodes or now["step"] >= rule.steps
        if spent or now["seed"] < rule.first_seed:
            if now["seed"] == rule.last_seed:
                break
            _begin_next_seed(world, rule, memory)
        before = now["step"]
        room = min(steps, rule.steps - before)
        if rule.method == MONTE_CARLO:
            room = min(room, len(memory.trail) - now["episode_step"])
        if room == 0 or logged == log.shape[1]:
            break
        if _walk(world, rule, memory, room):
            _end_episode(world, rule, memory, log, logged)
            logged += 1
        steps -= now["step"] - before
    return logged
