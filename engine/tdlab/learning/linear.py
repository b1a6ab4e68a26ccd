"""A learner with features. It adds weights to the tabular one, and shows what an update moved."""

from typing import Any

import numpy as np

from tdlab.arrays import Arrays, Floats, Records
from tdlab.encoding import written
from tdlab.learning import kernel, linear_setup, records, snapshots
from tdlab.learning.describe import describe, latest_of
from tdlab.learning.encoding import TILES
from tdlab.learning.features import tile_boxes
from tdlab.learning.footprints import footprint_arrays, weights_shown
from tdlab.learning.records import SHOWN, Linear, Memory, Notes
from tdlab.learning.setup import blank_memory, blank_notes
from tdlab.learning.tabular import TabularLearner
from tdlab.moment import Moment
from tdlab.problem import AnyProblem, Problem

# About as many products as a plain step is worth.
_PRODUCTS_A_STEP = 8
_MOST_BOXES = 32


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

    def _changes(self, update: dict[str, Any] | None) -> tuple[Any, Floats]:
        """The features and columns of the weights that the latest update moved, and how far."""
        linear, more, now = self._linear, self._more, self._memory.position[0]
        if not update:
            return np.zeros((2, 0), np.int64), np.zeros(0)
        if now["live_traces"] and more.notes.detail[0]["step"] == update["step"]:
            traces = more.notes.traces[: now["live_traces"]]
            places, alpha, trace = (
                (traces["state"], traces["column"]),
                traces["alpha"],
                traces["trace"],
            )
            alpha = alpha if self._rule.alpha.power else update["alpha"]
        else:
            features, (alpha, trace) = linear.active.features[update["state"]], linear.latest
            places = features, np.full(len(features), update["column"])
        ratio = 1 if update["ratio"] is None else update["ratio"]
        with np.errstate(all="ignore"):
            return np.array(places, np.int64), alpha * trace * ratio * (
                update["target"] - update["old"]
            )

    def _add_terms(self, update: dict[str, Any], next_value: float) -> None:
        """With α as the mean of the weights' own, the value has moved by α δ zᵀx."""
        alphas, traces = self._linear.latest
        products = traces * self._linear.active.amounts[update["state"]]
        update["trace"] = products.sum()
        if self._rule.alpha.power and update["trace"]:
            update["alpha"] = alphas @ products / update["trace"]
        if update["step"] == self.clock:
            bootstraps = not (np.isnan(update["next_value"]) or self._memory.move[0]["terminated"])
            moved = update["reward"] + update["discount"] * next_value
            update["target_after"] = moved if bootstraps else update["target"]

    def _image(self) -> str | None:
        return None

    def _sight(self) -> dict[str, Any]:
        linear, now = self._linear, self._memory.position[0]
        if not len(linear.points):
            return {"observation": [], "path": [], "image": None}
        moves = min(SHOWN, now["episode_step"])
        path = snapshots.latest_in(linear.passed, self._memory.position)
        path = path[len(path) - moves :].astype(np.float32)
        return {"observation": linear.points[now["state"]], "path": path, "image": self._image()}

    def describe(self) -> Moment:
        rule, memory, more, linear = self._rule, self._memory, self._more, self._linear
        next_value = kernel.survey(rule, memory, more, len(linear.points))
        latest: dict[str, Any] = latest_of(rule, memory, more) | {"traces": []}
        update = latest["update"]
        (places, changes), state = self._changes(update), (update or latest)["state"]
        features, amounts = linear.active.features[state], linear.active.amounts[state]
        shown = weights_shown(linear.weights, update["column"] if update else 0, features, amounts)
        has_boxes = linear.basis.kind == TILES and len(features) <= _MOST_BOXES
        shown["boxes"] = tile_boxes(linear.basis, features).tolist() if has_boxes else []
        if update:
            self._add_terms(update, next_value)
        if len(linear.points):
            extra = {"latest/point": linear.points[state].copy(), "latest/places": places}
            extra["latest/changes"] = changes
            latest["trail"] = []
            for told in filter(None, (latest, latest["move"], update)):
                told |= dict.fromkeys(told.keys() & {"state", "next_state"}, 0)
        else:
            shape = linear.weights.shape
            extra = footprint_arrays(linear.active, shape, places, changes, state, memory.values)
        weights: Arrays = {
            "online/w": linear.weights[None].copy(),
            "linear": written(shown | self._sight()),
        }
        return Moment(describe(rule, memory, more, latest) | weights | extra)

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
