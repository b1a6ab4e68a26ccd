"""Exact values against published ones."""

import numpy as np
import pytest

import tdlab
from tdlab.planning.solution import solve_world
from tdlab.planning.truth import expected_return
from tdlab.problem import prepare
from tests.helpers import assert_close, greedy_policy, maze, reference, spec

FIXED_POLICY = ["rrr.", "u#u.", "ulll"]
FOURTH_EDITION = {"rewards": {"G": 1.04, "P": -0.96}}


def letters(policy):
    return ["".join(name for name, p in zip("urdl", row, strict=True) if p > 0) for row in policy]


@pytest.mark.parametrize(
    ("env", "name"),
    [("maze-4x3", "maze_4x3_state_reward"), (maze(**FOURTH_EDITION), "maze_4x3_transition_reward")],
)
def test_maze(env, name):
    expected, best = reference(name), tdlab.solve(env, gamma=1)
    assert_close(best.v, expected["V_star"])
    assert_close(tdlab.solve(env, 1, FIXED_POLICY).v, expected["V_fixed_policy"])
    assert_close(tdlab.solve(env, 1, "random").v, expected["V_uniform_random"])
    for cell, row in expected["Q_star"].items():
        assert_close(best.q[best.states.index(cell)], [row[action] for action in "urdl"])
    for ours, theirs in zip(
        letters(best.policy), np.ravel(expected["optimal_policy"]), strict=True
    ):
        assert theirs in (None, "T", ours)


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"rewards": {"G": 2, "P": -2}}, "terminal_reward_counted_twice"),
        ({"rewards": {"G": 0, "P": 0}}, "terminal_reward_never_paid"),
        ({"slip": 0}, "no_slip"),
        ({"slip": 0.1}, "slip_0_1_in_total"),
        (FOURTH_EDITION, "fourth_edition_convention"),
    ],
)
def test_other_readings_of_the_maze_give_their_own_values(changes, name):
    start_value = tdlab.solve(maze(**changes), 1, FIXED_POLICY).v[8]
    assert_close(start_value, reference("maze_4x3_common_mistakes")[name])


@pytest.mark.parametrize("threshold", reference("maze_4x3_policy_thresholds"))
def test_the_policy_changes_at_each_threshold(threshold):
    for side, shift in (("policy_below", -1e-5), ("policy_above", 1e-5)):
        env = {"id": "maze-4x3", "options": {"step_reward": threshold["step_reward"] + shift}}
        ours = letters(tdlab.solve(env, 1).policy)
        for state, letter in enumerate("".join(threshold[side])):
            assert letter in ("T", "#", ours[state])


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({}, "entry_reward"),
        ({"rewards": {"G": 0.9, "P": -0.9}}, "state_reward"),
        ({"rewards": {"G": 0.9, "P": -0.9}, "step_reward": 0}, "state_reward_no_step_cost"),
    ],
)
def test_discounted_maze(changes, name):
    assert_close(tdlab.solve(maze(**changes), 0.9).v, reference("maze_4x3_discounted")[name])


def test_discount_grid():
    assert_close(tdlab.solve("discount-grid").v, reference("cs188_discount_grid")["V_star"])


def test_four_by_four_gridworld():
    env = "grid-4x4"
    assert_close(tdlab.solve(env, 1).v, reference("sb_fig_4_1")["V_star"])
    assert_close(tdlab.solve(env, 1, "random").v, reference("sb_fig_4_1")["V_uniform_random"])


def test_continuing_gridworld_with_every_tied_action():
    best = tdlab.solve("portal-grid")
    assert_close(tdlab.solve("portal-grid", policy="random").v, reference("sb_fig_3_2")["V"])
    assert_close(best.v, reference("sb_fig_3_5")["V_star"])
    assert letters(best.policy) == list(np.ravel(reference("sb_fig_3_5")["optimal_actions"]))


def test_random_walk():
    true_values = reference("sb_example_6_2_random_walk")["true_values"]
    assert_close(tdlab.solve("random-walk-5").v, [0, *true_values, 0])


def test_windy_grid_takes_fifteen_steps():
    assert tdlab.solve("windy-grid").v[30] == -reference("sb_example_6_5_windy")["optimal_steps"]


def test_cliff_with_and_without_exploration():
    expected, world = reference("sb_example_6_6_cliff"), prepare(spec("cliff-walking")).world
    best = tdlab.solve("cliff-walking")
    assert best.v[36] == expected["optimal_return"]
    exploring = tdlab.solve("cliff-walking", policy=0.9 * greedy_policy(best.q) + 0.1 / 4)
    assert_close(exploring.v[36], expected["exact_return_of_epsilon_greedy_on_Q_star"], 1e-5)
    soft = solve_world(world, 1, epsilon=0.1)
    assert_close(soft.v[36], expected["exact_return_of_best_epsilon_soft_policy"], 1e-5)


@pytest.mark.parametrize(
    "name",
    ["FrozenLake-v1", "FrozenLake8x8-v1", "CliffWalking-v1", "CliffWalkingSlippery-v1", "Taxi-v4"],
)
def test_gymnasium_world(name):
    expected, problem = reference(f"gymnasium_{name}"), prepare(spec(name))
    world, starts = problem.world, problem.world.start > 0
    assert world.shape == (expected["states"], expected["actions"])
    assert starts.sum() == expected["start_states"]
    assert problem.spec.max_episode_steps == (expected["time_limit"] or 10_000)
    for gamma in (0.9, 0.99):
        exact = tdlab.solve(name, gamma)
        assert_close(exact.v[starts].mean(), expected[f"V_star_start_gamma_{gamma}"])
        if table := expected.get(f"V_star_gamma_{gamma}"):
            assert_close(exact.v, table)
    if limit := expected["time_limit"]:
        within_limit = expected["undiscounted_return_of_gamma_0.99_policy_within_time_limit"]
        assert_close(expected_return(world, exact.policy, limit), within_limit, 1e-4)
