"""One DQN update for every seed (Mnih et al., 2015).

Y = R + γ max_a Q(S′, a, w⁻), held constant        loss = mean of (Y − Q(S, A, w))²
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.adam import adam

from tdlab.deep.actor import Actor
from tdlab.deep.network import Networks
from tdlab.deep.stage import Moves
from tdlab.spec.dqn import Dqn

# How quickly Pop-Art's statistics follow the targets, and the least spread that it believes.
POP_ART_RATE = 1e-3
POP_ART_FLOOR = 1e-2


class Updater:
    def __init__(self, actor: Actor, agent: Dqn, gamma: float) -> None:
        self._actor, self._agent, self._gamma = actor, agent, gamma
        self.online = online = actor.online
        seeds, device = len(online.tensors[0]), online.flat.device
        self.target = Networks(online.layers, seeds, device) if agent.target_network else online
        # The online weights before the latest update. Values of images are on no map to compare.
        self.before = online if online.layers[0].stride else Networks(online.layers, seeds, device)

        def zeros(*shape: int) -> Tensor:
            return torch.zeros(shape, device=device)

        self.step_size = zeros()
        self.batch = zeros(seeds, agent.minibatch, actor.stage.rows.shape[-1])
        # Of each sampled move: Q(S, A) before the update, Y, and what S′ counted for.
        self.terms = zeros(3, seeds, agent.minibatch)
        # The networks' outputs are (Q − mean) / spread. Without Pop-Art these stay 0 and 1.
        self.mean, self.spread = zeros(seeds, 1), zeros(seeds, 1) + 1
        moments = len(online.flat) if agent.optimiser == "adam" else 0
        self._adam = zeros(moments), zeros(moments), zeros()
        self._share = zeros() + 1 / agent.minibatch

    def tensors(self) -> dict[str, Tensor]:
        adam_state = dict(zip(("adam_mean", "adam_square", "adam_step"), self._adam, strict=True))
        statistics = {"mean": self.mean, "spread": self.spread, "step_size": self.step_size}
        weights = {"online_flat": self.online.flat, "target_flat": self.target.flat}
        weights |= {} if self.before is self.online else {"before_flat": self.before.flat}
        return weights | adam_state | statistics | {"batch": self.batch, "terms": self.terms}

    def loss(self, q: Tensor, target: Tensor, reduction: str) -> Tensor:
        measure = functional.huber_loss if self._agent.loss == "huber" else functional.mse_loss
        return measure(q, target, reduction=reduction)

    def unnormalised(self, outputs: Tensor) -> Tensor:
        return self.mean.addcmul(outputs, self.spread) if self._agent.normalise_targets else outputs

    def update(self) -> None:
        agent, moves = self._agent, Moves.of(self.batch)
        old, target, next_value = (self.terms[index] for index in range(3))

        after = self._actor.inputs(moves.after)
        if agent.double:
            favourite = self.online(after).max(dim=1, keepdim=True).indices
            worth = self.target(after).gather(1, favourite)[:, 0]
        else:
            worth = self.target(after).amax(dim=1)
        worth = self.unnormalised(worth)
        # A time limit is not termination, so only `terminated` takes the future away.
        torch.addcmul(worth, worth, moves.terminated, value=-1, out=next_value)
        reward = moves.reward.clamp(-1, 1) if agent.clip_rewards else moves.reward
        torch.add(reward, next_value, alpha=self._gamma, out=target)
        wanted = self._normalise(target) if agent.normalise_targets else target

        with torch.enable_grad():
            weights = [tensor.detach().requires_grad_() for tensor in self.online.tensors]
            values = self.online(self._actor.inputs(moves.before), weights)
            q = values.gather(1, moves.action[:, None].long())
            # Seeds share no weights, so the gradient of the sum is each seed's own.
            slopes = torch.autograd.grad(self.loss(q, wanted[:, None], "sum"), weights, self._share)
        old.copy_(self.unnormalised(q.detach()[:, 0]))
        self._descend(torch.cat([slope.flatten() for slope in slopes]))

    def _descend(self, slope: Tensor) -> None:
        if self.before is not self.online:
            self.before.flat.copy_(self.online.flat)
        if self._agent.optimiser == "sgd":
            self.online.flat.addcmul_(slope, self.step_size, value=-1)
            return
        mean, square, count = self._adam
        usual: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "weight_decay": 0.0}
        usual |= {"amsgrad": False, "maximize": False, "fused": True}
        adam([self.online.flat], [slope], [mean], [square], [], [count], lr=self.step_size, **usual)

    def _normalise(self, target: Tensor) -> Tensor:
        """Pop-Art (van Hasselt et al., 2016): follow the targets' scale, and change no value."""
        mean = self.mean.lerp(target.mean(dim=1, keepdim=True), POP_ART_RATE)
        # The running second moment minus the squared mean, in a form that does not cancel.
        kept = self.spread.square() + (self.mean - mean).square()
        variance = kept.lerp((target - mean).square().mean(dim=1, keepdim=True), POP_ART_RATE)
        spread = variance.sqrt().clamp(min=POP_ART_FLOOR)
        ratio, shift = (self.spread / spread)[..., None], ((self.mean - mean) / spread)[..., None]
        for networks in dict.fromkeys([self.online, self.target]):
            weight, bias = networks.tensors[-2:]
            weight.mul_(ratio)
            bias.mul_(ratio).add_(shift)
        self.mean.copy_(mean)
        self.spread.copy_(spread)
        return (target - mean) / spread

    def follow(self) -> None:
        """w⁻ ← (1 − τ) w⁻ + τ w, where a hard update is τ = 1."""
        self.target.flat.lerp_(self.online.flat, self._agent.tau or 1.0)
