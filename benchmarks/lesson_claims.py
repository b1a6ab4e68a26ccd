"""What the lessons say of DQN. Each claim is checked on seeds other than those on show."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
import orjson
import torch

import tdlab
from benchmarks.report import Row
from scripts.claims import Subject
from tdlab.arrays import Floats
from tdlab.learner import Learner
from tdlab.live.frames import FrameParts
from tdlab.worlds.catch import Catch

_FIRST_SEED = 50_000
Rows = Iterator[Row]


def _part(learner: Learner, step: int, name: str) -> Any:
    learner.run_to(step)
    return orjson.loads(FrameParts(learner.describe(), True).text(name))


def _scores(step: Subject, seeds: int, series: str = "greedy_return") -> Floats:
    """By variant and seed, over all steps."""
    request = step.request(patch={"seeds": seeds})
    return tdlab.sweep(request).scores(series, "all", "step")


def _lead(better: Floats, worse: Floats) -> float:
    """In standard errors."""
    spread = np.sqrt((better.var(ddof=1) + worse.var(ddof=1)) / len(better))
    return float((better.mean() - worse.mean()) / spread)


def _footprint(step: Subject) -> Rows:
    step.says("It reaches every cell, and moves the other actions a little too")
    changes = np.array([_part(step.learner(seed), 1, "footprint")["change"] for seed in range(10)])
    moved = np.delete(changes, 7, axis=1) != 0
    yield Row("values that a network's first update moves", 100 * moved.mean(), "%", at_least=99)


def _minibatches(step: Subject) -> Rows:
    step.says("about twice as many cells")

    def cells(which: int) -> float:
        batches = (_part(step.learner(s, which), 600, "network")["minibatch"] for s in range(20))
        return float(np.mean([len({state for state, _ in batch}) for batch in batches]))

    yield Row(
        "cells in a random minibatch, to a consecutive one", cells(0) / cells(1), "×", 1.6, 2.5
    )


def _shuffling(step: Subject) -> Rows:
    step.says("The large buffer wins")
    none, latest, every = _scores(step, 20)
    yield Row("lead of all moves over the latest 32", _lead(every, latest), " SE", at_least=3)
    yield Row("lead of all moves over no replay", _lead(every, none), " SE", at_least=3)


def _frozen(step: Subject) -> Rows:
    step.says("Nothing at all, and then they jump to the online ones")
    held = 0
    for seed in range(10):
        learner = step.learner(seed)
        first, last, copy = (_part(learner, at, "network")["target_q"] for at in (260, 299, 300))
        online = _part(learner, 300, "values")["q"]
        held += first == last != copy and np.allclose(copy[8], online[8], atol=1e-3)
    yield Row("seeds whose target stands still, then is copied", held, " of 10", at_least=10)


def _runaway(step: Subject) -> Rows:
    step.says("passes 10,000", "at 0.001 both stay in bounds")
    frozen, free = np.nanmax(step.sweep({"seeds": 20}).values("predicted"), axis=-1)
    yield Row("least peak with no target network", free.min(), "", at_least=10_000)
    yield Row("greatest peak with one", frozen.max(), "", at_most=1.5)
    peaks = np.nanmax(step.sweep({"seeds": 20}, alpha=0.001).values("predicted"), axis=-1)
    yield Row("greater median peak at α = 0.001", np.median(peaks, axis=1).max(), "", at_most=1.5)


def _slow_updates(step: Subject) -> Rows:
    step.says("the values run away", "steadies them as a hard copy does")
    hard, slow, none = (np.nanmax(step.run(20, tau=tau).v, axis=1) for tau in (0, 0.01, 1))
    yield Row("greatest value, with hard or slow updates", max(*hard, *slow), "", at_most=1.5)
    yield Row("least of the greatest values at τ = 1", none.min(), "", at_least=100)


def _reward_sizes(step: Subject) -> Rows:
    step.says("settle for 10", "finds the far exit sooner than raw rewards do")
    sweep = step.sweep({"seeds": 30})
    _, clipped, normalised = sweep.scores("greedy_return", "final", "step")
    yield Row("best last return with clipped rewards", clipped.max(), "", at_most=10)
    yield Row("worst last return with normalised targets", normalised.min(), "", at_least=100)
    raw, _, normalised = sweep.scores("greedy_return", "all", "step")
    yield Row("lead of normalised targets over raw rewards", _lead(normalised, raw), " SE", 3)


def _ablation(step: Subject) -> Rows:
    step.says("Replay helps clearly, with or without", "The target network does not help here")
    scores = _scores(step, 20)
    for variant, own in zip(step.view.spec["variants"], scores, strict=True):
        yield Row(f"CartPole, {variant['name']}", own.mean(), "")
    neither, target, replay, both = scores
    yield Row("least lead from replay", min(_lead(replay, neither), _lead(both, target)), " SE", 3)
    helps = max(_lead(target, neither), _lead(both, replay))
    yield Row("greatest lead from the target network", helps, " SE", at_most=1)


def _atari_table(step: Subject) -> Rows:
    step.says("Replay gains more in four games of five", "the target network always helps")
    cells = re.findall(r"<td[^>]*>([\d,]+)</td>", step.step.info.text)
    neither, target, replay, both = (
        np.array([int(c.replace(",", "")) for c in cells]).reshape(5, 4).T
    )
    yield Row("quoted games in which replay gains more", (replay > target).sum(), "", 4, 4)
    helps = (target > neither) & (both > replay)
    yield Row("quoted games in which the target network helps", helps.sum(), "", at_least=5)


def _one_frame(step: Subject) -> Rows:
    step.says("the same picture could call for opposite moves")
    landings = defaultdict(set)
    for seed in range(300):
        game = Catch()
        first, _ = game.reset(seed=seed)
        last = [game.step(np.int64(1))[0] for _ in range(9)][-1]
        landings[first.tobytes()].add(int(np.sign(last[-1].argmax() - 5)))
    torn = sum({-1, 1} <= sides for sides in landings.values())
    yield Row("first frames whose ball may land on either side", torn, " of 10", at_least=1)


@cache
def _trained_catchers() -> tdlab.Result:
    return Subject("pixels/2", _FIRST_SEED).run(5)


def _catching(step: Subject) -> Rows:
    step.says("At first it misses most balls", "more than nine in ten")
    caught = 50 * (1 + _trained_catchers().curve("greedy_return"))
    yield Row("balls caught at first", float(np.nanmean(caught[:, :50])), "%", at_most=50)
    yield Row("balls caught at the end, worst of 5 seeds", caught[:, -100:].mean(1).min(), "%", 90)


def _predictions(step: Subject) -> Rows:
    step.says("leaves 0.66 of it", "a little too hopeful, at about 0.75")
    for name, low, high in (("predicted", 0.7, 0.8), ("obtained", 0.6, 0.95**8)):
        last = _trained_catchers().curve(name)[:, -100:].mean()
        yield Row(f"{name} value of the start of Catch", last, "", low, round(high, 3))


CHECKS: dict[str, Callable[[Subject], Rows]] = {
    "generalisation/3": _footprint,
    "replay/1": _minibatches,
    "replay/2": _shuffling,
    "target-networks/1": _frozen,
    "target-networks/2": _runaway,
    "target-networks/3": _slow_updates,
    "target-networks/4": _reward_sizes,
    "ablation/1": _ablation,
    "ablation/2": _atari_table,
    "pixels/1": _one_frame,
    "pixels/2": _catching,
    "pixels/3": _predictions,
}


def lesson_claims() -> Rows:
    torch.set_num_threads(1)
    for name, check in CHECKS.items():
        for row in check(Subject(name, _FIRST_SEED)):
            yield row._replace(what=f"`{name}`: {row.what}")
