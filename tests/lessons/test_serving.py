"""Lessons over REST and on the command line."""

import subprocess
import sys

import numpy as np
import pytest

import tdlab
from scripts.claims import Subject
from scripts.server import Server
from tests.helpers import assert_close, spec
from tests.lessons.examples import CLIFF, NETWORKS, folder_of
from tests.results import assert_same_results, episodes_of


def opened(client, step, /, **body):
    return client.post(f"/api/lessons/{step}", json=body).raise_for_status().json()


def command(*arguments):
    words = [sys.executable, "-m", "tdlab_server", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, encoding="utf-8")


def test_the_list_leads_to_pages(server):
    lessons = server.get("/api/lessons")
    assert len(lessons) == 21
    assert lessons[3] == {
        "id": "td",
        "title": "TD(0) in the maze",
        "url": f"{server.url}/lessons/td",
    }
    assert '<base href="./../">' in server.http.get(lessons[3]["url"]).text


def test_a_step_runs_its_spec_with_the_sliders_where_they_stand(server):
    (run,) = opened(server.http, "td/2", settings={"alpha": 0.25}, seed=7, step="end")["runs"]
    path = f"/api/runs/{run['id']}"
    assert not server.get(path, wait=60)["kept"]
    assert_same_results(server, path, Subject("td/2", 7).request(alpha=0.25))
    assert [run["step"] for run in opened(server.http, "exploration/2")["runs"]] == [100, 100]


@pytest.mark.parametrize(
    ("step", "body", "status", "field"),
    [
        ("nothing/1", {}, 404, "id"),
        ("td/4", {}, 404, "step"),
        ("td/2", {"settings": {"gamma": 0.5}}, 422, "settings"),
        ("td/2", {"settings": {"alpha": 9}}, 422, "agent.alpha"),
        ("td/2", {"step": -1}, 422, "step"),
    ],
)
def test_a_bad_opening_is_refused(server, step, body, status, field):
    reply = server.http.post(f"/api/lessons/{step}", json=body)
    assert (reply.status_code, reply.json()["field"]) == (status, field)


def test_a_link_opens_only_the_lessons_that_it_is_for(server):
    share = server.http.post("/api/shares", json={"kind": "lesson", "targets": ["td/2"]}).json()
    with server.client(share["token"]) as guest:
        assert [each["id"] for each in guest.get("/api/lessons").json()] == ["td"]
        assert opened(guest, "td/2")["runs"]
        assert guest.post("/api/lessons/dyna/1").status_code == 404
    with server.client(server.share("run", server.start(spec(), speed=0))["token"]) as guest:
        assert guest.get("/api/course").json() == {"lessons": [], "playlists": [], "faults": []}


def test_prepared_steps_are_kept_for_the_owner_and_recorded_for_guests(tmp_path):
    own, data = ("--lessons", str(folder_of(tmp_path / "own", nets=NETWORKS))), tmp_path / "data"
    with Server(data, *own, "--workers", "1") as server:
        token = server.share("homework")["token"]
        with server.client(token) as guest:
            assert "tdlab prepare" in guest.post("/api/lessons/nets/1").json()["fix"]
        assert "Another tdlab" in command("prepare", "nets", *own, "--data-dir", data).stderr
    assert "2 results are ready" in command("prepare", "nets", *own, "--data-dir", data).stdout
    folder_of(tmp_path / "own", broken="## No title")
    with Server(data, *own, "--workers", "1") as server, server.client(token) as guest:
        kept = opened(server.http, "nets/1")["sweep"]
        assert (kept["status"], kept["name"]) == ("finished", "Lesson: Networks, Kept")
        again = opened(server.http, "nets/1", again=True)["sweep"]
        paths = [f"/api/sweeps/{each['id']}" for each in (kept, again)]
        assert not server.get(paths[1], wait=100)["kept"]
        assert len({server.http.get(f"{path}/episodes.csv").text for path in paths}) == 1
        assert opened(server.http, "nets/1")["sweep"]["id"] == kept["id"] != again["id"]
        assert all(opened(guest, f"nets/{step}")["recording"] for step in (1, 2))
        assert opened(guest, "nets/2", seed=0, step=20)["recording"]
        assert "broken.md, line 1" in server.get("/api/course")["faults"][0]
        assert guest.get("/api/course").json()["faults"] == []


def test_an_export_writes_over_its_own_files_only(tmp_path):
    own, out = folder_of(tmp_path / "own", cliff=CLIFF.replace("500", "3")), tmp_path / "site"
    flags = "--lessons", own, "--out", out, "--data-dir", tmp_path / "data", "--workers", 1
    assert "Did you mean 'cliff'" in command("export", "clif", *flags).stderr
    (out / "recordings").mkdir(parents=True)
    (out / "index.html").write_text("mine")
    assert "not an export" in command("export", "cliff", *flags).stderr
    assert (out / "index.html").read_text() == "mine"
    (out / "index.html").unlink()
    (out / "recordings/mine.js").write_text("mine")
    (out / "recordings/gone.1.js").write_text('tdlabRecording("gone.1", "");')
    assert command("export", "cliff", *flags).returncode == 0
    written = {path.stem for path in (out / "recordings").iterdir()}
    assert written == {"mine", "cliff.1.0", "cliff.1.1", "cliff.1.2"}


def test_moves_add_up_to_the_episodes(server):
    path = server.finish(spec(episodes=30))
    moves, episodes = server.get(f"{path}/moves"), episodes_of(server, path)
    assert_close(np.bincount(moves["episode"], moves["reward"])[1:], episodes["return"])
    assert np.bincount(moves["episode"])[1:].tolist() == episodes["steps"].tolist()
    assert server.get(f"{path}/moves", to=7)["state"] == moves["state"][:7]
    long = server.get(f"{server.finish(spec(steps=6000))}/moves")
    assert (long["first"], len(long["state"])) == (1001, 5000)
    planned = server.finish(spec(algorithm="value-iteration"))
    assert server.http.get(f"{planned}/moves").status_code == 409


def test_step_sizes_add_up_as_their_closed_forms_do(server):
    sums = server.get("/api/step-sizes", alpha="1/n")
    assert sums["sum"][-1] == pytest.approx(np.log(10_000) + np.euler_gamma, abs=1e-4)
    assert sums["squares"][-1] == pytest.approx(np.pi**2 / 6 - 1e-4, abs=1e-6)
    assert_close(server.get("/api/step-sizes", alpha=0.5)["sum"], np.multiply(sums["n"], 0.5))


def test_scores_by_step_count_each_step_once():
    result = tdlab.sweep({"base": spec(episodes=40, seeds=3)})
    for seed, (returns, steps) in enumerate(
        zip(result.values("return")[0], result.values("steps")[0], strict=True)
    ):
        each = np.repeat(returns, steps.astype(int))
        for span, counted in (("all", each), ("final", each[len(each) * 9 // 10 :])):
            assert result.scores("return", span, "step")[0, seed] == pytest.approx(counted.mean())
