"""The worlds that can be asked for by name. No other name reaches Gymnasium."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from tdlab.errors import SpecError, quote, suggest
from tdlab.spec.base import Model
from tdlab.spec.envs import Env, GridEnv, MdpEnv, NamedEnv
from tdlab.spec.grid import Grid
from tdlab.spec.mdp import Mdp
from tdlab.worlds import dqn_defaults, linear_defaults, simulator, toy_text
from tdlab.worlds.blackjack import BlackjackOptions, blackjack
from tdlab.worlds.defaults import Defaults, grid_defaults, mdp_defaults
from tdlab.worlds.entry import Entry
from tdlab.worlds.graph import mdp_world
from tdlab.worlds.grid import grid_world
from tdlab.worlds.own import own_simulator
from tdlab.worlds.simulator import Simulator
from tdlab.worlds.textbook import TEXTBOOK
from tdlab.worlds.world import World


def _gymnasium(
    gym_id: str, summary: str, build: Callable[..., World], options: Model, defaults: Defaults
) -> dict[str, Entry]:
    return {gym_id: Entry(gym_id, summary, "Gymnasium", partial(build, gym_id), options, defaults)}


def _simulated(
    title: str,
    summary: str,
    build: Callable[[], Simulator],
    dqn: Defaults,
    with_features: Defaults | None = None,
) -> Entry:
    group = "Simulations" if with_features else "Pixels"
    defaults = replace(dqn, with_features=with_features)
    return Entry(title, summary, group, lambda _: build(), Model(), defaults, is_finite=False)


def _game(gym_id: str) -> Entry:
    return _simulated(
        gym_id, "An Atari game.", partial(simulator.atari, gym_id), dqn_defaults.ATARI
    )


CATALOGUE: dict[str, Entry] = {
    **TEXTBOOK,
    **_gymnasium(
        "FrozenLake-v1",
        "Cross slippery ice without falling into a hole.",
        toy_text.frozen_lake,
        toy_text.LakeOptions(),
        Defaults(episodes=30_000, time_limit=100, epsilon=None),
    ),
    **_gymnasium(
        "FrozenLake8x8-v1",
        "The larger lake, where the goal is hard to find by chance.",
        toy_text.frozen_lake,
        toy_text.LakeOptions(map_name="8x8"),
        Defaults(episodes=150_000, time_limit=200, epsilon=None),
    ),
    **_gymnasium(
        "CliffWalking-v1",
        "Gymnasium's version of cliff walking.",
        toy_text.cliff_walking,
        toy_text.CliffOptions(),
        Defaults(episodes=500),
    ),
    **_gymnasium(
        "CliffWalkingSlippery-v1",
        "Cliff walking where two moves in three go sideways.",
        toy_text.cliff_walking,
        toy_text.CliffOptions(is_slippery=True),
        Defaults(episodes=10_000, epsilon=0.3),
    ),
    **_gymnasium(
        "Taxi-v4",
        "Fetch a passenger from one stand and deliver them to another.",
        toy_text.taxi,
        toy_text.TaxiOptions(),
        Defaults(episodes=50_000, time_limit=200),
    ),
    "Blackjack-v1": Entry(
        "Blackjack-v1",
        "Stick or hit against a dealer. Gymnasium deals every card.",
        "Gymnasium",
        blackjack,
        BlackjackOptions(),
        Defaults(gamma=1, episodes=300_000, epsilon=0.3, alpha="1/n^0.85"),
    ),
    "CartPole-v1": _simulated(
        "CartPole-v1",
        "Keep a pole upright on a cart.",
        simulator.cart_pole,
        dqn_defaults.CART_POLE,
        linear_defaults.CART_POLE,
    ),
    "MountainCar-v0": _simulated(
        "MountainCar-v0",
        "Rock a weak car out of a valley.",
        simulator.mountain_car,
        dqn_defaults.MOUNTAIN_CAR,
        linear_defaults.MOUNTAIN_CAR,
    ),
    "Acrobot-v1": _simulated(
        "Acrobot-v1",
        "Swing a two-link arm above a line.",
        simulator.acrobot,
        dqn_defaults.ACROBOT,
        linear_defaults.ACROBOT,
    ),
    "catch": _simulated(
        "Catch", "Catch a falling ball, seeing only pixels.", simulator.catch, dqn_defaults.CATCH
    ),
}
_SHOWN_GAMES = ("ALE/Pong-v5", "ALE/Breakout-v5")
_allowed: dict[str, Entry] = {}


def own_entry(name: str, source: object) -> Entry:
    world = own_simulator(source)
    usual = dqn_defaults.CATCH if world.picture.has_frames else dqn_defaults.OTHER
    defaults = replace(usual, steps=dqn_defaults.OTHER.steps, time_limit=world.time_limit or 10_000)
    with_features = None if world.picture.has_frames else linear_defaults.OTHER
    return _simulated(name, "A Gymnasium environment.", lambda: world, defaults, with_features)


def is_foreign_id(env: object) -> bool:
    """Whether this names an environment that Gymnasium could make, but the catalogue lacks."""
    if not isinstance(env, str) or _entry(env):
        return False
    import gymnasium

    return ":" in env or env in gymnasium.registry


def allow(gym_id: str) -> None:
    """Let specs in this process name an environment. It is made at once, to check it."""
    if gym_id not in CATALOGUE:
        _allowed[gym_id] = own_entry(gym_id, gym_id)


def offered() -> dict[str, Entry]:
    games = _SHOWN_GAMES if simulator.has_atari() else ()
    return CATALOGUE | {game: _game(game) for game in games} | _allowed


def _named(name: str, options: dict[str, Any], field: str) -> tuple[World | Simulator, Defaults]:
    entry = _entry(name)
    if not entry:
        fix = f"{suggest(name, offered())} The command line's --gym adds others."
        raise SpecError(field, f"There is no world {quote(name)}.", fix)
    if options and not type(entry.options).model_fields:
        raise SpecError("env.options", f"{name} has no options.", "Leave them out.")
    given = {option: value for option, value in options.items() if value is not None}
    try:
        chosen = entry.options.parse(entry.options.model_dump() | given)
    except SpecError as error:
        raise error.inside("env.options") from None
    world, plain = _build(name, chosen), _build(name, entry.options)
    if _outcome_count(world) <= _outcome_count(plain):
        return world, entry.defaults
    # Options that add noise or states make a world much slower to learn.
    return world, replace(entry.defaults, episodes=10 * (entry.defaults.episodes or 0))


def _outcome_count(world: World | Simulator) -> int:
    return len(world.outcomes.pair) if isinstance(world, World) else 0


@lru_cache(maxsize=32)
def _build(name: str, options: Model) -> World | Simulator:
    entry = _entry(name)
    assert entry
    return entry.build(options)


def _entry(name: str) -> Entry | None:
    return (
        CATALOGUE.get(name)
        or _allowed.get(name)
        or (_game(name) if name.startswith("ALE/") else None)
    )


@lru_cache(maxsize=4)
def _drawn(grid_json: str) -> tuple[World, Defaults]:
    grid = Grid.model_validate_json(grid_json)
    return grid_world(grid), grid_defaults(grid)


@lru_cache(maxsize=4)
def _written(mdp_json: str) -> tuple[World, Defaults]:
    mdp = Mdp.model_validate_json(mdp_json)
    return mdp_world(mdp), mdp_defaults(mdp)


def open_world(env: Env) -> tuple[World | Simulator, Defaults]:
    """Build the world of a spec. Equal specs share one object, so work on it can be cached."""
    if isinstance(env, GridEnv):
        return _drawn(env.grid.model_dump_json())
    if isinstance(env, MdpEnv):
        return _written(env.mdp.model_dump_json())
    if isinstance(env, NamedEnv):
        return _named(env.id, env.options, "env.id")
    return _named(env, {}, "env")
