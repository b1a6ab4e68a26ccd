"""The data that the kernel works on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdlab.arrays import Flags, Floats, Ints, Records
from tdlab.learning.encoding import Active, Basis
from tdlab.learning.sampling import Indices, Lottery, Streams
from tdlab.spec.schedules import Schedule

# In the order of `spec.tabular.Bootstrap`.
BEST, SAMPLED, EXPECTED, DOUBLE = range(4)
# How an action is picked. All but the first also stand in a reason's `ties`.
EPSILON_GREEDY, BY_POLICY, BY_SOFTMAX, AS_FIRST, BY_HAND = 0, -1, -2, -3, -4
# Monte Carlo is n-step learning with this n.
WHOLE_EPISODE = 2**62
# How much of the trail, of the traces and of Dyna's planning a moment shows.
SHOWN = 256
# A continuous world's states are rows of points: 0 is on show, and 1 to 3 are walked through.
RECALLED_ROW, GREEDY_ROW, ROWS = 4, 5, 6


def _record(**fields: str) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


POSITION = _record(
    seed="i8",
    step="i8",
    episode="i8",
    episode_step="i8",
    episode_return="f8",
    episode_updates="i8",
    episode_td_error="f8",
    state="u4",
    # SARSA has chosen its next action by the time it updates; the others hold NO_ACTION.
    action="u4",
    # How many of the trail's latest moves still wait for their update.
    waiting="i8",
    live_traces="i8",
    modelled_states="i8",
    planned="i8",
    begun="?",
    diverged="?",
)
MOVE = _record(state="u4", action="u4", reward="f8", next_state="u4", terminated="?", truncated="?")
# Why an action was chosen: `draw` against `epsilon`, and how many were best (0: exploring).
# Softmax notes the action's chance and its temperature.
REASON = _record(draw="f8", epsilon="f8", ties="i8")
UPDATE = _record(
    # The step after which it was made; 0 before the first.
    step="i8",
    state="u4",
    column="u4",
    old="f8",
    new="f8",
    alpha="f8",
    # The target is reward + discount × next value, with the rewards of n steps as one.
    target="f8",
    reward="f8",
    discount="f8",
    next_value="f8",
    # A′, where the target names it; otherwise NO_ACTION.
    next_action="u4",
)
# More terms of the latest update, which only some methods have.
DETAIL = _record(step="i8", trace="f8", half="i8", moves="i8", ratio_step="i8", ratio="f8")
TRAIL = _record(state="u4", action="u4", reward="f8", ratio="f8", target="f8")
# With features, its "state" is a feature.
TRACE = _record(state="u4", column="u4", trace="f8", alpha="f8")
GUESS = _record(reward="f8", next_state="u4", terminated="?")
# With `settles`, the kernel picks the next action before it returns.
OUTSIDE = _record(reward="f8", next_state="u4", terminated="?", truncated="?", settles="?")
PLANNED = _record(state="u4", action="u4", next_state="u4")
# Its names are the columns of `updates.csv`.
DIARY = _record(
    step="i8",
    episode="i8",
    state="i8",
    action="i8",
    reward="f8",
    next_state="i8",
    terminated="?",
    target="f8",
    td_error="f8",
    alpha="f8",
    old="f8",
    new="f8",
)


class Transition(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool


class Dynamics(NamedTuple):
    starts: Lottery
    # By state × number of actions + action. The prize is the next state less this one, modulo 2³².
    outcomes: Lottery
    reward: Floats
    terminated: Flags
    # Each reward's standard deviation; empty if none is noisy.
    noise: Floats
    n_actions: int


class Probes(NamedTuple):
    """Measures the errors of linear values: each is floor + Σ mass × (estimate − truth)²."""

    states: Indices
    # By state and error.
    mass: Floats
    truth: Floats
    floor: Floats


class Linear(NamedTuple):
    """Features and their weights."""

    active: Active
    # By feature and column.
    weights: Floats
    updates: Ints
    # The step size and the trace of each active feature in the latest update.
    latest: Floats
    # The largest value that the start, or `horizon` of the rewards so far, could explain.
    reach: Floats
    horizon: float
    first_reach: float
    initial: Floats
    earlier: Floats
    probes: Probes
    basis: Basis
    # In a continuous world: what each row holds, and the points passed, laid out as the trail is.
    points: Floats
    passed: Floats
    is_car: bool


class Rule(NamedTuple):
    bootstrap: int
    acting: int
    gamma: float
    alpha: Schedule
    # Or softmax's temperature.
    epsilon: Schedule
    time_limit: int
    episodes: int
    steps: int
    first_seed: int
    last_seed: int
    # Whether the caller has to act between seeds, because each starts with other settings.
    rests_between_seeds: bool
    # The fixed policy that it acts by, or the one that it explores with.
    policy: Lottery
    initial_values: Floats
    # By state: NaN where the agent can stand, or else what is shown in place of its values.
    cover: Floats
    # By reference and state; NaN where a state is not measured.
    truth: Floats
    truth_size: Floats


class Memory(NamedTuple):
    """What changes in every method. The records are arrays of one, so kernels can write them."""

    position: Records
    move: Records
    update: Records
    # Two, used by even and odd steps in turn, because SARSA chooses one step ahead.
    reasons: Records
    streams: Streams
    # By state and action, or by state with one column. An action that a state lacks is −∞.
    # Walls and terminals keep values too, unread, so that an edit can be undone. Double
    # Q-learning's two tables follow below their mean.
    values: Floats
    visits: Ints
    td_errors: NDArray[np.float32]
    # By reference: each state's squared error, their running sum, and that sum's recent peak.
    squared_errors: Floats
    error_sums: Floats
    error_peaks: Floats
    # What each seed before the present one ended with.
    earlier_values: Floats
    earlier_v: Floats
    earlier_steps: Ints
    earlier_diverged: Flags
    linear: Linear | None


class Notes(NamedTuple):
    """What changes in only some methods. Those that a method does not use are empty."""

    detail: Records
    # The latest moves, each at its step modulo the length, which is a power of two.
    trail: Records
    # The last episode in which Monte Carlo updated each value.
    last_counted: Ints
    traces: Records
    # Where in `traces` each value's trace was last put. It may have gone since.
    trace_slots: Indices
    # Dyna's model: the states seen, the actions tried in each, and what came of them.
    seen: Indices
    tried_counts: Indices
    tried: NDArray[np.uint8]
    guesses: Records
    plans: Records


class More(NamedTuple):
    """All that plain one-step methods do without. Their kernel is compiled with None for it."""

    notes: Notes
    n: int
    # γ⁰ to γⁿ.
    powers: Floats
    first_visit: bool
    trace_decay: float
    replacing: bool
    planning_steps: int
    is_softmax: bool
    exploring_starts: bool
    # 0 if no greedy episodes are played.
    greedy_limit: int
    # The fixed policy whose Q is estimated, by state and action.
    weights: Floats
    # π / b, where a state's value is learned off-policy.
    ratios: Floats
    # A move that was made outside the kernel, to be taken instead of a drawn one.
    outside: Records
    # Room to write down the steps that follow `diary_start`.
    diary: Records
    diary_points: Floats
    diary_start: int
    # By checkpoint and state, where the seeds add up their errors every so many episodes.
    tally: Floats
    tally_every: int
