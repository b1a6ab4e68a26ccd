"""Environments that Gymnasium steps for a learner."""

from typing import Any

from tdlab.worlds.simulator import Simulator
from tdlab.worlds.world import Host, World


class SimulatorHost:
    def __init__(self, simulator: Simulator, renders: bool = False) -> None:
        self.env = simulator.make(renders)
        self._first_action = int(self.env.action_space.start)

    def reset(self, seed: int) -> Any:
        return self.env.reset(seed=seed)[0]

    def step(self, action: int) -> tuple[Any, float, bool, bool]:
        seen, reward, terminated, truncated, _ = self.env.step(self._first_action + action)
        return seen, float(reward), bool(terminated), bool(truncated)


def is_hosted(world: World | Simulator) -> bool:
    """Whether Gymnasium makes its moves, and not the kernel."""
    return bool(world.host) if isinstance(world, World) else world.picture.drawing != "mountain-car"


def host_of(world: World | Simulator) -> Host:
    if isinstance(world, Simulator):
        return SimulatorHost(world)
    assert world.host
    return world.host()


class Episode:
    """Each episode is seeded afresh, so its seed and actions are enough to restore it."""

    def __init__(self, host: Any) -> None:
        self.host = host
        self._seed: int | None = None
        self._first: Any = None
        self._actions: list[int] = []

    def step(self, action: int) -> tuple[Any, float, bool, bool]:
        self._actions.append(action)
        outcome: tuple[Any, float, bool, bool] = self.host.step(action)
        return outcome

    def follow(self, seed: int, actions: list[int]) -> Any:
        """Catch up with these actions, and return the episode's first observation."""
        if seed != self._seed or self._actions != actions[: len(self._actions)]:
            self._seed, self._first, self._actions = seed, self.host.reset(seed), []
        for action in actions[len(self._actions) :]:
            self.step(action)
        return self._first
