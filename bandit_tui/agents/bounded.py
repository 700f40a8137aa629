"""Upper confidence bounds that take their scale from the rewards: KL-UCB, UCB-Tuned and MOSS."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from bandit_tui.agents.base import own_noise
from bandit_tui.agents.ucb import Optimist
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.task import Task
from bandit_tui.errors import InputError

NEWTON_STEPS = 3


def require_bounds(task: Task, instead: str) -> None:
    if task.bounds is None:
        raise InputError(
            f"It needs bounded rewards, and Gaussian ones are not. Use bernoulli, or try {instead}."
        )


def span(task: Task) -> float:
    """The distance between the lowest and highest reward."""
    low, high = task.bounds or (0, 1)
    return (high - low) or 1


def to_unit(rewards: Array, task: Task) -> Array:
    """Bounded rewards mapped to [0, 1]."""
    low, high = task.bounds or (0, 1)
    return rewards if (low, high) == (0, 1) else np.clip((rewards - low) / span(task), 0, 1)


def kl_upper_bound(p: Array, limit: Array) -> Array:
    """The largest q with KL(p, q) ≤ limit, for Bernoulli distributions.

    Newton's method in y = −ln(1 − q), where KL is convex, from a start that is above the root.
    """
    tiny = np.finfo(p.dtype).eps
    win, loss = np.maximum(p, tiny**2), np.maximum(1 - p, tiny**2)
    target = limit - win * np.log(win) - loss * np.log(loss)
    slack = limit * loss
    above = win + slack + np.sqrt(slack * (slack + 2 * win))
    y = np.minimum(-np.log(np.maximum(1 - above, tiny**2)), target / loss)
    for _ in range(NEWTON_STEPS):
        q = 1 - np.exp(-y)
        y -= (loss * y - win * np.log(q) - target) * q / np.maximum(q - win, tiny)
    bound: Array = np.where(p < 1, np.maximum(1 - np.exp(-y), p), 1)
    return bound


class KLUCB(Optimist):
    """UCB by the largest q with N·KL(Q, q) ≤ ln t."""

    name, title = "kl_ucb", "KL-UCB"
    source = "Garivier and Cappé 2011"

    def bound(self, t: int) -> Array:
        limit = math.log(t) / self.N
        if self.task.bounds is None:
            gaussian: Array = self.Q + own_noise(self) * np.sqrt(2 * limit)
            return gaussian
        bound = kl_upper_bound(to_unit(self.Q, self.task), limit)
        return np.where(self.N > 0, self.task.bounds[0] + span(self.task) * bound, np.inf)


class UCBTuned(Optimist):
    """UCB with a smaller bonus for steady arms."""

    name, title = "ucb_tuned", "UCB-Tuned"
    source = "Auer, Cesa-Bianchi and Fischer 2002, section 4"

    @classmethod
    def check(cls, values: Mapping[str, Any], task: Task) -> None:
        require_bounds(task, instead="ucb or kl_ucb")

    def start(self) -> None:
        super().start()
        self.squares = self.per_arm()

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        super().learn(t, arm, reward)
        self.squares.ravel()[self.cells(arm)] += to_unit(reward, self.task) ** 2

    def bound(self, t: int) -> Array:
        variance = self.squares / self.N - to_unit(self.Q, self.task) ** 2
        limit = math.log(t) / self.N
        bonus: Array = np.sqrt(limit * np.clip(variance + np.sqrt(2 * limit), 0, 1 / 4))
        return self.Q + span(self.task) * bonus


class MOSS(Optimist):
    """UCB with no bonus once an arm has had its share."""

    name, title = "moss", "MOSS"
    source = "Audibert and Bubeck 2009"

    def bound(self, t: int) -> Array:
        scale = 2 * own_noise(self) if self.task.bounds is None else span(self.task)
        share = self.task.steps / self.arms
        bonus: Array = scale * np.sqrt(np.maximum(np.log(share / self.N), 0) / self.N)
        return self.Q + bonus
