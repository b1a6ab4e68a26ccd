"""Compiles a drawn grid into a world."""

import numpy as np

from tdlab import limits
from tdlab.arrays import Flags, Ints
from tdlab.errors import SpecError
from tdlab.spec.grid import Grid
from tdlab.spec.text import FLOOR, START, WALL
from tdlab.worlds.pictures import GridPicture, Jump
from tdlab.worlds.world import Outcomes, World

# Clockwise, so that an action's neighbours in this list are its two sides.
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def cell_names(height: int, width: int) -> list[str]:
    """Name cells (column,row), counting from 1 at the bottom left."""
    return [f"({column + 1},{height - row})" for row in range(height) for column in range(width)]


def _landings(wall: Flags, wind: list[int]) -> Ints:
    """Return where each move from each cell lands, shape (cells, 4).

    A move and the wind add up. The agent goes sideways first, then up or down, and stops
    short of a wall or the edge.
    """
    width = wall.shape[1]
    blocked = np.pad(wall, 1, constant_values=True)
    rows, columns = np.divmod(np.arange(wall.size), width)
    lift = np.array(wind or [0] * width)[columns]
    landings = []
    for down, right in MOVES.values():
        column = columns + right * ~blocked[rows + 1, columns + right + 1]
        row, drop = rows, down - lift
        for distance in range(np.abs(drop).max()):
            direction = np.sign(drop) * (np.abs(drop) > distance)
            row = row + direction * ~blocked[row + direction + 1, column + 1]
        landings.append(row * width + column)
    return np.stack(landings, axis=1)


def _jumps(grid: Grid) -> list[Jump]:
    height, width = len(grid.rows), len(grid.rows[0])
    return [
        Jump(
            letter=cell,
            state=at,
            to=(height - way.to[1]) * width + way.to[0] - 1,
            reward=way.reward,
        )
        for at, cell in enumerate("".join(grid.rows))
        if (way := grid.portals.get(cell))
    ]


def grid_world(grid: Grid) -> World:
    height, width = len(grid.rows), len(grid.rows[0])
    cells = "".join(grid.rows)
    wall, start, terminal, cliff, portal = (
        np.array([cell in letters for cell in cells])
        for letters in (WALL, START, grid.rewards, grid.cliffs, grid.portals)
    )
    payouts = grid.rewards | grid.cliffs | grid.bonuses
    payout = np.array([payouts.get(cell, 0.0) for cell in cells])
    landings = _landings(wall.reshape(height, width), grid.wind)
    jumps = _jumps(grid)

    # Each action goes ahead or to either side. A terminal only loops back to itself.
    is_sure = terminal | portal
    chances = np.where(is_sure[:, None], [1.0, 0, 0], [1 - grid.slip, *[grid.slip / 2] * 2])
    exists = (landings != np.arange(len(cells))[:, None]) | is_sure[:, None] | grid.can_bump
    exists &= ~(wall | cliff)[:, None]
    state, action, way = np.nonzero(exists[:, :, None] & (chances > 0)[:, None])
    landing = landings[state, (action + np.array([0, 1, -1])[way]) % len(MOVES)]
    bump_reward = grid.step_reward if grid.bump_reward is None else grid.bump_reward
    fare = np.where(landing == state, bump_reward, grid.step_reward) * ~cliff[landing]
    if jumps:
        through = portal[state]
        which = (np.cumsum(portal) - 1)[state[through]]
        landing[through] = np.array([jump.to for jump in jumps])[which]
        fare[through] = np.array([jump.reward for jump in jumps])[which]
    landing = np.where(terminal[state], state, landing)
    reward = np.where(terminal[state], 0.0, payout[landing] + fare)
    if not exists[start].any(axis=1).all():
        raise SpecError("env.grid", "A start has no move.", "Open a way, or let the agent bump.")

    # A fall becomes one outcome for each start.
    starts = np.flatnonzero(start)
    copies = np.where(cliff[landing], len(starts), 1)
    if copies.sum() > limits.OUTCOMES:
        cause = f"Falls to {len(starts):,} starts make {copies.sum():,} outcomes."
        raise SpecError("env.grid", cause, "Use fewer starts or fewer cliffs.")
    source = np.repeat(np.arange(len(copies)), copies)
    next_state = landing[source]
    falls = cliff[next_state]
    next_state[falls] = np.resize(starts, falls.sum())
    outcomes = Outcomes(
        (state * len(MOVES) + action)[source],
        (chances[state, way] / copies)[source],
        next_state,
        reward[source],
        terminal[next_state],
    )

    plain = dict.fromkeys([*grid.bonuses, *grid.portals], FLOOR)
    kinds = str.maketrans(
        dict.fromkeys(grid.rewards, "T") | dict.fromkeys(grid.cliffs, "C") | plain
    )
    picture = GridPicture(
        rows=[row.translate(kinds) for row in grid.rows],
        payouts={int(cell): payout[cell] for cell in np.flatnonzero(terminal | cliff)},
        wind=grid.wind,
        bonuses={at: grid.bonuses[cell] for at, cell in enumerate(cells) if cell in grid.bonuses},
        portals=jumps,
    )
    names = cell_names(height, width)
    return World(outcomes, start / start.sum(), terminal, names, list(MOVES), picture, grid=grid)
