"""Turns a problem into what the kernel works on."""

from functools import lru_cache
from typing import get_args

import numpy as np

from tdlab import limits
from tdlab.arrays import Floats
from tdlab.learning import records
from tdlab.learning.records import Dynamics, Memory, More, Notes, Rule
from tdlab.learning.sampling import N_STREAMS, make_lottery, row_lottery
from tdlab.planning.truth import Reference, acting_policy, error_curves, evaluated_policy
from tdlab.problem import Problem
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
)
from tdlab.worlds.values import cover_of, initial_values
from tdlab.worlds.world import World

# How much of the trail, of the traces and of Dyna's planning a moment shows.
SHOWN = 256
_NEVER = 2**62


@lru_cache(maxsize=4)
def dynamics_of(world: World) -> Dynamics:
    pair, probability, next_state, reward, terminated = world.outcomes
    outcomes = make_lottery(pair, next_state, probability, world.allowed.size)
    starts = row_lottery(world.start[None])
    return Dynamics(starts, outcomes, reward, terminated, world.shape[1])


def _is_softmax(agent: object) -> bool:
    return isinstance(agent, Control) and agent.exploration == "softmax"


def _truth(problem: Problem, references: list[Reference]) -> Floats:
    truth = np.full((len(error_curves(problem.spec.agent)), problem.world.shape[0]), np.nan)
    for row, each in zip(truth, references, strict=False):
        row[each.measured] = each.v[each.measured]
    return truth


def rule_of(problem: Problem, references: list[Reference], seeds: range, rests: bool) -> Rule:
    spec, agent, truth = problem.spec, problem.spec.agent, _truth(problem, references)
    assert isinstance(agent, Tabular)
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
        policy=row_lottery(acting_policy(problem)),
        initial_values=initial_values(problem.world, agent),
        cover=cover_of(problem.world),
        truth=truth,
        truth_size=np.isfinite(truth).sum(axis=1, dtype=float),
    )


def blank_memory(rule: Rule, agent: object) -> Memory:
    (states, columns), earlier = rule.initial_values.shape, rule.last_seed - rule.first_seed
    rows = 3 * states if isinstance(agent, DoubleQ) else states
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
        td_errors=np.zeros((states, columns), np.float32),
        squared_errors=np.zeros(rule.truth.shape),
        error_sums=np.zeros(len(rule.truth)),
        error_peaks=np.zeros(len(rule.truth)),
        earlier_values=np.zeros((earlier, states, columns)),
        earlier_v=np.zeros((earlier, states)),
        earlier_steps=np.zeros(earlier, np.int64),
    )


def blank_notes(shape: tuple[int, int], agent: object) -> Notes:
    """A method gets the notes of all its variants, since it can turn into any of them."""
    states, columns = shape

    def rows(*families: type) -> int:
        return states if isinstance(agent, families) else 0

    return Notes(
        detail=np.zeros(1, records.DETAIL),
        trail=np.zeros(SHOWN if rows(WithLookahead, WithWholeReturns) else 0, records.TRAIL),
        last_counted=np.zeros((rows(WithWholeReturns), columns), np.int64),
        traces=np.zeros(rows(WithTraces) * columns, records.TRACE),
        trace_slots=np.zeros((rows(WithTraces), columns), np.uint32),
        seen=np.zeros(rows(DynaQ), np.uint32),
        tried_counts=np.zeros(rows(DynaQ), np.uint32),
        tried=np.zeros((rows(DynaQ), columns), np.uint8),
        guesses=np.zeros((rows(DynaQ), columns), records.GUESS),
        plans=np.zeros(SHOWN if rows(DynaQ) else 0, records.PLANNED),
    )


def more_of(problem: Problem, notes: Notes) -> More:
    agent, world = problem.spec.agent, problem.world
    weights = evaluated_policy(problem) if isinstance(agent, Control) else None
    lookahead = agent.n if isinstance(agent, WithLookahead) else 1
    return More(
        notes=notes,
        n=records.WHOLE_EPISODE if isinstance(agent, WithWholeReturns) else lookahead,
        powers=np.cumprod([1.0, *[problem.spec.gamma] * lookahead], dtype=np.float64),
        first_visit=isinstance(agent, WithWholeReturns) and agent.visits == "first",
        trace_decay=agent.lambda_ if isinstance(agent, WithTraces) else 0.0,
        replacing=isinstance(agent, WithTraces) and agent.traces == "replacing",
        planning_steps=agent.planning_steps if isinstance(agent, DynaQ) else 0,
        is_softmax=_is_softmax(agent),
        exploring_starts=isinstance(agent, Control) and agent.exploring_starts,
        greedy_limit=agent.greedy_limit * agent.greedy_return if isinstance(agent, Control) else 0,
        weights=np.zeros((0, 0)) if weights is None else np.ascontiguousarray(weights),
        noise=np.zeros(0) if world.noise is None else world.noise,
        outside=np.zeros(1 if world.host else 0, records.GUESS),
        diary=np.zeros(0, records.DIARY),
        diary_start=0,
        tally=np.zeros((0, 0)),
        tally_every=0,
    )


def is_plain(rule: Rule, more: More) -> bool:
    """Whether the kernel can do without `more`."""
    arrays = more.weights, more.noise, more.outside, more.diary, more.tally, more.notes.seen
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
