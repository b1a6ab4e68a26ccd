"""Methods with features through the server and the command line."""

import csv
import io
import json
import textwrap

import numpy as np
import pytest
from click.testing import CliRunner
from safetensors.numpy import load, load_file

import tdlab
from scripts.server import Server
from tdlab.live.weight_shapes import Film, ValueMap
from tdlab_server.cli import main
from tests.engine.test_features import tiles
from tests.helpers import assert_close, spec
from tests.results import ALL_PARTS, assert_same_results, checked_messages, episodes_of
from tests.server.test_networks import OWN_MODULE

REQUESTS = {
    "walk": spec("random-walk-1000", "td", features="fourier", n=3, steps=400),
    "grid": spec("mitchell-grid", "sarsa", features="tiles", steps=400, **{"lambda": 0.5}),
    "baird": spec("baird", "td", steps=400),
    "expected": spec("baird", "semi-gradient-dp", steps=400),
    "car": spec("MountainCar-v0", "q-learning", steps=400),
    "pole": spec("CartPole-v1", "mc-control", steps=400),
}


def weights_of(server, path, **query):
    return load(server.http.get(f"{path}/weights.safetensors", params=query).content)["w"]


@pytest.mark.parametrize("name", REQUESTS)
def test_a_run_streams_rewinds_forks_and_equals_the_same_spec_in_python(server, name):
    request = REQUESTS[name] | {"seeds": 1 if name == "expected" else 3}
    path, expected = server.start(request, speed=0), tdlab.run(request)
    checked_messages(server, path, speed=5000)
    assert_same_results(server, path, request)
    for seed, weights in enumerate(expected.weights["w"]):
        np.testing.assert_equal(weights_of(server, path, seed=seed), weights)

    server.control(path, "seek", step=123)
    earlier = tdlab.run(request | {"steps": 123, "seeds": 1})
    np.testing.assert_equal(weights_of(server, path), earlier.weights["w"][0])
    changes = {"agent": {"alpha": 0.002}}
    fork = f"/api/runs/{server.control(path, 'set', changes=changes)['id']}"
    server.control(fork, "play", speed="max")
    server.get(fork, wait=60)
    changed = request | {"interventions": [{"step": 123, "changes": changes}]}
    assert_same_results(server, fork, changed)
    assert_same_results(server, fork, server.get(f"{fork}/run.json"))


def test_a_fork_from_the_start_takes_another_kind_of_features(server):
    path = server.start(spec(features={"tilings": 4}, episodes=5), speed=0)
    changes = {"agent": {"features": {"kind": "fourier", "order": 1}}}
    fork = server.http.post(f"{path}/fork", json={"step": 0, "changes": changes}).json()
    assert fork["spec"]["agent"]["features"] == {"kind": "fourier", "order": 1}
    server.control(path, "step")
    reply = server.http.post(f"{path}/control", json={"action": "set", "changes": changes})
    assert (reply.status_code, reply.json()["field"]) == (409, "changes.agent.features")


def test_every_seed_of_a_diverging_run_has_its_history(server):
    request = spec("baird", "td", seeds=5)
    path = server.start(request)
    assert server.get(path, wait=60)["status"] == "diverged"
    np.testing.assert_equal(episodes_of(server, path), tdlab.run(request).episodes)
    overlay = server.get(f"/api/overlays/{path.rpartition('/')[2]}/results")
    assert overlay["results"][0]["diverged"] == 5


def test_the_cars_map_footprint_film_and_updates(server):
    path = server.start(spec("MountainCar-v0", "sarsa", max_episode_steps=500), speed=0)
    server.control(path, "step", count=30_000)
    before = weights_of(server, path)
    server.control(path, "act", choice="right")
    after = weights_of(server, path)
    found = ValueMap.model_validate_json(server.http.get(f"{path}/map").text, strict=True)
    centres = (np.arange(found.side) + 0.5) / found.side
    x = np.array([tiles((across, up), 8, 8) for up in centres[::-1] for across in centres])
    assert_close(found.online.v, (x @ after).max(axis=1), 1e-4)
    assert_close(found.footprint.v, x @ (after - before)[:, 2], 1e-6)
    assert 0 < np.count_nonzero(found.footprint.v) < len(x) / 10

    film = Film.model_validate_json(server.http.get(f"{path}/film").text, strict=True)
    assert all(shot.q[shot.action] == max(shot.q) for shot in film.shots)
    assert film.shots[-1].observation[0] >= 0.5

    text = server.http.get(f"{path}/updates.csv", params={"from": 30_001}).text
    (row,) = csv.DictReader(io.StringIO(text))
    point = (float(row["state_0"]) + 1.2) / 1.8, (float(row["state_1"]) + 0.07) / 0.14
    values = [tiles(point, 8, 8) @ weights[:, 2] for weights in (before, after)]
    assert_close([float(row["old"]), float(row["new"])], values, 1e-10)


