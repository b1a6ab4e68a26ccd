"""A learner of the user's own."""

import json
from collections import defaultdict, deque

import gymnasium
import numpy as np
import pytest
import torch

import tdlab
from tdlab.live.handed import Handed
from tests.helpers import assert_close, spec

Q = np.random.default_rng(0).normal(size=(48, 4))
ACTIONS = ["up", "right", "down", "left"]
FORMS = {
    "lists": Q.tolist(),
    "by row and column": Q.reshape(4, 12, 4),
    "tensor": torch.tensor(Q, requires_grad=True),
    "rows by state": defaultdict(list, {np.int64(s): row for s, row in enumerate(Q)}),
    "pairs": {(s, a): Q[s, a] for s in range(48) for a in range(4)},
    "cells": {divmod(s, 12): row for s, row in enumerate(Q)},
    "cells and names": {(divmod(s, 12), ACTIONS[a]): Q[s, a] for s in range(48) for a in range(4)},
    "nested": {s: dict(zip(ACTIONS, row, strict=True)) for s, row in enumerate(Q)},
}


def frame_of(env, q=None, v=None, returns=None, gamma=None, policy=None):
    handed = Handed(env, gamma, policy)
    handed.take(q, v, returns)
    return json.loads(handed.frame())


@pytest.mark.parametrize("form", FORMS)
def test_a_table_is_the_same_in_any_form(form):
    assert frame_of("cliff-walking", FORMS[form]) == frame_of("cliff-walking", Q)


def test_our_own_learners_table_gets_our_own_error_and_returns():
    result = tdlab.run(spec(episodes=40))
    frame = frame_of("maze-4x3", result.q[0], returns=result.returns[0])
    assert_close(frame["curves"]["series"]["return"]["mean"], result.returns[0])
    assert_close(frame["curves"]["series"]["error"]["mean"][-1], result.curve("error")[0, -1])
    assert_close(result.v[0], frame["values"]["v"])


@pytest.mark.parametrize("policy", [None, "random"])
@pytest.mark.parametrize("table", ["q", "v"])
def test_the_exact_values_have_no_error(policy, table):
    env = gymnasium.make("FrozenLake-v1", is_slippery=False, render_mode="ansi")
    exact = tdlab.solve({"id": "FrozenLake-v1", "options": {"is_slippery": False}}, 0.9, policy)
    frame = frame_of(env, gamma=0.9, policy=policy, **{table: getattr(exact, table)})
    assert frame["curves"]["series"]["error"]["mean"] == [pytest.approx(0, abs=1e-9)]


def test_blackjack_takes_gymnasiums_observations():
    frame = frame_of("Blackjack-v1", {(13, 2, 1): [0.25, 0.5], (25, 2, 0): [9, 9]})
    state = tdlab.solve("Blackjack-v1").states.index("soft 13 v 2")
    assert frame["values"]["q"][state] == [0.25, 0.5]
    assert np.count_nonzero(frame["values"]["v"]) == 1


def test_each_return_counts_once_and_a_shorter_list_starts_again():
    handed, returns = Handed("cliff-walking", None, None), []
    for episode in range(6):
        returns.append(-episode)
        for _ in range(episode % 3):
            handed.take(Q, None, returns)
        handed.frame()
    assert json.loads(handed.frame())["curves"]["series"]["return"]["mean"] == returns
    handed.take(Q, None, [7])
    assert json.loads(handed.frame())["curves"]["series"]["return"]["mean"] == [7]


def curves_of(handed):
    series = json.loads(handed.frame())["curves"]["series"]
    return series["return"]["mean"], series["error"]["mean"]


@pytest.mark.parametrize("make", [np.array, list, deque])
def test_returns_that_are_filled_in_or_replaced_are_read_again(make):
    handed, returns = Handed("cliff-walking", 1, None), make([0.0] * 3)
    for episode in range(3):
        returns[episode] = -10 - episode
        handed.take(Q, None, returns)
        handed.frame()
    assert curves_of(handed)[0] == [-10, -11, -12]
    handed.take(tdlab.solve("cliff-walking").q, None, make([-7, -8, -9]))
    assert curves_of(handed) == ([-7, -8, -9], [None, None, 0])


def test_other_forms_of_policies_hands_and_environments():
    listed = ["right"] * 47 + ["*"]
    assert frame_of("cliff-walking", Q, gamma=0.9, policy=dict.fromkeys(range(47), 1)) == frame_of(
        "cliff-walking", Q, gamma=0.9, policy=listed
    )
    hands = np.zeros((32, 11, 2, 2))
    hands[13, 2, 1] = 0.25, 0.5
    assert frame_of("Blackjack-v1", hands) == frame_of("Blackjack-v1", {(13, 2, 1): [0.25, 0.5]})
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    counted = gymnasium.wrappers.RecordEpisodeStatistics(lake)
    assert tdlab.solve(counted, 0.5).v[0] == 0.5**5
    assert json.loads(tdlab.show(tdlab.run(spec(episodes=2))).opening)["subject"]["run"]["episodes"]
    with pytest.raises(tdlab.SpecError, match="Did you mean 'gamma'"):
        tdlab.show("cliff-walking", gama=0.9)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"q": Q.T}, r"q: Its shape is \(4, 48\).*\(48, 4\)"),
        ({"q": Q[:, 0]}, "for each action"),
        ({"v": Q}, "one number for"),
        ({"q": {48: Q[0]}}, "no state 48"),
        ({"q": {(0, "north"): 1}}, "no action 'north'"),
        ({"q": {0: [1, 2]}}, "not a table"),
        ({"q": "table"}, "not a table"),
        ({"q": Q, "returns": -13}, "returns: -13 is not a list"),
        ({"q": Q, "v": Q[:, 0]}, "Both"),
    ],
)
def test_a_wrong_table_is_refused_and_changes_nothing(given, words):
    handed = Handed("cliff-walking", None, None)
    handed.take(Q + 1, None, [1])
    before = handed.frame()
    with pytest.raises(tdlab.SpecError, match=words):
        handed.take(**{"q": None, "v": None, "returns": [1, 2]} | given)
    assert handed.frame() == before


@pytest.mark.parametrize(
    ("subject", "words"),
    [
        (spec(algorithm="sarsaa"), "sarsa"),
        ("CartPole-v1", "no list of states"),
        ({"base": {}}, "env"),
        (gymnasium.make("FrozenLake-v1", map_name=None), "map of its own"),
        (gymnasium.make("FrozenLake-v1", desc=["SF", "HG"]), "map of its own"),
        (gymnasium.wrappers.TransformReward(gymnasium.make("Taxi-v4"), abs), "TransformReward"),
    ],
)
def test_show_refuses_in_the_cell(subject, words):
    with pytest.raises(tdlab.SpecError, match=words):
        tdlab.show(subject)
