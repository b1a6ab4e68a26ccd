"""Dynamic programming, one state at a time. Sutton & Barto (2018), chapter 4."""

from typing import NamedTuple

import numpy as np

from tdlab.arrays import Flags, Floats, Ints, Records
from tdlab.jit import inlined, kernel
from tdlab.learning.encoding import Active
from tdlab.learning.weights import norm
from tdlab.spec.schedules import Schedule, value_at

_value_at = inlined(value_at)

EVALUATING, IMPROVING, MAXIMISING = range(3)
# Actions whose worth differs by less than this share of it are tied.
_TIE = 1e-12

POSITION = np.dtype(
    [(name, "i8") for name in ("seed", "step", "episode", "episode_step", "state", "kind")]
    # The sweeps since the last improvement, and the states whose policy this sweep has changed.
    + [("evaluations", "i8"), ("switches", "i8"), ("total", "f8"), ("largest", "f8")]
    # A sweep in which something was changed proves nothing.
    + [("disturbed", "?"), ("settled", "?"), ("diverged", "?")],
    align=True,
)
BACKUP = np.dtype(
    [("state", "i8"), ("kind", "i8"), ("old", "f8"), ("new", "f8"), ("action", "i8")], align=True
)


class Plan(NamedTuple):
    # Where each state and action's outcomes begin.
    first: Ints
    probability: Floats
    next_state: Ints
    reward: Floats
    terminated: Flags
    playable: Flags
    gamma: float
    synchronous: bool
    tolerance: float
    # 0 if the policy is never improved.
    evaluation_sweeps: int
    episodes: int
    # NaN where a state is not measured.
    truth: Floats
    # With features: theirs, their step size, and the size past which a value has diverged.
    active: Active
    alpha: Schedule
    bound: float
    diary: Records
    diary_start: int


class Board(NamedTuple):
    position: Records
    backup: Records
    # What each action was worth in the latest backup.
    worths: Floats
    values: Floats
    # The values as the sweep found them.
    before: Floats
    policy: Floats
    visits: Ints
    changes: Floats
    # With features: the weights, and how far the last sweep moved them.
    weights: Floats


@inlined
def _find_worths(plan: Plan, board: Board, state: int) -> int:
    """q(a) = Σ p(s′, r | s, a) [r + γ V(s′)]. Returns the first best action."""
    source, actions, best = board.before if plan.synchronous else board.values, len(board.worths), 0
    for action in range(actions):
        start, stop = plan.first[state * actions + action], plan.first[state * actions + action + 1]
        worth = 0.0 if stop > start else -np.inf
        for row in range(start, stop):
            future = 0.0 if plan.terminated[row] else source[plan.next_state[row]]
            worth += plan.probability[row] * (plan.reward[row] + plan.gamma * future)
        board.worths[action] = worth
        best = action if worth > board.worths[best] else best
    return best


@inlined
def _improve(board: Board, state: int, best: float) -> bool:
    """Share the policy among the best actions. Returns whether that changed it."""
    floor, ties, switched = best - _TIE * abs(best), 0, False
    for worth in board.worths:
        ties += worth >= floor
    for action in range(len(board.worths)):
        share = (board.worths[action] >= floor) / ties
        switched |= share != board.policy[state, action]
        board.policy[state, action] = share
    return switched


@inlined
def _back_up(plan: Plan, board: Board, state: int) -> None:
    now, backup = board.position[0], board.backup[0]
    action, old = _find_worths(plan, board, state), board.values[state]
    new = board.worths[action]
    if now["kind"] == EVALUATING:
        new = 0.0
        for other in range(len(board.worths)):
            if board.policy[state, other]:
                new += board.policy[state, other] * board.worths[other]
    if now["kind"] == IMPROVING:
        now["switches"] += _improve(board, state, new)
    else:
        board.values[state], board.changes[state] = old if board.weights.size else new, new - old
        board.visits[state] += 1
    backup["state"], backup["kind"], backup["action"] = state, now["kind"], action
    backup["old"], backup["new"] = old, new
    now["total"], now["largest"] = (
        now["total"] + abs(new - old),
        max(now["largest"], abs(new - old)),
    )
    if 0 <= now["step"] - plan.diary_start < len(plan.diary):
        entry = plan.diary[now["step"] - plan.diary_start]
        entry["step"], entry["episode"], entry["state"] = now["step"] + 1, now["episode"] + 1, state
        entry["action"], entry["target"], entry["td_error"] = action, new, new - old
        entry["old"], entry["new"] = old, board.values[state]
    now["step"] += 1
    now["episode_step"] += 1


