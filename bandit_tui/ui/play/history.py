"""Past games: the record against each agent, regret over time, and every pull as CSV."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from bandit_tui.charts.chart import Axis, Chart, Series, covering
from bandit_tui.charts.layout import Column, fit, table, wrapped
from bandit_tui.core.wording import format_number
from bandit_tui.errors import InputError, printable
from bandit_tui.files.atomic import check_writable
from bandit_tui.files.store import Saved
from bandit_tui.files.tables import write_csv
from bandit_tui.play.debrief import outcome
from bandit_tui.ui.widgets.bars import KeyBar
from bandit_tui.ui.widgets.chart_view import ChartView
from bandit_tui.ui.widgets.dialogs import Dialog
from bandit_tui.ui.widgets.files import save_file
from bandit_tui.ui.widgets.keys import key, pair
from bandit_tui.ui.widgets.reader import Reader
from bandit_tui.ui.widgets.rows import RowList

MOST_LISTED = 200


def tally(games: Sequence[Saved]) -> dict[str, list[int]]:
    """Wins, draws and losses against each agent, in games without help."""
    record: dict[str, list[int]] = {}
    for game in games:
        for name, score, _ in game.players[1:] if not game.assisted else ():
            record.setdefault(name, [0, 0, 0])[1 - outcome(game.players[0][1], score)] += 1
    return dict(sorted(record.items(), key=lambda item: -sum(item[1])))


class GameList(RowList):
    def list_games(self, games: Sequence[Saved]) -> None:
        self.border_title = "Your games"
        self.show([self._row(game) for game in games[:MOST_LISTED]])

    def _row(self, game: Saved) -> Text:
        state = f"unfinished, {len(game.arms)} of {game.setup.steps} pulls"
        if game.players:
            (_, score, regret), *rivals = game.players
            place = 1 + sum(outcome(theirs, score) > 0 for _, theirs, _ in rivals)
            state = (
                f"place {place} of {len(game.players)}, score {format_number(score)}, regret "
                f"{format_number(regret)}"
            )
        when = f" {datetime.fromisoformat(game.started).astimezone():%d %b %H:%M}  "
        muted = self.look.ink("muted")
        return Text.assemble(
            (when, muted),
            fit(printable(game.setup.title or "Custom"), 11),
            " ",
            state,
            ((", assisted" if game.assisted else ""), muted),
        )


class HistoryDialog(Dialog):
    DEFAULT_CLASSES = "whole"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "reopen", "debrief or resume"),
        key("e", "export", "export every pull"),
        *pair("pageup", "pagedown", "turn"),
        key("h", "close"),
    ]

    def __init__(self, games: Sequence[Saved], reopen: Callable[[Saved], object]) -> None:
        super().__init__()
        self._games, self._reopen = games, reopen
        self._list = GameList()
        self._record, self._chart = Reader(focusable=False), ChartView()

    def compose(self) -> ComposeResult:
        yield self._list
        with Horizontal(classes="fill"):
            yield from (self._record, self._chart)
        yield KeyBar()

    def on_mount(self) -> None:
        self._record.show("Your record, unassisted", self._record_lines)
        self._list.list_games(self._games)
        self._chart_selected()

    def on_option_list_option_highlighted(self) -> None:
        self._chart_selected()

    def on_option_list_option_selected(self) -> None:
        self.action_reopen()

    def _record_lines(self, width: int) -> list[Text]:
        if not (record := tally(self._games)):
            return wrapped("Finish a game without the coach to start your record.", width)
        columns = [
            Column("against", [printable(name) for name in record], right=False),
            Column("won-drew-lost", ["-".join(map(str, counts)) for counts in record.values()]),
        ]
        return table(columns, width, self.look)

    def _chart_selected(self) -> None:
        """Regret can only be compared between games of one kind."""
        setup = self._games[self._list.selected].setup
        alike = [
            g
            for g in reversed(self._games)
            if g.players
            and (g.setup.environment, g.setup.steps) == (setup.environment, setup.steps)
        ]
        numbers = np.arange(1, len(alike) + 1)
        regrets = np.array([game.players[0][2] for game in alike])
        series = Series("you", numbers, regrets, 0, stroke="marked")
        x, y = (
            Axis("game", 1, max(len(alike), 5), whole=True),
            covering("regret", [np.zeros(1), regrets]),
        )
        self._chart.show(
            lambda: Chart(
                f"Your regret in {printable(setup.title, 20) or 'these'} games", x, y, (series,)
            )
        )

    def action_turn(self, by: int) -> None:
        self._record.turn(by)

    def action_reopen(self) -> None:
        self.action_close()
        self.app.attempt(partial(self._reopen, self._games[self._list.selected]))

    def action_export(self) -> None:
        store = self.app.store

        def check(path: Path) -> None:
            if path.suffix.lower() != ".csv":
                raise InputError("End the name in .csv.")
            if not any(game.finished for game in self._games):
                raise InputError("There are no pulls to export until a game is finished.")
            check_writable(path)

        save_file(self.app, "bandit-games.csv", check, lambda path: write_csv(store.pulls(), path))
