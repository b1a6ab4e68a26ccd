"""Timing and the rows of the printed table."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

Value = TypeVar("Value")


class Row(NamedTuple):
    what: str
    measured: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.measured < self.at_least
        return bool(too_low or (self.at_most is not None and self.measured > self.at_most))

    def __str__(self) -> str:
        limits = {"≥": self.at_least, "≤": self.at_most}
        bound = ", ".join(f"{sign} {at:,}" for sign, at in limits.items() if at is not None)
        number = f"{self.measured:,.0f}" if abs(self.measured) >= 100 else f"{self.measured:.3g}"
        return f"| {self.what} | {number}{self.unit} | {bound}{' MISSED' * self.missed} |"


def timed(action: Callable[[], Value], repeats: int = 5) -> tuple[float, Value]:
    """Return the median seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        value = action()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds), value
