"""Saves the kernel's state as compactly as is exact. It adds to the arrays of a `Moment`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdlab.arrays import Arrays, Records
from tdlab.learning.records import SHOWN, TRAIL, Memory, More, Notes, Rule

# These are in the moment, but for rows that it covers up or leaves out.
_TABLES = ("values", "visits")


def _latest_times(position: Records, count: int) -> np.typing.NDArray[np.int64]:
    return np.arange(position[0]["step"] - count, position[0]["step"])


def ring_of(latest: NDArray[Any], position: Records, room: int) -> NDArray[Any]:
    """Lay what the latest steps left into a ring that has `room` for at least that many."""
    ring = np.zeros((max(SHOWN, 1 << (room - 1).bit_length()), *latest.shape[1:]), latest.dtype)
    ring[_latest_times(position, len(latest)) % len(ring)] = latest
    return ring


def latest_in(ring: NDArray[Any], position: Records) -> NDArray[Any]:
    """What is shown, or waits for its update, oldest first."""
    count = max(SHOWN, position[0]["waiting"])
    return ring[_latest_times(position, count) % len(ring)]


def beyond_the_moment(rule: Rule, memory: Memory, more: More) -> Arrays:
    now, notes, states = memory.position[0], more.notes, len(rule.cover)
    done = now["seed"] - rule.first_seed
    covered = np.flatnonzero(~np.isnan(rule.cover))
    was_used = (memory.values[covered] != rule.initial_values[covered]) | (
        memory.visits[covered] > 0
    )
    hidden = np.r_[covered[was_used.any(axis=1)], states : len(memory.values)]
    in_use = memory._asdict() | notes._asdict()
    in_use |= {f"hidden_{name}": in_use.pop(name)[hidden] for name in _TABLES}
    in_use |= {name: in_use[name][:done] for name in ("earlier_values", "earlier_v")}
    in_use |= {"covered": np.packbits(~np.isnan(rule.cover))}
    in_use |= {"hidden": hidden, "traces": notes.traces[: now["live_traces"]]}
    if len(notes.trail):
        in_use["trail"] = latest_in(notes.trail, memory.position)[
            : None if more.n > 1 or now["waiting"] else 0
        ]
    del in_use["trace_slots"], in_use["linear"]
    return {name: array.copy() for name, array in in_use.items() if array.size}


def restored(snapshot: Arrays, rule: Rule, memory: Memory, notes: Notes) -> Notes:
    """Fill a blank memory and blank notes."""
    for name, array in (memory._asdict() | notes._asdict()).items():
        if name in snapshot and name not in ("trail", "linear"):
            array[: len(snapshot[name])] = snapshot[name]
    # The world may have been changed at this very step, since the snapshot was taken.
    covered = np.flatnonzero(np.unpackbits(snapshot["covered"]))
    memory.values[covered] = rule.initial_values[covered]
    if "hidden" in snapshot:
        for name in _TABLES:
            getattr(memory, name)[snapshot["hidden"]] = snapshot[f"hidden_{name}"]
    traces = notes.traces[: memory.position[0]["live_traces"]]
    notes.trace_slots[traces["state"], traces["column"]] = np.arange(len(traces))
    if (moves := snapshot.get("trail")) is None:
        return notes
    # Stored records have lost their alignment, which a kernel would be compiled again for.
    return notes._replace(trail=ring_of(moves.astype(TRAIL), memory.position, len(moves)))
