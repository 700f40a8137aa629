"""The curves that are recorded only if they are asked for. A new one is a function here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from bandit_tui.core.arrays import Arms, Array
from bandit_tui.loop.bandit import BEST, Bandit


class Pulled(Protocol):
    """A step, once its arms are pulled. Arrays here end in (settings, runs)."""

    bandit: Bandit

    def estimates(self, untried: float) -> Array:
        """The agent's own, or else its sample means, with `untried` for an arm without one."""


@dataclass(frozen=True)
class Curve:
    read: Callable[[Pulled, Arms], Array]
    per_arm: bool = False
    of_beliefs: bool = False
    """It reads the estimates, and where a point stands for many steps, only at the last."""


def step_regret(step: Pulled, arm: Arms) -> Array:
    lost: Array = step.bandit.summary[BEST] - step.bandit.pulled_value.reshape(arm.shape)
    return lost


def estimated_best(step: Pulled, arm: Arms) -> Array:
    estimates, bandit = step.estimates(untried=-np.inf), step.bandit
    favoured, best = estimates == estimates.max(0), bandit.values == bandit.summary[BEST]
    right, tied = (x.sum(0, np.uint16) for x in (favoured & best[:, None], favoured))
    share: Array = right / np.maximum(tied, 1)
    return share


def arms(step: Pulled, arm: Arms) -> Array:
    numbers = np.arange(len(step.bandit.values), dtype=arm.dtype)[:, None, None]
    return step.bandit.in_order(numbers == arm).astype(np.float32)


def estimates(step: Pulled, arm: Arms) -> Array:
    return step.bandit.in_order(step.estimates(untried=0))


OPTIONAL_CURVES = {
    "step_regret": Curve(step_regret),
    "estimated_best": Curve(estimated_best, of_beliefs=True),
    "arms": Curve(arms, per_arm=True),
    "estimates": Curve(estimates, per_arm=True, of_beliefs=True),
}
PER_ARM = tuple(name for name, curve in OPTIONAL_CURVES.items() if curve.per_arm)
