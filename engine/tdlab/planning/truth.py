"""What a run is measured against, with a label for each reference."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tdlab.arrays import Flags, Floats
from tdlab.moment import values_of
from tdlab.planning.choices import Choices
from tdlab.planning.solution import Solution, best_solution, solve_world
from tdlab.problem import Problem
from tdlab.spec.schedules import parse_schedule
from tdlab.spec.tabular import Control
from tdlab.worlds.world import World

# About a second of matrix products.
_MOST_WORK = 5e8


@dataclass(frozen=True)
class Reference:
    """Exact values, and the curve that measures the estimate's RMS distance from them."""

    curve: str
    symbol: str
    label: str
    return_label: str
    solution: Solution
    # What the estimate of each state is compared with. For control, the estimate is max Q.
    v: Floats
    # The states that count: those with a finite value in which the agent can come to act.
    measured: Flags


def acting_policy(problem: Problem) -> Floats:
    """The policy that prediction follows, or the one that control explores with."""
    world = problem.world
    if problem.spec.agent.estimates_q:
        return world.uniform_policy
    if problem.policy is not None:
        return problem.policy
    best = best_solution(world, problem.spec.gamma, 0.0).policy
    # Act at random where there is no finite value to be optimal about.
    return np.where(np.isnan(best), world.uniform_policy, best)


# Each batch of a run's seeds asks for these again. Policies come as bytes, which can be hashed.
@lru_cache(maxsize=8)
def _reachable(world: World, policy: bytes) -> Flags:
    taken = Choices.of(world).where(np.frombuffer(policy)[world.allowed.ravel()] > 0)
    return taken.reachable_from(world.start > 0) & ~world.terminal


@lru_cache(maxsize=8)
def _policy_solution(world: World, gamma: float, policy: bytes) -> Solution:
    return solve_world(world, gamma, np.frombuffer(policy).reshape(world.shape))


def references(problem: Problem) -> list[Reference]:
    world, agent, gamma = problem.world, problem.spec.agent, problem.spec.gamma
    policy = acting_policy(problem).tobytes()
    reachable = _reachable(world, policy)

    def reference(curve: str, symbol: str, label: str, name: str, exact: Solution) -> Reference:
        v = values_of(exact.q)[0] if agent.estimates_q else exact.v
        return Reference(curve, symbol, label, name, exact, v, reachable & np.isfinite(v))

    if not agent.estimates_q:
        exact = _policy_solution(world, gamma, policy)
        return [reference("error", "Vπ", "the policy's exact values", "expected", exact)]
    optimal = best_solution(world, gamma, 0.0)
    found = [reference("error", "V*", "the optimal values", "optimal", optimal)]
    if (
        isinstance(agent, Control)
        and agent.on_policy
        and (epsilon := parse_schedule(agent.epsilon).limit)
    ):
        label = f"max Q of the best ε-greedy policy, ε = {epsilon:g}"
        soft = best_solution(world, gamma, epsilon)
        found.append(reference("soft_error", "best ε-greedy", label, "best ε-greedy", soft))
    return found


def expected_return(world: World, policy: Floats, time_limit: int) -> float | None:
    """The mean undiscounted return within the time limit.

    None if the policy has no action for a start, as where no optimum exists, or if working it
    out would take too long.
    """
    if np.isnan(policy[world.start > 0]).any():
        return None
    chain = Choices.of(world).following(np.nan_to_num(policy)[world.allowed])
    onwards = chain.moves.T.tocsr()
    where, total = world.start, 0.0
    # A step costs its edges, plus overhead that is worth about 10,000 of them.
    affordable = int(_MOST_WORK / (onwards.nnz + 10_000))
    for step in range(min(time_limit, affordable)):
        reward, following = float((where * chain.reward).sum()), onwards @ where
        if np.abs(following - where).sum() < 1e-15:
            return total + reward * (time_limit - step if following.sum() > 1e-9 else 1)
        where, total = following, total + reward
    return total if time_limit <= affordable else None
