"""Turns a moment into the parts of a frame."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import orjson
from numpy.typing import NDArray

from tdlab.arrays import Flags, Floats, Ints
from tdlab.encoding import encode, rows
from tdlab.moment import Moment


def rounded(values: Floats) -> NDArray[np.float32]:
    """Seven digits are more than a screen shows, at half the size."""
    with np.errstate(over="ignore"):
        return values.astype(np.float32)


def as_bits(chosen: Flags) -> Ints:
    bits: Ints = chosen @ (1 << np.arange(chosen.shape[1]))
    return bits


def frames_per_second(moment: Moment) -> float:
    """The display's rate, or less for moments that take long to make, send and read."""
    fastest = 20 if "network" in moment.arrays else 60
    return float(np.clip(4.5e6 / sum(array.size for array in moment.arrays.values()), 1, fastest))


class FrameParts:
    """Encodes each part on first use, however many viewers want it."""

    def __init__(self, moment: Moment, reports_q: bool) -> None:
        self.moment = moment
        self._reports_q = reports_q
        self._encoded: dict[str, bytes] = {}

    def text(self, name: str) -> bytes:
        if name not in self._encoded:
            self._encoded[name] = encode(MOMENT_PARTS[name](self))
        return self._encoded[name]

    def part(self, name: str) -> orjson.Fragment:
        return orjson.Fragment(self.text(name))

    @cached_property
    def _v_and_table(self) -> tuple[Floats, Floats]:
        return self.moment.estimates()

    def _values(self) -> object:
        v, table = self._v_and_table
        return {"v": rounded(v), "q": rows(rounded(table)) if self._reports_q else None}

    def _greedy(self) -> object:
        (v, table), policy = self._v_and_table, self.moment.arrays.get("policy")
        return as_bits(table == v[:, None] if policy is None else policy > 0)

    def _halves(self) -> object:
        halves = self.moment.arrays.get("halves")
        return None if halves is None else [rows(rounded(half)) for half in halves]

    def _footprint(self) -> object:
        arrays = self.moment.arrays
        if "footprint" not in arrays:
            return None
        return {"change": rows(arrays["footprint"]), "shared": arrays.get("shared")}

    def _td_error(self) -> object:
        latest = self.moment.latest
        made = latest["update"] or latest.get("backup") or {}
        target, old = made.get("target", made.get("new")), made.get("old")
        error = None if target is None or old is None else target - old
        return {"latest": error, "table": rows(rounded(self.moment.arrays["td_errors"]))}

    def _written(self, name: str) -> object:
        """The learner writes these parts itself."""
        arrays = self.moment.arrays
        return orjson.Fragment(arrays[name].tobytes()) if name in arrays else None


MOMENT_PARTS: dict[str, Callable[[FrameParts], object]] = {
    "step": lambda parts: parts.moment.step,
    "visits": lambda parts: parts.moment.arrays["visits"],
    "values": FrameParts._values,
    "greedy": FrameParts._greedy,
    "halves": FrameParts._halves,
    "td_error": FrameParts._td_error,
    "latest": lambda parts: parts._written("latest"),
    "network": lambda parts: parts._written("network"),
    "linear": lambda parts: parts._written("linear"),
    "footprint": FrameParts._footprint,
}
