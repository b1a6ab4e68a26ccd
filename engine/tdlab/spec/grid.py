"""A world drawn as rows of letters."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from tdlab import limits
from tdlab.errors import SpecError, quote
from tdlab.spec.base import Model, setting
from tdlab.spec.tables import Reward
from tdlab.spec.text import FLOOR, START, WALL, map_rows

LEGENDS = ("rewards", "bonuses", "cliffs", "portals")

Wind = Annotated[int, Field(ge=-limits.GRID_SIDE, le=limits.GRID_SIDE)]


class GridOptions(Model):
    step_reward: Reward = setting("step reward", "What every move pays.", live=True, default=0.0)
    slip: float = setting(
        "slip",
        "The chance that a move goes sideways, split between the two sides.",
        live=True,
        default=0.0,
        ge=0,
        le=1,
    )


class Portal(Model):
    to: list[int] = Field(
        min_length=2, max_length=2, description="[column, row], as cells are named."
    )
    reward: Reward = 0.0


class Grid(GridOptions):
    rows: list[str] = setting(
        "rows",
        "The map, top row first, as a list or as one text: . is floor, # a wall and S a start.",
        min_length=1,
        max_length=limits.GRID_SIDE,
    )
    rewards: dict[str, Reward] = setting(
        "terminals",
        "Letters that end the episode, with what entering them adds to the step reward.",
        default={},
    )
    bonuses: dict[str, Reward] = setting(
        "bonuses",
        "Letters that add to the step reward of every move that ends on them. The episode goes on.",
        default={},
    )
    cliffs: dict[str, Reward] = setting(
        "cliffs",
        "Letters that send the agent back to a start, with what that pays instead of the step "
        "reward. The episode goes on.",
        default={},
    )
    wind: list[Wind] = setting(
        "wind",
        "For each column, how many cells a move that leaves it is blown upwards.",
        default=[],
    )

    portals: dict[str, Portal] = setting(
        "portals",
        'Letters from which every action leads to one cell, as {"to": [2, 1], "reward": 10}.',
        default={},
    )
    bump_reward: Reward | None = setting(
        "bump reward", "What a move that stays put pays instead of the step reward.", default=None
    )
    can_bump: bool = setting(
        "can bump", "If false, a move into a wall or the edge does not exist.", default=True
    )

    @model_validator(mode="before")
    @classmethod
    def _read_text(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        rows = given.get("rows")
        if isinstance(rows, list) and rows and all(isinstance(row, str) for row in rows):
            rows = "\n".join(rows)
        if not isinstance(rows, str):
            return given
        legends = [given[name] for name in LEGENDS if isinstance(given.get(name), Mapping)]
        letters = {letter for legend in legends for letter in legend if isinstance(letter, str)}
        return {**given, "rows": map_rows(rows, letters)}

    @model_validator(mode="after")
    def _check_map(self) -> Self:
        self._check_letters()
        width = len(self.rows[0])
        if not any(START in row for row in self.rows):
            raise SpecError("rows", "The grid has no start.", "Mark at least one cell with S.")
        if self.wind and len(self.wind) != width:
            cause = f"The grid has {width} columns, but this list has {len(self.wind)}."
            raise SpecError("wind", cause, "Give one for each column, with 0 for calm.")
        for letter, portal in self.portals.items():
            column, row = portal.to
            is_inside = 1 <= column <= width and 1 <= row <= len(self.rows)
            if not is_inside or self.rows[-row][column - 1] in (WALL, *self.cliffs):
                cause = f"Portal {quote(letter)} leads to ({column},{row}), where nobody can stand."
                fix = "Name a free cell as [column, row], counting from 1 at the bottom left."
                raise SpecError("portals", cause, fix)
        return self

    def _check_letters(self) -> None:
        taken: dict[str, str] = {}
        for field in LEGENDS:
            for letter in getattr(self, field):
                if len(letter) != 1 or letter in (FLOOR, WALL, START) or letter.isspace():
                    fix = "Use a single visible character other than '.', '#' and 'S'."
                    raise SpecError(field, f"{quote(letter)} cannot name a cell.", fix)
                if taken.setdefault(letter, field) != field:
                    cause = f"{quote(letter)} is in both {taken[letter]} and {field}."
                    raise SpecError(field, cause, "Give one of them another letter.")
