"""The ranked list, in as many columns as it takes for a whole class to be in sight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Size
from textual.message import Message

from bandit_tui.charts.layout import boxed, fit, side_by_side
from bandit_tui.classroom.board import By, Contestant
from bandit_tui.core.wording import fixed
from bandit_tui.play.report import percent, score_decimals
from bandit_tui.ui.board.pictures import agent_colour
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.ui.widgets.keys import key, pair

ASSISTED = "*"
NAME_WIDTHS = 12, 24
FIGURES_WIDTH = 21
"""Of a rank, a score, an accuracy, and the spaces around them."""
LEFT_FOR_CHARTS = 38


def _identity(player: Contestant) -> object:
    return player.claim and player.claim.user, player.name, player.place


class Ladder(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("up", "down", "move", "select", "Select a player"),
        *pair("left,pageup", "right,pagedown", "turn", help="Move by a column"),
        *pair("home", "end", "move", size=10**6),
        key("enter", "open", "review", "Open the selected player's game in the review"),
    ]

    @dataclass
    class Opened(Message):
        player: Contestant

    def __init__(self) -> None:
        super().__init__()
        self.rungs: Sequence[tuple[int, Contestant]] = ()
        """Each a rank and a player."""
        self.selected: int | None = None
        """Nobody, until a key is pressed: a projector needs no cursor."""
        self._by: By = "score"

    def show(self, rungs: Sequence[tuple[int, Contestant]], by: By) -> None:
        """The selection stays on its player."""
        if self.selected is not None:
            places = {_identity(player): at for at, (_, player) in enumerate(rungs)}
            self.selected = places.get(_identity(self.rungs[self.selected][1]))
        self.rungs, self._by = rungs, by
        self.refresh(layout=True)
        self.redraw()

    def get_content_width(self, container: Size, viewport: Size) -> int:
        longest = max((cell_len(player.label) + 2 for _, player in self.rungs), default=0)
        wanted = min(max(longest, NAME_WIDTHS[0]), NAME_WIDTHS[1]) + FIGURES_WIDTH
        room = viewport.width - max(LEFT_FOR_CHARTS, 2 * viewport.width // 5) - 2
        return 2 + min(
            max(room, NAME_WIDTHS[0] + FIGURES_WIDTH),
            wanted * self._columns(room, container.height),
        )

    def _columns(self, width: int, height: int) -> int:
        needed = math.ceil(len(self.rungs) / max(1, height - 3))
        return max(1, min(needed, width // (NAME_WIDTHS[0] + FIGURES_WIDTH)))

    def _page(self) -> tuple[range, int]:
        """The places in sight, and how many of them a column holds."""
        columns = self._columns(self.size.width - 2, self.size.height)
        rows = max(1, min(self.size.height - 3, math.ceil(len(self.rungs) / columns)))
        first = (self.selected or 0) // (rows * columns) * rows * columns
        return range(first, min(first + rows * columns, len(self.rungs))), rows

    def draw(self, width: int, height: int) -> Sequence[Text]:
        (page, rows), look = self._page(), self.look
        cell = (width - 2) // self._columns(width - 2, height)
        heading = Text.assemble(
            *(
                (f" {name} ", look.ink("accent" if name == self._by else "muted"))
                for name in ("score", "accuracy")
            )
        )
        decimals = score_decimals([player.score for _, player in self.rungs] or [0])
        blocks = [
            [
                fit(heading, cell, right=True),
                *(self._line(at, cell, decimals) for at in page[top : top + rows]),
            ]
            for top in range(0, len(page), rows)
        ]
        lines = side_by_side(blocks, [cell] * len(blocks)) if blocks else []
        whole = len(page) == len(self.rungs)
        status = "" if whole else f"{page.start + 1} to {page.stop} of {len(self.rungs)}"
        return boxed(lines, width, height, look, f"By {self._by}", status)

    def _line(self, at: int, width: int, decimals: int) -> Text:
        (number, player), look = self.rungs[at], self.look
        mark = ASSISTED if player.assisted else " "
        figures = f" {fixed(player.score, decimals)}{mark}   {percent(player.accuracy):>6} "
        name = Text(player.label)
        if (colour := agent_colour(player)) is not None:
            name = look.legend(colour, look.words(player.label))
            name.stylize(look.curve(colour))
        rank = Text(f"{number:>3} ", look.ink("muted"))
        line = Text.assemble(rank, fit(name, width - rank.cell_len - len(figures)), figures)
        return look.highlight(line) if at == self.selected else line

    def action_move(self, by: int) -> None:
        if self.rungs:
            start = -1 if self.selected is None else self.selected
            self.selected = max(0, min(start + by, len(self.rungs) - 1))
            self.redraw()

    def action_turn(self, by: int) -> None:
        self.selected = self.selected or (0 if self.rungs else None)
        self.action_move(by * self._page()[1])

    def action_open(self) -> None:
        if self.selected is None:
            self.action_move(1)
        elif self.rungs:
            self.post_message(self.Opened(self.rungs[self.selected][1]))

    def on_click(self, event: events.Click) -> None:
        (page, rows), (width, height) = self._page(), self.size
        column = (event.x - 1) * self._columns(width - 2, height) // (width - 2)
        if 0 <= event.y - 2 < rows and (at := page.start + column * rows + event.y - 2) in page:
            again, self.selected = at == self.selected, at
            self.redraw()
            if again:
                self.action_open()

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)
