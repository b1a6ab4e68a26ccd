"""The random walk: a Markov reward process, so its one action is to let it move."""

from string import ascii_uppercase

import numpy as np

from tdlab.worlds.pictures import ChainPicture
from tdlab.worlds.world import World, world_from_table


def random_walk(length: int, left_reward: float = 0.0) -> World:
    """Sutton & Barto (2018), example 6.2. States 0 and `length + 1` are the terminals."""
    payouts = {0: left_reward, length + 1: 1.0}
    table = {
        state: {
            0: [(0.5, to, payouts.get(to, 0.0), to in payouts) for to in (state - 1, state + 1)]
        }
        for state in range(1, length + 1)
    }
    middle = (length + 1) // 2
    names = ["left end", *ascii_uppercase[:length], "right end"]
    picture = ChainPicture(start=middle, payouts=payouts)
    return world_from_table(table, np.eye(length + 2)[middle], names, ["step"], picture)
