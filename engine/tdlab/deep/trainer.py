"""DQN's loop: act, remember, update, sync. Steps run in blocks, with no wait for the device."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tdlab.arrays import Floats
from tdlab.deep.actor import Actor, agent_of
from tdlab.deep.ledger import EPSILON, LEARNS, SYNCS
from tdlab.deep.noise import EXPLORING, SAMPLING
from tdlab.deep.stage import GREEDY, LEARNING, Setting
from tdlab.deep.tracing import accelerated
from tdlab.deep.update import Updater
from tdlab.problem import AnyProblem
from tdlab.spec.schedules import parse_schedule, value_at


def _fast(tensor: Tensor) -> Any:
    """On the CPU, NumPy copies a few numbers ten times as fast as torch, in the same memory."""
    return tensor.numpy() if tensor.is_cpu else tensor


class Trainer:
    def __init__(self, problem: AnyProblem, seeds: range, device: torch.device) -> None:
        self.agent = agent = agent_of(problem)
        self.gamma = problem.spec.gamma
        setting = Setting(seeds, 2, problem.spec.max_episode_steps, agent.capacity, device)
        self.actor = actor = Actor(problem, setting)
        self.updater = Updater(actor, agent, problem.spec.gamma)
        # Steps taken, and the step from which the buffer has been filling.
        self.clock = self.origin = 0
        # By slot and seed, so that the part in use is its beginning.
        self.buffer = torch.zeros(agent.capacity, *actor.stage.rows[:, 0].shape, device=device)
        self.picks = torch.zeros(len(seeds), agent.minibatch, dtype=torch.int64, device=device)
        self._actions = len(problem.world.action_names)
        self._schedules = parse_schedule(agent.epsilon), parse_schedule(agent.alpha)

        if actor.stage.on_device:
            self._acting = [accelerated(self._choose_and_step, device)]
        else:
            self._acting = [accelerated(self._choose, device), actor.stage.step]
        self._learn = accelerated(self._sample_and_update, device)
        # Tracing ran the steps, so only now can the starting values be set.
        for tensor in self.tensors().values():
            tensor.zero_()
        self.updater.spread.fill_(1)
        actor.online.initialise(actor.noise)
        self.updater.target.flat.copy_(actor.online.flat)
        actor.start()

    def tensors(self) -> dict[str, Tensor]:
        """All that changes, apart from the buffer and the history that it refers to."""
        return self.actor.stage.tensors() | self.updater.tensors() | {"picks": self.picks}

    @property
    def filled(self) -> int:
        return min(self.clock - self.origin, self.agent.capacity)

    def _choose(self) -> None:
        self.actor.choose()
        if self.agent.normalise_targets:
            self.actor.best.copy_(self.updater.unnormalised(self.actor.best))

    def _choose_and_step(self) -> None:
        self._choose()
        self.actor.stage.step()

    def _sample_and_update(self) -> None:
        rows, batch = self.buffer.flatten(0, 1), self.updater.batch.flatten(0, 1)
        torch.index_select(rows, 0, self.picks.flatten(), out=batch)
        self.updater.update()

    def plan(self, steps: range) -> Floats:
        """For each step: ε, whether it learns, whether it is a hard sync, and the step size."""
        agent, (epsilon, alpha) = self.agent, self._schedules
        hard = agent.target_network and not agent.tau
        # Syncs count transitions, however seldom the network is trained.
        return np.array(
            [
                (
                    value_at(epsilon, step + 1, 0, step),
                    agent.learns_after(step + 1 - self.origin),
                    hard and (step + 1) % agent.target_interval == 0,
                    value_at(alpha, step + 1, 0, step),
                )
                for step in steps
            ]
        ).reshape(-1, 4)

    def exploration(self, steps: range) -> Tensor:
        """By step and seed: the draw that is compared with ε, and the draw of a random action."""
        hold = self.agent.hold_steps
        spans = range(steps[0] // hold, steps[-1] // hold + 1)
        draws = self.actor.noise.uniform(EXPLORING, spans, 2)
        return draws[
            torch.arange(steps.start, steps.stop, device=draws.device) // hold - spans.start
        ]

    def _forced_actions(self, steps: range, epsilon: Tensor) -> Tensor:
        draws = self.exploration(steps)
        forced = draws.new_full((len(steps), *self.actor.forced.shape), -1)
        random = (draws[..., 1].double() * self._actions).floor()
        forced[..., LEARNING] = torch.where(draws[..., 0] < epsilon[:, None], random, -1)
        return forced

    def sampled_slots(self, steps: range) -> Tensor:
        """By step, seed and example: where in the buffer an update after that step would read."""
        counts = torch.arange(steps.start, steps.stop, device=self.picks.device) + 1 - self.origin
        filled = counts.clamp(max=self.agent.capacity).view(-1, 1, 1)
        draws = self.actor.noise.uniform(SAMPLING, steps, self.agent.minibatch)
        return (draws.double() * filled).long()

    def _sampled_rows(self, steps: range) -> Tensor:
        seeds, slots = len(self.picks), self.sampled_slots(steps)
        return slots * seeds + torch.arange(seeds, device=slots.device)[:, None]

    def run(self, count: int) -> tuple[NDArray[np.float32], Floats]:
        """Take `count` steps, and return the ledger's facts and plan."""
        actor, updater, stage = self.actor, self.updater, self.actor.stage
        steps = range(self.clock, self.clock + count)
        plan = self.plan(steps)
        on_device = stage.constant(plan)
        outputs = stage.rows, actor.best, updater.terms, updater.spread
        records = [tensor.new_zeros(count, *tensor.shape) for tensor in outputs]
        feeds = {
            actor.forced: self._forced_actions(steps, on_device[:, EPSILON]),
            stage.luck: actor.luck(steps),
            self.picks: self._sampled_rows(steps),
            updater.step_size: on_device[:, -1],
        }
        fed = [(_fast(tensor), _fast(by_step)) for tensor, by_step in feeds.items()]
        recorded = [(_fast(t), _fast(record)) for t, record in zip(outputs, records, strict=True)]
        buffer, move = _fast(self.buffer), _fast(stage.rows[:, LEARNING])
        slow = self.agent.target_network and self.agent.tau

        for time, flags in enumerate(plan.tolist()):
            for tensor, by_step in fed:
                tensor[...] = by_step[time]
            for act in self._acting:
                act()
            buffer[(steps[time] - self.origin) % len(buffer)] = move
            if flags[LEARNS]:
                self._learn()
            if slow or flags[SYNCS]:
                updater.follow()
            for tensor, record in recorded:
                record[time] = tensor
        self.clock += count

        rows, best, terms, spread = records
        errors = terms[:, 1] - terms[:, 0]
        losses = updater.loss(errors / spread, torch.zeros_like(errors), "none")
        means = torch.stack([best[..., GREEDY], errors.abs().mean(-1), losses.mean(-1)], dim=-1)
        return torch.cat([rows[..., -3:].flatten(2), means], dim=-1).cpu().numpy(), plan
