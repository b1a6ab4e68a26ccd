"""What a guest may start, and how much guests, and the owner, may have open."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from starlette.datastructures import Headers

from tdlab import limits
from tdlab.problem import AnyProblem, table_shape, values_kept
from tdlab.spec.dqn import Dqn
from tdlab.sweeps.plan import Plan
from tdlab_server.access.callers import Guest
from tdlab_server.held import Held
from tdlab_server.refusals import Forbidden, TooMany

Kind = TypeVar("Kind", bound=Held)

_ASK = "or ask the owner for a link that allows large work"
# Checking one spec takes about as long as reading this many bytes of its world.
_BYTES_A_CHECK = 2000
_MOST_CHECKED_BYTES = 2_000_000


def _check(field: str, what: str, count: float, limit: int) -> None:
    if count > limit:
        cause = f"This has {count:,.0f} {what}, and a guest may have {limit:,}."
        raise Forbidden(field, cause, f"Make it smaller, {_ASK}.")


def _check_not_deep(is_deep: bool) -> None:
    if is_deep:
        cause = "This link does not let guests train DQN."
        raise Forbidden("agent.algorithm", cause, "Ask the owner for one that does.")


def is_limited(guest: Guest | None) -> bool:
    return guest is not None and not guest.share.record.allows_heavy


def are_limited(guests: Collection[Guest]) -> bool:
    return bool(guests) and all(map(is_limited, guests))


def check_body(guest: Guest, headers: Headers) -> None:
    if is_limited(guest) and "transfer-encoding" in headers:
        raise Forbidden("body", "A guest's request must give its length.", "Send Content-Length.")
    if is_limited(guest):
        _check("body", "bytes", int(headers.get("content-length", 0)), limits.GUEST_BODY)


def check_effort(guest: Guest | None, request: object, cases: int = 1) -> None:
    """Refuse, before it is checked, a request whose very checking would hold the server up."""
    if not is_limited(guest):
        return
    text = json.dumps(request, separators=(",", ":"))
    if cases * (1 + text.count('"changes":{"')) * (_BYTES_A_CHECK + len(text)) > (
        _MOST_CHECKED_BYTES
    ):
        cause = "This has too many cases or changes, for the size of its world, for a guest."
        raise Forbidden("body", cause, f"Use fewer, {_ASK}.")


def check_run(problem: AnyProblem) -> None:
    _check_not_deep(isinstance(problem.spec.agent, Dqn))
    states, columns = table_shape(problem)
    _check("env", "values in its table", states * columns, limits.GUEST_TABLE)
    _check("seeds", "values and weights", weight_of(problem), limits.GUEST_VALUES)


def check_sweep(plan: Plan) -> None:
    _check_not_deep(any(case.is_deep for case in plan.cases))
    # An episode may be a single step.
    episodes = sum(len(c.seeds) * (c.most_episodes or c.spec["steps"] or 0) for c in plan.cases)
    _check("seeds", "episodes in all", episodes, limits.GUEST_SWEEP_EPISODES)
    cost = sum(len(case.seeds) * case.cost for case in plan.cases)
    _check("seeds", "steps' worth of work", cost, limits.GUEST_SWEEP_STEPS)


def is_heavy(work: AnyProblem | Plan) -> bool:
    try:
        check_sweep(work) if isinstance(work, Plan) else check_run(work)
    except Forbidden:
        return True
    return False


def weight_of(problem: AnyProblem) -> int:
    return values_kept(problem) * problem.spec.seeds


def check_room_for_owner(working: Iterable[Held], weight: int) -> None:
    """Each run that is on a worker takes memory there."""
    weights = [weight, *(run.weight for run in working)]
    if len(weights) > limits.OPEN_RUNS or sum(weights) > limits.OPEN_VALUES:
        cause = f"{len(weights) - 1:,} runs, of {sum(weights) - weight:,} values, are open."
        raise TooMany("", cause, "Wait for some to end, or stop some.")


def to_evict(
    guest: Guest, held: Collection[Kind], each: int, overall: int, weight: int
) -> list[Kind]:
    """Pick what nobody is using, oldest first, to make room. Its page can make it again."""
    of_guests = sorted((one for one in held if one.guests), key=lambda one: one.last_visit)
    own = [one for one in of_guests if one.guests == {guest}]
    evicted = _beyond(own, [1] * len(own), each - 1) if guest.key else []
    rest = [one for one in of_guests if one not in evicted]
    least = limits.ALL_GUESTS_VALUES // overall
    weights = [max(least, one.weight) for one in rest]
    return evicted + _beyond(rest, weights, limits.ALL_GUESTS_VALUES - max(least, weight))


def _beyond(held: Sequence[Kind], weights: Sequence[int], room: int) -> list[Kind]:
    excess, evicted = sum(weights) - room, []
    for one, weight in zip(held, weights, strict=True):
        if excess > 0 and not one.is_visited:
            evicted.append(one)
            excess -= weight
    if excess > 0:
        raise TooMany("", "Guests have too much open on this server.", "Close a tab, or wait.")
    return evicted
