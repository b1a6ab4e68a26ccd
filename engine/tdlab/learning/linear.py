"""A learner with features. It adds their weights to the tabular one."""

from typing import Any

import numpy as np

from tdlab.arrays import Arrays, Floats, Records
from tdlab.learning import kernel, linear_setup, records, snapshots
from tdlab.learning.describe_linear import describe_linear
from tdlab.learning.records import Linear, Memory, Notes
from tdlab.learning.setup import blank_memory, blank_notes
from tdlab.learning.tabular import TabularLearner
from tdlab.moment import Moment
from tdlab.problem import AnyProblem, Problem

# About as many products as a plain step is worth.
_PRODUCTS_A_STEP = 8


class LinearLearner(TabularLearner):
    def __init__(
        self, problem: AnyProblem, seeds: range, rests_between_seeds: bool = False
    ) -> None:
        super().__init__(problem, seeds, rests_between_seeds)
        self._columns += ["value_error"] * isinstance(problem, Problem) + ["weight_norm"]
        weights, width = self._linear.weights, self._linear.active.features.shape[1]
        products = (width * (weights.shape[1] + 4)) + 1
        self.slice_steps = max(1, self.slice_steps // max(1, products // _PRODUCTS_A_STEP))
        measuring = weights.size + len(self._linear.probes.states) * products
        self._episodes_at_once = max(1, 20_000_000 // measuring)

    @property
    def _linear(self) -> Linear:
        assert self._memory.linear
        return self._memory.linear

    def _blank(self) -> tuple[Memory, Notes]:
        memory = blank_memory(self._rule, self._problem)
        linear = linear_setup.blank_linear(self._problem, self._rule)
        notes = blank_notes(self._problem, len(linear.weights), linear.active.features.shape[1])
        return memory._replace(linear=linear), notes

    def _needed(self) -> records.More:
        return self._more

    def _blank_log(self, steps: int, episodes: int | None) -> Floats:
        return super()._blank_log(steps, min(episodes or steps, self._episodes_at_once) or None)

    def _make_room(self) -> None:
        super()._make_room()
        passed, position = self._linear.passed, self._memory.position
        if (room := len(self._more.notes.trail)) > len(passed):
            self._replace_passed(snapshots.latest_in(passed, position), room)

    def _replace_passed(self, latest: Floats, room: int) -> None:
        passed = snapshots.ring_of(latest, self._memory.position, room)
        self._memory = self._memory._replace(linear=self._linear._replace(passed=passed))

    def take_over(self, other: Any) -> None:
        own: dict[str, Any] = {"horizon": self._linear.horizon, "probes": self._linear.probes}
        super().take_over(other)
        self._memory = self._memory._replace(linear=self._linear._replace(**own))

    def keep_diary(self, diary: Records, start: int) -> None:
        super().keep_diary(diary, start)
        points = np.zeros((len(diary), 2 * self._linear.points.shape[1]))
        self._more = self._more._replace(diary_points=points)

    @property
    def diary_points(self) -> Floats:
        """In a simulated world, the observations before and after each step of the diary."""
        return self._more.diary_points

    def _image(self) -> str | None:
        return None

    def describe(self) -> Moment:
        state = self._rule, self._memory, self._more, self._linear
        return Moment(describe_linear(*state, self._image()))

    def snapshot(self) -> Arrays:
        linear, done = self._linear, self.seed - self._rule.first_seed
        kept = {
            "linear_updates": linear.updates.astype(np.min_scalar_type(linear.updates.max())),
            "linear_passed": snapshots.latest_in(linear.passed, self._memory.position),
            **{
                f"linear_{name}": getattr(linear, name).copy()
                for name in ("points", "latest", "reach")
            },
            "earlier/w": linear.earlier[:done].copy(),
        }
        return super().snapshot() | kept

    def restore(self, snapshot: Arrays) -> None:
        super().restore(snapshot)
        linear, earlier, passed = self._linear, snapshot["earlier/w"], snapshot["linear_passed"]
        linear.weights[:], linear.earlier[: len(earlier)] = snapshot["online/w"][0], earlier
        for name in ("updates", "points", "latest", "reach"):
            getattr(linear, name)[:] = snapshot[f"linear_{name}"]
        self._replace_passed(passed, len(passed))
        kernel.survey(self._rule, self._memory, self._more, len(linear.points))
