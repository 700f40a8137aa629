"""Tells a row that sums up others from one that only sounds like it."""

import re

import numpy as np
from numpy.typing import NDArray

from bandit_tui.environments.data.body import Body
from bandit_tui.environments.data.cells import is_total
from bandit_tui.environments.data.layout import Shape

_ALSO_NAMES = ("min", "max", "sd", "count")
_FIRST_LABELS = re.compile(
    r"(?i)(totals?|grand total|sum|overall|all|average|mean|gesamt|summe|totale|totaal|suma):?"
)


def sort_labels(
    groups: dict[str, NDArray[np.int32]], body: Body, data: NDArray[np.bool_], shape: Shape
) -> tuple[list[str], list[str]]:
    """Of labels with their rows: those that mark a summary, and those that are left open."""
    totals, doubts = [], []
    for label, rows in groups.items():
        if is_total(label) or (label.lower().endswith(" total") and label[:-6] in body.names):
            totals.append(label)
            continue
        if data.sum() < 2 or (shape != "table" and label.lower() in _ALSO_NAMES):
            continue
        own, others = body.values[0, rows], body.values[0, data]
        within = others.min() <= own.min() and own.max() <= others.max()
        if shape == "log" and len(rows) > len(body.names):  # More than one for each arm.
            doubts += [] if within and label.lower().startswith("all") else [label]
        elif np.isclose(_sum_and_mean(body, rows), _sum_and_mean(body, data), 1e-3).all(1).any():
            totals.append(label)
        elif within or shape != "chances":  # An overall chance lies among the others.
            doubts.append(label)
    return totals, doubts


def last_row_sums_up(body: Body, used: NDArray[np.bool_]) -> int | None:
    """Whatever its label, if it holds the sum of several columns, or after a gap their means."""
    if len(body.values) < 2 or len(rows := np.flatnonzero(used)) < 3:
        return None
    last, (total, mean) = body.values[:, rows[-1]], _sum_and_mean(body, rows[:-1])
    summed = np.allclose(last, total, atol=0) and last.max() > 1  # Not a few wins, by chance.
    apart = rows[-1] - rows[-2] > 1 == rows[-2] - rows[-3]
    return int(rows[-1]) if summed or (apart and np.allclose(last, mean, rtol=0.01)) else None


def first_rules_totals(
    body: Body, used: NDArray[np.bool_], unnamed: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The rows that 0.1.0 took for totals. The games that it stored depend on them."""
    labelled = (rows for label, rows in body.labels.items() if _FIRST_LABELS.fullmatch(label))
    suspects = used & (unnamed | body.mask(*labelled))
    others = used & ~suspects
    if not 0 < suspects.sum() <= 4 or others.sum() < 2:
        return body.mask()
    alike = np.isclose(body.values.T, _sum_and_mean(body, others)[:, None], rtol=1e-3, atol=0.005)
    return np.asarray(suspects & alike.all(2).any(0))


def _sum_and_mean(body: Body, rows: NDArray[np.integer | np.bool_]) -> NDArray[np.float64]:
    values = body.values[:, rows]
    held = np.isfinite(values)
    total = np.sum(values, axis=1, where=held)
    return np.array([total, total / np.maximum(held.sum(1), 1)])
