"""Action-value estimates (sections 2.2 and 2.4 to 2.6): each arm's Q, and N, its pulls."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.agents.index import IndexAgent
from bandit_tui.core.arrays import ONE, Arms, Array
from bandit_tui.core.task import Task
from bandit_tui.core.wording import format_number, term
from bandit_tui.errors import InputError
from bandit_tui.notation.formula import Formula
from bandit_tui.notation.parameters import Number, PullSchedule, Switch

ONE_OVER_N = PullSchedule("1/n").default


def step_towards(Q: Array, R: Array, alpha: Any) -> Array:
    """Equation 2.5; with α = 1/n, equation 2.3."""
    new: Array = Q + alpha * (R - Q)
    return new


def one_over(n: Array) -> Array:
    """The step size that averages all rewards."""
    size: Array = ONE / n
    return size


class ActionValues:
    """Estimates that move towards each reward."""

    def __init__(
        self, agent: Agent, initial: float = 0, alpha: Callable[[Array], Any] = one_over
    ) -> None:
        self.Q, self.N, self.alpha = agent.per_arm(initial), agent.per_arm(), alpha
        plain = self.Q.dtype == np.float32 or (alpha is one_over and not np.any(initial))
        self.step = step_towards if plain else _step_exactly

    def learn(self, A: Arms, R: Array) -> None:
        """The box in section 2.4. A indexes the pulled arms."""
        Q, N = self.Q.ravel(), self.N.ravel()
        N[A] = n = N[A] + ONE
        Q[A] = self.step(Q[A], R, self.alpha(n))

    def fade(self, discount: float) -> None:
        """Makes every record count for less, which leaves its mean as it is."""
        self.N *= discount

    def step_size(self, arm: int) -> str:
        n = self.N[arm, :1]
        size = np.ravel(self.alpha(n))[0]
        return f"1/{format_number(n[0])}" if self.alpha is one_over else format_number(size)

    def update(self, before: Self, arm: int, reward: float) -> str:
        old, new = before.Q[arm, 0], format_number(self.Q[arm, 0])
        move = f"{self.step_size(arm)} × ({format_number(reward)} − {term(old)})"
        return f"Q({arm + 1}) ← {format_number(old)} + {move} = {new}"


def _step_exactly(Q: Array, R: Array, alpha: Any) -> Array:
    """A step of 1 replaces Q outright, or a huge Q₁ would round the reward away."""
    return np.where(alpha == 1, R, step_towards(Q, R, alpha))


class Unbiased(ActionValues):
    """A constant step size that leaves no trace of Q₁ (Exercise 2.7)."""

    def __init__(self, agent: Agent, initial: float, alpha: Callable[[Array], Any]) -> None:
        super().__init__(agent, initial, alpha)
        self.trace = agent.per_arm()

    def learn(self, A: Arms, R: Array) -> None:
        """Equations 2.8 and 2.9."""
        Q, N, trace = self.Q.ravel(), self.N.ravel(), self.trace.ravel()
        N[A] += ONE
        alpha = self.alpha(N[A])
        trace[A] += alpha * (1 - trace[A])
        Q[A] = self.step(Q[A], R, alpha / trace[A])

    def step_size(self, arm: int) -> str:
        return f"{super().step_size(arm)}/{format_number(self.trace[arm, 0])}"


class ExactAverages(ActionValues):
    """Sample averages from totals (equation 2.1), so that equal records tie exactly.

    Step by step, the same rewards in another order would round to another Q.
    """

    def __init__(self, agent: Agent, initial: float = 0) -> None:
        super().__init__(agent, initial)
        self.total = agent.per_arm()
        self.loss, self.win = agent.task.payouts

    def learn(self, A: Arms, R: Array) -> None:
        Q, N, totals = self.Q.ravel(), self.N.ravel(), self.total.ravel()
        N[A] = n = N[A] + ONE
        if (self.loss, self.win) == (0, 1):
            totals[A] = total = totals[A] + R
            Q[A] = total / n
        else:
            totals[A] = wins = totals[A] + (self.loss < R)
            Q[A] = self.loss + (self.win - self.loss) * (wins / n)

    def fade(self, discount: float) -> None:
        self.N *= discount
        self.total *= discount


def sample_averages(agent: Agent, initial: float = 0) -> ActionValues:
    """Exact ones where rewards are bounded, and so likely to repeat."""
    return (ActionValues if agent.task.bounds is None else ExactAverages)(agent, initial)


def action_values(agent: Agent, initial: float, alpha: Any, unbiased: bool) -> ActionValues:
    """The estimator that these parameters ask for."""
    if alpha == ONE_OVER_N:
        return sample_averages(agent, initial)
    return (Unbiased if unbiased else ActionValues)(agent, initial, alpha)


def value_parameters() -> tuple[Number, PullSchedule, Switch]:
    initial = Number(
        0,
        "The estimate before any pull. A high one makes every arm worth a try.",
        symbol="Q₁",
        ladder=(-5, -2, -1, 0, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 50, 100),
        study="doubling(1/4, 4)",
        per_arm=True,
    )
    alpha = PullSchedule(
        "1/n",
        "Step size: 1/n averages all rewards, a constant favours recent ones.",
        symbol="α",
        above=0,
        high=1,
        ladder=(0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1),
        study="doubling(1/64, 1)",
    )
    unbiased = Switch(False, "Free a constant step size from the pull of Q₁ (Exercise 2.7).")
    return initial, alpha, unbiased


class ValueAgent(IndexAgent):
    """An agent that has action values: sample averages, unless its `start` makes others."""

    score_name = "estimate"

    @classmethod
    def check(cls, values: Mapping[str, Any], task: Task) -> None:
        if values.get("unbiased") and isinstance(values.get("alpha"), Formula):
            raise InputError("unbiased needs a constant alpha. Set one, such as alpha=0.1.")

    def start(self) -> None:
        self.values = sample_averages(self)

    @property
    def Q(self) -> Array:
        return self.values.Q

    @Q.setter
    def Q(self, estimates: Array) -> None:
        self.values.Q[...] = estimates

    @property
    def N(self) -> Array:
        return self.values.N

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        self.values.learn(self.cells(arm), reward)

    def scores(self, t: int) -> Array:
        return self.Q

    def estimates(self) -> Array:
        return self.Q

    def numbers(self, t: int) -> dict[str, Array]:
        return {"N": self.N, "Q": self.Q}

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        return self.values.update(before.values, arm, reward)
