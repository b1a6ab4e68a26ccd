import csv
import io
import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tdlab.episodes import csv_rows, take
from tdlab.experiments.curves import Buckets
from tests.helpers import assert_close


@given(
    lengths=st.lists(st.integers(1, 60), min_size=1, max_size=3),
    points=st.integers(1, 9),
    cuts=st.lists(st.integers(0, 180), max_size=5),
)
def test_buckets_match_a_direct_count_however_the_chunks_come(lengths, points, cuts):
    episode = np.concatenate([np.arange(1, length + 1) for length in lengths])
    returns = np.random.default_rng(0).normal(size=len(episode))
    returns[(episode % 7 == 0) & (episode > 7)] = np.nan
    buckets, edges = Buckets(points), [0, *sorted(cuts), len(episode)]
    for start, stop in itertools.pairwise(edges):
        buckets.add(take({"episode": episode, "return": returns}, slice(start, stop)))
    curves = buckets.summary()
    groups = [returns[(episode - 1) // curves["width"] == i] for i in range(len(curves["count"]))]
    assert len(groups) <= points
    assert list(curves["count"]) == [len(group) for group in groups]
    assert curves["count"].sum() == len(episode)
    for name, statistic in {"mean": np.mean, "min": np.min, "max": np.max}.items():
        assert_close(
            curves["series"]["return"][name],
            [statistic(g[g == g]) if (g == g).any() else None for g in groups],
            1e-12,
        )


@given(st.lists(st.floats(), min_size=1))
def test_csv_numbers_read_back_exactly(values):
    chunk = {
        "episode": np.arange(len(values)),
        "end": np.ones(len(values), bool),
        "x": np.array(values),
    }
    rows = list(csv.reader(io.StringIO(csv_rows(chunk).decode())))
    assert [row[:2] for row in rows] == [[str(i), "1"] for i in range(len(values))]
    assert [float(row[2]) if row[2] else None for row in rows] == [
        value if np.isfinite(value) else None for value in values
    ]
