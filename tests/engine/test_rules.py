"""Each update against the textbook rule, worked out in plain Python from the moves made."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

import tdlab
from scripts.grids import scattered_grid
from tdlab.problem import Problem, prepare
from tests.engine.twins import Twin
from tests.helpers import assert_close, learner_for, run_out, spec, table_world

STEP_SIZES = {
    0.3: lambda n: 0.3,
    "1/n": lambda n: 1 / n,
    "1/n^0.7": lambda n: n**-0.7,
    "10/(10+n-1)": lambda n: 10 / (10 + n - 1),
}
GAMMA, EPSILON, TIME_LIMIT = 0.9, 0.25, 12
FLOOR = [0, 1, 2, 4, 6, 8, 9, 10, 11]
PREDICTION = {"policy": "random"}
CONTROL = {"epsilon": EPSILON}
SOFTMAX = {"exploration": "softmax", "temperature": 0.3}
RULES = [
    *({"algorithm": name, **PREDICTION} for name in ("td", "mc")),
    {"algorithm": "mc", "visits": "every", **PREDICTION},
    {"algorithm": "td", "n": 3, **PREDICTION},
    {"algorithm": "td", "lambda": 0.7, **PREDICTION},
    {"algorithm": "td", "lambda": 0.7, "traces": "accumulating", **PREDICTION},
    *({"algorithm": a, **CONTROL} for a in ("q-learning", "sarsa", "expected-sarsa", "mc-control")),
    {"algorithm": "sarsa", "n": 5, **CONTROL},
    {"algorithm": "sarsa", "lambda": 0.9, "traces": "accumulating", **CONTROL},
    {"algorithm": "q-learning", "lambda": 0.9, **CONTROL},
    {"algorithm": "q-learning", "behaviour": "random", **CONTROL},
    {"algorithm": "expected-sarsa", "behaviour": "random", **CONTROL},
    *({"algorithm": a, **SOFTMAX} for a in ("expected-sarsa", "mc-control")),
    *({"algorithm": a, **PREDICTION} for a in ("sarsa", "expected-sarsa", "mc-control")),
]


def recorded_moves(learner, steps):
    """Step by step, with the episode's row of the log whenever one ends."""
    for _ in range(steps):
        logged = learner.advance(1)
        yield learner.describe(), logged


@pytest.mark.parametrize("alpha", STEP_SIZES)
@pytest.mark.parametrize("agent", RULES, ids=lambda agent: " ".join(map(str, agent.values())))
def test_updates_and_curves_follow_the_textbook(agent, alpha):
    fields = {"gamma": GAMMA, "initial_value": 0.7, "max_episode_steps": TIME_LIMIT, **agent}
    learner = learner_for(spec(alpha=alpha, **fields))
    truth = tdlab.solve("maze-4x3", GAMMA, agent.get("policy")).v
    shape = 12, 1 if agent["algorithm"] in ("td", "mc") else 4
    twin = Twin(shape, GAMMA, STEP_SIZES[alpha], 0.7, **agent)
    endings, promised = set(), None

    for moment, logged in recorded_moves(learner, 600):
        move, update = moment.latest["move"], moment.latest["update"]
        assert promised in (None, move["action"]), "SARSA must take the action that it used"
        is_sarsa = agent["algorithm"] == "sarsa"
        promised = learner.snapshot()["position"]["action"][0] if is_sarsa else None
        if is_sarsa and move["truncated"]:
            promised = update["next_action"]
        twin.learn(move, promised)
        assert_close(moment.arrays["values"][FLOOR], twin.table[FLOOR], 1e-12)
        if update and update["step"] == moment.step:
            assert_terms_add_up(update)

        terminated, episode = move["next_state"] in (3, 7), twin.episode
        assert len(logged["return"]) == (terminated or len(episode) == TIME_LIMIT)
        if len(logged["return"]):
            rms = np.sqrt(np.mean((twin.v() - truth)[FLOOR] ** 2))
            total, error = sum(m["reward"] for m in episode), np.abs(twin.errors).mean()
            names = "steps", "return", "terminated", "td_error", "error"
            row = [len(episode), total, terminated, error, rms]
            assert_close([logged[name][0] for name in names], row, 1e-12)
            endings.add(terminated)
            twin.episode, twin.errors, promised = [], [], None
    assert endings == {True, False}


