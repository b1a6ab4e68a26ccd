"""Answers questions about a seed's past, by replaying it from snapshots."""

import time
from collections.abc import Sequence

import numpy as np

from tdlab.arrays import Arrays, Floats
from tdlab.learner import Learner
from tdlab.learning.linear import LinearLearner
from tdlab.learning.records import DIARY
from tdlab.live.history import Point, point_of
from tdlab.live.moment_shapes import Moves
from tdlab.moment import Moment
from tdlab.script import Script

_HISTORY_SECONDS = 0.4


def history(
    script: Script, seed: int, state: int, steps: Sequence[int], snapshots: list[Arrays]
) -> list[Point]:
    """A snapshot near a wanted step stands in for it. So does nothing, once time is short."""
    learner, waiting = Learner(script, range(seed, seed + 1)), [Moment(s) for s in snapshots]
    points, base, deadline = [], None, time.monotonic() + _HISTORY_SECONDS
    for step in steps:
        if waiting and waiting[0].step <= step:
            base = waiting.pop(0)
            points.append(point_of(base, state))
        elif time.monotonic() < deadline:
            if base and base.step > learner.clock:
                learner.restore(base.arrays)
            learner.run_to(step)
            points.append(point_of(learner.describe(), state))
    return points


def _with_observations(columns: Arrays, points: Floats) -> Arrays:
    """A continuous state has no number, so each of its dimensions gets a column."""
    sides = dict(zip(("state", "next_state"), np.hsplit(points, 2), strict=True))
    spread: Arrays = {}
    for name, column in columns.items():
        parts = (
            {f"{name}_{at}": each for at, each in enumerate(sides[name].T)}
            if name in sides
            else {name: column}
        )
        spread |= parts
    return spread


def diary(learner: Learner, steps: range, reached: int) -> tuple[Arrays, Arrays]:
    """Return a row for each of the `steps`, counted from 0, and a snapshot from after them.

    An update may come many steps after its move, but not after step `reached`.
    """
    learner.run_to(steps.start)
    entries = np.zeros(len(steps), DIARY)
    for name in ("reward", "target", "td_error", "alpha", "old", "new"):
        entries[name] = np.nan
    learner.keep_diary(entries, steps.start)
    learner.run_to(steps.stop)
    snapshot, episode = learner.snapshot(), learner.episode
    waits = np.isnan(entries["target"][-1:]).any()
    while waits and learner.episode == episode and learner.clock < reached and not learner.ending:
        learner.advance(reached - learner.clock, episodes=1)
    columns = {name: entries[name] for name in DIARY.names or ()}
    if isinstance(learner.method, LinearLearner) and learner.method.diary_points.size:
        columns = _with_observations(columns, learner.method.diary_points)
    # A planner's step has no move, so these stay as empty as its reward.
    if np.isnan(entries["reward"]).all():
        columns["next_state"] = columns["terminated"] = entries["reward"]
    return columns, snapshot


def moves(learner: Learner, steps: range) -> dict[str, object]:
    """In the shape of `Moves`."""
    columns, _ = diary(learner, steps, reached=0)
    names = Moves.model_fields.keys() - {"first"}
    return {name: np.ascontiguousarray(columns[name]) for name in names} | {
        "first": steps.start + 1
    }
