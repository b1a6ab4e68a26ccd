"""Dynamic programming. A step backs up one state, and a sweep takes the place of an episode."""

from typing import Literal

from tdlab import limits
from tdlab.spec.agent import Line
from tdlab.spec.base import setting
from tdlab.spec.features import WithFeatures
from tdlab.spec.tables import Policy
from tdlab.spec.tabular import Alpha, PolicyToEvaluate, Table

SWEEPS = ("evaluate", "improve")

_WORTH = r"\sum_{s',r} p(s',r|s,a)\,[\,r + \gamma\,\source{V(s')}\,]"
_WORTH_TEXT = "q(a) ← Σ p [r + γ V(s′)], each a"


def _formulas(left: str, over: str) -> tuple[str, str]:
    numbers = r"{\updated{\slot{new}}\;\slot{new_sign}\;\slot{backup}}"
    return rf"{{\textstyle \updated{{{left}}} \leftarrow {over} {_WORTH}}}", numbers


class Planner(Table):
    group = "Planning"
    error_name = "change"
    estimates_q = False
    watch_speed = 5

    tolerance: float = setting(
        "tolerance",
        "The values count as settled once a sweep changes none by more than this.",
        symbol="θ",
        live=True,
        default=1e-9,
        ge=0,
        le=limits.REWARD,
    )

    def formulas(self) -> tuple[str, str]:
        return _formulas("V(s)", r"\sum_a \pi(a|s)")

    def _sweeping(self, backup: str) -> list[Line]:
        return [
            Line("V ← the initial values", 0, "start"),
            Line("until no value changes by θ:"),
            Line("for each state s:", 1),
            Line(_WORTH_TEXT, 2, "update"),
            Line(backup, 2, "update"),
        ]


class TablePlanner(Planner):
    sweep: Literal["in-place", "synchronous"] = setting(
        "sweep",
        "Whether a backup reads the newest values, or those from before the sweep.",
        live=True,
        default="in-place",
    )


class PolicyEvaluation(TablePlanner):
    title = "Policy evaluation"
    summary = "Finds a policy's values from the model, by repeated backups."

    algorithm: Literal["policy-evaluation"]
    policy: PolicyToEvaluate = "random"

    def pseudocode(self) -> list[Line]:
        return self._sweeping("V(s) ← Σ π(a|s) q(a)")


class PolicyIteration(TablePlanner):
    title = "Policy iteration"
    summary = "Evaluates its policy, makes it greedy, and repeats."

    algorithm: Literal["policy-iteration"]
    policy: Policy = setting("first policy", "The policy that it starts from.", default="random")
    evaluation_sweeps: int = setting(
        "evaluate for",
        "The most sweeps of evaluation before it improves. It does so sooner if the values settle.",
        slider=(1, 50, 1),
        in_view=True,
        live=True,
        default=20,
        ge=1,
        le=limits.EPISODES,
    )

    def greedy_formulas(self) -> tuple[str, str]:
        """Those of a step that improves the policy."""
        return _formulas(r"\pi(s)", r"\operatorname{argmax}_a")

    def pseudocode(self) -> list[Line]:
        return [
            Line("V, π ← the initial ones", 0, "start"),
            Line("until π is greedy and V settled:", 0),
            Line(f"up to {self.evaluation_sweeps:,} times, for each s:", 1),
            Line(_WORTH_TEXT, 2, "update"),
            Line("V(s) ← Σ π(a|s) q(a)", 2, "update"),
            Line("for each state s:", 1),
            Line("π(s) ← argmax q(a)", 2, "improve"),
        ]


class ValueIteration(TablePlanner):
    title = "Value iteration"
    summary = "Finds the optimal values from the model, backing up the best action."

    algorithm: Literal["value-iteration"]

    def formulas(self) -> tuple[str, str]:
        return _formulas("V(s)", r"\max_a")

    def pseudocode(self) -> list[Line]:
        return self._sweeping("V(s) ← max q(a)")


class SemiGradientDp(WithFeatures, Planner):
    title = "Semi-gradient DP"
    summary = "Evaluates a policy with features, by the expected update of every state at once."
    error_name = "expected error"
    watch_speed = 30

    algorithm: Literal["semi-gradient-dp"]
    alpha: Alpha
    policy: PolicyToEvaluate = "random"

    def formulas(self) -> tuple[str, str]:
        target = r"\source{\mathbb{E}_\pi[R + \gamma\,\hat v(S') \mid s]}"
        step = rf"\tfrac{{\alpha}}{{|\mathcal S|}} \sum_s [\,{target} - \updated{{\hat v(s)}}\,]"
        rule = rf"{{\textstyle \mathbf w \leftarrow \mathbf w + {step}\,\mathbf x(s)}}"
        error = r"\source{\slot{new}} - \updated{\slot{old_term}}\;\slot{delta_sign}\;\slot{delta}"
        return rule, rf"{{{error}}}"

    def pseudocode(self) -> list[Line]:
        return [
            Line("w ← the initial values", 0, "start"),
            Line("until no value changes by θ:"),
            Line("for each state s:", 1),
            Line("δ(s) ← Σ π p [r + γ v̂(s′)] − v̂(s)", 2, "update"),
            Line("w ← w + α × the mean of δ x", 1, "improve"),
        ]
