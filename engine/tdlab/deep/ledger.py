"""Adds steps up into episodes, on the host."""

import numpy as np
from numpy.typing import NDArray

from tdlab.arrays import Arrays, Floats, Records
from tdlab.episodes import chunk_of
from tdlab.jit import kernel
from tdlab.moment import DQN_LOGGED

ACCOUNT = np.dtype(
    [(name, "i8") for name in ("seed", "step", "episode", "length", "updates", "syncs")]
    + [(name, "f8") for name in ("return", "td_error", "loss")]
    # The greedy lane's episode so far, and then the last one that it finished.
    + [(name, "f8") for name in ("sum", "discounted", "weight", "promise")]
    + [(name, "f8") for name in ("greedy_return", "predicted", "obtained")]
    + [("fresh", "?"), ("diverged", "?")],
    align=True,
)
# What is known of each seed after each step, and of each step.
REWARD, TERMINATED, TRUNCATED, GREEDY_REWARD, GREEDY_TERMINATED, GREEDY_TRUNCATED = range(6)
GREEDY_VALUE, TD_ERROR, LOSS = range(6, 9)
EPSILON, LEARNS, SYNCS = range(3)


@kernel
def _post(
    accounts: Records,
    facts: NDArray[np.float32],
    plan: Floats,
    gamma: float,
    reward_bound: float,
    episodes: int,
    log: Floats,
) -> int:
    logged = 0
    for time in range(len(facts)):
        for seed in range(len(accounts)):
            now, fact = accounts[seed], facts[time, seed]
            if now["diverged"] or now["episode"] >= episodes:
                continue
            now["step"] += 1
            now["length"] += 1
            now["return"] += fact[REWARD]
            now["syncs"] += plan[time, SYNCS] > 0
            if plan[time, LEARNS]:
                now["updates"] += 1
                now["td_error"] += fact[TD_ERROR]
                now["loss"] += fact[LOSS]
            now["diverged"] = not np.isfinite(now["loss"] + fact[GREEDY_VALUE])

            if now["fresh"]:
                now["sum"], now["discounted"], now["weight"] = 0.0, 0.0, 1.0
                now["promise"] = fact[GREEDY_VALUE]
            now["sum"] += fact[GREEDY_REWARD]
            now["discounted"] += now["weight"] * min(
                max(fact[GREEDY_REWARD], -reward_bound), reward_bound
            )
            now["weight"] *= gamma
            now["fresh"] = fact[GREEDY_TERMINATED] + fact[GREEDY_TRUNCATED] > 0
            if now["fresh"]:
                now["greedy_return"], now["obtained"] = now["sum"], now["discounted"]
                now["predicted"] = now["promise"]

            if fact[TERMINATED] + fact[TRUNCATED]:
                now["episode"] += 1
                row = log[logged]
                row[0], row[1], row[2] = now["seed"], now["episode"], now["length"]
                row[3], row[4] = now["return"], fact[TERMINATED]
                row[5], row[6] = now["td_error"] / now["updates"], now["loss"] / now["updates"]
                row[7], row[8], row[9] = plan[time, EPSILON], now["syncs"], now["greedy_return"]
                row[10], row[11] = now["predicted"], now["obtained"]
                now["length"], now["updates"], now["syncs"] = 0, 0, 0
                now["return"], now["td_error"], now["loss"] = 0.0, 0.0, 0.0
                logged += 1
    return logged


class Ledger:
    def __init__(self, seeds: range, gamma: float, clips_rewards: bool, episodes: int) -> None:
        self.accounts = np.zeros(len(seeds), ACCOUNT)
        self.accounts["seed"], self.accounts["fresh"] = seeds, True
        for name in ("greedy_return", "predicted", "obtained"):
            self.accounts[name] = np.nan
        self.episodes = episodes
        self._rules = gamma, 1.0 if clips_rewards else np.inf, episodes

    @property
    def open(self) -> NDArray[np.bool_]:
        """Which seeds are still learning."""
        return np.asarray(~self.accounts["diverged"] & (self.accounts["episode"] < self.episodes))

    def post(self, facts: NDArray[np.float32], plan: Floats) -> Arrays:
        """`facts` are by step and seed, and `plan` is by step. Returns the finished episodes."""
        log = np.empty((facts.shape[0] * facts.shape[1], len(DQN_LOGGED)))
        logged = _post(self.accounts, facts, plan, *self._rules, log)
        return chunk_of(DQN_LOGGED, log[:logged].T)
