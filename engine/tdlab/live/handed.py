"""A learner of the user's own: its values and returns, beside our world, truth and curves."""

from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import orjson

from tdlab.arrays import Floats
from tdlab.encoding import encode, rows
from tdlab.errors import SpecError, quote
from tdlab.experiments.curves import Buckets
from tdlab.live.frames import as_bits, rounded
from tdlab.live.scene import encode_scene
from tdlab.live.scene_shapes import Chart
from tdlab.live.tables import read_policy, read_table
from tdlab.moment import values_of
from tdlab.planning.truth import evaluated_policy, references
from tdlab.problem import Problem, prepare
from tdlab.script import Script
from tdlab.spec.made import named_env
from tdlab.spec.patches import Fields

_CURVE_POINTS = 250


def _tail(returns: Any, start: int) -> list[float]:
    try:
        new = list(returns)[start:] if isinstance(returns, deque) else returns[start:]
        return list(map(float, new))
    except (TypeError, ValueError, KeyError):
        cause = f"{quote(returns)} is not a list of numbers."
        raise SpecError("returns", cause, "Give the return of each episode so far.") from None


def _problem_of(env: Any, gamma: float | None, policy: Any) -> Problem:
    agent = {"algorithm": "q-learning" if policy is None else "sarsa", "policy": policy}
    agent = {name: value for name, value in agent.items() if value is not None}
    problem = prepare({"env": named_env(env), "agent": agent, "gamma": gamma})
    if not isinstance(problem, Problem):
        cause = "This world has no list of states, so it has no table to hand over."
        raise SpecError("env", cause, "Use a grid, an MDP, FrozenLake, Taxi or the like.")
    return problem


class Handed:
    def __init__(self, env: Any, gamma: float | None, policy: Any) -> None:
        """Without a `policy`, the truth is the optimal values."""
        policy = policy.tolist() if isinstance(policy, np.ndarray) else policy
        if isinstance(policy, Mapping):
            policy = read_policy(policy, _problem_of(env, gamma, None).world)
        self._problem = problem = _problem_of(env, gamma, policy)
        self._truth = references(problem)[0]
        self._policy = evaluated_policy(problem)
        self._q: Floats | None = np.zeros(problem.world.shape)
        self._v = np.zeros(problem.world.shape[0])
        self._given: Sequence[float] | None = None
        self._returns: list[float] = []
        self._errors: list[float] = []
        self._error = np.nan
        self._buckets, self._bucketed = Buckets(_CURVE_POINTS), 0

    def take(self, q: Any, v: Any, returns: Sequence[float] | None) -> None:
        """What is refused changes nothing. Without returns, each call counts as an episode."""
        if q is not None and v is not None:
            raise SpecError("v", "Both q and v are given.", "Give one: V follows from Q.")
        known, new = len(self._returns), [np.nan] * (self._given is None)
        if returns is not None:
            # A list that has become shorter is that of a new run.
            goes_on = self._given is not None and _tail(returns, known - 1)
            known *= bool(goes_on)
            new = _tail(returns, known)
        world, error = self._problem.world, np.nan
        if q is not None:
            self._q = np.where(world.allowed, read_table("q", q, world, by_action=True), np.nan)
            self._q[world.terminal] = 0
            self._v = self._state_values(self._q)
        elif v is not None:
            self._v, self._q = read_table("v", v, world, by_action=False), None
            self._v[world.terminal] = 0
        if (q is not None or v is not None) and self._truth.measured.any():
            with np.errstate(over="ignore"):
                gaps = (self._v - self._truth.v)[self._truth.measured]
                error = float(np.sqrt(gaps @ gaps / len(gaps)))
        self._given = self._given if returns is None else returns
        self._error = self._error if np.isnan(error) else error
        self._replace_from(known, new, error)

    def _replace_from(self, start: int, returns: list[float], last_error: float) -> None:
        self._returns[start:] = returns
        self._errors[start:] = [*[np.nan] * (len(returns) - 1), last_error][: len(returns)]
        if start < self._bucketed:
            self._buckets, self._bucketed = Buckets(_CURVE_POINTS), 0

    def _reread(self) -> None:
        """An array may be filled in place. Reading all of it at each `take` would be too slow."""
        with suppress(SpecError):
            now = _tail(self._given, 0)[: len(self._returns)]
            is_same = np.isclose(now, self._returns[: len(now)], 0, 0, equal_nan=True)
            if len(now) == len(self._returns) and not is_same.all():
                first = int(is_same.argmin())
                self._replace_from(first, now[first:], self._error)

    def _state_values(self, q: Floats) -> Floats:
        if self._policy is None:
            return values_of(q)[0]
        weighted: Floats = (self._policy * np.where(self._policy > 0, q, 0)).sum(axis=1)
        return weighted

    def scene(self) -> Fields:
        """In the shape of `scene_shapes.Scene`."""
        script = Script(self._problem.spec.model_dump())
        scene: Fields = orjson.loads(encode_scene(script, 0, self._problem, ["return", "error"]))
        title = f"RMS error against {self._truth.symbol}"
        charts = [
            Chart(title="Return per episode", series={"return": "your learner"}),
            Chart(title=title, series={"error": self._truth.symbol}),
        ]
        method = scene["method"] | {"title": "Your learner", "in_view": ["gamma"]}
        return scene | {"method": method, "charts": charts, "crowd": 0, "is_handed": True}

    def frame(self) -> bytes:
        """The parts that a page draws from, as JSON."""
        if self._given is not None:
            self._reread()
        world, episodes, new = self._problem.world, len(self._returns), slice(self._bucketed, None)
        self._buckets.add(
            {
                "episode": np.arange(self._bucketed, episodes) + 1,
                "return": np.array(self._returns[new]),
                "error": np.array(self._errors[new]),
            }
        )
        self._bucketed = episodes
        v, q = np.where(world.occupiable, self._v, np.nan), self._q
        if q is not None:
            q = np.where(world.occupiable[:, None], q, np.nan)
        best = np.zeros(world.shape, bool) if q is None else q == v[:, None]
        counts = {"steps": episodes, "episodes": episodes, "reached": episodes}
        place = {
            "state": int(world.start.argmax()),
            "episode": episodes,
            "move": None,
            "update": None,
        }
        return encode(
            {
                "step": episodes,
                "status": "paused",
                "progress": counts | {"seeds_done": 0, "speed": None, "message": None},
                "latest": place,
                "values": {"v": rounded(v), "q": None if q is None else rows(rounded(q))},
                "greedy": as_bits(best if self._policy is None else self._policy > 0),
                "visits": [],
                "curves": self._buckets.summary(np.float32),
            }
        )
