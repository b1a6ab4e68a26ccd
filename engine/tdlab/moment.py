"""A learner's present, as plain arrays. Reading one needs no kernel, so any version can."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tdlab.arrays import Arrays, Floats, Ints

# Raise this whenever the same spec would give other numbers, or a snapshot changes its layout.
REPLAY_VERSION = 1

# Stored runs hold these names: add to them, but never change one.
MOMENT_ARRAYS = ("position", "move", "reasons", "update", "values", "visits", "td_errors")

# What is logged of each episode. Each reference adds a column of errors after these.
LOGGED = ("seed", "episode", "steps", "return", "terminated", "td_error")

DQN_LOGGED = (*LOGGED, "loss", "epsilon", "syncs", "greedy_return", "predicted", "obtained")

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

    def tables(self) -> tuple[range, Floats, Ints]:
        """Return the seeds that it has values for, with their tables and their steps.

        Only a snapshot holds more than one. DQN shows its first seed; a tabular learner, which
        takes its seeds in turn, shows the latest.
        """
        arrays = self.arrays
        if "all_values" in arrays:
            return (
                range(self.seed, self.seed + len(arrays["all_steps"])),
                arrays["all_values"],
                arrays["all_steps"],
            )
        present = arrays["values"][None]
        earlier = arrays.get("earlier_values", present[:0])
        steps = [*arrays.get("earlier_steps", [])[: len(earlier)], self.step]
        seeds = range(self.seed - len(earlier), self.seed + 1)
        return seeds, np.concatenate([earlier, present]), np.array(steps)

    def weights(self, role: str) -> Arrays:
        """A network's weights by name and seed: "online", "target" or, in a snapshot, "all"."""
        prefix = f"{role}/"
        return {n.removeprefix(prefix): w for n, w in self.arrays.items() if n.startswith(prefix)}


def values_of(table: Floats) -> tuple[Floats, Floats]:
    """Return V, as each state's best value, and the table, with NaN for what does not exist."""
    table = np.where(np.isfinite(table), table, np.nan)
    # Much faster than reducing along the short last axis.
    v = table[..., 0].copy()
    for column in range(1, table.shape[-1]):
        np.fmax(v, table[..., column], out=v)
    return v, table
