"""The episodes of some seeds of one case."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np

from tdlab.arrays import Arrays, Flags, Floats, Ints

_NOT_KEPT = ("seed", "episode")


@dataclass(frozen=True)
class Sample:
    seeds: Ints
    # How many episodes each seed finished.
    lengths: Ints
    diverged: Flags
    # Each holds the first seed's episodes, then the second's, and so on.
    columns: Arrays
    # The exact policy's mean return, if that is known.
    optimum: float = np.nan
    optimum_label: str = ""
    # The steps taken, those of unfinished episodes included.
    steps: int = 0
    # Σ over seeds of (V − truth) / √states, by checkpoint and state, and the episodes between two.
    tally: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    tally_every: int = 0

    @classmethod
    def of_episodes(cls, seeds: Sequence[int], episodes: Arrays) -> Self:
        """The episodes may come with their seeds mixed, and from seeds that are not wanted."""
        numbers, owners = np.array(seeds, np.int64), episodes["seed"]
        rows: slice | Ints = slice(None)
        if np.any(owners[1:] < owners[:-1]):
            rows = np.argsort(owners, kind="stable")
        starts, stops = (np.searchsorted(owners[rows], numbers, side) for side in ("left", "right"))
        if (stops - starts).sum() < len(owners):
            rows = np.arange(len(owners))[rows][np.isin(owners[rows], numbers)]
        columns = {name: column[rows] for name, column in episodes.items() if name not in _NOT_KEPT}
        return cls(numbers, stops - starts, np.zeros(len(numbers), bool), columns)

    @classmethod
    def restored(cls, head: Arrays, columns: Arrays) -> Self:
        named: dict[str, Any] = {
            name: array if array.ndim else array.item() for name, array in head.items()
        }
        return cls(columns=columns, **named)

    @property
    def head(self) -> Arrays:
        """All but the columns, for storing."""
        return {
            f.name: np.asarray(getattr(self, f.name)) for f in fields(self) if f.name != "columns"
        }

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    def episodes(self) -> Arrays:
        """As a chunk, with the seed and the number of each episode."""
        numbers = np.arange(self.lengths.sum()) - np.repeat(self.starts, self.lengths) + 1
        return {"seed": np.repeat(self.seeds, self.lengths), "episode": numbers, **self.columns}

    def table(self, name: str, episodes: int) -> Floats:
        """A column by seed and episode, cut off or padded with NaN."""
        column = self.columns[name].astype(float, copy=False)
        if np.all(self.lengths == episodes):
            return column.reshape(len(self.seeds), episodes)
        table = np.full((len(self.seeds), episodes), np.nan)
        for row, start, length in zip(
            table, self.starts, np.minimum(self.lengths, episodes), strict=True
        ):
            row[:length] = column[start : start + length]
        return table


NO_SAMPLE = Sample(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, bool), {})


def joined(samples: Sequence[Sample]) -> Sample:
    """In the order of their seeds, so that it does not matter which came in first."""
    samples = sorted(samples, key=lambda sample: int(sample.seeds[0]))
    if len(samples) < 2:
        return samples[0] if samples else NO_SAMPLE
    first = samples[0]
    return Sample(
        seeds=np.concatenate([each.seeds for each in samples]),
        lengths=np.concatenate([each.lengths for each in samples]),
        diverged=np.concatenate([each.diverged for each in samples]),
        columns={n: np.concatenate([each.columns[n] for each in samples]) for n in first.columns},
        optimum=first.optimum,
        optimum_label=first.optimum_label,
        steps=sum(each.steps for each in samples),
        tally=np.sum([each.tally for each in samples], axis=0),
        tally_every=first.tally_every,
    )
