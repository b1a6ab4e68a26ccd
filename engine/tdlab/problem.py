"""Checks a spec against its world and fills in every default."""

from dataclasses import dataclass, replace

import numpy as np

from tdlab import limits
from tdlab.arrays import Floats
from tdlab.defaults import agent_settings
from tdlab.errors import SpecError
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.dqn import Dqn
from tdlab.spec.features import Features, Matrix, OneHot, WithFeatures, features_of
from tdlab.spec.methods import MonteCarloControl
from tdlab.spec.planners import Planner, SemiGradientDp
from tdlab.spec.requests import RunSpec
from tdlab.spec.tabular import Table, WithTraces, behaviour_of, policy_of
from tdlab.worlds import defaults as usual
from tdlab.worlds.catalogue import open_world
from tdlab.worlds.dqn_defaults import for_finite_world
from tdlab.worlds.entry import Entry
from tdlab.worlds.features import check_fit, count_of
from tdlab.worlds.policies import policy_probabilities
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.values import initial_values
from tdlab.worlds.world import World

# Sweeps that take small steps near their goal for a very long time.
_MOST_SMALL_SWEEPS = 20_000


@dataclass(frozen=True)
class Problem:
    """A complete spec with its finite world. A policy is None if absent or optimal."""

    spec: RunSpec
    world: World
    policy: Floats | None = None
    behaviour: Floats | None = None


@dataclass(frozen=True)
class SimulatedProblem:
    spec: RunSpec
    world: Simulator
    own: Entry | None = None


AnyProblem = Problem | SimulatedProblem


def table_shape(problem: AnyProblem) -> tuple[int, int]:
    """Q has a column for each action; V has one."""
    world, estimates_q = problem.world, problem.spec.agent.estimates_q
    return len(world.state_names), len(world.action_names) if estimates_q else 1


def values_kept(problem: AnyProblem) -> int:
    """The values, and the weights of features, that each seed ends with."""
    (states, columns), features = table_shape(problem), features_of(problem.spec.agent)
    return columns * (states + (count_of(features, problem.world) if features else 0))


def prepare(request: object, own: Entry | None = None) -> AnyProblem:
    """Raise a `SpecError` if the request cannot be run. A complete spec comes back unchanged.

    `own` is the caller's own environment, which stands in for the spec's.
    """
    given = RunSpec.parse(request)
    world, defaults = (own.build(None), own.defaults) if own else open_world(given.env)
    if isinstance(world, Simulator):
        problem: AnyProblem = SimulatedProblem(_simulated(given, world, defaults), world, own)
    else:
        problem = _finite(given, world, defaults)
    if features := features_of(problem.spec.agent):
        check_fit(features, problem.world, table_shape(problem)[1])
        _check_with_features(problem.spec, features)
    _check_size(problem.spec, values_kept(problem), limits.TABLE_ENTRIES, "values", "fewer values")
    return problem


def steps_without_model(agent: type) -> bool:
    """Whether a kind of agent can learn in a world that has no table of outcomes."""
    return agent is Dqn or (issubclass(agent, WithFeatures) and not issubclass(agent, Planner))


def _simulated(given: RunSpec, world: Simulator, defaults: usual.Defaults) -> RunSpec:
    if not steps_without_model(type(given.agent)):
        able = [name for name, agent in ALGORITHMS.items() if steps_without_model(agent)]
        cause = f"{given.agent.algorithm} needs a list of the states, and this world has none."
        raise SpecError("agent.algorithm", cause, f"Use {', '.join(able)}, or a finite world.")
    _check_starts(given, can_choose=False)
    if not isinstance(given.agent, Dqn):
        defaults = usual.for_features(defaults)
    spec = _completed(given, world, defaults)
    for name, policy in (
        ("policy", policy_of(spec.agent)),
        ("behaviour", behaviour_of(spec.agent)),
    ):
        if policy not in (None, "random"):
            cause = "This world has no model to find a policy from, nor states to list one by."
            raise SpecError(f"agent.{name}", cause, 'Use "random".')
    return spec


def _finite(given: RunSpec, world: World, defaults: usual.Defaults) -> Problem:
    _check_fit(given, world)
    if isinstance(given.agent, Dqn):
        defaults = for_finite_world(world, defaults)
    world = world.starting_anywhere if given.random_starts else world
    spec = _completed(given, world, defaults)
    policies = [
        None if policy is None else policy_probabilities(policy, world, f"agent.{name}")
        for name, policy in (
            ("policy", policy_of(spec.agent)),
            ("behaviour", behaviour_of(spec.agent)),
        )
    ]
    if isinstance(spec.agent, Table):
        initial_values(world, spec.agent)
    if not spec.agent.estimates_q and behaviour_of(spec.agent) is not None:
        _check_coverage(world, spec, *policies)
    return Problem(spec, world, *policies)


