import json
import subprocess
from pathlib import Path

import pytest

from scripts.programs import compose_command

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("profile", "others"),
    [("none", set()), ("gpu", {"tdlab-gpu"}), ("dask", {"scheduler", "worker"})],
)
def test_each_profile_of_compose_keeps_its_data_and_opens_only_loopback(profile, others):
    command = compose_command() or pytest.skip("There is no Docker Compose.")
    arguments = "--profile", profile, "config", "--format", "json"
    config = subprocess.run([*command, *arguments], cwd=ROOT, capture_output=True, check=True)
    services = json.loads(config.stdout)["services"]
    assert services.keys() == {"tdlab", *others}
    for name, service in services.items():
        is_server = name.startswith("tdlab")
        assert [port["host_ip"] for port in service.get("ports", [])] == ["127.0.0.1"] * is_server
        assert [each["target"] for each in service.get("volumes", [])] == ["/data"] * is_server
