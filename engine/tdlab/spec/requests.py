"""What can be asked of the engine: a run, or an exact solution."""

from typing import Annotated, Self

from pydantic import ConfigDict, Discriminator, Field, Tag, model_validator

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.spec.agents import AnyAgent
from tdlab.spec.base import Model, Unchecked, setting
from tdlab.spec.envs import Env
from tdlab.spec.tables import Policy

Discount = Annotated[
    float,
    setting(
        "discount",
        "What a reward counts for when it comes one step later.",
        symbol="γ",
        slider=(0, 1, 0.01),
        in_view=True,
        live=True,
        default_factory=lambda: 1.0,
        ge=0,
        le=1,
    ),
]


class Budget(Model):
    episodes: int | None = setting(
        "episodes",
        "How many episodes, or sweeps, each seed runs.",
        live=True,
        default=None,
        ge=1,
        le=limits.EPISODES,
    )
    steps: int | None = setting(
        "steps",
        "How many steps each seed runs, instead of a number of episodes.",
        live=True,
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


Choice = Annotated[
    Annotated[str, Tag("<name>")] | Annotated[int, Tag("<number>")],
    Discriminator(lambda given: "<name>" if isinstance(given, str) else "<number>"),
]


class Intervention(Model):
    step: int = Field(ge=0, le=limits.STEPS, description="The number of steps taken before it.")
    changes: Unchecked = Field(default={}, description="A merge patch of the spec.")
    choice: Choice | None = Field(default=None, description="The first seed's next action.")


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
        live=True,
        default_factory=lambda: 10_000,
        ge=1,
        le=limits.EPISODE_STEPS,
    )
    random_starts: bool = setting(
        "random starts",
        "Begin each episode in any state that is not terminal, each equally likely.",
        live=True,
        default=False,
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
    interventions: list[Intervention] = Field(
        default=[],
        max_length=limits.INTERVENTIONS,
        description="What was changed, or chosen by hand, on the way.",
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
