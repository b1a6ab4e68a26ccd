"""The settings that a run takes when its spec leaves them out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tdlab.spec.grid import Grid
from tdlab.spec.mdp import Mdp
from tdlab.spec.text import WALL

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
    # Control's step size, for a world of very short episodes, where the usual one would not do.
    alpha: float | str | None = None
    # DQN's settings.
    dqn: Mapping[str, object] = field(default_factory=dict)
    # The policy to evaluate, and the one to act by meanwhile, if the world is made for them.
    policy: object = None
    behaviour: object = None
    # The features that it is made for, and the settings that suit it with each kind of them.
    features: Mapping[str, object] | None = None
    linear: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    # A simulated world's defaults are DQN's, and methods with features take these instead.
    with_features: "Defaults | None" = None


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


def mdp_defaults(mdp: Mdp) -> Defaults:
    """An MDP may well go on for ever, so its episodes are cut short enough to make a curve."""
    size = len(mdp.states)
    return Defaults(
        gamma=0.99 if mdp.terminals else 0.9,
        steps=10_000 * max(size, 20),
        time_limit=max(1000 if mdp.terminals else 100, 20 * size),
        epsilon=None,
    )


def for_features(defaults: Defaults) -> Defaults:
    return replace(defaults.with_features or defaults, time_limit=defaults.time_limit)


def for_planning(defaults: Defaults, n_states: int) -> Defaults:
    """Planning ends when the values settle. This only bounds sweeps that never do."""
    return replace(
        defaults, episodes=min(max(300_000_000 // n_states, 5000), 1_000_000), steps=None
    )


def for_monte_carlo(defaults: Defaults) -> Defaults:
    """A policy that loops gives returns that say nothing, so it explores hard, and for longer."""
    if defaults.alpha or not defaults.episodes:
        return defaults
    return replace(defaults, episodes=max(defaults.episodes, 20_000), epsilon=None)
