"""The commands for learning."""

import sys
from pathlib import Path

import click

from bandit_tui.cli.launching import launch
from bandit_tui.cli.options import FILE, look_options
from bandit_tui.errors import InputError, printable


@click.command()
@click.argument("where", metavar="[LESSON | 2.N | FILE.py]", required=False)
@look_options
def learn(where: str | None, glyphs: str | None, theme: str | None) -> None:
    """Take the course. It opens where you left it, or on a lesson, an exercise or your file."""
    from bandit_tui.files.exercises import exercises_in
    from bandit_tui.learn.code.exercises import exercise_named
    from bandit_tui.learn.lessons import find_part

    files = (Path(where),) if where and where.lower().endswith(".py") else ()
    for path in files:
        if not (names := exercises_in(path)):
            raise InputError(
                f"{printable(path.name)} holds no exercise. See `bandit-tui new --help`."
            )
        where = f"code/{exercise_named(names[0])}"
    lesson = find_part(where).key if where else ""
    launch(glyphs, theme, page="learn", lesson=lesson, exercise_files=files)


@click.command()
@look_options
def quiz(glyphs: str | None, theme: str | None) -> None:
    """Take the quiz."""
    launch(glyphs, theme, page="quiz")


@click.command()
@click.argument("path", metavar="FILE.py", type=FILE)
def check(path: Path) -> None:
    """Check an exercise that `new --exercise` began. Exits with 0 if it is right, 1 if not."""
    from bandit_tui.cli.output import Printer
    from bandit_tui.learn.code.check import check_file
    from bandit_tui.learn.code.report import mark_lines

    printer, marks = Printer(), check_file(path)
    for mark in marks:
        printer.print(mark_lines(mark, printer.width, printer.look))
    sys.exit(0 if all(mark.right for mark in marks) else 1)


LEARNING = learn, quiz, check
