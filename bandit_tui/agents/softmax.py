"""Agents that sample arms by exponential weights: soft-max over estimates, and Exp3."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from bandit_tui.agents.action_value import ActionValue
from bandit_tui.agents.base import Agent
from bandit_tui.agents.bounded import require_bounds, to_unit
from bandit_tui.agents.gradient import drawn
from bandit_tui.core.arrays import Arms, Array, put, running_sum
from bandit_tui.core.task import Task
from bandit_tui.core.wording import format_number
from bandit_tui.notation.parameters import Number, Schedule


def softmax(preferences: Array, temperature: float = 1.0) -> Array:
    weights = np.exp((preferences - preferences.max(0)) / temperature)
    # Not `sum`, whose order of addition changes with the number of runs side by side.
    chances: Array = weights / running_sum(weights)[-1]
    return chances


class Softmax(ActionValue):
    """Pulls arms in proportion to exp(Q / temperature)."""

    name, title = "softmax", "soft-max"
    source = "Sutton and Barto 1998, section 2.3"
    side_by_side = ("temperature", "initial", "alpha")

    temperature = Schedule(
        0.2,
        "In reward units: near 0 it is greedy, and high it is random.",
        symbol="τ",
        above=0,
        study="doubling(1/32, 2)",
    )

    def policy(self, t: int) -> Array:
        return softmax(self.Q, self.temperature(t))

    def choose(self, t: int) -> Arms:
        return self.sample(self.policy(t))

    def numbers(self, t: int) -> dict[str, Array]:
        return super().numbers(t) | {"π": self.policy(t)}

    def why(self, t: int, arm: int) -> str:
        return f"{drawn(self.policy(t), arm)} Its estimate Q is {format_number(self.Q[arm, 0])}."


class Exp3(Agent):
    """Exponential weights, for any bounded rewards."""

    name, title = "exp3", "Exp3"
    source = "Auer, Cesa-Bianchi, Freund and Schapire 2002"

    gamma = Number(
        0.1,
        "The share of pulls spread evenly; also how fast the weights move.",
        symbol="γ",
        above=0,
        high=1,
        study="doubling(1/64, 1)",
    )

    @classmethod
    def check(cls, values: Mapping[str, Any], task: Task) -> None:
        require_bounds(task, instead="gradient or softmax")

    def start(self) -> None:
        self.log_weights = self.per_arm()
        self.policy = self.per_arm(1 / self.arms)

    def choose(self, t: int) -> Arms:
        return self.sample(self.policy)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        cell = self.cells(arm)
        gain = self.gamma * to_unit(reward, self.task) / (self.policy.take(cell) * self.arms)
        put(self.log_weights, cell, self.log_weights.take(cell) + gain)
        self.policy = (1 - self.gamma) * softmax(self.log_weights) + self.gamma / self.arms

    def numbers(self, t: int) -> dict[str, Array]:
        return {"ln w": self.log_weights, "π": self.policy}

    def why(self, t: int, arm: int) -> str:
        return drawn(self.policy, arm)

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        unit = format_number(float(to_unit(np.array(reward), self.task)))
        gain = f"{format_number(self.gamma)} × {unit} / "
        f"({format_number(before.policy[arm, 0])} × {self.arms})"
        old, new = before.log_weights[arm, 0], self.log_weights[arm, 0]
        return f"ln w({arm + 1}) ← {format_number(old)} + {gain} = {format_number(new)}"
