"""Grids of any size, for tests and benchmarks."""

from typing import Any

import numpy as np


def scattered_grid(side: int, walls: float = 0.15, seed: int = 0, **fields: Any) -> dict[str, Any]:
    """Random walls, with the start at the bottom left and the goal at the top right."""
    cells = np.where(np.random.default_rng(seed).random((side, side)) < walls, "#", ".")
    cells[:3, -3:] = cells[-3:, :3] = "."
    cells[0, -1], cells[-1, 0] = "G", "S"
    rows = ["".join(row) for row in cells]
    return {
        "grid": {"rows": rows, "rewards": {"G": 1}, "step_reward": -0.04, "slip": 0.2, **fields}
    }
