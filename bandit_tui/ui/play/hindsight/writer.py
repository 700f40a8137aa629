"""What the sections are written on."""

from collections.abc import Sequence

from rich.text import Text

from bandit_tui.charts.layout import Column, table, wrapped
from bandit_tui.charts.look import BOLD, Look
from bandit_tui.core.wording import decimals_for, fixed
from bandit_tui.play.hindsight import Hindsight
from bandit_tui.play.review import Account
from bandit_tui.ui.play.scoreboard import colour_of


class Writer:
    def __init__(
        self, hindsight: Hindsight, colours: Sequence[int], look: Look, width: int
    ) -> None:
        self.hindsight, self.review, self.game = hindsight, hindsight.review, hindsight.review.game
        self.look, self.width, self._colours = look, width, colours
        self.lines: list[Text] = []
        figures = (
            *hindsight.best.values(),
            *hindsight.regrets.values(),
            *(a.score for a in self.review.players),
        )
        self.decimals = decimals_for(max(map(abs, figures)))

    def heading(self, title: str) -> None:
        self.lines += [Text(), Text(title, self.look.ink("accent") + BOLD)]

    def say(self, words: Text | str, role: str = "text") -> None:
        text = self.look.words(words) if isinstance(words, str) else words
        self.lines += wrapped(text, self.width, self.look.ink(role))

    def table(self, *columns: Column) -> None:
        self.lines += table(columns, self.width, self.look)

    def name(self, account: Account) -> Text:
        colour = colour_of(account.record, account.place, self._colours)
        return self.look.legend(colour, account.record.name)

    def points(self, value: float, sign: bool = False) -> str:
        return fixed(value, self.decimals, sign)
