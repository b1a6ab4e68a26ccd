"""What lessons 1 to 6 say is so. States of the maze: (1,1) is 8, (3,2) is 6 and (3,3) is 2."""

from itertools import pairwise

import numpy as np
import pytest

import tdlab
from tdlab.live.replays import diary
from tdlab.live.step_sizes import partial_sums

MAZE = tdlab.solve("maze-4x3").v


def moves_of(learner, steps):
    return diary(learner, range(steps), steps)[0]


def test_planning_1(step):
    step.says("every cell holds −1", "−1.75", "worth −14", "farthest ones −22")
    assert set(step.run(patch={"episodes": 1}).v[0, 1:-1]) == {-1}
    assert step.run(patch={"episodes": 2}).v[0, 1] == -1.75
    v = step.run().v[0]
    assert (v[1], v.min()) == pytest.approx((-14, -22), abs=0.01)


def test_planning_2(step):
    step.says("three sweeps of evaluation", "every arrow then lies on a shortest way")
    learner = step.learner()
    learner.run_to(step.view.step)
    assert learner.episode == 3
    q, best = step.run(patch={"episodes": 4}).q[0], tdlab.solve("grid-4x4")
    arrows = np.isclose(q, q.max(axis=1, keepdims=True))
    assert np.isclose(best.q, best.v[:, None])[arrows].all()


def test_planning_3(step):
    step.says("24.4", "10 / (1 − 0.9⁵)")
    assert (
        step.run().v[0, 1]
        == pytest.approx(10 / (1 - 0.9**5), abs=0.01)
        == pytest.approx(24.4, abs=0.05)
    )


def test_planning_4(step):
    step.says("Nine", "At −2", "dives into the −1", "At −0.01, it walks into the wall")
    rewards = step.view.sliders["step_reward"]
    policies = [np.nan_to_num(step.run(step_reward=r).q[0]).argmax(axis=1) for r in rewards]
    assert len({tuple(policy) for policy in policies}) == 9
    assert (rewards[0], policies[0][6], rewards[-1], policies[-1][6]) == (-2, 1, -0.01, 3)


def test_backups_1(step):
    step.says("TD is ready after one move, and Monte Carlo waits for the end")
    assert (step.run(100, patch={"steps": 1}).v[:, 8] != 0).all()
    assert (step.run(100, patch={"steps": 3, "agent": {"algorithm": "mc"}}).v[:, 8] == 0).all()


def test_backups_2(step):
    step.says("only three values", "closes in on the DP backup", "several times over")
    gaps, ratios, returns = [], [], []
    for seed in range(30):
        learner = step.learner(seed)
        moves = moves_of(learner, 3000)
        v, here = learner.describe().tables().v[0], moves["state"] == 8
        targets = -0.04 + v[moves["next_state"][here]]
        assert len(set(targets)) == 3
        gaps.append(targets.mean() - (-0.04 + 0.8 * v[4] + 0.1 * v[8] + 0.1 * v[9]))
        returns.append(step.run(patch={"seed": learner.problem.spec.seed}).returns[0])
        ratios.append(returns[-1].std() / targets.std())
    assert np.abs(gaps).max() < 0.01
    assert np.median(ratios) > 3
    assert np.mean(returns) == pytest.approx(MAZE[8], abs=0.01)


def test_backups_3(step):
    step.says("(3,1) and (4,1)")
    sweep = step.request()
    dp, td = (
        tdlab.run(case.request | {"seeds": n})
        for case, n in zip(step.sweep().plan.cases, (1, 100), strict=True)
    )
    assert sweep["variants"][0]["name"] == "DP"
    assert (td.v[:, 10:] == 0).all()
    assert (td.v[:, [0, 1, 2, 4, 8, 9]] != 0).all()
    assert dp.v[0, 10:] == pytest.approx(MAZE[10:], abs=1e-3)


def test_returns_1(step):
    step.says("at least five moves away", "at most 0.06", "G is below 0")
    assert step.run(500).curve("steps").min() == 5
    assert pytest.approx(0.06) == 0.96 * 0.5**4
    firsts = step.run(500, gamma=0.5, patch={"episodes": 1, "agent": {"alpha": 1}})
    assert firsts.v[:, 8].max() < 0


def test_returns_2(step):
    step.says("exactly the mean of all", "still near 2", "so it follows")
    result = step.run(200)
    assert result.v[:, 0] == pytest.approx(result.returns.mean(axis=1))
    assert result.v[:, 0].mean() == pytest.approx(2, abs=0.02)
    for alpha in step.view.sliders["alpha"][1:]:
        assert step.run(200, alpha=alpha).v[:, 0].mean() == pytest.approx(3, abs=0.15)


def test_returns_3(step):
    step.says("There is none", "every one of these does better")
    for alpha in step.view.sliders["alpha"]:
        mean, constant = step.means("error", alpha=alpha)
        assert mean[199] < constant[199]
        assert mean[-1] > constant[-1]


def test_td_1(step):
    step.says("first move gives −0.02", "gets 0.48, or a little less if it had been updated before")
    assert step.run(100, patch={"steps": 1}).v[:, 8] == pytest.approx(-0.02)
    for seed in range(50):
        moves = moves_of(step.learner(seed), 300)
        first = np.flatnonzero(moves["next_state"] == 3)[0]
        assert moves["state"][first] == 2
        assert moves["new"][first] == pytest.approx(0.48 + moves["old"][first] / 2)
        assert -0.2 < moves["old"][first] <= 0


