"""Runs a spec to its end in this process."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tdlab.arrays import Arrays, Floats, Ints
from tdlab.episodes import join
from tdlab.errors import SpecError, quote, suggest
from tdlab.learner import Learner, new_learner
from tdlab.moment import Ending, Moment
from tdlab.problem import AnyProblem
from tdlab.script import prepare_run
from tdlab.spec.files import spec_in
from tdlab.spec.requests import RunSpec
from tdlab.worlds.catalogue import is_foreign_id, own_entry

_SLICES_PER_CALL = 20


@dataclass(frozen=True, repr=False)
class Result:
    """What a run ended with. The first axis of `v`, `q` and each curve is the seed."""

    spec: dict[str, Any]
    status: Ending
    device: str
    seeds: Ints
    steps: int
    v: Floats
    q: Floats | None
    # With a first axis for the seed: "w" by feature and column, or a network's state dict.
    weights: Arrays
    # The columns of `episodes.csv`: one row for each finished episode of each seed.
    episodes: Arrays
    states: list[str]
    actions: list[str]

    def curve(self, name: str) -> Floats:
        """Return a column by seed and episode. A seed with fewer episodes is padded with NaN."""
        if name not in self.episodes:
            raise SpecError(
                "name", f"There is no curve {quote(name)}.", suggest(name, self.episodes)
            )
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


def episode_chunks(learner: Learner) -> Iterator[Arrays]:
    """Run to the end, yielding the episodes often enough for a progress bar and for Ctrl-C."""
    while learner.ending is None:
        yield learner.advance(_SLICES_PER_CALL * learner.slice_steps)


def _with_own_env(spec: Mapping[str, Any] | RunSpec) -> AnyProblem:
    """Python callers may run any environment, since it is their own code that names it."""
    env = spec.get("env") if isinstance(spec, Mapping) else None
    is_own = callable(env) or hasattr(env, "action_space") or is_foreign_id(env)
    if not (is_own and isinstance(spec, Mapping)):
        return prepare_run(spec)
    name = env if isinstance(env, str) else getattr(env, "__name__", str(env))
    return prepare_run({**spec, "env": name}, own_entry(name, env))


def run(spec: Mapping[str, Any] | RunSpec) -> Result:
    """Run a spec, with no server. Raises a `SpecError` that names any fault in it.

    >>> run({"env": "cliff-walking", "agent": {"algorithm": "sarsa"}, "seeds": 3}).returns.shape
    (3, 500)
    """
    problem = _with_own_env(spec_in(spec))
    learner = new_learner(problem)
    episodes = join(list(episode_chunks(learner)))
    last = Moment(learner.snapshot())
    seeds, v, q, _ = last.tables()
    return Result(
        spec=problem.spec.model_dump(),
        status=learner.ending or "stopped",
        device=learner.device,
        seeds=np.array(seeds),
        steps=learner.steps,
        v=v,
        q=q if problem.spec.agent.reports_q else None,
        weights=last.weights("all"),
        episodes=episodes,
        states=list(problem.world.state_names),
        actions=list(problem.world.action_names),
    )
