"""What all spec models share: strict names, declared settings and plain errors."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationError,
    model_validator,
)
from pydantic.fields import FieldInfo
from pydantic_core import CoreSchema

from tdlab import limits
from tdlab.errors import SpecError, nearest, quote, suggest


def setting(
    label: str,
    help: str,
    *,
    symbol: str = "",
    slider: tuple[float, float, float] | None = None,
    in_view: bool = False,
    live: bool = False,
    **field: Any,
) -> Any:
    """Declare a setting once, for validation, OpenAPI, the page's form and the docs.

    A `slider` is (low, high, step). A setting `in_view` is on the page without a click, and a
    `live` one can be changed in the middle of a run.
    """
    extra: dict[str, Any] = {"x-symbol": symbol, "x-slider": list(slider) if slider else None}
    extra |= {"x-in-view": in_view, "x-live": live}
    return Field(title=label, description=help, json_schema_extra=extra, **field)


def _check_nesting(given: dict[str, Any]) -> dict[str, Any]:
    level: list[Any] = [given]
    for _ in range(limits.NESTING):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [each for items in inner for each in items if isinstance(each, dict | list)]
        if not level:
            return given
    raise SpecError("", "It is nested too deeply.", f"Use at most {limits.NESTING} levels.")


SHALLOW = AfterValidator(_check_nesting)
# Fields that are checked later, once it is known what they are laid over.
Unchecked = Annotated[dict[str, Any], SHALLOW]


def _fail_fast(schema: object) -> None:
    """Only the first fault is told, and noting a million of them would take gigabytes."""
    if isinstance(schema, dict) and schema.get("type") in ("list", "dict"):
        schema["fail_fast"] = True
    if isinstance(schema, dict | list | tuple):
        for inner in schema.values() if isinstance(schema, dict) else schema:
            _fail_fast(inner)


class Model(BaseModel):
    """Refuses unknown names, NaN and infinity. A null is the same as leaving the field out."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, frozen=True, serialize_by_alias=True
    )

    # Names that people try here, with the field that they mean.
    mistaken_names: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        _fail_fast(schema := handler(source))
        return schema

    @classmethod
    @cache
    def fields(cls) -> dict[str, FieldInfo]:
        """By the names that users write."""
        return {field.alias or name: field for name, field in cls.model_fields.items()}

    @classmethod
    def marked(cls, mark: Literal["live", "in-view"]) -> list[str]:
        return [
            name
            for name, field in cls.fields().items()
            if isinstance(field.json_schema_extra, dict) and field.json_schema_extra[f"x-{mark}"]
        ]

    @model_validator(mode="before")
    @classmethod
    def _check_fields(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        fields = cls.fields()
        for name, value in given.items():
            if name not in fields and cls.model_config["extra"] == "ignore":
                continue
            if name not in fields:
                raise cls._unknown_field(name, list(fields))
            # Pydantic would read true as the number 1.
            if isinstance(value, bool) and fields[name].annotation is not bool:
                cause = f"This is not a switch, but it is {str(value).lower()}."
                raise SpecError(name, cause, "Give it a value, or leave it out.")
        return {name: value for name, value in given.items() if value is not None}

    @classmethod
    def _unknown_field(cls, name: object, names: list[str]) -> SpecError:
        meant = cls.mistaken_names.get(nearest(name, [*names, *cls.mistaken_names]) or "")
        fix = f"Did you mean {meant}?" if meant else suggest(name, names)
        field = quote(name).strip("'\"")
        return SpecError(field, f"There is no field {quote(name)} here.", fix)

    @classmethod
    def parse(cls, given: object) -> Self:
        """Validate what a user wrote, or raise a `SpecError` for its first fault."""
        try:
            return cls.model_validate(given)
        except ValidationError as invalid:
            raise explain(invalid.errors()[0]) from None


_WORDING = {
    "missing": ("This field is required.", "Add it."),
    "greater_than": ("{input} is too small.", "Use a number above {gt}."),
    "greater_than_equal": ("{input} is too small.", "Use a number of at least {ge}."),
    "less_than_equal": ("{input} is too large.", "Use a number of at most {le}."),
    "finite_number": ("{input} is not a finite number.", "Use an ordinary number."),
    "float": ("{input} is not a number.", "Write a number, such as 0.5."),
    "int": ("{input} is not a whole number.", "Write a whole number, such as 100."),
    "bool": ("{input} is not a switch.", "Write true or false."),
    "literal_error": ("{input} is not one of the choices.", "Use {expected}."),
    "too_long": ("It has {actual_length} items.", "Use at most {max_length}."),
    "too_short": ("It has {actual_length} items.", "Use at least {min_length}."),
    "string_too_long": ("The text is too long.", "Use at most {max_length} characters."),
    "string_too_short": ("The text is empty.", "Write something."),
    "string": ("{input} is not text.", "Write it as text, in quotes."),
    "list": ("{input} is not a list.", "Write it in square brackets."),
    "dict": ("{input} is not an object.", "Write its fields in curly brackets."),
    "model": ("{input} is not an object.", "Write its fields in curly brackets."),
}


def explain(fault: Mapping[str, Any]) -> SpecError:
    """Turn one of pydantic's errors into field, cause and fix."""
    # Pydantic puts the tag of a union's branch in the path; ours are written <like this>.
    path = [str(part) for part in fault["loc"] if not str(part).startswith(("<", "["))]
    field, context, kind = ".".join(path), fault.get("ctx", {}), fault["type"]
    ours = context.get("error")
    if isinstance(ours, SpecError):
        return ours.inside(field)
    fallback = ("{input} is not allowed here.", "{message}.")
    cause, fix = _WORDING.get(kind) or _WORDING.get(kind.split("_")[0], fallback)
    words = {
        name: f"{value:,}".removesuffix(".0") if isinstance(value, int | float) else value
        for name, value in context.items()
    } | {"input": quote(fault.get("input")), "message": fault["msg"]}
    return SpecError(field, cause.format_map(words), fix.format_map(words))
