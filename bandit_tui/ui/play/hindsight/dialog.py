"""Puts the sections in order, in two columns where there is room."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType

from bandit_tui.charts.layout import side_by_side, wrapped
from bandit_tui.play.hindsight import Hindsight
from bandit_tui.play.review import Review
from bandit_tui.ui.play.hindsight import arms, choices, score
from bandit_tui.ui.play.hindsight.writer import Writer
from bandit_tui.ui.widgets.bars import KeyBar
from bandit_tui.ui.widgets.dialogs import Dialog
from bandit_tui.ui.widgets.keys import key
from bandit_tui.ui.widgets.reader import Reader

TITLE = "In hindsight, knowing the true values"
TWO_COLUMNS_FROM = 150
GUTTER = 4


class HindsightDialog(Dialog):
    DEFAULT_CLASSES = "whole"
    BINDINGS: ClassVar[list[BindingType]] = [key("m", "close")]

    def __init__(self, review: Review, colours: Sequence[int]) -> None:
        super().__init__()
        self._review, self._colours, self.reader = review, colours, Reader()

    def compose(self) -> ComposeResult:
        yield from (self.reader, KeyBar())

    def on_mount(self) -> None:
        self.reader.show(TITLE, partial(wrapped, "Replaying the agents…"))
        self._replay()

    @work
    async def _replay(self) -> None:
        hindsight = await asyncio.to_thread(Hindsight, self._review)
        self.reader.show(TITLE, partial(self._lines, hindsight))

    def _lines(self, hindsight: Hindsight, width: int) -> list[Text]:
        def written(room: int, *sections: Callable[[Writer], None]) -> list[Text]:
            out = Writer(hindsight, self._colours, self.look, room)
            for section in sections:
                section(out)
            return out.lines

        if width < TWO_COLUMNS_FROM:
            return written(width, score.regret, arms.true_values, choices.timeline)[1:]
        half = width // 2
        top = [written(half - GUTTER, score.regret), written(half, arms.true_values)]
        return [*side_by_side(top, [half, half])[1:], *written(width, choices.timeline)]
