"""Results as tidy records, and records as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

import numpy as np

from bandit_tui.errors import unknown
from bandit_tui.files.atomic import replacing
from bandit_tui.testbed.result import AgentResult, Result

Record: TypeAlias = dict[str, object]

TABLES = ("curves", "summary", "runs")
QUANTILES = (5, 25, 50, 75, 95)
_NO_VERDICT = dict.fromkeys(("difference", "low", "high", "verdict"))


def records(result: Result, table: str) -> Iterator[Record]:
    if table not in TABLES:
        raise unknown("table", table, TABLES)
    swept = {item.name: None for entry in result.results for item in entry.identity.swept}
    for entry in result.results:
        who: Record = {"agent": entry.agent, "environment": entry.environment}
        if table == "summary":
            values = {item.name: item.value for item in entry.identity.swept}
            yield who | swept | values | _summary(entry)
            continue
        runs = {"run": np.arange(1, result.experiment.runs + 1)}
        columns = entry.curves if table == "curves" else runs | entry.per_run
        for row in zip(*(column.tolist() for column in columns.values()), strict=True):
            yield who | dict(zip(columns, row, strict=True))


def _summary(entry: AgentResult) -> Record:
    record: Record = {}
    for measure, estimate in entry.summary.items():
        record |= {measure: estimate.mean, f"{measure}_se": estimate.se}
    quantiles = np.percentile(entry.per_run["total_regret"], QUANTILES).tolist()
    record |= {f"regret_p{p}": value for p, value in zip(QUANTILES, quantiles, strict=True)}
    return record | (asdict(entry.against_leader) if entry.against_leader else _NO_VERDICT)


def write_csv(rows: Iterable[Record], path: Path) -> None:
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", "replace", newline="")
        writer = csv.writer(text)
        for number, row in enumerate(rows):
            if number == 0:
                writer.writerow(row)
            writer.writerow(map(_cell, row.values()))
        text.detach()


def _cell(value: object) -> object:
    if isinstance(value, str):  # A spreadsheet would run text that starts like a formula.
        return f"'{value}" if value.lstrip()[:1] in ("=", "+", "-", "@") else value
    return None if isinstance(value, float) and math.isnan(value) else value
