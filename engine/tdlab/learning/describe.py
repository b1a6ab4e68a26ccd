"""Shows the kernel's state as the arrays of a `Moment`."""

from typing import Any

import numpy as np

from tdlab.arrays import Arrays, Records
from tdlab.encoding import written
from tdlab.learning import records
from tdlab.learning.records import SHOWN, Memory, More, Rule
from tdlab.moment import NO_ACTION
from tdlab.worlds.values import covered

_REASONS = {
    records.BY_POLICY: "policy",
    records.BY_SOFTMAX: "softmax",
    records.AS_FIRST: "first",
    records.BY_HAND: "hand",
}


def _fields(array: Records, index: int = 0) -> dict[str, Any]:
    return dict(zip(array.dtype.names or (), array[index].item(), strict=True))


def _move(memory: Memory, step: int) -> dict[str, Any]:
    reason = _fields(memory.reasons, (step - 1) % 2)
    by = _REASONS.get(reason["ties"], "epsilon")
    numbers = reason if by in ("epsilon", "softmax") else {"draw": None, "epsilon": None}
    return _fields(memory.move) | numbers | {"by": by, "ties": max(0, reason["ties"])}


def _update(rule: Rule, memory: Memory, more: More) -> dict[str, Any]:
    update, detail = _fields(memory.update), _fields(more.notes.detail)
    if update["next_action"] == NO_ACTION:
        update["next_action"] = None
    return update | {
        "next_state": int(memory.move[0]["next_state"]),
        "trace": detail["trace"] if more.trace_decay and detail["step"] == update["step"] else 1,
        "ratio": detail["ratio"] if detail["ratio_step"] == update["step"] else None,
        "target_after": None,
        "half": detail["half"] if rule.bootstrap == records.DOUBLE else None,
    }


def _trail(memory: Memory, more: More) -> Any:
    """The moves that wait for their update, with those that have just had it."""
    now, detail, trail = memory.position[0], more.notes.detail[0], more.notes.trail
    if more.n == 1:
        return []
    moves = detail["moves"] if detail["step"] == now["step"] > 0 else now["waiting"]
    return trail["state"][np.arange(now["step"] - min(moves, SHOWN), now["step"]) % len(trail)]


def latest_of(rule: Rule, memory: Memory, more: More) -> dict[str, Any]:
    """In the shape of `Latest`."""
    now, notes = memory.position[0], more.notes
    step, live = int(now["step"]), now["live_traces"] if more.trace_decay else 0
    return {
        "state": int(now["state"]),
        "episode": int(now["episode"]),
        "move": _move(memory, step) if step else None,
        "update": _update(rule, memory, more) if memory.update[0]["step"] else None,
        "trail": _trail(memory, more),
        "traces": notes.traces[["state", "column", "trace"]][max(0, live - SHOWN) : live].tolist(),
        "planned": notes.plans[: now["planned"]].tolist(),
    }


def describe(rule: Rule, memory: Memory, more: More, latest: dict[str, Any]) -> Arrays:
    states, policy = len(rule.cover), more.weights[: len(rule.cover)]
    arrays = {
        "position": memory.position.copy(),
        "values": covered(memory.values[:states], rule.cover),
        "visits": memory.visits[:states].astype(np.min_scalar_type(memory.visits.max())),
        "td_errors": memory.td_errors[:states].copy(),
        "latest": written(latest),
    }
    if len(policy):
        arrays["policy"] = policy
        arrays["v"] = (policy * np.where(policy > 0, arrays["values"], 0)).sum(axis=1)
        arrays["v"] = covered(arrays["v"][:, None], rule.cover)[:, 0]
    if rule.bootstrap == records.DOUBLE:
        arrays["halves"] = covered(memory.values[states:].reshape(2, states, -1), rule.cover)
    return arrays
