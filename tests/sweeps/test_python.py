"""`tdlab.sweep`, against single runs."""

import xml.etree.ElementTree as ElementTree

import matplotlib
import numpy as np
import pytest

import tdlab
from scripts.grids import scattered_grid
from tdlab.sweeps import local
from tdlab.sweeps.plan import plan_sweep
from tests.helpers import maze, spec
from tests.sweeps.examples import Q_LEARNING, SARSA, cliff, csv_of, rows_of, walk


def test_each_case_equals_the_run_with_its_settings_whatever_the_workers():
    one, many = (tdlab.sweep(walk(seed=5, seeds=700), workers=count) for count in (1, 3))
    assert csv_of(one) == csv_of(many)
    errors = one.values("error")
    assert errors.shape == (1, 3, 2, 700, 20)
    run = tdlab.run(spec("random-walk-5", "td", alpha=0.5, n=2, episodes=20, seed=5, seeds=700))
    np.testing.assert_array_equal(errors[0, 2, 1], run.curve("error"))
    np.testing.assert_allclose(one.scores("error")[0, 2, 1], run.curve("error")[:, -2:].mean(1))


def test_the_cliff_figure_shows_what_the_textbook_does():
    sarsa, q_learning = tdlab.sweep(cliff(episodes=500, seeds=100)).table()
    assert q_learning["final"]["high"] < -40 < -35 < sarsa["final"]["low"] < -13
    assert (sarsa["optimum"], sarsa["label"]) == (-13, "SARSA")


def test_variants_of_any_kind_take_the_shared_settings_that_they_have():
    base = {"env": "maze-4x3", "agent": {"alpha": 0.3, "epsilon": 0.2}, "episodes": 6, "seeds": 2}
    agents = [{"algorithm": name} for name in ("td", "mc", "value-iteration", "sarsa")]
    agents.append({"algorithm": "dqn", "alpha": None, "warmup_steps": 5})
    result = tdlab.sweep({"base": base, "variants": [{"agent": agent} for agent in agents]})
    returns = result.values()
    np.testing.assert_array_equal(returns[0], returns[1], "prediction sees the same episodes")
    assert np.isnan(result.values("error")[2, 1]).all(), "a planner has one seed"
    network = tdlab.run(spec(algorithm="dqn", epsilon=0.2, warmup_steps=5, episodes=6, seeds=2))
    np.testing.assert_array_equal(returns[4], network.returns)


@pytest.mark.parametrize("env", ["maze-4x3", {"id": "maze-4x3"}, maze()])
def test_an_option_of_the_world_can_be_an_axis(env):
    result = tdlab.sweep({"base": spec(env, episodes=5), "axes": {"slip": np.array([0, 0.5])}})
    assert [case.label for case in result.plan.cases] == ["slip = 0", "slip = 0.5"]
    slippery = maze(slip=0.5) if "grid" in env else {"id": "maze-4x3", "options": {"slip": 0.5}}
    np.testing.assert_array_equal(
        result.values()[0, 1], tdlab.run(spec(slippery, episodes=5)).returns
    )


def test_the_error_splits_into_the_bias_and_variance_of_the_values():
    request = {"base": spec("random-walk-5", "td", alpha=0.2, episodes=30, seeds=900)}
    result = tdlab.sweep(request | {"split_error": True})
    for episode in (1, 30):
        v = tdlab.run(request["base"] | {"episodes": episode}).v[:, 1:6]
        bias = ((v.mean(axis=0) - np.arange(1, 6) / 6) ** 2).mean()
        for name, expected in (("squared_bias", bias), ("variance", v.var(axis=0).mean())):
            assert result.curves(name)[0]["y"][episode - 1] == pytest.approx(expected)


def test_a_seed_that_diverges_is_a_result_and_the_others_still_run():
    agent = {"algorithm": "td", "lambda": 1, "traces": "accumulating"}
    base = {"env": "random-walk-19", "agent": agent, "episodes": 60, "seeds": 12}
    result = tdlab.sweep({"base": base, "axes": {"alpha": [0.001, 1]}})
    alone = [
        tdlab.run(base | {"agent": agent | {"alpha": 1}, "seeds": 1, "seed": k}) for k in range(12)
    ]
    calm, wild = result.table("error")
    assert wild["diverged"] == sum(run.status == "diverged" for run in alone) > 0
    assert result.samples[1].lengths.tolist() == [run.returns.shape[1] for run in alone]
    assert np.isnan(wild["all"]["value"])
    assert 0 < calm["all"]["value"] < 1


def test_parts_in_a_folder_are_not_redone(tmp_path, monkeypatch):
    request = cliff(seeds=200)
    whole = csv_of(tdlab.sweep(request, folder=tmp_path))
    lost = sorted(tmp_path.glob("*/*.npz"))[1]
    seeds = np.load(lost)["seeds"].tolist()
    lost.unlink()
    redone, run_task = [], local.run_task

    def recording(task, pulse):
        redone.extend(seed for piece in task.pieces for seed in piece.seeds)
        return run_task(task, pulse)

    monkeypatch.setattr(local, "run_task", recording)
    assert csv_of(tdlab.sweep(request, folder=tmp_path)) == whole
    assert redone == seeds
    assert csv_of(tdlab.sweep(cliff(seeds=200, gamma=0.5), folder=tmp_path)) != whole


