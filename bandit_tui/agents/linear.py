"""Agents that see features, and keep a ridge regression for each arm."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from bandit_tui.agents.base import Agent, own_noise
from bandit_tui.agents.index import IndexAgent
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.task import Task
from bandit_tui.core.wording import format_number
from bandit_tui.errors import InputError
from bandit_tui.notation.parameters import Number

MOST_ENTRIES = 1_000_000


class Regressions:
    """For each arm, θ̂ = A⁻¹ Σ R x, where A = ridge·I + Σ x xᵀ."""

    def __init__(self, agent: Agent, features: int, ridge: float) -> None:
        self.theta = np.zeros((features, agent.arms, agent.runs))
        self.inverse = np.eye(features)[..., None, None] / ridge + np.zeros_like(self.theta)

    def predict(self, x: Array) -> Array:
        """θ̂·x"""
        mean: Array = np.einsum("iar,ir->ar", self.theta, x)
        return mean

    def width(self, x: Array) -> Array:
        """√(xᵀ A⁻¹ x)"""
        variance = np.einsum("ijar,ijr->ar", self.inverse, x[:, None] * x)
        width: Array = np.sqrt(np.maximum(variance, 0))
        return width

    def learn(self, A: Arms, x: Array, R: Array) -> None:
        """Recursive least squares, by the Sherman-Morrison formula. A indexes the pulled arms."""
        thetas, inverses = self.theta.reshape(len(x), -1), self.inverse.reshape(len(x), len(x), -1)
        theta, inverse = thetas.take(A, axis=-1), inverses.take(A, axis=-1)
        lean = np.einsum("ijr,jr->ir", inverse, x)
        gain = lean / (1 + np.einsum("ir,ir->r", x, lean))
        thetas[:, A] = theta + gain * (R - np.einsum("ir,ir->r", theta, x))
        inverses[:, :, A] = inverse - gain[:, None] * lean


class LinearAgent(IndexAgent):
    """An agent that has regressions."""

    pools_contexts = True

    ridge = Number(
        1,
        "How firmly the weights are held near 0 before any pull.",
        symbol="λ",
        low=1e-6,
        study="doubling(1/16, 16)",
    )

    @classmethod
    def check(cls, values: Mapping[str, Any], task: Task) -> None:
        if values["cue"] and task.arms * (task.features or task.contexts) ** 2 > MOST_ENTRIES:
            raise InputError(f"arms × features² may be {MOST_ENTRIES:,} at most. Lower one.")

    @classmethod
    def numbers_kept(cls, values: Mapping[str, Any], task: Task) -> int:
        return (task.arms + 3) * (task.features or task.contexts) ** 2

    def start(self) -> None:
        features = (self.task.features or self.task.contexts) if self.cue else 1
        self.model = Regressions(self, features, self.ridge)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        self.model.learn(self.cells(arm), self.features, reward)

    def estimates(self) -> Array:
        return self.model.predict(self.features)

    def numbers(self, t: int) -> dict[str, Array]:
        columns = {"θ·x": self.estimates(), "width": self.model.width(self.features)}
        return columns | {self.score_name.split()[-1]: self.scores(t)}

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        old, new = (agent.model.predict(self.features)[arm, 0] for agent in (before, self))
        return (
            f"Arm {arm + 1}'s regression takes in {format_number(reward)}: for these features, "
            f"its θ·x goes from {format_number(old)} to {format_number(new)}."
        )


class LinUCB(LinearAgent):
    """UCB on a regression of each arm's rewards on the features."""

    name, title = "linucb", "LinUCB"
    source = "Li, Chu, Langford and Schapire 2010"
    score_name = "upper bound"

    c = Number(
        1,
        "How much to favour arms that it is unsure of.",
        symbol="c",
        low=0,
        study="doubling(1/8, 4)",
    )

    def scores(self, t: int) -> Array:
        x = self.features
        return self.model.predict(x) + self.c * self.model.width(x)

    def reach(self, t: int) -> tuple[Array, Array]:
        return self.estimates(), self.scores(t)


class LinearThompson(LinearAgent):
    """Thompson sampling on the same regressions."""

    name, title = "linear_thompson", "linear Thompson"
    source = "Agrawal and Goyal 2013"
    score_name = "sample"

    def scores(self, t: int) -> Array:
        x = self.features
        draw: Array = self.model.predict(x) + own_noise(self) * self.model.width(x) * self.normal()
        return draw

    def reach(self, t: int) -> tuple[Array, Array]:
        mean, reach = self.estimates(), 1.96 * own_noise(self) * self.model.width(self.features)
        return mean - reach, mean + reach
