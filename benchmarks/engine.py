"""`tdlab.run`, `tdlab.solve` and `tdlab run`."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import tdlab
from benchmarks.baseline import baseline_rate, cliff_spec
from benchmarks.report import Row, timed
from scripts.grids import scattered_grid


def learning() -> Iterator[Row]:
    baseline = baseline_rate()
    yield Row("Baseline loop", baseline, " steps/s")

    def ratio(spec: dict[str, Any]) -> float:
        tdlab.run(spec | {"episodes": 1, "steps": None})
        seconds, result = timed(partial(tdlab.run, spec))
        return result.steps / seconds / baseline

    def on(env: object, algorithm: str) -> dict[str, Any]:
        return {"env": env, "agent": {"algorithm": algorithm}, "steps": 5_000_000}

    yield Row(
        "`tdlab.run`, cliff, 1,000 seeds × 500 episodes",
        ratio(cliff_spec(episodes=500, seeds=1000)),
        "×",
        350,
    )
    yield Row("`tdlab.run`, cliff, 500,000 episodes", ratio(cliff_spec(episodes=500_000)), "×", 350)
    yield Row("`tdlab.run`, cliff, 500 episodes", ratio(cliff_spec(episodes=500)), "×")
    yield Row("`tdlab.run`, Taxi", ratio(on("Taxi-v4", "q-learning")), "×")
    yield Row("`tdlab.run`, 256×256 grid", ratio(on(scattered_grid(256), "q-learning")), "×")

    flags = "--env CliffWalking-v1 --algorithm q-learning --episodes 500 --seeds 1000 --quiet --out"
    command = [sys.executable, "-m", "tdlab_server", "run", *flags.split(), os.devnull]
    seconds, _ = timed(partial(subprocess.run, command, check=True), repeats=3)
    yield Row("`tdlab run`, 1,000 seeds × 500 episodes to CSV, with start-up", seconds, " s")


def solving() -> Iterator[Row]:
    tdlab.solve("maze-4x3")
    for side, limit in ((30, 50), (100, 500), (256, 10_000)):
        slowest = max(
            timed(
                partial(tdlab.solve, scattered_grid(side, walls, seed=side, slip=slip), gamma), 3
            )[0]
            for walls, slip in ((0, 0.2), (0.2, 0.2), (0.1, 0.6))
            for gamma in (1, 0.99)
        )
        yield Row(
            f"`tdlab.solve`, {side}×{side}, slowest of six", 1000 * slowest, " ms", at_most=limit
        )
