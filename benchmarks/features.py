"""Methods with features, against the loop that a course would write."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import gymnasium
import numpy as np

import tdlab
from benchmarks.report import Row, timed
from scripts.grids import scattered_grid

_TILINGS, _TILES, _ALPHA = 8, 8, 0.5 / 8
_CAR: dict[str, Any] = {
    "env": "MountainCar-v0",
    "agent": {"algorithm": "sarsa", "features": "tiles", "alpha": _ALPHA, "epsilon": 0},
    "episodes": 500,
}


def usual_car_loop(episodes: int = 200) -> int:
    """Semi-gradient SARSA, with the tiles of all tilings found at once."""
    env, steps = gymnasium.make("MountainCar-v0"), 0
    low, high = np.array([-1.2, -0.07]), np.array([0.6, 0.07])
    tilings = np.arange(_TILINGS)
    shifts = np.outer(tilings, [1, 3]) % _TILINGS / _TILINGS
    weights = np.zeros((_TILINGS * (_TILES + 1) ** 2, 3))

    def features(observation: Any) -> Any:
        tiles = ((observation - low) / (high - low) * (_TILES - 1e-6) + shifts).astype(int)
        return (tilings * (_TILES + 1) + tiles[:, 0]) * (_TILES + 1) + tiles[:, 1]

    for episode in range(episodes):
        active = features(env.reset(seed=episode)[0])
        action, done = int(np.argmax(weights[active].sum(axis=0))), False
        while not done:
            observation, reward, terminated, truncated, _ = env.step(action)
            following = features(observation)
            q = weights[following].sum(axis=0)
            next_action = int(np.argmax(q))
            target = float(reward) + (0 if terminated else q[next_action])
            weights[active, action] += _ALPHA * (target - weights[active, action].sum())
            active, action, done = following, next_action, terminated or truncated
            steps += 1
    return steps


def _run(spec: dict[str, Any]) -> tuple[float, tdlab.Result]:
    tdlab.run(spec | {"steps": 1, "episodes": None})
    return timed(partial(tdlab.run, spec), repeats=3)


def _speeds() -> Iterator[Row]:
    for algorithm, alpha in (("mc", 2e-5), ("td", 2e-4)):
        agent = {"algorithm": algorithm, "features": {"groups": 10}, "alpha": alpha}
        seconds, _ = _run({"env": "random-walk-1000", "agent": agent, "episodes": 100_000})
        yield Row(f"`{algorithm}`, 1000-state walk, 100,000 episodes", seconds, " s", at_most=0.5)

    seconds, steps = timed(usual_car_loop, repeats=3)
    baseline = steps / seconds
    yield Row("The usual loop on mountain car", baseline, " steps/s")
    seconds, result = _run(_CAR | {"seeds": 100})
    yield Row(
        "SARSA, mountain car, 8 tilings", result.steps / seconds / baseline, "×", at_least=250
    )
    yield Row("Its 100 seeds of 500 episodes", seconds, " s")
    grid = scattered_grid(100)
    cases: list[tuple[str, object, dict[str, Any], int]] = [
        ("SARSA(0.9), mountain car", "MountainCar-v0", {"lambda": 0.9}, 200_000),
        ("SARSA, mountain car, Fourier", "MountainCar-v0", {"features": "fourier"}, 1_000_000),
        ("SARSA, 100×100, tiles", grid, {"features": "tiles"}, 2_000_000),
        ("SARSA, 100×100, Fourier", grid, {"features": "fourier"}, 1_000_000),
        ("SARSA, CartPole, tiles", "CartPole-v1", {}, 20_000),
        ("SARSA, Acrobot, tiles", "Acrobot-v1", {}, 10_000),
    ]
    for title, env, agent, steps in cases:
        seconds, result = _run(
            {"env": env, "agent": {"algorithm": "sarsa", **agent}, "steps": steps}
        )
        yield Row(title, result.steps / seconds / baseline, "×")
    seconds, _ = _run({"env": "baird", "agent": {"algorithm": "semi-gradient-dp"}})
    yield Row("Semi-gradient DP on Baird's example, until it diverges", 1000 * seconds, " ms")


def _learning() -> Iterator[Row]:
    """The mean episode length over the last tenth of a run with default settings."""
    for env, seeds, bounds in (
        ("MountainCar-v0", 20, {"at_most": 125}),
        ("CartPole-v1", 5, {"at_least": 400}),
        ("Acrobot-v1", 5, {"at_most": 200}),
    ):
        spec = {"env": env, "agent": {"algorithm": "sarsa"}, "seeds": seeds}
        steps = tdlab.sweep({"base": spec}).scores("steps").mean()
        yield Row(f"SARSA's defaults on {env}, last episodes", float(steps), " steps", **bounds)


def features() -> Iterator[Row]:
    yield from _speeds()
    yield from _learning()
