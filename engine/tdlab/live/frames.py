"""Turns a moment into the parts of a frame."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from tdlab.arrays import Flags, Floats, Ints
from tdlab.encoding import encode, rows
from tdlab.moment import NO_ACTION, Moment, values_of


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

    def __init__(self, moment: Moment, estimates_q: bool) -> None:
        self.moment = moment
        self._estimates_q = estimates_q
        self._encoded: dict[str, orjson.Fragment] = {}

    def part(self, name: str) -> orjson.Fragment:
        if name not in self._encoded:
            self._encoded[name] = orjson.Fragment(encode(MOMENT_PARTS[name](self)))
        return self._encoded[name]

    @cached_property
    def _v_and_table(self) -> tuple[Floats, Floats]:
        return values_of(self.moment.arrays["values"])

    def _record(self, name: str, index: int = 0) -> dict[str, Any]:
        records = self.moment.arrays[name]
        return dict(zip(records.dtype.names or (), records[index].item(), strict=True))

    def _values(self) -> object:
        v, table = self._v_and_table
        return {"v": rounded(v), "q": rows(rounded(table)) if self._estimates_q else None}

    def _greedy(self) -> object:
        v, table = self._v_and_table
        return as_bits(table == v[:, None])

    def _td_error(self) -> object:
        update = self._latest()["update"]
        is_known = update and None not in (update["target"], update["old"])
        latest = update["target"] - update["old"] if is_known else None
        return {"latest": latest, "table": rows(rounded(self.moment.arrays["td_errors"]))}

    def _written(self, name: str) -> bytes:
        """A network's learner writes these parts itself."""
        return self.moment.arrays[name].tobytes() if name in self.moment.arrays else b"null"

    def _latest(self) -> Any:
        if written := orjson.loads(self._written("latest")):
            return written
        step, update = self.moment.step, self._record("update")
        move = self._record("move") | self._record("reasons", (step - 1) % 2)
        if not self._estimates_q:
            move |= {"draw": None, "epsilon": None}
        if update["next_action"] == NO_ACTION:
            update["next_action"] = None
        update |= {"reward": move["reward"], "next_state": move["next_state"]}
        return {
            "state": self._record("position")["state"],
            "episode": self.moment.episode,
            "move": move if step else None,
            "update": update if update["step"] else None,
        }


MOMENT_PARTS: dict[str, Callable[[FrameParts], object]] = {
    "step": lambda parts: parts.moment.step,
    "visits": lambda parts: parts.moment.arrays["visits"],
    "values": FrameParts._values,
    "greedy": FrameParts._greedy,
    "td_error": FrameParts._td_error,
    "latest": FrameParts._latest,
    "network": lambda parts: orjson.Fragment(parts._written("network")),
}
