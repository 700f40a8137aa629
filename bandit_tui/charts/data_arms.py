"""What a data file was understood to hold: its best arms, and how well they are known."""

import numpy as np
from rich.text import Text

from bandit_tui.charts.layout import Column, table, wrapped
from bandit_tui.charts.look import Look
from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import decimals_for, fixed
from bandit_tui.environments.data.environment import Data
from bandit_tui.errors import printable

MEANINGS = {
    "pooled": "'pooled' is the mean, shrunk for luck. ",
    "best": "'best' is the chance of being the best arm. ",
}


def data_lines(environment: Data, width: int, look: Look, most: int) -> list[Text]:
    data, model = environment.data, environment.model
    best = np.argsort(-data.means, kind="stable")[:most]
    decimals = _decimals(data.means[best])

    def figures(values: Array) -> list[str]:
        return [fixed(value, decimals) for value in values[best]]

    columns = [Column("arm", [printable(data.names[arm], 50) for arm in best], right=False)]
    if data.counts is not None:
        columns.append(Column("pulls", [f"{n:,.0f}" for n in data.counts[best]], spare=2))
    columns.append(Column("mean", figures(data.means)))
    if model.evidence:
        ends = zip(*map(figures, model.evidence.intervals), strict=True)
        columns.append(Column("95% interval", [f"{low} to {high}" for low, high in ends]))
    if model.pooled_means is not None and model.best_shares is not None:
        columns.append(Column("pooled", figures(model.pooled_means), spare=3))
        columns.append(Column("best", [f"{p:.0%}" for p in model.best_shares[best]], spare=1))
    rest = len(data.names) - len(best)
    more = f"And {rest:,} more with no higher mean. " if rest else ""
    rows = table(columns, width, look)
    more += "".join(meaning for name, meaning in MEANINGS.items() if name in rows[0].plain)
    return [
        *wrapped(look.words(environment.reading), width),
        *(wrapped(model.warning, width, "bold") if model.warning else []),
        *rows,
        *wrapped(more + model.assumption, width, look.ink("muted")),
    ]


def _decimals(means: Array) -> int:
    """Three digits of the largest, and more until no two read alike and none reads as 0."""
    distinct = np.unique([*means, 0])
    least = max(decimals_for(float(np.abs(means).max())), 2)
    enough = (d for d in range(least, 9) if len(np.unique(distinct.round(d))) == len(distinct))
    return next(enough, least)
