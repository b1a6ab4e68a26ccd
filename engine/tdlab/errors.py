"""The error that refuses a request, and the words that it is made of."""

import difflib
import json
import reprlib
from collections.abc import Iterable
from typing import Self

_MOST_LISTED = 24
_brief = reprlib.Repr()
_brief.maxstring = 60
_brief.maxlevel = 2


class SpecError(ValueError):
    """Something that the user asked for cannot be done. Names the field, cause and fix."""

    def __init__(self, field: str, cause: str, fix: str) -> None:
        super().__init__(field, cause, fix)
        self.field = field
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        prefix = f"{self.field}: " if self.field else ""
        return f"{prefix}{self.cause} {self.fix}"

    def inside(self, parent: str) -> Self:
        """Return the same error, with its field named from further out."""
        return type(self)(".".join(filter(None, [parent, self.field])), self.cause, self.fix)


def quote(value: object) -> str:
    """Show a user's value in a message: short, and with unprintable characters escaped."""
    return _brief.repr(value)


def not_json(field: str, error: json.JSONDecodeError) -> SpecError:
    rest = error.doc[error.pos :].strip()
    found = quote(rest.splitlines()[0][:20]) if rest else "the end of the text"
    cause = f"This is not JSON: line {error.lineno}, column {error.colno} has {found}."
    fix = "Use double quotes, close every bracket, and leave out comments and trailing commas."
    return SpecError(field, cause, fix)


def nearest(name: object, names: Iterable[str]) -> str | None:
    by_lower_case = {known.lower(): known for known in names}
    matches = difflib.get_close_matches(str(name)[:100].lower(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None


def suggest(name: object, names: Iterable[str]) -> str:
    """Word the fix for a name that is not among `names`."""
    known = list(names)
    match = nearest(name, known)
    shown = known if len(known) <= _MOST_LISTED else [*known[:_MOST_LISTED], "and more"]
    choices = f"The choices are {', '.join(shown)}."
    return f"Did you mean {match!r}? {choices}" if match else choices
