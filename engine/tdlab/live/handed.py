"""A learner of the user's own: its values and returns, beside our world, truth and curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from tdlab.arrays import Floats
from tdlab.encoding import encode, rows
from tdlab.errors import SpecError, quote
from tdlab.experiments.curves import Buckets
from tdlab.live.frames import as_bits, rounded
from tdlab.live.messages import Chart
from tdlab.live.scene import encode_scene
from tdlab.live.tables import read_table
from tdlab.moment import values_of
from tdlab.planning.truth import evaluated_policy, references
from tdlab.problem import Problem, prepare
from tdlab.script import Script
from tdlab.spec.patches import Fields

_CURVE_POINTS = 250


def _named(env: Any) -> Any:
    """A Gymnasium environment stands for its id, and the options that it was made with."""
    if not (made := getattr(env, "spec", None)):
        return env
    import gymnasium

    usual = gymnasium.spec(made.id).kwargs | {"render_mode": made.kwargs.get("render_mode")}
    options = {name: value for name, value in made.kwargs.items() if value != usual.get(name)}
    return {"id": made.id, "options": options}


class Handed:
    def __init__(self, env: Any, gamma: float | None, policy: Any) -> None:
        """Without a `policy`, the truth is the optimal values."""
        policy = policy.tolist() if isinstance(policy, np.ndarray) else policy
        agent = {"algorithm": "q-learning" if policy is None else "sarsa", "policy": policy}
        agent = {name: value for name, value in agent.items() if value is not None}
        problem = prepare({"env": _named(env), "agent": agent, "gamma": gamma})
        if not isinstance(problem, Problem):
            cause = "This world has no list of states, so it has no table to hand over."
            raise SpecError("env", cause, "Use a grid, an MDP, FrozenLake, Taxi or the like.")
        self._problem, self._truth = problem, references(problem)[0]
        self._policy = evaluated_policy(problem)
        self._q: Floats | None = np.zeros(problem.world.shape)
        self._v = np.zeros(problem.world.shape[0])
        self._forget()

    def _forget(self) -> None:
        self._buckets, self._episodes, self._has_returns = Buckets(_CURVE_POINTS), 0, False
        self._returns: list[float] = []
        self._errors: list[float] = []

    def take(self, q: Any, v: Any, returns: Sequence[float] | None) -> None:
        """What is refused changes nothing. Without returns, each call counts as an episode."""
        if q is not None and v is not None:
            raise SpecError("v", "Both q and v are given.", "Give one: V follows from Q.")
        is_restart, new = self._new_returns(returns)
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
        if is_restart:
            self._forget()
        self._has_returns |= returns is not None
        self._episodes += len(new)
        self._returns += new
        self._errors += [*[np.nan] * (len(new) - 1), error][: len(new)]

    def _new_returns(self, returns: Sequence[float] | None) -> tuple[bool, list[float]]:
        """A list that has become shorter is that of a new run."""
        if returns is None:
            return False, [] if self._has_returns else [np.nan]
        try:
            is_restart = len(returns) < self._episodes or not self._has_returns
            return is_restart, list(map(float, returns[0 if is_restart else self._episodes :]))
        except (TypeError, ValueError):
            cause = f"{quote(returns)} is not a list of numbers."
            raise SpecError("returns", cause, "Give the return of each episode so far.") from None

    def _state_values(self, q: Floats) -> Floats:
        if self._policy is None:
            return values_of(q)[0]
        weighted: Floats = (self._policy * np.where(self._policy > 0, q, 0)).sum(axis=1)
        return weighted

    def scene(self) -> Fields:
        """In the shape of `messages.Scene`."""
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
        world, count = self._problem.world, len(self._returns)
        episode = np.arange(self._episodes - count, self._episodes) + 1
        self._buckets.add(
            {"episode": episode, "return": np.array(self._returns), "error": np.array(self._errors)}
        )
        self._returns, self._errors = [], []
        v, q = np.where(world.occupiable, self._v, np.nan), self._q
        if q is not None:
            q = np.where(world.occupiable[:, None], q, np.nan)
        best = np.zeros(world.shape, bool) if q is None else q == v[:, None]
        counts = {"steps": self._episodes, "episodes": self._episodes, "reached": self._episodes}
        place = {
            "state": int(world.start.argmax()),
            "episode": self._episodes,
            "move": None,
            "update": None,
        }
        return encode(
            {
                "step": self._episodes,
                "status": "paused",
                "progress": counts | {"seeds_done": 0, "speed": None, "message": None},
                "latest": place,
                "values": {"v": rounded(v), "q": None if q is None else rows(rounded(q))},
                "greedy": as_bits(best if self._policy is None else self._policy > 0),
                "visits": [],
                "curves": self._buckets.summary(np.float32),
            }
        )
