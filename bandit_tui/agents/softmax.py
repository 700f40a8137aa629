"""Agents that sample arms by exponential weights: soft-max over estimates, and Exp3."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from bandit_tui.agents.action_values import ValueAgent, action_values, value_parameters
from bandit_tui.agents.base import Agent
from bandit_tui.agents.bounded import require_bounds, to_unit
from bandit_tui.agents.gradient import drawn, softmax
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.task import Task
from bandit_tui.core.wording import format_number
from bandit_tui.notation.parameters import Number, Schedule


class Softmax(ValueAgent):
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
    initial, alpha, unbiased = value_parameters()

    def start(self) -> None:
        self.values = action_values(self, self.initial, self.alpha, self.unbiased)

    def policy(self, t: int) -> Array:
        return softmax((self.Q - self.Q.max(0)) / self.temperature(t))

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

    def on_pull(self, t: int, arm: Arms) -> Array:
        return self.policy.take(self.cells(arm))

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        estimate = to_unit(reward, self.task) / self.at_pull
        self.log_weights.ravel()[self.cells(arm)] += self.gamma * estimate / self.arms
        self.policy = (1 - self.gamma) * softmax(self.log_weights) + self.gamma / self.arms

    def numbers(self, t: int) -> dict[str, Array]:
        return {"ln w": self.log_weights, "π": self.policy}

    def why(self, t: int, arm: int) -> str:
        return drawn(self.policy, arm)

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        unit = format_number(float(to_unit(np.array(reward), self.task)))
        gain = f"{format_number(self.gamma)} × {unit} / "
        f"({format_number(self.at_pull[0])} × {self.arms})"
        old, new = before.log_weights[arm, 0], self.log_weights[arm, 0]
        return f"ln w({arm + 1}) ← {format_number(old)} + {gain} = {format_number(new)}"
