"""Dynamic programming against the textbook's tables and the sparse solver."""

import numpy as np
import pytest

import tdlab
from tests.helpers import FINITE, assert_close, backup, learner_for, maze, reference, run_out, spec


@pytest.mark.parametrize("sweeps", [1, 2, 3, 10])
def test_synchronous_sweeps_give_figure_4_1(sweeps):
    result = tdlab.run(spec("grid-4x4", "policy-evaluation", sweep="synchronous", episodes=sweeps))
    assert_close(result.v, reference("sb_fig_4_1")[f"V_after_{sweeps}_sweeps"])
    assert result.steps == 14 * sweeps


def test_a_sweep_in_place_reads_the_newest_values():
    learner = learner_for(spec("maze-4x3", "value-iteration", initial_value=0.3))
    world = learner.problem.world
    v = np.where(world.playable, 0.3, 0)
    for state in np.tile(np.flatnonzero(world.playable), 3):
        worths = backup(world, 1, v)[state]
        learner.advance(1)
        shown = learner.describe().latest["backup"]
        assert (shown["state"], shown["old"]) == (state, v[state])
        assert_close(shown["worths"], worths, 1e-12)
        summed = np.zeros(4)
        for each, value in zip(shown["outcomes"], shown["next_values"], strict=True):
            summed[each["action"]] += each["probability"] * (each["reward"] + value)
        assert_close(summed, worths, 1e-12)
        v[state] = shown["new"]
        assert_close(v[state], worths.max(), 1e-12)


@pytest.mark.parametrize("sweep", ["in-place", "synchronous"])
@pytest.mark.parametrize("algorithm", ["policy-evaluation", "policy-iteration", "value-iteration"])
@pytest.mark.parametrize("env", FINITE)
def test_planners_settle_on_the_exact_values(env, algorithm, sweep):
    # Under the random policy an episode on the cliff lasts for thousands of steps.
    result = tdlab.run(spec(env, algorithm, sweep=sweep, gamma=0.99))
    exact = tdlab.solve(env, 0.99, "random" if algorithm == "policy-evaluation" else "optimal")
    assert_close(result.v[0], exact.v)
    assert_close(result.q[0], exact.q)
    assert result.curve("largest_change")[0, -1] <= 1e-9
    assert result.curve("error")[0, -1] < 1e-6


@pytest.mark.parametrize("algorithm", ["policy-iteration", "value-iteration"])
def test_every_optimal_action_is_shown(algorithm):
    learner = learner_for(spec("portal-grid", algorithm))
    run_out(learner)
    shown = ["".join(np.compress(row, list("urdl"))) for row in learner.describe().arrays["policy"]]
    assert shown == np.ravel(reference("sb_fig_3_5")["optimal_actions"]).tolist()


def test_evaluating_and_improving_are_separate_moves():
    by_hand = [{"step": 14 * 3, "choice": "improve"}]
    request = spec("grid-4x4", "policy-iteration", sweep="synchronous", interventions=by_hand)
    learner, third = learner_for(request), reference("sb_fig_4_1")["V_after_3_sweeps"]
    learner.run_to(14 * 3)
    assert learner.describe().arrays["policy"][1:-1].all()
    learner.run_to(14 * 4)
    after = learner.describe().arrays
    assert_close(after["v"], third)
    shares = after["policy"] / after["policy"].sum(axis=1, keepdims=True)
    assert_close(tdlab.solve("grid-4x4", policy=shares).v, reference("sb_fig_4_1")["V_star"])


def test_a_planner_that_has_settled_goes_on_when_the_world_changes():
    settled = tdlab.run(spec(maze(), "value-iteration")).steps
    script = [{"step": settled, "changes": {"env": {"grid": {"step_reward": -2}}}}]
    result = tdlab.run(spec(maze(), "value-iteration", interventions=script))
    assert_close(result.v[0], tdlab.solve(maze(step_reward=-2)).v)


def test_a_sweep_that_improves_records_that_no_value_changed():
    moves = [{"step": 14 * n, "choice": kind} for n, kind in enumerate(["evaluate", "improve"])]
    swept = tdlab.run(
        spec("grid-4x4", "policy-iteration", episodes=2, interventions=moves)
    ).episodes
    assert swept["largest_change"][0] > 1
    assert (swept["largest_change"][1], swept["td_error"][1]) == (0, 0)
    assert swept["policy_changes"][1] == 14
