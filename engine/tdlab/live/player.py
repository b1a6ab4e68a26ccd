"""Paces a learner. The clock decides when steps are taken, never what they do."""

import math

from tdlab.arrays import Arrays
from tdlab.learner import Learner
from tdlab.live.control import Pause, Play, Step

# Above this many steps a second, the page stops showing single moves.
_WATCHABLE_SPEED = 30
_SHORTEST_WAIT = 1 / 60
# After a stall, such as a laptop's sleep, go on at the usual pace instead of catching up.
_LONGEST_DEBT = 0.25


class Player:
    def __init__(self, learner: Learner, until: int | None = None) -> None:
        """A replay goes no further than step `until`."""
        self.learner, self._until = learner, until
        self._speed = 0.0
        self._owed = {"step": 0, "episode": 0}
        # The steps up to this time have been taken.
        self._paid_until = 0.0

    @property
    def _has_ended(self) -> bool:
        return bool(self.learner.ending) or self.learner.clock == self._until

    @property
    def stepping(self) -> bool:
        return any(self._owed.values()) and not self._has_ended

    @property
    def resting(self) -> bool:
        return self._has_ended or not (self._speed or self.stepping)

    @property
    def flat_out(self) -> bool:
        return self._speed == math.inf

    def control(self, command: Play | Pause | Step, now: float) -> None:
        self._apply(command, now)
        self.learner.is_racing = self._speed > _WATCHABLE_SPEED

    def _apply(self, command: Play | Pause | Step, now: float) -> None:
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
        learner, clock, episode = self.learner, self.learner.clock, self.learner.episode
        most = min(learner.slice_steps, self._until - clock if self._until else learner.slice_steps)
        if self._owed["step"]:
            episodes = learner.advance(min(self._owed["step"], most))
            self._owed["step"] -= learner.clock - clock
        elif self._owed["episode"]:
            episodes = learner.advance(most, self._owed["episode"])
            self._owed["episode"] -= learner.episode - episode
        elif self.flat_out:
            episodes = learner.advance(most)
        else:
            since = max(self._paid_until, now - max(_LONGEST_DEBT, 1 / self._speed))
            due = min((now - since) * self._speed, most)
            episodes = learner.advance(max(1, int(due)))
            self._paid_until = since + (learner.clock - clock) / self._speed
        return episodes
