"""Describes what stays the same throughout a run: its world, its method and the truth."""

import numpy as np

from tdlab.encoding import encode, rows
from tdlab.live.frames import as_bits
from tdlab.live.messages import Chart, Method
from tdlab.planning.solution import Solution
from tdlab.planning.truth import Reference, expected_return, references
from tdlab.problem import AnyProblem, Problem
from tdlab.spec.agent import Agent
from tdlab.spec.dqn import Dqn


def undefined_states(solution: Solution) -> list[dict[str, object]]:
    return [{"reason": why, "states": states} for why, states in solution.undefined.items()]


def _truth(problem: Problem, reference: Reference) -> dict[str, object]:
    exact, spec = reference.solution, problem.spec
    is_control = spec.agent.estimates_q
    # An ε-greedy policy takes every action; only its favourites get an arrow.
    floor = np.nan_to_num(exact.policy).max(axis=1, keepdims=True) if is_control else 0
    met = reference.v[reference.measured]
    return {
        "curve": reference.curve,
        "symbol": reference.symbol,
        "label": reference.label,
        "v": reference.v,
        "q": rows(exact.q) if is_control else None,
        "greedy": as_bits((exact.policy > 0) & (exact.policy >= floor)),
        "undefined": undefined_states(exact),
        "scale": [float(met.min(initial=0)), float(met.max(initial=0))],
        "return_label": reference.return_label,
        "expected_return": expected_return(problem.world, exact.policy, spec.max_episode_steps),
    }


def _charts(agent: Agent, truths: list[Reference]) -> list[Chart]:
    def chart(title: str, marks: str | None = None, **series: str) -> Chart:
        return Chart(title=title, series=series, marks=marks)

    td_error = f"Mean |{agent.error_name}|"
    if isinstance(agent, Dqn):
        return [
            chart("Return", **{"return": "exploring"}, greedy_return="greedy"),
            chart("Value of the start", obtained="obtained", predicted="predicted"),
            chart("Loss", "syncs", loss="loss"),
            chart(td_error, "syncs", td_error="error"),
            chart("Exploration ε", epsilon="ε"),
        ]
    errors = {truth.curve: truth.symbol for truth in truths}
    return [
        chart("Return per episode", **{"return": "this run"}),
        chart("Episode length", steps="steps"),
        chart(td_error, td_error="error"),
        Chart(title=f"RMS error against {truths[0].symbol}", series=errors),
    ]


def encode_scene(problem: AnyProblem, columns: list[str]) -> bytes:
    """Return a `messages.Scene` as JSON."""
    world, agent = problem.world, problem.spec.agent
    truths = references(problem) if isinstance(problem, Problem) else []
    equation, worked = agent.formulas()
    method = Method(
        title=agent.title, equation=equation, worked=worked, error_name=agent.error_name
    )
    return encode(
        {
            "picture": world.picture,
            "states": world.state_names,
            "actions": world.action_names,
            "gamma": problem.spec.gamma,
            "method": method,
            "truths": [_truth(problem, truth) for truth in truths if isinstance(problem, Problem)],
            "columns": columns,
            "charts": _charts(agent, truths),
        }
    )
