"""Changes in the middle of a run, and moves by hand."""

import numpy as np
import pytest

import tdlab
from tdlab.live.amendments import with_changes
from tdlab.script import prepare_run
from tests.helpers import assert_close, learner_for, maze, run_out, spec


def changed(step, **changes):
    return [{"step": step, "changes": changes}]


def test_a_change_holds_from_the_step_after_its_own():
    script = changed(50, gamma=0.5, agent={"alpha": 0.9, "epsilon": 0.7})
    learner = learner_for(spec(alpha=0.2, epsilon=0.1, interventions=script))
    for step, expected in ((50, (0.2, 1, 0.1)), (51, (0.9, 0.5, 0.7))):
        learner.run_to(step)
        update, move = (learner.describe().latest[part] for part in ("update", "move"))
        assert (update["alpha"], update["discount"], move["epsilon"]) == expected


@pytest.mark.parametrize("algorithm", ["q-learning", "dyna-q", "double-q"])
def test_values_and_the_truth_follow_an_edit(algorithm):
    before, after = maze(slip=0), maze(slip=0, rows=["G...", "..#P", "S..."])
    fields = {"steps": 60_000, "epsilon": 1, "gamma": 0.9, "seeds": 2}
    result = tdlab.run(spec(before, algorithm, **fields, interventions=changed(5000, env=after)))
    error, taken = result.curve("error")[1], np.nancumsum(result.curve("steps")[1])
    assert error[taken <= 5000][-1] < 0.01 < error[taken > 5000][0]
    # Dyna never forgets a move, but no real one now leads to where those were made.
    for q in result.q:
        assert_close(q, tdlab.solve(after, 0.9).q)
    assert error[np.isfinite(error)][-1] < 1e-6


def test_an_agent_that_is_built_over_goes_back_to_a_start():
    grid = {"rows": ["S..G"], "rewards": {"G": 1}}
    script = [{"step": 0, "choice": "right"}, *changed(1, env={"grid": {"rows": ["S#.G"]}})]
    learner = learner_for(spec({"grid": grid}, interventions=script))
    learner.run_to(2)
    assert learner.describe().latest["move"]["state"] == 0


def test_an_edit_that_is_undone_leaves_no_trace():
    complete = prepare_run(spec(maze(), steps=500)).spec.model_dump()
    walled = with_changes(complete, 100, {"env": {"grid": {"rows": ["###G", "###P", "S###"]}}}).spec
    assert walled["interventions"]
    assert with_changes(walled, 100, {"env": maze()}).spec == complete


def test_the_first_seed_learns_from_moves_by_hand():
    path = ["up", *["right"] * 11, "down"]
    script = [{"step": step, "choice": choice} for step, choice in enumerate(path)]
    request = spec("cliff-walking", alpha=0.5, episodes=1, seeds=2)
    driven, alone = tdlab.run(request | {"interventions": script}), tdlab.run(request)
    assert driven.returns[0, 0] == -13
    assert np.nansum(driven.q[0]) == -0.5 * 13
    np.testing.assert_equal(driven.q[1], alone.q[1])


def test_a_constant_step_size_follows_a_change_and_a_mean_lags():
    def final(alpha):
        env = {"id": "bandit", "options": {"means": [0, 0], "noise": 0}}
        script = changed(500, env={"options": {"means": [1, 1]}})
        return tdlab.run(spec(env, "td", alpha=alpha, episodes=1000, interventions=script)).v[0, 0]

    assert_close([final("1/n"), final(0.1)], [0.5, 1])


def test_dqn_takes_changes_too():
    script = changed(150, env=maze(rows=["...G", "###P", "S..."]), agent={"epsilon": 1})
    request = spec(maze(), "dqn", steps=400, hidden=[8], batch_size=4, interventions=script)
    learner = learner_for(request)
    learner.run_to(150)
    for step in range(151, 400):
        learner.run_to(step)
        move = learner.describe().latest["move"]
        assert move["epsilon"] == 1
        assert move["state"] not in (4, 5, 6)
    run_out(learner)
    assert_close(learner.describe().estimates()[1], tdlab.run(request).q[0], 0)


@pytest.mark.parametrize(
    ("script", "field", "words"),
    [
        (changed(5, seed=3), "interventions.0.changes.seed", "middle of a run"),
        (
            changed(5, agent={"algorithm": "sarsa"}),
            "interventions.0.changes.agent.algorithm",
            "middle",
        ),
        (
            changed(5, agent={"initial_value": 3}),
            "interventions.0.changes.agent.initial_value",
            "middle",
        ),
        (changed(5, env="cliff-walking"), "interventions.0.changes.env", "states and actions"),
        (changed(5, env=maze(can_bump=False)), "interventions.0.changes.env", "states and actions"),
        (changed(5, gamma=2), "interventions.0.changes.gamma", "too large"),
        (changed(5, episodes=9), "interventions.0.changes.episodes", "whole run"),
        (changed(5, gamma=0.5) + changed(5, gamma=0.6), "interventions.1.step", "in order"),
        ([{"step": 0, "choice": "rihgt"}], "interventions.0.choice", "'right'"),
        ([{"step": 0, "choice": 4}], "interventions.0.choice", "no choice 4"),
    ],
)
def test_an_impossible_intervention_is_refused(script, field, words):
    with pytest.raises(tdlab.SpecError) as refused:
        tdlab.run(spec(interventions=script))
    assert refused.value.field == field
    assert words in str(refused.value)
