"""Words that mark a row as a summary of others."""

import re
from collections.abc import Iterator, Sequence

_TOTAL = "totals?|totale|totaal|gesamt|gesamtergebnis|summe|suma|итого|合计|合計"
_PERHAPS = "all|overall|sum|average|avg|mean|median|std|stdev|std\\.? dev|p.value"
TOTAL = re.compile(rf"(?:grand |sub[- ]?)?(?:{_TOTAL})(?: ?[:(].*)?", re.IGNORECASE)
"""Such a row is never data."""
PERHAPS = re.compile(
    rf"(?:{_PERHAPS}):?|(?:overall|(?:sub|grand )?total) .*|.* total", re.IGNORECASE
)
"""Such a row is a summary if its numbers say so, and is asked about if they leave it open."""
ALL_OF = re.compile(r"all .*", re.IGNORECASE)
"""As "All variants", or as a headline: a summary only if its numbers say so."""


def is_total(cell: str) -> bool:
    return bool(TOTAL.fullmatch(cell))


class Labels:
    def __init__(self, skipped: Sequence[str]) -> None:
        self.skipped = {label.lower() for label in skipped}
        openings = "|".join([_TOTAL, _PERHAPS, *map(re.escape, self.skipped)])
        self._opening = re.compile(rf"\n(?:{openings})(?!\w)")

    def found(self, cells: Sequence[str]) -> Iterator[tuple[int, str]]:
        """The cells that may mark a summary, or that the user skips, with their places."""
        text = "\n" + "\n".join(cells).lower()
        if "total" in text or self._opening.search(text):  # One search passes over most chunks.
            for at, cell in enumerate(map(str.strip, cells)):
                marks = (pattern.fullmatch(cell) for pattern in (TOTAL, PERHAPS, ALL_OF))
                if cell.lower() in self.skipped or any(marks):
                    yield at, cell
