"""Judges DQN's exported weights by plain `torch.nn` and Gymnasium, for tests and benchmarks."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
import torch
from torch import nn

import tdlab


def sequential(weights: Mapping[str, Any], strides: tuple[int, ...] = (1,)) -> nn.Sequential:
    """Build the network that one seed's state dict belongs to."""
    modules: list[nn.Module] = []
    for name in sorted((n for n in weights if "weight" in n), key=lambda n: int(n.split(".")[0])):
        outputs, inputs, *kernel = weights[name].shape
        if kernel:
            modules.append(nn.Conv2d(inputs, outputs, kernel[0], strides[len(modules) // 2]))
        else:
            modules += [nn.Flatten()] if modules and isinstance(modules[-2], nn.Conv2d) else []
            modules.append(nn.Linear(inputs, outputs))
        modules.append(nn.ReLU())
    network = nn.Sequential(*modules[:-1])
    network.load_state_dict({name: torch.tensor(np.asarray(w)) for name, w in weights.items()})
    return network


def networks_of(result: tdlab.Result) -> list[nn.Sequential]:
    seeds = range(len(result.seeds))
    return [sequential({name: w[seed] for name, w in result.weights.items()}) for seed in seeds]


@torch.no_grad()
def greedy_return(network: nn.Module, gym_id: str, episodes: int) -> float:
    """The mean over episodes of Gymnasium's own environment."""
    envs = gymnasium.make_vec(gym_id, episodes)
    observations, _ = envs.reset(seed=0)
    returns, playing = np.zeros(episodes), np.ones(episodes, dtype=bool)
    while playing.any():
        actions = network(torch.tensor(observations)).argmax(dim=1).numpy()
        observations, rewards, terminated, truncated, _ = envs.step(actions)
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    return float(returns.mean())


def start_regrets(result: tdlab.Result, start: int) -> list[float]:
    """How far each seed's greedy policy falls short of the optimal value of `start`."""
    assert result.q is not None
    env, gamma = result.spec["env"], result.spec["gamma"]
    best = tdlab.solve(env, gamma).v[start]
    policies = np.nan_to_num(result.q).argmax(axis=2)
    return [np.nan_to_num(best - tdlab.solve(env, gamma, p).v[start], nan=np.inf) for p in policies]
