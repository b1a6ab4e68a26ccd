"""Describes what stays the same throughout a run: its world, its method and the truth."""

import numpy as np

from tdlab.encoding import encode, rows
from tdlab.live.frames import as_bits
from tdlab.live.messages import Method
from tdlab.planning.solution import Solution
from tdlab.planning.truth import Reference, expected_return
from tdlab.problem import Problem
from tdlab.spec.agents import Control


def undefined_states(solution: Solution) -> list[dict[str, object]]:
    return [{"reason": why, "states": states} for why, states in solution.undefined.items()]


def _truth(problem: Problem, reference: Reference) -> dict[str, object]:
    exact, spec = reference.solution, problem.spec
    is_control = isinstance(spec.agent, Control)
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


def encode_scene(problem: Problem, references: list[Reference]) -> bytes:
    """Return a `messages.Scene` as JSON."""
    world, agent = problem.world, problem.spec.agent
    return encode(
        {
            "picture": world.picture,
            "states": world.state_names,
            "actions": world.action_names,
            "gamma": problem.spec.gamma,
            "method": {name: getattr(agent, name) for name in Method.model_fields},
            "truths": [_truth(problem, reference) for reference in references],
        }
    )
