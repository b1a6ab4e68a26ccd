"""What a run is measured against, with a label for each reference."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tdlab.arrays import Flags, Floats
from tdlab.moment import values_of
from tdlab.planning.choices import Choices
from tdlab.planning.solution import Solution, best_solution, solve_world
from tdlab.problem import Problem
from tdlab.spec.agent import Agent
from tdlab.spec.planners import Planner, PolicyIteration
from tdlab.spec.schedules import parse_schedule
from tdlab.spec.tabular import Control, OnPolicy, behaviour_of, policy_of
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
    # What the estimate of each state is compared with. Unless a policy is fixed, that is max Q.
    v: Floats
    # The states that count: those with a finite value in which the agent can come to act.
    measured: Flags


def optimal_policy(problem: Problem) -> Floats:
    best = best_solution(problem.world, problem.spec.gamma, 0.0).policy
    # Act at random where there is no finite value to be optimal about.
    return np.where(np.isnan(best), problem.world.uniform_policy, best)


def given_policy(problem: Problem) -> Floats:
    """The spec's `policy`, or else the random one."""
    if policy_of(problem.spec.agent) is None:
        return problem.world.uniform_policy
    return optimal_policy(problem) if problem.policy is None else problem.policy


def evaluated_policy(problem: Problem) -> Floats | None:
    """None if the method looks for the best policy instead."""
    agent = problem.spec.agent
    is_fixed = policy_of(agent) is not None and not isinstance(agent, PolicyIteration)
    return given_policy(problem) if is_fixed else None


def acting_policy(problem: Problem) -> Floats:
    """The fixed policy that the agent acts by, or the one that it explores with."""
    if behaviour_of(problem.spec.agent) is None:
        return given_policy(problem)
    return optimal_policy(problem) if problem.behaviour is None else problem.behaviour


# Each batch of a run's seeds asks for these again. Policies come as bytes, which can be hashed.
@lru_cache(maxsize=8)
def _reachable(world: World, policy: bytes, any_first_action: bool) -> Flags:
    choices, starts = Choices.of(world), world.start > 0
    if any_first_action:
        starts[choices.where(starts[choices.owner]).edges[1]] = True
    taken = choices.where(np.frombuffer(policy)[world.allowed.ravel()] > 0)
    return taken.reachable_from(starts) & ~world.terminal


@lru_cache(maxsize=8)
def _policy_solution(world: World, gamma: float, policy: bytes) -> Solution:
    return solve_world(world, gamma, np.frombuffer(policy).reshape(world.shape))


def error_curves(agent: Agent) -> list[str]:
    """The curves that its references may have. A change of ε must not change the columns."""
    return ["error", "soft_error"] if isinstance(agent, OnPolicy) else ["error"]


def references(problem: Problem) -> list[Reference]:
    world, agent, gamma = problem.world, problem.spec.agent, problem.spec.gamma
    counted = world.playable
    if not isinstance(agent, Planner):
        explores = isinstance(agent, Control) and agent.exploring_starts
        counted = _reachable(world, acting_policy(problem).tobytes(), explores)

    def reference(curve: str, symbol: str, label: str, name: str, exact: Solution) -> Reference:
        v = values_of(exact.q)[0] if curve == "soft_error" else exact.v
        return Reference(curve, symbol, label, name, exact, v, counted & np.isfinite(v))

    if (policy := evaluated_policy(problem)) is not None:
        exact = _policy_solution(world, gamma, policy.tobytes())
        return [reference("error", "Vπ", "the policy's exact values", "expected", exact)]
    optimal = best_solution(world, gamma, 0.0)
    found = [reference("error", "V*", "the optimal values", "optimal", optimal)]
    if (
        isinstance(agent, OnPolicy)
        and agent.exploration == "epsilon-greedy"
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
    return _expected_return(world, np.nan_to_num(policy)[world.allowed].tobytes(), time_limit)


@lru_cache(maxsize=8)
def _expected_return(world: World, policy: bytes, time_limit: int) -> float | None:
    chain = Choices.of(world).following(np.frombuffer(policy).copy())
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
