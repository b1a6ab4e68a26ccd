"""DQN through the server and the command line."""

import json
import textwrap

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load, load_file

import tdlab
from scripts.policies import sequential
from scripts.server import Server, eventually
from tdlab.live.weight_shapes import Film, ValueMap
from tdlab_server.cli import main
from tests.helpers import assert_close, spec
from tests.results import ALL_PARTS, assert_same_results, checked_messages


def dqn(env="CartPole-v1", **fields):
    return spec(env, "dqn", **{"steps": 600, "warmup_steps": 50} | fields)


def network_of(server, path, **query):
    return sequential(load(server.http.get(f"{path}/weights.safetensors", params=query).content))


@pytest.mark.parametrize("env", ["maze-4x3", "CartPole-v1"])
def test_a_run_equals_the_same_spec_in_python(server, env):
    request = dqn(env, seed=4, seeds=3)
    path, expected = server.finish(request), tdlab.run(request)
    assert_same_results(server, path, request)
    assert server.get(path)["device"] == expected.device
    for index, seed in enumerate(expected.seeds):
        for name, weights in network_of(server, path, seed=int(seed)).state_dict().items():
            np.testing.assert_equal(weights.numpy(), expected.weights[name][index])
    for after in (0, 5):
        with server.stream(path, f"after={after}") as viewer:
            returns = [r for text in viewer for r in json.loads(text).get("returns", [])]
        assert returns == [r for r in expected.returns[0, after:] if r == r]


@pytest.mark.parametrize("env", ["Taxi-v4", "Acrobot-v1", "catch"])
def test_messages_and_films_have_the_published_shape(server, env):
    path = server.start(dqn(env, steps=200), speed=0)
    messages = checked_messages(server, path, speed=500)
    last = messages[-2]
    assert (last["network"]["filled"], last["latest"]["update"]["step"]) == (200, 200)
    film = Film.model_validate_json(server.http.get(f"{path}/film").text, strict=True)
    assert all(shot.action == np.argmax(shot.q) for shot in film.shots)


def test_a_frame_explains_a_sampled_move(server):
    path = server.start(
        dqn("maze-4x3", gamma=0.9, target_interval=70, double=False, train_every=1), speed=0
    )
    server.control(path, "step", count=100)
    before = server.get(f"{path}/values")["q"]
    assert server.control(path, "step")["steps"] == 101
    with server.stream(path, "parts=latest,network,values,visits") as viewer:
        frame = json.loads(viewer.recv())
    update, network = frame["latest"]["update"], frame["network"]
    entry = update["state"], update["column"]
    assert network["minibatch"][0] == list(entry)
    worth = max(network["target_q"][update["next_state"]])
    ours = [update[name] for name in ("old", "new", "target")]
    theirs = before[entry[0]][entry[1]], frame["values"]["q"][entry[0]][entry[1]]
    assert_close(ours, [*theirs, update["reward"] + 0.9 * worth], 1e-6)
    assert np.sum(frame["visits"]) == network["filled"] == 101


def test_the_map_is_the_network_over_two_dimensions(server):
    path = server.finish(dqn())
    found = ValueMap(**server.get(f"{path}/map", x=2, y=0))
    corner = torch.tensor([2.4, 0, -0.21, 0]) * (1 - 1 / found.side)
    q = network_of(server, path)(corner).detach().numpy()
    assert (found.online.v[0], found.online.action[0]) == (
        pytest.approx(q.max(), abs=1e-5),
        q.argmax(),
    )
    assert server.http.get(f"{path}/map?x=4").json()["field"] == "x"


def test_stepping_counts_one_seeds_steps_and_episodes(server):
    path = server.start(dqn(seeds=3), speed=0)
    length = tdlab.run(dqn(seeds=3)).curve("steps")[0, 0]
    assert server.control(path, "step", unit="episode")["steps"] == 3 * length


def test_a_run_is_lengthened_only_if_it_would_go_on_learning(server):
    longer = {"action": "set", "changes": {"steps": 900}}
    assert "fallen to 0" in server.http.post(f"{server.finish(dqn())}/control", json=longer).text
    constant = {"alpha": 0.001, "epsilon": 0.2, "seeds": 2}
    path = server.finish(dqn(**constant))
    server.control(path, **longer)
    server.control(path, "play")
    server.get(path, wait=100)
    assert_same_results(server, path, dqn(**constant, steps=900))


def test_a_diverging_run_ends_with_its_history(server):
    request = dqn(optimiser="sgd", alpha=1, target_network=False, warmup_steps=200)
    path = server.start(request)
    run = server.get(path, wait=100)
    assert (run["status"], run["steps"]) == ("diverged", tdlab.run(request).steps)
    with server.stream(path, ALL_PARTS) as viewer:
        messages = [json.loads(text, parse_constant=pytest.fail) for text in viewer]
    assert sum(len(each.get("returns", [])) for each in messages) == run["episodes"] > 3


OWN_MODULE = """
    import os
    import gymnasium
    from gymnasium.envs.classic_control import MountainCarEnv

    class Fatal(MountainCarEnv):
        def step(self, action):
            os._exit(9)

    gymnasium.register("Own-v0", MountainCarEnv, max_episode_steps=30)
    gymnasium.register("Fatal-v0", Fatal)
"""


def test_the_operators_environment_and_a_crash_and_a_restart(tmp_path):
    (tmp_path / "own.py").write_text(textwrap.dedent(OWN_MODULE))
    flags = "--workers", "1", "--gym", "own:Own-v0", "--gym", "own:Fatal-v0"
    request = dqn("own:Own-v0", steps=300)
    with Server(tmp_path, *flags) as server:
        assert "own:Own-v0" in [world["id"] for world in server.get("/api/catalog")["worlds"]]
        whole = server.finish(request)
        assert server.get(f"{whole}/film")["shots"][0]["image"].startswith("data:image/png")
        halted = server.start(request, speed=0)
        server.control(halted, "step", count=100)
        fatal = server.get(server.start(dqn("own:Fatal-v0")), wait=100)
        assert (fatal["status"], fatal["message"]) == (
            "failed",
            "Its worker process died again (exit code 9).",
        )
        assert eventually(lambda: server.control(halted, "step")["steps"]) == 101
    with Server(tmp_path) as server:
        assert "--gym" in server.http.post(f"{halted}/control", json={"action": "play"}).text
    with Server(tmp_path, *flags) as server:
        server.control(halted, "play")
        assert server.get(halted, wait=100)["status"] == "finished"
        for route in ("episodes.csv", "weights.safetensors"):
            assert (
                server.http.get(f"{halted}/{route}").content
                == server.http.get(f"{whole}/{route}").content
            )
    assert server.log.read_text() == ""


def test_the_command_line_writes_episodes_and_weights(tmp_path):
    flags = "--env CartPole-v1 --algorithm dqn --steps 300 --replay false --hidden [8] --weights"
    result = CliRunner().invoke(main, ["run", *flags.split(), str(tmp_path / "q.safetensors")])
    expected = tdlab.run(spec("CartPole-v1", "dqn", steps=300, replay=False, hidden=[8]))
    assert len(result.stdout.splitlines()) == 1 + expected.returns.size
    assert expected.device in result.stderr
    np.testing.assert_equal(
        load_file(tmp_path / "q.safetensors")["2.bias"].numpy(), expected.weights["2.bias"][0]
    )
