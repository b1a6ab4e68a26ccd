import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from scripts.server import Server
from tests.helpers import spec

ROOT = Path(__file__).parent.parent


def build(kind, source, out, **environment):
    command = [sys.executable, "-m", "hatchling", "build", "--target", kind, "--directory", out]
    options = {"capture_output": True, "text": True}
    return subprocess.run(command, cwd=source, env=os.environ | environment, **options)


def test_an_sdist_makes_a_wheel_without_node_that_serves_outside_the_checkout(tmp_path):
    assert build("sdist", ROOT, tmp_path).returncode == 0
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        sdist.extractall(tmp_path / "source", filter="data")
    source = next((tmp_path / "source").iterdir())
    assert build("wheel", source, tmp_path, PATH="").returncode == 0

    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, next(tmp_path.glob("*.whl"))], check=True, capture_output=True)
    (site / "tdlab_server/static/assets/marker.txt").write_text("from the wheel")
    command = (sys.executable, str(site / "bin/tdlab"))
    with Server(
        tmp_path / "data", command=command, environment={"PYTHONPATH": str(site)}
    ) as server:
        assert server.http.get("/assets/marker.txt").text == "from the wheel"
        script = server.http.get("/").text.split('src="./')[1].split('"')[0]
        assert len(server.http.get(script).raise_for_status().content) > 100_000
        server.finish(spec("Taxi-v4", episodes=3))
        course = server.get("/api/course", pictures=True)
        assert (len(course["lessons"]), len(course["playlists"]), course["faults"]) == (21, 2, [])


def test_a_git_url_installs_the_page_and_the_lessons(tmp_path):
    """It is the last commit that is installed."""
    if not (ROOT / ".git").exists():
        pytest.skip("This is not a clone.")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", tmp_path, f"git+{ROOT.as_uri()}"], check=True, cwd=tmp_path)
    for name in ("static/index.html", "static/player.html", "lessons/course/playlists.yaml"):
        assert (tmp_path / "tdlab_server" / name).stat().st_size


def test_building_from_source_without_node_says_so(tmp_path):
    assert "needs Node.js" in build("wheel", ROOT, tmp_path, PATH="").stderr
