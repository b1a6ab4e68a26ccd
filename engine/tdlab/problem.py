"""Checks a spec against its world and fills in every default."""

import math
from dataclasses import dataclass
from typing import Any

from tdlab import limits
from tdlab.arrays import Floats
from tdlab.errors import SpecError
from tdlab.spec.dqn import Dqn
from tdlab.spec.requests import RunSpec
from tdlab.spec.tabular import Control, Prediction
from tdlab.worlds import defaults as usual
from tdlab.worlds.catalogue import Entry, open_world
from tdlab.worlds.dqn_defaults import Ramp, for_finite_world
from tdlab.worlds.policies import policy_probabilities
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.world import World


@dataclass(frozen=True)
class Problem:
    """A complete spec with its finite world. `policy` is None unless one is to be evaluated."""

    spec: RunSpec
    world: World
    policy: Floats | None

    @property
    def table_shape(self) -> tuple[int, int]:
        """Q has a column for each action; V has one."""
        n_states, n_actions = self.world.shape
        return n_states, n_actions if self.spec.agent.estimates_q else 1


@dataclass(frozen=True)
class SimulatedProblem:
    spec: RunSpec
    world: Simulator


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
        return SimulatedProblem(_completed(given, world, defaults), world)
    if isinstance(given.agent, Dqn):
        defaults = for_finite_world(world, defaults)
    spec, policy = _completed(given, world, defaults), None
    if isinstance(spec.agent, Prediction):
        policy = policy_probabilities(spec.agent.policy, world, "agent.policy")
    problem = Problem(spec, world, policy)
    _check_size(
        spec, math.prod(problem.table_shape), limits.TABLE_ENTRIES, "values", "a smaller world"
    )
    return problem


def _tabular_defaults(
    given: RunSpec, world: World, defaults: usual.Defaults, budget: dict[str, Any]
) -> dict[str, Any]:
    if not isinstance(given.agent, Control):
        return {"initial_value": defaults.initial_value, "alpha": usual.PREDICTION_STEP_SIZE}
    noisy = len(world.outcomes.pair) > world.allowed.sum()
    unit = "episodes" if budget["episodes"] else "steps"
    decay = f"1 to 0.1 over {max(1, budget[unit] * 4 // 5)} {unit}"
    return {
        "initial_value": defaults.initial_value,
        "alpha": usual.noisy_step_size(world.shape[0]) if noisy else usual.STEADY_STEP_SIZE,
        "epsilon": decay if defaults.epsilon is None else defaults.epsilon,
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
