"""Methods with features against the textbook's formulas, with whole vectors in plain NumPy."""

from itertools import product

import gymnasium
import numpy as np
import pytest

import tdlab
from tdlab.learning.features import as_matrix, of_states
from tdlab.learning.records import DIARY
from tdlab.problem import prepare
from tests.helpers import METHODS, assert_close, learner_for, spec

GAMMA, FLOOR = 0.9, [0, 1, 2, 4, 6, 8, 9, 10, 11]
CENTRES = [((row + 0.5) / 3, (column + 0.5) / 4) for row, column in product(range(3), range(4))]
MATRIX = np.random.default_rng(0).choice([0, 0.5, -1], (12, 5))


def cosines(point, order):
    waves = product(range(order + 1), repeat=len(point))
    return np.array([np.cos(np.pi * np.dot(counts, point)) for counts in waves])


def tiles(point, tilings, side):
    x = np.zeros((tilings, *[side + 1] * len(point)))
    for tiling in range(tilings):
        shifts = [tiling * odd % tilings / tilings for odd in range(1, 2 * len(point), 2)]
        x[tiling, *(int(at * side + shift) for at, shift in zip(point, shifts, strict=True))] = 1
    return x.ravel()


FEATURES = {
    "bins": ({"groups": 2}, [np.eye(4)[2 * (y >= 0.5) + (x >= 0.5)] for y, x in CENTRES]),
    "tiles": ({"tilings": 5, "tiles": 2}, [tiles(point, 5, 2) for point in CENTRES]),
    "fourier": ({"order": 2}, [cosines(point, 2) for point in CENTRES]),
    "matrix": ({"rows": MATRIX}, MATRIX),
}
RULES = [
    {"algorithm": "td", "policy": "random"},
    {"algorithm": "td", "policy": "random", "n": 3},
    {"algorithm": "td", "policy": "random", "lambda": 0.7},
    *(
        {"algorithm": "td", **more, "behaviour": "random", "policy": [[0.5, 0.3, 0.2, 0]] * 12}
        for more in ({}, {"n": 3}, {"lambda": 0.5})
    ),
    {"algorithm": "mc", "policy": "random"},
    *({"algorithm": name} for name in ("sarsa", "q-learning", "expected-sarsa", "mc-control")),
    {"algorithm": "sarsa", "n": 4},
    *(
        {"algorithm": name, "lambda": 0.8, "traces": "accumulating"}
        for name in ("sarsa", "q-learning")
    ),
]


class Twin:
    """w ← w + α ρ δ z, from moves that it is told of."""

    def __init__(self, agent, alpha, count, columns):
        self.agent, self.alpha, self.episode = agent, alpha, []
        self.w, self.z, self.n = np.zeros((3, count, columns))

    def worth(self, x, action):
        q, algorithm = x @ self.w, self.agent["algorithm"]
        if algorithm in ("expected-sarsa", "mc-control"):
            return 0.75 * q.max() + 0.25 * q.mean()
        return q[action] if algorithm == "sarsa" else q.max()

    def ratio(self, action):
        return self.agent["policy"][0][action] / 0.25 if "behaviour" in self.agent else 1

    def update(self, moves, target, fade):
        (x, action, _), gradient = moves[0], np.zeros_like(self.w)
        column = action % self.w.shape[1]
        gradient[:, column] = x
        self.n += gradient != 0
        kept = fade * self.z * (gradient == 0 if self.agent.get("traces") == "replacing" else 1)
        self.z = (kept + gradient) * np.prod([self.ratio(action) for _, action, _ in moves])
        error = target - x @ self.w[:, column]
        self.change = self.alpha(np.maximum(self.n, 1)) * error * self.z
        self.w += self.change

    def learn(self, x, move, following, next_action):
        agent, ends = self.agent, move["terminated"] or move["truncated"]
        self.episode.append((x, move["action"], move["reward"]))
        worth = 0 if move["terminated"] else self.worth(following, next_action)
        q, length = x @ self.w, len(self.episode)
        strayed = agent["algorithm"] == "q-learning" and q[move["action"]] < q.max() - 1e-14
        fade = GAMMA * agent.get("lambda", 0) * (length > 1 and not strayed)
        n = 10**9 if agent["algorithm"].startswith("mc") else agent.get("n", 1)
        for time in range(max(0, length - n), length if ends else max(0, length - n + 1)):
            terms = [reward for *_, reward in self.episode[time:]] + [worth]
            self.update(self.episode[time:], sum(GAMMA**k * r for k, r in enumerate(terms)), fade)
        self.episode = [] if ends else self.episode


