"""Curves and scores, against SciPy and plain loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tdlab.sweeps.curves import Look, curve_of
from tdlab.sweeps.sample import Sample
from tdlab.sweeps.scores import scores_of, summary_of
from tdlab.sweeps.statistics import middle_and_spread, smoothed


def sample_of(*seeds, **more):
    """Each argument is one seed's returns."""
    columns = {"return": seeds, **more}
    return Sample(
        np.arange(len(seeds)),
        np.array([len(seed) for seed in seeds]),
        np.zeros(len(seeds), bool),
        {name: np.concatenate(column) for name, column in columns.items()},
    )


@pytest.mark.parametrize("seeds", [2, 6, 7, 40])
def test_bands_agree_with_scipy(seeds):
    values = np.random.default_rng(seeds).exponential(size=(seeds + 1, 3))
    values[0, 1] = np.nan
    for centre, band in [("mean", "interval"), ("median", "interval"), ("mean", "quartiles")]:
        found = np.transpose(middle_and_spread(values, centre, band))
        for column, (middle, *edges) in zip(values.T, found, strict=True):
            known = column[~np.isnan(column)]
            assert middle == pytest.approx(getattr(np, centre)(known))
            if band == "quartiles":
                expected = np.quantile(known, [0.25, 0.75])
            elif centre == "mean":
                expected = stats.ttest_1samp(known, 0).confidence_interval()
            else:
                expected = stats.quantile_test(known).confidence_interval()
            np.testing.assert_allclose(edges, expected)


@given(st.integers(1, 30), st.integers(1, 40), st.booleans())
def test_smoothing_is_a_centred_average_that_narrows_at_the_ends(count, window, has_gaps):
    rng = np.random.default_rng(count)
    row = np.where(has_gaps & (rng.random(count) < 0.3), np.nan, rng.normal(size=count))
    expected = []
    for at, value in enumerate(row):
        reach = min(window // 2, at, count - 1 - at)
        expected.append(value if np.isnan(value) else np.nanmean(row[at - reach : at + reach + 1]))
    np.testing.assert_allclose(smoothed(row[None], window)[0], expected, atol=1e-12)


@pytest.mark.parametrize("window", [(0, np.inf), (150_001, 900_000), (777_000, 778_000)])
def test_any_zoom_of_a_smoothed_curve_keeps_a_spike_and_the_true_means(window):
    returns = np.random.default_rng(0).normal(size=1_000_003)
    returns[777_776] = -500
    curve = curve_of(sample_of(returns), "return", Look(smooth=1001))
    drawn = curve.window(*window, points=300)
    assert len(drawn["x"]) <= 301
    at = int(np.argmin(drawn["min"]))
    assert drawn["min"][at] == -500
    assert abs(drawn["x"][at] - 777_777) <= drawn["width"] / 2
    first = round(drawn["x"][at] - (drawn["width"] + 1) / 2)
    soft = np.convolve(returns[first - 500 : first + drawn["width"] + 500], np.ones(1001), "valid")
    assert drawn["y"][at] == pytest.approx(soft.mean() / 1001)


def test_a_curve_ends_with_its_shortest_seed():
    curve = curve_of(sample_of([1.0, 2, 3, 4], [3.0, 4]), "return", Look())
    assert (curve.window()["y"].tolist(), curve.is_cut) == ([2, 3], True)


def test_by_step_each_step_has_the_value_of_its_episode():
    sample = sample_of([10.0, 20], [0.0, 2, 4], steps=[[3, 2], [1, 1, 4]])
    drawn = curve_of(sample, "return", Look(by="step")).window()
    assert drawn["x"].tolist() == [1, 2, 3, 4, 5]
    assert drawn["y"].tolist() == [5, 6, 7, 12, 12]


def test_scores_and_the_ranking_of_seeds():
    sample = sample_of(np.arange(20.0), [], [5.0, np.nan, 100], [-1.0])
    np.testing.assert_equal(scores_of(sample, "return", "all"), [9.5, np.nan, 52.5, -1])
    np.testing.assert_equal(scores_of(sample, "return", "final"), [18.5, np.nan, 100, -1])

    three = sample_of([1.0], [3.0], [2.0], error=[[1.0], [3.0], [2.0]])
    ranks = [
        [summary_of(three, name, "all", "mean")[rank] for rank in ("best", "median", "worst")]
        for name in ("return", "error")
    ]
    assert ranks == [[1, 2, 0], [0, 2, 1]]