@pytest.mark.parametrize("normalises", [False, True])
def test_a_networks_footprint_is_what_its_last_update_changed(server, normalises):
    agent = {"warmup_steps": 10, "train_every": 1, "normalise_targets": normalises}
    path = server.start(spec(algorithm="dqn", **agent, steps=100), speed=0)
    server.control(path, "step", count=50)
    before = server.get(f"{path}/values")["q"]
    server.control(path, "step")
    with server.stream(path, ALL_PARTS) as viewer:
        change = json.loads(viewer.recv())["footprint"]["change"]
    after, floor = server.get(f"{path}/values")["q"], [0, 1, 2, 4, 6, 8, 9, 10, 11]
    moved = [np.subtract(after[state], before[state]) for state in floor]
    assert_close([change[state] for state in floor], moved, 1e-6)
    assert np.abs(moved).min() > 1e-6


def test_a_networks_footprint_on_a_map(server):
    request = spec("MountainCar-v0", "dqn", warmup_steps=10, train_every=1, steps=100)
    path, maps = server.start(request, speed=0), []
    for count in (50, 1):
        server.control(path, "step", count=count)
        maps.append(server.get(f"{path}/map"))
    before, after, moved = maps[0]["online"], maps[1]["online"], maps[1]["footprint"]
    is_same = np.equal(before["action"], after["action"]) & np.equal(
        after["action"], moved["action"]
    )
    assert is_same.any()
    assert_close(np.array(moved["v"])[is_same], np.subtract(after["v"], before["v"])[is_same], 1e-6)


def test_the_operators_environment_is_learned_drawn_and_missed_plainly(tmp_path):
    (tmp_path / "own.py").write_text(textwrap.dedent(OWN_MODULE))
    flags, request = (
        ("--workers", "1", "--gym", "own:Own-v0"),
        spec("own:Own-v0", "sarsa", steps=90),
    )
    with Server(tmp_path, *flags) as server:
        whole, halted = server.finish(request), server.start(request, speed=0)
        server.finish_sweep({"base": request})
        server.control(halted, "step", count=40)
        with server.stream(halted, ALL_PARTS) as viewer:
            assert json.loads(viewer.recv())["linear"]["image"].startswith("data:image/png")
        assert server.get(f"{whole}/film")["shots"][0]["image"].startswith("data:image/png")
    with Server(tmp_path, "--workers", "1") as server:
        assert "--gym" in server.http.post(f"{halted}/control", json={"action": "play"}).text
    with Server(tmp_path, *flags) as server:
        server.control(halted, "play")
        assert server.get(halted, wait=100)["status"] == "finished"
        np.testing.assert_equal(weights_of(server, halted), weights_of(server, whole))
    assert server.log.read_text() == ""


def test_divergence_is_no_error_on_the_command_line():
    result = CliRunner().invoke(main, ["run", "--env", "baird", "--algorithm", "td", "-q"])
    assert (result.exit_code, result.stderr.split(".")[0]) == (0, "The run diverged")


def test_flags_and_axes_set_the_features(tmp_path):
    flags = "run --env windy-grid --algorithm sarsa --features tiles --tilings 2 --episodes 5 -q"
    files = ["--out", str(tmp_path / "a.csv"), "--weights", str(tmp_path / "w.safetensors")]
    assert CliRunner().invoke(main, [*flags.split(), "--seeds", "2", *files]).exit_code == 0
    request = spec("windy-grid", "sarsa", features={"tilings": 2}, episodes=5)
    expected = tdlab.run(request)
    np.testing.assert_equal(load_file(tmp_path / "w.safetensors")["w"], expected.weights["w"][0])

    base = spec("windy-grid", "sarsa", features="tiles", episodes=5)
    swept = tdlab.sweep({"base": base, "axes": {"tilings": [1, 2]}})
    np.testing.assert_equal(swept.values("value_error")[0, 1], expected.curve("value_error"))


def test_the_error_of_features_splits_into_bias_and_variance():
    request = spec("random-walk-19", "td", features={"groups": 4}, episodes=20, seeds=30)
    result = tdlab.sweep({"base": request, "split_error": True})
    errors = (tdlab.run(request).v - tdlab.solve("random-walk-19").v)[:, 1:-1]
    found = [result.curves(name)[0]["y"][-1] for name in ("squared_bias", "variance")]
    assert_close(found, [np.mean(errors.mean(axis=0) ** 2), errors.var(axis=0).mean()], 1e-12)
