"""Specs, reference figures and slow but obvious ways to get an answer."""

import json
from pathlib import Path

import numpy as np

from tdlab.episodes import join
from tdlab.experiments.run import episode_chunks
from tdlab.learner import new_learner
from tdlab.script import prepare_run
from tdlab.spec.agents import ALGORITHMS
from tdlab.spec.planners import Planner
from tdlab.spec.tabular import Tabular
from tdlab.worlds.catalogue import CATALOGUE
from tdlab.worlds.pictures import ChainPicture
from tdlab.worlds.world import world_from_table

_REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))
MAZE = {
    "rows": ["...G", ".#.P", "S..."],
    "rewards": {"G": 1, "P": -1},
    "step_reward": -0.04,
    "slip": 0.2,
}
AGENT_FIELDS = {name for agent in ALGORITHMS.values() for name in agent.fields()}
TABULAR = [name for name, agent in ALGORITHMS.items() if issubclass(agent, Tabular)]
PLANNERS = [name for name, agent in ALGORITHMS.items() if issubclass(agent, Planner)]
# Every method that has a name of its own, and each way of acting.
METHODS = {name: {"algorithm": name} for name in TABULAR + PLANNERS}
METHODS |= {
    title: {"algorithm": name, **settings}
    for name, agent in ALGORITHMS.items()
    for title, settings in agent.variants.items()
}
METHODS |= {
    "softmax": {"algorithm": "expected-sarsa", "exploration": "softmax"},
    "fixed policy": {"algorithm": "sarsa", "policy": "random", "exploring_starts": True},
    "behaviour": {"algorithm": "q-learning", "behaviour": "random", "greedy_return": True},
    "synchronous": {"algorithm": "value-iteration", "sweep": "synchronous"},
    "off-policy": {"algorithm": "td", "behaviour": "random"},
    "tiles": {"algorithm": "sarsa", "features": "tiles", "lambda": 0.8, "greedy_return": True},
    "Fourier": {"algorithm": "mc", "features": "fourier"},
}
FINITE = [name for name, entry in CATALOGUE.items() if entry.is_finite]


def reference(name):
    return _REFERENCE[name]["values"]


def maze(**changes):
    return {"grid": MAZE | changes}


def spec(env="maze-4x3", algorithm="q-learning", **fields):
    agent = {name: fields.pop(name) for name in AGENT_FIELDS & fields.keys()}
    return {"env": env, "agent": {"algorithm": algorithm, **agent}, **fields}


def learner_for(request):
    problem = request if not isinstance(request, dict) else prepare_run(request)
    return new_learner(problem)


def run_out(learner):
    """Return the episodes that were left."""
    return join([learner.advance(0), *episode_chunks(learner)])


def table_world(table, n_states, actions, start=0):
    names = [str(state) for state in range(n_states)]
    picture = ChainPicture(start=start, payouts={})
    return world_from_table(table, np.eye(n_states)[start], names, list(actions), picture)


def assert_close(actual, expected, tolerance=1e-6):
    """Null in `expected` must be NaN in `actual`. Tables are compared row by row."""
    expected = np.array(expected, dtype=float).ravel()
    np.testing.assert_allclose(np.ravel(actual), expected, rtol=0, atol=tolerance)


def greedy_policy(q):
    best = q == np.fmax.reduce(q, axis=1)[:, None]
    return best / np.maximum(best.sum(axis=1, keepdims=True), 1)


def backup(world, gamma, v):
    """Q from V, one outcome at a time."""
    q = np.zeros(world.allowed.size)
    pair, probability, next_state, reward, terminated = world.outcomes
    np.add.at(q, pair, probability * (reward + gamma * np.where(terminated, 0, v[next_state])))
    return np.where(world.allowed, q.reshape(world.shape), np.nan)


def greedy_path_length(world, q, rng, limit=200):
    """Follow the greedy policy through a deterministic world; None if it never gets there."""
    state = world.start.argmax()
    for length in range(1, limit + 1):
        action = rng.choice(np.flatnonzero(q[state] == q[state].max()))
        outcome = np.searchsorted(world.outcomes.pair, state * world.shape[1] + action)
        if world.outcomes.terminated[outcome]:
            return length
        state = world.outcomes.next_state[outcome]
    return None
