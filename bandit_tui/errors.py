"""The error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message is short, and names the cause and the fix."""


def printable(text: str, limit: int = 60) -> str:
    """A user's text made fit for one line of a terminal: no control codes, and not too long."""
    line = "".join(char if char.isprintable() else " " for char in text[: limit + 1])
    return line if len(text) <= limit else line[: limit - 1] + "…"


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest right one."""
    choices = list(known)
    if nearest := get_close_matches(name[:100].lower(), choices, n=1):
        fix = f"Did you mean '{printable(nearest[0])}'?"
    elif choices:
        fix = f"Choose from: {printable(', '.join(choices), 300)}."
    else:
        fix = "It takes none."
    return InputError(f"Unknown {kind} '{printable(name)}'. {fix}")
