"""Beta draws for a whole batch, several times faster than NumPy's one at a time."""

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Array

WORTH_VECTORISING = 800


def sample_beta(bits: np.random.SFC64, a: Array, b: Array) -> Array:
    """RandomState's algorithms are frozen, so a game's opponents play alike on every NumPy."""
    if a.size < WORTH_VECTORISING or min(a.min(), b.min()) < 1:
        return np.random.RandomState(bits).beta(a, b)
    for_a, for_b = _gamma(bits, a), _gamma(bits, b)
    for_b += for_a
    for_a /= for_b
    return for_a


def _gamma(bits: np.random.SFC64, shape: Array) -> Array:
    """One round of Marsaglia and Tsang's method (2000). NumPy redraws the few that it rejects."""
    dtype = np.float32 if shape.dtype == np.float32 else np.float64
    x = draws.normal(bits, shape.shape, dtype)
    d = shape - dtype(1 / 3)
    v = x / np.sqrt(9 * d)
    v += 1
    v *= v * v
    bound = np.log(v)
    bound += 1 - v
    bound *= d
    bound += 0.5 * x * x
    accepted = np.log(draws.uniform(bits, shape.shape, dtype)) < bound
    values: Array = d * v
    rejected = (~accepted).ravel().nonzero()[0]
    values.ravel()[rejected] = np.random.RandomState(bits).standard_gamma(shape.take(rejected))
    return values
