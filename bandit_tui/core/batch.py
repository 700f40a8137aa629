"""The array tricks behind an agent's helpers, so that the algorithms can read like the book."""

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Arms, Array, Precision, frozen, running_sum
from bandit_tui.core.draws import Draws, Stream
from bandit_tui.core.task import NOTHING, Observation, Task

UNIFORM, NORMAL, ARM, BITS = range(4)
AT_START, WHEN_LATE = 1000, 2000
"""Slots that keep the draws of `start`, and of a late `learn`, apart from a step's own."""
NO_CHUNK = 0, np.zeros(0)


class Batch:
    """The runs that an agent plays at once, and their share of the random streams.

    Several settings of one agent may lie side by side. Each then gets the same draws, so it plays
    exactly as it would alone.
    """

    def __init__(
        self, task: Task, source: Draws, runs: int, settings: int, dtype: Precision, trusted: bool
    ) -> None:
        """A `trusted` agent is not checked, and gets arms in a byte or two: a trap for users."""
        self.task, self.dtype, self.source, self.trusted = task, dtype, source, trusted
        self.runs, self.settings, self.width = runs, settings, runs * settings
        self.columns = frozen(np.arange(self.width))
        self._count_type = np.min_scalar_type(task.arms)
        self._arm_type = self._count_type if trusted else np.dtype(np.intp)
        numbers = np.arange(task.arms, dtype=self._count_type)
        self._arm_numbers = numbers[:, None].repeat(self.width, axis=1)
        self._offsets = self.columns.astype(np.uint32)  # Half the bytes of an index, to work on.
        self._stride = np.full_like(self._offsets, self.width)
        self._chunks: dict[tuple[int, int], tuple[int, Array]] = {}
        self._pulled: Arms | None = None
        self._cells: Arms = self.columns
        self.begin(1, NOTHING, AT_START)

    def begin(self, t: int, seen: Observation, slot: int = 0) -> None:
        """Turns to a step. The same calls after this give the same draws."""
        self.t, self.seen, self._slot = t, seen, slot

    @property
    def late(self) -> bool:
        """Whether it has turned back to a step whose reward has only now arrived."""
        return self._slot >= WHEN_LATE

    def widened(self, array: Array) -> Array:
        """With a copy of its runs for each setting."""
        return array if self.settings == 1 else np.concatenate([array] * self.settings, axis=-1)

    def draw(self, kind: int) -> Array:
        """Fresh draws: one a run, or for NORMAL one for each arm of each run."""
        self._slot += 1
        first, chunk = self._chunks.get((self._slot, kind), NO_CHUNK)
        if not 0 <= self.t - first < len(chunk):
            first, chunk = self._chunks[self._slot, kind] = self._chunk(kind)
        row: Array = chunk[self.t - first]
        return row

    def _chunk(self, kind: int) -> tuple[int, Array]:
        law = draws.normal if kind == NORMAL else draws.uniform
        shape = (self.task.arms, self.runs) if kind == NORMAL else (self.runs,)
        key = Stream.AGENT, self._slot, kind
        first, chunk = self.source.chunk(key, self.t, law, shape, self.dtype)
        if kind == ARM:
            chunk = (chunk * self.task.arms).astype(self._arm_type)
        return first, self.widened(chunk)

    def bits(self) -> np.random.SFC64:
        """A stream of any length for this step, for samplers that reject and retry."""
        self._slot += 1
        return self.source.bits((Stream.AGENT, self._slot, BITS), self.t)

    def pull(self, arm: Arms) -> Arms:
        """Notes the arms pulled at this step, and returns their `cells`."""
        self._cells = self.cells(arm)
        self._pulled = arm
        return self._cells

    def cells(self, arm: Arms) -> Arms:
        """Where each run's arm lies in a flattened (arms, runs) array."""
        if arm is self._pulled:
            return self._cells
        cells = arm.astype(self._stride.dtype)
        cells *= self._stride
        cells += self._offsets
        return cells.astype(np.intp)

    def argmax(self, scores: Array) -> Arms:
        """Each run's highest-scoring arm, with ties broken uniformly at random."""
        best = np.maximum.reduce(scores)
        if not self.trusted and np.isnan(best).any():
            raise FloatingPointError("a score is NaN")
        highest = scores == best
        arm: Arms = np.maximum.reduce(highest.view(np.uint8) * self._arm_numbers)
        if np.count_nonzero(highest) == self.width:
            self._slot += 1  # Skip the tie-break, so that later draws do not depend on ties.
        else:
            self._break_ties(arm, highest)
        return arm.astype(self._arm_type, copy=False)

    def _break_ties(self, arm: Arms, highest: Array) -> None:
        counts = np.add.reduce(highest.view(np.uint8), dtype=self._count_type)
        tied = (counts != 1).nonzero()[0]
        counts = counts.take(tied)
        if np.count_nonzero(counts) < len(tied):
            raise FloatingPointError("a score is NaN")
        candidates = highest.take(tied, axis=1).T.ravel().nonzero()[0]  # Run after run.
        from_last = (self.draw(UNIFORM).take(tied) * counts).astype(np.intp)
        last = np.add.accumulate(counts, dtype=np.intp) - 1
        arm[tied] = candidates.take(last - from_last) % self.task.arms

    def sample(self, weights: Array) -> Arms:
        """One arm a run, drawn in proportion to its weight."""
        edges = running_sum(weights)
        if not self.trusted and not (
            weights.min() >= 0 and 0 < edges[-1].min() <= edges[-1].max() < np.inf
        ):
            raise FloatingPointError("weights must be finite, not negative, and not all 0")
        passed = (edges <= self.draw(UNIFORM) * edges[-1]).view(np.uint8)
        arm: Arms = np.add.reduce(passed, dtype=self._count_type)
        return arm.astype(self._arm_type, copy=False)
