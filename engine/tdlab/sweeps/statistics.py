"""The middle and the spread of seeds. Arrays have a row for each seed; NaN is not measured."""

from typing import Literal

import numpy as np

from tdlab.arrays import Floats, Ints

By = Literal["episode", "step"]
Centre = Literal["mean", "median"]
Band = Literal["interval", "quartiles"]

_TAIL = 0.025


def band_text(centre: Centre, band: Band) -> str:
    if band == "quartiles":
        return "the middle half of the seeds"
    return f"the 95% confidence interval of the {centre}"


def _at(ordered: Floats, place: Floats | Ints) -> Floats:
    """Each row's value at a place in its order, between two if need be. NaN at a place below 0."""
    below, above = (
        np.maximum(end(place), 0).astype(np.int64)[:, None] for end in (np.floor, np.ceil)
    )
    low, high = (np.take_along_axis(ordered, index, axis=1)[:, 0] for index in (below, above))
    return np.where(place < 0, np.nan, low + (high - low) * (place - below[:, 0]))


def middle_and_spread(values: Floats, centre: Centre, band: Band) -> tuple[Floats, Floats, Floats]:
    """Return the centre of each column, and the low and high edges of its band.

    The mean's interval is Student's. The median's lies between two of the seeds, holds whatever
    their distribution, and takes six seeds at least.
    """
    from scipy.special import bdtr, stdtrit  # Only these figures should wait for SciPy.

    measured = ~np.isnan(values)
    counts = np.full(values.shape[1], len(values)) if measured.all() else measured.sum(axis=0)
    sizes = np.flatnonzero(np.bincount(counts))
    which = np.searchsorted(sizes, counts)
    last = np.where(counts > 0, counts - 1.0, -1)
    with np.errstate(all="ignore"):
        if centre == "median" or band == "quartiles":
            ordered = np.sort(np.ascontiguousarray(values.T), axis=1)
        if centre == "mean":
            middle = values.sum(axis=0, where=measured) / counts
        else:
            middle = _at(ordered, last / 2)
        if band == "quartiles":
            low, high = (
                _at(ordered, np.where(counts > 1, share * last, -1)) for share in (0.25, 0.75)
            )
        elif centre == "mean":
            spread = np.sqrt(((values - middle) ** 2).sum(axis=0, where=measured) / last / counts)
            low, high = (
                middle + stdtrit(sizes - 1, tail)[which] * spread for tail in (_TAIL, 1 - _TAIL)
            )
        else:
            ranks = np.array(
                [(bdtr(np.arange(n), n, 0.5) <= _TAIL).sum() - 1 for n in sizes.tolist()], np.int64
            )[which]
            low, high = _at(ordered, ranks), _at(ordered, np.where(ranks < 0, -1, last - ranks))
    return middle, low, high


def smoothed(values: Floats, window: int) -> Floats:
    """A centred moving average along each row, so that it does not lag.

    An even window takes one more. Near either end it narrows on both sides, so that the first
    and last values are not dragged towards the middle.
    """
    count, reach = values.shape[1], min(window // 2, (values.shape[1] - 1) // 2)
    if reach < 1:
        return values
    measured = ~np.isnan(values)
    narrow = 2 * np.arange(reach) + 1

    def sums(terms: Floats) -> Floats:
        running = np.zeros((len(terms), count + 1))
        np.cumsum(terms, axis=1, out=running[:, 1:])
        inner = running[:, 2 * reach + 1 :] - running[:, : count - 2 * reach]
        ends = running[:, -1:] - running[:, count - narrow[::-1]]
        return np.hstack([running[:, narrow], inner, ends])

    with np.errstate(all="ignore"):
        if measured.all():
            return sums(values) / sums(np.ones((1, count)))
        return np.where(
            measured, sums(np.where(measured, values, 0)) / sums(measured * 1.0), np.nan
        )
