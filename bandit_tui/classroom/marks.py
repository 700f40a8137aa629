"""Writes marks, and never over what they were made from."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from bandit_tui.classroom.board import Standings
from bandit_tui.classroom.tournament import League
from bandit_tui.errors import InputError, printable
from bandit_tui.files.atomic import check_writable, replacing, same_file
from bandit_tui.files.export import export
from bandit_tui.files.tables import Cells, write_csv


def to_json(mapping: Mapping[str, Any]) -> bytes:
    return orjson.dumps(mapping) + b"\n"


def write_marks(
    path: Path, rows: Sequence[Cells], mapping: Mapping[str, Any], columns: Sequence[str] = ()
) -> None:
    if path.suffix.lower() == ".csv":
        write_csv(rows, path, columns)
    else:
        with replacing(path) as file:
            file.write(to_json(mapping))


def refuse_planted(path: Path, folder: Path) -> None:
    """In a folder that students can write to, a link could lead the marks over any other file."""
    inside = Path(os.path.realpath(path.parent)).is_relative_to(os.path.realpath(folder))
    if inside and os.path.islink(path):  # noqa: PTH114 (Path's raises where it may not look)
        raise InputError(
            f"{printable(str(path))} is a link in a shared folder. Choose another name."
        )


def check_board_output(path: Path, folder: Path, standings: Standings) -> None:
    name = printable(str(path))
    if path.suffix.lower() not in (".csv", ".json"):
        raise InputError(f"Cannot tell the format of {name}. End it in .csv or .json.")
    refuse_planted(path, folder)
    if any(same_file(path, folder / file) for file in standings.files):
        raise InputError(f"{name} holds games of this board. Choose another name.")
    check_writable(path)


def check_league_output(path: Path, folder: Path) -> None:
    if path.suffix.lower() == ".toml":
        raise InputError("A tournament is no experiment file. Save its marks as .csv or .json.")
    refuse_planted(path, folder)


def save_league(league: League, path: Path, table: str | None) -> None:
    """Its marks, or else one of `run`'s tables or figures."""
    refuse_planted(path, league.folder)
    if path.suffix.lower() == ".json" or (path.suffix.lower() == ".csv" and not table):
        write_marks(path, league.marks(), league.to_mapping())
    elif (result := league.result()).results:
        export(result, path, table or "curves")
    else:
        raise InputError(
            f"Every entry failed, so {printable(str(path))} would be empty. See why without -o."
        )
