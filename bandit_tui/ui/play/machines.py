"""The row of machines, and the line above it that says how the game stands."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message

from bandit_tui.charts.layout import fit, meter, side_by_side
from bandit_tui.play.game import Game
from bandit_tui.ui.play.card import LIT, Card
from bandit_tui.ui.play.standings import score_text
from bandit_tui.ui.widgets.canvas import Canvas

NARROWEST, WIDEST = 8, 30


class Machines(Canvas):
    @dataclass
    class Pulled(Message):
        arm: int

    def __init__(self) -> None:
        super().__init__()
        self.game: Game | None = None
        self.selected = 0
        self.page = range(0)
        """The arms that are in sight."""
        self._card = NARROWEST

    def draw(self, width: int, height: int) -> Sequence[Text]:
        game = self.game
        if game is None:
            return []
        arms = game.rules.task.arms
        room = max(1, min(arms, width // NARROWEST))
        first = min(max(self.page.start, self.selected + 1 - room), self.selected, arms - room)
        self.page, self._card = range(first, first + room), min(width // room, WIDEST)
        seen = game.seen(self.page, game.context)
        cards = [
            Card(game, arm, paid, self._card - 2, self.look).lines(height - 1, arm == self.selected)
            for arm, paid in zip(self.page, seen, strict=True)
        ]
        margin = " " * ((width - room * self._card) // 2)
        return [
            self._banner(game, width),
            *(Text(margin) + line for line in side_by_side(cards, [self._card] * room)),
        ]

    def _banner(self, game: Game, width: int) -> Text:
        look, task, done = self.look, game.rules.task, len(game.arms)
        left = Text.assemble(
            (f" Pull {min(done + 1, task.steps)} of {task.steps} ", "bold"),
            meter(done / task.steps, min(20, width // 6), look.ink("accent"), look),
        )
        if task.contexts > 1:
            name = f" {look.colour_name(game.context).upper()} machine "
            left.append("  ").append(name, look.curve(game.context) + LIT)
        if len(self.page) < task.arms:
            left.append(
                f"  arms {self.page.start + 1}-{self.page.stop} of {task.arms:,}", look.ink("muted")
            )
        right = Text("assisted  " if game.assisted else "", look.ink("muted"))
        right = Text.assemble(right, "score ", (f"{score_text(sum(game.rewards))} ", "bold"))
        return fit(left, width - right.cell_len) + right

    def on_click(self, event: events.Click) -> None:
        margin = (self.size.width - len(self.page) * self._card) // 2
        place = (event.x - margin) // self._card
        if event.y > 0 and 0 <= place < len(self.page):
            self.post_message(self.Pulled(self.page[place]))
