"""The forms in which a world may be written: by name, by name with options, or as a grid."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from tdlab import limits
from tdlab.errors import SpecError, quote
from tdlab.spec.base import Model, setting

FLOOR, WALL, START = ".", "#", "S"

Reward = Annotated[float, Field(ge=-limits.REWARD, le=limits.REWARD)]
Wind = Annotated[int, Field(ge=-limits.GRID_SIDE, le=limits.GRID_SIDE)]


class GridOptions(Model):
    step_reward: Reward = setting("step reward", "What every move pays.", default=0.0)
    slip: float = setting(
        "slip",
        "The chance that a move goes sideways, split between the two sides.",
        default=0.0,
        ge=0,
        le=1,
    )


class Grid(GridOptions):
    rows: list[str] = setting(
        "rows",
        "The map, top row first: . is floor, # a wall and S a start.",
        min_length=1,
        max_length=limits.GRID_SIDE,
    )
    rewards: dict[str, Reward] = setting(
        "terminals",
        "Letters that end the episode, with what entering them adds to the step reward.",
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

    @model_validator(mode="after")
    def _check_map(self) -> Self:
        self._check_letters()
        width = len(self.rows[0])
        if width > limits.GRID_SIDE:
            fix = f"Use at most {limits.GRID_SIDE} columns."
            raise SpecError("rows", f"The grid is {width:,} cells wide.", fix)
        for number, row in enumerate(self.rows, 1):
            self._check_row(number, row, width)
        if not any(START in row for row in self.rows):
            raise SpecError("rows", "The grid has no start.", "Mark at least one cell with S.")
        if self.wind and len(self.wind) != width:
            cause = f"The grid has {width} columns, but this list has {len(self.wind)}."
            raise SpecError("wind", cause, "Give one for each column, with 0 for calm.")
        return self

    def _check_letters(self) -> None:
        for field, letters in (("rewards", self.rewards), ("cliffs", self.cliffs)):
            for letter in letters:
                if len(letter) != 1 or letter in (FLOOR, WALL, START):
                    fix = "Use a single character other than '.', '#' and 'S'."
                    raise SpecError(field, f"{quote(letter)} cannot name a cell.", fix)
        for letter in self.rewards.keys() & self.cliffs.keys():
            cause = f"{quote(letter)} is both a terminal and a cliff."
            raise SpecError("cliffs", cause, "Give one of them another letter.")

    def _check_row(self, number: int, row: str, width: int) -> None:
        if len(row) != width:
            cause = f"Row {number} is {len(row)} wide, but row 1 is {width} wide."
            raise SpecError("rows", cause, "Make every row the same length.")
        known = {FLOOR, WALL, START, *self.rewards, *self.cliffs}
        for column, letter in enumerate(row, 1):
            if letter not in known:
                cause = f"Row {number}, column {column} holds the unknown letter {quote(letter)}."
                fix = "Use '.', '#' or 'S', or add the letter to rewards or cliffs."
                raise SpecError("rows", cause, fix)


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
    options: dict[str, Any] = Field(default={}, description="The options that the world declares.")


def _tag(given: Any) -> str:
    if isinstance(given, str):
        return "<name>"
    is_grid = "grid" in given if isinstance(given, Mapping) else isinstance(given, GridEnv)
    return "<grid>" if is_grid else "<options>"


def _check_form(given: Any) -> Any:
    if isinstance(given, str | GridEnv | NamedEnv):
        return given
    if isinstance(given, Mapping) and given.keys() & {"id", "grid"}:
        return given
    fix = 'Write a name such as "maze-4x3", {"id": …, "options": …} or {"grid": {"rows": …}}.'
    raise SpecError("", f"{quote(given)} does not describe a world.", fix)


Env = Annotated[
    Annotated[str, Tag("<name>")]
    | Annotated[NamedEnv, Tag("<options>")]
    | Annotated[GridEnv, Tag("<grid>")],
    Discriminator(_tag),
    BeforeValidator(_check_form),
]
