"""The random walk: a Markov reward process, so its one action is to let it move."""

from string import ascii_uppercase

import numpy as np

from tdlab.worlds.pictures import ChainPicture
from tdlab.worlds.world import Outcomes, World, world_from_table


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


def jumping_walk(length: int = 1000, reach: int = 100) -> World:
    """Example 9.1: a jump of up to `reach` states to either side, and past an end it is over."""
    jumps, states = np.r_[-reach:0, 1 : reach + 1], np.arange(length + 2)
    terminal = (states == 0) | (states == length + 1)
    origin = np.repeat(states, len(jumps))
    stays = terminal[origin]
    to = np.where(stays, origin, np.clip(origin + np.tile(jumps, len(states)), 0, length + 1))
    reward = np.where(terminal[to] & ~stays, np.sign(to - origin), 0.0)
    outcomes = Outcomes(origin, np.full(len(to), 1 / len(jumps)), to, reward, terminal[to])
    names = ["left end", *map(str, range(1, length + 1)), "right end"]
    picture = ChainPicture(start=length // 2, payouts={0: -1.0, length + 1: 1.0})
    return World(outcomes, (states == picture.start) * 1.0, terminal, names, ["jump"], picture)
