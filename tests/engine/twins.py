"""The textbook's methods in plain Python. They learn from moves that they are told of."""

import numpy as np


class Twin:
    def __init__(self, shape, gamma, alpha, first_value, **agent):
        self.table, self.counts = np.full(shape, first_value), np.zeros(shape)
        self.gamma, self.alpha, self.agent = gamma, alpha, agent
        self.episode, self.errors, self.traces = [], [], np.zeros(shape)

    def policy(self, state):
        row, agent = self.table[state], self.agent
        if agent.get("policy") == "random":
            return np.full(len(row), 1 / len(row))
        if agent.get("exploration") == "softmax":
            weights = np.exp(row / agent["temperature"])
            return weights / weights.sum()
        best = row == row.max()
        return agent["epsilon"] / len(row) + (1 - agent["epsilon"]) * best / best.sum()

    def v(self):
        is_fixed = "policy" in self.agent
        return self.table.mean(axis=1) if is_fixed else self.table.max(axis=1)

    def worth(self, move, next_action):
        if move["terminated"]:
            return 0
        row, algorithm = self.table[move["next_state"]], self.agent["algorithm"]
        if algorithm == "sarsa":
            return row[next_action]
        is_expected = algorithm in ("expected-sarsa", "mc-control")
        return self.policy(move["next_state"]) @ row if is_expected else row.max()

    def entry(self, move):
        return move["state"], move["action"] if self.table.shape[1] > 1 else 0

    def update(self, entry, target):
        self.counts[entry] += 1
        self.errors.append(target - self.table[entry])
        self.table[entry] += self.alpha(self.counts[entry]) * self.errors[-1]

    def learn(self, move, next_action):
        self.episode.append(move)
        worth, ends = self.worth(move, next_action), move["terminated"] or move["truncated"]
        if self.agent.get("lambda"):
            self.learn_with_traces(move, move["reward"] + self.gamma * worth)
        else:
            self.learn_from_returns(worth, ends)

    def learn_from_returns(self, worth, ends):
        is_monte_carlo = self.agent["algorithm"].startswith("mc")
        n, length = 10**9 if is_monte_carlo else self.agent.get("n", 1), len(self.episode)
        for time in range(max(0, length - n), length if ends else max(0, length - n + 1)):
            entry, earlier = self.entry(self.episode[time]), map(self.entry, self.episode[:time])
            if is_monte_carlo and self.agent.get("visits") != "every" and entry in earlier:
                continue
            terms = [move["reward"] for move in self.episode[time:]] + [worth]
            self.update(entry, sum(self.gamma**k * term for k, term in enumerate(terms)))

    def learn_with_traces(self, move, target):
        entry = self.entry(move)
        strayed = self.table[entry] < self.table[entry[0]].max()
        if len(self.episode) == 1 or (self.agent["algorithm"] == "q-learning" and strayed):
            self.traces[:] = 0
        self.traces *= self.gamma * self.agent["lambda"]
        self.traces[entry] = 1 + self.traces[entry] * (self.agent.get("traces") == "accumulating")
        self.counts[entry] += 1
        self.errors.append(target - self.table[entry])
        self.table += self.alpha(np.maximum(self.counts, 1)) * self.errors[-1] * self.traces
