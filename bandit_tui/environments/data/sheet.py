"""Finds the table in a text file: its separator, its header, and its columns."""

import csv
import io
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np

from bandit_tui.core.arrays import Arms, Array
from bandit_tui.environments.data.cells import any_number, is_missing, number, reading
from bandit_tui.errors import InputError, printable, unknown
from bandit_tui.text_files import read_text

MOST_MEGABYTES = 200
SAMPLE_ROWS = 1000
SEPARATORS = "\t;|, "
SUMMING_WORDS = frozenset(
    spelling(word) + ending
    for word in ("total", "totals", "grand total", "sum", "overall", "all", "average", "mean",
                 "gesamt", "summe", "totale", "totaal", "suma")
    for spelling in (str.lower, str.capitalize, str.title, str.upper)
    for ending in ("", ":")
)  # fmt: skip
NO_SEPARATOR = "\x1f"


@dataclass(frozen=True)
class Column:
    """Each different cell once, and for each row which it has: a long log repeats itself."""

    cells: list[str]
    codes: Arms


@dataclass(frozen=True)
class Body:
    """Some columns of every row that is not empty."""

    lines: Sequence[int]
    columns: list[Column]
    summaries: list[int]
    """The rows with a cell such as "Total"."""


class Sheet:
    def __init__(
        self, path: Path, decimal: str | None = None, has_header: bool | None = None
    ) -> None:
        self.has_header = has_header
        self.name, self._decimal = printable(path.name), decimal
        self.content = read_text(path, MOST_MEGABYTES).encode()
        self.separator = self._find_separator()
        top = self._top(self.separator)
        if not top:
            raise InputError(f"{self.name} is empty. Choose a file with data in it.")
        self._skip, self.header = _split_header(top)
        if has_header is False:
            self.header = []
        elif not self.header and (has_header or _numbers_its_columns(top)):
            self._skip, self.header = next(item for item in top if item[0] > self._skip)
        if (
            len(self.header) == 1
            and re.fullmatch(r"\S*[.,]\d\S*", self.header[0])
            and not has_header
        ):
            self._skip, self.header = self._skip - 1, []  # A mistyped number, not a name.
        body = [row for line, row in top if line > self._skip]
        self.width = len(self.header) or max(map(len, body))
        self.sample = [[_cell(row, column) for row in body] for column in range(self.width)]
        """The first rows, by column."""

    def title(self, column: int) -> str:
        return _cell(self.header, column) or str(column + 1)

    def find(self, name: str) -> int | None:
        """The column with this name, in any letter case."""
        for same in (str.strip, _plain):
            found = [at for at, title in enumerate(self.header) if same(title) == same(name)]
            if len(found) > 1:
                raise InputError(f"{self.name} has two columns '{printable(name)}'. Give a number.")
            if found:
                return found[0]
        return None

    def column(self, name: str) -> int:
        """The column with this name or number."""
        if (found := self.find(name)) is not None:
            return found
        if name in map(str, range(1, self.width + 1)):
            return int(name) - 1
        raise unknown(f"column of {self.name}", name, map(self.title, range(self.width)))

    def read(self, wanted: Sequence[int]) -> Body:
        lines, summaries, width = array("q"), [], self.width
        codes = [array("q") for _ in wanted]
        seen: list[dict[str, int]] = [defaultdict(count().__next__) for _ in wanted]
        encoders = list(zip(wanted, seen, (column.append for column in codes), strict=True))
        for line, row in self._rows(self.separator, strict=True):
            if line <= self._skip:
                continue
            if len(row) != width:
                if any(cell.strip() for cell in row[width:]):
                    raise InputError(
                        f"{self.name}, line {line}: {len(row)} cells, but {width} columns. "
                        "Put quotes around a cell that holds the separator."
                    )
                row += [""] * (width - len(row))
            if not SUMMING_WORDS.isdisjoint(row):
                summaries.append(len(lines))
            lines.append(line)
            for at, code_of, append in encoders:
                append(code_of[row[at]])
        columns = [
            Column([cell.strip() for cell in cells], np.array(column, np.intp))
            for cells, column in zip(seen, codes, strict=True)
        ]
        return Body(lines, columns, summaries)

    def numbers(
        self, lines: Sequence[int], columns: list[Column], kind: str, fits: Callable[[float], bool]
    ) -> Array:
        """The columns as rows of numbers, with NaN where a cell is blank."""
        cells = [cell for column in columns for cell in column.cells]
        starts = np.cumsum([0, *(len(column.cells) for column in columns)])

        def place(at: int) -> str:
            column = int(np.searchsorted(starts, at, side="right")) - 1
            row = int(np.argmax(columns[column].codes == at - starts[column]))
            return f"{self.name}, line {lines[row]}: '{printable(cells[at])}'"

        marks = self._decimal or ".,"
        readings = [reading(cells, mark, fits) for mark in marks]
        possible = [np.array(values) for values in readings if len(values) == len(cells)]
        if not possible:
            bad = max(map(len, readings))
            if any(reading([cells[bad]], mark, fits) for mark in marks):
                raise InputError(f"{place(bad)} has another decimal mark than the rest. Use one.")
            raise InputError(f"{place(bad)} is not {kind}. Correct it, or choose another column.")
        values, other = possible[0], possible[-1]
        if len(doubtful := np.flatnonzero(np.abs(values - other) > 0)):
            at, sure = int(doubtful[0]), values == other
            if not fits(0.5) and all(part.any() for part in np.split(sure, starts[1:-1])):
                # Whole numbers, some of them written bare: the mark can only group thousands.
                values = np.fmax(values, other)
            elif (
                "," in cells[at]
                or self.separator == ";"
                or (self.separator == "\t" and values[sure].any())
            ):
                raise InputError(
                    f"{place(at)} could be {values[at]:g} or {other[at]:g}. "
                    'Say which mark is decimal: decimal="." or decimal=",".'
                )
        return np.array(
            [values[start + column.codes] for start, column in zip(starts, columns, strict=False)]
        )

    def _rows(self, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        text = io.TextIOWrapper(io.BytesIO(self.content), "utf-8", newline="")
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
        line = 1
        try:
            for row in reader:
                if any(row):
                    yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            problem = f"{self.name}, line {line}: a quote is not closed where its cell ends."
            raise InputError(f"{problem} Close it, or remove it.") from error

    def _top(self, separator: str) -> list[tuple[int, list[str]]]:
        rows = islice(self._rows(separator), SAMPLE_ROWS)
        stripped = [(line, [cell.strip() for cell in row]) for line, row in rows]
        return [(line, row) for line, row in stripped if any(row)]

    def _find_separator(self) -> str:
        """The first that splits most rows into cells with a number among them."""
        for separator in SEPARATORS:
            rows = [row for _, row in self._top(separator)]
            with_numbers = [row for row in rows if _has_number(row)]
            split = sum(len(row) > 1 for row in with_numbers)
            if 2 * split > len(with_numbers) and 4 * split >= len(rows):
                decimal_commas = separator == "," and _are_chances_with_commas(rows)
                return NO_SEPARATOR if decimal_commas else separator
        widths = Counter({mark: self.content.count(mark.encode(), 0, 10_000) for mark in "\t;,"})
        numbered = any(_has_number(row) for _, row in self._top(NO_SEPARATOR))
        return NO_SEPARATOR if numbered else widths.most_common(1)[0][0]


def _cell(row: Sequence[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _plain(title: str) -> str:
    return "".join(char for char in title.casefold() if char.isalnum()) or title


def _has_number(row: list[str]) -> bool:
    return any(any_number(cell) is not None for cell in row)


def _are_chances_with_commas(rows: list[list[str]]) -> bool:
    """`0,25` on every line is one column, not two."""
    first = next(at for at, row in enumerate(rows) if _has_number(row))
    values = [number(",".join(row), ",") for row in rows[first:]]
    headed_by_one = first == 0 or len(rows[first - 1]) == 1
    chances = all(value is not None and 0 <= value <= 1 for value in values)
    return headed_by_one and chances and not set(values) <= {0, 0.1, 1}


def _numbers_its_columns(top: list[tuple[int, list[str]]]) -> bool:
    """pandas heads unnamed columns 0, 1, 2, ..., after a blank for its index."""
    first = top[0][1]
    titles = first[1:] if first[0] == "" else first
    return titles == [*map(str, range(len(titles)))] and len(first) > 2 and len(top) > 1


def _split_header(top: list[tuple[int, list[str]]]) -> tuple[int, list[str]]:
    """The last line before the data, and the column names, if any. Titles above are passed over."""

    def filled(row: list[str]) -> int:
        return sum(not is_missing(cell) for cell in row)

    width = Counter(filled(row) for _, row in top if _has_number(row)).most_common(1) or [(1, 0)]
    data = [at for at, (_, row) in enumerate(top) if _has_number(row)]
    # A title may hold a number, as "Test 7, 2024" does. It is then narrower than the data, or it
    # stands right above a line of names.
    above_names = len(data) > 1 and data[0] == 0 and data[1] > 1 and filled(top[data[1] - 1][1]) > 1
    if above_names and any(any_number(cell) is None for cell in top[0][1] if cell):
        del data[0]
    first = next((at for at in data if filled(top[at][1]) >= min(width[0][0], 2)), 1)
    if first == 0:
        return 0, []
    below = {place for _, row in top[first:] for place in enumerate(row) if place[1]}
    # Of the lines above the numbers, a title is short, and a pull with a bad reward repeats an arm.
    line, header = max(
        reversed(top[:first]),
        key=lambda item: (filled(item[1]), below.isdisjoint(enumerate(item[1]))),
    )
    if filled(header) == 1 and width[0][0] > 1 and header[0]:
        return top[first - 1][0], []
    return line, header
