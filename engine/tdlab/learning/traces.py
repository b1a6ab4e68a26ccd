"""Eligibility traces, kept as a list of the live ones, so that the table's size does not matter."""

from tdlab.jit import inlined
from tdlab.learning.records import Memory, More, Rule
from tdlab.learning.sampling import index
from tdlab.learning.table import nudge, remeasure
from tdlab.learning.updates import move_towards

FAINTEST_TRACE = 1e-8


@inlined
def learn_with_traces(
    rule: Rule,
    memory: Memory,
    more: More,
    state: int,
    column: int,
    target: float,
    cuts: bool,
    ends: bool,
) -> None:
    """z ← γλz, then z(S, A) rises, and then every value moves by α δ z (section 12.2).

    Errors are measured only when an episode ends, so a state's is brought up to date only then,
    or when its trace goes.
    """
    now, traces, slots = memory.position[0], more.notes.traces, more.notes.trace_slots
    decay = 0.0 if cuts or now["episode_step"] == 0 else rule.gamma * more.trace_decay
    live, slot = now["live_traces"], slots[state, column]
    is_live = slot < live and traces[slot]["state"] == state and traces[slot]["column"] == column
    own = 1.0 + (decay * traces[slot]["trace"] if is_live and not more.replacing else 0.0)
    move_towards(rule, memory, more, now["step"], state, column, target, own)
    update, kept = memory.update[0], 0
    alpha, delta = update["alpha"], target - update["old"]
    for position in range(live):
        old = traces[position]
        at, action, trace, own_alpha = (
            old["state"],
            old["column"],
            decay * old["trace"],
            old["alpha"],
        )
        if trace < FAINTEST_TRACE or (at == state and action == column):
            remeasure(rule, memory, more, at)
            continue
        # A step size that counts visits is each value's own.
        nudge(memory, at, action, (own_alpha if rule.alpha.power else alpha) * delta * trace)
        new = traces[kept]
        new["state"], new["column"], new["trace"], new["alpha"] = at, action, trace, own_alpha
        slots[at, action] = index(kept)
        kept += 1
    new = traces[kept]
    new["state"], new["column"], new["trace"], new["alpha"] = state, column, own, alpha
    slots[state, column], now["live_traces"] = index(kept), kept + 1
    more.notes.detail[0]["step"], more.notes.detail[0]["trace"] = now["step"] + 1, own
    if ends:
        for position in range(kept + 1):
            remeasure(rule, memory, more, traces[position]["state"])