def test_td_2(step):
    step.says("only the cell beside the goal", "0.705", "Down. For the first few episodes")
    assert MAZE[8] == pytest.approx(0.705, abs=5e-4)
    assert not (np.delete(step.run(200, patch={"episodes": 1}).v, 2, axis=1) > 0).any()
    for alpha in step.view.sliders["alpha"]:
        assert (step.run(200, alpha=alpha, patch={"episodes": 3}).v[:, 8] < 0).all()


def test_td_3(step):
    step.says("Two cells are still hatched", "(3,2)")
    result = step.run(100)
    assert result.curve("error")[:, -1].mean() < 0.03
    assert (result.v[:, 10:] == 0).all()
    worst = np.nanargmax(np.abs(result.v - MAZE)[:, :10], axis=1)
    assert (worst == 6).mean() > 0.6
    assert (step.run(100, random_starts=True).v[:, 10:] != 0).all()


def test_step_sizes_1(step):
    step.says("1/n^0.7.", "still climbing", "stopped almost where it began")
    v = {alpha: step.run(100, alpha=alpha).v[:, 8] for alpha in step.view.sliders["alpha"]}
    assert v[0.5].std() > 0.03
    assert (np.abs(v["1/n^0.7"] - MAZE[8]) < np.abs(v["1/n"] - MAZE[8])).all()
    assert (v["1/n"] > step.run(100, alpha="1/n", patch={"episodes": 1500}).v[:, 8]).all()
    assert np.abs(v["1/n^2"]).max() < 0.1


def test_step_sizes_2(step):
    step.says("Σα² grows for ever", "stops at a floor", "Σα stays below 1.65")
    assert partial_sums(0.1).squares[-1] == pytest.approx(0.01 * 10_000)
    assert partial_sums("1/n^2").sum[-1] == pytest.approx(np.pi**2 / 6, abs=1e-3)
    constant, harmonic, good, square = step.means("error")
    assert constant[1500:].mean() == pytest.approx(constant[500:1000].mean(), rel=0.1)
    assert 0.6 < square[-1] == pytest.approx(square[100], rel=0.01)
    assert good[-1] < constant[-1] < harmonic[-1] < harmonic[1000]


def test_step_sizes_3(step):
    step.says("there after 1,000", "0.59 after 10,000", "still short after 100,000")
    assert step.run(100, alpha="1/n^0.7", episodes=1000).v[:, 8].mean() == pytest.approx(
        0.705, abs=0.02
    )
    assert step.run(100, alpha="1/n^0.7", episodes=100).v[:, 8].mean() < 0.685
    assert step.run(200).v[:, 8].mean() == pytest.approx(0.59, abs=0.01)
    assert step.run(20, episodes=100_000).v[:, 8].mean() < 0.685


def test_mc_against_td_1(step):
    step.says("the same moves", "every state that was visited", "TD changes only the last")
    td, mc = (step.run(100, which, {"episodes": 1}) for which in (0, 1))
    assert (td.curve("steps") == mc.curve("steps")).all()
    assert ((td.v[:, 1:-1] != 0.5).sum(axis=1) == 1).all()
    for seed in range(20):
        visited = moves_of(step.learner(seed), int(td.curve("steps")[seed, 0]))["state"]
        assert set(1 + np.flatnonzero(mc.v[seed, 1:-1] != 0.5)) == set(visited)


def test_mc_against_td_2(step):
    step.says("There is none", "near 0.02", "about twice the error")
    ends = {a: step.means("error", alpha=a)[:, -1] for a in step.view.sliders["alpha"]}
    best = min(ends, key=lambda alpha: ends[alpha][1])
    assert best == 0.02
    assert 1.7 < ends[best][1] / ends[best][0] < 2.7


def test_mc_against_td_3(step):
    step.says("bias dies sooner", "variance settles higher", "more than ten times the variance")

    def parts(alpha):
        sweep = step.sweep(alpha=alpha)
        bias, variance = ([c["y"] for c in sweep.curves(n)] for n in ("squared_bias", "variance"))
        return np.array(bias)[:, 9], np.array(variance)[:, -20:].mean(axis=1)

    found = [parts(alpha) for alpha in step.view.sliders["alpha"]]
    for (bias, variance), (next_bias, next_variance) in pairwise(found):
        assert (next_bias < bias).all()
        assert (next_variance > variance).all()
    assert all(bias[0] > bias[1] and variance[1] > 10 * variance[0] for bias, variance in found)


@pytest.mark.parametrize("episodes", [slice(0, 10), slice(10, 30)])
def test_mc_against_td_4(step, episodes):
    step.says("In the 4×3 maze it does not", "about 0.75 on average", "TD is ahead in the early")
    assert MAZE[[0, 1, 2, 4, 6, 8, 9]].mean() == pytest.approx(0.75, abs=0.02)
    td, mc, constant = step.means("error")[:, episodes].mean(axis=1)
    assert mc < min(td, constant)
    td, mc, constant = step.means("error", initial_value=0.75)[:, episodes].mean(axis=1)
    assert mc > max(td, constant)