def test_a_name_stays_text_in_csv_and_figures(tmp_path):
    name = '=HYPERLINK("x"), $5 & <b>$'
    result = tdlab.sweep(cliff() | {"variants": [SARSA | {"name": name}, Q_LEARNING]})
    assert rows_of(csv_of(result))[0]["variant"] == f"'{name}"
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        result.figure(smooth=5).savefig(tmp_path / "cliff.svg")
    text = " ".join(ElementTree.parse(tmp_path / "cliff.svg").getroot().itertext())
    for words in (name, "optimal -13", "95% confidence interval of the mean", "over 5 episodes"):
        assert words in text


def test_a_study_is_drawn_as_lines_or_as_a_heat_map(tmp_path):
    result = tdlab.sweep(walk())
    means = result.scores("error", "all")[0].mean(axis=-1)
    lines = result.figure("error").axes[0].lines
    np.testing.assert_allclose([line.get_ydata() for line in lines], means.T)
    heat = result.figure("error", heat=True)
    np.testing.assert_allclose(heat.axes[0].images[0].get_array(), means.T)
    heat.savefig(tmp_path / "heat.pdf")
    assert (tmp_path / "heat.pdf").read_bytes().startswith(b"%PDF")


def test_a_study_by_step_weights_each_episode_by_its_length():
    result = tdlab.sweep(walk())
    means = np.average(result.values("error"), -1, result.values("steps"))[0].mean(axis=-1)
    figure = result.figure("error", by="step")
    np.testing.assert_allclose([line.get_ydata() for line in figure.axes[0].lines], means.T)
    assert "over all steps" in figure.get_supxlabel()


def test_a_heat_map_that_cannot_be_drawn_is_refused():
    losses = tdlab.sweep(cliff(episodes=2) | {"axes": {"alpha": [0.5], "epsilon": [0.1]}})
    with pytest.raises(tdlab.SpecError, match="No score is above 0"):
        losses.figure(heat=True, log=True)
    with pytest.raises(tdlab.SpecError, match="no span"):
        tdlab.sweep(cliff(episodes=2)).figure(heat=True, span="last")


@pytest.mark.parametrize(
    ("request_", "field", "words"),
    [
        (cliff() | {"seeds": 3}, "seeds", "goes inside 'base'"),
        (cliff(gamma=2), "base.gamma", "too large"),
        (
            cliff() | {"variants": [SARSA, {"agent": {"algorithm": "x"}}]},
            "variants.1.agent.algorithm",
            "no algorithm",
        ),
        (cliff() | {"variants": [SARSA] * 9}, "variants", "at most 8"),
        (cliff() | {"variants": [SARSA | {"name": 3}]}, "variants.0.name", "cannot be a name"),
        (cliff(agent={"visits": "first"}), "base.agent.visits", "no setting"),
        (cliff() | {"axes": {"alhpa": [1]}}, "axes.alhpa", "Did you mean 'alpha'"),
        (cliff() | {"axes": {"alpha": [0.5, 7]}}, "axes.alpha", "7"),
        (cliff() | {"axes": {"alpha": []}}, "axes.alpha", "at least 1"),
        (cliff() | {"axes": {"alpha": [1], "agent.alpha": [1]}}, "axes", "same setting"),
        (cliff(steps=10, episodes=None) | {"split_error": True}, "split_error", "in steps"),
        (cliff() | {"axes": {"alpha": [1] * 100, "gamma": [1] * 100}}, "axes", "20,000.*2,500"),
        (cliff(seeds=10_000) | {"axes": {"alpha": [1] * 60}}, "seeds", "1,200,000.*1,000,000"),
        (
            cliff(episodes=10**6) | {"axes": {"alpha": [1] * 5}},
            "episodes",
            "120,000,000.*100,000,000",
        ),
        (cliff(episodes=2 * 10**6), "episodes", "24,000,000.*20,000,000"),
        (cliff(env=scattered_grid(200)) | {"axes": {"alpha": [1] * 500}}, "base", "32,000,000"),
    ],
)
def test_a_faulty_or_oversized_sweep_is_refused_with_its_place(request_, field, words):
    with pytest.raises(tdlab.SpecError, match=words) as refusal:
        plan_sweep(request_)
    assert refusal.value.field == field


def test_a_budget_in_steps_cannot_outgrow_the_limit_on_episodes():
    with pytest.raises(tdlab.SpecError, match="over 2,000 episodes each"):
        tdlab.sweep({"base": spec("bandit", steps=3000, seeds=10_000)})


def test_names_say_what_differs_and_nothing_that_an_axis_overrides():
    base = {"env": "cliff-walking", "episodes": 1}
    variants = [{"agent": {"algorithm": "sarsa"}}, {"agent": {"algorithm": "q-learning"}}]
    sweep = {"base": base, "variants": variants}
    assert tdlab.sweep(sweep).variants == ["SARSA, α = 30/(29+n)", "Q-learning, α = 0.5"]
    variants[0]["agent"]["alpha"] = 0.3
    assert tdlab.sweep(sweep | {"axes": {"alpha": [0.1]}}).variants == ["SARSA", "Q-learning"]
