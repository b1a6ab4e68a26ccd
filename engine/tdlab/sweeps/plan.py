"""Checks a sweep and spells it out as cases: one complete spec for each variant and axis value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import orjson

from tdlab import limits
from tdlab.catalog import SETTINGS, Setting
from tdlab.cost import batch_limit, seed_cost
from tdlab.errors import SpecError, quote, suggest
from tdlab.problem import AnyProblem, Problem
from tdlab.script import prepare_run
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.patches import Fields
from tdlab.spec.planners import Planner
from tdlab.spec.sweeps import SweepSpec
from tdlab.sweeps.labels import flat, setting_text, variant_names
from tdlab.sweeps.patching import agent_of, axis_patch, fitted, patched
from tdlab.worlds.pictures import Shape


class Axis(Shape):
    name: str
    label: str
    symbol: str
    values: list[Any]


@dataclass(frozen=True)
class Case:
    label: str
    # Its variant, and then its place on each axis.
    place: list[int]
    request: Fields
    spec: Fields
    # The work of one seed, roughly, in plain steps.
    cost: float = 0
    # The most seeds that one learner should hold.
    batch: int = 1

    @property
    def seeds(self) -> range:
        return range(self.spec["seed"], self.spec["seed"] + self.spec["seeds"])

    @property
    def most_episodes(self) -> int:
        """Of one seed. A planner's budget is only a bound, far beyond what it takes to settle."""
        plans = issubclass(ALGORITHMS[self.spec["agent"]["algorithm"]], Planner)
        return 0 if plans else self.spec["episodes"] or 0

    @property
    def is_deep(self) -> bool:
        return bool(self.spec["agent"]["algorithm"] == "dqn")


@dataclass(frozen=True)
class Plan:
    variants: list[str]
    axes: list[Axis]
    cases: list[Case]
    split_error: bool = False

    @property
    def seeds(self) -> int:
        return sum(len(case.seeds) for case in self.cases)


def _setting_of(axis: str) -> Setting:
    name = axis.rpartition(".")[2]
    if name == "algorithm":
        raise SpecError(f"axes.{axis}", "Methods cannot be an axis.", "Make each one a variant.")
    if name not in SETTINGS:
        cause = f"There is no setting {quote(name)}."
        raise SpecError(f"axes.{quote(axis)[1:-1]}", cause, suggest(name, SETTINGS))
    return SETTINGS[name]


def _refuse(field: str, size: str, count: float, limit: int, fix: str) -> None:
    if count > limit:
        cause = f"{size} {count:,.0f}, and a sweep holds at most {limit:,}."
        raise SpecError(field, cause, fix)


def _check_size(cases: Sequence[Case], scale: float) -> None:
    """`scale` is how many cases each of these stands for."""
    fix = "Use fewer seeds, variants or axis values."
    seeds = [len(case.seeds) for case in cases]
    episodes = [len(case.seeds) * case.most_episodes for case in cases]
    _refuse("seeds", "Its seeds add up to", scale * sum(seeds), limits.SWEEP_SEEDS, fix)
    _refuse("episodes", "Its episodes add up to", scale * sum(episodes), limits.EPISODES, fix)
    if (most := max(episodes, default=0)) > limits.CASE_EPISODES:
        cause = f"A case has {most:,} episodes in all, and holds at most {limits.CASE_EPISODES:,}."
        raise SpecError("episodes", cause, "Use fewer seeds or episodes.")
    size = scale * sum(len(orjson.dumps(case.spec)) for case in cases)
    _refuse(
        "base",
        "The bytes of its specs add up to",
        size,
        limits.SWEEP_BYTES,
        "Use a smaller world, or fewer cases.",
    )


def _check_split(problem: AnyProblem) -> None:
    agent = problem.spec.agent
    if not isinstance(problem, Problem) or agent.algorithm == "dqn" or isinstance(agent, Planner):
        cause = f"The error of {agent.title} cannot be split."
        raise SpecError("split_error", cause, "Use a table or features, in a finite world.")
    if not problem.spec.episodes:
        cause = "The error is split by episode, and this sweep's budget is in steps."
        raise SpecError("split_error", cause, "Give a number of episodes.")


