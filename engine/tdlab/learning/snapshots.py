"""Saves the kernel's state as compactly as is exact. It adds to the arrays of a `Moment`."""

import numpy as np

from tdlab.arrays import Arrays, Records
from tdlab.learning.records import TRAIL, Memory, More, Notes, Rule
from tdlab.learning.setup import SHOWN

# These are in the moment, but for rows that it covers up or leaves out.
_TABLES = ("values", "visits")


def _latest_times(position: Records, count: int) -> np.typing.NDArray[np.int64]:
    return np.arange(position[0]["step"] - count, position[0]["step"])


def with_trail(notes: Notes, position: Records, moves: Records, room: int) -> Notes:
    """Lay the latest `moves` into a trail that has `room` for at least that many."""
    trail = np.zeros(max(SHOWN, 1 << (room - 1).bit_length()), TRAIL)
    trail[_latest_times(position, len(moves)) % len(trail)] = moves
    return notes._replace(trail=trail)


def latest_moves(notes: Notes, position: Records) -> Records:
    count = max(SHOWN, position[0]["waiting"])
    return notes.trail[_latest_times(position, count) % len(notes.trail)]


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
    in_use |= {"hidden": hidden, "traces": notes.traces[: now["live_traces"]]}
    if len(notes.trail):
        in_use["trail"] = latest_moves(notes, memory.position)[
            : None if more.n > 1 or now["waiting"] else 0
        ]
    del in_use["trace_slots"]
    return {name: array.copy() for name, array in in_use.items() if array.size}


def restored(snapshot: Arrays, rule: Rule, memory: Memory, notes: Notes) -> Notes:
    """Fill a blank memory and blank notes."""
    for name, array in (memory._asdict() | notes._asdict()).items():
        if name in snapshot and name != "trail":
            array[: len(snapshot[name])] = snapshot[name]
    covered = np.flatnonzero(~np.isnan(rule.cover))
    memory.values[covered] = rule.initial_values[covered]
    if "hidden" in snapshot:
        for name in _TABLES:
            getattr(memory, name)[snapshot["hidden"]] = snapshot[f"hidden_{name}"]
    traces = notes.traces[: memory.position[0]["live_traces"]]
    notes.trace_slots[traces["state"], traces["column"]] = np.arange(len(traces))
    moves = snapshot.get("trail")
    return notes if moves is None else with_trail(notes, memory.position, moves, len(moves))
