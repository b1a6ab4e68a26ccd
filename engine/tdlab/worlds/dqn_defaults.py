"""DQN's defaults for each kind of world. The learning benchmark checks that they learn."""

from dataclasses import replace
from typing import NamedTuple

from tdlab.worlds.defaults import Defaults
from tdlab.worlds.world import World


class Ramp(NamedTuple):
    """A straight line over a share of the budget."""

    start: float
    end: float
    share: float = 1.0

    def over(self, steps: int) -> str:
        return f"{self.start:g} to {self.end:g} over {max(1, round(steps * self.share))} steps"


_USUAL = {"alpha": Ramp(1e-3, 0), "epsilon": Ramp(1, 0.05, 0.2)}

OTHER = Defaults(steps=200_000, dqn=_USUAL | {"hidden": [128, 128], "target_interval": 500})
CART_POLE = Defaults(steps=50_000, time_limit=500, dqn=_USUAL)
MOUNTAIN_CAR = Defaults(steps=100_000, time_limit=200, dqn=_USUAL)
ACROBOT = Defaults(steps=60_000, time_limit=500, dqn=_USUAL)
CATCH = Defaults(
    gamma=0.95,
    steps=20_000,
    time_limit=100,
    dqn=_USUAL | {"hidden": [64], "batch_size": 32, "buffer_size": 10_000},
)
ATARI = Defaults(
    steps=1_000_000,
    time_limit=27_000,
    dqn={
        "alpha": 1e-4,
        "epsilon": Ramp(1, 0.01, 0.1),
        "hidden": [512],
        "batch_size": 32,
        "buffer_size": 100_000,
        "warmup_steps": 10_000,
        "train_every": 4,
        "target_interval": 1000,
        "loss": "huber",
        "clip_rewards": True,
    },
)


def for_finite_world(world: World, tabular: Defaults) -> Defaults:
    """The same problem as for tables, with a budget that grows with the number of states."""
    states = int(world.occupiable.sum())
    steps = min(max(20_000, 1000 * states), 300_000)
    dqn = _USUAL | {"epsilon": Ramp(1, 0.1, 0.5), "target_interval": 100}
    return replace(tabular, episodes=None, steps=steps, dqn=dqn)
