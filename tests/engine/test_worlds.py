import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tdlab
from tdlab.problem import prepare
from tests.helpers import assert_close, maze, spec, table_world


def world_of(env):
    return prepare(spec(env)).world


def outcomes(world, state, action):
    """Map (next state, reward, terminated) to its total probability."""
    found = {}
    for pair, probability, *outcome in zip(*world.outcomes, strict=True):
        if pair == state * world.shape[1] + action:
            found[tuple(outcome)] = found.get(tuple(outcome), 0) + probability
    return found


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("FrozenLake-v1", {}),
        ("FrozenLake-v1", {"map_name": "8x8", "success_rate": 1.0}),
        ("FrozenLake8x8-v1", {}),
        ("CliffWalking-v1", {}),
        ("CliffWalkingSlippery-v1", {}),
        ("Taxi-v4", {}),
        ("Taxi-v4", {"is_rainy": True}),
    ],
)
def test_every_step_of_gymnasium_is_one_of_our_outcomes(name, options):
    world, env = world_of({"id": name, "options": options}), gymnasium.make(name, **options)
    assert world.outcomes.probability.min() > 0
    state, _ = env.reset(seed=0)
    for action in np.random.default_rng(0).integers(world.shape[1], size=400):
        next_state, reward, terminated, truncated, _ = env.step(action)
        assert (next_state, reward, terminated) in outcomes(world, state, action)
        state = env.reset()[0] if terminated or truncated else next_state


@pytest.mark.parametrize(
    ("name", "state", "moves"),
    [("FrozenLake-v1", 9, 4), ("CliffWalking-v1", 14, 4), ("Taxi-v4", 241, 4)],
)
def test_actions_are_named_for_where_they_go(name, state, moves):
    world = world_of({"id": name, "options": {} if name == "Taxi-v4" else {"is_slippery": False}})
    directions = {(0, 1): "up", (1, 0): "right", (0, -1): "down", (-1, 0): "left"}

    def place(of):
        return np.array(world.state_names[of].split()[0].strip("()").split(","), dtype=int)

    for action in range(moves):
        ((next_state, _, _),) = outcomes(world, state, action)
        assert world.action_names[action] == directions[tuple(place(next_state) - place(state))]


def test_two_ways_to_one_state_keep_their_own_rewards():
    assert outcomes(world_of("CliffWalkingSlippery-v1"), 36, 0) == pytest.approx(
        {(36, -1, False): 1 / 3, (24, -1, False): 1 / 3, (36, -100, False): 1 / 3}
    )


def test_our_cliff_is_gymnasiums():
    ours, theirs = world_of("cliff-walking"), world_of("CliffWalking-v1")
    for state in [*range(37), 47]:
        for action in range(4):
            assert outcomes(ours, state, action) == outcomes(theirs, state, action)


def test_wind_and_move_add_up_before_the_edge_clips_them():
    world, wind = world_of("windy-grid"), [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
    for state in set(range(70)) - {37}:
        row, column = divmod(state, 10)
        for action, (down, right) in enumerate([(-1, 0), (0, 1), (1, 0), (0, -1)]):
            to = np.clip(row + down - wind[column], 0, 6) * 10 + np.clip(column + right, 0, 9)
            assert outcomes(world, state, action) == {(to, -1, to == 37): 1}


def test_wind_does_not_blow_through_a_wall():
    world = world_of({"grid": {"rows": [".", "#", ".", "S"], "wind": [3]}})
    assert outcomes(world, 3, 1) == {(2, 0, False): 1}


def test_a_fall_leads_to_each_start_and_slip_splits_in_two():
    world = world_of(
        {"grid": {"rows": ["S.C", "#.S"], "cliffs": {"C": -9}, "slip": 0.4, "step_reward": -1}}
    )
    assert outcomes(world, 1, 1) == pytest.approx(
        {(0, -9, False): 0.3, (5, -9, False): 0.3, (1, -1, False): 0.2, (4, -1, False): 0.2}
    )
    assert_close(world.start, [0.5, 0, 0, 0, 0, 0.5])


@given(
    rows=st.lists(st.text(".#SGC", min_size=3, max_size=3), max_size=3),
    slip=st.sampled_from([0, 0.3, 1]),
    wind=st.lists(st.integers(-3, 3), min_size=3, max_size=3),
    step_reward=st.sampled_from([-1, 0, 1]),
    algorithm=st.sampled_from(["sarsa", "mc"]),
)
def test_any_small_grid_runs(rows, slip, wind, step_reward, algorithm):
    fields = {"slip": slip, "wind": wind, "step_reward": step_reward, "cliffs": {"C": -5}}
    env = maze(rows=[*rows, "S.#"], **fields)
    result = tdlab.run(spec(env, algorithm, gamma=1, steps=200, max_episode_steps=20))
    is_hole = np.array([cell in "#C" for cell in "".join(env["grid"]["rows"])])
    assert result.status == "finished"
    np.testing.assert_equal(np.isnan(result.v[0]), is_hole)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({0: {0: [(0.6, 0, 0, False), (0.6, 1, 0, True)]}}, "not a distribution"),
        ({0: {0: [(1.5, 0, 0, False), (-0.5, 1, 0, True)]}}, "not a distribution"),
        ({0: {0: [(1, 1, 0, False)]}}, "no action"),
        ({0: {0: [(1, 7, 0, False)]}}, "no action"),
    ],
)
def test_a_table_that_would_mislead_the_kernel_is_refused(table, words):
    with pytest.raises(tdlab.SpecError, match=words):
        table_world(table, 2, "a")


@pytest.mark.parametrize(
    "policy",
    [
        ["RRRG", "U#UP", "ULLL"],
        ["→→→ ", "↑ ↑ ", "↑←←←"],
        [1, 1, 1, None, 0, None, 0, None, 0, 3, 3, 3],
        np.array([1, 1, 1, 0, 0, 0, 0, 0, 0, 3, 3, 3]),
        [*["right"] * 4, *["up"] * 5, "left", [0, 0, 0, 1], "l"],
    ],
)
def test_every_way_to_write_a_policy_means_the_same(policy):
    assert_close(tdlab.solve("maze-4x3", policy=policy).v, tdlab.solve("maze-4x3").v, 1e-12)
