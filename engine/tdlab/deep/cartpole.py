"""CartPole-v1 in torch (Barto, Sutton and Anderson, 1983), with Gymnasium's constants."""

import math

import torch
from torch import Tensor

from tdlab.deep.stage import DeviceStage, Setting

_GRAVITY, _POLE_MASS, _TOTAL_MASS, _HALF_LENGTH, _FORCE, _TICK = 9.8, 0.1, 1.1, 0.5, 10.0, 0.02
_LEVER = _POLE_MASS * _HALF_LENGTH / _TOTAL_MASS


class CartPole(DeviceStage):
    draws = 4

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting, width=4)
        self._pushes = self.constant(-_FORCE / _TOTAL_MASS), self.constant(_FORCE / _TOTAL_MASS)
        self._inertia = self.constant(_HALF_LENGTH * 4 / 3 / _GRAVITY)
        self._bounds = self.constant([2.4, math.inf, math.radians(12), math.inf])
        self._lowest_start = self.constant(-0.05)

    def start(self) -> None:
        super().start()
        self.moves.reward.fill_(1)

    def _first_observation(self) -> Tensor:
        return torch.add(self._lowest_start, self.luck, alpha=0.1)

    def _move(self) -> Tensor:
        """With t = (F + m l θ̇² sin θ) / M, one Euler step of

        θ̈ = (g sin θ − t cos θ) / (l (4/3 − m cos² θ / M))    ẍ = t − m l θ̈ cos θ / M
        """
        velocity, angle, spin = (self.observation[..., column] for column in (1, 2, 3))
        sin, cos = angle.sin(), angle.cos()
        t = torch.lerp(*self._pushes, self.moves.action).addcmul_(spin * spin, sin, value=_LEVER)
        inertia = self._inertia.addcmul(cos, cos, value=-_LEVER / _GRAVITY)
        turn = sin.addcmul(cos, t, value=-1 / _GRAVITY) / inertia
        rates = torch.stack([velocity, t.addcmul(turn, cos, value=-_LEVER), spin, turn], dim=-1)
        torch.add(self.observation, rates, alpha=_TICK, out=self.moves.after)
        return (self.moves.after.abs() > self._bounds).any(dim=-1)
