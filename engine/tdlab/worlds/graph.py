"""Compiles an MDP that is written out as transitions."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from tdlab.spec.mdp import Mdp
from tdlab.worlds.pictures import GraphPicture, Picture, StateTable, TablesPicture
from tdlab.worlds.world import World, world_from_table

# Past this many arrows a graph is a tangle, and the states are shown as a table.
_MOST_ARROWS = 60
_TABLE_WIDTH = 10


def _as_table(n_states: int) -> Picture:
    width = max(_TABLE_WIDTH, _TABLE_WIDTH * round(math.sqrt(n_states) / _TABLE_WIDTH))
    rows, columns = list(map(str, range(0, n_states, width))), [f"+{n}" for n in range(width)]
    table = StateTable(title="States", first=0, count=n_states, rows=rows, columns=columns)
    return TablesPicture(tables=[table], axes="in the order in which they were written")


def mdp_world(mdp: Mdp) -> World:
    states, actions = mdp.states, mdp.actions
    number = {name: state for state, name in enumerate(states)}
    ends = {number[name] for name in mdp.terminals}
    totals = defaultdict[tuple[str, str], float](float)
    for each in mdp.transitions:
        totals[each.from_, each.action] += each.probability
    table: dict[int, dict[int, list[tuple[float, ...]]]] = defaultdict(lambda: defaultdict(list))
    for each in mdp.transitions:
        chance, to = each.probability / totals[each.from_, each.action], number[each.to]
        outcome = chance, to, each.reward, to in ends, each.noise
        table[number[each.from_]][actions.index(each.action)].append(outcome)
    # A terminal that nothing leads to is a terminal all the same.
    table |= {end: {0: [(1, end, 0, True)]} for end in sorted(ends)}
    starts = sorted({number[name] for name in mdp.start}) or [0]
    start = np.isin(np.arange(len(states)), starts) / len(starts)
    world = world_from_table(table, start, states, actions, _as_table(len(states)))
    if len(mdp.transitions) > _MOST_ARROWS:
        return world
    arrows = [
        each
        for state in np.flatnonzero(world.playable).tolist()
        for each in world.outcomes_of(state)
    ]
    return replace(
        world, picture=GraphPicture(starts=starts, terminals=sorted(ends), outcomes=arrows)
    )
