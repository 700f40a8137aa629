"""Finds what each student has put in a folder. It runs nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bandit_tui.errors import InputError, printable
from bandit_tui.files.atomic import same_file
from bandit_tui.plugins.source import Source
from bandit_tui.text_files import read_bytes

PACKED = (".zip", ".tar", ".tar.gz", ".tgz", ".7z", ".rar", ".ipynb", ".py.txt")
MOST_FILES = 100
"""In one student's sub-folder."""


@dataclass(frozen=True)
class Submission:
    """A file, or a sub-folder with all that is in it."""

    name: str
    path: Path
    files: list[Path]
    """Those that could hold an agent. No other script is run."""
    imported: frozenset[Path]
    """The files, of anybody's, that another imports. One without an agent is no failure."""
    fault: str = ""


def python_files(folder: Path) -> Iterator[Path]:
    """At any depth, as an unpacked archive has them, but not in a virtual environment."""
    for parent, folders, files in os.walk(folder):
        if "pyvenv.cfg" in files:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if _shown(name))
        yield from (Path(parent, name) for name in sorted(files) if _is_python(name))


def find_submissions(folder: Path, teachers: Sequence[Path] = ()) -> list[Submission]:
    """In order of name, without the `teachers` own files."""
    try:
        paths = sorted(path for path in folder.iterdir() if _shown(path.name))
    except OSError as error:
        problem = f"Cannot open the folder {printable(str(folder), 200)}: {error.strerror}."
        raise InputError(f"{problem} Name the folder that holds the entries.") from error
    held: dict[Path, list[Path]] = {}
    for path in paths:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path's raises where it may not look)
        found = list(python_files(path)) if is_folder else [path][: _is_python(path.name)]
        own = [file for file in found if not any(same_file(file, other) for other in teachers)]
        if (
            own
            or _is_packed(path, paths)
            or (is_folder and not found and not (path / "pyvenv.cfg").exists())
        ):
            held[path] = own
    if not any(held.values()):
        raise InputError(
            f"There is no Python file in {printable(str(folder), 200)}. Put each entry there, as "
            "a file or a sub-folder."
        )
    sources = {
        file: _source(file) for files in held.values() if len(files) <= MOST_FILES for file in files
    }
    imported = frozenset(p for source in sources.values() if source for p in source.paths[1:])
    submissions = []
    for path, files in held.items():
        name, fault = path.stem if files == [path] else path.name, ""
        if _is_packed(path, paths):
            fault = "It is not a Python file. Unpack it, or save its code as one."
        elif len(files) > MOST_FILES:
            files, fault = [], f"It has over {MOST_FILES} Python files. Keep the agent's own."
        elif not os.access(path, os.R_OK):
            files, fault = [], "It cannot be read. Check its permissions, or where it links to."
        likely = [file for file in files if files == [path] and not sources[file]] or [
            file for file in files if _mentions_us(file, sources[file])
        ]
        submissions.append(Submission(printable(name, 40), path, likely, imported, fault))
    return submissions


def _shown(name: str) -> bool:
    return not name.startswith((".", "__"))


def _is_python(name: str) -> bool:
    return _shown(name) and name.lower().endswith(".py")


def _is_packed(path: Path, beside: Sequence[Path]) -> bool:
    """Whether it looks like an entry that nobody has unpacked, and so must not go unlisted."""
    student = path.name.partition(".")[0]
    unpacked = any(other.name in (student, f"{student}.py") for other in beside)
    return path.name.lower().endswith(PACKED) and not unpacked


def _source(file: Path) -> Source | None:
    with suppress(InputError):  # Its entry reads it again, and fails with the reason.
        return Source.read(file) if _is_regular(file) else None
    return None


def _is_regular(file: Path) -> bool:
    """Reading a pipe would wait for ever."""
    return os.path.isfile(file)  # noqa: PTH113 (Path's raises where it may not look)


def _mentions_us(file: Path, source: Source | None) -> bool:
    if source:
        return any(b"bandit_tui" in text for _, _, text in source.modules)
    try:
        return not _is_regular(file) or b"bandit_tui" in read_bytes(file, 1).replace(b"\0", b"")
    except InputError:
        return True
