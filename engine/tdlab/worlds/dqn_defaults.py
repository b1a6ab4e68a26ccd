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


# Without Double DQN, overestimates on a grid at γ = 1 can run away.
_USUAL = {"alpha": Ramp(1e-3, 0), "epsilon": Ramp(1, 0.05, 0.2), "double": True}

OTHER = Defaults(steps=200_000, dqn=_USUAL | {"hidden": [128, 128], "target_interval": 500})
# At γ = 0.99 the values level off at 100, where the actions look alike, and about one seed in
# twenty ends on a policy that drifts off the track.
CART_POLE = Defaults(
    gamma=0.999,
    steps=100_000,
    time_limit=500,
    dqn=_USUAL | {"train_every": 2, "buffer_size": 100_000, "epsilon": Ramp(1, 0.05, 0.1)},
)
# Actions that change at random every step never rock the car out of its valley.
MOUNTAIN_CAR = Defaults(
    steps=80_000, time_limit=200, dqn=_USUAL | {"hold_steps": 20, "epsilon": Ramp(1, 0.05, 0.5)}
)
ACROBOT = Defaults(
    steps=100_000,
    time_limit=500,
    dqn=_USUAL | {"target_interval": 100, "epsilon": Ramp(1, 0.1, 0.12)},
)
CATCH = Defaults(
    gamma=0.95,
    steps=25_000,
    time_limit=100,
    dqn=_USUAL | {"hidden": [64], "batch_size": 32, "buffer_size": 10_000, "double": False},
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
    steps = min(max(100_000, 2000 * states), 500_000)
    # The far corners of a grid are seldom seen, so it explores more and remembers longer.
    exploring = {"epsilon": Ramp(1, 0.3, 0.4), "buffer_size": 100_000}
    sizes = {"hidden": [64], "batch_size": 128, "train_every": 2, "target_interval": 100}
    return replace(tabular, episodes=None, steps=steps, dqn=_USUAL | exploring | sizes)
