"""The best fit, the TD fixed point and divergence, against the book and against sampling."""

import numpy as np
import pytest

import tdlab
from tdlab.learning.records import DIARY
from tests.helpers import assert_close, learner_for, maze, reference, spec

WALK, BAIRD = reference("sb_fig_9_1_9_2_state_aggregation"), reference("sb_baird_counterexample")


def walk(algorithm, **fields):
    groups = {"kind": "aggregation", "groups": 10}
    return spec("random-walk-1000", algorithm, features=groups, **fields)


def test_the_exact_values_of_the_long_walk():
    fits = tdlab.fit(walk("td"))
    assert_close(fits.v[list(map(int, WALK["true_values"]))], [*WALK["true_values"].values()], 1e-4)
    assert_close(fits.distribution[500], WALK["mu_500"], 1e-6)
    for fit, name in ((fits.best, "gradient_mc"), (fits.fixed_point, "semi_gradient_td0")):
        assert_close(fit.weights, WALK[name]["weights"], 1e-4)
        assert_close(fit.value_error**0.5, WALK[name]["rms_on_policy_weighted"], 1e-4)
        assert_close(
            np.mean((fit.v - fits.v)[1:-1] ** 2) ** 0.5, WALK[name]["rms_unweighted"], 1e-4
        )


@pytest.mark.parametrize(
    ("name", "algorithm", "alpha"),
    [
        ("gradient_mc_alpha_0_00002", "mc", 2e-5),
        ("semi_gradient_td0_alpha_0_0002", "td", 2e-4),
        ("semi_gradient_td0_alpha_0_00002", "td", 2e-5),
    ],
)
def test_learning_on_the_long_walk(name, algorithm, alpha):
    expected = WALK["after_100000_episodes"][name]
    result = tdlab.run(walk(algorithm, alpha=alpha, episodes=100_000, seeds=5))
    errors, lengths = result.curve("value_error")[:, -1] ** 0.5, result.curve("steps")
    assert_close(errors.mean(), expected["mean"], expected["tolerance"])
    assert_close(lengths.mean(), WALK["mean_episode_length"], 4 * lengths.std() / lengths.size**0.5)


def test_expected_updates_on_bairds_example():
    result = tdlab.run(spec("baird", "semi-gradient-dp", episodes=1000))
    first = learner_for(result.spec).describe().weights("online")["w"]
    norms = np.r_[np.linalg.norm(first), result.curve("weight_norm")[0]]
    expected = BAIRD["norm_after_sweeps"]
    assert_close(norms[list(map(int, expected))], list(expected.values()), 1e-3)
    assert_close(result.weights["w"], BAIRD["weights_after_1000"], 1e-3)


def test_sampled_updates_on_bairds_example_are_the_expected_ones_on_average():
    expected = tdlab.run(spec("baird", "semi-gradient-dp", episodes=300, alpha=0.01)).weights["w"]
    # Within an episode of one step, no state depends on the update before it.
    apart = tdlab.run(spec("baird", "td", steps=300, seeds=2000, max_episode_steps=1)).weights["w"]
    assert (np.abs(apart.mean(axis=0) - expected) < 4 * apart.std(axis=0) / 2000**0.5).all()


@pytest.mark.parametrize(("algorithm", "seeds"), [("td", 4), ("semi-gradient-dp", 1)])
def test_divergence_is_a_result_of_every_seed(algorithm, seeds):
    result = tdlab.run(spec("baird", algorithm, seeds=seeds))
    assert (result.status, len(result.seeds)) == ("diverged", seeds)
    assert (np.nanmax(result.curve("weight_norm"), axis=1) > 1e6).all()
    assert np.isfinite(result.weights["w"]).all()


def test_on_policy_the_same_features_converge_and_large_rewards_are_no_divergence():
    result = tdlab.run(spec("baird", "td", policy="random", episodes=20_000))
    assert result.status == "finished"
    assert result.curve("value_error")[0, -1] < 1e-6
    rich = tdlab.run(spec(maze(rewards={"G": 1e9, "P": -1e9}), features="tiles", episodes=300))
    assert rich.status == "finished"
    assert np.nanmax(rich.v) > 1e8


