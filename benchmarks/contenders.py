"""One DQN implementation on the common workload. Each runs in a fresh process, on one core.

CartPole-v1, 64×64 ReLU, minibatch 64, buffer 10,000, Adam, one update a step.
Prints the seconds to the first update, imports included, and then updates a second.
"""

import os
import sys
import time
from collections.abc import Callable
from importlib import import_module

from benchmarks.report import timed

STEPS = 4000
_BATCH, _BUFFER, _ALPHA, _SYNC = 64, 10_000, 1e-3, 200

# Takes STEPS more steps in every seed. By the time that it is returned, an update has been made.
Train = Callable[[], object]


def ours(seeds: int, device: str) -> Train:
    from tdlab.learner import new_learner
    from tdlab.problem import prepare

    sizes = {"batch_size": _BATCH, "buffer_size": _BUFFER, "warmup_steps": _BATCH}
    agent = {"algorithm": "dqn", "alpha": _ALPHA, "target_interval": _SYNC, "device": device}
    agent |= {"hidden": [64, 64], "train_every": 1, "double": False, "optimiser": "adam"}
    spec = {"env": "CartPole-v1", "agent": agent | sizes, "seeds": seeds, "steps": 10**6}
    learner = new_learner(prepare(spec))
    learner.advance(_BATCH)
    return lambda: learner.advance(STEPS)


def stable_baselines(seeds: int, device: str) -> Train:
    assert seeds == 1, "It has no batch of seeds."
    model = import_module("stable_baselines3").DQN(
        "MlpPolicy",
        "CartPole-v1",
        learning_rate=_ALPHA,
        buffer_size=_BUFFER,
        learning_starts=_BATCH,
        batch_size=_BATCH,
        train_freq=1,
        target_update_interval=_SYNC,
        device=device,
    )
    model.learn(_BATCH + 1)
    return lambda: model.learn(STEPS, reset_num_timesteps=False)


def rejax(seeds: int, device: str) -> Train:
    jax = import_module("jax")
    algorithm = import_module("rejax").DQN.create(
        env="CartPole-v1",
        agent_kwargs={"activation": "relu"},
        learning_rate=_ALPHA,
        buffer_size=_BUFFER,
        fill_buffer=_BATCH,
        batch_size=_BATCH,
        target_update_freq=_SYNC,
        ddqn=False,
        total_timesteps=STEPS,
        eval_freq=STEPS,
        skip_initial_evaluation=True,
    )
    algorithm = algorithm.replace(eval_callback=lambda *_: ())
    keys = jax.random.split(jax.random.PRNGKey(0), seeds)
    train, keys = (jax.vmap(algorithm.train), keys) if seeds > 1 else (algorithm.train, keys[0])
    # Its whole run is one compiled program, so the first update follows the compilation.
    compiled = jax.jit(train).lower(keys).compile()
    return lambda: jax.block_until_ready(compiled(keys))


CONTENDERS = {"tdlab": ours, "Stable-Baselines3": stable_baselines, "rejax": rejax}


def main() -> None:
    name, seeds, device = sys.argv[1], int(sys.argv[2]), sys.argv[3]
    if device == "cpu":
        os.environ.update(OMP_NUM_THREADS="1", JAX_PLATFORMS="cpu")
        if sys.platform == "linux":
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    began = time.perf_counter()
    train = CONTENDERS[name](seeds, device)
    first = time.perf_counter() - began
    print(first, STEPS * seeds / timed(train, repeats=3)[0])


if __name__ == "__main__":
    main()
