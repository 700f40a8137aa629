"""Dialogs that choose a file to open or to write."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bandit_tui.environments.data.environment import data_path
from bandit_tui.errors import printable
from bandit_tui.ui.widgets.dialogs import Option, Picker, matching

if TYPE_CHECKING:
    from bandit_tui.ui.app import BanditApp

MOST_LISTED = 500


def open_file(
    app: "BanditApp", title: str, suffixes: Sequence[str], then: Callable[[Path], object]
) -> None:
    def source(typed: str) -> list[Option]:
        folder, start = os.path.split(typed)
        try:
            entries = sorted(
                os.scandir(data_path(folder or ".")), key=lambda entry: entry.name.lower()
            )
        except (OSError, ValueError) as error:
            return [
                Option(f"Cannot open this folder: {getattr(error, 'strerror', error)}", retype="")
            ]
        files: list[Option] = []
        folders: list[Option] = []
        for entry in entries:
            name, path = entry.name, Path(folder, entry.name)
            if (
                start.lower() not in name.lower()
                or (name[0] == "." and start[:1] != ".")
                or not name.isprintable()
            ):
                continue
            if os.path.isdir(entry):  # noqa: PTH112 (Path's own raises without permission)
                folders.append(Option(printable(name) + "/", retype=f"{path}/"))
            elif name == start or path.suffix.lower() in suffixes:
                option = Option(printable(name), act=partial(then, data_path(str(path))))
                files.insert(0 if name == start else len(files), option)
        up = [] if start else [Option("../", retype=os.path.normpath(Path(folder, "..")) + "/")]
        return [*files, *folders][:MOST_LISTED] + up

    app.push_screen(Picker(title, source, "Type a path, or part of a name"))


def save_file(
    app: "BanditApp", name: str, check: Callable[[Path], object], write: Callable[[Path], object]
) -> None:
    """Asks for a name, and before replacing a file. `write` runs off the UI thread."""

    def save(path: Path) -> None:
        app.keeper.do(
            partial(write, path), lambda _: app.tell(f"Saved {printable(str(path), 200)}")
        )

    def confirm(path: Path) -> None:
        if not path.exists():
            save(path)
            return
        options = [
            Option("Choose another name", act=partial(save_file, app, str(path), check, write)),
            Option("Replace it", act=partial(save, path)),
        ]
        app.push_screen(
            Picker("Replace?", matching(options), f"{printable(str(path), 200)} exists.", None)
        )

    def source(typed: str) -> list[Option]:
        path = data_path(typed.strip() or name)
        return [
            Option(
                f"Save as {printable(str(path))}",
                act=partial(confirm, path),
                check=partial(check, path),
            )
        ]

    app.push_screen(Picker("Save", source, "A file name", name))
