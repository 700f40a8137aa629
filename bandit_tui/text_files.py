"""Reads a user's text file, however it was saved."""

import os
from pathlib import Path

from bandit_tui.errors import InputError, printable

ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
"""Tried in turn, unless the file starts with a byte order mark."""


def exists(path: Path | str) -> bool:
    """Unlike Path's own, it never raises: not for an overlong name, nor a forbidden folder."""
    return os.access(path, os.F_OK) if "\0" not in str(path) else False


def read_bytes(path: Path, most_megabytes: int) -> bytes:
    name = printable(str(path), 200)
    try:
        if not path.is_file():
            raise InputError(f"There is no file {name}. Check the name and the folder.")
        if path.stat().st_size > most_megabytes * 1e6:
            raise InputError(f"{name} is over the limit of {most_megabytes} MB. Use a smaller one.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error


def read_text(path: Path, most_megabytes: int) -> str:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(read_bytes(path, most_megabytes), user_encodings=ENCODINGS).unicode_markup
    if text is None or "\0" in text:
        raise InputError(
            f"{printable(path.name)} is not a text file. Save it as UTF-8 text or CSV."
        )
    return text
