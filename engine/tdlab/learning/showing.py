"""Plays and maps linear weights in a simulated world. None of this touches a run."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tdlab.arrays import Arrays, Floats
from tdlab.learning.encoding import encoded
from tdlab.learning.features import as_matrix, basis_of, features_in
from tdlab.problem import SimulatedProblem
from tdlab.worlds.hosts import SimulatorHost
from tdlab.worlds.images import rendered
from tdlab.worlds.planes import LONGEST_FILM, plane, surface

# Eight tilings of eight tiles make this many cells.
_MAP_SIDE = 64


class Shot(NamedTuple):
    observation: Floats
    q: Floats
    action: int
    score: float
    has_ended: bool


def greedy_episode(
    problem: SimulatedProblem, host: SimulatorHost, weights: Floats, seed: int, limit: int
) -> Iterator[Shot]:
    """Every observation, the last included. Ties are broken at random."""
    basis, luck = basis_of(features_in(problem), problem.world), np.random.RandomState(seed % 2**32)
    seen, score, has_ended = host.reset(seed), 0.0, False
    for step in range(limit + 1):
        features, amounts = encoded(basis, seen[None])
        q = amounts[0] @ weights[features[0]]
        best = np.flatnonzero(~(q < q.max()))
        action = int(best[luck.randint(len(best))])
        yield Shot(np.array(seen, float), q, action, score, has_ended)
        if has_ended or step == limit:
            return
        seen, reward, terminated, truncated = host.step(action)
        score, has_ended = score + reward, terminated or truncated


def film(problem: SimulatedProblem, weights: dict[str, Arrays], seed: int) -> dict[str, Any]:
    """Play one greedy episode, in the shape of `Film`."""
    is_filmed, time_limit = problem.world.picture.drawing == "image", problem.spec.max_episode_steps
    host = SimulatorHost(problem.world, renders=is_filmed)
    shots: list[dict[str, Any]] = []
    limit = min(LONGEST_FILM, time_limit)
    for shot in greedy_episode(problem, host, weights["online"]["w"][0], seed, limit):
        image = rendered(lambda: host.env) if is_filmed else None
        shots.append(shot._asdict() | {"target_q": None, "image": image, "frames": []})
    ended = [shot.pop("has_ended") for shot in shots][-1]
    return {"shots": shots, "ended": ended or len(shots) > time_limit}


def value_map(
    problem: SimulatedProblem, weights: dict[str, Arrays], x: int, y: int
) -> dict[str, Any]:
    """Evaluate over two dimensions, as a `ValueMap`."""
    basis, w = basis_of(features_in(problem), problem.world), weights["online"]["w"][0]
    latest = weights["latest"]

    def features_at(points: Floats) -> Any:
        return as_matrix(encoded(basis, points), len(w))

    nearby = features_at(plane(problem.world, x, y, _MAP_SIDE, latest["point"]))
    own = features_at(latest["point"][None]).toarray()[0]
    change = np.zeros_like(w)
    np.add.at(change, tuple(latest["places"]), latest["changes"])
    return {
        "side": _MAP_SIDE,
        "online": surface(features_at(plane(problem.world, x, y, _MAP_SIDE)) @ w),
        "target": None,
        "footprint": surface(nearby @ change, by_size=True),
        "shared": (nearby @ own / (own @ own)).astype(np.float32),
    }
