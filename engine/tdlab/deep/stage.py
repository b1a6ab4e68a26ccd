"""Copies of a world that all move at once: for each seed, one that is learned from, and others.

Everything is read and written in place, so that a step can be traced and replayed.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tdlab.arrays import Arrays

# Each seed learns in its first lane. Its second is played greedily, to measure the policy.
LEARNING, GREEDY = 0, 1


class Moves(NamedTuple):
    """Views of the columns of a tensor of moves. A row of the replay buffer is one of these."""

    before: Tensor
    after: Tensor
    action: Tensor
    reward: Tensor
    terminated: Tensor
    truncated: Tensor

    @classmethod
    def of(cls, rows: Tensor) -> "Moves":
        width = (rows.shape[-1] - 4) // 2
        return cls(rows[..., :width], rows[..., width:-4], *(rows[..., i] for i in range(-4, 0)))


class Setting(NamedTuple):
    seeds: range
    lanes: int
    time_limit: int
    # How many of the latest moves must stay readable.
    history: int
    device: torch.device


class Stage(ABC):
    """An observation is a short row of numbers: the state itself, or where to look it up."""

    on_device = True
    # How many random numbers a step of one lane uses.
    draws = 0

    def __init__(self, setting: Setting, width: int) -> None:
        self.setting = setting
        self.observation = self.zeros(width)
        self.rows = self.zeros(2 * width + 4)
        self.moves = Moves.of(self.rows)
        self.luck = self.zeros(self.draws)

    def zeros(self, *shape: int) -> Tensor:
        seeds, lanes, *_, device = self.setting
        return torch.zeros(len(seeds), lanes, *shape, device=device)

    def constant(self, values: object, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.tensor(np.asarray(values), dtype=dtype, device=self.setting.device)

    @abstractmethod
    def start(self) -> None:
        """Begin every lane's first episode."""

    @abstractmethod
    def step(self) -> None:
        """Take `moves.action` and fill in the rest of `moves`. An episode that ends starts anew."""

    def adapt(self) -> None:  # noqa: B027
        """Go on in a world that has been edited."""

    def inputs(self, observations: Tensor) -> Tensor:
        """Turn observations, by seed and example, into what the network reads."""
        return observations

    def tensors(self) -> dict[str, Tensor]:
        return {"observation": self.observation, "rows": self.rows}

    def history(self) -> dict[str, Tensor]:
        """What the observations in a replay buffer refer to."""
        return {}

    def snapshot(self) -> Arrays:
        """Whatever else changes."""
        return {}

    def restore(self, snapshot: Arrays) -> None:  # noqa: B027
        pass


class DeviceStage(Stage):
    """A world whose dynamics are written in torch."""

    def __init__(self, setting: Setting, width: int) -> None:
        super().__init__(setting, width)
        self._age = self.zeros()
        self._one, self._limit = self.constant(1), self.constant(setting.time_limit)

    @abstractmethod
    def _first_observation(self) -> Tensor: ...

    @abstractmethod
    def _move(self) -> Tensor:
        """Write `moves.after` and `moves.reward`, and return where the episode terminated."""

    def start(self) -> None:
        self.observation.copy_(self._first_observation())
        self._age.zero_()

    def step(self) -> None:
        moves = self.moves
        moves.before.copy_(self.observation)
        terminated, out_of_time = self._move(), self._age.add_(self._one) >= self._limit
        moves.terminated.copy_(terminated)
        torch.gt(out_of_time, terminated, out=moves.truncated)
        ended = terminated | out_of_time
        self._age.masked_fill_(ended, 0)
        torch.where(ended[..., None], self._first_observation(), moves.after, out=self.observation)

    def tensors(self) -> dict[str, Tensor]:
        return super().tensors() | {"age": self._age}
