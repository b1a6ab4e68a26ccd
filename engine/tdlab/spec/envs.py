"""The forms in which a world may be written: by name, with options, as a grid or as an MDP."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Discriminator, Field, Tag

from tdlab.errors import SpecError, quote
from tdlab.spec.base import Model, Unchecked
from tdlab.spec.grid import Grid
from tdlab.spec.mdp import Mdp


class MdpEnv(Model):
    mdp: Mdp


class GridEnv(Model):
    grid: Grid


class NamedEnv(Model):
    @classmethod
    def _unknown_field(cls, name: object, names: list[str]) -> SpecError:
        error = super()._unknown_field(name, names)
        return SpecError(
            error.field, error.cause, f"{error.fix} A world's options go in 'options'."
        )

    id: str = Field(description="A world of the catalogue.")
    options: Unchecked = Field(default={}, description="The options that the world declares.")


def _tag(given: Any) -> str:
    if isinstance(given, str):
        return "<name>"
    fields = given if isinstance(given, Mapping) else type(given).model_fields
    return next((f"<{form}>" for form in ("grid", "mdp") if form in fields), "<options>")


def _check_form(given: Any) -> Any:
    if isinstance(given, str | GridEnv | MdpEnv | NamedEnv):
        return given
    if isinstance(given, Mapping) and given.keys() & {"id", "grid", "mdp"}:
        return given
    fix = 'Write a name such as "maze-4x3", {"id": …, "options": …}, {"grid": …} or {"mdp": …}.'
    raise SpecError("", f"{quote(given)} does not describe a world.", fix)


Env = Annotated[
    Annotated[str, Tag("<name>")]
    | Annotated[NamedEnv, Tag("<options>")]
    | Annotated[GridEnv, Tag("<grid>")]
    | Annotated[MdpEnv, Tag("<mdp>")],
    Discriminator(_tag),
    BeforeValidator(_check_form),
]
