"""Reads the files that people save and bring: a world, or a whole run."""

import json
import re
from typing import Any, Literal

from pydantic import Field

from tdlab import limits
from tdlab.errors import SpecError, not_json, quote, suggest
from tdlab.spec.base import Model, Unchecked
from tdlab.spec.envs import Env, GridEnv, MdpEnv, NamedEnv
from tdlab.spec.grid import LEGENDS, Grid
from tdlab.spec.mdp import Transition
from tdlab.spec.text import Lines, check_length, map_rows, split_cells

USUAL_LETTERS = {"rewards": {"G": 1, "P": -1}, "cliffs": {"C": -100}}
# As many spreadsheets write 0.75. One that could be thousands, such as 1,250, is refused.
_DECIMAL_COMMA = re.compile(r"^(?![-−+]?[1-9]\d{0,2},\d{3}$)([-−+]?\d+),(\d+)$")
_TYPED_HEADING = re.compile(r"^[ |]*(from|action|to)[ |]+(from|action|to)\b.*", re.I | re.M)
_RESULTS_HEADING = re.compile(r"(seed|step|case),\w+,")


class RunFile(Model):
    """All that it takes to make a run again."""

    format: Literal["tdlab run 1"]
    replay_version: int
    name: str | None = Field(default=None, min_length=1, max_length=200)
    spec: Unchecked = Field(description="With every default, its world and its interventions.")
    step: int = Field(ge=0, le=limits.STEPS, description="How far its first seed had come.")
    finished: bool = False


def spec_in(given: Any) -> Any:
    """A run file stands for its spec."""
    is_run_file = isinstance(given, dict) and "format" in given
    return RunFile.parse(given).spec if is_run_file else given


class _World(Model):
    env: Env


def decoded(content: bytes, field: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        fix = "Save it as text, CSV or JSON in UTF-8."
        raise SpecError(field, "This is not UTF-8 text.", fix) from None


def read_world(text: str, like: Grid | None = None) -> GridEnv | MdpEnv | NamedEnv:
    """Read a saved world, a map, or a table of transitions.

    A map takes what its letters mean, and its other settings, from `like`.
    """
    text = text.removeprefix("\ufeff")
    if text.lstrip().startswith("{"):
        return _from_json(text)
    if _RESULTS_HEADING.match(text):
        cause = "This is a table of results, from which no world or run can be made."
        raise SpecError("text", cause, "Open the run file instead.")
    check_length(text, "text")
    lines, _ = split_cells(_with_tabs(text), "text")
    filled = [(at, cells) for at, cells in lines if any(cells)]
    for index, (_, cells) in enumerate(filled):
        if {"from", "action", "to"} & {cell.lower() for cell in cells}:
            return MdpEnv.parse({"mdp": _transitions(filled[index:])})
    return GridEnv(grid=_grid(text, like))


def _with_tabs(text: str) -> str:
    """A table that is typed with spaces, or in Markdown, becomes one with tabs."""
    if not (heading := _TYPED_HEADING.search(text)):
        return text
    mark = "|" if "|" in heading[0] else None
    lines = ["" if set(line) <= set("|-: ") else line.strip("| ") for line in text.splitlines()]
    return "\n".join("\t".join(line.split(mark)) for line in lines)


def _from_json(text: str) -> GridEnv | MdpEnv | NamedEnv:
    try:
        given = json.loads(text)
    except json.JSONDecodeError as error:
        raise not_json("text", error) from None
    except (ValueError, RecursionError) as error:
        raise SpecError("text", f"It cannot be read: {error}.", "Save it as plain JSON.") from None
    forms = [form for form, key in (("grid", "rows"), ("mdp", "transitions")) if key in given]
    env = _World.parse(
        {"env": {forms[0]: given} if forms else spec_in(given).get("env", given)}
    ).env
    return NamedEnv(id=env) if isinstance(env, str) else env


def _grid(text: str, like: Grid | None) -> Grid:
    fields = like.model_dump() if like else {}
    taken = {letter.upper() for name in LEGENDS for letter in fields.get(name, ())}
    for legend, usual in USUAL_LETTERS.items():
        free = {letter: pays for letter, pays in usual.items() if letter not in taken}
        fields[legend] = free | fields.get(legend, {})
    rows = map_rows(text, [letter for name in LEGENDS for letter in fields.get(name, ())])
    used = set("".join(rows))
    for name in LEGENDS:
        fields[name] = {c: meaning for c, meaning in fields.get(name, {}).items() if c in used}
    wind = like.wind if like and len(like.wind) == len(rows[0]) else None
    return Grid.parse(fields | {"rows": rows, "wind": wind})


def _transitions(lines: Lines) -> dict[str, Any]:
    """A row with only a state and the word terminal, or start, makes it one."""
    (header_line, header), *rows = lines
    names, columns = [cell.lower() for cell in header], Transition.fields()
    for name in filter(None, names):
        if name not in columns or names.count(name) > 1:
            cause = f"Line {header_line} has an unknown or repeated column {quote(name)}."
            raise SpecError("text", cause, suggest(name, columns))
    mdp: dict[str, list[Any]] = {"transitions": [], "terminals": [], "start": []}
    for line, cells in rows:
        if any(cell and not "".join(names[at : at + 1]) for at, cell in enumerate(cells)):
            cause = f"Line {line} has a cell under no heading."
            raise SpecError("text", cause, "Write decimals with a point, or add the heading.")
        row = {name: cell for name, cell in zip(names, cells, strict=False) if cell}
        role = row.get("action", "").lower()
        if "from" in row and row.keys() <= {"from", "action"} and role in ("terminal", "start"):
            mdp["terminals" if role == "terminal" else "start"].append(row["from"])
            continue
        for name in row.keys() & {"probability", "reward", "noise"}:
            row[name] = _DECIMAL_COMMA.sub(r"\1.\2", row[name])
        try:
            mdp["transitions"].append(Transition.parse(row))
        except SpecError as error:
            raise SpecError(
                "text", f"Line {line}, {error.field}: {error.cause}", error.fix
            ) from None
    return mdp
