"""What earlier versions stored, and the bound on what a run keeps of its past."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from scripts.grids import scattered_grid
from scripts.server import Server
from scripts.store_fixture import answer
from tdlab.live.messages import ServerMessage
from tdlab_server.store.schema import SCHEMA_VERSION
from tests.helpers import assert_close, learner_for, spec
from tests.results import ALL_PARTS, assert_same_results

STORED = Path(__file__).with_name("stored")


def as_far_as(known, found):
    """A later version may add fields, and may allow other commands."""
    if isinstance(known, dict):
        return {n: as_far_as(known[n], found[n]) if n != "controls" else known[n] for n in known}
    is_list = isinstance(known, list) and len(known) == len(found)
    return list(map(as_far_as, known, found)) if is_list else found


def test_the_present_schema_has_its_database():
    assert (STORED / f"schema-{SCHEMA_VERSION}.sqlite.gz").exists(), "Run scripts.store_fixture."


@pytest.mark.parametrize("database", sorted(STORED.glob("*.gz")), ids=lambda path: path.name)
def test_a_database_of_any_version_opens_whole(database, tmp_path):
    (tmp_path / "tdlab.sqlite").write_bytes(gzip.decompress(database.read_bytes()))
    expected = json.loads(database.with_suffix("").with_suffix(".json").read_bytes())
    with Server(tmp_path, "--workers", "1") as server:
        for route, known in expected.items():
            assert as_far_as(known, answer(server, route)) == known, route
        for run in server.get("/api/runs")["runs"]:
            path = f"/api/runs/{run['id']}"
            with server.stream(path, ALL_PARTS) as viewer:
                shown = TypeAdapter(ServerMessage).validate_json(viewer.recv(), strict=True)
            assert shown.step == run["reached"]
            if run["status"] == "paused" and "play" in run["controls"]:
                server.control(path, "play")
                server.get(path, wait=60)
                assert_same_results(server, path, run["spec"])


def test_marks_thin_out_and_outlive_the_server(tmp_path):
    request = spec(scattered_grid(128), steps=60_000_000)
    with Server(tmp_path, "--workers", "1") as server:
        path = server.finish(request)
    with closing(sqlite3.connect(tmp_path / "tdlab.sqlite")) as database:
        count, size = database.execute(
            "SELECT count(*), sum(length(snapshot)) FROM marks"
        ).fetchone()
    assert count > 20
    assert size < 64e6
    learner = learner_for(request)
    learner.run_to(12_345_678)
    with Server(tmp_path, "--workers", "1") as server:
        server.control(path, "seek", step=12_345_678)
        assert_close(learner.describe().estimates()[0], server.get(f"{path}/values")["v"], 0)
