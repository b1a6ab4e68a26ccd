"""Sampled results against independent simulations. Seeds always count from 0."""

from collections import Counter

import numpy as np
import pytest

import tdlab
from tdlab.planning.solution import solve_world
from tdlab.problem import Problem, prepare
from tests.helpers import (
    assert_close,
    greedy_path_length,
    learner_for,
    reference,
    spec,
    table_world,
)

TEXTBOOK = {"alpha": 0.5, "epsilon": 0.1, "gamma": 1}
MAZE_METHODS = {
    "td0_alpha_1_over_n": {"algorithm": "td", "alpha": "1/n"},
    "td0_alpha_1_over_n_pow_0.7": {"algorithm": "td", "alpha": "1/n^0.7"},
    "td0_constant_alpha_0.1": {"algorithm": "td", "alpha": 0.1},
    "mc_first_visit_average": {"algorithm": "mc", "alpha": "1/n", "visits": "first"},
    "mc_every_visit_average": {"algorithm": "mc", "alpha": "1/n", "visits": "every"},
}
WALK_METHODS = {
    "td0": {"algorithm": "td"},
    "mc_every_visit": {"algorithm": "mc", "visits": "every"},
    "mc_first_visit": {"algorithm": "mc", "visits": "first"},
}


def assert_matches(samples, expected):
    assert len(samples) == expected["test_runs"]
    assert_close(np.mean(samples), expected["mean"], expected["tolerance"])


@pytest.mark.parametrize("method", MAZE_METHODS)
def test_prediction_in_the_maze(method):
    by_episodes = reference("maze_4x3_prediction")[method]
    checked = np.array([int(episodes) for episodes in by_episodes]) - 1
    errors = [
        tdlab.run(spec(**MAZE_METHODS[method], episodes=10**6, seed=seed)).episodes["error"][
            checked
        ]
        for seed in range(30)
    ]
    for samples, expected in zip(np.transpose(errors), by_episodes.values(), strict=True):
        assert_matches(samples, expected["rms"])


def test_the_fixed_policy_visits_states_as_often_as_it_should():
    expected, episodes = reference("maze_4x3_state_reward"), 200_000
    learner = learner_for(spec(algorithm="td", policy=["rrr.", "u#u.", "ulll"], episodes=episodes))
    while not learner.ending:
        learner.advance(10**6)
    visits = np.nan_to_num(np.array(expected["fixed_policy_expected_visits_per_episode"], float))
    assert_close(learner.describe().arrays["visits"] / episodes, visits, 0.01)
    assert_close(learner.steps / episodes, expected["fixed_policy_mean_episode_length"], 0.02)


@pytest.mark.parametrize("method", WALK_METHODS)
def test_random_walk(method):
    for alpha, expected in reference("sb_example_6_2_random_walk")[method].items():
        request = spec(
            "random-walk-5", **WALK_METHODS[method], alpha=alpha, episodes=100, seeds=100
        )
        assert_matches(tdlab.run(request).curve("error")[:, -1], expected)


def test_sarsa_in_the_wind():
    expected = reference("sb_example_6_5_windy")
    request = spec("windy-grid", "sarsa", **TEXTBOOK, steps=8000, seeds=500)
    result, world, rng = tdlab.run(request), prepare(request).world, np.random.default_rng(0)
    assert result.steps == 8000 * 500
    finished = np.isfinite(result.returns).sum(axis=1)
    assert_matches(finished[:50], expected["episodes_finished_by_step_8000"])
    lengths = [greedy_path_length(world, q, rng) for q in result.q]
    for name, length in (("is_15_steps", 15), ("never_reaches_goal", None)):
        percents = [100 * (each == length) for each in lengths]
        assert_matches(percents, expected[f"percent_runs_greedy_path_{name}"])


@pytest.mark.parametrize("env", ["cliff-walking", "CliffWalking-v1"])
@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "q-learning"])
def test_cliff(env, algorithm):
    expected = reference("sb_example_6_6_cliff")[algorithm.replace("-", "_")]
    request = spec(env, algorithm, **TEXTBOOK, episodes=500, seeds=500)
    result, world, rng = tdlab.run(request), prepare(request).world, np.random.default_rng(0)
    assert_matches(
        result.returns[:100, 400:].mean(axis=1), expected["mean_return_episodes_401_500"]
    )
    assert_matches(result.returns[:100, :100].mean(axis=1), expected["mean_return_episodes_1_100"])
    lengths = Counter(greedy_path_length(world, q, rng) for q in result.q)
    for outcome, percent in expected["greedy_return_percent_of_runs"].items():
        length = None if outcome == "never_reaches_goal" else -int(outcome)
        assert_close(lengths[length] / 5, percent, 8)


@pytest.fixture
def mitchell_world():
    """Only the moves that stay on the 2×3 grid exist."""
    table = {}
    for state in (0, 1, 3, 4, 5):
        row, column = divmod(state, 3)
        moves = [(row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)]
        table[state] = {
            action: [(1, r * 3 + c, 100 * ((r, c) == (0, 2)), (r, c) == (0, 2))]
            for action, (r, c) in enumerate(moves)
            if 0 <= r < 2 and 0 <= c < 3
        }
    return table_world(table, 6, "urdl", start=3)


@pytest.mark.parametrize(("alpha", "name"), [(0.5, "new_Q"), (1, "new_Q_if_alpha_is_1")])
def test_one_worked_update(mitchell_world, alpha, name):
    expected = reference("q_update_worked_example")
    learner = learner_for(Problem(prepare(spec(alpha=alpha, gamma=0.9)).spec, mitchell_world, None))
    snapshot = learner.snapshot()
    for state, row in enumerate(reference("q_update_grid")["Q_before_update"].values()):
        for action, value in row.items():
            snapshot["values"][state, "urdl".index(action)] = value
    learner.restore(snapshot)
    learner.learn(state=0, action=1, reward=0, next_state=1, terminated=False)
    after = learner.describe().arrays
    assert_close(after["update"]["target"], expected["td_target"], 1e-9)
    assert_close(after["td_errors"][0, 1], expected["td_error"], 1e-9)
    assert_close(after["values"][0, 1], expected[name], 1e-9)


def test_actions_may_differ_by_state(mitchell_world):
    expected = reference("q_update_grid")
    request = prepare(spec(alpha=1, epsilon=1, gamma=0.9, episodes=500)).spec
    learner = learner_for(Problem(request, mitchell_world, None))
    learner.advance(10**6)
    learned, exact = learner.describe().arrays, solve_world(mitchell_world, 0.9)
    assert_close(exact.v, expected["V_star"])
    assert not learned["visits"][~mitchell_world.allowed].any()
    for cell, row in expected["Q_star"].items():
        state = int(cell[3]) * 3 + int(cell[-1])
        assert_close(exact.q[state], [row.get(action) for action in "urdl"])
        assert_close(learned["values"][state], [row.get(action, -np.inf) for action in "urdl"])
    with pytest.raises(IndexError):
        learner.learn(state=0, action=0, reward=0, next_state=1, terminated=False)
