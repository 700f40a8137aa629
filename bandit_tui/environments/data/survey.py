"""What the first rows of each column hold."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Literal, TypeAlias

from bandit_tui.core.wording import listed
from bandit_tui.environments.data.cells import any_number, is_missing, number
from bandit_tui.environments.data.labels import is_total
from bandit_tui.environments.data.sheet import Sheet
from bandit_tui.errors import printable

Shape: TypeAlias = Literal["chances", "counts", "log", "table"]

DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d|\d\d?:\d\d")
INDEX_TITLE = re.compile(r"|unnamed.*|index|row|#|step|t|round|day|week|month|year")
# Titles that say what a column holds, where those of a table would name an arm.
_ROLE_TITLE = re.compile(
    r"(.*[ _])?(arm|action|variant|variation|group|item|id|choice|reward|click|clicked|conversion"
    r"|converted|outcome|success|successe|failure|win|loss|losse|trial|pull|visit|visitor|view"
    r"|impression|count|total|mean|mu|sd|std|sigma|variance|rate|revenue|price|time|timestamp)s?|n"
)


class Survey:
    """What the first rows of each column hold, totals and footers apart."""

    def __init__(self, sheet: Sheet) -> None:
        rows = [*zip(*sheet.sample, strict=True)]
        if sheet.given.rules > 1:
            rows = [row for row in rows if not any(map(is_total, row[:3]))]
        columns = [*zip(*rows, strict=True)] or sheet.sample
        self.cells = {
            at: [cell for cell in cells if not is_missing(cell)]
            for at, cells in enumerate(columns)
            if any(cells) or any(sheet.header[at : at + 1])
        }
        self._constant = [at for at, cells in enumerate(columns) if len({*cells}) == 1 < len(cells)]
        held = {at: _numbers(cells) for at, cells in self.cells.items()}
        self.numbers = {at: values for at, values in held.items() if values is not None}
        if len(self.cells) > 1 and sheet.header and self._is_index(sheet.header[0]):
            del self.cells[0], self.numbers[0]

    def _is_index(self, title: str) -> bool:
        first = self.numbers.get(0)
        if not first or not _are_whole(first):
            return False
        counts_up = len(first) > 3 and all(b - a == 1 for a, b in pairwise(first))
        # Among other whole numbers, a short column that counts up may be chance.
        clearly = len(first) > 9 or not all(map(_are_whole, self.numbers.values()))
        return bool(INDEX_TITLE.fullmatch(title.lower())) or (counts_up and clearly)

    def repeats(self, at: int) -> bool:
        return len(set(self.cells.get(at, []))) < len(self.cells.get(at, []))

    def labels(self, besides: list[int]) -> list[int]:
        """The columns that could name arms."""
        return [
            at
            for at, cells in self.cells.items()
            if at not in (*besides, *self._constant) and cells
            if _are_whole(self.numbers.get(at, []))
        ]

    def fits(self, shape: Shape, values: list[int], names: int | None) -> bool:
        """Whether these columns could well hold this shape."""
        held = [self.numbers.get(at) or [-0.5] for at in values]
        repeating = names is not None and self.repeats(names)
        if shape == "counts":  # In a count, either mark groups thousands.
            held = [
                [max(number(c, m) or 0.0 for m in ".,") for c in self.cells.get(at, [])] or [-0.5]
                for at in values
            ]
            return all(map(_are_whole, held)) and min(held[0]) >= 0 and sum(held[0]) < sum(held[1])
        if shape == "log":
            return repeating and values[0] in self.numbers
        named = names is not None or len(self.cells) > len(self.numbers)
        return named and not repeating and min(held[0]) >= 0 and max(held[0]) <= 1


def _numbers(cells: list[str]) -> list[float] | None:
    """A column's numbers, unless it is mostly text."""
    numbers = [value for value in map(any_number, cells) if value is not None]
    return numbers if 2 * len(numbers) >= len(cells) else None


def _are_whole(values: list[float]) -> bool:
    return all(value.is_integer() for value in values)


def look_like_arms(sheet: Sheet, columns: Mapping[int, list[float]]) -> bool:
    """Whether these columns hold one kind of thing, unlike an arm's number beside its reward."""
    titles = [sheet.title(at).lower() for at in columns]
    if len(titles) < 2 or any(map(_ROLE_TITLE.fullmatch, titles)):
        return False
    # Names that differ only at the end, as "A" and "B" or "arm 9" and "arm 10" do.
    alike = len({re.sub(r"(\d+|.)$", "", title) for title in titles}) == 1 or "control" in titles
    varying = [held for held in columns.values() if len(set(held)) > 1] or [*columns.values()]
    # A safe arm always pays the same, within the range of the others.
    every = [value for held in varying for value in held]
    low, high = min(every, default=0), max(every, default=0)
    odd = [held for held in columns.values() if any(held) and not low <= held[0] <= high]
    if len({(set(held) <= {0, 1}, _are_whole(held)) for held in varying + odd if any(held)}) > 1:
        return False
    if alike or not every:
        return alike
    overlap = max(map(min, filter(None, varying))) <= min(map(max, filter(None, varying)))
    if not _are_whole(every):
        sizes = [max(map(abs, held)) for held in varying if any(held)]
        return overlap or max(sizes) <= 10 * min(sizes)
    first = varying[0]
    rising = len(first) > 2 and all(a < b for a, b in pairwise(first))
    return overlap and not rising and len(columns) > 2


def inventory(sheet: Sheet, survey: Survey) -> str:
    numbers = [printable(sheet.title(at), 30) for at in survey.numbers]
    texts = [printable(sheet.title(at), 30) for at in survey.cells if at not in survey.numbers]
    kinds = ("numbers", numbers, 30), ("text", texts, 6)
    return " ".join(f"Columns of {kind}: {listed(x, most)}." for kind, x, most in kinds if x)
