"""One learner inside a worker, and the decision of when it reports and when it checkpoints."""

import math

from tdlab.arrays import Arrays
from tdlab.experiments.episodes import count, join
from tdlab.learner import Learner
from tdlab.live.frames import frames_per_second
from tdlab.live.player import Player
from tdlab_server.workers.protocol import Order, Report

_UNWATCHED_INTERVAL = 0.2
_CHECKPOINT_INTERVAL = 2.0
# Bytes a second. Larger snapshots are taken less often.
_CHECKPOINT_RATE = 8e6
_CHECKPOINT_EPISODES = 50_000
# Learning waits for the disk beyond this, so that memory stays flat.
_MOST_UNSAVED = 2


class Job:
    def __init__(self, number: int, learner: Learner, scene: bytes | None) -> None:
        self.number = number
        self.player = Player(learner)
        self.watched = False
        self.unsaved = 0
        self._scene = scene
        self._tickets: list[int] = []
        self._chunks: list[Arrays] = [learner.advance(0)]
        moment = learner.describe()
        self._frame_interval = 1 / frames_per_second(moment)
        # A large snapshot should not be written more often than its worth in episodes.
        self._checkpoint_episodes = max(_CHECKPOINT_EPISODES, moment.arrays["values"].size)
        self._episodes_since_checkpoint = 0
        self._reported_steps = self._checkpoint_steps = -1
        self._report_due = self._checkpoint_due = -math.inf

    def order(self, order: Order, now: float) -> None:
        self.player.control(order.command, now)
        self._tickets.append(order.ticket)

    def wait(self, now: float) -> float:
        """Return the seconds until there is something to do or to report."""
        changed = self.player.learner.steps != self._reported_steps
        return min(self._work_wait(now), max(0.0, self._report_due - now) if changed else math.inf)

    def _work_wait(self, now: float) -> float:
        held_back = self.unsaved >= _MOST_UNSAVED and self._episodes_since_checkpoint
        return math.inf if held_back else self.player.wait(now)

    def work(self, now: float) -> None:
        if self._work_wait(now) == 0:
            self._chunks.append(self.player.work(now))
            self._episodes_since_checkpoint += count(self._chunks[-1])

    def report(self, now: float) -> Report | None:
        learner = self.player.learner
        steps = learner.steps
        is_checkpoint = steps != self._checkpoint_steps and (
            self.player.resting
            or now >= self._checkpoint_due
            or self._episodes_since_checkpoint >= self._checkpoint_episodes
        )
        # A step command is answered once all of it is done.
        tickets = [] if self.player.stepping else self._tickets
        is_due = steps != self._reported_steps and now >= self._report_due
        if not (is_checkpoint or tickets or is_due):
            return None
        arrays = learner.snapshot() if is_checkpoint else learner.describe().arrays
        episodes = join(self._chunks)
        report = Report(
            self.number,
            steps,
            learner.ending,
            episodes,
            arrays,
            is_checkpoint,
            tickets,
            self._scene,
        )
        if tickets:
            self._tickets = []
        self._chunks, self._scene = [{name: column[:0] for name, column in episodes.items()}], None
        self._reported_steps = steps
        interval = max(self._frame_interval, 0 if self.watched else _UNWATCHED_INTERVAL)
        self._report_due = min(max(self._report_due + interval, now), now + interval)
        if is_checkpoint:
            self.unsaved += 1
            self._checkpoint_steps, self._episodes_since_checkpoint = steps, 0
            self._checkpoint_due = now + max(
                _CHECKPOINT_INTERVAL, sum(a.nbytes for a in arrays.values()) / _CHECKPOINT_RATE
            )
        return report
