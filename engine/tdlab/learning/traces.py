"""Eligibility traces, kept as a list of the live ones, so that the table's size does not matter."""

from tdlab.jit import inlined
from tdlab.learning.records import Memory, More, Rule
from tdlab.learning.sampling import index
from tdlab.learning.table import remeasure, scheduled
from tdlab.learning.updates import nudge, write_down
from tdlab.learning.weights import active, active_count, note_step, present_value, weights_of

FAINTEST_TRACE = 1e-8


@inlined
def _put(more: More, slot: int, feature: int, column: int, trace: float, alpha: float) -> None:
    entry = more.notes.traces[slot]
    entry["state"], entry["column"], entry["trace"], entry["alpha"] = feature, column, trace, alpha
    more.notes.trace_slots[feature, column] = index(slot)


@inlined
def _raise_own(
    rule: Rule,
    memory: Memory,
    more: More,
    state: int,
    column: int,
    terms: tuple[float, float, float],
) -> int:
    """Update the state's own weights. Their new traces go after the live ones, up to the result."""
    decay, ratio, delta = terms
    live = end = memory.position[0]["live_traces"]
    for k in range(active_count(memory.linear)):
        feature, own = active(memory.linear, state, k)
        alpha = 0.0
        if own:
            own *= ratio
            slot = more.notes.trace_slots[feature, column]
            old = more.notes.traces[slot]
            if slot < live and old["state"] == feature and old["column"] == column:
                own += 0.0 if more.replacing else decay * old["trace"]
                old["trace"] = 0.0
            alpha = nudge(rule, memory, feature, column, delta, own)
            _put(more, end, feature, column, own, alpha)
            end += 1
        note_step(memory.linear, k, alpha, own)
    return int(end)


@inlined
def learn_with_traces(
    rule: Rule,
    memory: Memory,
    more: More,
    state: int,
    column: int,
    target: float,
    ratio: float,
    cuts: bool,
    ends: bool,
) -> None:
    """z ← γλz, then z rises by x(S, A), and then every weight moves by α δ z (section 12.2).

    Off-policy, all of z is also weighted by ρ (eq. 12.25).
    Errors are measured only when an episode ends, so a state's is brought up to date only then,
    or when its trace goes.
    """
    now, traces, detail = memory.position[0], more.notes.traces, more.notes.detail[0]
    decay = 0.0 if cuts or now["episode_step"] == 0 else ratio * rule.gamma * more.trace_decay
    old = present_value(memory.linear, memory, state, column)
    delta, live, kept = target - old, now["live_traces"], 0
    end = _raise_own(rule, memory, more, state, column, (decay, ratio, delta))
    alpha, own = (traces[end - 1]["alpha"], traces[end - 1]["trace"]) if end > live else (0.0, 0.0)
    new = present_value(memory.linear, memory, state, column)
    write_down(memory, more, now["step"], state, column, (old, new, alpha, target))
    # A state without features has no step size of its own.
    alpha = alpha or scheduled(rule.alpha, 1, memory)
    weights, _ = weights_of(memory.linear, memory)
    for position in range(live):
        entry = traces[position]
        at, action, trace = entry["state"], entry["column"], decay * entry["trace"]
        if abs(trace) < FAINTEST_TRACE:
            remeasure(rule, memory, more, at)
            continue
        # A step size that counts visits is each weight's own.
        weights[at, action] += (entry["alpha"] if rule.alpha.power else alpha) * delta * trace
        _put(more, kept, at, action, trace, entry["alpha"])
        kept += 1
    for position in range(live, end):
        entry = traces[position]
        _put(more, kept, entry["state"], column, entry["trace"], entry["alpha"])
        kept += 1
    now["live_traces"], detail["step"], detail["trace"] = kept, now["step"] + 1, own
    if ends:
        for position in range(kept):
            remeasure(rule, memory, more, traces[position]["state"])
