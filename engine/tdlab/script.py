"""A spec's interventions: which settings hold at each step, and what was chosen by hand.

A change stamped with step N holds from step N + 1 on. The stretches between changes are phases.
"""

from bisect import bisect_right
from typing import Any

import numpy as np

from tdlab import limits
from tdlab.errors import SpecError, quote, suggest
from tdlab.problem import AnyProblem, Problem, prepare
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.dqn import Dqn
from tdlab.spec.patches import Fields, difference, merged
from tdlab.spec.planners import SWEEPS, Planner, PolicyIteration
from tdlab.spec.requests import Budget, RunSpec
from tdlab.worlds.entry import Entry

_NEW_RUN = "Start a new run with it, or fork at step 0."


class NeedsNewRun(SpecError):
    """The change is sound, but a run that has begun cannot take it."""


class Script:
    """Takes a complete spec, as JSON would hold it, and trusts it."""

    def __init__(self, spec: Fields, own: Entry | None = None) -> None:
        self._own = own
        every = spec.get("interventions", [])
        self.changes = [each for each in every if each.get("changes")]
        self.choices = {
            each["step"]: each["choice"] for each in every if each.get("choice") is not None
        }
        self.change_steps = [each["step"] for each in self.changes]
        self._stops = [each["step"] for each in every]
        self._settings: list[Fields] = [spec | {"interventions": []}]

    def phase_at(self, step: int) -> int:
        return bisect_right(self.change_steps, step)

    def changes_at(self, step: int) -> bool:
        return self.phase_at(step) > self.phase_at(step - 1)

    def steps_to_next(self, step: int) -> int | None:
        following = bisect_right(self._stops, step)
        return self._stops[following] - step if following < len(self._stops) else None

    def settings(self, phase: int) -> Fields:
        """The complete spec of a phase, with no interventions."""
        for change in self.changes[len(self._settings) - 1 : phase]:
            self._settings.append(merged(self._settings[-1], change["changes"]))
        return self._settings[phase]

    def problem(self, phase: int) -> AnyProblem:
        return prepare(self.settings(phase), self._own)


def choices_of(problem: AnyProblem) -> list[str]:
    """What a person may choose in place of the agent."""
    agent = problem.spec.agent
    if isinstance(agent, PolicyIteration):
        return list(SWEEPS)
    return [] if isinstance(agent, Dqn | Planner) else problem.world.action_names


def choice_number(problem: AnyProblem, choice: str | int) -> int:
    choices = choices_of(problem)
    if not choices:
        cause = f"{problem.spec.agent.title} takes no moves by hand."
        raise SpecError(
            "choice", cause, "Use a method that learns from moves, with a table or features."
        )
    if choice in range(len(choices)):
        return int(choice)
    if choice not in choices:
        raise SpecError("choice", f"There is no choice {quote(choice)}.", suggest(choice, choices))
    return choices.index(str(choice))


def check_change(first: AnyProblem, changed: AnyProblem) -> None:
    """Refuse what cannot follow, in the middle of a run, on the problem that it began with."""
    before, after = (each.spec.model_dump(exclude={"interventions"}) for each in (first, changed))
    differs = difference(before, after)
    live = ALGORITHMS[before["agent"]["algorithm"]].marked("live")
    fixed = [f"agent.{name}" for name in differs.pop("agent", {}) if name not in live]
    fixed += [name for name in differs if name not in ("env", *RunSpec.marked("live"))]
    if fixed:
        raise NeedsNewRun(fixed[0], "This cannot change in the middle of a run.", _NEW_RUN)
    if "env" in differs and not _fits(first, changed):
        cause = "A world can change in the middle of a run only if its states and actions stay."
        raise NeedsNewRun("env", cause, _NEW_RUN)


def check_count(problem: AnyProblem, changes: int) -> None:
    if changes > (most := limits.CHANGED_STATES // len(problem.world.state_names)):
        cause = f"That makes {changes:,} changes, and a world of this size takes {most:,}."
        raise SpecError("interventions", cause, "Make fewer, or start a new run.")


def _fits(first: AnyProblem, changed: AnyProblem) -> bool:
    if not (isinstance(first, Problem) and isinstance(changed, Problem)):
        return False
    old, new = first.world, changed.world
    if (old.state_names, old.action_names) != (new.state_names, new.action_names):
        return False
    if isinstance(first.spec.agent, Dqn) and (old.noise is None) != (new.noise is None):
        return False
    kept = old.allowed | ~old.playable[:, None]
    return np.array_equal(kept[new.playable], new.allowed[new.playable])


def prepare_run(request: object, own: Entry | None = None) -> AnyProblem:
    """Like `prepare`, but it checks the interventions too, and writes out what they change."""
    first = prepare(request, own)
    if not first.spec.interventions:
        return first
    check_count(first, sum(bool(each.changes) for each in first.spec.interventions))
    spec = first.spec.model_dump()
    settings, previous = Script(spec).settings(0), -1
    for index, each in enumerate(spec["interventions"]):
        try:
            if each["step"] <= previous:
                cause = f"Step {each['step']:,} follows step {previous:,}."
                raise SpecError("step", cause, "List interventions in order, one for each step.")
            previous = each["step"]
            if each["changes"]:
                settings, each["changes"] = _checked(first, settings, each["changes"], own)
            if each["choice"] is not None:
                choice_number(first, each["choice"])
        except SpecError as error:
            raise error.inside(f"interventions.{index}") from None
    return prepare(spec, own)


def _checked(
    first: AnyProblem, settings: Fields, changes: Fields, own: Entry | None
) -> tuple[Fields, Fields]:
    try:
        for name in changes.keys() & {*Budget.fields(), "interventions"}:
            raise SpecError(name, "This belongs to the whole run.", "Put it in the spec itself.")
        changed = prepare(merged(settings, changes), own)
        check_change(first, changed)
    except SpecError as error:
        raise error.inside("changes") from None
    after: dict[str, Any] = changed.spec.model_dump()
    return after, difference(settings, after)
