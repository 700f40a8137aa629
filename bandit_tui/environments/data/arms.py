"""Turns the columns of a file into arms."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.wording import counted
from bandit_tui.environments.base import MOST_ARMS
from bandit_tui.environments.data.layout import Layout
from bandit_tui.environments.data.sheet import Body, Column, Sheet
from bandit_tui.errors import InputError, printable

MOST_SUMMARIES = 4
KINDS: dict[str, tuple[str, Callable[[float], bool]]] = {
    "chances": ("a chance from 0 to 1", lambda x: 0 <= x <= 1),
    "counts": ("a count", lambda x: x >= 0 and x.is_integer()),
}
ANY_REWARD = ("a number, true or false", lambda x: True)


@dataclass(frozen=True)
class ArmData:
    names: list[str]
    means: Array
    counts: Array | None = None
    bounds: tuple[float, float] = (0.0, 1.0)
    samples: Array | None = None
    """Every arm's rewards in turn; None if they are only wins and losses."""
    chances: Array = field(default_factory=lambda: np.zeros(0))
    noise: float = 0.0
    reading: str = ""
    """What the file was understood to be."""
    digest: str = ""


def read_arms(sheet: Sheet, layout: Layout, match_case: bool) -> ArmData:
    body = sheet.read(layout.values + ([] if layout.names is None else [layout.names]))
    numeric = body.columns[: len(layout.values)]
    values = sheet.numbers(body.lines, numeric, *KINDS.get(layout.shape, ANY_REWARD))
    titles = [printable(sheet.title(at)) for at in layout.values]
    given = (
        Column([""], np.zeros(len(body.lines), np.intp))
        if layout.names is None
        else body.columns[-1]
    )
    rows, notes = _data_rows(layout, body, values, given)
    values, names = values[:, rows], Column(given.cells, given.codes[rows])
    if layout.names is not None:
        notes.insert(0, f"named by '{printable(sheet.title(layout.names))}'")
    if layout.shape == "table" and layout.values[0] > 0:
        notes.append(f"leaving out the column '{printable(sheet.title(0))}'")

    if layout.shape == "chances":
        data, reading = (
            ArmData(_or_numbers(names).cells, values[0], chances=values[0]),
            "one chance of a win a line",
        )
    elif layout.shape == "table":
        data, reading = _from_table(values, [*map(sheet.title, layout.values)]), "a column an arm"
    else:
        distinct, arm, merged = _arms_named(
            names if layout.shape == "log" else _or_numbers(names), match_case
        )
        notes += merged
        if layout.shape == "log":
            data, reading = (
                _from_rewards(distinct, arm, values[0]),
                f"a row a pull, paying '{titles[0]}'",
            )
        else:
            _check_counts(sheet, values, [body.lines[row] for row in rows])
            wins, trials = (np.bincount(arm, counts) for counts in values)  # Perhaps a row a day.
            data = ArmData(distinct, wins / trials, trials, chances=wins / trials)
            reading = f"a row an arm, with '{titles[0]}' out of '{titles[1]}'"
    if not 2 <= len(data.names) <= MOST_ARMS:
        found = f"{sheet.name} has {counted(len(data.names), 'arm')}, read as {reading}."
        raise InputError(f"{found} It needs from 2 to {MOST_ARMS:,}; check the columns.")
    digest = hashlib.sha256(sheet.content).hexdigest()
    return replace(data, reading=", ".join([reading, *notes]), digest=digest)


def _or_numbers(names: Column) -> Column:
    """A cell for each row, with its number where it has no name."""
    cells = [names.cells[code] or str(row) for row, code in enumerate(names.codes.tolist(), 1)]
    return Column(cells, np.arange(len(cells)))