def _check_coverage(world: World, spec: RunSpec, policy: Floats | None, by: Floats | None) -> None:
    """An optimal policy is not known yet, so it may take any action, or leave out any."""
    if policy_of(spec.agent) == behaviour_of(spec.agent):
        return
    needed = world.allowed if policy is None else policy > 0
    for state, action in np.argwhere(needed & world.playable[:, None] & (by is None or by == 0)):
        place = f"{world.action_names[action]} in {world.state_names[state]}"
        cause = f"The policy may choose {place}, and the behaviour may never try that."
        raise SpecError("agent.behaviour", cause, 'Give that action a chance, or use "random".')


def _check_starts(given: RunSpec, can_choose: bool) -> None:
    if given.random_starts and not can_choose:
        cause = "This world's own environment decides where an episode starts."
        raise SpecError("random_starts", cause, "Leave it out.")


def _check_fit(given: RunSpec, world: World) -> None:
    _check_starts(given, can_choose=not world.host)
    if isinstance(given.agent, Dqn) and world.has_gaps:
        cause = "A network has the same actions in every state, and this world does not."
        raise SpecError("agent.algorithm", cause, "Use a method that keeps a table.")
    if isinstance(given.agent, Planner) and given.seeds > 1:
        cause = "Planning involves no chance, so every seed would be the same."
        raise SpecError("seeds", cause, "Use one seed.")


def _check_with_features(spec: RunSpec, features: Features) -> None:
    agent = spec.agent
    assert isinstance(agent, Table)
    if isinstance(agent.initial_value, list) and not isinstance(features, OneHot):
        cause = "States that share features cannot each start from a value of their own."
        raise SpecError("agent.initial_value", cause, "Give one number.")
    if agent.initial_value and isinstance(features, Matrix):
        cause = "A matrix may not be able to give every state this value."
        raise SpecError("agent.initial_value", cause, "Give the features' 'weights' instead.")
    replaces = isinstance(agent, WithTraces) and agent.lambda_ and agent.traces == "replacing"
    if replaces and not features.is_binary:
        cause = "Replacing traces are for features that are 0 or 1."
        raise SpecError("agent.traces", cause, "Use accumulating.")


def _completed(given: RunSpec, world: World | Simulator, defaults: usual.Defaults) -> RunSpec:
    if isinstance(given.agent, Planner):
        defaults = usual.for_planning(defaults, len(world.state_names))
    if isinstance(given.agent, SemiGradientDp):
        defaults = replace(defaults, episodes=min(defaults.episodes or 0, _MOST_SMALL_SWEEPS))
    if isinstance(given.agent, MonteCarloControl) and isinstance(world, World):
        defaults = usual.for_monte_carlo(defaults)
    source = given if given.episodes or given.steps else defaults
    budget = {"episodes": source.episodes, "steps": source.steps}
    fields = {"gamma": defaults.gamma, "max_episode_steps": defaults.time_limit, **budget}
    fields |= given.model_dump(exclude_unset=True)
    spec = RunSpec.parse(fields | {"agent": agent_settings(given, world, defaults, budget)})
    _check_size(spec, spec.episodes or 0, limits.EPISODES, "episodes", "fewer episodes")
    if isinstance(spec.agent, Dqn) and spec.agent.replay and spec.steps:
        _check_warm_up(spec.agent, spec.steps)
    if isinstance(spec.agent, SemiGradientDp) and not features_of(spec.agent):
        cause = "This method learns the weights of features."
        raise SpecError("agent.features", cause, "For a table, use policy-evaluation.")
    return spec


def _check_warm_up(agent: Dqn, steps: int) -> None:
    if agent.warmup_steps > steps:
        cause = (
            f"This run would never learn: its warm-up is {agent.warmup_steps:,} steps, "
            f"and it ends after {steps:,}."
        )
        raise SpecError("agent.warmup_steps", cause, "Make it shorter, or the run longer.")


def _check_size(spec: RunSpec, each: int, limit: int, what: str, fix: str) -> None:
    if each * spec.seeds > limit:
        cause = (
            f"{spec.seeds:,} seeds of {each:,} {what} make {each * spec.seeds:,}, "
            f"and a run holds at most {limit:,}."
        )
        raise SpecError(
            "seeds", cause, f"Use {fix}, or set seeds to {max(1, limit // each):,} at most."
        )
