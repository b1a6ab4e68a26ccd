"""Bandits, Blackjack, written MDPs and a grid's special cells."""

import gymnasium
import numpy as np
import pytest

import tdlab
from tdlab.planning.truth import expected_return
from tdlab.problem import prepare
from tests.helpers import assert_close, spec

ROBOT = {
    "transitions": [
        {"from": "high", "action": "search", "to": "high", "probability": "2/3", "reward": 3},
        {"from": "high", "action": "search", "to": "low", "probability": "1/3", "reward": 3},
        {"from": "low", "action": "recharge", "to": "high"},
        {"from": "low", "action": "quit", "to": "off", "reward": 1},
    ],
    "terminals": ["off"],
}


def test_a_written_mdp_has_its_closed_form_values():
    gamma = 0.9
    high = 3 / (1 - 2 / 3 * gamma - gamma**2 / 3)
    exact = tdlab.solve({"mdp": ROBOT}, gamma)
    assert (exact.states, exact.actions) == (["high", "low", "off"], ["search", "recharge", "quit"])
    assert_close(exact.q, [[high, None, None], [None, gamma * high, 1], [0, 0, 0]])
    assert_close(tdlab.run(spec({"mdp": ROBOT}, gamma=gamma)).v[0], exact.v, 0.3)


def test_a_bonus_is_paid_on_the_way():
    grid = {"rows": ["SBG"], "rewards": {"G": 1}, "bonuses": {"B": -0.25}, "step_reward": -0.1}
    assert_close(tdlab.solve({"grid": grid}, 1).v, [0.55, 0.9, 0])


@pytest.mark.parametrize("algorithm", ["q-learning", "dqn"])
def test_noisy_rewards_have_their_mean_and_spread(algorithm):
    env = {"id": "bandit", "options": {"means": [2, 2], "noise": 3}}
    small = {"hidden": [2], "warmup_steps": 4000} if algorithm == "dqn" else {}
    rewards = tdlab.run(spec(env, algorithm, steps=4000, **small)).returns
    assert_close([rewards.mean(), rewards.std()], [2, 3], 4 * 3 / np.sqrt(4000))
    assert_close((np.abs(rewards - 2) < 3).mean(), 0.6827, 4 * 0.47 / np.sqrt(4000))


def test_optimism_makes_a_greedy_agent_explore():
    def final_return(**agent):
        fields = {"alpha": 0.1, "epsilon": 0, "episodes": 1000, "seeds": 200}
        return tdlab.run(spec("bandit", **fields, **agent)).returns[:, -200:].mean()

    assert final_return(initial_value=5) > final_return() + 0.3


@pytest.mark.parametrize("options", [{}, {"sab": False, "natural": True}])
def test_blackjack_s_outcomes_are_those_of_gymnasium(options):
    """Hit below 17, in Gymnasium itself. Naturals are where the rules differ."""
    env, hands = {"id": "Blackjack-v1", "options": options}, 30_000
    world, table = prepare(spec(env)).world, gymnasium.make("Blackjack-v1", **options)
    table.reset(seed=0)
    rewards, naturals = [], []
    for _ in range(hands):
        (total, *_), over = table.reset()[0], False
        is_natural = total == 21
        while not over:
            (total, *_), reward, over, _, _ = table.step(int(total < 17))
        rewards.append(reward)
        naturals += [reward] * is_natural
    totals = [
        int(name.split()[1]) if name[:4] in ("soft", "hard") else 21 for name in world.state_names
    ]
    exact = tdlab.solve(env, policy=[int(total < 17) for total in totals])
    assert_close(world.start @ exact.v, np.mean(rewards), 4 / np.sqrt(hands))
    natural = exact.v[:10] @ world.start[:10] / world.start[:10].sum()
    assert_close(natural, np.mean(naturals), 4 * np.std(naturals) / np.sqrt(len(naturals)))


def test_blackjack_has_the_textbook_s_values():
    """Sutton and Barto (2018), example 5.4 and figure 5.2."""
    exact = tdlab.solve("Blackjack-v1")
    sticks_on_20 = [int(not any(f" {n} " in f"{name} " for n in (20, 21))) for name in exact.states]
    v = tdlab.solve("Blackjack-v1", policy=sticks_on_20).v
    assert_close(v[exact.states.index("soft 13 v 2")], -0.27726, 1e-4)
    for name, action in {
        "hard 12 v 3": 1,
        "hard 12 v 4": 0,
        "soft 18 v 8": 0,
        "soft 18 v 9": 1,
    }.items():
        assert exact.policy[exact.states.index(name), action] == 1


def test_gymnasium_deals_blackjack():
    result = tdlab.run(spec("Blackjack-v1", "td", policy=[0] * 291, episodes=200, seed=7))
    table = gymnasium.make("Blackjack-v1")
    for episode, total in enumerate(result.returns[0]):
        table.reset(seed=7 << 32 | episode)
        assert table.step(0)[1] == total
    world = prepare(spec("Blackjack-v1")).world
    assert -0.05 < expected_return(world, tdlab.solve("Blackjack-v1").policy, 100) < -0.04
