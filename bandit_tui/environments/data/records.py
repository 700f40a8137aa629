"""Pays recorded rewards whose mean is the true value that a run has drawn."""

import numpy as np

from bandit_tui.core.arrays import Arms, Array

FEWEST_OWN = 10


class Records:
    """An arm pays one of its own records at random. To reach a true value above their mean, it
    pays its high records a little more often, or those of all arms if it has too few; and likewise
    below. Unlike a shift, this pays nothing that was never recorded: no rating of 5.2, and no
    revenue under 0.
    """

    def __init__(self, samples: Array, counts: Array, means: Array, reach: Array | None) -> None:
        """`reach` holds the lowest and highest true values that each arm may need."""
        self._means, self._counts = means, counts
        self._samples, self._starts = samples, np.cumsum(counts) - counts
        self._lent = reach is not None
        if reach is None:
            return
        # For each arm, the low records and then the high ones.
        edges = np.clip(
            [np.minimum(reach[0], means), np.maximum(reach[1], means)], samples.min(), samples.max()
        )
        own = zip(self._starts, counts, edges.T, strict=True)
        tails = np.dstack(
            [_tails(samples, start, count, edge[:, None]) for start, count, edge in own]
        )
        if (thin := tails[1] < FEWEST_OWN).any():
            self._samples = np.concatenate([samples, np.sort(samples)])
            tails = np.where(thin, _tails(self._samples, len(samples), len(samples), edges), tails)
        self._lent_starts, self._lent_counts = tails[:2].astype(np.intp)
        self._lent_means = tails[2]

    def within_reach(self, values: Array) -> Array:
        """Of true values shaped (arms, runs)."""
        return np.clip(values, *self._lent_means[..., None]) if self._lent else values

    def pay(self, value: Array, arm: Arms, luck: Array) -> Array:
        """`luck` is uniform on [0, 1)."""
        if not self._lent:
            return _pick(self._samples, self._starts[arm], self._counts[arm], luck)
        side, share = self._share(value, arm)
        # Low records take the lowest luck and high ones the highest, so that more luck still pays
        # more. What is left of the luck is uniform again, and picks the record.
        below = np.where(side, 0, share)
        rest = (luck - below) / np.maximum(1 - share, 1e-300)
        rewards = _pick(self._samples, self._starts[arm], self._counts[arm], rest)
        borrowed = ((rest < 0) | (rest >= 1) | (share == 1)) & (share > 0)
        lender = side[borrowed], arm[borrowed]
        rest = (luck[borrowed] - (1 - share[borrowed]) * side[borrowed]) / share[borrowed]
        rewards[borrowed] = _pick(
            self._samples, self._lent_starts[lender], self._lent_counts[lender], rest
        )
        return rewards

    def density(self, value: float, arm: int, edges: Array) -> Array:
        """The chance of a reward between each two edges."""
        own = _histogram(self._samples, self._starts[arm], self._counts[arm], edges)
        if not self._lent:
            return own
        (side,), (share,) = self._share(np.array([value]), np.array([arm]))
        lent = _histogram(
            self._samples, self._lent_starts[side, arm], self._lent_counts[side, arm], edges
        )
        return np.asarray((1 - share) * own + share * lent)

    def _share(self, value: Array, arm: Arms) -> tuple[Arms, Array]:
        """Which records are borrowed, 0 for low and 1 for high, and for what share of pulls."""
        mean = self._means[arm]
        side = (value > mean).astype(np.intp)
        room = self._lent_means[side, arm] - mean
        return side, np.divide(value - mean, room, out=np.zeros(arm.shape), where=room != 0)


def _tails(records: Array, start: int, count: int, edges: Array) -> Array:
    """Of some sorted records, those up to `edges[0]` and those from `edges[1]`: where they start,
    how many they are, and their mean."""
    part = records[start : start + count]
    under = np.searchsorted(part, edges[0], side="right")
    over = count - np.searchsorted(part, edges[1], side="left")
    sizes, sums = (
        np.array([under, over]),
        [np.cumsum(part)[under - 1], np.cumsum(part[::-1])[over - 1]],
    )
    return np.array([[start + 0 * under, start + count - over], sizes, sums / np.maximum(sizes, 1)])


def _pick(records: Array, starts: Arms, counts: Array, luck: Array) -> Array:
    return np.asarray(records.take(starts + np.clip(luck * counts, 0, counts - 1).astype(np.intp)))


def _histogram(records: Array, start: int, count: int, edges: Array) -> Array:
    return np.asarray(np.histogram(records[start : start + count], edges)[0] / count)
