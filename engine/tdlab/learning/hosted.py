"""Learners in worlds that Gymnasium steps, with the same kernel making each update."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from tdlab.arrays import Arrays, Floats
from tdlab.jit import without_type_checks
from tdlab.learning import kernel
from tdlab.learning.linear import LinearLearner
from tdlab.learning.points import row_after
from tdlab.learning.records import More
from tdlab.learning.setup import greedy_limit
from tdlab.learning.showing import greedy_episode
from tdlab.learning.tabular import TabularLearner
from tdlab.moment import NO_ACTION
from tdlab.problem import AnyProblem, SimulatedProblem
from tdlab.worlds.hosts import Episode, SimulatorHost, host_of
from tdlab.worlds.images import rendered


class HostedLearner(TabularLearner):
    """The environment is reseeded each episode, and restored by replaying its actions."""

    def __init__(
        self, problem: AnyProblem, seeds: range, rests_between_seeds: bool = False
    ) -> None:
        # Each seed's first episode is dealt from here.
        super().__init__(problem, seeds, rests_between_seeds=True)
        self._episode = Episode(host_of(problem.world))
        self._actions: list[int] = []
        self._advance: Callable[..., int] | None = None
        self.slice_steps = max(1, min(100, self.slice_steps // 200))

    def _run(self, log: Floats, steps: int) -> int:
        now, outside, logged = self._memory.position[0], self._more.outside[0], 0
        row = np.empty((len(log), 1))
        outside["settles"] = False
        self._make_room()
        advance = self._advance = self._advance or without_type_checks(
            kernel.advance, *self._arguments(), row, 0
        )
        advance(*self._arguments(), row, 0)
        self._deal()
        if not now["begun"] or self.ending:
            return 0
        stop = min(self.clock + steps, self._rule.steps)
        while now["begun"] and not now["diverged"] and now["step"] < stop and logged < log.shape[1]:
            self._make_room()
            if now["action"] == NO_ACTION or not self._actions:
                outside["settles"] = True
                advance(*self._arguments(), row, 0)
            self._actions.append(int(now["action"]))
            seen, reward, terminated, truncated = self._episode.step(self._actions[-1])
            # An action that is settled after the last step would miss a change made before it.
            settles = now["step"] + 1 < stop
            self._more.outside[0] = reward, self._enter(seen), terminated, truncated, settles
            if advance(*self._arguments(), row, 1):
                self._finish(row[:, 0])
                log[:, logged], logged = row[:, 0], logged + 1
                self._actions = []
                self._deal()
                if self.ending:
                    break
        return logged

    def _needed(self) -> More:
        return self._more

    def _enter(self, seen: Any) -> int:
        """The state that the next move leads to."""
        return int(seen)

    def _start(self, seen: Any) -> None:
        self._memory.position[0]["state"] = seen

    def _finish(self, logged: Floats) -> None:
        """Add to what the kernel has logged of an episode."""

    @property
    def _episode_seed(self) -> int:
        return self.seed << 32 | self.episode

    def _deal(self) -> None:
        """Bring the environment to where the learner is."""
        now = self._memory.position[0]
        if now["episode_step"] == 0:
            self._actions = []
        if now["begun"]:
            first = self._episode.follow(self._episode_seed, self._actions)
            if not self._actions:
                self._start(first)

    def take_over(self, other: Self) -> None:
        super().take_over(other)
        self._actions = other._actions

    def snapshot(self) -> Arrays:
        return super().snapshot() | {"actions": np.array(self._actions, np.int64)}

    def restore(self, snapshot: Arrays) -> None:
        super().restore(snapshot)
        self._actions = snapshot["actions"].tolist()


class HostedLinearLearner(HostedLearner, LinearLearner):
    """A finite world, such as Blackjack, with features."""


class SimulatedLearner(HostedLinearLearner):
    """Observations go into the rows that the kernel reads next."""

    _understudy: Episode | None = None
    _examiner: SimulatorHost | None = None

    def _enter(self, seen: Any) -> int:
        row = row_after(int(self._memory.position[0]["state"]))
        self._linear.points[row] = seen
        return row

    def _start(self, seen: Any) -> None:
        self._linear.points[self._memory.position[0]["state"]] = seen

    def _finish(self, logged: Floats) -> None:
        if "greedy_return" not in self._columns:
            return
        problem, now = self._problem, self._memory.position[0]
        assert isinstance(problem, SimulatedProblem)
        self._examiner = self._examiner or SimulatorHost(problem.world)
        seed, episode = int(logged[0]), int(logged[1])
        weights = (
            self._linear.weights
            if now["begun"]
            else self._linear.earlier[seed - self._rule.first_seed]
        )
        limit = min(greedy_limit(problem.spec.agent), self._rule.time_limit)
        *_, last = greedy_episode(
            problem, self._examiner, weights, (1 << 96) | seed << 32 | episode, limit
        )
        logged[self._columns.index("greedy_return")] = last.score

    def _image(self) -> str | None:
        """Another copy is drawn, in case drawing the learner's own were to change it."""
        assert isinstance(self._problem, SimulatedProblem)
        world = self._problem.world
        if world.picture.drawing != "image" or (self.is_racing and not self.ending):
            return None

        def environment() -> Any:
            self._understudy = self._understudy or Episode(SimulatorHost(world, renders=True))
            self._understudy.follow(self._episode_seed, self._actions)
            return self._understudy.host.env

        return rendered(environment)
