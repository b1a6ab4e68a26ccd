"""The Q-learning loop that a course would write over Gymnasium."""

from typing import Any

import gymnasium
import numpy as np

from benchmarks.report import timed

ALPHA, EPSILON, GAMMA = 0.5, 0.1, 1.0


def cliff_spec(algorithm: str = "q-learning", **fields: Any) -> dict[str, Any]:
    """The same problem, for tdlab."""
    agent = {"algorithm": algorithm, "alpha": ALPHA, "epsilon": EPSILON}
    return {"env": "CliffWalking-v1", "agent": agent, "gamma": GAMMA, **fields}


def usual_loop(episodes: int = 2000) -> int:
    env, rng = gymnasium.make("CliffWalking-v1"), np.random.default_rng(0)
    q, steps = np.zeros((48, 4)), 0
    for _ in range(episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = int(rng.integers(4) if rng.random() < EPSILON else np.argmax(q[state]))
            next_state, reward, done, _, _ = env.step(action)
            target = float(reward) + (0 if done else GAMMA * np.max(q[next_state]))
            q[state, action] += ALPHA * (target - q[state, action])
            state, steps = next_state, steps + 1
    return steps


def baseline_rate() -> float:
    seconds, steps = timed(usual_loop)
    return steps / seconds
