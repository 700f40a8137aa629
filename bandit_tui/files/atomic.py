"""Writes a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bandit_tui.errors import InputError, printable
from bandit_tui.text_files import exists


@contextmanager
def _draft_beside(path: Path) -> Iterator[tuple[Path, Path]]:
    """The file that `path` leads to, and a spare name in its folder."""
    name = printable(str(path), 200)
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(
                f"Cannot write {name}: it is read-only, or not a file. Choose another."
            )
        draft = target.with_name(f".{secrets.token_hex(6)}.part")
        try:
            yield target, draft
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot write {name}: {reason}. Choose another place.") from error


def check_writable(path: Path) -> None:
    with _draft_beside(path) as (_, draft):
        draft.touch(exist_ok=False)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    with _draft_beside(path) as (target, draft):
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


def same_file(first: Path, second: Path) -> bool:
    if exists(first) and exists(second):
        return first.samefile(second)
    return os.path.realpath(first) == os.path.realpath(second)
