"""One learner inside a worker, and the decision of when it reports and when it checkpoints."""

import math
import time

from tdlab import limits
from tdlab.arrays import Arrays
from tdlab.episodes import count, join
from tdlab.learner import Learner
from tdlab.live.control import Pause, Seek, Step
from tdlab.live.frames import frames_per_second
from tdlab.live.player import Player
from tdlab.live.scene import encode_scene
from tdlab.moment import Moment
from tdlab.problem import values_kept
from tdlab.script import Script
from tdlab_server.workers.protocol import Open, Order, Report

_UNWATCHED_INTERVAL = 0.2
_CHECKPOINT_INTERVAL = 2.0
# Bytes a second. Larger snapshots are taken less often.
_CHECKPOINT_RATE = 8e6
_CHECKPOINT_EPISODES = 50_000
# Learning waits for the disk beyond this, so that memory stays flat.
_MOST_UNSAVED = 2
# The work between two marks, which is what a seek has to redo, while there is room for them.
_MARK_SECONDS = 0.015


# Guests' runs are not stored, and there may be hundreds of them.
_GUEST_SLOWNESS = 15


def load(request: Open, for_guest: bool) -> "Job":
    learner = Learner(Script(request.spec), request.seeds, request.snapshot)
    return (Recording if request.until is None else Replay)(
        request, learner, _GUEST_SLOWNESS if for_guest else 1
    )


class Job:
    def __init__(self, request: Open, learner: Learner, slowness: float) -> None:
        self.number, self.learner = request.job, learner
        self.player = Player(learner, request.until)
        self.watched, self.unsaved = False, 0
        # When it next has steps to take, and a frame to show.
        self.works_at = self.shows_at = math.inf
        # How much less often than usual it checkpoints, and reports when nobody is watching.
        self._slowness = slowness
        self._is_shown, self._phase = request.is_shown, request.known_phase
        self._tickets: list[int] = []
        self._nothing = learner.advance(0)
        self._frame_interval = 1 / frames_per_second(learner.describe())
        self._reported_steps, self._report_due = -1, -math.inf
        # This can take seconds, and jobs are made on a side thread.
        self._scene = self._new_scene()

    def order(self, order: Order, now: float) -> None:
        assert not isinstance(order.command, Seek)
        self.player.control(order.command, now)
        self._tickets.append(order.ticket)

    def reschedule(self, now: float) -> None:
        self.works_at = now + self._work_wait(now)
        self.shows_at = self._report_due if self._has_moved else math.inf

    @property
    def _has_moved(self) -> bool:
        return self.learner.steps != self._reported_steps

    def watch(self, watched: bool) -> None:
        self.watched, self._report_due = watched, min(self._report_due, time.perf_counter())

    def _work_wait(self, now: float) -> float:
        return self.player.wait(now)

    def work(self, now: float) -> None:
        if self._work_wait(now) == 0:
            self.player.work(now)

    def report(self, now: float, may_show: bool) -> Report | None:
        """Unless it `may_show`, it reports only what cannot wait."""
        raise NotImplementedError

    def _is_due(self, now: float, may_show: bool) -> bool:
        """A step or a seek is answered once all of it is done."""
        has_frame = may_show and now >= self._report_due and self._has_moved
        return has_frame or bool(self._tickets and not self.player.stepping)

    def _new_scene(self) -> bytes | None:
        if not self._is_shown or self._phase == self.learner.phase:
            return None
        learner, self._phase = self.learner, self.learner.phase
        return encode_scene(learner.script, learner.phase, learner.problem, list(self._nothing))

    def _report(
        self, now: float, episodes: Arrays | None, snapshot: Arrays | None, is_mark: bool
    ) -> Report:
        learner, tickets = self.learner, [] if self.player.stepping else self._tickets
        report = Report(
            job=self.number,
            steps=learner.steps,
            clock=learner.clock,
            ending=learner.ending,
            episodes=episodes,
            arrays=snapshot or learner.describe().arrays,
            is_checkpoint=snapshot is not None,
            is_mark=is_mark,
            tickets=tickets,
            scene=self._new_scene() or self._scene,
        )
        self._tickets = self._tickets[len(tickets) :]
        self._scene, self._reported_steps = None, learner.steps
        interval = max(
            self._frame_interval, 0 if self.watched else _UNWATCHED_INTERVAL * self._slowness
        )
        self._report_due = min(max(self._report_due + interval, now), now + interval)
        return report


