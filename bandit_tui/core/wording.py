"""Numbers as people read them."""

import math
import re
import shlex
import sys
from collections.abc import Iterable


def format_number(value: float, decimals: int = 2) -> str:
    """Two decimals, or three significant digits where two decimals would hide or bury the value."""
    if math.isnan(value):
        return "?"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    size = abs(value)
    if size == round(size, 0) and size < 1e7:
        text = f"{size:.0f}"
    elif size < 10.0**-decimals or size >= 1e7:
        text = f"{size:.3g}"
    else:
        text = f"{size:.{decimals + (size < 0.1)}f}"
    return "−" + text if value < 0 else text


def fixed(value: float, decimals: int, sign: bool = False) -> str:
    """A fixed number of decimals, so that a column lines up."""
    huge = abs(value) >= 1e12 or (decimals > 8 and value != 0)
    style = ".4g" if huge else f",.{min(decimals, 8)}f"
    return f"{value:{'+' if sign else ''}z{style}}".replace("-", "−")


def decimals_apart(first: float, second: float) -> int:
    """The decimals, from two up, with which two different figures do not read the same."""
    return next((d for d in range(2, 7) if format_number(first, d) != format_number(second, d)), 2)


def decimals_for(scale: float, digits: int = 3) -> int:
    """The decimals that show `digits` significant digits of numbers of this size."""
    return max(0, digits - 1 - math.floor(math.log10(scale))) if scale > 0 else 0


def term(value: float) -> str:
    """A figure fit to follow an operator."""
    return f"({format_number(value)})" if value < 0 else format_number(value)


def listed(items: Iterable[object], most: int = 6) -> str:
    """`1, 2 and 3`"""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def shell_line(words: Iterable[str]) -> str:
    """A command to paste. Double quotes mean the same to every shell; cmd.exe keeps single ones."""

    def quoted(word: str) -> str:
        if re.fullmatch(r"[\w./=:-]+", word):
            return word
        if sys.platform == "win32" or not re.search(r'["$`\\!]', word):
            return '"' + word.replace('"', '""') + '"'
        return shlex.quote(word)

    return " ".join(map(quoted, words))
