"""One state's values at a moment."""

from typing import NamedTuple

from tdlab.moment import Moment, values_of


class Point(NamedTuple):
    step: int
    v: float
    q: list[float]
    visits: int


def point_of(moment: Moment, state: int) -> Point:
    arrays = moment.arrays
    best, row = values_of(arrays["values"][state : state + 1])
    v = arrays["v"][state] if "v" in arrays else best[0]
    return Point(moment.step, float(v), row[0].tolist(), int(arrays["visits"][state].sum()))