@inlined
def _move_weights(plan: Plan, board: Board) -> None:
    """w += α × the mean of δ(s) x(s), and the values follow (eq. 11.9)."""
    now, weights, (features, amounts) = board.position[0], board.weights, plan.active
    alpha = _value_at(plan.alpha, now["episode"] + 1, now["episode"], now["step"] - 1)
    for feature in range(weights.shape[1]):
        weights[1, feature] = 0.0
    for state in range(len(features)):
        # A state that was a wall when the sweep passed it has no error yet.
        if plan.playable[state] and not np.isnan(board.changes[state]):
            for k in range(features.shape[1]):
                weights[1, features[state, k]] += board.changes[state] * amounts[state, k]
    for feature in range(weights.shape[1]):
        weights[1, feature] *= alpha / now["episode_step"]
        weights[0, feature] += weights[1, feature]
    now["largest"] = 0.0
    for state in range(len(features)):
        value = 0.0
        for k in range(features.shape[1]):
            value += amounts[state, k] * weights[0, features[state, k]]
        now["largest"] = max(now["largest"], abs(value - board.values[state]))
        now["diverged"] |= not abs(value) <= plan.bound
        board.values[state] = value


@inlined
def _end_sweep(plan: Plan, board: Board, log: Floats, row: int) -> None:
    if board.weights.size:
        _move_weights(plan, board)
    now, squares, measured = board.position[0], 0.0, 0
    for state in range(len(plan.truth)):
        if not np.isnan(plan.truth[state]):
            squares, measured = (
                squares + (board.values[state] - plan.truth[state]) ** 2,
                measured + 1,
            )
    now["episode"] += 1
    log[0, row], log[1, row], log[2, row] = now["seed"], now["episode"], now["episode_step"]
    log[3, row], log[4, row], log[5, row] = np.nan, 1, now["total"] / now["episode_step"]
    log[6, row], log[7, row] = np.sqrt(squares / measured), now["largest"]
    log[8, row] = np.nan
    if board.weights.size:
        log[9, row], log[10, row] = squares / measured, norm(board.weights[0])
    if now["kind"] == IMPROVING:
        log[5, row], log[7, row], log[8, row] = 0, 0, now["switches"]

    is_still = now["largest"] <= plan.tolerance and not now["disturbed"]
    if plan.evaluation_sweeps and now["kind"] == EVALUATING:
        now["evaluations"] += 1
        if is_still or now["evaluations"] >= plan.evaluation_sweeps:
            now["kind"] = IMPROVING
    else:
        now["settled"] = is_still
        if now["kind"] == IMPROVING:
            now["kind"], now["evaluations"] = EVALUATING, 0
    now["episode_step"], now["switches"], now["total"], now["largest"] = 0, 0, 0.0, 0.0
    now["disturbed"] = False


@inlined
def _next_playable(plan: Plan, state: int) -> int:
    while state < len(plan.playable) and not plan.playable[state]:
        state += 1
    return state


@kernel
def sweep(plan: Plan, board: Board, log: Floats, steps: int) -> int:
    """Back up at most `steps` states, in the order of their numbers. Returns the sweeps logged."""
    now, logged = board.position[0], 0
    for _ in range(steps):
        if (
            now["settled"]
            or now["diverged"]
            or now["episode"] >= plan.episodes
            or logged == log.shape[1]
        ):
            break
        state = _next_playable(plan, now["state"])
        if state == len(plan.playable) or now["state"] == 0:
            state = _next_playable(plan, 0)
            for each in range(len(board.values)):
                board.before[each] = board.values[each]
        _back_up(plan, board, state)
        now["state"] = _next_playable(plan, state + 1)
        if now["state"] == len(plan.playable):
            _end_sweep(plan, board, log, logged)
            now["state"] = 0
            logged += 1
    return logged
