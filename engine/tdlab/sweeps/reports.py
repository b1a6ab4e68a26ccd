"""Words and rows for a sweep's results, the same for routes, files and figures."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tdlab.episodes import count, csv_header, csv_rows, take
from tdlab.sweeps.curves import Curve, Look
from tdlab.sweeps.labels import value_text
from tdlab.sweeps.plan import Case, Plan
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.scores import SPANS, scores_of, summary_of
from tdlab.sweeps.series import RETURNS, SPLIT_TITLES, TITLES
from tdlab.sweeps.statistics import band_text

CURVE_COLUMNS = ("x", "y", "low", "high", "min", "max")
_ROWS_AT_ONCE = 50_000


def entry_of(number: int, case: Case, sample: Sample, name: str) -> dict[str, Any]:
    return {
        "case": number,
        "label": case.label,
        "seeds": len(sample.seeds),
        "diverged": int(sample.diverged.sum()),
        "optimum": sample.optimum if name in RETURNS else None,
        "optimum_label": sample.optimum_label,
    }


def result_of(number: int, case: Case, sample: Sample, name: str, look: Look) -> dict[str, Any]:
    """In the shape of `messages.CaseResult`."""
    scores: dict[str, Any] = {
        span: summary_of(sample, name, span, look.centre, look.by) for span in SPANS
    }
    return entry_of(number, case, sample, name) | {"place": case.place, **scores}


def caption_of(curves: Sequence[Curve], names: Sequence[str], look: Look, width: int = 1) -> str:
    counts = sorted({curve.seeds for curve in curves if len(curve.raw)}) or [0]
    seeds = f"{counts[0]:,}{f' to {counts[-1]:,}' * (len(counts) > 1)} seeds"
    if set(names) <= SPLIT_TITLES.keys():
        parts = [f"Over {seeds}, bias² and variance add up to the mean squared error"]
    elif counts[-1] == 1:
        parts = ["One seed"]
    else:
        parts = [
            f"{look.centre.capitalize()} of {seeds}",
            f"Shaded: {band_text(look.centre, look.band)}",
        ]
    if look.smooth > 1:
        parts.append(f"Smoothed over {look.smooth:,} {look.by}s, centred")
    if width > max((curve.stride for curve in curves), default=1):
        parts.append(f"A point is the mean of {width:,} {look.by}s")
    if any(curve.is_cut for curve in curves):
        parts.append("A curve ends with its shortest seed")
    return f"{'. '.join(parts)}."


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if isinstance(value, float) and not np.isfinite(value) else value


def csv_text(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def scored_series(samples: Iterable[Iterable[str]]) -> list[str]:
    """Of the columns that any case has, those that can be scored."""
    found = {name for columns in samples for name in columns}
    return [name for name in TITLES if name in found]


def results_header(plan: Plan, names: list[str]) -> list[str]:
    scores = [f"{'mean' if span == 'all' else span}_{name}" for name in names for span in SPANS]
    return [
        "case",
        "variant",
        *(axis.name for axis in plan.axes),
        "seed",
        "episodes",
        "diverged",
        *scores,
    ]


def results_rows(plan: Plan, number: int, sample: Sample, names: list[str]) -> list[list[object]]:
    """One row for each seed of a case."""
    variant, *places = plan.cases[number].place
    values = [axis.values[at] for axis, at in zip(plan.axes, places, strict=True)]
    values = [each if type(each) in (int, float) else value_text(each) for each in values]
    scores = [scores_of(sample, name, span) for name in names for span in SPANS]
    columns = [
        each.tolist() for each in (sample.seeds, sample.lengths, sample.diverged * 1, *scores)
    ]
    return [[number, plan.variants[variant], *values, *row] for row in zip(*columns, strict=True)]


def episodes_header(names: list[str]) -> bytes:
    return csv_header(["case", "seed", "episode", *names])


def episodes_rows(number: int, sample: Sample, names: list[str]) -> Iterator[bytes]:
    episodes = sample.episodes()
    for start in range(0, count(episodes), _ROWS_AT_ONCE):
        chunk = take(episodes, slice(start, start + _ROWS_AT_ONCE))
        missing = np.full(count(chunk), np.nan)
        columns = {name: chunk.get(name, missing) for name in ("seed", "episode", *names)}
        yield csv_rows({"case": np.full(count(chunk), number), **columns})
