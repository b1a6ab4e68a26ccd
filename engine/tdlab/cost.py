"""Guesses at how much work a seed is. They decide how work is shared out, and never a result."""

import math

from tdlab.problem import AnyProblem, Problem, values_kept
from tdlab.spec.dqn import Dqn
from tdlab.spec.features import features_of
from tdlab.spec.methods import DynaQ
from tdlab.spec.tabular import WithTraces
from tdlab.worlds.features import active_count
from tdlab.worlds.hosts import is_hosted

# What a step costs where Python or torch takes it, in plain steps of the kernel.
_HOSTED_STEP = 1500
_NETWORK_STEP = 3000
# A batch's tables are held together, so this bounds its memory.
_BATCH_ENTRIES = 1_000_000
# About a second of one core, for the seeds that stand behind a run in the Lab.
_CROWD_COST = 30e6
_CROWD_EPISODES = 2e6


def seed_cost(problem: AnyProblem) -> float:
    """In plain steps of the kernel."""
    spec, agent = problem.spec, problem.spec.agent
    states = problem.world.shape[0] if isinstance(problem, Problem) else 1000
    length = min(spec.max_episode_steps, 5 * math.sqrt(states))
    steps = spec.steps or (spec.episodes or 0) * length
    if isinstance(agent, Dqn):
        return steps * _NETWORK_STEP
    if is_hosted(problem.world):
        return steps * _HOSTED_STEP
    if features := features_of(agent):
        steps *= 1 + active_count(features, problem.world) / 3
    planning = agent.planning_steps if isinstance(agent, DynaQ) else 0
    return steps * (1 + planning + 3 * (isinstance(agent, WithTraces) and agent.lambda_ > 0))


def batch_limit(problem: AnyProblem) -> int:
    """The most seeds that one learner should hold. DQN's are always one batch."""
    if isinstance(problem.spec.agent, Dqn):
        return problem.spec.seeds
    return max(1, _BATCH_ENTRIES // values_kept(problem))


def crowd_size(problem: AnyProblem) -> int:
    """How many seeds are cheap enough to run unasked; 0 if too few for a band."""
    affordable = min(
        _CROWD_COST / seed_cost(problem), _CROWD_EPISODES / (problem.spec.episodes or 1)
    )
    return next((size for size in (100, 50, 20) if size <= affordable), 0)
