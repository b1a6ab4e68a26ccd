"""One number for each seed, and what the seeds' numbers come to."""

from typing import Any, Literal

import numpy as np

from tdlab.arrays import Floats, Ints
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.series import HIGHER_IS_BETTER
from tdlab.sweeps.statistics import By, Centre, middle_and_spread

Span = Literal["final", "all"]
SPANS: dict[Span, str] = {"final": "the last tenth of the episodes", "all": "all episodes"}


def _steps_within(sample: Sample, span: Span) -> Floats:
    """How many of each episode's steps lie in the span of its seed's steps."""
    steps = sample.columns["steps"].astype(float)
    totals = np.concatenate([[0], steps.cumsum()])
    first, last = totals[sample.starts], totals[sample.starts + sample.lengths]
    opening = first + (last - first) * 9 // 10 if span == "final" else first
    within: Floats = np.clip(totals[1:] - np.repeat(opening, sample.lengths), 0, steps)
    return within


def scores_of(sample: Sample, name: str, span: Span, by: By = "episode") -> Floats:
    """Each seed's mean over its episodes or steps, or their last tenth.

    NaN if it diverged or has none.
    """
    scores, has_any = np.full(len(sample.seeds), np.nan), sample.lengths > 0
    if name not in sample.columns or not has_any.any():
        return scores
    values = sample.columns[name].astype(float, copy=False)
    starts, lengths = sample.starts[has_any], sample.lengths[has_any]
    firsts = starts + (lengths * 9 // 10 if (span, by) == ("final", "episode") else 0)
    # Every other sum is wanted. The last runs to the end of the column.
    edges = np.column_stack([firsts, starts + lengths]).ravel()[:-1]
    counts = ~np.isnan(values) * (_steps_within(sample, span) if by == "step" else True)
    with np.errstate(all="ignore"):
        sums = np.add.reduceat(np.where(counts, values * counts, 0), edges)[::2]
        scores[has_any] = sums / np.add.reduceat(counts, edges, dtype=float)[::2]
    return np.where(sample.diverged, np.nan, scores)


def _best_first(sample: Sample, name: str, scores: Floats, span: Span) -> Ints:
    """A long episode may be good or bad, so by length the seeds go as their returns do."""
    if name == "steps":
        return np.lexsort((scores, -scores_of(sample, "return", span)))
    return np.argsort(-scores if name in HIGHER_IS_BETTER else scores, kind="stable")


def columns_to_score(name: str, by: By) -> list[str]:
    return [name, "return"] if name == "steps" else [name, *["steps"] * (by == "step")]


def summary_of(
    sample: Sample, name: str, span: Span, centre: Centre, by: By = "episode"
) -> dict[str, Any]:
    """In the shape of `messages.Score`. With a seed that diverged there is no value."""
    scores = scores_of(sample, name, span, by)
    if not len(scores):
        return dict.fromkeys(("value", "low", "high", "best", "median", "worst"))
    counted = np.full_like(scores, np.nan) if sample.diverged.any() else scores
    value, low, high = (
        float(each[0]) for each in middle_and_spread(counted[:, None], centre, "interval")
    )
    order = sample.seeds[_best_first(sample, name, scores, span)].tolist()
    seeds = {"best": order[0], "median": order[(len(order) - 1) // 2], "worst": order[-1]}
    return {"value": value, "low": low, "high": high, **seeds}
