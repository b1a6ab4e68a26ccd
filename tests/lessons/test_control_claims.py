"""What lessons 7 to 13 say is so. Actions are up, right, down, left."""

from itertools import pairwise

import numpy as np
import pytest

import tdlab
from tdlab.live.replays import diary

GREEDY = {"agent": {"greedy_return": True, "greedy_limit": 200}}


def mitchells_values(result):
    q = np.delete(result.q, 2, axis=1)
    return set(q[np.isfinite(q)].round(1))


def test_v_to_q_1(step):
    step.says("Yes, and in far fewer sweeps")
    best = np.nan_to_num(tdlab.solve("maze-4x3").q).argmax(axis=1)
    runs = [step.run(evaluation_sweeps=n) for n in step.view.sliders["evaluation_sweeps"]]
    assert all((np.nan_to_num(run.q[0]).argmax(axis=1) == best).all() for run in runs)
    assert runs[0].steps < runs[-1].steps / 3


def test_v_to_q_2(step):
    step.says("Up, towards the best neighbour")
    v = step.run(30).v
    assert (v[:, 2] > np.maximum(v[:, 10], -1)).all()
    assert tdlab.solve("maze-4x3", policy="random").q[6].argmax() == 0


def test_v_to_q_3(step):
    step.says("the largest: up")
    assert (step.run(30).q[:, 6].argmax(axis=1) == 0).all()


def test_exploration_1(step):
    step.says("Probably for ever", "19 in 20 never see the +10")
    returns = step.run(1000).returns
    best = np.nanmax(returns[returns[:, 0] == 1], axis=1)
    assert (best == 1).mean() == pytest.approx(19 / 20, abs=0.02)


def test_exploration_2(step):
    step.says("Raise ε to 0.3", "8.1", "The original stays at 1")
    fork, original = (step.run(100, which, epsilon=0.3).v[:, 3] for which in (0, 1))
    assert np.isclose(fork, 8.1, atol=0.05).mean() > 0.95
    assert np.isclose(original, 1).mean() > 0.8
    assert step.run(patch={"seed": 0}).v[0, 3] == pytest.approx(1)


def test_exploration_3(step):
    step.says("70% of the time", "Each of the others gets 10%")
    frozen = {"alpha": 1e-9, "initial_value": [[0, 0, 1, 0]] * 9}
    result = step.run(10_000, patch={"agent": frozen, "steps": 1}, epsilon=0.4)
    # Down ends the episode, and any other action's value moves a little.
    shares = (result.q[:, 3] != 0).mean(axis=0)[[0, 1, 3]]
    assert len(result.episodes["episode"]) / 10_000 == pytest.approx(0.7, abs=0.02)
    assert shares == pytest.approx(0.7 * 0.1, abs=0.012)


def test_exploration_4(step):
    step.says("0.1 ends well above", "At 0.7", "ends below")
    greedy, some = step.means("return")[:, -100:].mean(axis=1)
    assert step.means("return", epsilon=0.7)[1, -100:].mean() < greedy < some - 0.4


def test_q_update_1(step):
    step.says("0 + 0.9 × 100 = 90", "the error is 17", "81.5")
    for seed in range(20):
        moves, _ = diary(step.learner(seed), range(1), 1)
        found = [moves[name][0] for name in ("old", "target", "td_error", "new")]
        assert found == [73, 90, 17, 81.5]


def test_q_update_2(step):
    step.says("90, the target itself, which is also the exact value")
    assert set(step.run(20, alpha=1).q[:, 0, 1]) == {90} == {tdlab.solve("mitchell-grid").q[0, 1]}


def test_q_update_3(step):
    step.says("Only 100, 90, 81 and 72.9")
    assert mitchells_values(step.run(50)) == {100, 90, 81, 72.9}


def test_on_and_off_policy_1(step):
    step.says("it ends with the optimal values")
    assert np.nanmax(np.abs(step.run(100).q - tdlab.solve("mitchell-grid").q)) < 0.05


def test_on_and_off_policy_2(step):
    step.says("keep away from the edge", "13-move edge")
    sarsa, q_learning = step.sweep(GREEDY | {"seeds": 100}).values("greedy_return")[..., -1]
    assert (q_learning == -13).all()
    assert (sarsa < -13).all()
    assert step.sweep(GREEDY | {"seed": 0}).values("greedy_return")[0, 0, -1] > -30


def test_on_and_off_policy_3(step):
    step.says("about one run out of six", "It closes", "both behave about equally well")
    greedy = step.sweep().values("greedy_return")[..., -100:]
    assert (greedy[0] <= -30).mean() == pytest.approx(1 / 6, abs=0.04)
    assert greedy[1].mean() > greedy[0].mean()
    ends = [step.means("return", epsilon=e)[:, -100:].mean(1) for e in step.view.sliders["epsilon"]]
    gaps = [sarsa - q_learning for sarsa, q_learning in ends]
    assert gaps == sorted(gaps)
    assert abs(gaps[0]) < 3 < gaps[1]


