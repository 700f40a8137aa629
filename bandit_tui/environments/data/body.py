"""Reads the wanted columns of every row, a chunk at a time, into arrays."""

import math
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count, zip_longest

import numpy as np
from numpy.typing import NDArray

from bandit_tui.core.arrays import Array
from bandit_tui.environments.base import MOST_ARMS
from bandit_tui.environments.data.cells import UNREADABLE, CellValues, any_number, labels_in
from bandit_tui.environments.data.keywords import Question, items, plain
from bandit_tui.environments.data.layout import Layout
from bandit_tui.environments.data.sheet import Sheet
from bandit_tui.errors import InputError, printable

MOST_SPELLINGS = 5 * MOST_ARMS


@dataclass(frozen=True)
class Body:
    """The rows under the names."""

    lines: NDArray[np.int32]
    values: Array
    """Shaped (columns, rows): NaN for a blank, and UNREADABLE for what does not fit the shape."""
    names: list[str]
    codes: NDArray[np.int32]
    """Each row's place in `names`."""
    labels: dict[str, NDArray[np.int32]]
    """The rows that each word such as "Total" marks."""
    empty: NDArray[np.int32]
    names_again: NDArray[np.int32]
    """The rows that repeat the names, as where files were joined."""

    def mask(self, *rows: NDArray[np.int32]) -> NDArray[np.bool_]:
        mask = np.zeros(len(self.lines), bool)
        for part in rows:
            mask[part] = True
        return mask


class Numbers:
    """Some columns' values, read with both decimal marks until a cell shows which is meant."""

    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        given = sheet.given
        self._sheet, self._layout = sheet, layout
        special = dict.fromkeys(items(given.blank), math.nan)
        special |= dict.fromkeys(items(given.zero), 0.0)
        percent = _are_percentages(sheet, layout)
        self._cells = {mark: CellValues(mark, special, percent) for mark in given.decimal or ".,"}
        self._read: dict[str, list[Array]] = {mark: [] for mark in self._cells}

    def add(self, cells: Sequence[str]) -> Array:
        """Column after column."""
        text, marks = "".join(cells), [*self._read]
        marked = "." in text or "," in text
        read = {mark: self._fitting(mark, cells) for mark in (marks if marked else marks[:1])}
        faults = {mark: np.count_nonzero(np.isinf(values)) for mark, values in read.items()}
        best = min(faults, key=faults.__getitem__)
        for mark in marks:
            if faults.get(mark, 0) > faults[best]:
                del self._read[mark]
            else:
                self._read[mark].append(read.get(mark, read[best]))
        return read[best]

    def _fitting(self, mark: str, cells: Sequence[str]) -> Array:
        values: Array = self._cells[mark].of(cells).reshape(len(self._layout.values), -1)
        if self._layout.shape == "chances":
            values[(values < 0) | (values > 1)] = UNREADABLE
        elif self._layout.shape == "counts":
            values[(values < 0) | (values > np.floor(values))] = UNREADABLE
        return values

    def finish(self, lines: NDArray[np.int32]) -> Array:
        sheet, readings = self._sheet, [*self._read.values()]
        values: Array = np.concatenate(readings[0], axis=1)
        if all(a is b for a, b in zip(readings[0], readings[-1], strict=True)):
            return values
        other = np.concatenate(readings[-1], axis=1)
        doubtful = (values != other) & np.isfinite(values) & np.isfinite(other)
        if not doubtful.any():
            return values
        sure = (values == other) & np.isfinite(values)
        if self._layout.shape == "counts" and sure.any(1).all():
            # Beside bare whole numbers, the mark can only group thousands.
            return np.asarray(np.fmax(values, other))
        column, row = np.argwhere(doubtful)[0]
        cell = sheet.row(lines[row])[self._layout.values[column]]
        european = sheet.separator == ";" or (sheet.separator == "\t" and values[sure].any())
        if "," not in cell and not european:
            return values
        point, comma = values[column, row], other[column, row]
        raise Question(
            f"{sheet.name}, line {lines[row]}: '{printable(cell)}' could be {point:g} or "
            f"{comma:g}. Say which mark is decimal.",
            sheet.given,
            {f"It is {point:g}": {"decimal": "."}, f"It is {comma:g}": {"decimal": ","}},
        )


def read_body(sheet: Sheet, layout: Layout) -> Body:
    numbers, skipped = Numbers(sheet, layout), {x.lower() for x in items(sheet.given.skip)}
    # A summary's label stands in the arm's column, or at the left.
    others = sorted(set(range(sheet.width)) - {*layout.values, layout.names})[:2]
    code_of: dict[str, int] = defaultdict(count().__next__)
    marked: dict[str, array[int]] = defaultdict(lambda: array("i"))
    lines, codes, empty, again = (array("i") for _ in range(4))
    header = [*map(plain, sheet.header)]
    for part, (places, rows) in enumerate(sheet.chunks()):
        if part == 0 and header:
            places, rows = places[1:], rows[1:]
        done, columns = len(lines), [*zip_longest(*rows, fillvalue="")]
        columns += [("",) * len(rows)] * (sheet.width - len(columns))
        wanted = [columns[at] for at in layout.values]
        values = numbers.add(wanted[0] if len(wanted) == 1 else [*chain(*wanted)])
        for column in columns[sheet.width :]:
            values[0, [bool(cell.strip()) for cell in column]] = UNREADABLE
        for at in np.flatnonzero(~np.isfinite(values).any(0)).tolist():
            if not "".join(rows[at]).strip():
                empty.append(done + at)
            elif header[:1] == [plain(rows[at][0])] and header == [*map(plain, rows[at])]:
                again.append(done + at)
        for other in others:
            for at, label in labels_in(columns[other], skipped):
                marked[label].append(done + at)
        names = ("",) * len(rows) if layout.names is None else columns[layout.names]
        codes.frombytes(np.fromiter(map(code_of.__getitem__, names), np.int32).tobytes())
        lines.frombytes(places.astype(np.int32).tobytes())
        if len(code_of) > MOST_SPELLINGS:
            raise InputError(
                f"'{printable(sheet.title(layout.names or 0))}' of {sheet.name} names more than "
                f"the limit of {MOST_ARMS:,} arms. Check the columns."
            )

    line_of, arm_of = np.asarray(lines), np.asarray(codes)
    for code, label in labels_in([*code_of], skipped):
        marked[label].extend(np.flatnonzero(arm_of == code).tolist())
    labels = {label: np.unique(rows) for label, rows in marked.items()}
    arms, values = [name.strip() for name in code_of], numbers.finish(line_of)
    return Body(line_of, values, arms, arm_of, labels, np.asarray(empty), np.asarray(again))


def _are_percentages(sheet: Sheet, layout: Layout) -> bool:
    """Whether bare chances are out of 100, as under "Rate (%)" they may be."""
    if layout.shape != "chances" or sheet.given.percent is not None:
        return layout.shape == "chances" and bool(sheet.given.percent)
    title, cells = sheet.title(layout.values[0]), [row[layout.values[0]] for row in sheet.sample]
    bare = [x for cell in cells if "%" not in cell and (x := any_number(cell))]
    if not bare or not ("%" in title or "percent" in title.lower()):
        return False
    if max(bare) > 1:
        return True
    raise Question(
        f"Under '{printable(title)}' in {sheet.name}, is {bare[0]:g} a percentage?",
        sheet.given,
        {
            f"It is a chance of {bare[0] / 100:g}": {"percent": True},
            f"It is a chance of {bare[0]:g}": {"percent": False},
        },
    )
