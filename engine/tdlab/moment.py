"""A learner's present, as plain arrays. Reading one needs no kernel, so any version can."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tdlab.arrays import Arrays, Floats

# Raise this whenever the same spec would give other numbers, or a snapshot changes its layout.
REPLAY_VERSION = 1

# Stored runs hold these names: add to them, but never change one.
MOMENT_ARRAYS = ("position", "move", "reasons", "update", "values", "visits", "td_errors")

# What is logged of each episode. Each reference adds a column of errors after these.
LOGGED = ("seed", "episode", "steps", "return", "terminated", "td_error")

NO_ACTION = 2**32 - 1

Ending = Literal["finished", "stopped", "diverged"]


@dataclass(frozen=True)
class Moment:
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

    def table_of(self, seed: int) -> tuple[Floats, int]:
        """Return a seed's values and step. Only a snapshot holds seeds before the present one."""
        if seed == self.seed:
            return self.arrays["values"], self.step
        earlier = self.arrays["earlier_values"]
        index = seed - self.seed + len(earlier)
        return earlier[index], int(self.arrays["earlier_steps"][index])


def values_of(table: Floats) -> tuple[Floats, Floats]:
    """Return V, as each state's best value, and the table, with NaN for what does not exist."""
    table = np.where(np.isfinite(table), table, np.nan)
    # Much faster than reducing along the short last axis.
    v = table[..., 0].copy()
    for column in range(1, table.shape[-1]):
        np.fmax(v, table[..., column], out=v)
    return v, table
