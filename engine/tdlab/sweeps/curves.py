"""One curve for many seeds: each is smoothed, they are combined, and only then bucketed."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from tdlab import limits
from tdlab.arrays import Arrays, Floats
from tdlab.spec.base import Model
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.series import SPLIT_TITLES
from tdlab.sweeps.statistics import Band, By, Centre, middle_and_spread, smoothed

# A long curve also keeps its totals over blocks of this many points, for wide windows.
_BLOCK = 256
_FEWEST_STEP_POINTS = 1000


class Look(Model):
    """How seeds become a curve."""

    by: By = Field(default="episode", description="What the x axis counts.")
    centre: Centre = Field(default="mean", description="What is taken over the seeds.")
    band: Band = Field(
        default="interval",
        description="The 95% confidence interval of the centre, or the middle half of the seeds.",
    )
    smooth: int = Field(
        default=1,
        ge=1,
        le=limits.STEPS,
        description="The episodes, or steps, in each seed's centred moving average.",
    )


def _combined(totals: Arrays, width: int) -> Arrays:
    starts = np.arange(0, len(totals["min"]), width)
    combine = {"min": np.fmin, "max": np.fmax}
    with np.errstate(all="ignore"):
        return {
            name: combine.get(name, np.add).reduceat(each, starts) for name, each in totals.items()
        }


@dataclass(frozen=True)
class Curve:
    """Point i stands at x = stride × (i + 1)."""

    stride: int
    # The centre `y` and, with more than one seed, the band's `low` and `high`.
    lines: Arrays
    # The centre before smoothing.
    raw: Floats
    seeds: int
    # Whether it stops where the first of its seeds did, though others went on.
    is_cut: bool = False

    @property
    def nbytes(self) -> int:
        return self.raw.nbytes + sum(
            line.nbytes for line in self.lines.values() if line is not self.raw
        )

    def _totals(self, points: slice, width: int) -> Arrays:
        totals = {"min": self.raw[points], "max": self.raw[points]}
        for name, line in self.lines.items():
            measured = ~np.isnan(line[points])
            totals[name] = line[points] if measured.all() else np.where(measured, line[points], 0)
            totals[f"{name} count"] = measured.astype(np.int32)
        return _combined(totals, width)

    @cached_property
    def _blocks(self) -> Arrays:
        return self._totals(slice(None), _BLOCK)

    def window(self, first: float = 0, last: float = math.inf, points: int = 500) -> dict[str, Any]:
        """At most about `points` buckets that cover x from `first` to `last`.

        Each has the mean of its points, and the least and greatest of them before smoothing.
        """
        count = len(self.raw)
        start = min(count, max(0, math.floor(first / self.stride) - 1))
        stop = max(start, math.ceil(min(count, last / self.stride)))
        width = max(1, math.ceil((stop - start) / points))
        if width > _BLOCK:
            factor, start = math.ceil(width / _BLOCK), start // _BLOCK * _BLOCK
            width, blocks = factor * _BLOCK, slice(start // _BLOCK, math.ceil(stop / _BLOCK))
            totals = _combined({n: each[blocks] for n, each in self._blocks.items()}, factor)
            stop = min(count, blocks.stop * _BLOCK)
        else:
            totals = self._totals(slice(start, stop), width)
        starts = np.arange(start, stop, width)
        with np.errstate(all="ignore"):
            means = {name: totals[name] / totals[f"{name} count"] for name in self.lines}
        nothing = np.full(len(starts), np.nan)
        return {
            "x": self.stride * (starts + 1 + np.minimum(starts + width, stop)) / 2,
            "low": nothing,
            "high": nothing,
            **means,
            "min": totals["min"],
            "max": totals["max"],
            "width": width * self.stride,
            "end": count * self.stride,
        }


def _by_step(sample: Sample, name: str) -> tuple[Floats, int, bool]:
    """Each point is the mean over its steps of the episodes that those steps belong to."""
    spans = list(zip(sample.starts, sample.starts + sample.lengths, strict=True))
    totals = [int(sample.columns["steps"][start:stop].sum()) for start, stop in spans]
    stride = max(1, min(totals) // max(_FEWEST_STEP_POINTS, int(sample.lengths.max())))
    edges = np.arange(0, min(totals) + 1, stride)
    table = np.empty((len(spans), len(edges) - 1))
    for row, (start, stop) in zip(table, spans, strict=True):
        steps, values = (sample.columns[each][start:stop] for each in ("steps", name))
        weights, ends = steps * ~np.isnan(values), np.r_[0, np.cumsum(steps, dtype=np.int64)]
        with np.errstate(all="ignore"):
            area, covered = (
                np.diff(np.interp(edges, ends, np.r_[0, np.cumsum(terms, dtype=float)]))
                for terms in (weights * np.nan_to_num(values), weights)
            )
            row[:] = area / covered
    return table, stride, max(totals) > 1.1 * min(totals)


def _split(sample: Sample, name: str, smooth: int) -> Curve:
    """Over these seeds, the mean squared error is exactly bias² plus variance."""
    every, seeds, episodes = sample.tally_every, len(sample.seeds), int(sample.lengths.min())
    with np.errstate(all="ignore"):
        total = (sample.table("error", episodes)[:, every - 1 :: every] ** 2).mean(axis=0)
        bias = ((sample.tally[: len(total)] / seeds) ** 2).sum(axis=1)
        parts = {
            "squared_error": total,
            "squared_bias": bias,
            "variance": np.maximum(total - bias, 0),
        }
    raw = parts[name]
    line = smoothed(raw[None], smooth // every)[0]
    return Curve(every, {"y": line}, raw, seeds, bool(sample.diverged.any()))


def columns_for(name: str, look: Look) -> list[str]:
    return ["error"] if name in SPLIT_TITLES else [name, *["steps"] * (look.by == "step")]


def curve_of(sample: Sample, name: str, look: Look) -> Curve:
    """It ends with the seed that ended first. The mean of those that are left would mislead."""
    seeds = len(sample.seeds)
    if name in SPLIT_TITLES and sample.tally_every:
        return _split(sample, name, look.smooth)
    if name not in sample.columns:
        return Curve(1, {"y": np.zeros(0)}, np.zeros(0), seeds)
    if look.by == "step":
        table, stride, is_cut = _by_step(sample, name)
    else:
        episodes = int(sample.lengths.min())
        table, stride, is_cut = sample.table(name, episodes), 1, sample.lengths.max() > episodes
    soft = smoothed(table, look.smooth // stride)
    if seeds == 1:
        raw = table[0]
        return Curve(stride, {"y": raw if soft is table else soft[0]}, raw, seeds)
    y, low, high = middle_and_spread(soft, look.centre, look.band)
    raw = y if soft is table else middle_and_spread(table, look.centre, "interval")[0]
    return Curve(stride, {"y": y, "low": low, "high": high}, raw, seeds, bool(is_cut))
