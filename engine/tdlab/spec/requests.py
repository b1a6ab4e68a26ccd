"""What can be asked of the engine: a run, or an exact solution."""

from typing import Annotated, Self

from pydantic import ConfigDict, model_validator

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.spec.agents import AnyAgent
from tdlab.spec.base import Model, setting
from tdlab.spec.envs import Env
from tdlab.spec.policies import Policy

Discount = Annotated[
    float,
    setting(
        "discount",
        "What a reward counts for when it comes one step later.",
        symbol="γ",
        slider=(0, 1, 0.01),
        default_factory=lambda: 1.0,
        ge=0,
        le=1,
    ),
]


class Budget(Model):
    episodes: int | None = setting(
        "episodes", "How many episodes each seed runs.", default=None, ge=1, le=limits.EPISODES
    )
    steps: int | None = setting(
        "steps",
        "How many steps each seed runs, instead of a number of episodes.",
        default=None,
        ge=1,
        le=limits.STEPS,
    )

    @model_validator(mode="after")
    def _check_one_budget(self) -> Self:
        if self.episodes and self.steps:
            cause = "A run lasts a number of episodes or of steps, and this one has both."
            raise SpecError("steps", cause, "Remove one of them.")
        return self


class RunSpec(Budget):
    """A run. What is left out takes a default that suits the world."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"env": "Taxi-v4", "agent": {"algorithm": "q-learning"}}]}
    )
    mistaken_names = {
        "discount": "'gamma'",
        "environment": "'env'",
        "world": "'env'",
        "max_steps": "'max_episode_steps'",
        **{
            name: f"{name!r}, which goes inside 'agent'"
            for name in ("algorithm", "alpha", "epsilon", "policy", "initial_value", "device")
        },
    }

    env: Env
    agent: AnyAgent
    gamma: Discount
    max_episode_steps: int = setting(
        "time limit",
        "An episode is cut off after this many steps. Its last update still bootstraps.",
        default_factory=lambda: 10_000,
        ge=1,
        le=limits.EPISODE_STEPS,
    )
    seed: int = setting(
        "seed", "The same seed gives the same run.", default=0, ge=0, le=limits.FIRST_SEED
    )
    seeds: int = setting(
        "seeds",
        "How many independent seeds to run, counting up from the first.",
        default=1,
        ge=1,
        le=limits.SEEDS,
    )

    @property
    def seed_range(self) -> range:
        return range(self.seed, self.seed + self.seeds)


class SolveSpec(Model):
    """Exact values: the optimal ones, unless a policy is given."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"env": "maze-4x3", "gamma": 1}]})

    env: Env
    gamma: Discount
    policy: Policy = "optimal"
