"""Agents that let old rewards go, for problems that change."""

from typing import Self

import numpy as np

from bandit_tui.agents.thompson import Thompson
from bandit_tui.agents.ucb import Optimist, confidence
from bandit_tui.core.arrays import Arms, Array, put
from bandit_tui.core.wording import format_number
from bandit_tui.notation.parameters import Number, Whole


def _discount() -> Number:
    return Number(
        0.99,
        "The share of every arm's record that is kept at each pull.",
        symbol="γ",
        above=0,
        high=1,
        ladder=(0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999, 1),
        study="[0.9, 0.95, 0.98, 0.99, 0.995, 0.999]",
    )


class ForgetfulUCB(Optimist):
    """UCB on what is still remembered, with ln ΣN for ln t."""

    c = confidence()

    def bonus(self, t: int) -> Array:
        # Exactly 1 after one pull: rounding must not take the logarithm below 0.
        remembered = np.maximum(self.N.sum(0), 1)
        bonus: Array = self.c * np.sqrt(np.log(remembered)) / np.sqrt(self.N)
        return bonus


class SlidingUCB(ForgetfulUCB):
    """UCB on the most recent pulls alone."""

    name, title = "sliding_ucb", "sliding UCB"
    source = "Garivier and Moulines 2011"

    window = Whole(
        200,
        "How many pulls it remembers.",
        symbol="w",
        low=1,
        high=10_000,
        study="doubling(25, 800)",
    )

    def start(self) -> None:
        self.Q, self.N = self.per_arm(), self.per_arm()
        self.total = np.zeros(self.Q.shape)
        self.pulls = np.zeros(self.runs, np.intp)
        ring = min(self.window, self.task.steps), self.runs
        self.past_arms, self.past_rewards = np.zeros(ring, np.uint16), np.zeros(ring, self.Q.dtype)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        slot = self.cells(self.pulls % len(self.past_arms))
        leaving = self.cells(self.past_arms.take(slot))
        self._count(leaving, self.past_rewards.take(slot), -1.0 * (self.pulls >= self.window))
        self._count(self.cells(arm), reward, 1)
        put(self.past_arms, slot, arm)
        put(self.past_rewards, slot, reward)
        self.pulls += 1

    def _count(self, cell: Arms, reward: Array, weight: Array | int) -> None:
        # Counting wins, not adding rewards, keeps equal records exactly tied.
        loss, win = self.task.payouts
        amount = reward > loss if self.task.two_valued else reward
        n = self.N.take(cell) + weight
        total = (self.total.take(cell) + weight * amount) * (n > 0)
        put(self.N, cell, n)
        put(self.total, cell, total)
        put(self.Q, cell, loss + (win - loss) * (total / np.maximum(n, 1)))

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        total = format_number(self.Q[arm, 0] * self.N[arm, 0])
        return (
            f"Q({arm + 1}) ← {total} / {format_number(self.N[arm, 0])} = "
            f"{format_number(self.Q[arm, 0])}, "
            f"its mean within the last {self.window} pulls."
        )


class DiscountedUCB(ForgetfulUCB):
    """UCB whose counts and sums fade at every pull."""

    name, title = "discounted_ucb", "discounted UCB"
    source = "Kocsis and Szepesvári 2006; Garivier and Moulines 2011"

    discount = _discount()

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        self.N *= self.discount  # Discounting the sums as well leaves every mean as it is.
        if self.keeps_totals:
            self.total *= self.discount
        super().learn(t, arm, reward)


class DiscountedThompson(Thompson):
    """Thompson sampling whose evidence fades."""

    name, title = "discounted_thompson", "discounted Thompson"
    source = "Raj and Kalyani 2017"
    side_by_side = ()

    discount = _discount()

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        self.posterior.forget(self.discount)
        super().learn(t, arm, reward)

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        return (
            f"Every record fades by {format_number(self.discount, 3)}, and with this reward arm "
            f"{arm + 1}'s {before.posterior.describe(arm)} becomes {self.posterior.describe(arm)}."
        )