def assert_terms_add_up(update):
    """The equation on the page is made of these."""
    if update["next_value"] is not None:
        target = update["reward"] + update["discount"] * update["next_value"]
        assert_close(update["target"], target, 1e-12)
    change = update["alpha"] * (update["target"] - update["old"]) * update["trace"]
    assert_close(update["new"], update["old"] + change, 1e-12)


def test_double_q_learning_lets_each_table_judge_the_other():
    learner = learner_for(spec(algorithm="double-q", alpha="1/n", gamma=GAMMA, initial_value=0.7))
    tables, counts = np.full((2, 12, 4), 0.7), np.zeros((2, 12, 4))
    for moment, _ in recorded_moves(learner, 2000):
        move, update = moment.latest["move"], moment.latest["update"]
        own, entry = update["half"] - 1, (move["state"], move["action"])
        if move["ties"]:
            assert tables.sum(axis=0)[entry] == tables.sum(axis=0)[move["state"]].max()
        worth, following = 0, (move["next_state"], update["next_action"])
        if not move["terminated"]:
            assert tables[own][following] == tables[own][move["next_state"]].max()
            worth = tables[1 - own][following]
        counts[own][entry] += 1
        error = move["reward"] + GAMMA * worth - tables[own][entry]
        tables[own][entry] += 1 / counts[own][entry] * error
        assert_close(moment.arrays["halves"][:, FLOOR], tables[:, FLOOR], 1e-12)
        assert_close(moment.arrays["values"][FLOOR], tables.mean(axis=0)[FLOOR], 1e-12)
        assert_terms_add_up(update)
    assert_close(counts.sum(axis=(1, 2)), [1000, 1000], 4 * np.sqrt(500))


def test_dyna_plans_with_what_each_action_last_did():
    learner = learner_for(spec(algorithm="dyna-q", alpha=0.3, gamma=GAMMA, planning_steps=7))
    twin, model = Twin((12, 4), GAMMA, STEP_SIZES[0.3], 0.0, algorithm="q-learning"), {}
    for moment, _ in recorded_moves(learner, 400):
        real, planned = moment.latest["move"], moment.latest["planned"]
        model[twin.entry(real)] = real
        assert len(planned) == 7
        for move in [real, *(model[state, action] for state, action, _ in planned)]:
            twin.update(twin.entry(move), move["reward"] + GAMMA * twin.worth(move, None))
        assert_close(moment.arrays["values"][FLOOR], twin.table[FLOOR], 1e-12)


@pytest.mark.parametrize(
    ("one_step", "longer"),
    [
        *(({"algorithm": a}, {"lambda": 1e-300}) for a in ("td", "sarsa", "q-learning")),
        # Recording greedy episodes sends SARSA through the code for n steps, with n = 1.
        ({"algorithm": "sarsa"}, {"n": 1, "greedy_return": True}),
        ({"algorithm": "td", "max_episode_steps": 1, "random_starts": True}, {"n": 6}),
        ({"algorithm": "q-learning"}, {"algorithm": "dyna-q", "planning_steps": 0}),
        ({"algorithm": "mc", "visits": "every"}, {"algorithm": "td", "visits": None, "n": 10_000}),
    ],
)
@settings(max_examples=10)
@given(env=st.sampled_from(["maze-4x3", "cliff-walking", "bandit"]), seed=st.integers(0, 2**52))
def test_the_longer_methods_hold_the_one_step_ones(one_step, longer, env, seed):
    def result(fields):
        fields = {name: value for name, value in fields.items() if value is not None}
        return tdlab.run(spec(env, **fields, alpha=0.3, episodes=60, seed=seed))

    plain, special = result(one_step), result(one_step | longer)
    np.testing.assert_equal(special.v, plain.v)
    np.testing.assert_equal(special.returns, plain.returns)
    assert_close(special.curve("error"), plain.curve("error"), 1e-9)