def _listed(given: Any) -> Any:
    """Python callers may write an axis as a range or an array."""
    axes = given.get("axes") if isinstance(given, dict) else None
    if not isinstance(axes, dict):
        return given
    is_sequence = range | np.ndarray
    return given | {
        "axes": {
            n: np.array(v).tolist() if isinstance(v, is_sequence) else v for n, v in axes.items()
        }
    }


def _axes_of(sweep: SweepSpec) -> list[Axis]:
    settings = [_setting_of(name) for name in sweep.axes]
    if len({setting.name for setting in settings}) < len(settings):
        raise SpecError("axes", "Two axes vary the same setting.", "Remove one of them.")
    return [
        Axis(name=setting.name, label=setting.label, symbol=setting.symbol, values=values)
        for setting, values in zip(settings, sweep.axes.values(), strict=True)
    ]


def _check_names(variants: list[Fields]) -> None:
    for index, variant in enumerate(variants):
        name = variant.get("name")
        if name is not None and not (isinstance(name, str) and len(name) <= 200):
            cause = f"{quote(name)} cannot be a name."
            raise SpecError(f"variants.{index}.name", cause, "Use text of up to 200 characters.")


def plan_sweep(given: object) -> Plan:
    """Raise a `SpecError` if any case cannot be run, or if the whole is too large."""
    sweep = SweepSpec.parse(_listed(given))
    variants, axes = sweep.variants or [{}], _axes_of(sweep)
    _check_names(variants)
    shape = [len(variants), *(len(axis.values) for axis in axes)]
    size = f"{' × '.join(f'{n:,}' for n in shape)} cases make"
    _refuse("axes", size, math.prod(shape), limits.CASES, "Use fewer variants or axis values.")

    patches = [{name: v for name, v in each.items() if name != "name"} for each in variants]
    requests = [patched(sweep.base, patch) for patch in patches]
    methods = [ALGORITHMS.get(str(agent_of(each).get("algorithm"))) for each in requests]
    known = {name for method in methods if method for name in method.fields()}

    def problem_at(variant: int, *places: int) -> tuple[Fields, AnyProblem]:
        request = requests[variant]
        for axis, place in zip(axes, places, strict=True):
            request = patched(
                request, axis_patch(axis.name, axis.values[place], request.get("env"))
            )
        request = fitted(request, patches[variant], known)
        try:
            problem = prepare_run(request)
        except SpecError as error:
            raise _placed(error, axes, patches[variant], variant) from None
        if sweep.split_error:
            _check_split(problem)
        return request, problem

    firsts = [problem_at(variant, *[0] * len(axes)) for variant in range(len(variants))]
    names = variant_names(variants, [each.spec.agent for _, each in firsts], {a.name for a in axes})

    def case_at(place: Sequence[int]) -> Case:
        request, problem = problem_at(*place) if any(place[1:]) else firsts[place[0]]
        values = [
            setting_text(axis.name, axis.values[at])
            for axis, at in zip(axes, place[1:], strict=True)
        ]
        label = ", ".join([names[place[0]]] * (len(names) > 1 or not axes) + values)
        spec = problem.spec.model_dump()
        return Case(label, list(place), request, spec, seed_cost(problem), batch_limit(problem))

    # Unless an axis sets the size, the first cases tell it, and a refusal need not wait for all.
    if not {axis.name for axis in axes} & {"episodes", "steps", "seeds"}:
        _check_size(
            [case_at([at, *[0] * len(axes)]) for at in range(len(names))], math.prod(shape[1:])
        )
    cases = [case_at(place) for place in product(*map(range, shape))]
    _check_size(cases, 1)
    return Plan(names, axes, cases, sweep.split_error)


def _placed(error: SpecError, axes: list[Axis], patch: Fields, variant: int) -> SpecError:
    """Name the part of the sweep that the faulty setting came from."""
    parts = error.field.split(".")
    for axis in axes:
        if axis.name in parts:
            return SpecError(f"axes.{axis.name}", error.cause, error.fix)
    is_own = parts[-1] in flat(patch) or (parts[-1] == "algorithm" and patch)
    return error.inside(f"variants.{variant}" if is_own else "base")
