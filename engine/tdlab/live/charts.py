"""The charts that suit a run."""

import numpy as np

from tdlab.live.scene_shapes import Chart
from tdlab.planning.truth import Reference
from tdlab.problem import AnyProblem, Problem
from tdlab.spec.dqn import Dqn
from tdlab.spec.features import features_of
from tdlab.spec.planners import Planner, PolicyIteration
from tdlab.spec.tabular import Control, behaviour_of, policy_of


def _has_one_return(problem: AnyProblem) -> bool:
    """As in a maze that pays only at its goal, where only an episode's length says anything."""
    if not isinstance(problem, Problem) or problem.world.noise is not None:
        return False
    world = problem.world
    moves = world.playable[world.outcomes.pair // world.shape[1]]
    reward, ends = world.outcomes.reward[moves], world.outcomes.terminated[moves]
    return not reward[~ends].any() and len(np.unique(reward[ends])) == 1


def _chart(title: str, marks: str | None = None, **series: str) -> Chart:
    return Chart(title=title, series=series, marks=marks)


def _of_episodes(problem: AnyProblem) -> list[Chart]:
    agent, returns = problem.spec.agent, {"return": "this run"}
    if isinstance(agent, Control) and agent.greedy_return:
        limit = agent.greedy_limit
        returns = {"return": "exploring", "greedy_return": f"greedy, cut at {limit:,} steps"}
    both = [
        Chart(title="Return per episode", series=returns),
        _chart("Episode length", steps="steps"),
    ]
    return both[::-1] if _has_one_return(problem) else both


def _with_features(problem: AnyProblem, td_error: Chart) -> list[Chart]:
    """What can run away is on a log scale."""
    agent = problem.spec.agent
    error = Chart(title="Mean squared value error", series={"value_error": "this run"}, is_log=True)
    weights = Chart(title="Norm of the weights", series={"weight_norm": "‖w‖"}, is_log=True)
    if isinstance(agent, Planner):
        change = Chart(title="Largest change", series={"largest_change": "change"}, is_log=True)
        return [error, weights, change]
    episodes, td_error.is_log = _of_episodes(problem), True
    if not isinstance(problem, Problem):
        return [*episodes, td_error, weights]
    if policy_of(agent) is not None or behaviour_of(agent) is not None:
        return [error, weights, td_error]
    return [episodes[0], td_error, weights, error.model_copy(update={"title": "Value error"})]


def charts_of(problem: AnyProblem, truths: list[Reference]) -> list[Chart]:
    agent = problem.spec.agent
    td_error = _chart(f"Mean |{agent.error_name}|", td_error="error")
    if isinstance(agent, Dqn):
        return [
            _chart("Return", **{"return": "exploring"}, greedy_return="greedy"),
            _chart("Value of the start", obtained="obtained", predicted="predicted"),
            _chart("Loss", "syncs", loss="loss"),
            td_error.model_copy(update={"marks": "syncs"}),
            _chart("Exploration ε", epsilon="ε"),
        ]
    if features_of(agent):
        return _with_features(problem, td_error)
    errors = {truth.curve: truth.symbol for truth in truths}
    error = Chart(title=f"RMS error against {truths[0].symbol}", series=errors)
    if isinstance(agent, Planner):
        changes = [
            _chart("Largest change", largest_change="change"),
            _chart("Mean change", td_error="change"),
        ]
        switches = [_chart("Policy changes", policy_changes="states")]
        return [error, *changes, *(switches if isinstance(agent, PolicyIteration) else [])]
    return [*_of_episodes(problem), td_error, error]
