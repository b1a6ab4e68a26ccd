"""A finite world on the device. Its observation is the number of the state."""

import numpy as np
import torch
from torch import Tensor

from tdlab.deep.stage import DeviceStage, Setting
from tdlab.worlds.coordinates import coordinates
from tdlab.worlds.world import World


class Finite(DeviceStage):
    def __init__(self, setting: Setting, world: World, encoding: str) -> None:
        self.draws = 2 if world.noise is None else 3
        super().__init__(setting, width=1)
        pair, probability, next_state, reward, terminated = world.outcomes
        # Pair p owns the stretch from p to p + 1, so one search draws an outcome for any pair.
        before = np.cumsum(probability) - probability
        within = before - before[np.searchsorted(pair, pair)]
        self._edges = self.constant(pair + within, torch.float64)[1:]
        self._results = self.constant(np.stack([next_state, reward, terminated], axis=1))
        self._noise = None if world.noise is None else self.constant(world.noise)
        self._playable = self.constant(world.playable, torch.bool)
        self._actions = world.shape[1]
        starts = np.flatnonzero(world.start)
        self._starts = self.constant(starts[:, None])
        self._start_edges = self.constant(np.cumsum(world.start[starts])[:-1])
        self.states = self.constant(np.arange(world.shape[0]))
        self._coordinates = self.constant(coordinates(world)) if encoding == "coordinates" else None

    def _first_observation(self) -> Tensor:
        return self._starts[
            torch.bucketize(self.luck[..., 0].clone(), self._start_edges, right=True)
        ]

    def _move(self) -> Tensor:
        pair = self.moves.action.add(self.observation[..., 0], alpha=self._actions)
        outcome = torch.bucketize(pair.double() + self.luck[..., 1], self._edges, right=True)
        results = self._results[outcome]
        self.moves.after.copy_(results[..., :1])
        self.moves.reward.copy_(results[..., 1])
        if self._noise is not None:
            normal = torch.special.ndtri(self.luck[..., 2].clamp(1e-7, 1 - 1e-7))
            self.moves.reward.add_(self._noise[outcome] * normal)
        return results[..., 2].bool()

    def adapt(self) -> None:
        can_stay = self._playable[self.observation.long()]
        self.observation.copy_(torch.where(can_stay, self.observation, self._starts[0]))

    def inputs(self, observations: Tensor) -> Tensor:
        if self._coordinates is None:
            return (observations == self.states).float()
        return self._coordinates[observations[..., 0].long()]
