"""Each tabular method on a small and a large world."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import tdlab
from benchmarks.baseline import baseline_rate
from benchmarks.report import Row, timed
from scripts.grids import scattered_grid

_AGENTS: dict[str, dict[str, Any]] = {
    "Q-learning": {"algorithm": "q-learning"},
    "Q-learning, softmax": {"algorithm": "q-learning", "exploration": "softmax"},
    "Watkins's Q(0.8)": {"algorithm": "q-learning", "lambda": 0.8},
    "SARSA": {"algorithm": "sarsa"},
    "4-step SARSA": {"algorithm": "sarsa", "n": 4},
    "SARSA(0.8)": {"algorithm": "sarsa", "lambda": 0.8},
    "Expected SARSA": {"algorithm": "expected-sarsa"},
    "Double Q-learning": {"algorithm": "double-q"},
    "Dyna-Q, 10 planning steps": {"algorithm": "dyna-q"},
    "Monte Carlo control": {"algorithm": "mc-control"},
    "Monte Carlo": {"algorithm": "mc"},
    "TD(0)": {"algorithm": "td"},
    "4-step TD": {"algorithm": "td", "n": 4},
    "TD(0.8)": {"algorithm": "td", "lambda": 0.8},
}
_PLANNERS = ("policy-evaluation", "policy-iteration", "value-iteration")


def _rate(env: object, agent: dict[str, Any], **fields: Any) -> float:
    spec = {"env": env, "agent": agent, "steps": 2_000_000, **fields}
    tdlab.run(spec | {"steps": 1})
    seconds, result = timed(partial(tdlab.run, spec), repeats=3)
    return result.steps / seconds


def methods() -> Iterator[Row]:
    baseline, large = baseline_rate(), scattered_grid(100)
    worlds = {"maze": "maze-4x3", "100×100": large}
    for title, agent in _AGENTS.items():
        for name, env in worlds.items():
            yield Row(f"{title}, {name}", _rate(env, agent) / baseline, "×")
    for algorithm in _PLANNERS:
        for name, env in worlds.items():
            spec = {"env": env, "agent": {"algorithm": algorithm}, "gamma": 0.95}
            seconds, _ = timed(partial(tdlab.run, spec))
            yield Row(f"`{algorithm}` until it settles, {name}", 1000 * seconds, " ms")
    blackjack = _rate("Blackjack-v1", {"algorithm": "mc-control"}, steps=20_000)
    yield Row("Monte Carlo control, Blackjack", blackjack, " steps/s")

    # Episodes are cut short, so that both tables have about as many live traces.
    traced = {"algorithm": "sarsa", "lambda": 0.9, "epsilon": 1}
    small, huge = (_rate(scattered_grid(side), traced, max_episode_steps=200) for side in (32, 256))
    what = "SARSA(0.9): the cost of a step with a table 64 times as large"
    yield Row(what, small / huge, "×", at_most=1.5)
