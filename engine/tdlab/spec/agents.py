"""The algorithms. Each declares its settings and its equation here, and nowhere else.

Equations are TeX with three macros: `\\updated{}` and `\\source{}` colour a term like its cell
in the world, and `\\slot{name}` stands for one of the numbers of the latest update.
"""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Discriminator, Tag

from tdlab import limits
from tdlab.errors import SpecError, quote, suggest
from tdlab.spec.base import Model, setting
from tdlab.spec.policies import Policy
from tdlab.spec.schedules import Rate, StepSize


def _equation(entry: str, target: str) -> str:
    updated = rf"\updated{{{entry}}}"
    return rf"{updated} \leftarrow {updated} + \alpha\,[\,{target} - {updated}\,]"


def _worked(target: str, error: str) -> str:
    old = r"\updated{\slot{old}}"
    brace = rf"\underbrace{{{target} - \updated{{\slot{{old_term}}}}}}"
    label = rf"\small $\mathstrut {error}\;\slot{{delta_sign}}\;\slot{{delta}}$"
    start = rf"\slot{{new}}\;\slot{{new_sign}}\;{old}"
    return rf"{start} + \slot{{alpha}}\,[\,{brace}_{{\mathclap{{\text{{{label}}}}}}}\,]"


class Agent(Model):
    title: ClassVar[str]
    summary: ClassVar[str]
    equation: ClassVar[str]
    worked: ClassVar[str] = _worked(
        r"\slot{reward} + \slot{gamma} \cdot \source{\slot{next_value}}", r"\text{TD error }\delta"
    )
    error_name: ClassVar[str] = "TD error"
    mistaken_names = {
        "learning_rate": "'alpha'",
        "lr": "'alpha'",
        "step_size": "'alpha'",
        "name": "'algorithm'",
        **{
            name: f"{name!r}, which goes beside 'agent' and not inside it"
            for name in ("gamma", "episodes", "steps", "seed", "seeds", "max_episode_steps")
        },
    }

    algorithm: str
    alpha: StepSize = setting(
        "step size",
        "How far a value moves towards its target: a number, or a schedule in which n counts "
        "the updates of that value.",
        symbol="α",
        slider=(0.01, 1, 0.01),
        default_factory=lambda: 0.1,
    )
    initial_value: float = setting(
        "initial value",
        "What every estimate starts at. Terminal states stay at 0.",
        default_factory=float,
        ge=-limits.REWARD,
        le=limits.REWARD,
    )


class Prediction(Agent):
    """Estimates V for a fixed policy."""

    policy: Policy = setting(
        "policy", "The policy to evaluate: optimal, random or a table.", default="optimal"
    )


class Control(Agent):
    """Estimates Q while acting ε-greedily on it."""

    on_policy: ClassVar[bool] = True

    epsilon: Rate = setting(
        "exploration",
        "The chance of a uniformly random action: a number, or a schedule in which n counts "
        "episodes.",
        symbol="ε",
        slider=(0, 1, 0.01),
        default_factory=lambda: 0.1,
    )


class QLearning(Control):
    title = "Q-learning"
    summary = "Learns the optimal action values, whatever it does to explore."
    equation = _equation("Q(S,A)", r"R + \gamma\,\source{\max_a Q(S',a)}")
    on_policy = False

    algorithm: Literal["q-learning"]


class Sarsa(Control):
    title = "SARSA"
    summary = "Learns the action values of the policy that it follows, exploration included."
    equation = _equation("Q(S,A)", r"R + \gamma\,\source{Q(S',A')}")

    algorithm: Literal["sarsa"]


class ExpectedSarsa(Control):
    title = "Expected SARSA"
    summary = "SARSA with the next action averaged over the ε-greedy policy."
    equation = _equation("Q(S,A)", r"R + \gamma\,\source{\textstyle\sum_a \pi(a|S')\,Q(S',a)}")

    algorithm: Literal["expected-sarsa"]


class TemporalDifference(Prediction):
    title = "TD(0)"
    summary = "Evaluates a policy, updating after every move."
    equation = _equation("V(S)", r"R + \gamma\,\source{V(S')}")

    algorithm: Literal["td"]


class MonteCarlo(Prediction):
    title = "Monte Carlo"
    summary = "Evaluates a policy from whole returns, updating when the episode ends."
    equation = _equation("V(S)", r"\source{G}")
    worked = _worked(r"\source{\slot{target}}", r"\text{error}")
    error_name = "MC error"

    algorithm: Literal["mc"]
    visits: Literal["first", "every"] = setting(
        "visits",
        "Whether only the first visit to a state in an episode updates it, or every visit.",
        default="first",
    )


ALGORITHMS: dict[str, type[Agent]] = {
    "q-learning": QLearning,
    "sarsa": Sarsa,
    "expected-sarsa": ExpectedSarsa,
    "td": TemporalDifference,
    "mc": MonteCarlo,
}


def _check_algorithm(given: Any) -> Any:
    if isinstance(given, Agent):
        return given
    if not isinstance(given, Mapping):
        fix = 'Write it like {"algorithm": "q-learning"}.'
        raise SpecError("", f"{quote(given)} is not an object.", fix)
    name = given.get("algorithm")
    if name is None:
        raise SpecError("algorithm", "This field is required.", suggest("", ALGORITHMS))
    if not isinstance(name, str) or name not in ALGORITHMS:
        cause = f"There is no algorithm {quote(name)}."
        raise SpecError("algorithm", cause, suggest(name, ALGORITHMS))
    for field in given.keys() - ALGORITHMS[name].model_fields.keys():
        if users := [other for other, agent in ALGORITHMS.items() if field in agent.model_fields]:
            fix = f"Remove it, or use {' or '.join(users)}."
            raise SpecError(field, f"{name} has no setting {field!r}.", fix)
    return given


def _tag(given: Any) -> str:
    return f"<{given.algorithm if isinstance(given, Agent) else given['algorithm']}>"


AnyAgent = Annotated[
    Annotated[QLearning, Tag("<q-learning>")]
    | Annotated[Sarsa, Tag("<sarsa>")]
    | Annotated[ExpectedSarsa, Tag("<expected-sarsa>")]
    | Annotated[TemporalDifference, Tag("<td>")]
    | Annotated[MonteCarlo, Tag("<mc>")],
    Discriminator(_tag),
    BeforeValidator(_check_algorithm),
]
