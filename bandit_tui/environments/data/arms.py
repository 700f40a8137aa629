"""Turns the rows of a table into arms."""

import hashlib
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import counted, listed
from bandit_tui.environments.base import MOST_ARMS
from bandit_tui.environments.data.body import Body, read_body
from bandit_tui.environments.data.keywords import Question
from bandit_tui.environments.data.layout import Layout, find_layout
from bandit_tui.environments.data.ledger import Ledger, LeftOut
from bandit_tui.environments.data.sheet import Sheet
from bandit_tui.environments.data.trends import moving_columns
from bandit_tui.errors import InputError, printable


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
    series: Array | None = None
    """If the rows are in time order, the true values, shaped (steps, arms)."""
    reading: str = ""
    """What the file was understood to be."""
    layout: Layout = field(default_factory=lambda: Layout("chances", []))
    left_out: tuple[LeftOut, ...] = ()
    digest: str = ""


def read_arms(sheet: Sheet) -> ArmData:
    layout = find_layout(sheet)
    if len(layout.values) > MOST_ARMS:
        raise InputError(f"{sheet.name} has over {MOST_ARMS:,} arms, the limit. Choose columns.")
    body = read_body(sheet, layout)
    ledger = Ledger(sheet, layout, body)
    data = SHAPES[layout.shape](sheet, layout, body, ledger)
    named = "" if layout.names is None else f", named by {_quoted(sheet, layout.names)}"
    names = f" under the names on line {sheet.header_line}" if sheet.header else ""
    left_out = f", leaving out {listed(ledger.left_out, 12)}" if ledger.left_out else ""
    if not 2 <= len(data.names) <= MOST_ARMS:
        raise InputError(
            f"{sheet.name} has {counted(len(data.names), 'arm')}, read as {data.reading}{left_out}."
            f" It needs from 2 to {MOST_ARMS:,}; check the columns."
        )
    used = f". Used {counted(int(ledger.used.sum()), 'row')}{names}{left_out}"
    shape, semicolon, note = data.reading.partition("; ")
    return replace(
        data,
        reading=shape + named + semicolon + note + used,
        layout=layout,
        left_out=tuple(ledger.left_out),
        digest=hashlib.sha256(sheet.source.content).hexdigest(),
    )


def _quoted(sheet: Sheet, column: int) -> str:
    return f"'{printable(sheet.title(column), 30)}'"


def _from_chances(sheet: Sheet, layout: Layout, body: Body, ledger: Ledger) -> ArmData:
    chances, names = body.values[0, ledger.used], _row_names(body, ledger)
    if len(set(names)) < len(names) and layout.names is not None and sheet.given.rules > 1:
        name, _ = Counter(names).most_common(1)[0]
        arm, reward = map(sheet.reference, (layout.names, layout.values[0]))
        raise Question(
            f"{sheet.name} gives '{printable(name)}' more than one chance. Keep one row an arm.",
            sheet.given,
            {"If a row is a pull": {"chance": None, "arm": arm, "reward": reward}},
        )
    return ArmData(names, chances, chances=chances, reading="one chance of a win a line")


def _from_counts(sheet: Sheet, layout: Layout, body: Body, ledger: Ledger) -> ArmData:
    successes, trials = body.values
    ledger.drop("with no trials", (trials == 0) & ~(successes > 0))
    if (wrong := ~(successes <= trials) & ledger.used).any():
        at = wrong.argmax()
        won, tried = ("blank" if np.isnan(n) else f"{n:.0f}" for n in body.values[:, at])
        raise InputError(
            f"{sheet.name}, line {body.lines[at]}: {won} successes out of {tried} trials is no "
            "chance of a win. Correct the row or remove it."
        )
    names, codes = body.names, body.codes[ledger.used]
    if layout.names is None or sheet.given.rules == 1:
        names, codes = _row_names(body, ledger), np.arange(len(codes), dtype=np.int32)
    names, arm, note = _arms_named(names, codes, sheet.given.match_case)
    wins, pulls = (np.bincount(arm, counts[ledger.used]) for counts in body.values)  # A row a day.
    won, tried = (_quoted(sheet, at) for at in layout.values)
    reading = f"a row an arm, with {won} out of {tried}{note}"
    return ArmData(names, wins / pulls, pulls, chances=wins / pulls, reading=reading)


def _from_log(sheet: Sheet, layout: Layout, body: Body, ledger: Ledger) -> ArmData:
    names, arm, note = _arms_named(body.names, ledger.of_used(body.codes), sheet.given.match_case)
    reading = f"a row a pull, paying {_quoted(sheet, layout.values[0])}{note}"
    return _from_rewards(names, arm, ledger.of_used(body.values)[0], reading)


