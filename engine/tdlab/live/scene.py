"""Describes one phase of a run: its world, its method and the truth."""

import numpy as np

from tdlab.catalog import settings_of
from tdlab.cost import crowd_size
from tdlab.encoding import encode, rows
from tdlab.live.approximation import feature_info
from tdlab.live.charts import charts_of
from tdlab.live.frames import as_bits
from tdlab.live.scene_shapes import Change, CodeLine, Method
from tdlab.planning.solution import Solution
from tdlab.planning.truth import Reference, evaluated_policy, expected_return, references
from tdlab.problem import AnyProblem, Problem
from tdlab.script import Script, choices_of
from tdlab.spec.patches import Fields
from tdlab.spec.planners import Planner, PolicyIteration
from tdlab.spec.requests import RunSpec
from tdlab.spec.tabular import policy_of
from tdlab.worlds.world import World


def undefined_states(solution: Solution) -> list[dict[str, object]]:
    return [{"reason": why, "states": states} for why, states in solution.undefined.items()]


def _truth(problem: Problem, reference: Reference) -> dict[str, object]:
    exact, spec = reference.solution, problem.spec
    is_control = evaluated_policy(problem) is None
    # An ε-greedy policy takes every action; only its favourites get an arrow.
    floor = np.nan_to_num(exact.policy).max(axis=1, keepdims=True) if is_control else 0
    met = reference.v[reference.measured]
    return {
        "curve": reference.curve,
        "symbol": reference.symbol,
        "label": reference.label,
        "v": reference.v,
        "q": rows(exact.q) if spec.agent.reports_q else None,
        "greedy": as_bits((exact.policy > 0) & (exact.policy >= floor)),
        "undefined": undefined_states(exact),
        "scale": [float(met.min(initial=0)), float(met.max(initial=0))],
        "return_label": reference.return_label,
        "expected_return": expected_return(problem.world, exact.policy, spec.max_episode_steps),
    }


def _method(problem: AnyProblem) -> Method:
    agent = problem.spec.agent
    (equation, worked), improving = agent.formulas(), None
    if isinstance(agent, PolicyIteration):
        improving = list(agent.greedy_formulas())
    return Method(
        title=agent.variant,
        equation=equation,
        worked=worked,
        improving=improving,
        error_name=agent.error_name,
        pseudocode=[CodeLine(**line._asdict()) for line in agent.pseudocode()],
        in_view=[*agent.in_view(), *problem.spec.marked("in-view")],
        evaluates=policy_of(agent) is not None and not isinstance(agent, PolicyIteration),
    )


def _change_label(problem: AnyProblem, changes: Fields) -> str:
    settings = {
        s.name: s for model in (RunSpec, type(problem.spec.agent)) for s in settings_of(model)
    }
    labels = ["world"] if "env" in changes else []
    for name, value in (changes | changes.get("agent", {})).items():
        if setting := settings.get(name):
            shown = f" = {value}".removesuffix(".0") if setting.symbol else ""
            labels.append(f"{setting.symbol or setting.label}{shown}")
    return ", ".join(labels)


def encode_scene(script: Script, phase: int, problem: AnyProblem, columns: list[str]) -> bytes:
    """Return a `scene_shapes.Scene` as JSON."""
    world, agent = problem.world, problem.spec.agent
    grid = world.grid if isinstance(world, World) else None
    truths = references(problem) if isinstance(problem, Problem) else []
    return encode(
        {
            "picture": world.picture,
            "states": world.state_names,
            "actions": world.action_names,
            "choices": choices_of(problem),
            "unit": "sweep" if isinstance(agent, Planner) else "episode",
            "settings": script.settings(phase),
            "grid": grid.model_dump(exclude_none=True) if grid else None,
            "changes": [
                Change(step=each["step"], label=_change_label(problem, each["changes"]))
                for each in script.changes
            ],
            "method": _method(problem),
            "truths": [_truth(problem, truth) for truth in truths if isinstance(problem, Problem)],
            "features": feature_info(problem),
            "columns": columns,
            "charts": charts_of(problem, truths),
            "crowd": 0 if isinstance(agent, Planner) else crowd_size(problem),
        }
    )
