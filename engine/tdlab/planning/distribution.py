"""The on-policy distribution μ: the share of its time that the agent spends in each state."""

from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from tdlab.arrays import Floats
from tdlab.planning.choices import Choices, Matrix
from tdlab.planning.truth import acting_policy, optimal_policy
from tdlab.problem import Problem
from tdlab.spec.planners import Planner
from tdlab.spec.schedules import parse_schedule
from tdlab.spec.tabular import Control, acts_by_policy
from tdlab.worlds.world import World

# A time limit this many times the longest mean episode changes μ by under a millionth.
_FAR = 40
# About a third of a second of matrix products.
_MOST_WORK = 2e8


def _visits(moves: Matrix, start: Floats, steps: int) -> Floats:
    """Σ over the first `steps` steps of the chance to be in each state (eq. 9.2)."""
    eye, onwards = sparse.eye_array(len(start)), moves.T.tocsr()
    # A little less than the whole, so that a chain that never ends can be solved too.
    unlimited = splu((eye - (1 - 1e-13) * moves).tocsc())
    if _FAR * unlimited.solve(np.ones(len(start))).max() < steps:
        return np.asarray(unlimited.solve(start, trans="T"))  # type: ignore[call-overload]
    total, where = np.zeros(len(start)), start
    taken = min(steps, int(_MOST_WORK / (moves.nnz + 10_000)))
    for step in range(taken):
        following = onwards @ where
        if np.abs(following - where).sum() < 1e-15:
            return total + where * (steps - step if following.sum() > 1e-9 else 1)
        total, where = total + where, following
    if taken == steps:
        return total
    # The rest would take too long, so its limit is taken as a steady chance of being cut off.
    return total + splu((eye - (1 - 1 / (steps - taken)) * onwards).tocsc()).solve(where)


@lru_cache(maxsize=8)
def _distribution(world: World, written: bytes, any_first_action: bool, steps: int) -> Floats:
    policy, choices = np.frombuffer(written).reshape(world.shape), Choices.of(world)
    first = world.start[:, None] * (world.uniform_policy if any_first_action else policy)
    second, chain = choices.moves.T @ first[world.allowed], choices.following(policy[world.allowed])
    met, later = np.flatnonzero(chain.reachable_from(second > 0)), np.zeros(len(second))
    if len(met):
        later[met] = _visits(chain.moves[met][:, met], second[met], steps - 1)
    pairs = first + np.maximum(later, 0)[:, None] * policy
    return np.asarray(pairs / pairs.sum())


def on_policy_distribution(problem: Problem) -> Floats:
    """By state and action. A control method's is that of the optimal policy, with its last ε.

    A planner updates every state alike.
    """
    world, agent, policy = problem.world, problem.spec.agent, acting_policy(problem)
    if isinstance(agent, Planner):
        return np.asarray(policy * world.playable[:, None] / world.playable.sum())
    if isinstance(agent, Control) and not acts_by_policy(agent):
        epsilon = parse_schedule(agent.epsilon).limit * (agent.exploration == "epsilon-greedy")
        policy = (1 - epsilon) * optimal_policy(problem) + epsilon * world.uniform_policy
    explores = isinstance(agent, Control) and agent.exploring_starts
    return _distribution(world, policy.tobytes(), explores, problem.spec.max_episode_steps)
