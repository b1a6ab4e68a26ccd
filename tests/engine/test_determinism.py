"""A run is a pure function of its spec, interventions included."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tdlab
from tdlab.episodes import join
from tdlab.learner import Learner
from tdlab.live.amendments import past_of
from tdlab.live.control import Pause, Play, Step
from tdlab.live.player import Player
from tdlab.moment import Moment
from tdlab.script import Script, prepare_run
from tdlab_server.store.records import pack, unpack
from tests.helpers import FINITE, METHODS, PLANNERS, TABULAR, learner_for, maze, run_out, spec

EDITS = [
    {"gamma": 0.7},
    {"max_episode_steps": 9},
    {"random_starts": True},
    {"env": maze(rows=["..#G", "...P", "S#.."])},
    {"env": maze(rows=["S..G", ".G..", "...S"], slip=0.5)},
]
WITH_COORDINATES = ["maze-4x3", "mitchell-grid", "random-walk-19", "FrozenLake-v1"]
VARIANTS = [{"n": 3, "lambda": 0}, {"n": 1, "lambda": 0.8}, {"n": 1, "lambda": 0}]


@st.composite
def requests(draw, method):
    """Any world as it is, or the maze with changes and moves by hand."""
    agent = METHODS[method]
    env = draw(st.sampled_from(WITH_COORDINATES if "features" in agent else FINITE))
    budget = draw(st.sampled_from([{"episodes": 7}, {"steps": 300}]))
    seeds = 1 if agent["algorithm"] in PLANNERS else draw(st.sampled_from([1, 3]))
    fields = {"seed": draw(st.integers(0, 2**52)), "seeds": seeds, "max_episode_steps": 150}
    if draw(st.booleans()):
        return spec(env, **agent, **budget, **fields)
    happenings = [{"changes": edit} for edit in EDITS]
    if agent["algorithm"] in ("td", "sarsa"):
        happenings += [{"changes": {"agent": variant}} for variant in VARIANTS]
    if agent["algorithm"] in (*TABULAR, "policy-iteration"):
        happenings += [{"choice": 0}, {"choice": 1}]
    steps = sorted(draw(st.sets(st.integers(0, 70), max_size=6)))
    script = [{"step": step, **draw(st.sampled_from(happenings))} for step in steps]
    return spec(maze(), **agent, **budget, **fields, interventions=script)


def assert_same_state(one, other):
    np.testing.assert_equal(*(Moment(each.snapshot()).weights("all") for each in (one, other)))
    np.testing.assert_equal(one.describe().latest, other.describe().latest)
    np.testing.assert_equal(Moment(one.snapshot()).tables(), Moment(other.snapshot()).tables())


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=25)
@given(data=st.data(), chunks=st.lists(st.integers(0, 60), max_size=8))
def test_chunks_and_snapshots_change_nothing(method, data, chunks):
    request = data.draw(requests(method))
    learner, episodes = learner_for(request), []
    for steps in chunks:
        episodes.append(learner.advance(steps))
        seeds = learner.problem.spec.seed_range
        restored = Learner(learner.script, seeds, unpack(pack(learner.snapshot())))
        assert_same_state(restored, learner)
        learner = restored
    whole = learner_for(request)
    np.testing.assert_equal(join([*episodes, run_out(learner)]), run_out(whole))
    assert_same_state(learner, whole)


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=15)
@given(data=st.data(), steps=st.lists(st.integers(0, 90), min_size=2, max_size=2))
def test_rewinds_and_unchanged_forks_change_nothing(method, data, steps):
    request, (marked, sought) = data.draw(requests(method)) | {"seeds": 1}, sorted(steps)
    learner, straight = learner_for(request), learner_for(request)
    learner.run_to(marked)
    mark = learner.snapshot()
    run_out(learner)
    learner.restore(mark)
    learner.run_to(sought)
    straight.run_to(sought)
    assert_same_state(learner, straight)

    complete = prepare_run(request).spec.model_dump()
    past = past_of(complete, straight.clock)
    fork = Learner(Script(past), straight.problem.spec.seed_range, mark)
    fork.run_to(sought)
    assert_same_state(fork, straight)
    if past == complete:
        np.testing.assert_equal(run_out(fork), run_out(straight))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("edit", EDITS)
def test_a_snapshot_from_before_a_change_was_made_goes_on_under_it(method, edit):
    request = spec(maze(), **METHODS[method], steps=300)
    unchanged, whole = (
        learner_for(request),
        learner_for(request | {"interventions": [{"step": 9, "changes": edit}]}),
    )
    unchanged.run_to(9)
    changed = Learner(whole.script, range(1), unchanged.snapshot())
    run_out(changed)
    run_out(whole)
    assert_same_state(changed, whole)


SIMULATED = [
    ("MountainCar-v0", {"algorithm": "sarsa", "lambda": 0.9, "greedy_return": True}),
    ("MountainCar-v0", {"algorithm": "mc", "features": "fourier"}),
    ("CartPole-v1", {"algorithm": "sarsa", "n": 3, "greedy_return": True}),
    ("CartPole-v1", {"algorithm": "q-learning", "features": "aggregation", "epsilon": 0.5}),
]


@pytest.mark.parametrize(("env", "agent"), SIMULATED)
@settings(max_examples=8)
@given(
    chunks=st.lists(st.integers(0, 400), max_size=6),
    at=st.integers(0, 300),
    budget=st.sampled_from([{"episodes": 3}, {"steps": 450}]),
)
def test_simulated_worlds_are_as_repeatable(env, agent, chunks, at, budget):
    script = [{"step": at, "changes": {"gamma": 0.9}}, {"step": at + 2, "choice": 1}]
    request = spec(env, **agent, **budget, seeds=2, max_episode_steps=600, interventions=script)
    learner, whole, episodes = learner_for(request), learner_for(request), []
    for steps in chunks:
        episodes.append(learner.advance(steps))
        restored = Learner(learner.script, range(2), unpack(pack(learner.snapshot())))
        np.testing.assert_equal(restored.describe().arrays, learner.describe().arrays)
        learner = restored
    np.testing.assert_equal(join([*episodes, run_out(learner)]), run_out(whole))
    assert_same_state(learner, whole)
    alone = tdlab.run(request | {"seed": 1, "seeds": 1, "interventions": script[:1]})
    np.testing.assert_equal(Moment(whole.snapshot()).weights("all")["w"][1], alone.weights["w"][0])


@pytest.mark.parametrize("method", [*TABULAR, "tiles", "Fourier"])
@pytest.mark.parametrize("changed", [False, True])
def test_seed_k_of_many_is_the_single_run_with_that_seed(method, changed):
    script = [{"step": 30 * index, "changes": edit} for index, edit in enumerate(EDITS) if changed]
    fields = {**METHODS[method], "episodes": 40, "interventions": script}
    many = tdlab.run(spec(**fields, seed=5, seeds=4))
    assert len({tuple(returns) for returns in many.returns}) == 4
    for index, seed in enumerate(many.seeds):
        single = tdlab.run(spec(**fields, seed=seed))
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


def test_a_snapshot_between_two_seeds_of_a_hosted_world_shows_the_next_deal():
    request = spec("Blackjack-v1", "mc", episodes=7, seeds=3)
    learner = learner_for(request)
    learner.advance(10_000, episodes=7)
    assert_same_state(Learner(learner.script, range(3), learner.snapshot()), learner)
