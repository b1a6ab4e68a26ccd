"""Work that cannot be cut into slices. A worker does it on a side thread."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import tdlab
from tdlab.arrays import Arrays
from tdlab.encoding import encode, rows
from tdlab.episodes import csv_header, csv_rows
from tdlab.errors import SpecError
from tdlab.learner import Learner
from tdlab.learning import showing
from tdlab.live import replays
from tdlab.live.history import Point
from tdlab.live.moment_shapes import Policies
from tdlab.live.policies import policies_in
from tdlab.live.scene import undefined_states
from tdlab.problem import Problem, SimulatedProblem, prepare
from tdlab.script import Script
from tdlab_server.workers import recordings


def warm_up(is_first: bool) -> None:
    """Load the kernels, compiling them if need be. The first page waits only for its own."""
    agents = [{"algorithm": name} for name in ("q-learning", "dyna-q", "value-iteration")]
    agents.append({"algorithm": "td", "features": "tiles"})
    for agent in agents[:1] if is_first else agents:
        change = {"step": 1, "changes": {"gamma": 0.5}}
        spec = {"env": "maze-4x3", "agent": agent, "episodes": 1}
        tdlab.run(spec | {"interventions": [change]})


def solve(spec: dict[str, Any]) -> bytes:
    exact = tdlab.solve(**spec)
    tables = {"q": rows(exact.q), "policy": rows(exact.policy)}
    return encode(vars(exact) | tables | {"undefined": undefined_states(exact)})


def _simulated(spec: dict[str, Any]) -> SimulatedProblem:
    if not isinstance(problem := prepare(spec), SimulatedProblem):
        raise SpecError("id", "This world has a list of states.", "Ask for its values instead.")
    return problem


def film(spec: dict[str, Any], weights: dict[str, Arrays], seed: int) -> bytes:
    if not (problem := _simulated(spec)).spec.agent.estimates_q:
        raise SpecError("id", "This run learns V, which chooses no action.", "Ask for its map.")
    return encode(showing.film(problem, weights, seed))


def value_map(spec: dict[str, Any], weights: dict[str, Arrays], x: int, y: int) -> bytes:
    return encode(showing.value_map(_simulated(spec), weights, x, y))


def _learner(spec: dict[str, Any], seed: int, snapshot: Arrays | None) -> Learner:
    return Learner(Script(spec), range(seed, seed + 1), snapshot)


def moment_at(spec: dict[str, Any], seed: int, snapshot: Arrays | None, step: int) -> Arrays:
    learner = _learner(spec, seed, snapshot)
    learner.run_to(step)
    return learner.describe().arrays


def history(
    spec: dict[str, Any], state: int, steps: Sequence[int], snapshots: list[Arrays]
) -> list[Point]:
    return replays.history(Script(spec), spec["seed"], state, steps, snapshots)


def updates(
    spec: dict[str, Any], seed: int, snapshot: Arrays | None, steps: range, reached: int
) -> tuple[bytes, bytes, Arrays]:
    """Return the CSV's header, these steps' rows, and a snapshot to go on from."""
    columns, after = replays.diary(_learner(spec, seed, snapshot), steps, reached)
    return csv_header(columns), csv_rows(columns), after


def moves(spec: dict[str, Any], snapshot: Arrays | None, steps: range) -> bytes:
    return encode(replays.moves(_learner(spec, spec["seed"], snapshot), steps))


def policies(settings: dict[str, Any], state: int) -> Policies | None:
    problem = prepare(settings)
    return policies_in(problem, [state])[0] if isinstance(problem, Problem) else None


record = partial(recordings.record, film, value_map)
