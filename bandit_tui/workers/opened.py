"""The files that users' code has read in workers. They are inputs, as much as a data file is."""

import importlib.util
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from bandit_tui.workers.last_words import is_users

_SYSTEM = ("/dev/", "/proc/", "/sys/")

opened: dict[str, bool] = {}
"""Each file that was opened, and whether ever for writing: a log or a cache is no input."""


def watch_opens() -> None:
    """In a worker: from now on, notes every such file."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path = str(Path(os.fsdecode(arguments[0])).absolute())
            if is_users(path) and not path.startswith(_SYSTEM):
                note_opened({path: bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))})

    sys.addaudithook(audit)


def note_opened(news: dict[str, bool]) -> None:
    for path, written in news.items():
        opened[path] = written or opened.get(path, False)


def files_read() -> list[Path]:
    paths = (_source_of(path) for path, written in opened.copy().items() if not written)
    return [Path(path) for path in paths if os.access(path, os.R_OK) and Path(path).is_file()]


def _source_of(path: str) -> str:
    """An import opens a module's compiled copy, and may never open its text."""
    with suppress(ValueError):
        return importlib.util.source_from_cache(path)
    return path
