"""What every learner offers, and the one place that picks a learner for a spec."""

from functools import lru_cache
from typing import Any, Protocol

from tdlab import limits
from tdlab.arrays import Arrays, Flags, Records
from tdlab.learning.hosted import HostedLearner, HostedLinearLearner, SimulatedLearner
from tdlab.learning.linear import LinearLearner
from tdlab.learning.tabular import TabularLearner
from tdlab.moment import Ending, Moment
from tdlab.planning.linear import LinearPlanner
from tdlab.planning.planner import Planner
from tdlab.problem import AnyProblem, Problem, SimulatedProblem
from tdlab.script import Script, choice_number
from tdlab.spec import planners
from tdlab.spec.dqn import Dqn
from tdlab.spec.features import features_of
from tdlab.worlds.hosts import is_hosted


class Method(Protocol):
    """One algorithm at work under settings that do not change."""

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
    def seed(self) -> int: ...

    @property
    def ending(self) -> Ending | None: ...

    @property
    def diverged(self) -> Flags:
        """By seed."""

    @property
    def has_settled(self) -> bool:
        """Whether it has ended only because nothing changes any more."""

    def advance(self, steps: int, episodes: int | None = None) -> Arrays: ...
    def describe(self) -> Moment: ...
    def snapshot(self) -> Arrays: ...
    def restore(self, snapshot: Arrays) -> None: ...

    def take_over(self, other: Any) -> None:
        """Stand where another of its class stands. This changes no value, so it can be undone."""

    def adapt(self) -> None:
        """Get ready for the first step under new settings."""

    def force(self, choice: int) -> None: ...

    def keep_diary(self, diary: Records, start: int) -> None:
        """Write down the steps that follow step `start`."""


def _method(problem: AnyProblem, seeds: range, has_changes: bool) -> Method:
    agent = problem.spec.agent
    if isinstance(agent, Dqn):
        from tdlab.deep.learner import DqnLearner  # Torch takes a second to import.

        return DqnLearner(problem)
    if isinstance(agent, planners.Planner) and isinstance(problem, Problem):
        return (LinearPlanner if features_of(agent) else Planner)(problem)
    kind: type[TabularLearner] = LinearLearner if features_of(agent) else TabularLearner
    if is_hosted(problem.world):
        kind = HostedLinearLearner if features_of(agent) else HostedLearner
        kind = kind if isinstance(problem, Problem) else SimulatedLearner
    return kind(problem, seeds, has_changes)


class Learner:
    """A method that follows a script. An intervention bites when the step after it is taken.

    DQN's seeds are one batch, so only the other learners can take a part of them.
    """

    def __init__(
        self,
        script: Script,
        seeds: range,
        snapshot: Arrays | None = None,
        first: AnyProblem | None = None,
    ) -> None:
        def build(phase: int) -> tuple[AnyProblem, Method]:
            problem = first if first and phase == 0 else script.problem(phase)
            return problem, _method(problem, seeds, bool(script.changes))

        self.script, self.is_racing = script, False
        self.phase = script.phase_at(Moment(snapshot).clock) if snapshot else 0
        self.problem, self.method = build(self.phase)
        # Seeds that run in turn each pass through every phase.
        revisits = len(seeds) > 1 and not isinstance(self.problem.spec.agent, Dqn)
        size = len(self.problem.world.outcomes.pair) if isinstance(self.problem, Problem) else 1
        self._build = lru_cache(limits.OUTCOMES // size if revisits else 0)(build)
        if snapshot:
            self.method.restore(snapshot)
        self.advance(0)

    @property
    def device(self) -> str:
        return self.method.device

    @property
    def slice_steps(self) -> int:
        return self.method.slice_steps

    @property
    def steps(self) -> int:
        return self.method.steps

    @property
    def clock(self) -> int:
        return self.method.clock

    @property
    def episode(self) -> int:
        return self.method.episode

    @property
    def ending(self) -> Ending | None:
        is_stirred = self.script.changes_at(self.clock) or self.clock in self.script.choices
        return None if is_stirred and self.method.has_settled else self.method.ending

    def advance(self, steps: int, episodes: int | None = None) -> Arrays:
        """Take at most `steps` steps and finish at most `episodes` episodes, which it returns."""
        method, script, clock = self.method, self.script, self.clock
        if steps and not self.ending:
            if script.changes_at(clock):
                method.adapt()
            if method.seed == self.problem.spec.seed and clock in script.choices:
                method.force(choice_number(self.problem, script.choices[clock]))
        seed = method.seed
        chunk = method.advance(min(steps, script.steps_to_next(clock) or steps), episodes)
        if method.seed != seed:
            self._enter(0)
            self.method.advance(0)
        self._enter(script.phase_at(self.clock))
        return chunk

    def _enter(self, phase: int) -> None:
        if phase != self.phase:
            self.phase, (self.problem, method) = phase, self._build(phase)
            method.take_over(self.method)
            self.method = method

    def describe(self) -> Moment:
        self.method.is_racing = self.is_racing
        return self.method.describe()

    def snapshot(self) -> Arrays:
        return self.method.snapshot()

    def restore(self, snapshot: Arrays) -> None:
        self._enter(self.script.phase_at(Moment(snapshot).clock))
        self.method.restore(snapshot)
        self.method.advance(0)

    def keep_diary(self, diary: Records, start: int) -> None:
        self.method.keep_diary(diary, start)

    def run_to(self, step: int) -> None:
        while self.clock < step and not self.ending:
            self.advance(step - self.clock)


def new_learner(problem: AnyProblem, seeds: range | None = None) -> Learner:
    own = problem.own if isinstance(problem, SimulatedProblem) else None
    script = Script(problem.spec.model_dump(), own)
    return Learner(script, seeds or problem.spec.seed_range, first=problem)
