"""Explore, then commit: the classic A/B test."""

from typing import Self

import numpy as np

from bandit_tui.agents.action_values import ValueAgent
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.wording import format_number
from bandit_tui.notation.parameters import Whole

UNDECIDED = -1


class ExploreThenCommit(ValueAgent):
    """Tries every arm equally, then keeps the best."""

    name, title = "explore_then_commit", "explore-then-commit"
    source = "Lattimore and Szepesvári 2020, chapter 6"

    pulls = Whole(
        10, "The trials that each arm gets first.", symbol="m", low=1, study="doubling(1, 64)"
    )

    def start(self) -> None:
        super().start()
        self.tried = self.per_arm()
        self.kept = np.full(self.runs, UNDECIDED)

    def scores(self, t: int) -> Array:
        return np.where(self._trying(), -self.tried, self.Q)

    def choose(self, t: int) -> Arms:
        if self.kept.min() > UNDECIDED:
            return self.kept
        return np.where(self.kept == UNDECIDED, self.argmax(self.scores(t)), self.kept)

    def on_pull(self, t: int, arm: Arms) -> None:
        A = self.cells(arm)
        self.tried.ravel()[A] += 1
        if self.kept.min() == UNDECIDED and not (trying := self._trying()).all():
            commits = (self.kept == UNDECIDED) & ~trying & (self.Q.take(A) == self.Q.max(0))
            self.kept = np.where(commits, arm, self.kept)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        A = self.cells(arm)
        on_trial = self.N.take(A) < self.pulls
        self.values.learn(A[on_trial], reward[on_trial])

    def _trying(self) -> Array:
        """Until every trial's reward is in."""
        trying: Array = np.minimum.reduce(self.N) < self.pulls
        return trying

    def why(self, t: int, arm: int) -> str:
        if self._trying()[0]:
            had = format_number(self.tried[arm, 0])
            return f"Explored: arm {arm + 1} has had {had} of its {self.pulls} trials."
        mean = format_number(self.Q[arm, 0])
        return f"Exploited: the trials are over, and no arm beat arm {arm + 1}'s mean of {mean}."

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        if before.N[arm, 0] == self.pulls:
            return "No update: this arm's trials are over."
        return super().update(before, t, arm, reward)
