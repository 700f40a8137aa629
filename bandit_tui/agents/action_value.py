"""Action-value estimates (sections 2.2, 2.4 to 2.6): Q ← Q + α (R − Q)."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from bandit_tui.agents.batch import Batch
from bandit_tui.agents.index import IndexAgent
from bandit_tui.core.arrays import ONE, Arms, Array, put
from bandit_tui.core.task import Task
from bandit_tui.core.wording import format_number, term
from bandit_tui.errors import InputError
from bandit_tui.notation.formula import Formula
from bandit_tui.notation.parameters import Number, PullSchedule, Switch

STEP_SIZES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1)


class SampleAverage(IndexAgent):
    """Keeps Q, each arm's mean reward, and N, its pulls."""

    score_name = "estimate"
    averaging = True

    def start(self) -> None:
        self.Q = self.per_arm()
        self.N = self.per_arm()
        # Where rewards repeat, equal records must tie exactly. Updating Q step by step would round
        # differently for each order of the same rewards, so their total is kept instead.
        self.keeps_totals = self.averaging and self.task.bounds is not None
        if self.keeps_totals:
            self.total = self.per_arm()

    def scores(self, t: int) -> Array:
        return self.Q

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        cell = self.cells(arm)
        n = self.N.take(cell) + ONE
        put(self.N, cell, n)
        put(self.Q, cell, self.revised(cell, n, reward))
        self.pulled(cell, n)

    def revised(self, cell: Arms, n: Array, reward: Array) -> Array:
        """The pulled arms' new estimates."""
        if self.keeps_totals:
            return self._mean_of_total(cell, n, reward)
        q = self.Q.take(cell)
        mean: Array = q + (reward - q) / n
        return mean

    def pulled(self, cell: Arms, n: Array) -> None:
        """A place to cache what depends on an arm's count."""

    def _mean_of_total(self, cell: Arms, n: Array, reward: Array) -> Array:
        loss, win = self.task.payouts
        plain = (loss, win) == (0, 1)
        total = self.total.take(cell) + (reward if plain else reward > loss)
        put(self.total, cell, total)
        mean: Array = total / n if plain else loss + (win - loss) * (total / n)
        return mean

    def estimates(self) -> Array:
        return self.Q

    def numbers(self, t: int) -> dict[str, Array]:
        return {"N": self.N, "Q": self.Q}

    def step_size(self, arm: int) -> str:
        """The step size of an arm's last update."""
        return f"1/{format_number(self.N[arm, 0])}"

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        old, new = before.Q[arm, 0], self.Q[arm, 0]
        error = f"({format_number(reward)} − {term(old)})"
        return (
            f"Q({arm + 1}) ← {format_number(old)} + {self.step_size(arm)} × {error} = "
            f"{format_number(new)}"
        )


class ActionValue(SampleAverage):
    """Estimates with a chosen starting value and step size."""

    initial = Number(
        0,
        "The estimate before any pull. A high one makes every arm worth a try.",
        symbol="Q₁",
        ladder=(-5, -2, -1, 0, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 50, 100),
        study="doubling(1/4, 4)",
    )
    alpha = PullSchedule(
        "1/n",
        "Step size: 1/n averages all rewards, a constant favours recent ones.",
        symbol="α",
        above=0,
        high=1,
        ladder=STEP_SIZES,
        study="doubling(1/64, 1)",
    )
    unbiased = Switch(False, "Free a constant step size from the pull of Q₁ (Exercise 2.7).")

    def __init__(self, values: Mapping[str, Any], batch: Batch) -> None:
        super().__init__(values, batch)
        alpha = values["alpha"]
        self.averaging = isinstance(alpha, Formula) and alpha == ActionValue.alpha.default

    @classmethod
    def check(cls, values: Mapping[str, Any], task: Task) -> None:
        if values["unbiased"] and isinstance(values["alpha"], Formula):
            raise InputError("unbiased needs a constant alpha. Set one, such as alpha=0.1.")

    def start(self) -> None:
        super().start()
        self.Q = self.per_arm(self.initial)
        # A step size of 1 must replace Q outright, or a huge start would round the reward away.
        # Only float64 need care: it is what extreme values are given.
        self.careful = self.Q.dtype == np.float64
        if self.unbiased:
            self.trace = self.per_arm()

    def revised(self, cell: Arms, n: Array, reward: Array) -> Array:
        if self.averaging:
            q = super().revised(cell, n, reward)
            return np.where(n == 1, reward, q) if self.careful else q
        alpha = self.alpha(n)
        if self.unbiased:
            trace = self.trace.take(cell)
            trace += alpha * (1 - trace)
            put(self.trace, cell, trace)
            alpha = alpha / trace
        q = self.Q.take(cell)
        q += alpha * (reward - q)
        return np.where(alpha == 1, reward, q) if self.careful else q

    def step_size(self, arm: int) -> str:
        if self.averaging:
            return super().step_size(arm)
        alpha = format_number(self.alpha(int(self.N[arm, 0])))
        return f"{alpha}/{format_number(self.trace[arm, 0])}" if self.unbiased else alpha
