"""Gymnasium's finite environments, compiled from their own `P` tables."""

from typing import Any, Literal

from pydantic import field_validator

from tdlab.errors import SpecError
from tdlab.spec.base import Model, setting
from tdlab.worlds.grid import cell_names
from tdlab.worlds.pictures import GridPicture, TaxiPicture
from tdlab.worlds.world import World, world_from_table


class LakeOptions(Model):
    map_name: Literal["4x4", "8x8"] = setting("map", "Which lake to cross.", default="4x4")
    is_slippery: bool = setting("slippery", "Whether moves can go sideways.", default=True)
    success_rate: float = setting(
        "success rate", "The chance that a slippery move goes ahead.", default=1 / 3, ge=0, le=1
    )


class CliffOptions(Model):
    is_slippery: bool = setting("slippery", "Whether moves can go sideways.", default=False)


class TaxiOptions(Model):
    is_rainy: bool = setting("rainy", "Whether the taxi can skid sideways.", default=False)
    rainy_probability: float = setting(
        "grip in rain", "The chance that a move in the rain goes ahead.", default=0.8, ge=0, le=1
    )
    fickle_passenger: bool = False

    @field_validator("fickle_passenger")
    @classmethod
    def _refuse_fickle(cls, fickle: bool) -> bool:
        if fickle:
            cause = (
                "A fickle passenger is not in Taxi's transition table, so runs and exact "
                "values made from that table would be wrong."
            )
            raise SpecError("", cause, "Leave this option out.")
        return fickle


def _make(gym_id: str, options: Model) -> Any:
    import gymnasium  # Only these worlds should wait for it.

    return gymnasium.make(gym_id, **options.model_dump()).unwrapped


def _grid(env: Any, picture: GridPicture, actions: list[str]) -> World:
    names = cell_names(*picture.shape)
    return world_from_table(env.P, env.initial_state_distrib, names, actions, picture)


def frozen_lake(gym_id: str, options: LakeOptions) -> World:
    env = _make(gym_id, options)
    rows = [row.tobytes().decode() for row in env.desc]
    picture = GridPicture(
        rows=[row.translate(str.maketrans("FHG", ".TT")) for row in rows],
        payouts={s: float(cell == "G") for s, cell in enumerate("".join(rows)) if cell in "HG"},
        dead_end="hole",
    )
    return _grid(env, picture, ["left", "down", "right", "up"])


def cliff_walking(gym_id: str, options: CliffOptions) -> World:
    picture = GridPicture(
        rows=[*["." * 12] * 3, "S" + "C" * 10 + "T"],
        payouts={**dict.fromkeys(range(37, 47), -100.0), 47: 0.0},
    )
    return _grid(_make(gym_id, options), picture, ["up", "right", "down", "left"])


def taxi(gym_id: str, options: TaxiOptions) -> World:
    env = _make(gym_id, options)
    size, letters = env.max_row + 1, "RGYB"
    picture = TaxiPicture(
        size=size,
        stands={
            letter: row * size + column
            for letter, (row, column) in zip(letters, env.locs, strict=True)
        },
        fences=[
            row * size + column
            for row in range(size)
            for column in range(size - 1)
            if env.desc[row + 1, 2 * column + 2] == b"|"
        ],
    )
    cells, places = cell_names(size, size), [*letters, "aboard"]
    names = [
        f"{cells[row * size + column]} {places[passenger]} to {letters[destination]}"
        for row, column, passenger, destination in map(env.decode, range(len(env.P)))
    ]
    actions = ["down", "up", "right", "left", "pick up", "drop off"]
    return world_from_table(env.P, env.initial_state_distrib, names, actions, picture)
