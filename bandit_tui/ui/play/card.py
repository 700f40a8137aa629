"""One arm as a machine. It shows what the player has seen of it, and nothing else."""

from dataclasses import dataclass

import numpy as np
from rich.style import Style
from rich.text import Text

from bandit_tui.charts.layout import centred
from bandit_tui.charts.look import Look
from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import counted, format_number
from bandit_tui.play.game import Game

LIT = Style(bold=True, reverse=True)
MOST_TOKENS_ACROSS = 8
LINES_OF_FIGURES = 3


@dataclass(frozen=True)
class Card:
    game: Game
    arm: int
    paid: Array
    """Its rewards so far, in this context."""
    width: int
    """Inside its border."""
    look: Look

    def lines(self, height: int, selected: bool) -> list[Text]:
        look = self.look
        edge = look.ink("accent" if selected else "faint")
        if self.game.rules.task.contexts > 1:
            edge = look.curve(self.game.context)
        corners, side, rule = ("┏┓┗┛", "┃", "━") if selected else ("╭╮╰╯", "│", "─")
        if selected and look.glyphs == "ascii":
            rule = "="
        name = " 10 (key 0) " if self.arm == 9 and self.width >= 12 else f" {self.arm + 1} "
        top = Text(corners[0] + name.center(self.width, rule) + corners[1], edge)
        top.highlight_words([name], look.ink("text") + (LIT if selected else Style(bold=True)))
        body = self._body(max(1, height - 2 - LINES_OF_FIGURES))[-max(1, height - 2) :]
        return [
            top,
            *(
                Text.assemble((side, edge), centred(line, self.width), (side, edge))
                for line in body
            ),
            Text(corners[2] + rule * self.width + corners[3], edge),
        ]

    def _body(self, rows: int) -> list[Text]:
        muted = self.look.ink("muted")
        if not len(self.paid):
            lines = [Text()] * (rows + LINES_OF_FIGURES)
            lines[rows // 2] = Text("?", "bold")
            lines[-2] = Text("untried" if self.width > 6 else "new", muted)
            return lines
        picture = self._tokens(rows) if self.game.rules.task.two_valued else self._dots(rows)
        pulls = counted(len(self.paid), "pull") if self.width >= 9 else f"{len(self.paid)}×"
        return [*picture, self._last_payout(), self._mean(), Text(pulls, muted)]

    @property
    def _pays_one_or_nothing(self) -> bool:
        return self.game.rules.task.two_valued and self.game.rules.task.payouts == (0, 1)

    def _last_payout(self) -> Text:
        """Lit up if this was the latest pull of the game."""
        game, task, reward = self.game, self.game.rules.task, self.paid[-1]
        good = reward > task.payouts[0] if task.two_valued else reward >= np.mean(game.rewards)
        text = ("+" if reward > 0 else "") + _brief(reward, self.width - 1)
        if self._pays_one_or_nothing:
            text = "WIN" if good else "loss"
        latest = game.arms[-1], game.machine.contexts[len(game.arms) - 1]
        if latest == (self.arm, game.context):
            padded = text.center(min(len(text) + 2, self.width))
            return Text(padded, self.look.ink("good" if good else "bad") + LIT)
        return Text(("last " if self.width > 10 else "") + text.lower(), self.look.ink("muted"))

    def _mean(self) -> Text:
        paid, muted = self.paid, self.look.ink("muted")
        if self._pays_one_or_nothing:
            won = " won" if self.width >= 8 else ""
            return Text.assemble((f"{paid.mean():.0%}", "bold"), (won, muted))
        name = "mean " if self.width >= 11 else ""
        spread = (
            f", sd {format_number(paid.std(ddof=1))}" if len(paid) > 1 and self.width >= 21 else ""
        )
        mean = _brief(paid.mean(), self.width - len(name))
        return Text.assemble((name, muted), (mean, "bold"), (spread, muted))

    def _tokens(self, rows: int) -> list[Text]:
        """Wins and losses in order, piling up from the bottom."""
        across = max(1, min((self.width - 1) // 2, MOST_TOKENS_ACROSS))
        win, loss = Text("●", self.look.ink("good")), Text("○", self.look.ink("muted"))
        won = self.paid[-across * rows :] > self.game.rules.task.payouts[0]
        tokens = [win if is_win else loss for is_win in won]
        lines = [Text(" ").join(tokens[at : at + across]) for at in range(0, len(tokens), across)]
        return [*[Text()] * (rows - len(lines)), *reversed(lines)]

    def _dots(self, rows: int) -> list[Text]:
        """A dot a reward, higher for more, on a scale set by the rewards seen so far."""
        low, high = min(self.game.rewards), max(self.game.rewards)
        shares = (self.paid - low) / (high - low) if high > low else np.full(len(self.paid), 0.5)
        counts = np.bincount(np.minimum((shares * rows).astype(int), rows - 1), minlength=rows)
        dots = np.ceil(counts * min(1, self.width / counts.max())).astype(int)
        return [Text("•" * count, self.look.ink("accent")) for count in dots[::-1]]


def _brief(value: float, width: int) -> str:
    forms = (
        format_number(value),
        format_number(value, 1),
        format_number(round(value)),
        f"{value:.0e}",
    )
    return next((form for form in forms if len(form) <= width), forms[-1])
