"""Ordinary ways to keep memory. Each agent should learn as well as its twin, or be refused."""

import random

import numpy as np

from bandit_tui import Agent


class Counts(Agent):
    def start(self):
        self.counts = np.ones((2, self.arms, self.runs))

    def choose(self, t):
        return self.argmax(self.beta(self.counts[0], self.counts[1]))

    def learn(self, t, arm, reward):
        self.counts[0][arm, self.run] += reward
        self.counts[1][arm, self.run] += 1 - reward


class Views(Counts):
    """Twin of counts."""

    def start(self):
        super().start()
        self.wins, self.losses = self.counts

    def learn(self, t, arm, reward):
        self.wins[arm, self.run] += reward
        self.losses[arm, self.run] += 1 - reward


class Average(Agent):
    def start(self):
        self.Q, self.N = self.per_arm(), self.per_arm()

    def choose(self, t):
        return np.where(self.uniform() < 0.1, self.any_arm(), self.argmax(self.Q))

    def learn(self, t, arm, reward):
        self.N[arm, self.run] += 1
        self.Q[arm, self.run] += (reward - self.Q[arm, self.run]) / self.N[arm, self.run]


class Shared(Agent):
    """Twin of average, with its memory on the class."""

    memory = {}  # noqa: RUF012 (the point of this agent)

    def start(self):
        self.memory["Q"], self.memory["N"] = self.per_arm(), self.per_arm()

    def choose(self, t):
        return np.where(self.uniform() < 0.1, self.any_arm(), self.argmax(self.memory["Q"]))

    def learn(self, t, arm, reward):
        Q, N = self.memory["Q"], self.memory["N"]
        N[arm, self.run] += 1
        Q[arm, self.run] += (reward - Q[arm, self.run]) / N[arm, self.run]


class Floats(Agent):
    def start(self):
        self.H = np.full((self.arms, self.runs), 0.0)

    def policy(self):
        weights = np.exp(self.H - self.H.max(0))
        return weights / weights.sum(0)

    def choose(self, t):
        return self.sample(self.policy())

    def learn(self, t, arm, reward):
        self.H = self.H + 0.1 * reward * ((np.arange(self.arms)[:, None] == arm) - self.policy())


class Integers(Floats):
    """Twin of floats."""

    def start(self):
        self.H = np.full((self.arms, self.runs), 0)


class RandomStart(Average):
    def start(self):
        super().start()
        self.Q = np.random.randn(self.arms, self.runs)  # noqa: NPY002 (likewise)


class Coin(Average):
    def choose(self, t):
        return self.any_arm() if random.random() < 0.1 else self.argmax(self.Q)
