"""What an environment declares about itself, and what it shows before a pull."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bandit_tui.core.arrays import Arms, Array, Precision


@dataclass(frozen=True)
class Task:
    """All that an agent is told. It describes the arms as a population, never which is best."""

    arms: int
    steps: int
    mean: float
    """The mean of the true values."""
    spread: float
    """Their standard deviation, with what drift adds over the run."""
    noise: float
    """The standard deviation of a typical arm's rewards."""
    bounds: tuple[float, float] | None = None
    """The lowest and the highest reward, if there are such."""
    two_valued: bool = False
    """Every reward is one of the bounds: a loss or a win."""
    contexts: int = 1
    dtype: Precision = np.float64
    prior: tuple[float, float] | None = None
    """The mean and sd of what the true values are drawn from. Without them, priors are flat."""
    noises: tuple[float, ...] = ()
    """Each arm's own noise, where they differ."""
    features: int = 0
    """The length of the vector shown before each pull, if there is one."""

    @property
    def payouts(self) -> tuple[float, float]:
        """The rewards for a loss and a win; otherwise 0 and 1, which rescale nothing."""
        return self.bounds if self.two_valued and self.bounds else (0.0, 1.0)


class Observation(NamedTuple):
    """What each run shows before a pull."""

    context: Arms | None = None
    features: Array | None = None
    """Shaped (features, runs)."""


NOTHING = Observation()
