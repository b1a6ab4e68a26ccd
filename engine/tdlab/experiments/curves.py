"""Buckets episodes into curves of bounded size that keep their spikes."""

from typing import Any

import numpy as np

from tdlab.arrays import Arrays
from tdlab.episodes import count

_NOT_CURVES = {"seed", "episode", "terminated"}
# How each statistic combines, and what it starts from.
_STATISTICS = {
    "sum": (np.add, 0.0),
    "min": (np.fmin, np.nan),
    "max": (np.fmax, np.nan),
    "missing": (np.add, 0.0),
}


class Buckets:
    """The mean, least and greatest value of each series over `width` episodes at a time.

    Chunks may come in any order and from any seeds. When an episode falls past the last of
    the `points` buckets, the width doubles. NaN stands for not measured, and is skipped.
    """

    def __init__(self, points: int, first: int = 1, width: int = 1) -> None:
        self._points, self._first, self._width = points, first, width
        self._last = first - 1
        self._counts = np.zeros(points)
        self._series: dict[str, Arrays] = {}

    def add(self, chunk: Arrays) -> None:
        if not count(chunk):
            return
        self._last = max(self._last, int(chunk["episode"].max()))
        while self._last >= self._first + self._points * self._width:
            self._widen()
        bucket = (chunk["episode"] - self._first) // self._width
        starts = np.flatnonzero(np.diff(bucket, prepend=-1))
        np.add.at(self._counts, bucket[starts], np.diff(starts, append=len(bucket)))
        for name, column in chunk.items():
            if name in _NOT_CURVES:
                continue
            values = column.astype(float, copy=False)
            is_missing = np.isnan(values)
            terms = {"sum": values, "min": values, "max": values}
            if is_missing.any():
                terms |= {"sum": np.where(is_missing, 0, values), "missing": is_missing * 1.0}
            series = self._series.setdefault(name, self._blank())
            for statistic, term in terms.items():
                combine = _STATISTICS[statistic][0]
                with np.errstate(all="ignore"):  # A diverging run's curves overflow.
                    combine.at(series[statistic], bucket[starts], combine.reduceat(term, starts))

    def _blank(self) -> Arrays:
        return {name: np.full(self._points, empty) for name, (_, empty) in _STATISTICS.items()}

    def _widen(self) -> None:
        def halved(totals: Any, statistic: str) -> Any:
            combine, empty = _STATISTICS[statistic]
            padded = np.concatenate([totals, np.full(self._points, empty)])
            return combine(padded[::2], padded[1::2])

        self._width *= 2
        self._counts = halved(self._counts, "sum")
        for series in self._series.values():
            series.update({name: halved(totals, name) for name, totals in series.items()})

    def summary(self, precision: type[np.floating] = np.float64) -> dict[str, Any]:
        """Return the curves in the shape of `Curves`."""
        starts = np.arange(self._first, self._last + 1, self._width)
        counts = self._counts[: len(starts)]

        def statistics(series: Arrays) -> Arrays:
            total, least, greatest, missing = (series[name][: len(starts)] for name in _STATISTICS)
            found = {"mean": total / (counts - missing), "min": least, "max": greatest}
            return {name: values.astype(precision) for name, values in found.items()}

        with np.errstate(all="ignore"):
            return {
                "width": self._width,
                "episode": (starts + np.minimum(starts + self._width - 1, self._last)) / 2,
                "count": counts.astype(np.int64),
                "series": {name: statistics(series) for name, series in self._series.items()},
            }
