"""DQN's speed beside its peers, and whether its defaults learn."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch

import tdlab
from benchmarks.report import Row, timed
from scripts.grids import scattered_grid
from scripts.policies import greedy_return, networks_of, start_regrets

_GPU_TARGETS = {1: 14_000, 64: 650_000, 1024: 2_500_000}


def _measure(name: str, seeds: int, device: str = "cpu") -> tuple[float, float]:
    command = [sys.executable, "-m", "benchmarks.contenders", name, str(seeds), device]
    first, rate = subprocess.check_output(command, text=True).split()[-2:]
    return float(first), float(rate)


def dqn_speed() -> Iterator[Row]:
    _measure("tdlab", 1)  # Fills the kernel cache.
    first, baseline = _measure("Stable-Baselines3", 1)
    yield Row("Stable-Baselines3, 1 seed", baseline, " updates/s")
    yield Row("… to its first update", first, " s")
    for seeds, target in ((1, 5), (16, 18)):
        for name in ("tdlab", "rejax"):
            first, rate = _measure(name, seeds)
            what = f"{name}, {seeds} seed{'s' * (seeds > 1)}"
            yield Row(what, rate / baseline, "×", at_least=target if name == "tdlab" else None)
            yield Row("… to its first update", first, " s")
    for seeds, target in _GPU_TARGETS.items() if torch.cuda.is_available() else ():
        rate = _measure("tdlab", seeds, "cuda")[1]
        yield Row(
            f"tdlab, {seeds:,} seeds, {torch.cuda.get_device_name()}", rate, " updates/s", target
        )


def _train(env: object, seeds: int) -> tuple[float, tdlab.Result]:
    spec = {"env": env, "agent": {"algorithm": "dqn", "device": "cpu"}, "seeds": seeds}
    return timed(partial(tdlab.run, spec), repeats=1)


def _grids() -> dict[str, dict[str, Any]]:
    ends = {"G": 1, "P": -1}
    drawn = {
        "ledge": {
            "rows": ["......", ".####.", "S.PP.G"],
            "rewards": ends,
            "slip": 0.2,
            "step_reward": -0.02,
        },
        "pit": {"rows": ["S.#G", "..#.", ".P..", "...."], "rewards": ends, "slip": 0.1},
        "snake": {"rows": ["S......", "######.", ".......", ".######", "......G"], "rewards": ends},
    }
    return {name: {"grid": grid} for name, grid in drawn.items()} | {
        "8×8": scattered_grid(8, seed=8)
    }


def dqn_learning() -> Iterator[Row]:
    torch.set_num_threads(1)
    seconds, result = _train("CartPole-v1", 10)
    solved = sum(greedy_return(net, "CartPole-v1", 100) >= 475 for net in networks_of(result))
    yield Row("CartPole-v1: seeds that average 475 over 100 episodes", solved, " of 10", at_least=9)
    yield Row("… time to train all ten", seconds, " s", at_most=60)

    regrets = start_regrets(_train("maze-4x3", 10)[1], start=8)
    yield Row("4×3 maze: worst shortfall of 10 seeds", max(regrets), "", at_most=0.05)
    for name, env in _grids().items():
        regrets = start_regrets(_train(env, 5)[1], "".join(env["grid"]["rows"]).index("S"))
        yield Row(f"Drawn grid, {name}: worst shortfall of 5 seeds", max(regrets), "", at_most=0.05)

    seconds, result = _train("catch", 1)
    yield Row(
        "Catch: mean greedy return, last 200 episodes",
        result.curve("greedy_return")[0, -200:].mean(),
        "",
        0.9,
    )
    yield Row("… time to train", seconds, " s", at_most=60)
    for gym_id in ("MountainCar-v0", "Acrobot-v1"):
        returns = [greedy_return(net, gym_id, 30) for net in networks_of(_train(gym_id, 5)[1])]
        yield Row(f"{gym_id}: median greedy return of 5 seeds", float(np.median(returns)), "")
        yield Row("… worst seed", min(returns), "")
