import json

import numpy as np
import pytest
import torch

import tdlab
from scripts.policies import greedy_return, networks_of, start_regrets
from tdlab.deep import learner as learner_module
from tdlab.episodes import join, take
from tdlab.moment import Moment
from tests.helpers import assert_close, learner_for, maze, spec

WORLDS = ["maze-4x3", "CartPole-v1", "Acrobot-v1", "catch"]


def short(env, **fields):
    usual = {
        "train_every": 1,
        "steps": 150,
        "warmup_steps": 10,
        "buffer_size": 60,
        "batch_size": 8,
        "hidden": [16],
    }
    return spec(env, "dqn", **usual | {"target_interval": 7, "max_episode_steps": 20} | fields)


@pytest.mark.parametrize("env", WORLDS)
def test_chunks_snapshots_and_being_watched_change_nothing(env, device):
    request = short(env, seeds=2, normalise_targets=True, train_every=3, device=device)
    learner, episodes = learner_for(request), []
    for steps in (1, 30, 47, 1000):
        episodes.append(learner.advance(steps))
        learner.describe()
        snapshot, learner = learner.snapshot(), learner_for(request)
        learner.restore(snapshot)
    whole = tdlab.run(request)
    np.testing.assert_equal(join(episodes), whole.episodes)
    np.testing.assert_equal(Moment(snapshot).weights("all"), whole.weights)


def test_the_slots_on_show_hold_the_minibatch_between_updates_too(device):
    learner = learner_for(short("CartPole-v1", seeds=2, train_every=3, device=device))
    for step in (30, 31, 32):
        learner.run_to(step)
        shown = learner.describe().written("network")
        assert len(shown["minibatch"]) == 8
        assert [shown["remembered"][slot] for slot in shown["slots"]] == shown["minibatch"]


@pytest.mark.parametrize("env", WORLDS)
def test_seeds_in_a_batch_do_not_affect_one_another(env, device):
    request = short(env, normalise_targets=True, device=device)
    left, right = (tdlab.run(request | {"seed": first, "seeds": 3}) for first in (3, 5))
    for name, weights in left.weights.items():
        assert_close(weights[2], right.weights[name][0], 1e-5)
        assert not np.allclose(weights[1], weights[2], atol=1e-3)
    np.testing.assert_equal(
        *(take(r.episodes, r.episodes["seed"] == 5)["steps"] for r in (left, right))
    )


def test_each_seed_stops_at_its_own_last_episode():
    request = short("CartPole-v1", steps=None, episodes=6, max_episode_steps=500)
    batch = tdlab.run(request | {"seeds": 4})
    assert batch.returns.shape == (4, 6)
    assert batch.steps == batch.curve("steps").sum()
    for seed in range(4):
        alone = tdlab.run(request | {"seed": seed})
        assert_close(batch.weights["0.weight"][seed], alone.weights["0.weight"], 1e-5)
        assert_close(batch.q[seed], alone.q, 1e-5)


def test_a_first_seed_that_has_finished_is_still_shown_as_it_ended():
    request = short("CartPole-v1", steps=None, episodes=3, max_episode_steps=500)
    steps = tdlab.run(request | {"seeds": 9}).curve("steps").sum(axis=1)
    seed = int(steps[:-2].argmin())
    assert steps[seed] < steps[seed : seed + 3].max()
    alone, batch, restored = (learner_for(request | {"seed": seed, "seeds": n}) for n in (1, 3, 3))
    alone.advance(10**4)
    batch.advance(int(steps[seed]) + 1)
    restored.restore(batch.snapshot())
    restored.advance(10**4)
    shown = (json.loads(each.describe().arrays["latest"].tobytes()) for each in (alone, restored))
    assert next(shown)["move"] == next(shown)["move"]


def test_a_few_episodes_are_enough_to_get_past_the_default_warm_up():
    assert np.isfinite(tdlab.run(spec("CartPole-v1", "dqn", episodes=2)).curve("loss")[0, -1])


