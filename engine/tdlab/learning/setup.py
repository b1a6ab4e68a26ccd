"""Turns a problem into what the kernel works on."""

from typing import get_args

import numpy as np

from tdlab import limits
from tdlab.arrays import Floats
from tdlab.learning import records
from tdlab.learning.records import ROWS, SHOWN, Dynamics, Memory, More, Notes, Rule
from tdlab.learning.sampling import N_STREAMS, row_lottery
from tdlab.planning.truth import acting_policy, error_curves, evaluated_policy, references
from tdlab.problem import AnyProblem, Problem, table_shape
from tdlab.spec.methods import DoubleQ, DynaQ
from tdlab.spec.schedules import parse_schedule
from tdlab.spec.tabular import (
    Bootstrap,
    Control,
    Tabular,
    WithLookahead,
    WithTraces,
    WithWholeReturns,
    acts_by_policy,
    behaviour_of,
    policy_of,
)
from tdlab.worlds.hosts import is_hosted
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.values import cover_of, initial_values

_NEVER = 2**62


def _any_action(world: Simulator) -> Floats:
    return np.full((ROWS, len(world.action_names)), 1 / len(world.action_names))


def greedy_limit(agent: object) -> int:
    return agent.greedy_limit * agent.greedy_return if isinstance(agent, Control) else 0


def _is_softmax(agent: object) -> bool:
    return isinstance(agent, Control) and agent.exploration == "softmax"


def _truth(problem: AnyProblem) -> Floats:
    if not isinstance(problem, Problem):
        return np.zeros((0, 1))
    truth = np.full((len(error_curves(problem.spec.agent)), problem.world.shape[0]), np.nan)
    for row, each in zip(truth, references(problem), strict=False):
        row[each.measured] = each.v[each.measured]
    return truth


def rule_of(problem: AnyProblem, seeds: range, rests: bool) -> Rule:
    spec, agent, truth = problem.spec, problem.spec.agent, _truth(problem)
    assert isinstance(agent, Tabular)
    if isinstance(problem, Problem):
        policy, cover = acting_policy(problem), cover_of(problem.world)
        first = initial_values(problem.world, agent)
    else:
        policy, cover = _any_action(problem.world), np.full(1, np.nan)
        first = np.zeros(table_shape(problem))
    rate: float | str = 0.0
    if isinstance(agent, Control):
        rate = agent.temperature if _is_softmax(agent) else agent.epsilon
    exploring = records.BY_SOFTMAX if _is_softmax(agent) else records.EPSILON_GREEDY
    return Rule(
        bootstrap=get_args(Bootstrap).index(agent.bootstrap),
        acting=records.BY_POLICY if acts_by_policy(agent) else exploring,
        gamma=spec.gamma,
        alpha=parse_schedule(agent.alpha),
        epsilon=parse_schedule(rate),
        time_limit=spec.max_episode_steps,
        episodes=spec.episodes or limits.EPISODES // spec.seeds,
        steps=spec.steps or _NEVER,
        first_seed=seeds[0],
        last_seed=seeds[-1],
        rests_between_seeds=rests,
        policy=row_lottery(policy),
        initial_values=first,
        cover=cover,
        truth=truth,
        truth_size=np.isfinite(truth).sum(axis=1, dtype=float),
    )


def blank_memory(rule: Rule, problem: AnyProblem) -> Memory:
    (states, columns), earlier = rule.initial_values.shape, rule.last_seed - rule.first_seed
    walked = states if isinstance(problem, Problem) else ROWS
    rows = 3 * states if isinstance(problem.spec.agent, DoubleQ) else walked
    position = np.zeros(1, records.POSITION)
    position["seed"] = rule.first_seed
    return Memory(
        position=position,
        move=np.zeros(1, records.MOVE),
        update=np.zeros(1, records.UPDATE),
        reasons=np.zeros(2, records.REASON),
        streams=np.zeros(N_STREAMS, np.uint64),
        values=np.zeros((rows, columns)),
        visits=np.zeros((rows, columns), np.int64),
        td_errors=np.zeros((walked, columns), np.float32),
        squared_errors=np.zeros(rule.truth.shape),
        error_sums=np.zeros(len(rule.truth) + 1),
        error_peaks=np.zeros(len(rule.truth)),
        earlier_values=np.zeros((earlier, states, columns)),
        earlier_v=np.zeros((earlier, states)),
        earlier_steps=np.zeros(earlier, np.int64),
        earlier_diverged=np.zeros(earlier, bool),
        linear=None,
    )