def next_action_of(learner):
    """SARSA has settled on it, unless the episode is over."""
    action = int(learner.snapshot()["position"]["action"][0])
    return action if action < 4 else (learner.describe().latest["update"] or {}).get("next_action")


def assert_terms_add_up(update, twin, following, move):
    factor = update["alpha"] * update["trace"] * (1 if update["ratio"] is None else update["ratio"])
    assert_close(update["new"], update["old"] + factor * (update["target"] - update["old"]), 1e-11)
    moved = update["target"]
    if update["next_value"] is not None and not move["terminated"]:
        moved = update["reward"] + update["discount"] * twin.worth(following, update["next_action"])
    assert_close(update["target_after"], moved, 1e-7)


@pytest.mark.parametrize("kind", FEATURES)
@pytest.mark.parametrize("agent", RULES, ids=lambda agent: " ".join(map(str, agent.values()))[:30])
def test_updates_footprints_and_errors_follow_the_textbook(agent, kind):
    features, x = FEATURES[kind][0], np.array(FEATURES[kind][1])
    alpha, rule = (
        ("0.1/n^0.5", lambda n: 0.1 * n**-0.5) if kind != "tiles" else (0.03, lambda _: 0.03)
    )
    if kind == "tiles" and "lambda" in agent:
        agent = agent | {"traces": "replacing"}
    is_control = "policy" not in agent
    fields = {"gamma": GAMMA, "max_episode_steps": 12} | ({"epsilon": 0.25} if is_control else {})
    request = spec(features=features, alpha=alpha, **agent, **fields)
    learner, twin = learner_for(request), Twin(agent, rule, x.shape[1], 4 if is_control else 1)
    truth, mu = (
        tdlab.solve("maze-4x3", GAMMA, agent.get("policy")).v,
        tdlab.fit(request).distribution,
    )
    episodes = 0
    for step in range(1, 121):
        logged, moment = learner.advance(1), learner.describe()
        move, update = moment.latest["move"], moment.latest["update"]
        twin.learn(x[move["state"]], move, x[move["next_state"]], next_action_of(learner))
        # Traces under 1e-8 are dropped.
        assert_close(moment.weights("online")["w"], twin.w, 1e-7)
        assert_close(moment.arrays["values"][FLOOR], (x @ twin.w)[FLOOR], 1e-7)
        if update and update["step"] == step:
            assert_close(moment.arrays["footprint"][FLOOR], (x @ twin.change)[FLOOR], 1e-6)
            assert_terms_add_up(update, twin, x[move["next_state"]], move)
        if len(logged["episode"]):
            squares = ((x @ twin.w).max(axis=1) - truth)[FLOOR] ** 2
            found = [logged[name][0] for name in ("error", "value_error", "weight_norm")]
            assert_close(
                found, [squares.mean() ** 0.5, mu[FLOOR] @ squares, np.linalg.norm(twin.w)]
            )
            episodes += 1
    assert episodes >= 10


