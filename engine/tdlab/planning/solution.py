"""V*, Q* and the values of a given policy."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from tdlab.arrays import Flags, Floats, Ints
from tdlab.errors import SpecError
from tdlab.planning.choices import Choices
from tdlab.planning.iteration import LONGEST_HORIZON, optimum
from tdlab.planning.undiscounted import reduce
from tdlab.spec.made import named_env
from tdlab.spec.requests import SolveSpec
from tdlab.worlds.catalogue import open_world
from tdlab.worlds.policies import policy_probabilities
from tdlab.worlds.world import World, share_equally

_TIE = 1e-10
_UNBOUNDED = (
    "From here reward can be collected for ever, so at γ = 1 the return has no upper bound. "
    "Use γ below 1, or make the loop cost something."
)
_TRAPPED = (
    "From here the episode may never end while rewards keep coming, so at γ = 1 they have no "
    "finite sum. Use γ below 1, or open a way to a terminal."
)
_TOO_SLOW = (
    f"From here an episode lasts over {LONGEST_HORIZON:,.0f} steps on average, too long for its "
    "value to be computed accurately. Use a smaller γ."
)


@dataclass(frozen=True)
class Solution:
    """Exact values. NaN marks walls, actions that do not exist and values that are not finite."""

    v: Floats
    q: Floats
    # Probabilities by state and action. Equally good actions share equally.
    policy: Floats
    # The states that have no finite value, by reason.
    undefined: dict[str, Ints]
    gamma: float
    states: list[str]
    actions: list[str]


def _best_values(choices: Choices, gamma: float) -> tuple[Floats, dict[str, Ints]]:
    nowhere = np.zeros(choices.n_states, dtype=bool)
    if gamma < 1:
        values, horizon = optimum(choices.with_exits(nowhere), gamma)
        reasons = {}
    else:
        reduced, leader, unbounded, trapped = reduce(choices)
        values, horizon = (by_leader[leader] for by_leader in optimum(reduced, gamma))
        reasons = {_UNBOUNDED: unbounded, _TRAPPED: trapped}
    reasons[_TOO_SLOW] = horizon > LONGEST_HORIZON
    undefined = {
        reason: np.flatnonzero(states) for reason, states in reasons.items() if states.any()
    }
    for states in undefined.values():
        values[states] = np.nan
    return values + 0.0, undefined  # Adding zero turns −0 into 0.


def _ties(choices: Choices, v: Floats, gamma: float) -> Flags:
    """Which choices are their state's best, as far as rounding lets us tell."""
    worth = choices.reward + gamma * (choices.moves @ v)
    best = np.full(choices.n_states, -np.inf)
    np.fmax.at(best, choices.owner, worth)
    size = np.abs(choices.reward) + gamma * (choices.moves @ np.abs(v))
    tied: Flags = (worth >= best[choices.owner] - _TIE * size) & np.isfinite(v)[choices.owner]
    return tied


def _best_choices(choices: Choices, v: Floats, gamma: float) -> Flags:
    """Of the choices that tie for best, keep those that end the episode soonest."""
    tied = _ties(choices, v, gamma)
    among = choices.where(tied)
    if np.bincount(among.owner).max(initial=0) > 1:
        timed = replace(among, reward=np.full(len(among.owner), -1.0))
        endless = np.isinf(among.distance_to_end)
        steps = optimum(timed.where(~endless[among.owner]).with_exits(endless), gamma=1).values
        tied[tied] = _ties(timed, steps, 1)
    return tied


def solve_world(
    world: World, gamma: float, policy: Floats | None = None, epsilon: float = 0.0
) -> Solution:
    """Evaluate `policy` or, without one, find the best policy that explores with chance ε."""
    actions = Choices.of(world)
    if policy is not None:
        problem = actions.following(policy[world.allowed])
        problem = problem.where(world.occupiable)
    else:
        problem = actions.exploring(epsilon) if epsilon else actions
    v, undefined = _best_values(problem, gamma)
    v[~world.occupiable] = np.nan

    q = np.full(world.shape, np.nan)
    q[world.allowed] = actions.reward + gamma * (actions.moves @ v)
    if policy is None:
        best = world.allowed.copy()
        best[world.allowed] = _best_choices(actions, v, gamma)
        policy = (1 - epsilon) * share_equally(best) + epsilon * world.uniform_policy
        policy[np.isnan(v)] = np.nan
    policy = np.where(world.occupiable[:, None], policy, np.nan)
    names = list(world.state_names), list(world.action_names)
    return Solution(v, q, policy, undefined, gamma, *names)


@lru_cache(maxsize=8)
def best_solution(world: World, gamma: float, epsilon: float) -> Solution:
    """Shared between runs, so callers must not change its arrays."""
    return solve_world(world, gamma, epsilon=epsilon)


def solve(env: Any, gamma: float | None = None, policy: Any = None) -> Solution:
    """Return the exact values of a world: the optimal ones, unless a policy is given.

    >>> float(solve("cliff-walking").v[36])
    -13.0
    """
    spec = SolveSpec.parse({"env": named_env(env), "gamma": gamma, "policy": policy})
    world, defaults = open_world(spec.env)
    if not isinstance(world, World):
        cause = "This world can only be stepped: it has no table of outcomes to solve."
        raise SpecError("env", cause, "Choose a finite world, such as maze-4x3.")
    discount = float(defaults.gamma) if gamma is None else spec.gamma
    return solve_world(world, discount, policy_probabilities(spec.policy, world, "policy"))
