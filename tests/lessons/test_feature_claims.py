"""What lessons 14 to 17 say is so."""

import numpy as np
import pytest

import tdlab
from scripts.claims import Subject, our_steps
from tdlab.learning.showing import film


def test_generalisation_1(step):
    step.says("almost on a straight line", "about a tenth of the table's")
    v = tdlab.solve("random-walk-1000").v[1:-1]
    assert np.corrcoef(v, np.arange(1000))[0, 1] > 0.999
    table, blocks = (
        step.run(30, features=kind).curve("value_error")[:, -1].mean()
        for kind in ("one-hot", "aggregation")
    )
    assert blocks / table == pytest.approx(0.1, abs=0.03)


def test_generalisation_2(step):
    step.says("one block, all alike", "a hill that fades", "every state, some the other way")
    one, block, hill, waves = (
        step.run(10, patch={"steps": 1}, features=kind).v for kind in step.view.sliders["features"]
    )
    start = 5 * 16 + 6
    assert (np.count_nonzero(one, axis=1) == 1).all()
    assert len(set(block[block != 0])) == 1 < np.count_nonzero(block[0]) < 50
    assert (np.diff(hill[:, start : start + 10]) >= 0).all()
    assert len(set(hill[0])) > 3
    assert (hill[:, start + 9] == 0).all()
    assert (np.count_nonzero(waves, axis=1) == 16 * 12 - 1).all()
    assert waves.min(axis=1).max() < 0 < waves.max(axis=1).min()


def test_generalisation_4(step):
    step.says("Aggregation has", "still behind all three")
    errors = step.means("value_error")
    assert errors[1, -500:].mean() == pytest.approx(errors[1, 500:1000].mean(), rel=0.15)
    assert errors[0, -1] < 0.8 * errors[0, 750]
    assert errors[:, -1].argmax() == 0


def distances(step, seeds, **settings):
    """From the best fit and from the TD fixed point, by seed."""
    v, fits = step.run(seeds, **settings).v, tdlab.fit(step.request(**settings))
    return [np.nanmean((v - fit.v) ** 2, axis=1) for fit in (fits.best, fits.fixed_point)]


def test_gradient_methods_1(step):
    step.says("On the best fit")
    to_best, to_fixed_point = distances(step, 10)
    assert (to_best < to_fixed_point / 3).all()


def test_gradient_methods_2(step):
    step.says("Flatter: it falls short at both ends", "both close in on the truth")
    to_best, to_fixed_point = distances(step, 10)
    assert (to_fixed_point < to_best / 3).all()
    for groups in step.view.sliders["groups"]:
        assert distances(step, 3, groups=groups)[1].max() < 0.03**2
    fits = [tdlab.fit(step.request(groups=groups)) for groups in step.view.sliders["groups"]]
    assert all((np.abs(f.fixed_point.v) < np.abs(f.best.v))[[1, -2]].all() for f in fits)
    errors = np.array([(f.best.value_error, f.fixed_point.value_error) for f in fits])
    assert (np.diff(errors, axis=0) < 0).all()
    assert (np.diff(errors[:, 1] - errors[:, 0]) < 0).all()


def test_gradient_methods_3(step):
    step.says("Faster, yes", "Lower, no", "an error of 0.014", "one of 0.003")
    fits = tdlab.fit(step.sweep({"episodes": 1}).plan.cases[1].request)
    assert (fits.fixed_point.value_error, fits.best.value_error) == pytest.approx(
        (0.014, 0.003), abs=5e-4
    )
    for alpha in step.view.sliders["alpha"]:
        mc, td = step.means("value_error", alpha=alpha)
        assert mc[-1] < td[-1]
    assert td[500] < mc[500] / 2


def test_why_semi_1(step):
    step.says("when S and S′ lie in the same quarter")
    for seed in range(10):
        learner = step.learner(seed)
        for clock in range(1, 30):
            learner.run_to(clock)
            latest = learner.describe().latest
            move, update = latest["move"], latest["update"]
            here, there = ((move[s] // 8, move[s] % 4 // 2) for s in ("state", "next_state"))
            is_shared = here == there and not move["terminated"]
            assert (update["target"] != update["target_after"]) == is_shared


def test_why_semi_2(step):
    step.says("every true value is 0", "from 10 to 437")
    assert not tdlab.fit(step.request()).v.any()
    norms = step.run().curve("weight_norm")[0]
    assert (norms[0], norms[-1]) == pytest.approx((10, 437), abs=0.5)


def test_why_semi_3(step):
    step.says("it only slows it", "Taking away one of the three does stop it")
    ends = []
    for alpha in step.view.sliders["alpha"]:
        triad, *others = step.means("weight_norm", alpha=alpha)
        assert triad[-1] > 1.5 * triad[150] > 2 * triad[0]
        assert all(norms[-1] <= norms[0] for norms in others)
        ends.append(triad[-1])
    assert ends == sorted(ends)


def test_mountain_car_1(step):
    step.says("ε = 0", "Yes.")
    assert step.run(50).episodes["terminated"].all()


def test_mountain_car_2(step):
    step.says("backs far up the left slope", "about 120 steps", "more than 1,000")
    for seed in range(10):
        (learner := step.learner(seed)).run_to(10**6)
        shots = film(learner.problem, learner.describe().roles(), seed)["shots"]
        positions = [shot["observation"][0] for shot in shots]
        # The valley's floor is at −0.52, and the flag at 0.5.
        assert min(positions) < -0.8 < 0.5 <= positions[-1]
    steps = step.run(30).curve("steps")
    assert steps[:, -20:].mean() == pytest.approx(120, abs=10)
    assert np.median(steps[:, 0]) > 1000


def test_mountain_car_3(step):
    step.says("it learns the fastest", "All three are well ahead")
    early = [
        step.means("steps", {"episodes": 100}, alpha=a).mean(1) for a in step.view.sliders["alpha"]
    ]
    assert all(own < 0.85 * slow for slow, own in early)
    assert np.argmin([own for _, own in early]) == 2


def test_every_step_has_a_check():
    from benchmarks.lesson_claims import CHECKS
    from tests.lessons import test_control_claims, test_prediction_claims

    tests = globals() | vars(test_control_claims) | vars(test_prediction_claims)
    for name in our_steps():
        test = f"test_{name.replace('-', '_').replace('/', '_')}"
        assert name in CHECKS if Subject(name).view.is_deep else test in tests, name
