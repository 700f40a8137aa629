"""The gradient bandit (section 2.8)."""

from typing import Self

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.core.arrays import ONE, Arms, Array, exp_in_range, total
from bandit_tui.core.wording import format_number, term
from bandit_tui.notation.parameters import Schedule, Switch


def softmax(H: Array) -> Array:
    """Equation 2.11."""
    weights = exp_in_range(H)
    weights *= ONE / total(weights)
    return weights


def ascend(H: Array, pi: Array, A: Arms, step: Array) -> None:
    """Equation 2.12, where step = α (R − R̄). A indexes the pulled arms."""
    H -= step * pi
    np.add.at(H.ravel(), A, step)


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
        self.pi = softmax(self.H)
        self.n, self.mean_reward = self.per_run(), self.per_run()

    def choose(self, t: int) -> Arms:
        return self.sample(self.pi)

    def on_pull(self, t: int, arm: Arms) -> Array:
        return self.pi  # A late reward is judged by the π that chose its arm.

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        if self.baseline:  # It includes this reward, as in the book's figures.
            self.n += ONE
            self.mean_reward += (reward - self.mean_reward) / self.n
        ascend(self.H, self.at_pull, self.cells(arm), self.alpha(t) * (reward - self.mean_reward))
        self.pi = softmax(self.H)

    def numbers(self, t: int) -> dict[str, Array]:
        return {"H": self.H, "π": self.pi}

    def why(self, t: int, arm: int) -> str:
        return f"{drawn(self.pi, arm)} Its preference H is {format_number(self.H[arm, 0])}."

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        advantage = f"({format_number(reward)} − {term(self.mean_reward[0])})"
        return (
            f"H({arm + 1}) ← {format_number(before.H[arm, 0])} + "
            f"{format_number(self.alpha(t))} × {advantage}"
            f" × (1 − {format_number(self.at_pull[arm, 0])}) = {format_number(self.H[arm, 0])}."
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
