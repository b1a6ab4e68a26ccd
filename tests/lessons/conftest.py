import pytest

from scripts.claims import Subject


@pytest.fixture(params=[0, 50_000], ids=["the seeds on show", "other seeds"])
def step(request):
    """The step that the test is named after: `test_v_to_q_2` checks `v-to-q/2`."""
    lesson, _, number = request.function.__name__.removeprefix("test_").rpartition("_")
    return Subject(f"{lesson.replace('_', '-')}/{number}", request.param)
