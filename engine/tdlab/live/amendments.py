"""Turns what a person does in the middle of a run into the spec of the run that results."""

from typing import NamedTuple

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.problem import AnyProblem, prepare
from tdlab.script import (
    NeedsNewRun,
    Script,
    check_change,
    check_count,
    choice_number,
    choices_of,
    prepare_run,
)
from tdlab.spec.patches import Fields, difference, merged
from tdlab.spec.requests import Budget
from tdlab.spec.schedules import parse_schedule
from tdlab.worlds.world import World


class Amendment(NamedTuple):
    spec: Fields
    # The part of the change that went into the spec itself, and so holds from the start.
    base: Fields


def past_of(spec: Fields, step: int) -> Fields:
    """The spec without what comes after the moment at `step`. A choice there is yet to be made."""
    past = [each for each in spec["interventions"] if each["step"] <= step]
    return _with_entry(spec | {"interventions": past}, step, choice=None)


def _with_entry(spec: Fields, step: int, **fields: object) -> Fields:
    by_step = {each["step"]: each for each in spec["interventions"]}
    entry = by_step.pop(step, {"step": step, "changes": {}, "choice": None}) | fields
    if entry["changes"] or entry["choice"] is not None:
        by_step[step] = entry
    if len(by_step) > limits.INTERVENTIONS:
        cause = f"A run holds at most {limits.INTERVENTIONS:,} changes and moves by hand."
        raise SpecError("action", cause, "Start a new run.")
    return spec | {"interventions": [by_step[at] for at in sorted(by_step)]}


def with_choice(spec: Fields, step: int, state: int, choice: str | int) -> Fields:
    script = Script(spec)
    problem = script.problem(script.phase_at(step))
    number, world = choice_number(problem, choice), problem.world
    name = choices_of(problem)[number]
    if choices_of(problem) == world.action_names and not _can_take(problem, state, number):
        cause = f"There is no action {name} in {world.state_names[state]}."
        raise SpecError("choice", cause, "Choose one that exists there.")
    return _with_entry(spec, step, choice=name)


def _can_take(problem: AnyProblem, state: int, action: int) -> bool:
    world = problem.world
    if not isinstance(world, World):
        return True
    # An agent that has been built over will act from a start.
    return bool(world.allowed[state if world.playable[state] else world.start > 0, action].all())


def with_changes(spec: Fields, step: int, changes: Fields, from_scratch: bool = False) -> Amendment:
    """Apply a merge patch after `step` steps. Only `from_scratch` may anything at all change."""
    try:
        if "interventions" in changes:
            raise SpecError(
                "interventions", "The past cannot be rewritten.", "Fork, and set or act."
            )
        if step == 0 and from_scratch:
            return Amendment(prepare_run(merged(spec, changes)).spec.model_dump(), changes)
        return _with_changes(spec, step, changes)
    except SpecError as error:
        raise error.inside("changes") from None


def _with_changes(spec: Fields, step: int, changes: Fields) -> Amendment:
    script, budget = Script(spec), {name: changes.get(name) for name in Budget.fields()}
    settings = script.settings(script.phase_at(step))
    changed = prepare(merged(settings, {n: v for n, v in changes.items() if n not in budget or v}))
    check_change(script.problem(0), changed)
    check_count(changed, len({*script.change_steps, step}))
    after = changed.spec.model_dump()
    base = difference(*({name: each[name] for name in budget} for each in (spec, after)))
    if base:
        _check_longer(spec, after)
    patch = difference(script.settings(script.phase_at(step - 1)) | base, after)
    if step == 0:
        base, spec = (
            base | patch,
            _with_entry(after | {"interventions": spec["interventions"]}, 0, changes={}),
        )
    else:
        spec = _with_entry(spec | base, step, changes=patch)
    has_future = any(each > step for each in script.change_steps)
    return Amendment(prepare_run(spec).spec.model_dump() if has_future else spec, base)


def _check_longer(spec: Fields, after: Fields) -> None:
    unit, agent = "episodes" if spec["episodes"] else "steps", after["agent"]
    if (after[unit] or 0) < spec[unit]:
        cause = f"A run can only be made longer, and this one has {spec[unit]:,} {unit}."
        raise NeedsNewRun(unit, cause, f"Give a larger number of {unit}.")
    fix, alpha = "Start a new run with the larger budget.", parse_schedule(agent.get("alpha", 1))
    if spec["seeds"] > 1 and agent["algorithm"] == "dqn" and unit == "episodes":
        cause = "Networks that have finished keep their results, but not what it takes to go on."
        raise NeedsNewRun("", cause, fix)
    if alpha.limit == 0 and 0 < alpha.ramp_steps + alpha.ramp_episodes <= spec[unit]:
        cause = "The step size has fallen to 0 by the end, so nothing more would be learned."
        raise NeedsNewRun("", cause, fix)


def restart_request(request: Fields, spec: Fields) -> Fields:
    """The request, with the settings that the run has come to and none of its interventions."""
    script = Script(spec)
    latest = script.settings(len(script.changes))
    changes = difference(script.settings(0), latest)
    return _without_script(revised_request(request, latest, changes))


def revised_request(request: Fields, spec: Fields, changes: Fields) -> Fields:
    """`spec` is the complete result of the changes."""
    env = changes.get("env")
    # A world that has been drawn has other defaults, so the present ones are written down.
    is_drawn = isinstance(env, dict) and not env.keys() <= {"id", "options"}
    if is_drawn:
        return _without_script(spec)
    request = merged(request, changes)
    if changes.keys() & Budget.fields():
        # A default ramp would stretch with the budget.
        ramps = {name: value for name, value in spec["agent"].items() if " over " in str(value)}
        request = merged(request, {"agent": ramps})
    return request


def _without_script(spec: Fields) -> Fields:
    return {name: value for name, value in spec.items() if name != "interventions"}
