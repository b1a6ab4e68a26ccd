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
from tdlab.live.messages import ServerMessage
from tests.helpers import assert_close, learner_for, spec
from tests.results import ALL_PARTS

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("database", sorted(STORED.glob("*.gz")), ids=lambda path: path.name)
def test_an_earlier_database_opens_whole(database, tmp_path):
    (tmp_path / "tdlab.sqlite").write_bytes(gzip.decompress(database.read_bytes()))
    expected = json.loads(database.with_suffix("").with_suffix(".json").read_bytes())
    with Server(tmp_path, "--workers", "1") as server:
        runs = {run["name"]: run for run in server.get("/api/runs")["runs"]}
        assert runs.keys() == expected.keys()
        for name, run in runs.items():
            path = f"/api/runs/{run['id']}"
            found = {
                "status": run["status"],
                "steps": run["steps"],
                "values": server.get(f"{path}/values"),
            }
            assert (
                found | {"episodes": server.http.get(f"{path}/episodes.csv").text} == expected[name]
            )
            with server.stream(path, ALL_PARTS) as viewer:
                shown = TypeAdapter(ServerMessage).validate_json(viewer.recv(), strict=True)
            assert shown.latest.update.step == shown.step == run["reached"]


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
