"""Names for the arrays that the engine passes around. The last axis is always the run."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Arms: TypeAlias = NDArray[np.integer[Any]]
Precision: TypeAlias = type[np.float32] | type[np.float64]

ONE = np.ones((), np.float32)
"""1, which NumPy adds in half the time that it takes to add Python's."""
SAFE_EXPONENT = 40


@contextmanager
def stepping() -> Iterator[None]:
    """How NumPy is set while agents play."""
    with np.errstate(divide="ignore", invalid="ignore"):  # An untried arm is x/0 or 0/0 on purpose.
        np.setbufsize(512)  # A larger buffer is filled by copying whenever a row is broadcast.
        # Once glibc has freed so large a block, it stops handing each step's temporaries back to
        # the system, only to fault them in again. The block is never touched, so it costs nothing.
        np.empty(30 << 20, np.uint8)
        yield


def either(condition: Array, where_true: Arms, where_false: Arms) -> Arms:
    """`np.where` without its branch, which a random condition makes the processor mispredict."""
    if len(condition) < 1000:
        return np.where(condition, where_true, where_false)
    arms: Arms = where_false + condition.view(np.uint8) * (where_true - where_false)
    return arms


def running_sum(rows: Array, in_place: bool = False) -> Array:
    """`cumsum` down the rows. NumPy's walks column by column, which is slow on wide arrays."""
    if rows.size < 64 * len(rows):
        return np.add.accumulate(rows, dtype=rows.dtype, out=rows if in_place else None)
    sums = rows if in_place else rows.copy()
    above = sums[0]
    for row in sums[1:]:
        above = np.add(row, above, row)
    return sums


def total(rows: Array) -> Array:
    """`sum` down the rows, in the same order for one run as for many."""
    sums: Array = np.add.reduce(rows) if rows.shape[1] > 1 else np.add.accumulate(rows)[-1]
    return sums


def exp_in_range(exponents: Array) -> Array:
    """e to these powers, with each run's scaled alike wherever they would overflow or vanish."""
    flat, first = exponents.ravel(), exponents[0]
    if not -SAFE_EXPONENT < first[first.argmin()] <= flat[flat.argmax()] < SAFE_EXPONENT:
        highest = np.maximum.reduce(exponents)
        exponents = exponents - highest * (abs(highest) >= SAFE_EXPONENT)
    powers: Array = np.exp(exponents)
    return powers


def untried_first(scores: Array) -> Array:
    """Turns the 0/0 or 0 × ∞ of an arm with no pulls into ∞, in place."""
    if math.isnan(scores.ravel()[scores.argmax()]):  # A NaN is the maximum, and quick to find.
        np.fmin(scores, np.inf, out=scores)
    return scores


def best_and_favourites(values: Array, pulled: Arms, most: int) -> list[int]:
    """The arms most worth showing, in their own order: the best, then those pulled most."""
    favourites = np.argsort(-np.bincount(pulled, minlength=len(values)), kind="stable")[:most]
    return sorted(list(dict.fromkeys([int(values.argmax()), *favourites.tolist()]))[:most])


def frozen(array: Array) -> Array:
    """Marks a table as shared and constant."""
    array.flags.writeable = False
    return array
