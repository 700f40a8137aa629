"""Finds names and result codes in text that was pasted from a chat, a form or a spreadsheet."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bandit_tui.errors import printable

LONGEST_NAME = 40

# Word processors turn a hyphen into other dashes.
_CODE = re.compile(r"(?<![^\W_])R(?:\d|[IL](?=[-\u2010-\u2015]))[-\u2010-\u2015\dA-Z]{15,}", re.I)
_NOISE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}T?"  # A date,
    r"|\d{1,2}:\d\d(:\d\d(\.\d+)?)?(Z|\s?[AP]M\b)?(\s?(GMT|UTC))?([+-]\d\d?(:?\d\d)?)?"  # a time,
    r"|(To beat it: )?bandit-tui (play|review)"  # or what the app copies with a code.
    r"|\[[\s,]*\]"
)
_EDGES = " \t,;:|\"'`\u2013\u2014"


class PastedLine(NamedTuple):
    number: int
    name: str
    """Empty if the line has none."""
    code: str
    """Empty if the line has none."""


def tidy_name(name: str) -> str:
    return printable(" ".join(printable(name, 1000).split()), LONGEST_NAME)


def pasted_lines(text: str) -> Iterator[PastedLine]:
    """One for each code, and one for each line without any that is no heading or comment."""
    begun = False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.lstrip().startswith("# ") or not re.search(r"\w", line):
            continue
        codes, cells = _CODE.findall(line), _CODE.split(line)
        if begun and not codes:
            yield PastedLine(number, "", "")
        for code, before in zip(codes, cells, strict=False):
            after = cells[-1] if len(codes) == 1 else ""
            yield PastedLine(number, _name(before) or _name(after), code)
        begun = begun or bool(codes)


def _name(text: str) -> str:
    cells = re.split(r'[\t;|]|,(?! )|"', _NOISE.sub("", _NOISE.sub("", text[:1000])))
    name = " ".join(filter(None, (cell.strip(_EDGES) for cell in cells)))
    return tidy_name(re.sub(r"^([-*•]|\d+[.)]) | -$|^-$", "", name).strip(_EDGES))