def test_only_live_traces_are_kept():
    request = spec(scattered_grid(60), "sarsa", **{"lambda": 0.5}, gamma=1, epsilon=1)
    learner = learner_for(request)
    learner.advance(20_000)
    traces = [trace for *_, trace in learner.describe().latest["traces"]]
    assert 0 < len(traces) <= 27
    assert min(traces) >= 1e-8
    assert all(np.log2(trace).is_integer() for trace in traces)


def test_a_time_limit_is_not_termination():
    env = {"grid": {"rows": ["S"], "step_reward": 1}}
    for algorithm in ("q-learning", "sarsa", "expected-sarsa", "td", "mc"):
        request = spec(env, algorithm, alpha=0.5, gamma=0.5, max_episode_steps=1, episodes=20_000)
        assert_close(tdlab.run(request).v, [2])


def first_actions(values, draws=4000, **agent):
    """The share of each first action, when the start's values are `values`."""
    table = [None] * 8 + [values] + [None] * 3
    fields = {"alpha": 1e-300, "max_episode_steps": 1, "episodes": draws}
    learner = learner_for(spec(initial_value=table, **fields, **agent))
    run_out(learner)
    return learner.describe().arrays["visits"][8] / draws


@pytest.mark.parametrize("temperature", [0.1, 1, 30])
def test_softmax_picks_in_proportion(temperature):
    values = np.array([1.0, 1.1, -1, 0.9])
    found = first_actions(values.tolist(), exploration="softmax", temperature=temperature)
    assert_close(found, softmax(values / temperature), 4 * np.sqrt(0.25 / 4000))


def test_exploring_starts_try_every_state_and_action():
    fields = {"random_starts": True, "exploring_starts": True, "max_episode_steps": 1}
    learner = learner_for(spec(epsilon=0, episodes=36_000, **fields))
    run_out(learner)
    visits = learner.describe().arrays["visits"]
    assert visits[FLOOR].sum() == 36_000
    assert_close(visits[FLOOR], np.full(36, 1000), 4.5 * np.sqrt(1000))


@pytest.mark.parametrize("algorithm", ["sarsa", "expected-sarsa", "mc-control"])
def test_q_of_a_fixed_policy_is_found(algorithm):
    policy, starts = ["rrr.", "u#u.", "ulll"], {"random_starts": True, "exploring_starts": True}
    result = tdlab.run(spec(algorithm=algorithm, policy=policy, **starts, episodes=400_000))
    exact = tdlab.solve("maze-4x3", policy=policy)
    assert_close(result.q[0], exact.q, 0.06)
    assert_close(result.v[0], exact.v, 0.03)


def test_q_learning_finds_the_optimum_while_it_acts_at_random():
    result = tdlab.run(spec("cliff-walking", behaviour="random", greedy_return=True, episodes=300))
    assert_close(result.q[0], tdlab.solve("cliff-walking").q)
    assert result.returns[0, -50:].mean() < -1000
    assert (result.curve("greedy_return")[0, -50:] == -13).all()


def test_a_greedy_episode_that_loops_is_cut_off_and_disturbs_nothing():
    request = spec("cliff-walking", "sarsa", alpha=0.5, seeds=40)
    plain = tdlab.run(request)
    watched = tdlab.run(request | {"agent": request["agent"] | {"greedy_return": True}})
    np.testing.assert_equal(watched.q, plain.q)
    assert set(watched.curve("greedy_return")[:, -1]) >= {-200, -17}


@pytest.mark.parametrize(
    ("values", "epsilon", "expected"),
    [
        ([1, 1, 1, 1], 0, [1 / 4] * 4),
        ([0, 1, -1, 1], 0, [0, 1 / 2, 0, 1 / 2]),
        ([2, 1, 2, 2], 0.4, [0.3, 0.1, 0.3, 0.3]),
    ],
)
def test_the_best_actions_share_what_exploration_leaves(values, epsilon, expected):
    assert_close(first_actions(values, epsilon=epsilon), expected, 4 * np.sqrt(0.25 / 4000))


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
    for step, (moment, logged) in enumerate(
        recorded_moves(learner_for(spec(epsilon=epsilon)), 400)
    ):
        reason = moment.latest["move"]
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