def test_on_and_off_policy_4(step):
    step.says("takes 15 moves", "about one run in five", "in about half")
    assert tdlab.solve("windy-grid").v[30] == -15
    last = step.run(500, patch=GREEDY).curve("greedy_return")[:, -1]
    assert (last == -15).mean() == pytest.approx(0.2, abs=0.06)
    assert (last == -200).mean() == pytest.approx(0.5, abs=0.1)


def test_maximisation_bias_1(step):
    step.says("truly worth −0.1", "Positive, in nearly every run")
    assert tdlab.solve("maximisation-bias").q[0, 0] == pytest.approx(-0.1)
    assert (step.run(1000, patch={"episodes": 20}).q[:, 0, 0] > 0).mean() > 0.95


def test_maximisation_bias_2(step):
    step.says("Either may change", "left never comes to look better than right")

    def left(algorithm, episodes):
        patch = {"agent": {"algorithm": algorithm}, "episodes": episodes}
        return step.run(5000, patch=patch).q[:, 0, 0].mean()

    assert max(left("double-q", n) for n in (30, 60, 100, 300)) < 0 < left("q-learning", 30)
    halves = set()
    for seed in range(20):
        (learner := step.learner(seed)).run_to(1)
        halves.add(learner.describe().latest["update"]["half"])
    assert halves == {1, 2}


def test_maximisation_bias_3(step):
    step.says("peaks above 90% left", "longer to recover", "falls from its first 50% at every α")
    lefts = [step.means("steps", alpha=alpha) - 1 for alpha in step.view.sliders["alpha"]]
    for single, double in lefts:
        assert single.max() > 0.9
        assert double[0] == pytest.approx(0.5, abs=0.06)
        assert double[10:].max() < 0.5
        assert double[-50:].mean() > 0.05
    assert all(small[0, 99] > large[0, 99] for small, large in pairwise(lefts))


def last_moves(step, seed, **settings):
    """The first episode's states, and V after it."""
    learner = step.learner(seed, **settings)
    moves, _ = diary(learner, range(5000), 5000)
    return moves["state"][moves["episode"] == 1], learner.describe().tables().v[0]


def test_n_steps_and_traces_1(step):
    step.says("a single cell", "Those of the last eight moves", "The path is the same")
    for seed in range(30):
        (path, one), (same, eight) = (last_moves(step, seed, n=n) for n in (1, 8))
        assert path.tolist() == same.tolist()
        assert set(np.flatnonzero(one)) == {path[-1]}
        assert set(np.flatnonzero(eight)) == set(path[-8:])


def test_n_steps_and_traces_2(step):
    step.says("fades smoothly, by γλ a move", "At λ = 0 only the last move learns")
    for seed in range(30):
        path, v = last_moves(step, seed)
        ages = {state: len(path) - 1 - at for at, state in enumerate(path)}
        assert v[list(ages)] == pytest.approx(
            [0.5 * (0.95 * 0.9) ** k for k in ages.values()], abs=1e-7
        )
        assert np.count_nonzero(last_moves(step, seed, **{"lambda": 0})[1]) == 1


def test_n_steps_and_traces_3(step):
    step.says("n = 4, with α near 0.4", "the smaller the best α")
    sweep = step.sweep()
    errors, (alphas, ns) = sweep.scores("error", "all")[0].mean(axis=-1), sweep.axes.values()
    alpha, n = np.unravel_index(errors.argmin(), errors.shape)
    assert (alphas[alpha], ns[n]) == (pytest.approx(0.4, abs=0.101), 4)
    assert (np.diff(errors.argmin(axis=0)) < 0).all()


def test_n_steps_and_traces_4(step):
    step.says("They are the two worst", "0.8 does best")
    sweep = step.sweep()
    order = sweep.scores("error", "all")[0].mean(axis=-1).min(axis=0).argsort()
    lambdas = [sweep.axes["lambda"][at] for at in order]
    assert (lambdas[0], set(lambdas[-2:])) == (0.8, {0, 1})


def test_dyna_1(step):
    step.says("at most two cells", "Most of the maze")

    def decided(planning_steps):
        q = np.nan_to_num(step.run(100, planning_steps=planning_steps).q)
        return ((q == q.max(axis=2, keepdims=True)).sum(axis=2) == 1).sum(axis=1)

    assert decided(0).max() <= 2
    assert np.median(decided(50)) > 46 / 2


def test_dyna_2(step):
    step.says("takes 14 moves", "No. Until the goal", "third episode is already short", "than 20")
    assert tdlab.solve("dyna-maze").v[18] == pytest.approx(0.95**13)
    plain, planning = step.means("steps", {"seeds": 200, "episodes": 21}, planning_steps=50)
    assert planning[0] == pytest.approx(plain[0], rel=0.3)
    assert planning[2] < 22 < plain[:20].min()
