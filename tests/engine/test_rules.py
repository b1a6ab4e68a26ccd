"""Each update against the textbook rule, worked out in plain Python from the moves made."""

import numpy as np
import pytest

import tdlab
from tdlab.problem import Problem, prepare
from tests.helpers import assert_close, learner_for, spec, table_world

STEP_SIZES = {
    0.3: lambda n: 0.3,
    "1/n": lambda n: 1 / n,
    "1/n^0.7": lambda n: n**-0.7,
    "10/(10+n-1)": lambda n: 10 / (10 + n - 1),
}
GAMMA, EPSILON, TIME_LIMIT = 0.9, 0.25, 12


def recorded_moves(learner, steps):
    """Step by step, with the episode's row of the log whenever one ends."""
    for _ in range(steps):
        logged = learner.advance(1)
        yield learner.describe().arrays, logged


def targets(algorithm, table, episode, next_action):
    """The (state, column, target) of each update that the episode's latest move causes."""
    state, action, reward, next_state, terminated, truncated = episode[-1]
    row = np.zeros(table.shape[1]) if terminated else table[next_state]
    if algorithm == "td":
        return [(state, 0, reward + GAMMA * row[0])]
    if algorithm == "mc":
        rewards = [move[2] for move in episode] + [row[0]]
        return [
            (move[0], 0, sum(GAMMA**k * r for k, r in enumerate(rewards[time:])))
            for time, move in enumerate(episode)
            if (terminated or truncated) and move[0] not in [m[0] for m in episode[:time]]
        ]
    best = row == row.max()
    policy = EPSILON / len(row) + (1 - EPSILON) * best / best.sum()
    worth = {"q-learning": row.max(), "expected-sarsa": policy @ row}.get(algorithm)
    if algorithm == "sarsa":
        worth = 0 if terminated else row[next_action]
    return [(state, action, reward + GAMMA * worth)]


@pytest.mark.parametrize("alpha", STEP_SIZES)
@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa", "expected-sarsa", "td", "mc"])
def test_updates_and_curves_follow_the_textbook(algorithm, alpha):
    predicts = algorithm in ("td", "mc")
    acting = {"policy": "random"} if predicts else {"epsilon": EPSILON}
    fields = {"gamma": GAMMA, "initial_value": 0.7, "max_episode_steps": TIME_LIMIT, **acting}
    learner = learner_for(spec(algorithm=algorithm, alpha=alpha, **fields))
    truth = tdlab.solve("maze-4x3", GAMMA, acting.get("policy")).v
    floor = [0, 1, 2, 4, 6, 8, 9, 10, 11]
    table = np.full((12, 1 if predicts else 4), 0.7)
    counts, episode, errors, endings, promised = np.zeros(table.shape), [], [], set(), None

    for arrays, logged in recorded_moves(learner, 600):
        episode.append(arrays["move"][0].item())
        assert promised in (None, episode[-1][1]), "SARSA must take the action that it used"
        next_action = arrays["update"][0]["next_action"]
        promised = next_action if algorithm == "sarsa" else None
        for state, column, target in targets(algorithm, table, episode, next_action):
            counts[state, column] += 1
            errors.append(target - table[state, column])
            table[state, column] += STEP_SIZES[alpha](counts[state, column]) * errors[-1]
        assert_close(arrays["values"][floor], table[floor], 1e-12)

        terminated = episode[-1][3] in (3, 7)
        assert len(logged["return"]) == (terminated or len(episode) == TIME_LIMIT)
        if len(logged["return"]):
            rms = np.sqrt(np.mean((table.max(axis=1) - truth)[floor] ** 2))
            row = [len(episode), sum(m[2] for m in episode), terminated, np.abs(errors).mean(), rms]
            names = "steps", "return", "terminated", "td_error", "error"
            assert_close([logged[name][0] for name in names], row, 1e-12)
            endings.add(terminated)
            episode, errors, promised = [], [], None
    assert endings == {True, False}


def test_a_time_limit_is_not_termination():
    env = {"grid": {"rows": ["S"], "step_reward": 1}}
    for algorithm in ("q-learning", "sarsa", "expected-sarsa", "td", "mc"):
        request = spec(env, algorithm, alpha=0.5, gamma=0.5, max_episode_steps=1, episodes=20_000)
        assert_close(tdlab.run(request).v, [2])


