"""The solver against brute force, and at γ = 1, where values need not be finite."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tdlab
from scripts.grids import scattered_grid
from tdlab.planning.solution import solve_world
from tdlab.planning.truth import expected_return
from tdlab.problem import prepare
from tests.helpers import assert_close, backup, maze, spec, table_world


@st.composite
def small_worlds(draw, rewards):
    n = draw(st.integers(1, 4))
    outcome = st.tuples(st.integers(0, n - 1), st.sampled_from(rewards), st.integers(0, 4))
    table = {}
    for state in range(n):
        actions = draw(st.lists(st.lists(outcome, min_size=1, max_size=2), min_size=1, max_size=3))
        table[state] = {
            action: [
                (1 / len(rows), to if goes_on else n, r, not goes_on) for to, r, goes_on in rows
            ]
            for action, rows in enumerate(actions)
        }
    return table_world(table, n + 1, "abc")


def best_of_all_policies(world, gamma):
    """Solve densely for each deterministic policy in turn."""
    n = world.shape[0]
    rewards = backup(world, 1, np.zeros(n))
    moves = np.stack([backup(world, 1, unit) - rewards for unit in np.eye(n)], axis=-1)
    choices = [np.flatnonzero(row) if row.any() else [0] for row in world.allowed]
    values = [
        np.linalg.solve(
            np.eye(n) - gamma * np.nan_to_num(moves[range(n), policy]),
            np.nan_to_num(rewards[range(n), policy]),
        )
        for policy in itertools.product(*choices)
    ]
    return np.where(world.occupiable, np.max(values, axis=0), np.nan)


@given(small_worlds([-2, -1, 0, 0.5, 3]), st.sampled_from([0, 0.5, 0.99]))
def test_discounted_values_are_the_best_of_all_policies(world, gamma):
    exact = solve_world(world, gamma)
    assert_close(exact.v, best_of_all_policies(world, gamma), 1e-9)
    assert_close(exact.q, backup(world, gamma, np.nan_to_num(exact.v)), 1e-9)


@given(st.one_of(small_worlds([0, 0, -1]), small_worlds([0, 0, 1]), small_worlds([-1, 0, 1.37])))
def test_undiscounted_values_are_the_limit_of_discounted_ones(world):
    exact, nearly = solve_world(world, 1), best_of_all_policies(world, 1 - 1e-9)
    endless = np.flatnonzero(np.abs(nearly) > 1e5)
    listed = np.concatenate([[], *exact.undefined.values()]).astype(int)
    assert set(endless) <= set(listed)
    # With rewards of both signs, an endless gain can be risked against an endless loss.
    if world.outcomes.reward.min() >= 0 or world.outcomes.reward.max() <= 0:
        assert sorted(listed) == list(endless)
    nearly[listed] = np.nan
    assert_close(exact.v, nearly, 1e-4)
    own_values = solve_world(
        world, 1, np.where(np.isnan(exact.policy), world.uniform_policy, exact.policy)
    ).v
    finite = np.isfinite(exact.v)
    assert_close(own_values[finite], exact.v[finite], 1e-9)


@pytest.mark.parametrize("gamma", [0.9, 1])
@pytest.mark.parametrize("fields", [{}, {"slip": 0.9}, {"wind": [0, 1] * 20}, {"step_reward": 0}])
def test_a_large_grid_satisfies_the_bellman_equation(fields, gamma):
    env = scattered_grid(40, **fields)
    exact, world = tdlab.solve(env, gamma), prepare(spec(env)).world
    assert np.isfinite(exact.v).sum() > 1000
    assert_close(exact.v, np.fmax.reduce(backup(world, gamma, exact.v), axis=1), 1e-9)


def test_a_paying_loop_is_explained():
    exact = tdlab.solve(maze(step_reward=0.1), 1)
    ((reason, states),) = exact.undefined.items()
    assert "collected for ever" in reason
    assert list(states) == [0, 1, 2, 4, 6, 8, 9, 10, 11]
    assert np.isnan(exact.v[states]).all()


def test_a_walled_off_cell_is_explained_and_the_rest_is_solved():
    exact = tdlab.solve({"grid": {"rows": ["S.G#."], "rewards": {"G": 0}, "step_reward": -1}}, 1)
    ((reason, states),) = exact.undefined.items()
    assert "may never end" in reason
    assert list(states) == [4]
    assert_close(exact.v, [-2, -1, 0, None, None])


def test_a_policy_that_loops_is_explained():
    exact = tdlab.solve(maze(slip=0), 1, ["lrr.", "u#u.", "uuuu"])
    assert [list(states) for states in exact.undefined.values()] == [[0, 4, 8, 9]]
    assert_close(exact.v[1], 0.92)


def test_a_free_loop_is_worth_zero_and_beats_a_costly_end():
    exact = tdlab.solve({"grid": {"rows": ["S.P"], "rewards": {"P": -1}}}, 1)
    assert not exact.undefined
    assert_close(exact.v, [0, 0, 0])
    assert exact.policy[1, 1] == 0


def test_ties_break_towards_the_end():
    env = {"grid": {"rows": ["S...G"], "rewards": {"G": 1}}}
    exact = tdlab.solve(env, 1)
    assert_close(exact.q[:4], np.ones(16))
    assert_close(exact.policy[:4], [[0, 1, 0, 0]] * 4)


def test_ties_break_towards_the_soonest_end_in_a_noisy_world():
    rows = ["....G", ".....", ".....", ".....", "S...."]
    free, timed = (tdlab.solve(maze(rows=rows, step_reward=cost), 1) for cost in (0, -1))
    assert_close(free.policy, timed.policy)
    assert free.policy[20, [2, 3]].sum() == 0


def test_no_optimal_return_is_claimed_where_there_is_no_optimum():
    env = maze(step_reward=0.1)
    assert expected_return(prepare(spec(env)).world, tdlab.solve(env, 1).policy, 100) is None


def test_an_astronomically_long_episode_is_listed_rather_than_guessed():
    # Each step forward has one chance in a hundred; failure starts again.
    table = {s: {0: [(0.01, s + 1, -1, s == 11), (0.99, 0, -1, False)]} for s in range(12)}
    table[13] = {0: [(1, 12, 5, True)]}
    exact = solve_world(table_world(table, 14, "a"), 1)
    ((reason, states),) = exact.undefined.items()
    assert "too long" in reason
    assert list(states) == list(range(12))
    assert_close(exact.v[13], 5)


@pytest.mark.parametrize("changes", [{"step_reward": 0.1}, {"rows": ["S.#G"]}])
def test_learning_runs_where_there_is_no_truth(changes):
    result = tdlab.run(spec(maze(**changes), gamma=1, episodes=5, max_episode_steps=50))
    assert result.status == "finished"
    assert np.isfinite(result.returns).all()
    assert np.isnan(result.curve("error")).all()


def test_the_expected_return_of_an_endless_policy_stops_at_the_time_limit():
    world = prepare(spec({"grid": {"rows": ["S."], "step_reward": -2}})).world
    assert expected_return(world, world.uniform_policy, 10**7) == pytest.approx(-2e7)


def test_a_solution_policy_can_be_evaluated():
    best = tdlab.solve("maze-4x3")
    assert_close(tdlab.solve("maze-4x3", policy=best.policy).v, best.v, 1e-12)
