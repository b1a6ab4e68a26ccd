"""Worlds that have no table of outcomes, and can only be stepped."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

from tdlab.errors import SpecError, quote, suggest
from tdlab.worlds.pictures import Dimension, SimulatedPicture

# How many frames of an image the network sees at once.
STACK = 4


@dataclass(frozen=True, eq=False)
class Simulator:
    # Makes a Gymnasium environment, which renders if asked to, with no time limit of its own.
    make: Callable[[bool], Any]
    # (numbers,) or (channels, rows, columns).
    shape: tuple[int, ...]
    action_names: list[str]
    picture: SimulatedPicture
    # Whether the network reads each dimension scaled from −1 to 1 over its range.
    standardised: bool = False
    shortest_episode: int = 1
    time_limit: int | None = None
    # Not 0 if an observation is a state's number, which comes one-hot.
    n_states: int = 0

    @property
    def state_names(self) -> list[str]:
        """Its table of values has one row, for what the agent sees now."""
        return ["now"]

    def frames_kept(self, moves: int, time_limit: int) -> int:
        """The frames that the latest `moves` refer to: one each, and one more each episode."""
        return moves + math.ceil(moves / min(self.shortest_episode, time_limit)) + 2 * STACK


def from_registry(gym_id: str, renders: bool, **options: Any) -> Any:
    import gymnasium  # Only these worlds should wait for it.

    if renders:
        options["render_mode"] = "rgb_array"
    return gymnasium.make(gym_id, max_episode_steps=-1, disable_env_checker=True, **options)


def _drawn(
    gym_id: str, drawing: Any, actions: list[str], ranges: dict[str, tuple[float, float]], pace: int
) -> Simulator:
    # At rest everything is 0, and so a cosine is 1.
    dimensions = [
        Dimension(name=name, low=low, high=high, rest=float(name.startswith("cos")))
        for name, (low, high) in ranges.items()
    ]
    picture = SimulatedPicture(drawing=drawing, dimensions=dimensions, pace=pace)
    make = partial(from_registry, gym_id)
    return Simulator(make, (len(ranges),), actions, picture, standardised=True)


def cart_pole() -> Simulator:
    # Gymnasium gives the two speeds no bounds; these cover what a falling pole reaches.
    ranges = {"position": (-2.4, 2.4), "speed": (-2, 2), "angle": (-0.21, 0.21), "spin": (-2, 2)}
    return _drawn("CartPole-v1", "cart-pole", ["left", "right"], ranges, pace=50)


def mountain_car() -> Simulator:
    ranges = {"position": (-1.2, 0.6), "speed": (-0.07, 0.07)}
    return _drawn("MountainCar-v0", "mountain-car", ["left", "coast", "right"], ranges, pace=30)


def acrobot() -> Simulator:
    ranges = dict.fromkeys(["cos θ₁", "sin θ₁", "cos θ₂", "sin θ₂"], (-1.0, 1.0))
    ranges |= {"spin 1": (-6, 6), "spin 2": (-12, 12)}
    return _drawn("Acrobot-v1", "acrobot", ["torque −1", "none", "torque +1"], ranges, pace=15)


def catch() -> Simulator:
    from tdlab.worlds.catch import SIDE, Catch

    def make(renders: bool) -> Catch:
        return Catch("rgb_array" if renders else None)

    picture = SimulatedPicture(drawing="image", pace=Catch.metadata["render_fps"], has_frames=True)
    actions = ["left", "stay", "right"]
    return Simulator(make, (1, SIDE, SIDE), actions, picture, shortest_episode=SIDE - 1)


def has_atari() -> bool:
    return all(map(find_spec, ("ale_py", "cv2")))


def atari(gym_id: str) -> Simulator:
    """Prepared as by Mnih et al. (2015): every fourth frame, in grey, at 84×84."""
    if not has_atari():
        fix = "Run pip install ale-py opencv-python-headless."
        raise SpecError("env", f"{quote(gym_id)} needs the Atari emulator.", fix)
    import ale_py
    import gymnasium

    ale_py.ALEInterface.setLoggerMode(ale_py.LoggerMode.Error)
    games = [name for name in gymnasium.registry if name.startswith("ALE/")]
    if gym_id not in games:
        raise SpecError("env", f"There is no game {quote(gym_id)}.", suggest(gym_id, games))

    def make(renders: bool) -> Any:
        return gymnasium.wrappers.AtariPreprocessing(from_registry(gym_id, renders, frameskip=1))

    with make(False) as env:
        actions = [name.lower() for name in env.unwrapped.get_action_meanings()]
    picture = SimulatedPicture(drawing="image", pace=15, has_frames=True)
    return Simulator(make, (1, 84, 84), actions, picture, shortest_episode=20)
