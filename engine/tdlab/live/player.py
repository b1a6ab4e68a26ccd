"""Paces a learner. The clock decides when steps are taken, never what they do."""

import math

from tdlab.arrays import Arrays
from tdlab.experiments.episodes import count
from tdlab.learning.tabular import TabularLearner
from tdlab.live.control import Pause, Play, Step

# A few milliseconds of work, so that commands and other runs never wait for long.
SLICE_STEPS = 100_000
_SHORTEST_WAIT = 1 / 60
# After a stall, such as a laptop's sleep, go on at the usual pace instead of catching up.
_LONGEST_DEBT = 0.25


class Player:
    def __init__(self, learner: TabularLearner) -> None:
        self.learner = learner
        self._speed = 0.0
        self._owed = {"step": 0, "episode": 0}
        # The steps up to this time have been taken.
        self._paid_until = 0.0

    @property
    def stepping(self) -> bool:
        return any(self._owed.values()) and not self.learner.ending

    @property
    def resting(self) -> bool:
        return bool(self.learner.ending) or not (self._speed or self.stepping)

    @property
    def flat_out(self) -> bool:
        return self._speed == math.inf

    def control(self, command: Play | Pause | Step, now: float) -> None:
        if isinstance(command, Step):
            self._speed = 0.0
            self._owed[command.unit] += command.count
            return
        self._owed = dict.fromkeys(self._owed, 0)
        if isinstance(command, Pause):
            self._speed = 0.0
            return
        speed = command.speed if isinstance(command.speed, float) else math.inf
        if speed != self._speed:
            self._speed, self._paid_until = speed, now

    def wait(self, now: float) -> float:
        """Return the seconds until there is work."""
        if self.resting:
            return math.inf
        if self.stepping or self.flat_out:
            return 0.0
        return max(0.0, self._paid_until + max(1 / self._speed, _SHORTEST_WAIT) - now)

    def work(self, now: float) -> Arrays:
        """Do one slice of what is due, and return the episodes that it finished."""
        before = self.learner.steps
        if self._owed["step"]:
            episodes = self.learner.advance(min(self._owed["step"], SLICE_STEPS))
            self._owed["step"] -= self.learner.steps - before
        elif self._owed["episode"]:
            episodes = self.learner.advance(SLICE_STEPS, self._owed["episode"])
            self._owed["episode"] -= count(episodes)
        elif self.flat_out:
            episodes = self.learner.advance(SLICE_STEPS)
        else:
            since = max(self._paid_until, now - max(_LONGEST_DEBT, 1 / self._speed))
            due = min((now - since) * self._speed, SLICE_STEPS)
            episodes = self.learner.advance(max(1, int(due)))
            self._paid_until = since + (self.learner.steps - before) / self._speed
        return episodes
