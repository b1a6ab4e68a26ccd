"""With nothing but defaults, Q-learning ends on a near-optimal greedy policy."""

import numpy as np
import pytest

import tdlab
from scripts.grids import scattered_grid
from tdlab.problem import prepare
from tests.helpers import FINITE, METHODS, greedy_policy, maze, spec

# The one world that is there to show a failure.
LEARNABLE = [name for name in FINITE if name != "baird"]
DYNA_MAZE = prepare(spec("dyna-maze")).world.grid.rows
OTHER_WORLDS = {
    "drawn maze": maze(),
    "sparse reward": {"grid": {"rows": DYNA_MAZE, "rewards": {"G": 1}}},
    "tempting exit": maze(rows=[".....", ".#...", ".#a#b", "S...."], rewards={"a": 1, "b": 10}),
    "scattered walls": scattered_grid(15),
    "rainy taxi": {"id": "Taxi-v4", "options": {"is_rainy": True}},
    "dry lake": {"id": "FrozenLake8x8-v1", "options": {"is_slippery": False}},
    "slippery cliff": {"id": "cliff-walking", "options": {"slip": 0.2}},
}


@pytest.fixture(autouse=True)
def deal_from_the_table(monkeypatch):
    """Gymnasium's dealer is slow, and other tests show that Blackjack's table agrees with it."""
    monkeypatch.setitem(vars(prepare(spec("Blackjack-v1")).world), "host", None)


@pytest.mark.parametrize("name", [*LEARNABLE, *OTHER_WORLDS])
def test_q_learning_gets_within_five_percent(name):
    env = OTHER_WORLDS.get(name, name)
    result, starts = tdlab.run(spec(env, seeds=5)), prepare(spec(env)).world.start > 0
    best = tdlab.solve(env)
    scale = np.abs(best.v[starts]).mean()
    for q in result.q:
        regret = (best.v - tdlab.solve(env, policy=greedy_policy(q)).v)[starts].mean()
        assert regret <= 0.05 * scale


@pytest.mark.parametrize("env", ["maze-4x3", "dyna-maze", "Taxi-v4"])
@pytest.mark.parametrize(
    "method", ["sarsa", "double-q", "dyna-q", "mc-control", "Watkins's Q(λ)", "SARSA(λ)", "softmax"]
)
def test_the_other_control_methods_learn_too(method, env):
    """Those that are on-policy keep away from danger, and so from the very best."""
    result, start = tdlab.run(spec(env, **METHODS[method], seeds=3)), prepare(spec(env)).world.start
    best, random = (np.nansum(start * tdlab.solve(env, policy=p).v) for p in ("optimal", "random"))
    found = [np.nansum(start * tdlab.solve(env, policy=greedy_policy(q)).v) for q in result.q]
    assert np.median(found) > best - 0.15 * (best - random)


@pytest.mark.parametrize("features", ["tiles", "fourier"])
@pytest.mark.parametrize("method", ["sarsa", "q-learning", "SARSA(λ)"])
def test_control_with_features_learns_too(method, features):
    car, windy = (
        tdlab.run(spec(env, **METHODS[method], features=features, seeds=3)).curve("steps")[:, -50:]
        for env in ("MountainCar-v0", "windy-grid")
    )
    # The car's episodes are cut off at 200 steps, and the shortest way through the wind is 15.
    assert car.mean() < 180
    assert windy.mean() < 25


@pytest.mark.parametrize("algorithm", ["td", "mc"])
@pytest.mark.parametrize("env", LEARNABLE)
def test_prediction_closes_most_of_its_error(env, algorithm):
    # There the optimal policy is worth 0, which is where the estimate starts.
    first = {"initial_value": 1} if env == "maximisation-bias" else {}
    error = tdlab.run(spec(env, algorithm, seeds=3, **first)).curve("error")
    untrained = tdlab.run(spec(env, algorithm, alpha=1e-12, episodes=1, **first)).curve("error")
    assert error[:, -1].mean() < 0.25 * untrained.item()


@pytest.mark.parametrize("algorithm", ["q-learning", "td"])
@pytest.mark.parametrize("env", [*FINITE, maze(), "MountainCar-v0"])
def test_a_complete_spec_comes_back_unchanged(env, algorithm):
    complete = prepare(spec(env, algorithm)).spec.model_dump()
    assert prepare(complete).spec.model_dump() == complete
