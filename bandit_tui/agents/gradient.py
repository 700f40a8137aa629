"""The gradient bandit (section 2.8): H ← H + α (R − baseline) (pulled − π)."""

from typing import Self

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.core.arrays import ONE, Arms, Array, put, running_sum
from bandit_tui.core.wording import format_number, term
from bandit_tui.notation.parameters import Schedule, Switch

HUGE = 1e18


class Gradient(Agent):
    """Learns preferences, and pulls by their soft-max."""

    name = "gradient"
    source = "Sutton and Barto 2018, section 2.8"
    side_by_side = ("alpha",)

    alpha = Schedule(
        0.1,
        "Step size: how far one reward moves the preferences.",
        symbol="α",
        above=0,
        ladder=(0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1, 2, 4),
        study="doubling(1/32, 4)",
    )
    baseline = Switch(True, "Judge each reward against the mean reward so far.")

    def start(self) -> None:
        self.H = self.per_arm()
        self.pulls = self.per_run()
        self.mean_reward = self.per_run()
        self._exponentiate()

    def choose(self, t: int) -> Arms:
        return self._batch.pick(self.edges)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        if self.baseline:  # It includes this reward, as in the book's figures.
            self.pulls += ONE
            self.mean_reward += (reward - self.mean_reward) / self.pulls
        push = self.alpha(t) * (reward - self.mean_reward)
        self.weights *= push / self.edges[-1]  # Now push × π.
        self.H -= self.weights
        cell = self.cells(arm)
        put(self.H, cell, self.H.take(cell) + push)
        self._exponentiate()

    def _exponentiate(self) -> None:
        """Keeps the soft-max as weights e^H and their running sums: π is their ratio."""
        self.weights = np.exp(self.H)
        self.edges = running_sum(self.weights)
        # Preferences sum to 0, so they seldom need shifting to keep e^H in range.
        total = self.edges[-1]
        if total[total.argmax()] > HUGE or total[total.argmin()] < 1 / HUGE:
            extreme = (total > HUGE) | (total < 1 / HUGE)
            self.weights = np.exp(self.H - self.H.max(0) * extreme)
            self.edges = running_sum(self.weights)

    def policy(self) -> Array:
        chances: Array = self.weights / self.edges[-1]
        return chances

    def numbers(self, t: int) -> dict[str, Array]:
        return {"H": self.H, "π": self.policy()}

    def why(self, t: int, arm: int) -> str:
        return f"{drawn(self.policy(), arm)} Its preference H is {format_number(self.H[arm, 0])}."

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        advantage = f"({format_number(reward)} − {term(self.mean_reward[0])})"
        return (
            f"H({arm + 1}) ← {format_number(before.H[arm, 0])} + "
            f"{format_number(self.alpha(t))} × {advantage}"
            f" × (1 − {format_number(before.policy()[arm, 0])}) = {format_number(self.H[arm, 0])}."
            " The other arms move the opposite way, each by its π."
        )


def drawn(policy: Array, arm: int) -> str:
    """Explains a choice that was sampled from these probabilities."""
    chances, favourite = policy[:, 0], int(policy.argmax())
    text = f"arm {arm + 1} was drawn, with probability {chances[arm]:.1%}"
    if chances.min() == chances.max():
        return f"A tie: {text}, the same as every arm."
    if chances[arm] == chances.max():
        return f"Exploited: {text}, the highest."
    return f"Explored: {text}; the favourite, arm {favourite + 1}, had {chances.max():.1%}."
