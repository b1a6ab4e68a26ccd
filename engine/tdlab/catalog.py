"""Describes the worlds, algorithms and settings, so that no form has to know them by name."""

from functools import cache
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from tdlab.problem import steps_without_model
from tdlab.spec.agent import Agent
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.base import Model
from tdlab.spec.dqn import Dqn
from tdlab.spec.features import FEATURES
from tdlab.spec.requests import RunSpec
from tdlab.worlds.catalogue import CATALOGUE, offered, open_world
from tdlab.worlds.entry import Entry
from tdlab.worlds.features import space_of
from tdlab.worlds.hosts import is_hosted
from tdlab.worlds.pictures import Shape

Kind = Literal["number", "integer", "schedule", "switch", "choice", "other"]


class Setting(Shape):
    name: str
    label: str
    symbol: str
    help: str
    kind: Kind
    minimum: float | None
    maximum: float | None
    choices: list[str]
    optional: bool
    """Whether it can have no value at all."""
    slider: list[float] | None
    """Low, high and step."""
    in_view: bool
    """Whether it is among the few that matter most."""
    live: bool
    """Whether it can be changed in the middle of a run."""


class WorldInfo(Shape):
    id: str
    title: str
    summary: str
    group: str
    settings: list[Setting]
    algorithms: list[str]
    """Those that can learn in it."""
    features: list[str]
    """The kinds that it can take without more being written."""
    is_slow: bool
    """Whether Gymnasium makes its moves, hundreds of times as slowly as the engine would."""
    defaults: dict[str, Any]
    """The value of each option that is not given."""


class AlgorithmInfo(Shape):
    id: str
    title: str
    summary: str
    group: str
    watch_speed: float | None
    variants: dict[str, dict[str, Any]]
    """Settings that turn it into a method with a name of its own, by that name."""
    settings: list[Setting]


class FeatureKind(Shape):
    id: str
    title: str
    settings: list[Setting]


class Catalog(Shape):
    worlds: list[WorldInfo]
    algorithms: list[AlgorithmInfo]
    features: list[FeatureKind]
    settings: list[Setting]
    """The settings of every run."""


_KINDS: dict[object, Kind] = {
    float: "number",
    int: "integer",
    int | None: "integer",
    float | str: "schedule",
    bool: "switch",
}


def _words(form: object) -> list[str]:
    if get_origin(form) is Literal:
        return list(get_args(form))
    return [word for part in get_args(form) for word in _words(part)]


def _setting(name: str, field: FieldInfo, declared: dict[str, Any]) -> Setting:
    choices = (
        [kind for kind in FEATURES if kind != "matrix"]
        if name == "features"
        else _words(field.annotation)
    )

    def bound(kind: str) -> float | None:
        return next((getattr(rule, kind) for rule in field.metadata if hasattr(rule, kind)), None)

    return Setting(
        name=name,
        label=field.title or name,
        symbol=declared["x-symbol"],
        help=field.description or "",
        kind="choice" if choices else _KINDS.get(field.annotation, "other"),
        minimum=bound("ge"),
        maximum=bound("le"),
        choices=choices,
        optional=field.default is None,
        slider=declared["x-slider"],
        in_view=declared["x-in-view"],
        live=declared["x-live"],
    )


@cache
def settings_of(model: type[Model]) -> list[Setting]:
    return [
        _setting(name, field, field.json_schema_extra)
        for name, field in model.fields().items()
        if isinstance(field.json_schema_extra, dict)
    ]


RUN_SETTINGS = {setting.name: setting for setting in settings_of(RunSpec)}
_DECLARED = [setting for agent in ALGORITHMS.values() for setting in settings_of(agent)]
# Where methods word a setting differently, the first of them speaks for all.
AGENT_SETTINGS = {s.name: s for s in (*_DECLARED, *reversed(_DECLARED))}
WORLD_OPTIONS = {
    s.name: s for world in CATALOGUE.values() for s in settings_of(type(world.options))
}
FEATURE_SETTINGS = {s.name: s for kind in FEATURES.values() for s in settings_of(kind)}
# No two of these share a name, so a name alone says where a setting goes.
SETTINGS = RUN_SETTINGS | AGENT_SETTINGS | FEATURE_SETTINGS | WORLD_OPTIONS


def _can_learn(agent: type[Agent], entry: Entry) -> bool:
    if agent is Dqn:
        return not entry.has_gaps
    return entry.is_finite or bool(entry.defaults.with_features and steps_without_model(agent))


def _has_numbers(entry: Entry) -> bool:
    """Whether its states are anything but images."""
    return entry.is_finite or entry.defaults.with_features is not None


def _feature_kinds(name: str, entry: Entry) -> list[str]:
    if not _has_numbers(entry):
        return []
    world, defaults = open_world(name)
    return [kind for kind in space_of(world).kinds if kind != "matrix" or defaults.features]


def spellings(word: str) -> list[str]:
    """A word in lower case, and how a spec writes what the page shows with that word."""
    titles = {name: entry.title for name, entry in CATALOGUE.items()}
    titles |= {name: agent.title for name, agent in ALGORITHMS.items()}
    names = [name for name, title in titles.items() if word in title.casefold().split()]
    names += [name for name, setting in SETTINGS.items() if setting.symbol == word]
    return [word, *(f'"{name.casefold()}"' for name in names)]


def catalog() -> Catalog:
    return Catalog(
        worlds=[
            WorldInfo(
                id=name,
                title=entry.title,
                summary=entry.summary,
                group=entry.group,
                settings=settings_of(type(entry.options)),
                algorithms=[name for name, agent in ALGORITHMS.items() if _can_learn(agent, entry)],
                is_slow=not _has_numbers(entry) or is_hosted(open_world(name)[0]),
                features=_feature_kinds(name, entry),
                defaults=entry.options.model_dump(),
            )
            for name, entry in offered().items()
        ],
        algorithms=[
            AlgorithmInfo(
                id=name,
                title=agent.title,
                summary=agent.summary,
                group=agent.group,
                watch_speed=agent.watch_speed,
                variants=agent.variants,
                settings=settings_of(agent),
            )
            for name, agent in ALGORITHMS.items()
        ],
        features=[
            FeatureKind(id=name, title=kind.title, settings=settings_of(kind))
            for name, kind in FEATURES.items()
        ],
        settings=settings_of(RunSpec),
    )
