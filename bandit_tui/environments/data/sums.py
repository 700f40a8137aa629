"""Checks by arithmetic whether a row sums up others."""

from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from bandit_tui.core.arrays import Array
from bandit_tui.environments.data.body import Body

FIRST_LABELS = {"total", "totals", "grand total", "sum", "overall", "all", "average", "mean",
                "gesamt", "summe", "totale", "totaal", "suma"}  # fmt: skip


class Sums:
    """Tells whether rows hold the sum or the mean of all the data, of their arm's, or of the run
    of data above them."""

    def __init__(self, body: Body, data: NDArray[np.bool_]) -> None:
        self._body, self._data = body, data
        self._breaks = np.flatnonzero(~data & ~body.empty & ~np.isnan(body.values).all(0))
        self._everything = _summaries(body.values[:, data])

    def explain(self, label: str, rows: NDArray[np.integer]) -> bool:
        # One row of "All" may match the few above it by chance.
        subtotal = len(rows) > 1 or "total" in label.lower()
        return all(self._explains(row, subtotal) for row in rows[:50].tolist())

    def _explains(self, row: int, subtotal: bool) -> bool:
        body = self._body
        start = int(self._breaks[self._breaks < row].max(initial=0)) if subtotal else row
        above = body.values[:, start:row][:, self._data[start:row]]
        own = body.values[:, self._data & (body.codes == body.codes[row])]
        values = body.values[:, row]
        held = np.isfinite(values)
        # As near as the digits that are written allow.
        digits = [max(-int(Decimal(str(x)).as_tuple().exponent), 1) for x in values[held].tolist()]
        slack = 0.501 * 10.0 ** -np.array(digits) + 1e-9 * np.abs(values[held])
        candidates = (*self._everything, *_summaries(above), *_summaries(own))
        return any((np.abs(x[held] - values[held]) <= slack).all() for x in candidates)


def _summaries(values: Array) -> list[Array]:
    held = np.isfinite(values)
    total = np.sum(values, axis=1, where=held)
    return [total, total / np.maximum(held.sum(1), 1)] if values.shape[1] > 1 else []


def first_release_totals(
    body: Body, used: NDArray[np.bool_], unnamed: NDArray[np.bool_]
) -> list[int]:
    """The rows that 0.1.0 took for totals. The games that it stored depend on them."""
    suspect = unnamed.copy()
    for label, rows in body.labels.items():
        suspect[rows] |= label.lower().rstrip(":") in FIRST_LABELS
    suspects = np.flatnonzero(suspect & used).tolist()
    others = np.setdiff1d(np.flatnonzero(used), suspects)
    if len(suspects) > 4 or len(others) < 2:
        return []
    summaries = _summaries(body.values[:, others])
    return [
        row
        for row in suspects
        if any(np.allclose(body.values[:, row], x, rtol=1e-3, atol=0.005) for x in summaries)
    ]
