"""A tabular learner in a world that Gymnasium steps, with the same kernel making each update."""

from typing import Self

import numpy as np

from tdlab.arrays import Arrays, Floats
from tdlab.learning import kernel
from tdlab.learning.tabular import TabularLearner
from tdlab.problem import Problem


class HostedLearner(TabularLearner):
    """The environment is reseeded each episode, and restored by replaying its actions."""

    def __init__(self, problem: Problem, seeds: range, rests_between_seeds: bool = False) -> None:
        super().__init__(problem, seeds, rests_between_seeds)
        assert problem.world.host
        self._host = problem.world.host()
        self._actions: list[int] = []
        self._dealt: tuple[int, int] | None = None
        self.slice_steps = 50

    def _run(self, log: Floats, steps: int) -> int:
        now, logged, row = self._memory.position[0], 0, np.empty((len(log), 1))
        if not now["begun"]:
            super()._run(row, 0)
        self._deal()
        for _ in range(steps):
            if logged == log.shape[1] or not now["begun"] or self.ending:
                break
            action = int(kernel.settle_action(self._rule, self._memory, self._more))
            next_state, reward, terminated = self._host.step(action)
            self._more.outside[0] = reward, next_state, terminated
            self._actions.append(action)
            if super()._run(row, 1):
                log[:, logged] = row[:, 0]
                logged += 1
            self._deal()
        return logged

    def _deal(self) -> None:
        """Bring the environment to the episode that the learner is in."""
        now = self._memory.position[0]
        episode = int(now["seed"]), int(now["episode"])
        if self._dealt == episode:
            return
        self._dealt, first = episode, self._host.reset(episode[0] << 32 | episode[1])
        if now["episode_step"] == 0 or not now["begun"]:
            now["state"], self._actions = first, []
        for action in self._actions:
            self._host.step(action)
        if not now["begun"]:
            self._dealt = None

    def take_over(self, other: Self) -> None:
        super().take_over(other)
        self._actions, self._dealt = other._actions, None

    def snapshot(self) -> Arrays:
        return super().snapshot() | {"actions": np.array(self._actions, np.int64)}

    def restore(self, snapshot: Arrays) -> None:
        super().restore(snapshot)
        self._actions, self._dealt = snapshot["actions"].tolist(), None
