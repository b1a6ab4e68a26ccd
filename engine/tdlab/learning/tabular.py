"""The Python face of the kernel: advance, describe the present, snapshot and restore."""

from functools import lru_cache

import numpy as np

from tdlab import limits
from tdlab.arrays import Arrays, Floats
from tdlab.experiments.episodes import chunk_of
from tdlab.learning import kernel, records
from tdlab.learning.records import Dynamics, Memory, Rule, Transition
from tdlab.learning.sampling import N_STREAMS, make_lottery, row_lottery
from tdlab.moment import LOGGED, MOMENT_ARRAYS, Ending, Moment
from tdlab.planning.truth import Reference, acting_policy
from tdlab.problem import Problem
from tdlab.spec.schedules import parse_schedule
from tdlab.spec.tabular import Control, MonteCarlo, Tabular
from tdlab.worlds.world import World

_METHODS = {
    "q-learning": records.Q_LEARNING,
    "sarsa": records.SARSA,
    "expected-sarsa": records.EXPECTED_SARSA,
    "td": records.TD,
    "mc": records.MONTE_CARLO,
}
_LOG_ROWS = 16_384
_NEVER = 2**62


@lru_cache(maxsize=4)
def _dynamics(world: World) -> Dynamics:
    pair, probability, next_state, reward, terminated = world.outcomes
    outcomes = make_lottery(pair, next_state, probability, world.allowed.size)
    starts = row_lottery(world.start[None])
    return Dynamics(starts, outcomes, reward, terminated, world.shape[1])


def _initial_values(world: World, agent: Tabular) -> Floats:
    exists = world.allowed if isinstance(agent, Control) else world.occupiable[:, None]
    return np.where(exists, np.where(world.terminal, 0.0, agent.initial_value)[:, None], -np.inf)


def _rule(problem: Problem, references: list[Reference], seeds: range) -> Rule:
    spec, agent = problem.spec, problem.spec.agent
    assert isinstance(agent, Tabular)
    return Rule(
        method=_METHODS[agent.algorithm],
        gamma=spec.gamma,
        alpha=parse_schedule(agent.alpha),
        epsilon=parse_schedule(agent.epsilon if isinstance(agent, Control) else 0.0),
        first_visit=isinstance(agent, MonteCarlo) and agent.visits == "first",
        time_limit=spec.max_episode_steps,
        episodes=spec.episodes or limits.EPISODES // spec.seeds,
        steps=spec.steps or _NEVER,
        first_seed=seeds[0],
        last_seed=seeds[-1],
        policy=row_lottery(acting_policy(problem)),
        initial_values=_initial_values(problem.world, agent),
        truth=np.array([np.where(each.measured, each.v, np.nan) for each in references]),
        truth_size=np.array([each.measured.sum() for each in references], dtype=float),
    )


def _blank_memory(rule: Rule) -> Memory:
    shape, earlier = rule.initial_values.shape, rule.last_seed - rule.first_seed
    position = np.zeros(1, records.POSITION)
    position["seed"] = rule.first_seed - 1
    return Memory(
        position=position,
        move=np.zeros(1, records.MOVE),
        update=np.zeros(1, records.UPDATE),
        reasons=np.zeros(2, records.REASON),
        streams=np.zeros(N_STREAMS, np.uint64),
        values=np.zeros(shape),
        visits=np.zeros(shape, np.int64),
        td_errors=np.zeros(shape),
        squared_errors=np.zeros(rule.truth.shape),
        error_sums=np.zeros(len(rule.truth)),
        error_peaks=np.zeros(len(rule.truth)),
        trail=np.zeros(0, records.TRAIL),
        last_counted=np.zeros(shape[0], np.int64),
        earlier_values=np.zeros((earlier, *shape)),
        earlier_steps=np.zeros(earlier, np.int64),
    )


class TabularLearner:
    """Runs `seeds` one after another. How the work is cut into calls never changes a result."""

    device = "cpu"
    # A few milliseconds of work.
    slice_steps = 100_000
    is_racing = False

    def __init__(self, problem: Problem, references: list[Reference], seeds: range) -> None:
        self._world = problem.world
        self._dynamics = _dynamics(problem.world)
        self._rule = _rule(problem, references, seeds)
        self._memory = _blank_memory(self._rule)
        self._columns = [*LOGGED, *(reference.curve for reference in references)]
        self._counts_steps = problem.spec.steps is not None
        self.advance(0)

    @property
    def steps(self) -> int:
        """The steps taken so far, over all of its seeds."""
        return int(self._memory.earlier_steps.sum() + self._memory.position[0]["step"])

    @property
    def clock(self) -> int:
        return int(self._memory.position[0]["step"])

    @property
    def episode(self) -> int:
        return int(self._memory.position[0]["episode"])

    @property
    def ending(self) -> Ending | None:
        now, rule = self._memory.position[0], self._rule
        if now["diverged"]:
            return "diverged"
        if now["seed"] < rule.last_seed or (
            now["episode"] < rule.episodes and now["step"] < rule.steps
        ):
            return None
        # A budget in steps can be outlasted by the limit on recorded episodes.
        fewest = self._memory.earlier_steps.min(initial=now["step"])
        return "stopped" if self._counts_steps and fewest < rule.steps else "finished"

    def advance(self, steps: int, episodes: int | None = None) -> Arrays:
        """Take at most `steps` steps and finish at most `episodes` episodes, which it returns."""
        self._make_room()
        log = np.empty((len(self._columns), min(steps, episodes or steps, _LOG_ROWS)))
        logged = kernel.advance(self._dynamics, self._rule, self._memory, log, steps)
        return chunk_of(self._columns, log[:, :logged])

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> Arrays:
        """Learn from a move that was made elsewhere, by the same code as from its own."""
        allowed, states = self._world.allowed, range(self._world.shape[0])
        known = state in states and next_state in states and action in range(allowed.shape[1])
        if not (known and allowed[state, action] and allowed[next_state].any()):
            raise IndexError(f"This world has no move {state} → {next_state} by action {action}.")
        self._make_room()
        move = Transition(int(state), int(action), float(reward), int(next_state), bool(terminated))
        log = np.empty((len(self._columns), 1))
        logged = kernel.absorb(self._dynamics, self._rule, self._memory, move, log)
        return chunk_of(self._columns, log[:, :logged])

    def describe(self) -> Moment:
        return Moment({name: getattr(self._memory, name).copy() for name in MOMENT_ARRAYS})

    def snapshot(self) -> Arrays:
        """Copy all that `restore` needs. It holds the arrays of a `Moment` too."""
        now = self._memory.position[0]
        in_use = self._memory._replace(
            trail=self._memory.trail[: now["episode_step"]],
            earlier_values=self._memory.earlier_values[: now["seed"] - self._rule.first_seed],
        )
        return {name: array.copy() for name, array in in_use._asdict().items()}

    def restore(self, snapshot: Arrays) -> None:
        memory = _blank_memory(self._rule)._replace(
            trail=np.zeros(len(snapshot["trail"]), records.TRAIL)
        )
        for name, array in memory._asdict().items():
            array[: len(snapshot[name])] = snapshot[name]
        self._memory = memory

    def _make_room(self) -> None:
        trail, used = self._memory.trail, self._memory.position[0]["episode_step"]
        if self._rule.method == records.MONTE_CARLO and used == len(trail):
            longer = np.zeros(max(1024, 2 * len(trail)), records.TRAIL)
            longer[: len(trail)] = trail
            self._memory = self._memory._replace(trail=longer)
