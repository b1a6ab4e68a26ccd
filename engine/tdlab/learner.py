"""What every learner offers, and the one place that picks a learner for a spec."""

from typing import Protocol

from tdlab.arrays import Arrays
from tdlab.learning.tabular import TabularLearner
from tdlab.moment import Ending, Moment
from tdlab.planning.truth import references
from tdlab.problem import AnyProblem, Problem
from tdlab.spec.dqn import Dqn


class Learner(Protocol):
    device: str
    # How many steps take about as long as a command can be kept waiting.
    slice_steps: int
    # Set while single moves go by too fast to be seen, so that it need not draw them.
    is_racing: bool

    @property
    def steps(self) -> int:
        """Summed over its seeds."""

    @property
    def clock(self) -> int:
        """The steps of the seed that it shows."""

    @property
    def episode(self) -> int:
        """The episodes that the seed which it shows has finished."""

    @property
    def ending(self) -> Ending | None: ...

    def advance(self, steps: int, episodes: int | None = None) -> Arrays: ...
    def describe(self) -> Moment: ...
    def snapshot(self) -> Arrays: ...
    def restore(self, snapshot: Arrays) -> None: ...


def new_learner(problem: AnyProblem, seeds: range | None = None) -> Learner:
    """DQN's seeds are one batch, so only a tabular learner can take a part of them."""
    if isinstance(problem, Problem) and not isinstance(problem.spec.agent, Dqn):
        return TabularLearner(problem, references(problem), seeds or problem.spec.seed_range)
    from tdlab.deep.learner import DqnLearner  # Torch takes a second to import.

    return DqnLearner(problem)
