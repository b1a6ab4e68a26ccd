"""A learner's present, as plain arrays. Reading one needs no kernel, so any version can."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import orjson

from tdlab.arrays import Arrays, Floats, Ints

# Raise this whenever the same spec would give other numbers, or a snapshot changes its layout.
REPLAY_VERSION = 4

# What is logged of each episode. Each reference adds a column of errors after these.
LOGGED = ("seed", "episode", "steps", "return", "terminated", "td_error")

PLANNER_LOGGED = (*LOGGED, "error", "largest_change", "policy_changes")

DQN_LOGGED = (*LOGGED, "loss", "epsilon", "syncs", "greedy_return", "predicted", "obtained")

NO_ACTION = 2**32 - 1

Ending = Literal["finished", "stopped", "diverged"]


@dataclass(frozen=True)
class Moment:
    """Stored runs hold the names of these arrays: add to them, but never change one."""

    arrays: Arrays

    @property
    def seed(self) -> int:
        return int(self.arrays["position"]["seed"][0])

    @property
    def step(self) -> int:
        return int(self.arrays["position"]["step"][0])

    @property
    def episode(self) -> int:
        """The number of finished episodes."""
        return int(self.arrays["position"]["episode"][0])

    @property
    def clock(self) -> int:
        """Where a snapshot goes on from. DQN's other seeds may have outlasted the one on show."""
        return int(self.arrays["clocks"][0]) if "clocks" in self.arrays else self.step

    @property
    def latest(self) -> dict[str, Any]:
        """In the shape of `Latest`."""
        return self.written("latest")

    def written(self, name: str) -> dict[str, Any]:
        part: dict[str, Any] = orjson.loads(self.arrays[name].tobytes())
        return part

    def estimates(self) -> tuple[Floats, Floats]:
        """Return V and the table, with NaN for what does not exist."""
        best, table = values_of(self.arrays["values"])
        return _finite(self.arrays["v"]) if "v" in self.arrays else best, table

    def tables(self) -> "Tables":
        """Return the values of every seed that it has.

        Only a snapshot holds more than one. DQN shows its first seed; a tabular learner, which
        takes its seeds in turn, shows the latest.
        """
        arrays = self.arrays
        if "all_values" in arrays:
            seeds = range(self.seed, self.seed + len(arrays["all_steps"]))
            return Tables(seeds, *values_of(arrays["all_values"]), arrays["all_steps"])
        v, table = self.estimates()
        earlier = _finite(arrays.get("earlier_values", table[None][:0]))
        earlier_v = _finite(arrays["earlier_v"]) if "earlier_v" in arrays else values_of(earlier)[0]
        return Tables(
            range(self.seed - len(earlier), self.seed + 1),
            np.concatenate([earlier_v, v[None]]),
            np.concatenate([earlier, table[None]]),
            np.array([*arrays.get("earlier_steps", [])[: len(earlier)], self.step]),
        )

    def roles(self) -> dict[str, Arrays]:
        """The weights that it has. The last two roles say what the latest update changed."""
        every = {role: self.weights(role) for role in ("online", "target", "before", "latest")}
        return {role: each for role, each in every.items() if each} if every["online"] else {}

    def weights(self, role: str) -> Arrays:
        """By name and seed: "online", "target" or, in a snapshot, "all". Features' are "w"."""
        if role == "all" and "earlier/w" in self.arrays:
            return {"w": np.concatenate([self.arrays["earlier/w"], self.arrays["online/w"]])}
        prefix = f"{role}/"
        return {n.removeprefix(prefix): w for n, w in self.arrays.items() if n.startswith(prefix)}


class Tables(NamedTuple):
    seeds: range
    # By seed.
    v: Floats
    table: Floats
    steps: Ints


def _finite(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.nan)


def values_of(table: Floats) -> tuple[Floats, Floats]:
    """Return V, as each state's best value, and the table, with NaN for what does not exist."""
    table = _finite(table)
    # Much faster than reducing along the short last axis.
    v = table[..., 0].copy()
    for column in range(1, table.shape[-1]):
        np.fmax(v, table[..., column], out=v)
    return v, table
