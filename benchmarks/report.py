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
    def heading(self) -> tuple[str, ...]:
        return "What", "Measured", "Target"

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.measured < self.at_least
        return bool(too_low or (self.at_most is not None and self.measured > self.at_most))

    def __str__(self) -> str:
        limits = {"≥": self.at_least, "≤": self.at_most}
        bound = ", ".join(f"{sign} {at:,}" for sign, at in limits.items() if at is not None)
        number = f"{self.measured:,.0f}" if abs(self.measured) >= 100 else f"{self.measured:.3g}"
        return f"| {self.what} | {number}{self.unit} | {bound}{' MISSED' * self.missed} |"


class Cells(NamedTuple):
    """Seconds, by column."""

    what: str
    seconds: dict[str, float | None]
    missed: bool = False

    @property
    def heading(self) -> tuple[str, ...]:
        return "Seconds", *self.seconds

    def __str__(self) -> str:
        cells = (
            "" if each is None else f"{float(f'{each:.2g}'):g}" for each in self.seconds.values()
        )
        return f"| {self.what} | {' | '.join(cells)} |"


def timed(action: Callable[[], Value], repeats: int = 5) -> tuple[float, Value]:
    """Return the median seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        value = action()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds), value
