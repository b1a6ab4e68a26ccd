"""Runs a spec to its end in this process."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tdlab.arrays import Arrays, Floats, Ints
from tdlab.experiments.episodes import join
from tdlab.learning.tabular import TabularLearner
from tdlab.moment import Ending, Moment, values_of
from tdlab.planning.truth import references
from tdlab.problem import Problem, prepare
from tdlab.spec.agents import Control
from tdlab.spec.requests import RunSpec

# Short enough that Ctrl-C is answered at once.
_STEPS_PER_CALL = 2_000_000


@dataclass(frozen=True, repr=False)
class Result:
    """What a run ended with. The first axis of `v`, `q` and each curve is the seed."""

    spec: dict[str, Any]
    status: Ending
    seeds: Ints
    steps: int
    v: Floats
    q: Floats | None
    # The columns of `episodes.csv`: one row for each finished episode of each seed.
    episodes: Arrays
    states: list[str]
    actions: list[str]

    def curve(self, name: str) -> Floats:
        """Return a column by seed and episode. A seed with fewer episodes is padded with NaN."""
        episode = self.episodes["episode"]
        curve = np.full((len(self.seeds), episode.max(initial=0)), np.nan)
        curve[self.episodes["seed"] - self.seeds[0], episode - 1] = self.episodes[name]
        return curve

    @cached_property
    def returns(self) -> Floats:
        """The undiscounted return, by seed and episode."""
        return self.curve("return")

    def __repr__(self) -> str:
        episodes = len(self.episodes["episode"])
        return (
            f"<tdlab.Result {self.status}: {len(self.seeds):,} seeds, {episodes:,} episodes, "
            f"{self.steps:,} steps>"
        )


def new_learner(problem: Problem) -> TabularLearner:
    return TabularLearner(problem, references(problem), problem.spec.seed_range)


def episode_chunks(learner: TabularLearner) -> Iterator[Arrays]:
    """Run to the end, yielding the episodes as they finish."""
    while learner.ending is None:
        yield learner.advance(_STEPS_PER_CALL)


def run(spec: Mapping[str, Any] | RunSpec) -> Result:
    """Run a spec, with no server. Raises a `SpecError` that names any fault in it.

    >>> run({"env": "cliff-walking", "agent": {"algorithm": "sarsa"}, "seeds": 3}).returns.shape
    (3, 500)
    """
    problem = prepare(spec)
    learner = new_learner(problem)
    episodes = join(list(episode_chunks(learner)))
    snapshot = learner.snapshot()
    v, q = values_of(np.concatenate([snapshot["earlier_values"], snapshot["values"][None]]))
    return Result(
        spec=problem.spec.model_dump(),
        status=learner.ending or "stopped",
        seeds=np.arange(problem.spec.seed, Moment(snapshot).seed + 1),
        steps=learner.steps,
        v=v,
        q=q if isinstance(problem.spec.agent, Control) else None,
        episodes=episodes,
        states=list(problem.world.state_names),
        actions=list(problem.world.action_names),
    )