def test_sarsa_with_tiles_climbs_the_mountain():
    agent = {"features": {"kind": "tiles", "tilings": 8}, "alpha": "0.5/8", "epsilon": 0}
    result = tdlab.run(spec("MountainCar-v0", "sarsa", **agent, episodes=500, seeds=10))
    assert result.curve("steps")[:, 400:].mean() < 125


@pytest.mark.parametrize(
    "request_",
    [
        spec(algorithm="td", policy="random"),
        spec(algorithm="td", policy="random", max_episode_steps=4),
        spec("portal-grid", "td", policy="random", max_episode_steps=30),
        spec(algorithm="sarsa", policy="optimal", exploring_starts=True),
        spec(algorithm="td", policy="optimal", behaviour="random"),
    ],
)
def test_the_on_policy_distribution_is_where_the_agent_spends_its_time(request_):
    request = request_ | {"agent": request_["agent"] | {"features": {"groups": 2}}, "steps": 10**6}
    learner, diary = learner_for(request), np.zeros(10**6, DIARY)
    learner.keep_diary(diary, 0)
    learner.run_to(len(diary))
    mu = tdlab.fit(request).distribution
    assert_close(np.bincount(diary["state"], minlength=len(mu)) / len(diary), mu, 0.003)


@pytest.mark.parametrize(
    ("agent", "which"),
    [
        ({"algorithm": "mc"}, "best"),
        ({"algorithm": "td"}, "fixed_point"),
        ({"algorithm": "td", "n": 3}, "fixed_point"),
        ({"algorithm": "td", "lambda": 0.6}, "fixed_point"),
        ({"algorithm": "sarsa"}, "fixed_point"),
        (
            {
                "algorithm": "td",
                "policy": [[0.4, 0.3, 0.2, 0.1]] * 12,
                "behaviour": "random",
                "lambda": 0.3,
            },
            "fixed_point",
        ),
        ({"algorithm": "td", "policy": "optimal", "behaviour": "random"}, "fixed_point"),
    ],
)
def test_each_method_settles_where_it_is_said_to(agent, which):
    fields = {"policy": "random", "features": {"tilings": 2, "tiles": 1}, "gamma": 0.9} | agent
    request = spec(
        maze(step_reward=0), **fields, alpha="0.003 to 0 over 1000000 steps", steps=10**6
    )
    v, fits = tdlab.run(request | {"seeds": 8}).v.mean(axis=0), tdlab.fit(request)
    other = fits.best if which == "fixed_point" else fits.fixed_point
    near, far = (np.nanmax(np.abs(v - fit.v)) for fit in (getattr(fits, which), other))
    assert near < 0.004
    assert far > 2 * near


def test_expected_updates_settle_at_their_fixed_point():
    request = spec("random-walk-19", "semi-gradient-dp", features={"order": 2})
    assert_close(tdlab.run(request).v, tdlab.fit(request).fixed_point.v, 1e-5)


@pytest.mark.parametrize(("scale", "order"), [(1, 3), (1000, 10), (1000, 15)])
def test_polynomials_that_are_nearly_dependent_still_get_their_best_fit(scale, order):
    states = np.arange(1.0, 1001)
    fits = tdlab.fit(spec("random-walk-1000", "td", features=np.vander(states / scale, order + 1)))
    v, mu = fits.v[1:-1], fits.distribution[1:-1]
    best = np.polynomial.Legendre.fit(states, v, order, w=np.sqrt(mu))(states)
    np.testing.assert_allclose(fits.best.value_error, mu @ (best - v) ** 2, rtol=1e-3)
    assert fits.fixed_point.value_error > fits.best.value_error


@pytest.mark.parametrize("further", [{"n": 2}, {"lambda": 0.3}])
def test_looking_further_keeps_bairds_example_off_policy(further):
    assert tdlab.run(spec("baird", "td", **further, episodes=10**5)).status == "diverged"
