import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tdlab
from tdlab.problem import prepare
from tdlab.spec.schedules import Schedule, parse_schedule
from tests.bad_specs import BAD_SPECS
from tests.helpers import MAZE, spec


@pytest.mark.parametrize(("request_", "field", "words"), BAD_SPECS)
def test_a_bad_spec_names_field_cause_and_fix(request_, field, words):
    with pytest.raises(tdlab.SpecError) as refused:
        tdlab.run(request_)
    assert refused.value.field == field
    assert refused.value.cause
    assert refused.value.fix
    assert words in str(refused.value)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=4,
)
PLACES = [
    *[("env",), ("agent",), ("gamma",), ("steps",), ("seed",), ("seeds",), ("max_episode_steps",)],
    *[("agent", name) for name in ("algorithm", "alpha", "policy", "initial_value")],
    *[("env", "grid", name) for name in (*MAZE, "wind", "cliffs")],
]


@settings(max_examples=600)
@given(st.sampled_from(PLACES), ANY_JSON)
def test_anything_in_any_field_is_run_or_plainly_refused(place, value):
    request = parent = spec({"grid": dict(MAZE)}, "td", steps=10)
    for name in place[:-1]:
        parent = parent[name]
    parent[place[-1]] = value
    try:
        outcome = prepare(request).spec.model_dump_json()
    except tdlab.SpecError as error:
        outcome = error.field and error.cause and error.fix
    assert outcome


@pytest.mark.parametrize(
    ("text", "schedule"),
    [
        (" 1 / N ", Schedule(1, power=1)),
        ("0.5/n**2", Schedule(0.5, power=2)),
        ("10/(10 + n − 1)", Schedule(10, 9, 1)),
        ("10/(n+9)", Schedule(10, 9, 1)),
        ("1 to .05 over 1 episode", Schedule(1, end=0.05, ramp_episodes=1)),
    ],
)
def test_schedules_may_be_typed_loosely(text, schedule):
    assert parse_schedule(text) == schedule


def test_numpy_numbers_and_nulls_are_accepted():
    given = spec(alpha=np.float32(0.5), gamma=np.float64(0.5), episodes=np.int64(3), seed=None)
    assert prepare(given).spec == prepare(spec(alpha=0.5, gamma=0.5, episodes=3.0)).spec
