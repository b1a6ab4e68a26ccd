"""The methods that learn from moves. Each declares its equation and pseudocode here."""

from typing import Literal

from tdlab import limits
from tdlab.spec.agent import Line
from tdlab.spec.base import setting
from tdlab.spec.equations import Notation
from tdlab.spec.features import WithFeatures
from tdlab.spec.tabular import (
    Behaviour,
    OffPolicy,
    OnPolicy,
    Prediction,
    WithLookahead,
    WithTraces,
    WithWholeReturns,
)

_Q_BEST, _Q_BEST_TEXT = r"\max_a Q(S',a)", "max Q(S′,·)"


def _formulas_ahead(agent: WithLookahead, notation: Notation, next_value: str) -> tuple[str, str]:
    if agent.n > 1:
        return notation.n_step(next_value.replace("'", f"_{{{agent.n}}}"), agent.n)
    return notation.traced(next_value) if agent.lambda_ else notation.one_step(next_value)


def _lines_ahead(agent: WithLookahead, notation: Notation, next_value: str) -> list[Line]:
    if agent.lambda_:
        return notation.traced_lines(next_value, agent.traces)
    if agent.n == 1:
        return notation.one_step_lines(next_value)
    return notation.return_lines(
        f"for the move {agent.n:,} back, or all at the end:", f"rewards since + γⁿ {next_value}"
    )


def _whole_returns(agent: WithWholeReturns, notation: Notation) -> list[Line]:
    which = "each first" if agent.visits == "first" else "every"
    return notation.return_lines(f"at the end, for {which} visit:", "the return from there on")


class QLearning(WithFeatures, WithTraces, OffPolicy):
    title = "Q-learning"
    summary = "Learns the optimal action values, whatever it does to explore."
    variants = {"Watkins's Q(λ)": {"lambda": 0.8}}

    algorithm: Literal["q-learning"]

    def formulas(self) -> tuple[str, str]:
        return (self.notation.traced if self.lambda_ else self.notation.one_step)(_Q_BEST)

    def pseudocode(self) -> list[Line]:
        if self.lambda_:
            cut = ", or 0 if A was not greedy"
            return self.loop(*self.notation.traced_lines(_Q_BEST_TEXT, self.traces, cut))
        return self.loop(*self.notation.one_step_lines(_Q_BEST_TEXT))


class Sarsa(WithFeatures, WithLookahead, OnPolicy):
    title = "SARSA"
    summary = "Learns the action values of the policy that it follows, exploration included."
    bootstrap = "sampled"
    variants = {"n-step SARSA": {"n": 4}, "SARSA(λ)": {"lambda": 0.8}}

    algorithm: Literal["sarsa"]

    def formulas(self) -> tuple[str, str]:
        return _formulas_ahead(self, self.notation, "Q(S',A')")

    def pseudocode(self) -> list[Line]:
        start, loop, _, move = self.loop()
        first = Line("A ← the last A′, or a first pick", 1, "choose")
        ahead = Line(self.choosing("A′"), 1, "move")
        return [start, loop, first, move, ahead, *_lines_ahead(self, self.notation, "Q(S′,A′)")]


class ExpectedSarsa(WithFeatures, OffPolicy, OnPolicy):
    title = "Expected SARSA"
    summary = "SARSA with the next action averaged over its policy."
    bootstrap = "expected"

    algorithm: Literal["expected-sarsa"]

    def formulas(self) -> tuple[str, str]:
        return self.notation.one_step(r"\textstyle\sum_a \pi(a|S')\,Q(S',a)")

    def pseudocode(self) -> list[Line]:
        return self.loop(*self.notation.one_step_lines("Σ π Q(S′,·)"))


class DoubleQ(OffPolicy):
    title = "Double Q-learning"
    summary = "Keeps two tables, and lets each judge the other's best action."
    bootstrap = "double"

    algorithm: Literal["double-q"]

    def formulas(self) -> tuple[str, str]:
        own, other = r"Q_{\slot{half}}", r"Q_{\slot{other_half}}"
        best = rf"\operatorname{{argmax}} {own}(S',\cdot)"
        return self.notation.one_step(f"{other}(S',{best})", f"{own}(S,A)")

    def pseudocode(self) -> list[Line]:
        return self.loop(
            Line("toss a coin: i, j ← 1, 2 or 2, 1", 1, "update"),
            Line("A* ← argmax Qᵢ(S′,·)", 1, "update"),
            *self.notation.one_step_lines("Qⱼ(S′,A*)", "Qᵢ(S,A)"),
        )


class DynaQ(OffPolicy):
    title = "Dyna-Q"
    summary = "Q-learning that also learns a model, and plans by replaying it."

    algorithm: Literal["dyna-q"]
    planning_steps: int = setting(
        "planning",
        "How many remembered moves it learns from after each real one.",
        symbol="n",
        slider=(0, 50, 1),
        in_view=True,
        live=True,
        default=10,
        ge=0,
        le=limits.PLANNING_STEPS,
    )

    def formulas(self) -> tuple[str, str]:
        return self.notation.one_step(_Q_BEST)

    def pseudocode(self) -> list[Line]:
        return self.loop(
            *self.notation.one_step_lines(_Q_BEST_TEXT),
            Line("Model(S,A) ← R, S′", 1, "plan"),
            Line(f"{self.planning_steps:,} times: update from the model", 1, "plan"),
        )


class MonteCarloControl(WithFeatures, WithWholeReturns, OnPolicy):
    title = "Monte Carlo control"
    summary = "Learns action values from whole returns, updating when the episode ends."
    bootstrap = "expected"
    error_name = "MC error"

    algorithm: Literal["mc-control"]

    def formulas(self) -> tuple[str, str]:
        return self.notation.whole_return()

    def pseudocode(self) -> list[Line]:
        return self.loop(*_whole_returns(self, self.notation))


class TemporalDifference(WithFeatures, WithLookahead, Prediction):
    title = "TD(0)"
    summary = "Evaluates a policy, updating after every move."
    variants = {"n-step TD": {"n": 4}, "TD(λ)": {"lambda": 0.8}}

    algorithm: Literal["td"]
    behaviour: Behaviour = None

    def formulas(self) -> tuple[str, str]:
        return _formulas_ahead(self, self.notation, "V(S')")

    def pseudocode(self) -> list[Line]:
        return self.loop(*_lines_ahead(self, self.notation, "V(S′)"))


class MonteCarlo(WithFeatures, WithWholeReturns, Prediction):
    title = "Monte Carlo"
    summary = "Evaluates a policy from whole returns, updating when the episode ends."
    error_name = "MC error"

    algorithm: Literal["mc"]

    def formulas(self) -> tuple[str, str]:
        return self.notation.whole_return()

    def pseudocode(self) -> list[Line]:
        return self.loop(*_whole_returns(self, self.notation))
