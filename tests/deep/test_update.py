"""DQN against a plain `torch.nn` twin that is fed the same minibatches."""

import copy

import pytest
import torch
from torch.nn import functional

from scripts.policies import sequential
from tdlab.deep.stage import Moves
from tdlab.deep.update import POP_ART_RATE
from tests.helpers import learner_for, maze, spec

GAMMA, ALPHA = 0.9, 0.01
SWITCHES = {
    "usual": {},
    "no target": {"target_network": False},
    "no replay": {"replay": False},
    "neither": {"replay": False, "target_network": False},
    "slow": {"tau": 0.1},
    "huber": {"loss": "huber"},
    "clipped": {"clip_rewards": True},
    "pop-art": {"normalise_targets": True},
    "pop-art, no target": {"normalise_targets": True, "target_network": False},
    "double": {"double": True},
    "sgd": {"optimiser": "sgd"},
    "sgd, huber": {"optimiser": "sgd", "loss": "huber"},
    "linear": {"hidden": []},
    "deep": {"hidden": [5, 7, 3]},
    "coordinates": {"encoding": "coordinates"},
    "seldom": {"train_every": 2},
}


def state_dict(networks, seed):
    tensors = (tensor[seed].cpu() for tensor in networks.tensors)
    return {
        name: tensor[:, 0] if "bias" in name else tensor
        for name, tensor in zip(networks.names, tensors, strict=True)
    }


class Twin:
    def __init__(self, agent, weights, strides):
        self.agent, self.online = agent, sequential(weights, strides).double()
        self.target = copy.deepcopy(self.online) if agent.target_network else self.online
        kind = torch.optim.Adam if agent.optimiser == "adam" else torch.optim.SGD
        self.optimiser = kind(self.online.parameters(), lr=agent.alpha)
        self.mean, self.square, self.spread = 0.0, 1.0, 1.0

    def update(self, s, a, r, s_next, terminated):
        agent = self.agent
        with torch.no_grad():
            chooser = self.online if agent.double else self.target
            worth = self.target(s_next)[range(len(a)), chooser(s_next).argmax(dim=1)]
            reward = r.clamp(-1, 1) if agent.clip_rewards else r
            y = reward + GAMMA * (1 - terminated) * (worth * self.spread + self.mean)
            if agent.normalise_targets:
                self.pop_art(y)
        measure = functional.huber_loss if agent.loss == "huber" else functional.mse_loss
        loss = measure(self.online(s)[range(len(a)), a], (y - self.mean) / self.spread)
        self.optimiser.zero_grad()
        loss.backward()
        self.optimiser.step()
        return loss.item()

    def pop_art(self, y):
        mean = self.mean + POP_ART_RATE * (y.mean().item() - self.mean)
        self.square += POP_ART_RATE * (y.square().mean().item() - self.square)
        spread = (self.square - mean**2) ** 0.5
        for last in {self.online[-1], self.target[-1]}:
            last.weight *= self.spread / spread
            last.bias.copy_((last.bias * self.spread + self.mean - mean) / spread)
        self.mean, self.spread = mean, spread

    @torch.no_grad()
    def follow(self, share):
        for slow, fast in zip(self.target.parameters(), self.online.parameters(), strict=True):
            slow.copy_((1 - share) * slow + share * fast)


def follow_along(request, steps, strides=(1,), tolerance=2e-5):
    """Step the second of two seeds beside a twin, comparing weights and logged losses."""
    learner = learner_for(request | {"seeds": 2, "gamma": GAMMA})
    trainer = learner.method.trainer
    agent, updater = trainer.agent, trainer.updater
    twin, moves, losses = Twin(agent, state_dict(updater.online, 1), strides), [], []
    for step in range(1, steps + 1):
        logged = learner.advance(1)
        moves.append(trainer.actor.stage.rows[1, 0].tolist())
        if not agent.replay or (step >= agent.warmup_steps and step % agent.train_every == 0):
            remembered = moves[-(agent.buffer_size if agent.replay else 1) :]
            assert all(row in remembered for row in updater.batch[1].tolist())
            batch = Moves.of(updater.batch)
            s, s_next = (trainer.actor.inputs(o)[1].cpu().double() for o in batch[:2])
            a, r, terminated = (column[1].cpu().double() for column in batch[2:5])
            losses.append(twin.update(s, a.long(), r, s_next, terminated))
        if agent.tau or step % agent.target_interval == 0:
            twin.follow(agent.tau or 1)
        for ours, theirs in ((updater.online, twin.online), (updater.target, twin.target)):
            expected = dict(theirs.state_dict())
            torch.testing.assert_close(
                state_dict(ours, 1), expected, rtol=0, atol=tolerance, check_dtype=False
            )
        for loss in logged["loss"][logged["seed"] == 1]:
            mean = sum(losses) / len(losses) if losses else float("nan")
            assert loss == pytest.approx(mean, rel=1e-3, nan_ok=True)
            losses = []
    return moves


@pytest.mark.parametrize("switches", SWITCHES.values(), ids=SWITCHES)
def test_each_switch_matches_plain_torch(switches, device):
    env = maze(rows=["SG", ".P"], rewards={"G": 4, "P": -3})
    sizes = {"hidden": [8, 6], "batch_size": 5, "buffer_size": 9, "warmup_steps": 2}
    agent = (
        sizes
        | {
            "alpha": ALPHA,
            "epsilon": 1,
            "target_interval": 3,
            "double": False,
            "train_every": 1,
            "device": device,
        }
        | switches
    )
    moves = follow_along(spec(env, "dqn", **agent, max_episode_steps=2), steps=30)
    assert {tuple(move[-2:]) for move in moves} == {(0, 0), (1, 0), (0, 1)}


def test_convolutions_match_plain_torch(device):
    agent = {
        "optimiser": "sgd",
        "alpha": ALPHA,
        "warmup_steps": 3,
        "batch_size": 4,
        "device": device,
    }
    assert len(follow_along(spec("catch", "dqn", **agent, target_interval=5), steps=20)) == 20


def test_the_nature_network_matches_plain_torch(device):
    agent = {
        "optimiser": "sgd",
        "alpha": ALPHA,
        "warmup_steps": 1,
        "batch_size": 2,
        "device": device,
    }
    request = spec("ALE/Pong-v5", "dqn", **agent, buffer_size=20, train_every=1)
    follow_along(request, steps=3, strides=(4, 2, 1))
    shapes = [w.shape[1:] for w in learner_for(request).describe().weights("online").values()]
    assert shapes[::2] == [(32, 4, 8, 8), (64, 32, 4, 4), (64, 64, 3, 3), (512, 3136), (6, 512)]
