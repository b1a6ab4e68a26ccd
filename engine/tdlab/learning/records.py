"""The data that the kernel works on."""

from typing import NamedTuple

import numpy as np

from tdlab.arrays import Flags, Floats, Ints, Records
from tdlab.learning.sampling import Lottery, Streams
from tdlab.spec.schedules import Schedule

Q_LEARNING, SARSA, EXPECTED_SARSA, TD, MONTE_CARLO = range(5)


POSITION = np.dtype(
    [
        ("seed", "i8"),
        ("step", "i8"),
        ("episode", "i8"),
        ("episode_step", "i8"),
        ("episode_return", "f8"),
        ("episode_updates", "i8"),
        ("episode_td_error", "f8"),
        ("state", "u4"),
        # SARSA has chosen its next action by the time it updates; the others hold NO_ACTION.
        ("action", "u4"),
        ("diverged", "?"),
    ],
    align=True,
)
MOVE = np.dtype(
    [
        ("state", "u4"),
        ("action", "u4"),
        ("reward", "f8"),
        ("next_state", "u4"),
        ("terminated", "?"),
        ("truncated", "?"),
    ],
    align=True,
)
# Why an action was chosen: `draw` against `epsilon`, and how many were best (0: exploring).
REASON = np.dtype([("draw", "f8"), ("epsilon", "f8"), ("ties", "i8")], align=True)
UPDATE = np.dtype(
    [
        # The step after which it was made; 0 before the first.
        ("step", "i8"),
        ("state", "u4"),
        ("column", "u4"),
        ("old", "f8"),
        ("new", "f8"),
        ("alpha", "f8"),
        ("target", "f8"),
        # NaN where the target is a whole return.
        ("next_value", "f8"),
        # A′, where the target names it; otherwise NO_ACTION.
        ("next_action", "u4"),
    ],
    align=True,
)
TRAIL = np.dtype([("state", "u4"), ("reward", "f8")], align=True)


class Transition(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool


class Dynamics(NamedTuple):
    starts: Lottery
    # By state × number of actions + action. The prize is the next state.
    outcomes: Lottery
    reward: Floats
    terminated: Flags
    n_actions: int


class Rule(NamedTuple):
    method: int
    gamma: float
    alpha: Schedule
    epsilon: Schedule
    first_visit: bool
    time_limit: int
    episodes: int
    steps: int
    first_seed: int
    last_seed: int
    # The policy that prediction follows, or that control explores with.
    policy: Lottery
    initial_values: Floats
    # By reference and state; NaN where a state is not measured.
    truth: Floats
    truth_size: Floats


class Memory(NamedTuple):
    """Everything that changes. The records are arrays of one, so that kernels can write them."""

    position: Records
    move: Records
    update: Records
    # Two, used by even and odd steps in turn, because SARSA chooses one step ahead.
    reasons: Records
    streams: Streams
    # By state and action, or by state with one column. An action that does not exist is −∞.
    values: Floats
    visits: Ints
    td_errors: Floats
    # By reference: each state's squared error, their running sum, and that sum's recent peak.
    squared_errors: Floats
    error_sums: Floats
    error_peaks: Floats
    # Monte Carlo's episode so far, and the last episode that updated each state.
    trail: Records
    last_counted: Ints
    # What each seed before the present one ended with.
    earlier_values: Floats
    earlier_steps: Ints
