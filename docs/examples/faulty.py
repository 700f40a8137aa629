"""bandit-tui run --plugin faulty.py -e 'faulty(slip=0.3)' -a ucb -a epsilon_greedy"""

import numpy as np

from bandit_tui import Environment, Number, Whole


class Faulty(Environment):
    """The testbed, but a pull may slip to any arm without the agent's knowing."""

    name = "faulty"
    arms = Whole(10, "The number of arms.", low=2)
    slip = Number(0.2, "The chance that a pull goes to a random arm.", low=0, high=1)

    def start(self):
        self.q = self.rng.normal(size=(self.arms, self.runs))

    def values(self, t):
        return (1 - self.slip) * self.q + self.slip * self.q.mean(0)

    def pay(self, t, arm):
        slipped = self.rng.random(self.runs) < self.slip
        arm = np.where(slipped, self.rng.integers(self.arms, size=self.runs), arm)
        return self.q[arm, self.run] + self.rng.normal(size=self.runs)
