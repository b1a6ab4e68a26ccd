"""The methods that learn a table from moves. Each declares its equation and pseudocode here."""

from typing import Literal

from tdlab import limits
from tdlab.spec import equations
from tdlab.spec.agent import Line
from tdlab.spec.base import setting
from tdlab.spec.tabular import (
    OffPolicy,
    OnPolicy,
    Prediction,
    WithLookahead,
    WithTraces,
    WithWholeReturns,
)

_Q_BEST, _Q_BEST_TEXT = r"\max_a Q(S',a)", "max Q(S′,·)"


def _one_step(entry: str, next_value: str) -> list[Line]:
    return [
        Line(f"δ ← R + γ {next_value} − {entry}", 1, "update"),
        Line(f"{entry} ← {entry} + α δ", 1, "update"),
    ]


def _traced(agent: WithTraces, entry: str, next_value: str, fade: str = "") -> list[Line]:
    trace = f"z{entry[1:]}"
    return [
        Line(f"δ ← R + γ {next_value} − {entry}", 1, "update"),
        Line(f"all z ← γλ z{fade}", 1, "update"),
        Line(f"{trace} ← {'1' if agent.traces == 'replacing' else f'{trace} + 1'}", 1, "update"),
        Line(f"all {entry[0]} ← {entry[0]} + α δ z", 1, "trace"),
    ]


def _looking_ahead(agent: WithLookahead, entry: str, next_value: str) -> list[Line]:
    if agent.lambda_:
        return _traced(agent, entry, next_value)
    if agent.n == 1:
        return _one_step(entry, next_value)
    return [
        Line(f"for the move {agent.n:,} back, or all at the end:", 1),
        Line(f"G ← rewards since + γⁿ {next_value}", 2, "update"),
        Line(f"{entry} ← {entry} + α [G − {entry}]", 2, "update"),
    ]


def _formulas_ahead(agent: WithLookahead, entry: str, next_value: str) -> tuple[str, str]:
    if agent.n > 1:
        return equations.n_step(entry, next_value.replace("'", f"_{{{agent.n}}}"), agent.n)
    return (equations.traced if agent.lambda_ else equations.one_step)(entry, next_value)


def _whole_returns(agent: WithWholeReturns, entry: str) -> list[Line]:
    return [
        Line(f"at the end, for {'each first' if agent.visits == 'first' else 'every'} visit:", 1),
        Line("G ← the return from there on", 2, "update"),
        Line(f"{entry} ← {entry} + α [G − {entry}]", 2, "update"),
    ]


class QLearning(WithTraces, OffPolicy):
    title = "Q-learning"
    summary = "Learns the optimal action values, whatever it does to explore."
    variants = {"Watkins's Q(λ)": {"lambda": 0.8}}

    algorithm: Literal["q-learning"]

    def formulas(self) -> tuple[str, str]:
        return (equations.traced if self.lambda_ else equations.one_step)("Q(S,A)", _Q_BEST)

    def pseudocode(self) -> list[Line]:
        if self.lambda_:
            return self.loop(*_traced(self, "Q(S,A)", _Q_BEST_TEXT, ", or 0 if A was not greedy"))
        return self.loop(*_one_step("Q(S,A)", _Q_BEST_TEXT))


class Sarsa(WithLookahead, OnPolicy):
    title = "SARSA"
    summary = "Learns the action values of the policy that it follows, exploration included."
    bootstrap = "sampled"
    variants = {"n-step SARSA": {"n": 4}, "SARSA(λ)": {"lambda": 0.8}}

    algorithm: Literal["sarsa"]

    def formulas(self) -> tuple[str, str]:
        return _formulas_ahead(self, "Q(S,A)", "Q(S',A')")

    def pseudocode(self) -> list[Line]:
        start, loop, _, move = self.loop()
        first = Line("A ← the last A′, or a first pick", 1, "choose")
        ahead = Line(self.choosing("A′"), 1, "move")
        return [start, loop, first, move, ahead, *_looking_ahead(self, "Q(S,A)", "Q(S′,A′)")]


class ExpectedSarsa(OffPolicy, OnPolicy):
    title = "Expected SARSA"
    summary = "SARSA with the next action averaged over its policy."
    bootstrap = "expected"

    algorithm: Literal["expected-sarsa"]

    def formulas(self) -> tuple[str, str]:
        return equations.one_step("Q(S,A)", r"\textstyle\sum_a \pi(a|S')\,Q(S',a)")

    def pseudocode(self) -> list[Line]:
        return self.loop(*_one_step("Q(S,A)", "Σ π Q(S′,·)"))


class DoubleQ(OffPolicy):
    title = "Double Q-learning"
    summary = "Keeps two tables, and lets each judge the other's best action."
    bootstrap = "double"

    algorithm: Literal["double-q"]

    def formulas(self) -> tuple[str, str]:
        own, other = r"Q_{\slot{half}}", r"Q_{\slot{other_half}}"
        best = rf"\operatorname{{argmax}} {own}(S',\cdot)"
        return equations.one_step(f"{own}(S,A)", f"{other}(S',{best})")

    def pseudocode(self) -> list[Line]:
        return self.loop(
            Line("toss a coin: i, j ← 1, 2 or 2, 1", 1, "update"),
            Line("A* ← argmax Qᵢ(S′,·)", 1, "update"),
            *_one_step("Qᵢ(S,A)", "Qⱼ(S′,A*)"),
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
        return equations.one_step("Q(S,A)", _Q_BEST)

    def pseudocode(self) -> list[Line]:
        return self.loop(
            *_one_step("Q(S,A)", _Q_BEST_TEXT),
            Line("Model(S,A) ← R, S′", 1, "plan"),
            Line(f"{self.planning_steps:,} times: update from the model", 1, "plan"),
        )


class MonteCarloControl(WithWholeReturns, OnPolicy):
    title = "Monte Carlo control"
    summary = "Learns action values from whole returns, updating when the episode ends."
    bootstrap = "expected"
    error_name = "MC error"

    algorithm: Literal["mc-control"]

    def formulas(self) -> tuple[str, str]:
        return equations.whole_return("Q(S,A)")

    def pseudocode(self) -> list[Line]:
        return self.loop(*_whole_returns(self, "Q(S,A)"))


class TemporalDifference(WithLookahead, Prediction):
    title = "TD(0)"
    summary = "Evaluates a policy, updating after every move."
    variants = {"n-step TD": {"n": 4}, "TD(λ)": {"lambda": 0.8}}

    algorithm: Literal["td"]

    def formulas(self) -> tuple[str, str]:
        return _formulas_ahead(self, "V(S)", "V(S')")

    def pseudocode(self) -> list[Line]:
        return self.loop(*_looking_ahead(self, "V(S)", "V(S′)"))


class MonteCarlo(WithWholeReturns, Prediction):
    title = "Monte Carlo"
    summary = "Evaluates a policy from whole returns, updating when the episode ends."
    error_name = "MC error"

    algorithm: Literal["mc"]

    def formulas(self) -> tuple[str, str]:
        return equations.whole_return("V(S)")

    def pseudocode(self) -> list[Line]:
        return self.loop(*_whole_returns(self, "V(S)"))
