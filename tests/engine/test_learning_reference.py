"""Sampled results against independent simulations. Seeds always count from 0."""

from collections import Counter

import numpy as np
import pytest

import tdlab
from tdlab.problem import prepare
from tests.helpers import (
    assert_close,
    greedy_path_length,
    learner_for,
    reference,
    spec,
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


@pytest.mark.parametrize(("alpha", "name"), [(0.5, "new_Q"), (1, "new_Q_if_alpha_is_1")])
def test_one_worked_update(alpha, name):
    expected, before = reference("q_update_worked_example"), reference("q_update_grid")
    table = [[row.get(action) for action in "urdl"] for row in before["Q_before_update"].values()]
    by_hand = [{"step": 0, "choice": "right"}]
    request = spec(
        "mitchell-grid", alpha=alpha, initial_value=table + [0] * 4, interventions=by_hand
    )
    learner = learner_for(request)
    learner.advance(1)
    after = learner.describe()
    assert_close(after.latest["update"]["target"], expected["td_target"], 1e-9)
    assert_close(after.arrays["td_errors"][0, 1], expected["td_error"], 1e-9)
    assert_close(after.arrays["values"][0, 1], expected[name], 1e-9)


def test_actions_may_differ_by_state():
    expected, exact = reference("q_update_grid"), tdlab.solve("mitchell-grid")
    learned = tdlab.run(spec("mitchell-grid", alpha=1, epsilon=1, episodes=500))
    assert_close(exact.v, expected["V_star"])
    for cell, row in expected["Q_star"].items():
        state = int(cell[3]) * 3 + int(cell[-1])
        for q in (exact.q, learned.q[0]):
            assert_close(q[state], [row.get(action) for action in "urdl"])


@pytest.mark.parametrize(("algorithm", "name"), [("q-learning", "q"), ("double-q", "double_q")])
def test_maximisation_bias(algorithm, name):
    expected = reference("sb_example_6_7_maximisation_bias")[f"{name}_learning"]
    fields = {"alpha": 0.1, "epsilon": 0.1, "episodes": 300, "seeds": 10_000}
    went_left = 100 * (
        tdlab.run(spec("maximisation-bias", algorithm, **fields)).curve("steps") == 2
    )
    assert_matches(went_left[:, went_left.mean(axis=0).argmax()], expected["peak_percent_left"])
    for episode, percent in expected["percent_left_at_episode"].items():
        assert_matches(went_left[:, int(episode) - 1], percent)


def test_n_step_td_on_the_long_walk():
    assert_close(tdlab.solve("random-walk-19").v[1:-1], np.arange(-9, 10) / 10)
    for n, expected in reference("sb_fig_7_2_n_step").items():
        fields = {"n": int(n), "alpha": expected["best_alpha"], "episodes": 10, "seeds": 100}
        errors = tdlab.run(spec("random-walk-19", "td", **fields)).curve("error")
        assert_matches(errors.mean(axis=1), expected["rms_at_best_alpha"])


@pytest.mark.parametrize("n", [0, 5, 50])
def test_dyna_in_its_maze(n):
    fields = {"planning_steps": n, "alpha": 0.1, "epsilon": 0.1, "episodes": 50, "seeds": 100}
    steps = tdlab.run(spec("dyna-maze", "dyna-q", **fields)).curve("steps")
    for episode, expected in reference("sb_fig_8_2_dyna_maze")[f"n_{n}"].items():
        assert_matches(steps[:, int(episode) - 1], expected)


def test_the_lengths_of_the_dyna_maze():
    expected = reference("sb_fig_8_2_dyna_maze")
    timed = {"id": "dyna-maze", "options": {"step_reward": -1}}
    best, random = (1 - tdlab.solve(timed, 1, policy).v[18] for policy in ("optimal", "random"))
    assert best == pytest.approx(expected["optimal_steps"])
    assert_close(random, expected["exact_mean_steps_episode_1"], 1e-3)


@pytest.mark.parametrize(
    ("agent", "expected"),
    [({"algorithm": "td"}, 0.150), ({"algorithm": "mc"}, 0.0078)],
)
def test_random_starts_reach_the_whole_maze(agent, expected):
    fields = {"alpha": "1/n", "random_starts": True, "episodes": 10_000, "seeds": 100}
    errors = tdlab.run(spec(**agent, **fields)).curve("error")[:, -1]
    assert_close(errors.mean(), expected, 4 * np.sqrt(2) * errors.std() / 10)
