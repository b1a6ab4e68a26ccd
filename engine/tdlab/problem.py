"""Checks a spec against its world and fills in every default."""

import math
from dataclasses import dataclass
from typing import Any

from tdlab import limits
from tdlab.arrays import Floats
from tdlab.errors import SpecError
from tdlab.spec.dqn import Dqn
from tdlab.spec.methods import MonteCarloControl, Sarsa
from tdlab.spec.planners import Planner
from tdlab.spec.requests import RunSpec
from tdlab.spec.tabular import Control, Table, WithWholeReturns, behaviour_of, policy_of
from tdlab.worlds import defaults as usual
from tdlab.worlds.catalogue import open_world
from tdlab.worlds.dqn_defaults import Ramp, for_finite_world
from tdlab.worlds.entry import Entry
from tdlab.worlds.policies import policy_probabilities
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.values import initial_values
from tdlab.worlds.world import World


@dataclass(frozen=True)
class Problem:
    """A complete spec with its finite world. A policy is None if absent or optimal."""

    spec: RunSpec
    world: World
    policy: Floats | None = None
    behaviour: Floats | None = None

    @property
    def table_shape(self) -> tuple[int, int]:
        """Q has a column for each action; V has one."""
        n_states, n_actions = self.world.shape
        return n_states, n_actions if self.spec.agent.estimates_q else 1


@dataclass(frozen=True)
class SimulatedProblem:
    spec: RunSpec
    world: Simulator
    own: Entry | None = None


AnyProblem = Problem | SimulatedProblem


def prepare(request: object, own: Entry | None = None) -> AnyProblem:
    """Raise a `SpecError` if the request cannot be run. A complete spec comes back unchanged.

    `own` is the caller's own environment, which stands in for the spec's.
    """
    given = RunSpec.parse(request)
    world, defaults = (own.build(None), own.defaults) if own else open_world(given.env)
    if isinstance(world, Simulator):
        if not isinstance(given.agent, Dqn):
            cause = f"{given.agent.algorithm} keeps a table, and this world has too many states."
            raise SpecError("agent.algorithm", cause, "Use dqn, or choose a finite world.")
        _check_starts(given, can_choose=False)
        return SimulatedProblem(_completed(given, world, defaults), world, own)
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
    problem = Problem(spec, world, *policies)
    _check_size(
        spec, math.prod(problem.table_shape), limits.TABLE_ENTRIES, "values", "a smaller world"
    )
    return problem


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


def _tabular_defaults(
    given: RunSpec, world: World, defaults: usual.Defaults, budget: dict[str, Any]
) -> dict[str, Any]:
    agent = given.agent
    if isinstance(agent, Planner):
        return {}
    if not isinstance(agent, Control):
        return {"initial_value": defaults.initial_value, "alpha": usual.PREDICTION_STEP_SIZE}
    has_luck = world.noise is not None or len(world.outcomes.pair) > world.allowed.sum()
    # Its own exploring makes a method's targets noisy if they hold later actions.
    explores_in_targets = agent.variant != agent.title or isinstance(
        agent, Sarsa | WithWholeReturns
    )
    alpha: float | str = usual.STEADY_STEP_SIZE
    if policy_of(agent) is not None:
        alpha = usual.PREDICTION_STEP_SIZE
    elif has_luck or explores_in_targets:
        alpha = usual.noisy_step_size(world.shape[0])
    unit = "episodes" if budget["episodes"] else "steps"
    decay = f"1 to 0.1 over {max(1, budget[unit] * 4 // 5)} {unit}"
    return {
        "initial_value": defaults.initial_value,
        "alpha": defaults.alpha or alpha,
        "epsilon": decay if defaults.epsilon is None else defaults.epsilon,
        "greedy_limit": max(200, 2 * world.shape[0]),
    }


def _dqn_defaults(
    defaults: usual.Defaults, steps: int | None, episodes: int | None
) -> dict[str, Any]:
    """With a budget in episodes the length is unknown, so the step size does not decay."""
    agent: dict[str, Any] = {"warmup_steps": Dqn(algorithm="dqn").warmup_steps, **defaults.dqn}
    # An episode is a step at least, so even a short run gets past this warm-up.
    agent["warmup_steps"] = min(agent["warmup_steps"], steps // 2 if steps else episodes or 0)
    if not steps and isinstance(agent["alpha"], Ramp):
        agent["alpha"] = agent["alpha"].start / 2
    length = steps or defaults.steps or 1
    return {name: v.over(length) if isinstance(v, Ramp) else v for name, v in agent.items()}


def _completed(given: RunSpec, world: World | Simulator, defaults: usual.Defaults) -> RunSpec:
    if isinstance(given.agent, Planner):
        defaults = usual.for_planning(defaults, len(world.state_names))
    if isinstance(given.agent, MonteCarloControl):
        defaults = usual.for_monte_carlo(defaults)
    source = given if given.episodes or given.steps else defaults
    budget = {"episodes": source.episodes, "steps": source.steps}
    if isinstance(given.agent, Dqn):
        agent = _dqn_defaults(defaults, source.steps, source.episodes)
    else:
        assert isinstance(world, World)
        agent = _tabular_defaults(given, world, defaults, budget)
    fields = {"gamma": defaults.gamma, "max_episode_steps": defaults.time_limit, **budget}
    fields |= given.model_dump(exclude_unset=True)
    spec = RunSpec.parse(fields | {"agent": agent | given.agent.model_dump(exclude_unset=True)})
    _check_size(spec, spec.episodes or 0, limits.EPISODES, "episodes", "fewer episodes")
    if isinstance(spec.agent, Dqn) and spec.agent.replay and spec.steps:
        _check_warm_up(spec.agent, spec.steps)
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
        raise SpecError("seeds", cause, f"Use at most {limit // each:,} seeds, or {fix}.")
