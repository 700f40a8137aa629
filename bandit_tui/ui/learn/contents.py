"""The course's contents: beside the lesson where there is room, and as a list to search."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from rich.text import Text

from bandit_tui.charts.layout import fit
from bandit_tui.charts.look import Look
from bandit_tui.learn.layout import tick_marks
from bandit_tui.learn.lessons import Part, exercises, lessons, parts
from bandit_tui.ui.widgets.dialogs import Choice
from bandit_tui.ui.widgets.rows import RowList

WIDTH = 27
"""Of a title and its ticks."""


class Contents(RowList, can_focus=False):
    BORDER_TITLE = "Lessons and exercises"

    def __init__(self) -> None:
        super().__init__()
        self.targets = [*(lesson.parts[0] for lesson in lessons().values()), *exercises()]

    def draw(self, shown: Part, ticks: Collection[str]) -> None:
        look, every = self.look, list(lessons().values())
        rows = [
            self._row(str(number), lesson.title, tick_marks(lesson.parts, ticks, look))
            for number, lesson in enumerate(every, 1)
        ]
        for part in exercises():
            rows.append(self._row(part.exercise, part.title, tick_marks([part], ticks, look)))
        self.show(rows, every.index(shown.lesson))
        self.border_subtitle = progress(ticks)

    def _row(self, number: str, title: str, marks: Text) -> Text:
        look = self.look
        words = fit(look.words(title), WIDTH - len(marks))
        return Text.assemble((f"{number:>4} ", look.ink("muted")), words, marks)


def progress(ticks: Collection[str]) -> str:
    return f"{sum(part.key in ticks for part in parts())} of {len(parts())} done"


def choices(
    go: Callable[[Part], object],
    ticks: Collection[str],
    scores: Mapping[str, tuple[int, int]],
    look: Look,
) -> list[Choice]:
    """The lessons, and then the book's exercises."""
    found = []
    for number, (key, lesson) in enumerate(lessons().items(), 1):
        quiz = "quiz {} of {}".format(*scores[key]) if key in scores else ""
        detail = f"{tick_marks(lesson.parts, ticks, look).plain:7}{quiz}"
        label = look.words(f"{number:>2} {lesson.title}")
        found.append(Choice(label, detail, partial(go, lesson.parts[0])))
    return found + [
        Choice(look.words(part.heading), "✓" if part.key in ticks else "·", partial(go, part))
        for part in exercises()
    ]