def blank_notes(problem: AnyProblem, features: int | None = None, active: int = 1) -> Notes:
    """A method gets the notes of all its variants, since it can turn into any of them."""
    (states, columns), agent = table_shape(problem), problem.spec.agent
    traced = (features or states) * isinstance(agent, WithTraces)

    def rows(*families: type) -> int:
        return states if isinstance(agent, families) else 0

    return Notes(
        detail=np.zeros(1, records.DETAIL),
        trail=np.zeros(SHOWN if rows(WithLookahead, WithWholeReturns) else 0, records.TRAIL),
        last_counted=np.zeros((rows(WithWholeReturns), columns), np.int64),
        traces=np.zeros(traced and traced * columns + active, records.TRACE),
        trace_slots=np.zeros((traced, columns), np.uint32),
        seen=np.zeros(rows(DynaQ), np.uint32),
        tried_counts=np.zeros(rows(DynaQ), np.uint32),
        tried=np.zeros((rows(DynaQ), columns), np.uint8),
        guesses=np.zeros((rows(DynaQ), columns), records.GUESS),
        plans=np.zeros(SHOWN if rows(DynaQ) else 0, records.PLANNED),
    )


def _policy_tables(problem: AnyProblem) -> tuple[Floats, Floats]:
    """The fixed policy whose Q is estimated, and the importance ratios. Either may be empty."""
    agent, nothing = problem.spec.agent, np.zeros((0, 0))
    if not isinstance(problem, Problem):
        is_fixed = agent.estimates_q and policy_of(agent) is not None
        return _any_action(problem.world) if is_fixed else nothing, nothing
    if (policy := evaluated_policy(problem)) is None:
        return nothing, nothing
    if agent.estimates_q:
        return np.ascontiguousarray(policy), nothing
    if behaviour_of(agent) is None:
        return nothing, nothing
    behaviour = acting_policy(problem)
    return nothing, np.divide(policy, behaviour, out=np.zeros(policy.shape), where=behaviour > 0)


def more_of(problem: AnyProblem, notes: Notes) -> More:
    agent, world, is_finite = problem.spec.agent, problem.world, isinstance(problem, Problem)
    weights, ratios = _policy_tables(problem)
    lookahead = agent.n if isinstance(agent, WithLookahead) else 1
    return More(
        notes=notes,
        n=records.WHOLE_EPISODE if isinstance(agent, WithWholeReturns) else lookahead,
        powers=np.cumprod([1.0, *[problem.spec.gamma] * lookahead], dtype=np.float64),
        first_visit=is_finite and isinstance(agent, WithWholeReturns) and agent.visits == "first",
        trace_decay=agent.lambda_ if isinstance(agent, WithTraces) else 0.0,
        replacing=isinstance(agent, WithTraces) and agent.traces == "replacing",
        planning_steps=agent.planning_steps if isinstance(agent, DynaQ) else 0,
        is_softmax=_is_softmax(agent),
        exploring_starts=isinstance(agent, Control) and agent.exploring_starts,
        # Only its own environment can play a simulated world's greedy episodes.
        greedy_limit=greedy_limit(agent) if is_finite or not is_hosted(world) else 0,
        weights=weights,
        ratios=ratios,
        outside=np.zeros(int(is_hosted(world)), records.OUTSIDE),
        diary_points=np.zeros((0, 0)),
        diary=np.zeros(0, records.DIARY),
        diary_start=0,
        tally=np.zeros((0, 0)),
        tally_every=0,
    )


def is_plain(world: Dynamics, rule: Rule, more: More) -> bool:
    """Whether the kernel can do without `more`."""
    arrays = (
        more.weights,
        more.ratios,
        world.noise,
        more.outside,
        more.diary,
        more.tally,
        more.notes.seen,
    )
    switches = more.trace_decay, more.is_softmax, more.exploring_starts, more.greedy_limit
    return not (
        more.n > 1 or rule.bootstrap == records.DOUBLE or any((*switches, *map(len, arrays)))
    )


def step_cost(more: More) -> int:
    """Roughly how many plain steps one step is worth."""
    lookahead = 1 if more.n == records.WHOLE_EPISODE else more.n
    return (
        1 + more.planning_steps + lookahead // 8 + 10 * bool(more.trace_decay or more.greedy_limit)
    )
