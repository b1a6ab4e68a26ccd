"""A run is a pure function of its spec."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tdlab
from tdlab.experiments.episodes import join
from tdlab.live.control import Pause, Play, Step
from tdlab.live.player import Player
from tests.helpers import FINITE, TABULAR, learner_for, spec


@settings(max_examples=150)
@given(
    env=st.sampled_from(list(FINITE)),
    algorithm=st.sampled_from(list(TABULAR)),
    budget=st.sampled_from([{"episodes": 7}, {"steps": 900}]),
    seed=st.integers(0, 2**52),
    chunks=st.lists(st.integers(0, 400), max_size=12),
)
def test_chunks_and_snapshots_change_nothing(env, algorithm, budget, seed, chunks):
    request = spec(env, algorithm, **budget, seed=seed, seeds=3, max_episode_steps=150)
    learner, episodes = learner_for(request), []
    for steps in chunks:
        episodes.append(learner.advance(steps))
        snapshot = learner.snapshot()
        learner = learner_for(request)
        learner.restore(snapshot)
    while not episodes or not learner.ending:
        episodes.append(learner.advance(10**6))
    whole = learner_for(request)
    np.testing.assert_equal(join(episodes), join([whole.advance(10**6), whole.advance(10**6)]))
    np.testing.assert_equal(learner.snapshot()["values"], whole.snapshot()["values"])


@pytest.mark.parametrize("algorithm", TABULAR)
def test_seed_k_of_many_is_the_single_run_with_that_seed(algorithm):
    many = tdlab.run(spec(algorithm=algorithm, episodes=40, seed=5, seeds=4))
    assert len({tuple(returns) for returns in many.returns}) == 4
    for index, seed in enumerate(many.seeds):
        single = tdlab.run(spec(algorithm=algorithm, episodes=40, seed=seed))
        np.testing.assert_equal(many.v[index], single.v[0])
        for name in many.episodes:
            np.testing.assert_equal(many.curve(name)[index], single.curve(name)[0])


def test_numpy_seed_has_no_say():
    np.random.seed(1)
    first = tdlab.run(spec(episodes=20)).returns
    np.random.seed(2)
    np.testing.assert_equal(tdlab.run(spec(episodes=20)).returns, first)


def test_prediction_methods_see_the_same_episodes():
    td, mc = (
        tdlab.run(spec(algorithm=name, policy="random", episodes=50)) for name in ("td", "mc")
    )
    np.testing.assert_equal(td.returns, mc.returns)
    assert not np.allclose(td.v, mc.v, equal_nan=True)


def test_a_long_monte_carlo_episode_outgrows_its_buffer_unharmed():
    request = spec(
        "cliff-walking", "mc", policy="random", alpha=1, episodes=1, max_episode_steps=10**6
    )
    result = tdlab.run(request | {"seeds": 5})
    assert result.curve("steps").max() > 4096
    np.testing.assert_equal(result.v[:, 36], result.returns[:, 0])


def play(player, start, seconds):
    now = start
    while (now := now + player.wait(now) + 1e-9) < start + seconds:
        player.work(now)


@pytest.mark.parametrize("speed", [1, 7, 60, 1000, 250_000])
def test_a_player_keeps_its_pace(speed):
    player = Player(learner_for(spec(steps=10**9)))
    player.control(Play(speed=speed), now=100.0)
    play(player, 100.0, 3.001)
    assert player.learner.steps == pytest.approx(3 * speed, rel=0.01)


def test_a_player_does_not_catch_up_after_a_pause_or_a_stall():
    player = Player(learner_for(spec(steps=10**9)))
    player.control(Play(speed=100), now=0.0)
    player.work(3600.0)
    assert player.learner.steps <= 25
    player.control(Pause(), now=3600.0)
    assert player.resting
    before = player.learner.steps
    player.control(Step(count=3), now=7200.0)
    play(player, 7200.0, 10)
    assert player.learner.steps == before + 3