@pytest.mark.parametrize("env", ["maze-4x3", "mitchell-grid", "maximisation-bias", "Blackjack-v1"])
@pytest.mark.parametrize(
    "method",
    [
        *(
            "td",
            "mc",
            "sarsa",
            "q-learning",
            "expected-sarsa",
            "mc-control",
            "TD(λ)",
            "n-step SARSA",
        ),
        *("SARSA(λ)", "Watkins's Q(λ)", "softmax", "fixed policy", "behaviour", "off-policy"),
    ],
)
def test_one_hot_features_give_the_numbers_of_the_table(method, env):
    request = spec(env, **METHODS[method], episodes=60, seeds=2, initial_value=0.3)
    table = tdlab.run(request)
    linear = tdlab.run(request | {"agent": request["agent"] | {"features": "one-hot"}})
    np.testing.assert_equal((linear.v, linear.q), (table.v, table.q))
    for name in table.episodes:
        np.testing.assert_allclose(linear.curve(name), table.curve(name), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("features", ["one-hot", "aggregation", "tiles", "fourier"])
def test_every_state_starts_at_the_initial_value(features):
    learner = learner_for(spec("Taxi-v4", features=features, initial_value=3))
    assert_close(
        learner.describe().arrays["values"][learner.problem.world.playable], [3] * 3000, 1e-12
    )


def test_the_boxes_hold_exactly_the_states_that_share_each_tile():
    learner = learner_for(spec("windy-grid", features={"tilings": 4, "tiles": 3}))
    learner.advance(40)
    problem, moment = learner.problem, learner.describe()
    shown = moment.written("linear")
    x = as_matrix(of_states(problem.spec.agent.features, problem.world), shown["count"]).toarray()
    centres = (np.array(list(np.ndindex(7, 10))) + 0.5) / (7, 10)
    for (feature, _), box in zip(shown["active"], np.array(shown["boxes"]), strict=True):
        inside = ((box[:, 0] <= centres + 1e-9) & (centres + 1e-9 < box[:, 1])).all(axis=1)
        np.testing.assert_equal(inside, x[:, int(feature)] == 1)
    assert_close(moment.arrays["shared"], x @ x[moment.latest["update"]["state"]] / 4)


def moves_of(request, steps):
    learner, diary = learner_for(request), np.zeros(steps, DIARY)
    learner.keep_diary(diary, 0)
    learner.run_to(steps)
    return learner, diary, *np.hsplit(learner.method.diary_points, 2)


def test_the_car_moves_as_gymnasiums_does():
    _, diary, before, after = moves_of(spec("MountainCar-v0", "sarsa", max_episode_steps=900), 8000)
    env = gymnasium.make("MountainCar-v0").unwrapped
    for move, start, end in zip(diary, before, after, strict=True):
        env.state = start
        _, reward, terminated, _, _ = env.step(int(move["action"]))
        assert_close(env.state, end, 1e-14)
        assert (reward, terminated) == (move["reward"], move["terminated"])
    assert diary["terminated"].any()
    assert (after[:, 0] == -1.2).any()
    starts = before[np.diff(diary["episode"], prepend=0) > 0]
    assert (np.abs(starts[:, 0] + 0.5) <= 0.1).all()
    assert not starts[:, 1].any()


@pytest.mark.parametrize("env", ["MountainCar-v0", "CartPole-v1"])
@pytest.mark.parametrize(
    "agent",
    [
        {"algorithm": "q-learning", "features": {"tilings": 4, "tiles": 3}},
        {"algorithm": "td", "features": {"order": 2}, "n": 5},
        {"algorithm": "mc", "features": {"order": 1}},
    ],
)
def test_continuous_worlds_learn_from_the_observations_of_their_moves(agent, env):
    request = spec(env, **agent, alpha=0.01, gamma=GAMMA, max_episode_steps=700)
    learner, diary, before, after = moves_of(request, 1500)
    low, high = np.array([(d.low, d.high) for d in prepare(request).world.picture.dimensions]).T

    def x(seen):
        point, order = (
            np.clip((seen - low) / (high - low), 0, 1 - 2**-30),
            agent["features"].get("order"),
        )
        return cosines(point, order) if order else tiles(point, 4, 3)

    w = learner.describe().weights("online")["w"][0]
    twin = Twin(agent, lambda _: 0.01, *w.shape)
    for row, start, end in zip(diary, before, after, strict=True):
        move = dict(zip(DIARY.names, row.item(), strict=True))
        twin.learn(x(start), move | {"truncated": len(twin.episode) == 699}, x(end), None)
    assert_close(w, twin.w, 1e-9)
    assert np.abs(w).max() > 0.1


class Corridor(gymnasium.Env):
    """It numbers its states from 10 and its actions from 5, and cuts episodes off by itself."""

    observation_space = gymnasium.spaces.Discrete(4, start=10)
    action_space = gymnasium.spaces.Discrete(2, start=5)

    def reset(self, *, seed=None, options=None):
        self.place = self.moves = 0
        return 10, {}

    def step(self, action):
        self.place, self.moves = max(0, self.place + {5: -1, 6: 1}[action]), self.moves + 1
        return 10 + self.place, -1, self.place == 3, self.moves == 6, {}


def test_an_environment_of_ones_own_with_numbered_states_learns_their_exact_values():
    agent = {"alpha": 1, "epsilon": 1, "greedy_return": True}
    result = tdlab.run(spec(Corridor, **agent, gamma=1, episodes=300))
    assert result.spec["agent"]["features"] == {"kind": "one-hot"}
    assert_close(result.weights["w"][0, :3], [[-4, -3], [-4, -2], [-3, -1]])
    assert result.curve("steps").max() == 6
    assert result.curve("greedy_return")[0, -1] == -3
