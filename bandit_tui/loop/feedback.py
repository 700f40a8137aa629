"""Rewards that arrive late."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bandit_tui.core.arrays import Array


class Feedback:
    """Holds each step's arrays until they are due, in rings as long as the longest wait."""

    def __init__(self, batch: int, delay: int, steps: int, fields: int) -> None:
        self.batch, self.delay, self.length = batch, delay, min(batch + delay, steps)
        self.learnt = 0
        self.rings: list[Array | None] = [None] * fields

    def hold(self, t: int, *fields: Array | None) -> None:
        for at, field in enumerate(fields):
            if field is not None:
                ring = self.rings[at]
                if ring is None:
                    ring = self.rings[at] = np.empty((self.length, *field.shape), field.dtype)
                ring[t % self.length] = field

    def due(self, t: int) -> Iterator[tuple[int, list[Any]]]:
        """What is learnt before choosing at step t: each step s with s + delay < t, in order."""
        while (t - 1) % self.batch == 0 and self.learnt + 1 + self.delay < t:
            s = self.learnt = self.learnt + 1
            yield s, [None if ring is None else ring[s % self.length] for ring in self.rings]
