"""Maps and tables as people type them, or as a spreadsheet copies and saves them."""

import csv
import re
from collections.abc import Collection

from tdlab import limits
from tdlab.errors import SpecError, quote

FLOOR, WALL, START = ".", "#", "S"
_SEPARATORS = "\t;,"
# A Markdown fence, or the line in which Excel names its separator.
_WRAPPING = re.compile(r"\s*(```\w*|sep=.)\s*")

# Each line that is not blank, with its number in the text.
Lines = list[tuple[int, list[str]]]


def check_length(text: str, field: str) -> None:
    if (count := len(text.strip().splitlines())) > limits.TEXT_LINES:
        cause = f"The text has {count:,} lines."
        raise SpecError(field, cause, f"Use at most {limits.TEXT_LINES:,}.")


def split_cells(text: str, field: str, letters: Collection[str] = ()) -> tuple[Lines, bool]:
    """Return each line's cells, and whether they were separated. If not, a line is one cell.

    A character among `letters` names a cell, and so separates nothing.
    """
    lines = [
        "" if _WRAPPING.fullmatch(line) else line
        for line in text.replace("\ufeff", "").splitlines()
    ]
    separator = next(
        (mark for mark in _SEPARATORS if mark not in letters and _separates(mark, lines)), None
    )
    if not separator:
        return [(at, [line.strip()]) for at, line in enumerate(lines, 1) if line.strip()], False
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        cause = f"Line {reader.line_num} cannot be read: {error}."
        raise SpecError(field, cause, "Check its quotes.") from None
    return [(at, cells) for at, cells in rows if len(cells) > 1 or any(cells)], True


def _separates(mark: str, lines: list[str]) -> bool:
    """Tabs that only indent, or trail, the unseparated rows of a typed map separate nothing."""
    if mark == "\t" and any(len(line.strip()) > 1 for line in lines):
        return any(mark in line.strip() for line in lines)
    return any(mark in line for line in lines)


def _check_spaces(lines: list[tuple[int, str]]) -> None:
    """Spaces between cells are ignored. Spaces in place of floor must not be."""
    rows = [line for _, line in lines]
    is_spread = all(re.fullmatch(r"\S(\s\S)*", row) for row in rows)
    if is_spread or any(mark in row for row in rows for mark in (FLOOR, "…")):
        return
    for at, line in lines:
        if " " in line:
            raise SpecError("rows", f"Line {at} has a space in it.", "Write floor as a full stop.")


def _map_cells(text: str, letters: Collection[str]) -> Lines:
    lines, separated = split_cells(text, "rows", letters)
    if not separated:
        # A spreadsheet quotes a row that is alone in its cell, and editors turn ... into ….
        bare = [(at, line if '"' in letters else line.strip('"')) for at, (line,) in lines]
        _check_spaces(bare)
        return [(at, list("".join(line.replace("…", "...").split()))) for at, line in bare]
    if not any(FLOOR in cells for _, cells in lines):
        return [(at, [cell or FLOOR for cell in cells]) for at, cells in lines]
    # Where floor is written out, empty rows and columns are only the sheet around the map.
    used = {column for _, cells in lines for column, cell in enumerate(cells) if cell}
    return [(at, cells[min(used) : max(used) + 1]) for at, cells in lines if any(cells)]


def map_rows(text: str, letters: Collection[str]) -> list[str]:
    """Return one string a row, with each letter in the case in which it was declared."""
    known = {letter: letter for letter in (FLOOR, WALL, START, *letters)}
    known = {letter.swapcase(): letter for letter in known} | known
    check_length(text, "rows")
    lines = _map_cells(text, letters)
    if not lines:
        raise SpecError("rows", "The map is empty.", "Write rows such as S..G.")
    width, rows = len(lines[0][1]), []
    if max(width, len(lines)) > limits.GRID_SIDE:
        cause = f"The grid is {width:,} cells wide and {len(lines):,} high."
        raise SpecError("rows", cause, f"Use at most {limits.GRID_SIDE} columns and rows.")
    for number, (line, cells) in enumerate(lines, 1):
        place = f"Row {number}" if line == number else f"Row {number} (line {line})"
        if not known.keys() >= set(cells):
            raise _unknown_cell(place, cells, known)
        if len(cells) != width:
            cause = f"{place} is {len(cells)} wide, but row 1 is {width} wide."
            raise SpecError("rows", cause, "Make every row the same length.")
        rows.append("".join(map(known.__getitem__, cells)))
    return rows


def _unknown_cell(place: str, cells: list[str], known: dict[str, str]) -> SpecError:
    column, cell = next((at, cell) for at, cell in enumerate(cells, 1) if cell not in known)
    found = f"holds the unknown letter {quote(cell)}" if cell else "is empty"
    choices = " ".join(dict.fromkeys(known.values()))
    fix = f"Use one of {choices}, or add the letter to rewards or cliffs."
    return SpecError("rows", f"{place}, column {column} {found}.", fix)
