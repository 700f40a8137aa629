"""What the debrief's sections are written on."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from bandit_tui.charts.layout import Column, table, wrapped
from bandit_tui.charts.look import Look
from bandit_tui.core.wording import decimals_for, fixed
from bandit_tui.play.debrief import Account, Debrief
from bandit_tui.ui.play.standings import YOUR_COLOUR


class Sheet:
    def __init__(self, debrief: Debrief, colours: Sequence[int], look: Look, width: int) -> None:
        self.debrief, self.game, self.look, self.width = debrief, debrief.game, look, width
        self.lines: list[Text] = []
        self._colours = colours
        size = max(
            abs(x) for each in debrief.standings for x in (each.score, each.best, each.regret)
        )
        self.decimals = decimals_for(size)

    def heading(self, title: str) -> None:
        self.lines += [Text(), Text(title, self.look.ink("accent") + Style(bold=True))]

    def say(self, words: Text | str, role: str = "text") -> None:
        text = self.look.words(words) if isinstance(words, str) else words
        self.lines += wrapped(text, self.width, self.look.ink(role))

    def table(self, *columns: Column) -> None:
        self.lines += table(columns, self.width, self.look)

    def name(self, account: Account) -> Text:
        colour = YOUR_COLOUR if account.place is None else self._colours[account.place]
        return self.look.legend(colour, account.record.name)

    def points(self, value: float, sign: bool = False) -> str:
        return fixed(value, self.decimals, sign)
