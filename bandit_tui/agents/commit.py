"""Explore, then commit: the classic A/B test."""

from typing import Self

import numpy as np

from bandit_tui.agents.action_value import SampleAverage
from bandit_tui.core.arrays import Arms, Array, put
from bandit_tui.core.wording import format_number
from bandit_tui.notation.parameters import Whole

UNDECIDED = -1


class ExploreThenCommit(SampleAverage):
    """Tries every arm equally, then keeps the best."""

    name, title = "explore_then_commit", "explore-then-commit"
    source = "Lattimore and Szepesvári 2020, chapter 6"

    pulls = Whole(
        10, "The trials that each arm gets first.", symbol="m", low=1, study="doubling(1, 64)"
    )

    def start(self) -> None:
        super().start()
        self.kept = np.full(self.runs, UNDECIDED)

    def scores(self, t: int) -> Array:
        return np.where(self._trying(), -self.N, self.Q)

    def choose(self, t: int) -> Arms:
        return np.where(self.kept == UNDECIDED, super().choose(t), self.kept)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        cell = self.cells(arm)
        q, n = self.Q.take(cell), self.N.take(cell)
        commits = (self.kept == UNDECIDED) & ~self._trying() & (q == self.Q.max(0))
        self.kept = np.where(commits, arm, self.kept)
        super().learn(t, arm, reward)
        put(self.Q, cell, np.where(n < self.pulls, self.Q.take(cell), q))

    def _trying(self) -> Array:
        trying: Array = self.N.min(0) < self.pulls
        return trying

    def why(self, t: int, arm: int) -> str:
        if self._trying()[0]:
            had = format_number(self.N[arm, 0])
            return f"Explored: arm {arm + 1} has had {had} of its {self.pulls} trials."
        mean = format_number(self.Q[arm, 0])
        return f"Exploited: the trials are over, and no arm beat arm {arm + 1}'s mean of {mean}."

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        if self.N[arm, 0] > self.pulls:
            return "No update: this arm's trials are over."
        return super().update(before, t, arm, reward)
