"""Describes the worlds, algorithms and settings, so that no form has to know them by name."""

from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.base import Model
from tdlab.spec.requests import RunSpec
from tdlab.worlds.catalogue import offered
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
    slider: list[float] | None
    """Low, high and step."""
    in_view: bool
    """Whether it is always on the page."""


class WorldInfo(Shape):
    id: str
    title: str
    summary: str
    group: str
    settings: list[Setting]
    algorithms: list[str]
    """Those that can learn in it."""
    defaults: dict[str, Any]
    """The value of each option that is not given."""


class AlgorithmInfo(Shape):
    id: str
    title: str
    summary: str
    group: str
    watch_speed: float | None
    settings: list[Setting]


class Catalog(Shape):
    worlds: list[WorldInfo]
    algorithms: list[AlgorithmInfo]
    settings: list[Setting]
    """The settings of every run."""


_KINDS: dict[object, Kind] = {
    float: "number",
    int: "integer",
    int | None: "integer",
    float | str: "schedule",
    bool: "switch",
}


def _setting(name: str, field: FieldInfo, declared: dict[str, Any]) -> Setting:
    forms = [field.annotation, *get_args(field.annotation)]
    choices = [word for form in forms if get_origin(form) is Literal for word in get_args(form)]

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
        slider=declared["x-slider"],
        in_view=declared["x-in-view"],
    )


def settings_of(model: type[Model]) -> list[Setting]:
    return [
        _setting(name, field, field.json_schema_extra)
        for name, field in model.model_fields.items()
        if isinstance(field.json_schema_extra, dict)
    ]


def catalog() -> Catalog:
    return Catalog(
        worlds=[
            WorldInfo(
                id=name,
                title=entry.title,
                summary=entry.summary,
                group=entry.group,
                settings=settings_of(type(entry.options)),
                algorithms=list(ALGORITHMS) if entry.is_finite else ["dqn"],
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
                settings=settings_of(agent),
            )
            for name, agent in ALGORITHMS.items()
        ],
        settings=settings_of(RunSpec),
    )
