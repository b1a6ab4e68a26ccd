"""Runs a task's seeds."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tdlab import limits
from tdlab.arrays import Arrays, Floats
from tdlab.episodes import count, join
from tdlab.errors import SpecError
from tdlab.learner import Learner
from tdlab.learning.tabular import TabularLearner
from tdlab.moment import REPLAY_VERSION
from tdlab.planning.truth import expected_return, references
from tdlab.problem import AnyProblem, Problem
from tdlab.script import Script
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.tasks import Interim, Piece, Pulse, Task

_TALLY_ENTRIES = 100_000
_CHECKPOINTS = 10, 500
_SLICES_PER_PULSE = 5


def _optimum(script: Script, problem: AnyProblem) -> dict[str, Any]:
    """A run whose settings change has no one optimum."""
    if script.changes or not isinstance(problem, Problem):
        return {}
    truth = references(problem)[0]
    exact = expected_return(problem.world, truth.solution.policy, problem.spec.max_episode_steps)
    return {} if exact is None else {"optimum": exact, "optimum_label": truth.return_label}


def _blank_tally(problem: AnyProblem) -> tuple[Floats, int]:
    states, episodes = len(problem.world.state_names), problem.spec.episodes or 0
    every = -(-episodes // int(np.clip(_TALLY_ENTRIES // states, *_CHECKPOINTS)))
    return np.zeros((episodes // every, states)), every


def _seeds_done(learner: Learner, seeds: range) -> float:
    spec = learner.problem.spec
    share = learner.clock / spec.steps if spec.steps else learner.episode / (spec.episodes or 1)
    if isinstance(learner.method, TabularLearner):
        return learner.method.seed - seeds.start + share
    return share * len(seeds)


def _sample(task: Task, piece: Piece, pulse: Pulse) -> Sample:
    script, seeds = Script(piece.spec), piece.seeds
    problem = script.problem(0)
    tally, every = _blank_tally(problem) if task.split_error else (np.zeros((0, 0)), 0)
    chunks: list[Arrays] = []
    learner, optimum, rows = Learner(script, seeds, first=problem), _optimum(script, problem), 0

    def so_far() -> Sample:
        sample = Sample.of_episodes(seeds, join(chunks) if len(chunks) > 1 else chunks[0])
        return replace(
            sample,
            diverged=learner.method.diverged,
            steps=learner.steps,
            tally=tally,
            tally_every=every,
            **optimum,
        )

    method = learner.method
    if every and isinstance(method, TabularLearner):
        method.keep_tally(tally, every)
    while not chunks or not learner.ending:
        chunks.append(learner.advance(_SLICES_PER_PULSE * learner.slice_steps))
        rows += count(chunks[-1])
        _check_room(task, piece, rows)
        pulse(Interim(_seeds_done(learner, seeds), so_far if task.is_deep else None))
    return so_far()


def _check_room(task: Task, piece: Piece, rows: int) -> None:
    if piece.spec["steps"] and rows > task.most_episodes * len(piece.seeds):
        cause = (
            f"Its seeds finish over {task.most_episodes:,} episodes each. A sweep holds at most "
            f"{limits.EPISODES:,}, and a case {limits.CASE_EPISODES:,}."
        )
        raise SpecError("steps", cause, "Use fewer steps or seeds.")


def work(task: Task, pulse: Pulse) -> list[Sample]:
    if task.replay_version != REPLAY_VERSION:
        cause = "This worker has another version of tdlab, which would give other numbers."
        raise SpecError("cluster", cause, "Install the same version everywhere.")
    samples, before = [], 0

    def counting_on(earlier: int, interim: Interim) -> None:
        pulse(interim._replace(seeds=earlier + interim.seeds))

    for piece in task.pieces:
        samples.append(_sample(task, piece, partial(counting_on, before)))
        before += len(piece.seeds)
    return samples