def first_actions(values, epsilon, seeds=4000):
    """Count the first action of many seeds, when the start's values are `values`."""
    counts = np.zeros(len(values))
    problem = prepare(spec(epsilon=epsilon))
    learner = learner_for(problem)
    snapshot = learner.snapshot()
    snapshot["values"][8] = values
    for _ in range(seeds):
        learner.restore(snapshot)
        learner.advance(1)
        counts[learner.describe().arrays["move"]["action"]] += 1
        snapshot["streams"] = learner.snapshot()["streams"]
    return counts / seeds


@pytest.mark.parametrize(
    ("values", "epsilon", "expected"),
    [
        ([0, 0, 0, 0], 0, [1 / 4] * 4),
        ([0, 1, -1, 1], 0, [0, 1 / 2, 0, 1 / 2]),
        ([2, 1, 2, 2], 0.4, [0.3, 0.1, 0.3, 0.3]),
    ],
)
def test_the_best_actions_share_what_exploration_leaves(values, epsilon, expected):
    assert_close(first_actions(values, epsilon), expected, 4 * np.sqrt(0.25 / 4000))


@pytest.mark.parametrize(
    ("epsilon", "expected"),
    [
        ("1/n", lambda episode, step: 1 / (episode + 1)),
        ("1 to 0.2 over 10 episodes", lambda episode, step: max(0.2, 1 - 0.08 * episode)),
        ("0.5 to 0 over 100 steps", lambda episode, step: max(0, 0.5 - step / 200)),
    ],
)
def test_exploration_decays_and_explains_each_choice(epsilon, expected):
    episode = 0
    for step, (arrays, logged) in enumerate(
        recorded_moves(learner_for(spec(epsilon=epsilon)), 400)
    ):
        reason = arrays["reasons"][step % 2]
        assert reason["epsilon"] == pytest.approx(expected(episode, step))
        assert (reason["ties"] == 0) == (reason["draw"] < reason["epsilon"])
        episode += len(logged["return"])
    assert episode > 10


def test_outcomes_are_drawn_with_their_probabilities():
    chances = np.random.default_rng(0).dirichlet(np.full(40, 0.5))
    table = {0: {0: [(chance, 1, reward, True) for reward, chance in enumerate(chances)]}}
    draws = 16_000
    request = prepare(spec(algorithm="td", episodes=10 * draws)).spec
    learner = learner_for(Problem(request, table_world(table, 2, "a"), None))
    rewards = np.concatenate([learner.advance(draws)["return"] for _ in range(10)]).astype(int)
    spread = np.sqrt(chances * (1 - chances) / len(rewards))
    assert np.all(
        np.abs(np.bincount(rewards, minlength=40) / len(rewards) - chances) < 4.5 * spread
    )


def test_the_error_curve_stays_exact_as_it_falls_to_nothing():
    request = spec(
        "cliff-walking", alpha=0.9, epsilon=1, episodes=400, initial_value=1e4, gamma=0.9
    )
    result, truth = tdlab.run(request), tdlab.solve("cliff-walking", 0.9).v
    direct = np.sqrt(np.mean((result.v[0] - truth)[:37] ** 2))
    assert direct < 1e-9
    assert result.curve("error")[0, -1] == pytest.approx(direct, rel=1e-6, abs=1e-20)


def test_expected_sarsa_approaches_the_best_exploring_policy_and_not_the_optimum():
    result = tdlab.run(
        spec("cliff-walking", "expected-sarsa", alpha=1, epsilon=0.5, episodes=20_000)
    )
    assert result.curve("soft_error")[0, -1] < 1e-3
    assert result.curve("error")[0, -1] > 5


def test_a_value_that_overflows_ends_the_run_with_its_history():
    table = {0: {0: [(0.9, 0, 1e307, False), (0.1, 1, 0, True)]}}
    problem = Problem(prepare(spec(alpha=1, episodes=10**6)).spec, table_world(table, 2, "a"), None)
    learner = learner_for(problem)
    episodes = learner.advance(10**6)
    assert learner.ending == "diverged"
    assert 0 < episodes["steps"].sum() <= learner.steps < 10**6
