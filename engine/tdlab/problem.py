"""Checks a spec against its world and fills in every default."""

from dataclasses import dataclass
from typing import Any

from tdlab import limits
from tdlab.arrays import Floats
from tdlab.errors import SpecError
from tdlab.spec.agents import Control, Prediction
from tdlab.spec.requests import RunSpec
from tdlab.worlds import defaults as usual
from tdlab.worlds.catalogue import open_world
from tdlab.worlds.policies import policy_probabilities
from tdlab.worlds.world import World


@dataclass(frozen=True)
class Problem:
    """A complete spec with its world. `policy` is None where the agent acts optimally."""

    spec: RunSpec
    world: World
    policy: Floats | None

    @property
    def table_shape(self) -> tuple[int, int]:
        """Q has a column for each action; V has one."""
        n_states, n_actions = self.world.shape
        return n_states, n_actions if isinstance(self.spec.agent, Control) else 1


def prepare(request: object) -> Problem:
    """Raise a `SpecError` if the request cannot be run. A complete spec comes back unchanged."""
    given = RunSpec.parse(request)
    world, defaults = open_world(given.env)
    spec = _completed(given, world, defaults)
    policy: Floats | None = None
    if isinstance(spec.agent, Prediction):
        policy = policy_probabilities(spec.agent.policy, world, "agent.policy")
    problem = Problem(spec, world, policy)
    _check_size(problem)
    return problem


def _completed(given: RunSpec, world: World, defaults: usual.Defaults) -> RunSpec:
    fields = given.model_dump(exclude_unset=True)
    if not (given.episodes or given.steps):
        fields |= {"episodes": defaults.episodes, "steps": defaults.steps}
    agent: dict[str, Any] = {"initial_value": defaults.initial_value}
    if isinstance(given.agent, Control):
        noisy = len(world.outcomes.pair) > world.allowed.sum()
        agent["alpha"] = usual.noisy_step_size(world.shape[0]) if noisy else usual.STEADY_STEP_SIZE
        unit = "episodes" if fields.get("episodes") else "steps"
        decay = f"1 to 0.1 over {max(1, fields[unit] * 4 // 5)} {unit}"
        agent["epsilon"] = decay if defaults.epsilon is None else defaults.epsilon
    else:
        agent["alpha"] = usual.PREDICTION_STEP_SIZE
    fields["agent"] = agent | fields["agent"]
    return RunSpec.parse(
        {"gamma": defaults.gamma, "max_episode_steps": defaults.time_limit} | fields
    )


def _check_size(problem: Problem) -> None:
    spec, (rows, columns) = problem.spec, problem.table_shape
    for each, limit, what, fix in (
        (spec.episodes or 0, limits.EPISODES, "episodes", "fewer episodes"),
        (rows * columns, limits.TABLE_ENTRIES, "values", "a smaller world"),
    ):
        if each * spec.seeds > limit:
            cause = (
                f"{spec.seeds:,} seeds of {each:,} {what} make {each * spec.seeds:,}, "
                f"and a run holds at most {limit:,}."
            )
            raise SpecError("seeds", cause, f"Use at most {limit // each:,} seeds, or {fix}.")
