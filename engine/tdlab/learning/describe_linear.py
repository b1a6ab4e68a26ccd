"""Shows a kernel that has weights as the arrays of a `Moment`."""

from typing import Any

import numpy as np

from tdlab.arrays import Arrays, Floats, Ints
from tdlab.encoding import written
from tdlab.learning import kernel
from tdlab.learning.describe import describe, latest_of
from tdlab.learning.encoding import TILES
from tdlab.learning.features import tile_boxes
from tdlab.learning.footprints import footprint_arrays, weights_shown
from tdlab.learning.records import SHOWN, Linear, Memory, More, Rule
from tdlab.learning.snapshots import latest_in

_MOST_BOXES = 32

Update = dict[str, Any]


def _changes(
    rule: Rule, memory: Memory, more: More, linear: Linear, update: Update
) -> tuple[Ints, Floats]:
    """The features and columns of the weights that an update moved, and how far."""
    live = memory.position[0]["live_traces"]
    if live and more.notes.detail[0]["step"] == update["step"]:
        traces = more.notes.traces[:live]
        places, trace = (traces["state"], traces["column"]), traces["trace"]
        alpha = traces["alpha"] if rule.alpha.power else update["alpha"]
    else:
        features, (alpha, trace) = linear.active.features[update["state"]], linear.latest
        places = features, np.full(len(features), update["column"])
    error = (update["target"] - update["old"]) * (1 if update["ratio"] is None else update["ratio"])
    return np.array(places, np.int64), alpha * trace * error


def _more_terms(rule: Rule, memory: Memory, linear: Linear, update: Update, worth: float) -> Update:
    """With α as the mean of the weights' own, the value has moved by α δ zᵀx."""
    alphas, traces = linear.latest
    products = traces * linear.active.amounts[update["state"]]
    terms = {"trace": products.sum()}
    if rule.alpha.power and terms["trace"]:
        terms["alpha"] = alphas @ products / terms["trace"]
    if update["step"] == memory.position[0]["step"]:
        bootstraps = not (np.isnan(update["next_value"]) or memory.move[0]["terminated"])
        moved = update["reward"] + update["discount"] * worth
        terms["target_after"] = moved if bootstraps else update["target"]
    return terms


def _sight(memory: Memory, linear: Linear) -> dict[str, Any]:
    now = memory.position[0]
    if not len(linear.points):
        return {"observation": [], "path": []}
    path, moves = latest_in(linear.passed, memory.position), min(SHOWN, now["episode_step"])
    return {
        "observation": linear.points[now["state"]],
        "path": path[len(path) - moves :].astype(np.float32),
    }


@np.errstate(all="ignore")
def describe_linear(
    rule: Rule, memory: Memory, more: More, linear: Linear, image: str | None
) -> Arrays:
    worth = kernel.survey(rule, memory, more, len(linear.points))
    latest: dict[str, Any] = latest_of(rule, memory, more) | {"traces": []}
    update, state = latest["update"], (latest["update"] or latest)["state"]
    places, changes = np.zeros((2, 0), np.int64), np.zeros(0)
    if update:
        places, changes = _changes(rule, memory, more, linear, update)
        update |= _more_terms(rule, memory, linear, update, worth)
    features, amounts = linear.active.features[state], linear.active.amounts[state]
    shown = weights_shown(linear.weights, update["column"] if update else 0, features, amounts)
    has_boxes = linear.basis.kind == TILES and len(features) <= _MOST_BOXES
    shown["boxes"] = tile_boxes(linear.basis, features).tolist() if has_boxes else []
    shown |= _sight(memory, linear) | {"image": image}
    arrays: Arrays = {"online/w": linear.weights[None].copy(), "linear": written(shown)}
    if len(linear.points):
        # A map works the footprint out from these. To a viewer, every row is the one state.
        point = linear.points[state].copy()
        arrays |= {"latest/point": point, "latest/places": places, "latest/changes": changes}
        latest["trail"] = []
        for told in filter(None, (latest, latest["move"], update)):
            told |= dict.fromkeys(told.keys() & {"state", "next_state"}, 0)
    else:
        shape = linear.weights.shape
        arrays |= footprint_arrays(linear.active, shape, places, changes, state, memory.values)
    return describe(rule, memory, more, latest) | arrays
