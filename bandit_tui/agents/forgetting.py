"""Agents that let old rewards go, for problems that change."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from bandit_tui.agents.action_values import ActionValues
from bandit_tui.agents.base import Agent
from bandit_tui.agents.thompson import Thompson
from bandit_tui.agents.ucb import Optimist, confidence, upper_bound
from bandit_tui.core.arrays import Arms, Array, total
from bandit_tui.core.task import Task
from bandit_tui.core.wording import format_number
from bandit_tui.notation.parameters import Number, Whole


class Window(ActionValues):
    """Sample averages over the last so many pulls."""

    _given = ("_agent",)

    def __init__(self, agent: Agent, length: int) -> None:
        super().__init__(agent)
        self._agent, self.length = agent, length
        self.total, self.pulls = np.zeros(self.Q.shape), np.zeros(agent.runs, np.intp)
        # One flat ring for all contexts, so that no step copies it. It grows as it fills.
        self._row = agent.runs * (agent.task.contexts if agent.cue else 1)
        self.past_cells, self.past_rewards = np.zeros(0, np.uint32), np.zeros(0, self.Q.dtype)

    def learn(self, A: Arms, R: Array) -> None:
        slot = self._next_slots()
        self._count(self.past_cells[slot], self.past_rewards[slot], self.pulls >= self.length, -1)
        self._count(A, R, slice(None), 1)
        self.past_cells[slot], self.past_rewards[slot] = A, R
        self.pulls += 1

    def _next_slots(self) -> Arms:
        agent, rows = self._agent, self.pulls % self.length
        if (needed := int(rows.max()) + 1) * self._row > len(self.past_cells):
            more = 0, min(2 * needed, self.length) * self._row - len(self.past_cells)
            self.past_cells = np.pad(self.past_cells, more)
            self.past_rewards = np.pad(self.past_rewards, more)
        slots: Arms = rows * self._row + agent.context * agent.runs + agent.run
        return slots

    def _count(self, A: Arms, R: Array, runs: Array | slice, sign: int) -> None:
        A, R, task = A[runs].astype(np.intp), R[runs], self._agent.task
        Q, N, totals = self.Q.ravel(), self.N.ravel(), self.total.ravel()
        loss, win = task.payouts
        amount = loss < R if task.two_valued else R  # Counting wins keeps equal records tied.
        N[A] = n = N[A] + sign
        totals[A] = summed = (totals[A] + sign * amount) * (n > 0)
        Q[A] = loss + (win - loss) * (summed / np.maximum(n, 1))

    def update(self, before: Self, arm: int, reward: float) -> str:
        q, n = self.Q[arm, 0], self.N[arm, 0]
        return (
            f"Q({arm + 1}) ← {format_number(q * n)} / {format_number(n)} = {format_number(q)}, "
            f"its mean within the last {self.length} pulls."
        )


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


def remembered(N: Array) -> Array:
    """ΣN, which stands for t. Rounding must not take it below 1, nor its logarithm below 0."""
    pulls: Array = np.maximum(total(N), 1)
    return pulls


class SlidingUCB(Optimist):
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
    c = confidence()

    @classmethod
    def numbers_kept(cls, values: Mapping[str, Any], task: Task) -> int:
        longest = min(int(values["window"]), 3 * task.steps // task.contexts + 30)
        return super().numbers_kept(values, task) + 2 * longest * task.contexts

    def start(self) -> None:
        self.values = Window(self, self.window)

    def bound(self, t: int) -> Array:
        return upper_bound(self.Q, self.N, remembered(self.N), self.c)


class DiscountedUCB(Optimist):
    """UCB whose counts and sums fade at every pull."""

    name, title = "discounted_ucb", "discounted UCB"
    source = "Kocsis and Szepesvári 2006; Garivier and Moulines 2011"

    discount = _discount()
    c = confidence()

    def bound(self, t: int) -> Array:
        return upper_bound(self.Q, self.N, remembered(self.N), self.c)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        self.values.fade(self.discount)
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
