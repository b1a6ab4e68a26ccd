"""The worlds of the textbooks."""

from typing import Any

from tdlab.spec.base import Model
from tdlab.spec.grid import Grid, GridOptions
from tdlab.spec.mdp import Mdp
from tdlab.worlds import baird
from tdlab.worlds.bandit import BanditOptions, bandit
from tdlab.worlds.chain import jumping_walk, random_walk
from tdlab.worlds.defaults import Defaults
from tdlab.worlds.entry import Entry
from tdlab.worlds.graph import mdp_world
from tdlab.worlds.grid import grid_world
from tdlab.worlds.world import World


def _grid(title: str, summary: str, defaults: Defaults, **fields: Any) -> Entry:
    grid = Grid(**fields)

    def build(options: GridOptions) -> World:
        return grid_world(grid.model_copy(update=options.model_dump()))

    options = GridOptions(step_reward=grid.step_reward, slip=grid.slip)
    return Entry(title, summary, "Grids", build, options, defaults, has_gaps=not grid.can_bump)


def _maximisation_bias(_: Model) -> World:
    gambles = [
        {"from": "B", "action": f"b{number}", "to": "left end", "reward": -0.1, "noise": 1}
        for number in range(1, 11)
    ]
    ways = [
        {"from": "A", "action": a, "to": to} for a, to in (("left", "B"), ("right", "right end"))
    ]
    return mdp_world(
        Mdp.parse({"transitions": ways + gambles, "terminals": ["left end", "right end"]})
    )


_OTHER = "Chains and graphs"

TEXTBOOK: dict[str, Entry] = {
    "maze-4x3": _grid(
        "4×3 maze",
        "Russell and Norvig's maze. One move in five slips sideways, and each costs 0.04.",
        Defaults(gamma=1, episodes=5000, epsilon=0.3),
        rows=["...G", ".#.P", "S..."],
        rewards={"G": 1, "P": -1},
        step_reward=-0.04,
        slip=0.2,
    ),
    "cliff-walking": _grid(
        "Cliff walking",
        "Sutton and Barto's example 6.6. A fall costs 100 and leads back to the start.",
        Defaults(gamma=1, episodes=500),
        rows=[*["." * 12] * 3, "S" + "C" * 10 + "G"],
        rewards={"G": 0},
        cliffs={"C": -100},
        step_reward=-1,
    ),
    "windy-grid": _grid(
        "Windy grid",
        "Sutton and Barto's example 6.5. A wind blows upwards through the middle columns.",
        Defaults(gamma=1, episodes=500),
        rows=[*["." * 10] * 3, "S......G..", *["." * 10] * 3],
        rewards={"G": 0},
        wind=[0, 0, 0, 1, 1, 1, 2, 2, 1, 0],
        step_reward=-1,
    ),
    "dyna-maze": _grid(
        "Dyna maze",
        "Sutton and Barto's example 8.1. Only the goal pays, so values take long to spread.",
        Defaults(gamma=0.95, episodes=500, epsilon=None),
        rows=[".......#G", "..#....#.", "S.#....#.", "..#......", ".....#...", "........."],
        rewards={"G": 1},
    ),
    "grid-4x4": _grid(
        "4×4 grid",
        "Sutton and Barto's example 4.1. Each move costs 1 until a corner is reached.",
        Defaults(gamma=1, episodes=2000),
        rows=["GSSS", "SSSS", "SSSS", "SSSG"],
        rewards={"G": 0},
        step_reward=-1,
    ),
    "portal-grid": _grid(
        "Portal grid",
        "Sutton and Barto's example 3.5. It never ends; A and B pay, and throw the agent far.",
        Defaults(gamma=0.9, episodes=2000, time_limit=100, epsilon=None),
        rows=[".A.B.", ".....", "..S..", ".....", "....."],
        portals={"A": {"to": [2, 1], "reward": 10}, "B": {"to": [4, 3], "reward": 5}},
        bump_reward=-1,
    ),
    "discount-grid": _grid(
        "Discount grid",
        "Berkeley CS188's grid: a near exit, a far and better one, and a ledge.",
        Defaults(gamma=0.9, episodes=20_000, epsilon=None),
        rows=[".....", ".#...", ".#N#F", "S....", "PPPPP"],
        rewards={"N": 0.9, "F": 9, "P": -9},
        slip=0.2,
    ),
    "mitchell-grid": _grid(
        "Mitchell's grid",
        "Six cells with a goal worth 100. Only moves that stay on the grid exist.",
        Defaults(gamma=0.9, episodes=200, epsilon=0.5),
        rows=["S.G", "..."],
        rewards={"G": 100},
        can_bump=False,
    ),
    "random-walk-5": Entry(
        "Random walk",
        "Sutton and Barto's example 6.2. A coin moves the agent; the right end pays 1.",
        _OTHER,
        lambda _: random_walk(5),
        Model(),
        Defaults(gamma=1, episodes=500, initial_value=0.5),
    ),
    "random-walk-19": Entry(
        "Long random walk",
        "Sutton and Barto's example 7.1: 19 states, between ends that pay −1 and 1.",
        _OTHER,
        lambda _: random_walk(19, left_reward=-1),
        Model(),
        Defaults(gamma=1, episodes=500),
    ),
    "random-walk-1000": Entry(
        "1000-state walk",
        "Sutton and Barto's example 9.1. Each jump goes up to 100 states to either side.",
        _OTHER,
        lambda _: jumping_walk(),
        Model(),
        Defaults(gamma=1, episodes=20_000),
    ),
    "baird": Entry(
        "Baird's example",
        "Sutton and Barto's figure 11.1. Off-policy TD with these features diverges.",
        _OTHER,
        baird.baird,
        Model(),
        baird.DEFAULTS,
    ),
    "maximisation-bias": Entry(
        "Maximisation bias",
        "Sutton and Barto's example 6.7. Left leads to ten gambles that each lose on average.",
        _OTHER,
        _maximisation_bias,
        Model(),
        Defaults(gamma=1, episodes=300, alpha=0.1),
        has_gaps=True,
    ),
    "bandit": Entry(
        "Bandit",
        "Sutton and Barto's k-armed testbed. Each pull is an episode.",
        _OTHER,
        bandit,
        BanditOptions(),
        Defaults(gamma=1, episodes=2000, alpha="1/n"),
    ),
}
