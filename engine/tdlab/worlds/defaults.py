"""The settings that a run takes when its spec leaves them out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from tdlab.spec.envs import WALL, Grid

STEADY_STEP_SIZE = 0.5
PREDICTION_STEP_SIZE = "1/n^0.7"


@dataclass(frozen=True)
class Defaults:
    gamma: float = 0.99
    episodes: int | None = None
    steps: int | None = None
    time_limit: int = 10_000
    initial_value: float = 0.0
    # None stands for a decay from 1, which worlds need when their reward is hard to find.
    epsilon: float | None = 0.1
    # DQN's settings.
    dqn: Mapping[str, object] = field(default_factory=dict)


def noisy_step_size(n_states: int) -> str:
    """A constant step size never stops following noise, and 1/n forgets its start too slowly.

    In a wider world values have further to travel, so the step size stays large for longer.
    """
    c = max(30, 2 * math.isqrt(n_states))
    return f"{c}/({c - 1}+n)"


def grid_defaults(grid: Grid) -> Defaults:
    """Scale the budget with the grid. It is in steps, which end even if no episode does."""
    cells = "".join(grid.rows)
    size = len(cells) - cells.count(WALL)
    episodic = grid.step_reward < 0 and any(letter in cells for letter in grid.rewards)
    return Defaults(
        gamma=1 if episodic else 0.99,
        steps=10_000 * max(size, 20),
        time_limit=max(1000, 20 * size),
        epsilon=None,
    )
