"""The tabular algorithms. Each declares its settings and its equation here, and nowhere else."""

from typing import ClassVar, Literal

from tdlab import limits
from tdlab.spec.agent import Agent
from tdlab.spec.base import setting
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


class Tabular(Agent):
    equation: ClassVar[str]
    worked: ClassVar[str] = _worked(
        r"\slot{reward} + \slot{gamma} \cdot \source{\slot{next_value}}", r"\text{TD error }\delta"
    )

    alpha: StepSize = setting(
        "step size",
        "How far a value moves towards its target: a number above 0, or a schedule in which n "
        "counts the updates of that value.",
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

    def formulas(self) -> tuple[str, str]:
        return f"{{{self.equation}}}", f"{{{self.worked}}}"


class Prediction(Tabular):
    """Estimates V for a fixed policy."""

    group = "Prediction"
    estimates_q = False

    policy: Policy = setting(
        "policy", "The policy to evaluate: optimal, random or a table.", default="optimal"
    )


class Control(Tabular):
    """Estimates Q while acting ε-greedily on it."""

    group = "Control"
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
