"""The k-armed bandit: one state, in which each pull is an episode."""

from typing import Self

import numpy as np
from pydantic import model_validator

from tdlab import limits
from tdlab.errors import SpecError
from tdlab.spec.base import Model, setting
from tdlab.spec.tables import Reward
from tdlab.worlds.pictures import BanditPicture
from tdlab.worlds.world import World, world_from_table


class BanditOptions(Model):
    arms: int = setting("arms", "How many arms it has.", default=10, ge=2, le=limits.ACTIONS)
    machine: int = setting(
        "machine",
        "Seeds the arms' mean rewards, which are drawn from a standard normal distribution.",
        live=True,
        default=0,
        ge=0,
        le=2**32 - 1,
    )
    means: tuple[Reward, ...] = setting(
        "means", "The arms' mean rewards, instead of drawing them.", live=True, default=()
    )
    noise: float = setting(
        "noise",
        "The standard deviation of a reward.",
        live=True,
        default=1.0,
        ge=0,
        le=limits.REWARD,
    )

    @model_validator(mode="after")
    def _check_means(self) -> Self:
        if len(self.means) == 1 or len(self.means) > limits.ACTIONS:
            cause = f"It lists {len(self.means):,} arms."
            raise SpecError("means", cause, f"List from 2 to {limits.ACTIONS}.")
        return self


def bandit(options: BanditOptions) -> World:
    # Unlike NumPy's newer generators, this one is promised never to change.
    drawn = np.random.RandomState(options.machine).normal(size=options.arms).round(2)
    means = list(options.means) or drawn.tolist()
    table = {0: {arm: [(1, 1, mean, True, options.noise)] for arm, mean in enumerate(means)}}
    names = [f"arm {arm + 1}" for arm in range(len(means))]
    picture = BanditPicture(means=means, noise=options.noise)
    return world_from_table(table, np.array([1.0, 0]), ["bandit", "end"], names, picture)
