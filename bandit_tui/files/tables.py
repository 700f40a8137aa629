"""Results as tidy records, and records as CSV."""

import csv
import io
import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

import numpy as np

from bandit_tui.core.arrays import Array
from bandit_tui.errors import unknown
from bandit_tui.files.atomic import replacing
from bandit_tui.testbed.result import LISTED, AgentResult, Result

Cells: TypeAlias = dict[str, object]
"""One row of a table, by its columns' names."""

TABLES = ("curves", "summary", "runs")
QUANTILES = (5, 25, 50, 75, 95)
_NO_VERDICT = dict.fromkeys(("difference", "low", "high", "verdict"))


def records(result: Result, table: str) -> Iterator[Cells]:
    if table not in TABLES:
        raise unknown("table", table, TABLES)
    names = _swept_columns(result)
    curves = dict.fromkeys(name for entry in result.results for name in _flat(entry.curves))
    for entry in result.results:
        who: Cells = {"agent": entry.agent, "environment": entry.environment}
        if table == "summary":
            swept = {(s.name, s.of_environment): s.value for s in entry.identity.swept}
            yield who | {name: swept.get(key) for key, name in names.items()} | _summary(entry)
            continue
        columns = {"run": np.arange(1, result.experiment.runs + 1)} | entry.per_run
        if table == "curves":
            who, columns = who | curves, _flat(entry.curves)
        for row in zip(*(column.tolist() for column in columns.values()), strict=True):
            yield who | dict(zip(columns, row, strict=True))


def _swept_columns(result: Result) -> dict[tuple[str, bool], str]:
    """A name that would stand for two things says whose it is."""
    swept = (
        item for entry in result.results for item in entry.identity.swept if item.name != LISTED
    )
    keys = dict.fromkeys((item.name, item.of_environment) for item in swept)
    return {
        (name, outer): f"{'environment' if outer else 'agent'}_{name}"
        if (name, not outer) in keys or name in ("agent", *_NO_VERDICT)
        else name
        for name, outer in keys
    }


def _flat(curves: dict[str, Array]) -> dict[str, Array]:
    """A curve of each arm becomes arms_1, arms_2, ... and arms_1_se, ..."""
    flat: dict[str, Array] = {}
    for name, curve in curves.items():
        stem, twin = name.removesuffix("_se"), "_se" * name.endswith("_se")
        flat |= (
            {name: curve}
            if curve.ndim == 1
            else {f"{stem}_{arm}{twin}": row for arm, row in enumerate(curve, 1)}
        )
    return flat


def _summary(entry: AgentResult) -> Cells:
    record: Cells = {}
    for measure, estimate in entry.summary.items():
        record |= {measure: estimate.mean, f"{measure}_se": estimate.se}
    if "estimated_best" in entry.curves:
        record["estimated_best"] = float(entry.curves["estimated_best"][-1])
        record["sure_from"] = entry.sure_from
    quantiles = np.percentile(entry.per_run["total_regret"], QUANTILES).tolist()
    record |= {f"regret_p{p}": value for p, value in zip(QUANTILES, quantiles, strict=True)}
    return record | (asdict(entry.against_leader) if entry.against_leader else _NO_VERDICT)


def write_csv(rows: Iterable[Cells], path: Path, columns: Iterable[str] = ()) -> None:
    """`columns` are the heading if there are no rows."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "replace", newline="")
        writer = csv.writer(text)
        rows = iter(rows)
        first = list(itertools.islice(rows, 1))
        writer.writerow(first[0] if first else columns)
        for row in itertools.chain(first, rows):
            writer.writerow(map(_cell, row.values()))
        text.detach()


def _cell(value: object) -> object:
    if isinstance(value, str):  # A spreadsheet would run text that starts like a formula.
        return f"'{value}" if value.lstrip()[:1] in ("=", "+", "-", "@") else value
    return None if isinstance(value, float) and math.isnan(value) else value
