"""What the first rows of each column hold."""

import re
from dataclasses import dataclass
from itertools import pairwise

from bandit_tui.environments.data.cells import any_number, is_missing, is_total
from bandit_tui.environments.data.sheet import Sheet

_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d|\d\d?:\d\d")
_INDEX_TITLE = re.compile(r"|unnamed.*|index|row|#|step|t|round|day|week|month|year")
# Titles that say what a column holds, where those of a table would name an arm.
_MEASURE_TITLE = re.compile(
    r"(.*[ _])?(arm|action|variant|variation|group|item|id|choice|reward|click|clicked|conversion"
    r"|converted|outcome|success|successe|failure|win|loss|losse|trial|pull|visit|visitor|view"
    r"|impression|count|total|mean|mu|sd|std|sigma|variance|rate|revenue|price|time|timestamp)s?|n"
)


@dataclass(frozen=True)
class Sample:
    """A column's first cells, without blanks."""

    at: int
    title: str
    cells: list[str]
    numbers: list[float]
    is_text: bool
    constant: bool

    @property
    def whole(self) -> bool:
        return all(value.is_integer() for value in self.numbers)

    @property
    def binary(self) -> bool:
        return not self.is_text and set(self.numbers) <= {0, 1}

    @property
    def repeats(self) -> bool:
        return len(set(self.cells)) < len(self.cells)

    @property
    def dates(self) -> bool:
        return self.is_text and bool(_DATE.match(self.cells[0]))


def samples_of(sheet: Sheet) -> list[Sample]:
    """Of every column but an index and those that are empty, without the rows of totals."""
    rows = [
        row for row in sheet.sample if sheet.given.first_rules or not any(map(is_total, row[:3]))
    ]
    samples = []
    for at, column in enumerate(zip(*(rows or sheet.sample), strict=True)):
        cells = [cell for cell in column if not is_missing(cell)]
        numbers = [value for value in map(any_number, cells) if value is not None]
        is_text = 2 * len(numbers) < len(cells)
        numbers, constant = [] if is_text else numbers, len(set(column)) == 1 < len(column)
        if any(column) or any(sheet.header[at : at + 1]):
            samples.append(Sample(at, sheet.title(at), cells, numbers, is_text, constant))
    indexed = len(samples) > 1 and sheet.header and _starts_with_index(samples, sheet.header[0])
    return samples[1:] if indexed else samples


def _starts_with_index(samples: list[Sample], title: str) -> bool:
    first = samples[0].numbers
    if samples[0].at or not first or not samples[0].whole:
        return False
    counts_up = len(first) > 3 and all(b - a == 1 for a, b in pairwise(first))
    # Among other whole numbers, a short column that counts up may be chance.
    clearly = len(first) > 9 or not all(sample.whole for sample in samples)
    return bool(_INDEX_TITLE.fullmatch(title.lower())) or (counts_up and clearly)


def look_like_arms(samples: list[Sample]) -> bool:
    """Whether these columns hold one kind of thing, unlike an arm's number beside its reward."""
    titles = [sample.title.lower() for sample in samples]
    if (
        len(titles) < 2
        or any(s.is_text for s in samples)
        or any(map(_MEASURE_TITLE.fullmatch, titles))
    ):
        return False
    paying = [sample for sample in samples if any(sample.numbers)]
    if len({(s.binary, s.whole) for s in paying if not s.constant}) > 1:  # A safe arm is constant.
        return False
    if len({re.sub(r"(\d+|.)$", "", title) for title in titles}) == 1 or "control" in titles:
        return True  # As "A" and "B", or "arm 9" and "arm 10".
    sizes = [max(map(abs, sample.numbers)) for sample in paying]
    if not sizes or max(sizes) > 10 * min(sizes):
        return False
    first = paying[0].numbers
    rising = len(first) > 2 and all(a < b for a, b in pairwise(first))
    overlap = max(min(s.numbers) for s in paying) <= min(max(s.numbers) for s in paying)
    return not all(s.whole for s in paying) or (overlap and not rising and len(samples) > 2)
