from importlib import import_module

import pytest
from hypothesis import settings

from scripts.server import Server

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.register_profile("thorough", max_examples=1000, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not import_module("torch").cuda.is_available():
        pytest.skip("There is no CUDA device.")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all the tests that do not restart or harm it."""
    flags = "--workers", "2", "--allow-origin", "https://course.example"
    with Server(tmp_path_factory.mktemp("data"), *flags) as running:
        running.wait_for_workers(2)
        yield running
    assert running.log.read_text(encoding="utf-8") == ""
