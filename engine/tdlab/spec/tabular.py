"""The settings that families of tabular methods share."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.spec.agent import Agent, Line
from tdlab.spec.base import Model, setting
from tdlab.spec.equations import Notation
from tdlab.spec.features import features_of
from tdlab.spec.schedules import Rate, StepSize, Temperature
from tdlab.spec.tables import InitialValues, Policy

# What the next state counts for: its best value, that of the action chosen there, the mean
# under the policy, or one table's value of the other's best action.
Bootstrap = Literal["best", "sampled", "expected", "double"]


class Table(Agent):
    """Keeps a value for each state, or for each of its actions."""

    initial_value: InitialValues = setting(
        "initial value",
        "What every estimate starts at: a number, or a list by state or by state and action. "
        "Terminal states stay at 0.",
        default_factory=float,
    )


Alpha = Annotated[
    StepSize,
    setting(
        "step size",
        "How far a value moves towards its target: a number above 0, or a schedule in which n "
        "counts the updates of that value, or of that weight.",
        symbol="α",
        slider=(0.01, 1, 0.01),
        in_view=True,
        live=True,
        default_factory=lambda: 0.1,
    ),
]


class Tabular(Table):
    """Learns from moves: a table, or the weights of features."""

    bootstrap: ClassVar[Bootstrap] = "best"

    alpha: Alpha

    def choosing(self, action: str = "A") -> str:
        return f"pick {action} by the {'policy π' if behaviour_of(self) is None else 'behaviour b'}"

    @property
    def notation(self) -> Notation:
        return Notation(
            self.estimates_q,
            is_linear=features_of(self) is not None,
            has_ratio=not self.estimates_q and behaviour_of(self) is not None,
        )

    def loop(self, *body: Line) -> list[Line]:
        """The pseudocode that every method's own lines stand in."""
        return [
            Line(f"{self.notation.learned} ← the initial values", 0, "start"),
            Line("for each step of each episode:"),
            Line(self.choosing(), 1, "choose"),
            Line("take A; see R and S′", 1, "move"),
            *body,
        ]


PolicyToEvaluate = Annotated[
    Policy,
    setting(
        "policy",
        "The policy to evaluate: optimal, random or a table. Given to a control method, it "
        "estimates Q for that policy.",
        live=True,
    ),
]


class Prediction(Tabular):
    """Estimates V for a fixed policy."""

    group = "Prediction"
    estimates_q = reports_q = False

    policy: PolicyToEvaluate = "optimal"


class Control(Tabular):
    """Estimates Q, and acts on it unless it is given a policy."""

    group = "Control"

    epsilon: Rate = setting(
        "exploration",
        "The chance of a uniformly random action: a number, or a schedule in which n counts "
        "episodes.",
        symbol="ε",
        slider=(0, 1, 0.01),
        in_view=True,
        live=True,
        default_factory=lambda: 0.1,
    )
    exploration: Literal["epsilon-greedy", "softmax"] = setting(
        "explore by",
        "Softmax picks each action with a chance in proportion to exp(Q / τ).",
        live=True,
        default="epsilon-greedy",
    )
    temperature: Temperature = setting(
        "temperature",
        "How evenly softmax picks: a number, or a schedule in which n counts episodes.",
        symbol="τ",
        slider=(0.01, 2, 0.01),
        live=True,
        default=0.2,
    )
    exploring_starts: bool = setting(
        "first action random",
        "Begin each episode with a uniformly random action. With random starts, these are "
        "exploring starts.",
        live=True,
        default=False,
    )
    greedy_return: bool = setting(
        "greedy return",
        "After each episode, play a greedy one and record its return. Learning is not affected.",
        default=False,
    )
    greedy_limit: int = setting(
        "greedy limit",
        "A greedy episode is cut off after this many steps, since a half-learned policy may loop.",
        default_factory=lambda: 200,
        ge=1,
        le=limits.EPISODE_STEPS,
    )

    def in_view(self) -> list[str]:
        rate = "temperature" if self.exploration == "softmax" else "epsilon"
        own = [] if acts_by_policy(self) else [rate]
        return [
            name for each in super().in_view() for name in (own if each == "epsilon" else [each])
        ]

    def choosing(self, action: str = "A") -> str:
        if acts_by_policy(self):
            return super().choosing(action)
        return f"pick {action}, {'softmax' if self.exploration == 'softmax' else 'ε-greedy'} on Q"


class OnPolicy(Control):
    policy: Policy | None = setting(
        "policy",
        "A fixed policy whose Q to estimate, instead of improving.",
        live=True,
        default=None,
    )


Behaviour = Annotated[
    Policy | None,
    setting(
        "behaviour",
        "A fixed policy to act by: optimal, random or a table. TD then weights its updates "
        "by the importance ratio.",
        live=True,
    ),
]


class OffPolicy(Control):
    behaviour: Behaviour = None


class WithTraces(Model):
    lambda_: float = setting(
        "trace decay",
        "Above 0, each error also updates earlier values, by traces that fade by γλ a step.",
        alias="lambda",
        symbol="λ",
        slider=(0, 1, 0.01),
        live=True,
        default=0.0,
        ge=0,
        le=1,
    )
    traces: Literal["accumulating", "replacing"] = setting(
        "traces",
        "Whether a visit adds 1 to its trace, or sets it to 1.",
        live=True,
        default="replacing",
    )


class WithLookahead(WithTraces):
    n: int = setting(
        "look-ahead",
        "How many rewards a target holds before it falls back on an estimate.",
        symbol="n",
        slider=(1, 32, 1),
        live=True,
        default=1,
        ge=1,
        le=limits.LOOKAHEAD,
    )

    @model_validator(mode="after")
    def _check_one_way(self) -> Self:
        if self.n > 1 and self.lambda_:
            cause = "n steps and traces are two ways to look further, and this has both."
            raise SpecError("lambda", cause, "Set n to 1, or lambda to 0.")
        return self


class WithWholeReturns(Model):
    visits: Literal["first", "every"] = setting(
        "visits",
        "Whether only the first visit in an episode updates a value, or every visit.",
        live=True,
        default="first",
    )


def policy_of(agent: Agent) -> Policy | None:
    policy: Policy | None = getattr(agent, "policy", None)
    return policy


def behaviour_of(agent: Agent) -> Policy | None:
    behaviour: Policy | None = getattr(agent, "behaviour", None)
    return behaviour


def acts_by_policy(agent: Agent) -> bool:
    return behaviour_of(agent) is not None or policy_of(agent) is not None