class Recording(Job):
    """Takes new steps, whose episodes and checkpoints go to the store."""

    def __init__(self, request: Open, learner: Learner, slowness: float) -> None:
        super().__init__(request, learner, slowness)
        self._chunks: list[Arrays] = []
        # A large snapshot should not be written more often than its worth in episodes.
        size = values_kept(learner.problem)
        # The server holds episodes in memory until then, and guests' runs are many.
        self._checkpoint_episodes = max(_CHECKPOINT_EPISODES / slowness, size)
        self._episodes_since_checkpoint = 0
        self._checkpoint_steps, self._checkpoint_due = -1, -math.inf
        # A mark where the world has changed spares a replay from solving the one before.
        is_turn = not learner.clock or learner.script.changes_at(learner.clock)
        self._work_since_mark, self._mark_due = math.inf if is_turn else 0.0, 0.0

    def _work_wait(self, now: float) -> float:
        held_back = self.unsaved >= _MOST_UNSAVED and self._episodes_since_checkpoint
        return math.inf if held_back else self.player.wait(now)

    def work(self, now: float) -> None:
        if self._work_wait(now) == 0:
            began = time.perf_counter()
            chunk = self.player.work(now)
            self._work_since_mark += time.perf_counter() - began
            if count(chunk):
                self._chunks.append(chunk)
                self._episodes_since_checkpoint += count(chunk)

    def report(self, now: float, may_show: bool) -> Report | None:
        learner = self.learner
        is_mark = (
            self._work_since_mark >= _MARK_SECONDS * self._slowness
            and learner.clock >= self._mark_due
        )
        is_mark &= self._is_shown and self.unsaved < _MOST_UNSAVED
        is_checkpoint = (
            is_mark
            or now >= self._checkpoint_due
            or self._episodes_since_checkpoint >= self._checkpoint_episodes
            or self.player.resting
        ) and learner.steps != self._checkpoint_steps
        if not (is_checkpoint or self._is_due(now, may_show)):
            return None
        snapshot = learner.snapshot() if is_checkpoint else None
        episodes, self._chunks = (
            join([self._nothing, *self._chunks]) if self._chunks or snapshot else None,
            [],
        )
        if snapshot:
            size = sum(array.nbytes for array in snapshot.values())
            self.unsaved += 1
            self._checkpoint_steps, self._episodes_since_checkpoint = learner.steps, 0
            self._checkpoint_due = now + self._slowness * max(
                _CHECKPOINT_INTERVAL, size / _CHECKPOINT_RATE
            )
            if is_mark:
                share = max(size / limits.TIMELINE_BYTES, 1 / limits.MARKS)
                self._work_since_mark, self._mark_due = 0.0, learner.clock * (1 + min(share, 1))
        return self._report(now, episodes, snapshot, is_mark and is_checkpoint)


class Replay(Job):
    """Goes over steps that have been taken already, and so has nothing to store."""

    def __init__(self, request: Open, learner: Learner, slowness: float) -> None:
        super().__init__(request, learner, slowness)
        self._reported_steps = learner.steps

    def order(self, order: Order, now: float) -> None:
        command, learner = order.command, self.learner
        if not isinstance(command, Seek):
            return super().order(order, now)
        self.player.control(Pause(), now)
        if command.episode:
            is_on_the_way = learner.episode < command.episode
        else:
            is_on_the_way = learner.clock <= (command.step or 0)
        if not (is_on_the_way and Moment(order.snapshot).clock <= learner.clock):
            learner.restore(order.snapshot)
        if command.episode:
            self.player.control(Step(count=command.episode - learner.episode, unit="episode"), now)
        elif steps := (command.step or 0) - learner.clock:
            self.player.control(Step(count=steps), now)
        return self._tickets.append(order.ticket)

    def report(self, now: float, may_show: bool) -> Report | None:
        """The steps on the way to a seek's goal are not shown."""
        is_due = self._is_due(now, may_show) and not self.player.stepping
        return self._report(now, None, None, False) if is_due else None
