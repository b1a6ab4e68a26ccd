"""Policy evaluation, policy iteration and value iteration, behind the learners' interface."""

from typing import Any, Self

import numpy as np

from tdlab import limits
from tdlab.arrays import Arrays, Flags, Floats, Records
from tdlab.encoding import written
from tdlab.episodes import chunk_of
from tdlab.learning.encoding import Active
from tdlab.learning.records import DIARY
from tdlab.moment import PLANNER_LOGGED, Ending, Moment
from tdlab.planning import sweeps
from tdlab.planning.sweeps import Board, Plan
from tdlab.planning.truth import given_policy, references
from tdlab.problem import Problem
from tdlab.spec import planners
from tdlab.spec.schedules import Schedule
from tdlab.worlds.values import cover_of, covered, initial_values

_KINDS = ("evaluate", "improve", "maximise")
# About as many outcomes as can be added up while a command waits.
_SLICE_OUTCOMES = 1_500_000
# Values that have only settled to within θ must still show their ties.
_SHOWN_TIE = 1e-7


class Planner:
    device = "cpu"
    is_racing = False

    def __init__(self, problem: Problem) -> None:
        self._problem, spec, world, agent = problem, problem.spec, problem.world, problem.spec.agent
        assert isinstance(agent, planners.Planner)
        (exact,) = references(problem)
        patience = agent.evaluation_sweeps if isinstance(agent, planners.PolicyIteration) else 0
        self._maximises = isinstance(agent, planners.ValueIteration)
        self._plan = Plan(
            np.searchsorted(world.outcomes.pair, np.arange(world.allowed.size + 1)),
            *world.outcomes[1:],
            playable=world.playable,
            gamma=spec.gamma,
            synchronous=isinstance(agent, planners.TablePlanner) and agent.sweep == "synchronous",
            active=Active(np.zeros((0, 0), np.uint32), np.zeros((0, 0))),
            alpha=Schedule(1.0),
            bound=np.inf,
            tolerance=agent.tolerance,
            evaluation_sweeps=patience,
            episodes=spec.episodes or limits.EPISODES,
            truth=np.where(exact.measured, exact.v, np.nan),
            diary=np.zeros(0, DIARY),
            diary_start=0,
        )
        position, values = np.zeros(1, sweeps.POSITION), initial_values(world, agent)[:, 0]
        position["seed"] = spec.seed
        position["kind"] = sweeps.MAXIMISING if self._maximises else sweeps.EVALUATING
        # Where there is a wall for now, there may be floor later.
        self._given = np.where(world.playable[:, None], given_policy(problem), 1 / world.shape[1])
        self._board = Board(
            position=position,
            backup=np.zeros(1, sweeps.BACKUP),
            worths=np.zeros(world.shape[1]),
            values=values.copy(),
            before=values.copy(),
            policy=self._given.copy(),
            visits=np.zeros(len(values), np.int64),
            changes=np.full(len(values), np.nan),
            weights=np.zeros((0, 0)),
        )
        self._columns = list(PLANNER_LOGGED)
        self.slice_steps = max(1, _SLICE_OUTCOMES * len(values) // len(world.outcomes.pair))

    @property
    def steps(self) -> int:
        return int(self._board.position[0]["step"])

    clock = steps

    @property
    def episode(self) -> int:
        return int(self._board.position[0]["episode"])

    @property
    def seed(self) -> int:
        return self._problem.spec.seed

    @property
    def _is_spent(self) -> bool:
        return self.episode >= self._plan.episodes or self.steps == self._problem.spec.steps

    @property
    def has_settled(self) -> bool:
        return bool(self._board.position[0]["settled"]) and not self._is_spent

    @property
    def ending(self) -> Ending | None:
        if self.diverged.any():
            return "diverged"
        return "finished" if self._is_spent or self.has_settled else None

    @property
    def diverged(self) -> Flags:
        return np.array(self._board.position["diverged"])

    def advance(self, steps: int, episodes: int | None = None) -> Arrays:
        steps = min(steps, (self._problem.spec.steps or limits.STEPS) - self.steps)
        log = np.empty((len(self._columns), min(steps, episodes or steps, 16_384)))
        return chunk_of(self._columns, log[:, : sweeps.sweep(self._plan, self._board, log, steps)])

    def take_over(self, other: Self) -> None:
        self._board = other._board
        self.keep_diary(other._plan.diary, other._plan.diary_start)

    def adapt(self) -> None:
        now = self._board.position[0]
        now["settled"], now["disturbed"] = False, now["episode_step"] > 0
        if not self._plan.evaluation_sweeps:
            self._board.policy[:] = self._given

    def force(self, choice: int) -> None:
        """Begin a sweep that evaluates or improves, whatever was due."""
        now = self._board.position[0]
        now["kind"], now["state"], now["settled"] = choice, 0, False

    def keep_diary(self, diary: Records, start: int) -> None:
        self._plan = self._plan._replace(diary=diary, diary_start=start)

    def _lookahead(self, v: Floats) -> Floats:
        world = self._problem.world
        pair, probability, next_state, reward, terminated = world.outcomes
        terms = probability * (reward + self._plan.gamma * np.where(terminated, 0, v[next_state]))
        q = np.bincount(pair, terms, world.allowed.size).reshape(world.shape)
        return np.where(world.allowed, q, -np.inf)

    def _backup(self) -> dict[str, Any]:
        board, world = self._board, self._problem.world
        state, kind, old, new, action = board.backup[0].item()
        read = (board.before if self._plan.synchronous else board.values).copy()
        read[state] = old
        outcomes = world.outcomes_of(state)
        return {
            "kind": _KINDS[kind],
            "state": state,
            "old": old,
            "new": new,
            "action": action,
            "worths": board.worths,
            "chances": board.policy[state],
            "outcomes": outcomes,
            "next_values": [0.0 if each.terminated else read[each.next_state] for each in outcomes],
            "ends_sweep": not board.position[0]["episode_step"],
        }

    def describe(self) -> Moment:
        board, now, world = self._board, self._board.position[0], self._problem.world
        v, q = covered(board.values[:, None], cover_of(world))[:, 0], self._lookahead(board.values)
        policy = board.policy if self._plan.evaluation_sweeps else self._given
        if self._maximises or (self._plan.evaluation_sweeps and now["settled"]):
            best = q.max(axis=1, keepdims=True)
            policy = world.allowed & (q >= best - _SHOWN_TIE * np.abs(best))
        backup = self._backup() if self.steps else None
        latest: dict[str, Any] = {"state": int(board.backup[0]["state"]), "episode": self.episode}
        latest |= {"move": None, "update": None, "backup": backup}
        return Moment(
            {
                "position": board.position.copy(),
                "v": v,
                "values": q,
                "policy": policy > 0,
                "visits": board.visits[:, None].copy(),
                "td_errors": board.changes[:, None].astype(np.float32),
                "latest": written(latest),
            }
        )

    def snapshot(self) -> Arrays:
        kept = {f"board/{name}": array.copy() for name, array in self._board._asdict().items()}
        return self.describe().arrays | kept

    def restore(self, snapshot: Arrays) -> None:
        self._board = Board(*(snapshot[f"board/{name}"].copy() for name in Board._fields))