def _data_rows(layout: Layout, body: Body, values: Array, names: Column) -> tuple[Arms, list[str]]:
    """All but those that are blank or that sum up the rest, and notes that say so."""
    kept, notes = np.array(~np.isnan(values).all(0)), []
    unnamed = np.array([not name for name in names.cells], bool)[names.codes] & (
        layout.names is not None
    )
    if layout.shape == "log":
        kept &= ~unnamed
    if not kept.all():
        notes.append(
            f"leaving out {counted(int(np.count_nonzero(~kept)), 'row')} with a blank cell"
        )
    suspects = [row for row in (*body.summaries, *np.flatnonzero(unnamed).tolist()) if kept[row]]
    others = np.setdiff1d(np.flatnonzero(kept), suspects) if suspects else np.zeros(0, np.intp)
    if len(suspects) <= MOST_SUMMARIES and len(others) > 1:
        total = np.nansum(values[:, others], axis=1)
        mean = total / np.maximum(np.sum(~np.isnan(values[:, others]), axis=1), 1)
        for row in dict.fromkeys(suspects):
            if any(np.allclose(values[:, row], x, rtol=1e-3, atol=0.005) for x in (total, mean)):
                kept[row] = False
                notes.append(f"leaving out line {body.lines[row]}, which sums up the others")
    return np.flatnonzero(kept), notes


def _arms_named(names: Column, match_case: bool) -> tuple[list[str], Arms, list[str]]:
    """The arms' names, each row's arm, and a note if two spellings were taken as one."""
    uses: Counter[str] = Counter()
    for name, times in zip(names.cells, np.bincount(names.codes).tolist(), strict=False):
        uses[name] += times
    uses = +uses  # Without the names of rows that were left out.
    spellings: dict[str, list[str]] = {}
    for name in uses:
        plain = re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFKC", name))
        spellings.setdefault(plain if match_case else plain.casefold(), []).append(name)
    groups = [sorted(group, key=lambda name: -uses[name]) for group in spellings.values()]
    if all(name.isdecimal() for name in uses):
        groups.sort(key=lambda group: (len(group[0]), group[0]))
    arm_of = {name: arm for arm, group in enumerate(groups) for name in group}
    arms = np.array([arm_of.get(name, 0) for name in names.cells], np.intp)
    notes = [
        f"counting '{printable(group[1])}' as '{printable(group[0])}' (match_case=True would not)"
        for group in groups
        if len(group) > 1 and group[0].casefold() == group[1].casefold()
    ]
    return [group[0] for group in groups], arms[names.codes], notes[:1]


def _check_counts(sheet: Sheet, counts: Array, lines: Sequence[int]) -> None:
    successes, trials = counts
    wrong = np.flatnonzero(~((successes <= trials) & (trials > 0)))
    if len(wrong):
        won, tried = ("blank" if np.isnan(n) else f"{n:.0f}" for n in counts[:, wrong[0]])
        raise InputError(
            f"{sheet.name}, line {lines[wrong[0]]}: {won} successes out of {tried} trials is no "
            "chance of a win. Correct the row or remove it."
        )


def _from_table(values: Array, names: list[str]) -> ArmData:
    kept = ~np.isnan(values)
    if not kept.any(1).all():
        empty = printable(names[int(kept.any(1).argmin())])
        raise InputError(f"The column '{empty}' has no rewards. Fill it or remove it.")
    return _from_rewards(names, kept.nonzero()[0], values[kept])


def _from_rewards(names: list[str], arm: Arms, rewards: Array) -> ArmData:
    counts, distinct = np.bincount(arm), np.unique(rewards)
    if len(distinct) == 2 or np.isin(distinct, (0, 1)).all():
        loss, win = map(float, distinct) if len(distinct) == 2 else (0.0, 1.0)
        chances = np.bincount(arm, rewards == win) / counts
        return ArmData(names, loss + (win - loss) * chances, counts, (loss, win), chances=chances)
    order = np.lexsort((rewards, arm))  # The order of the rows then changes nothing.
    arm, rewards = arm[order], rewards[order]
    means = np.bincount(arm, rewards) / counts
    pooled = np.sqrt(np.sum((rewards - means[arm]) ** 2) / max(len(rewards) - len(names), 1))
    bounds = float(distinct[0]), float(distinct[-1])
    return ArmData(names, means, counts, bounds, rewards, noise=float(pooled))
