"""A finished sweep, for Python callers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from tdlab.arrays import Floats
from tdlab.errors import SpecError, quote, suggest
from tdlab.sweeps import reports
from tdlab.sweeps.curves import Curve, Look, curve_of
from tdlab.sweeps.plan import Plan
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.scores import SPANS, Span, scores_of
from tdlab.sweeps.series import SPLIT_TITLES, TITLES, check_series
from tdlab.sweeps.statistics import By, Centre

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class SweepResult:
    """Arrays go by variant, by each axis in turn, and by seed. What a case lacks is NaN."""

    plan: Plan
    samples: list[Sample]

    @property
    def variants(self) -> list[str]:
        return self.plan.variants

    @property
    def axes(self) -> dict[str, list[Any]]:
        return {axis.name: axis.values for axis in self.plan.axes}

    @property
    def series(self) -> dict[str, str]:
        """The names of what was recorded, with their titles."""
        names = reports.scored_series(sample.columns for sample in self.samples)
        return {name: TITLES[name] for name in names} | (
            SPLIT_TITLES if self.plan.split_error else {}
        )

    def _stacked(self, arrays: list[Floats]) -> Floats:
        shape = np.max([array.shape for array in arrays], axis=0)
        stacked = np.full((len(arrays), *shape), np.nan)
        for place, array in zip(stacked, arrays, strict=True):
            place[tuple(map(slice, array.shape))] = array
        return stacked.reshape(len(self.variants), *map(len, self.axes.values()), *shape)

    def _check(self, series: str, span: str = "all") -> None:
        check_series(series, {n: title for n, title in self.series.items() if n in TITLES})
        if span not in SPANS:
            raise SpecError("span", f"There is no span {quote(span)}.", suggest(span, SPANS))

    def values(self, series: str = "return") -> Floats:
        """Every episode's value. The last axis is the episode."""
        self._check(series)
        return self._stacked(
            [
                each.table(series, each.lengths.max())
                if series in each.columns
                else np.zeros((0, 0))
                for each in self.samples
            ]
        )

    def scores(self, series: str = "return", span: Span = "final", by: By = "episode") -> Floats:
        """Each seed's mean over the last tenth of its episodes or steps, or over "all"."""
        self._check(series, span)
        by = Look.parse({"by": by}).by
        return self._stacked([scores_of(sample, series, span, by) for sample in self.samples])

    def table(
        self, series: str = "return", centre: Centre = "mean", by: By = "episode"
    ) -> list[dict[str, Any]]:
        """For each case, its `final` and `all` scores with their confidence intervals."""
        self._check(series)
        look = Look.parse({"centre": centre, "by": by})
        return [
            reports.result_of(number, case, sample, series, look)
            for number, (case, sample) in enumerate(zip(self.plan.cases, self.samples, strict=True))
        ]

    def whole_curves(self, series: str, look: Look) -> list[Curve]:
        check_series(series, self.series)
        return [curve_of(sample, series, look) for sample in self.samples]

    def curves(self, series: str = "return", **look: Any) -> list[dict[str, Any]]:
        """Each case's `x`, `y`, `low` and `high`. Takes `by`, `centre`, `band` and `smooth`."""
        curves = self.whole_curves(series, Look.parse(look))
        return [
            {"label": case.label} | curve.window(points=max(1, len(curve.raw)))
            for case, curve in zip(self.plan.cases, curves, strict=True)
        ]

    def figure(
        self,
        series: str = "return",
        *,
        span: Span = "all",
        heat: bool = False,
        log: bool = False,
        **look: Any,
    ) -> "Figure":
        """A matplotlib figure: curves or, if the sweep has axes, scores against the first."""
        try:
            from tdlab.sweeps.figure import draw
        except ModuleNotFoundError:
            cause = "A figure needs matplotlib, which is not installed."
            raise SpecError("figure", cause, "Run pip install matplotlib.") from None
        if self.plan.axes or heat:
            self._check(series, span)
        return draw(self, series, span, heat, log, Look.parse(look))

    def csv(self) -> Iterator[bytes]:
        """The text of `results.csv`, in pieces."""
        names = reports.scored_series(sample.columns for sample in self.samples)
        yield reports.csv_text([reports.results_header(self.plan, names)])
        for number, sample in enumerate(self.samples):
            yield reports.csv_text(reports.results_rows(self.plan, number, sample, names))

    def episodes_csv(self) -> Iterator[bytes]:
        names = list(dict.fromkeys(name for sample in self.samples for name in sample.columns))
        yield reports.episodes_header(names)
        for number, sample in enumerate(self.samples):
            yield from reports.episodes_rows(number, sample, names)

    def __repr__(self) -> str:
        return f"<tdlab.SweepResult: {len(self.samples):,} cases, {self.plan.seeds:,} seeds>"