def test_syncs_count_moves_whatever_the_training_interval():
    result = tdlab.run(short("catch", steps=90, train_every=4, target_interval=7))
    np.testing.assert_equal(result.curve("syncs")[0].cumsum(), np.arange(9, 91, 9) // 7)


def test_the_greedy_curves_are_those_of_the_greedy_lane():
    learner = learner_for(short(maze(step_reward=-2), gamma=0.8, steps=400, clip_rewards=True))
    rewards, finished, checked = [], None, 0
    for _ in range(400):
        q = learner.describe().arrays["values"]
        if not rewards:
            promise = q[8].max()
        logged = learner.advance(1)
        state, _, action, reward, *ends = learner.method.trainer.actor.stage.rows[0, 1].tolist()
        assert action == q[int(state)].argmax()
        rewards.append(reward)
        if any(ends):
            discounted = np.clip(rewards, -1, 1) @ 0.8 ** np.arange(len(rewards))
            finished, rewards = [sum(rewards), promise, discounted], []
        if len(logged["episode"]) and finished:
            assert_close(
                [logged[n] for n in ("greedy_return", "predicted", "obtained")], finished, 1e-5
            )
            checked += 1
    assert checked > 10


def test_exploration_follows_its_schedule():
    learner = learner_for(short("maze-4x3", epsilon="0.8 to 0 over 2 steps", seeds=2000))
    for epsilon in (0.8, 0.4, 0):
        learner.advance(1)
        forced = learner.method.trainer.actor.forced[:, 0].long().cpu() + 1
        assert_close(
            np.bincount(forced, minlength=5) / 2000, [1 - epsilon, *[epsilon / 4] * 4], 0.04
        )


def test_held_draws_last_their_steps():
    learner, forced = learner_for(short("maze-4x3", epsilon=0.5, hold_steps=4, seeds=50)), []
    for _ in range(12):
        learner.advance(1)
        forced.append(learner.method.trainer.actor.forced[:, 0].tolist())
    assert [forced.index(actions) for actions in forced] == [0] * 4 + [4] * 4 + [8] * 4


def test_exported_weights_take_raw_observations():
    learner = learner_for(short("MountainCar-v0", normalise_targets=True))
    learner.advance(150)
    result = tdlab.run(short("MountainCar-v0", normalise_targets=True))
    q = networks_of(result)[0](learner.method.trainer.actor.stage.observation[0, 0].cpu())
    assert_close(q.detach(), result.q[0, 0], 1e-5)


def test_a_diverging_run_keeps_its_history():
    result = tdlab.run(
        short(
            "CartPole-v1",
            optimiser="sgd",
            alpha=1,
            warmup_steps=100,
            steps=5000,
            target_network=False,
        )
    )
    assert result.status == "diverged"
    assert 100 <= result.steps < 5000
    assert result.returns.size >= 4
    assert np.isfinite(result.returns).all()


def test_a_buffer_too_large_to_save_fills_again(monkeypatch):
    monkeypatch.setattr(learner_module, "LARGEST_SAVED_BUFFER", 0)
    first, second = (learner_for(short("catch")) for _ in range(2))
    first.advance(40)
    second.restore(first.snapshot())
    before = second.describe().weights("online")
    np.testing.assert_equal(second.describe().arrays["values"], first.describe().arrays["values"])
    second.advance(9)
    assert (second.clock, second.method.trainer.filled) == (49, 9)
    np.testing.assert_equal(second.describe().weights("online"), before)
    second.advance(1)
    assert not np.array_equal(second.describe().weights("online")["0.bias"], before["0.bias"])


def test_auto_takes_cuda_when_there_is_one_and_a_missing_one_is_refused(monkeypatch):
    assert tdlab.run(short("maze-4x3")).device.startswith(
        "cuda" if torch.cuda.is_available() else "cpu"
    )
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(tdlab.SpecError, match="CUDA build") as refused:
        tdlab.run(short("maze-4x3", device="cuda"))
    assert refused.value.field == "agent.device"


@pytest.mark.parametrize(
    ("env", "start"),
    [("maze-4x3", 8), (maze(rows=["S.#G", "..#.", ".P..", "...."], step_reward=0, slip=0.1), 0)],
)
def test_defaults_learn_grids(env, start, device):
    assert max(start_regrets(tdlab.run(spec(env, "dqn", seeds=2, device=device)), start)) <= 0.05


def test_defaults_learn_cart_pole(device):
    """The benchmark asks for nine seeds of ten; this quick form asks for two of three."""
    result = tdlab.run(spec("CartPole-v1", "dqn", seeds=3, device=device))
    returns = sorted(greedy_return(network, "CartPole-v1", 100) for network in networks_of(result))
    assert returns[1] >= 475