def _from_table(sheet: Sheet, layout: Layout, body: Body, ledger: Ledger) -> ArmData:
    values, given = ledger.of_used(body.values), sheet.given
    held = ~np.isnan(values)
    if not held.any(1).all():
        empty = _quoted(sheet, layout.values[int(held.any(1).argmin())])
        raise InputError(f"The column {empty} has no rewards. Fill it or remove it.")
    reading = "a column an arm" + (", a row a step" if given.ordered else "")
    others = sorted(set(range(sheet.width)) - set(layout.values))
    if others := [at for at in others if any(sheet.sample[at])]:
        columns = listed((_quoted(sheet, at) for at in others), 4)
        reading += f", without the column{'s' * (len(others) > 1)} {columns}"
    if blanks := held.size - int(held.sum()):
        if given.ordered:
            line = body.lines[ledger.used][held.all(0).argmin()]
            raise InputError(
                f"{sheet.name}, line {line}: a cell is blank, and in time order every arm needs a "
                "value at every step. Fill it, or remove the row."
            )
        reading += f", without {counted(blanks, 'blank cell')}"
    if given.ordered is None and not given.exact and (moving := moving_columns(values)):
        columns = listed((_quoted(sheet, layout.values[at]) for at in moving), 4)
        raise Question(
            f"In {sheet.name}, the values of {columns} move over time, which shuffling would hide.",
            given,
            {"Play the rows in order": {"ordered": True}, "Shuffle them": {"ordered": False}},
        )
    arm = np.repeat(np.arange(len(values), dtype=np.uint16), held.sum(1))
    data = _from_rewards([*map(sheet.title, layout.values)], arm, values[held], reading)
    return replace(data, series=values.T.copy()) if given.ordered else data


SHAPES = {"chances": _from_chances, "counts": _from_counts, "log": _from_log, "table": _from_table}


def _row_names(body: Body, ledger: Ledger) -> list[str]:
    """A name for each row that is used, or its number where the table has none."""
    codes = body.codes[ledger.used].tolist()
    return [body.names[code] or str(row) for row, code in enumerate(codes, 1)]


def _arms_named(
    names: list[str], codes: NDArray[np.int32], match_case: bool
) -> tuple[list[str], NDArray[np.uint16], str]:
    """The arms' names, each row's arm, and a note if two spellings were taken as one."""
    uses: Counter[str] = Counter()
    for name, times in zip(names, np.bincount(codes).tolist(), strict=False):
        uses[name] += times
    uses = +uses  # Without the names of rows that were left out.
    spellings: dict[str, list[str]] = {}
    for name in uses:
        plain = re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFKC", name))
        spellings.setdefault(plain if match_case else plain.casefold(), []).append(name)
    groups = [sorted(group, key=lambda name: -uses[name]) for group in spellings.values()]
    if all(name.isdecimal() for name in uses):
        groups.sort(key=lambda group: (len(group[0]), group[0]))
    if len(groups) > MOST_ARMS:
        raise InputError(f"The file has {len(groups):,} arms. The limit is {MOST_ARMS:,}.")
    arm_of = {name: arm for arm, group in enumerate(groups) for name in group}
    arms = np.array([arm_of.get(name, 0) for name in names], np.uint16)
    notes = (
        f"; '{printable(group[1])}' counts as '{printable(group[0])}' (unless match_case=True)"
        for group in groups
        if len(group) > 1 and group[0].casefold() == group[1].casefold()
    )
    distinct = [group[0] for group in groups]
    alike = (
        f"; '{printable(name)}' and '{printable(name[:-1])}' are two arms"
        for name in distinct
        if name.endswith(".") and name[:-1] in arm_of
    )
    return distinct, arms[codes], next(notes, "") + next(alike, "")


def _from_rewards(
    names: list[str], arm: NDArray[np.uint16], rewards: Array, reading: str
) -> ArmData:
    counts = np.bincount(arm)
    low, high = (float(rewards.min()), float(rewards.max())) if len(rewards) else (0.0, 1.0)
    if low == high and low in (0, 1):
        low, high = 0.0, 1.0
    if low < high and ((rewards == low) | (rewards == high)).all():
        chances = np.bincount(arm, rewards == high) / counts
        means = low + (high - low) * chances
        return ArmData(names, means, counts, (low, high), chances=chances, reading=reading)
    # Sorted by arm and then by size, the order of the rows changes nothing.
    samples = rewards[np.argsort(arm, kind="stable")]
    each = np.split(samples, np.cumsum(counts)[:-1])
    for records in each:
        records.sort()
    means = np.array([np.cumsum(records)[-1] for records in each]) / counts
    squares = sum(np.sum((records - mean) ** 2) for records, mean in zip(each, means, strict=True))
    noise = float(np.sqrt(squares / max(len(samples) - len(names), 1)))
    return ArmData(names, means, counts, (low, high), samples, noise=noise, reading=reading)
