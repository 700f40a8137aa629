"""The Board screen: it follows a folder, and shows nothing of the true values until asked."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.dom import DOMNode

from bandit_tui.charts.layout import wrapped
from bandit_tui.classroom.board import UNGUARDED, Contestant, Standings
from bandit_tui.core.wording import counted, listed, shell_line
from bandit_tui.errors import InputError, printable
from bandit_tui.play.game import Game
from bandit_tui.ui.board.ladder import ASSISTED, Ladder
from bandit_tui.ui.board.pictures import (
    CLASS_COLOUR,
    averaged,
    regret_chart,
    reward_chart,
    truth_lines,
)
from bandit_tui.ui.page import Page
from bandit_tui.ui.play.review import ReviewDialog
from bandit_tui.ui.terminal.typeahead import STEERING
from bandit_tui.ui.widgets.bars import Note, TopBar
from bandit_tui.ui.widgets.chart_view import ChartView
from bandit_tui.ui.widgets.dialogs import TextDialog
from bandit_tui.ui.widgets.keys import key
from bandit_tui.ui.widgets.reader import Reader

LOOK_SECONDS = 0.4
ELSEWHERE = ("go", "play_setup", "lesson")
"""A stray key must not take the board off the projector."""


class BoardPage(Page):
    tab = "board"
    about = (
        "Games appear here as they are handed in. Each is replayed from its pulls, and a person's "
        f"first is the one that counts. {ASSISTED} marks an assisted game, which the class's "
        "average leaves out. Score is partly luck; accuracy prices each pull on what the player "
        "knew. For the marks, run this command again with -o marks.csv."
    )
    AUTO_FOCUS = "Ladder"

    BINDINGS: ClassVar[list[BindingType]] = [
        key("m", "rank", "rank by", "Rank by accuracy, or again by score"),
        key("A", "reveal", "reveal", "Reveal the true values and the regret, or hide them again"),
        key("exclamation_mark", "skipped", "skipped", "List what was skipped, and why"),
        key("y", "copy", "copy", "Copy the command that students run"),
    ]

    def __init__(self) -> None:
        super().__init__()
        assert self.app.opening.board
        self.board, self.top_bar = self.app.opening.board, TopBar("play")
        self.standings, self.revealed = Standings(), False
        self._trouble = self._news = ""
        self.ladder, self._invitation = Ladder(), Note()
        self._reward, self._regret = ChartView("reward"), ChartView("regret")
        self._truth = Reader("truth", focusable=False)

    def body(self) -> ComposeResult:
        yield self._invitation
        with Horizontal(classes="fill"):
            yield self.ladder
            yield Vertical(self._reward, self._regret, self._truth, classes="fill")

    def on_mount(self) -> None:
        self._show()
        self._follow()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ELSEWHERE and super().check_action(action, parameters)

    def documented(self) -> Iterator[tuple[DOMNode, Binding]]:
        return (k for k in super().documented() if not k[1].action.startswith(ELSEWHERE))

    @work(group="watch")
    async def _follow(self) -> None:
        """It looks for itself, since no system reports changes on a network's disks."""
        while True:
            try:
                standings, trouble = await asyncio.to_thread(self.board.read), ""
            except InputError as error:
                standings, trouble = self.standings, str(error)
            if standings is not self.standings or trouble != self._trouble:
                known = {person.label for person in self.standings.people}
                if new := [p.label for p in standings.people if p.label not in known]:
                    self._news = f"Latest: {listed(new[::-1][:3], 3)}."
                self.standings, self._trouble = standings, trouble
                self._show()
            await asyncio.sleep(LOOK_SECONDS)

    @property
    def _command(self) -> str:
        folder = printable(str(self.board.folder.path.absolute()), 1000)
        return shell_line(["bandit-tui", "play", self.standings.code or "CODE", "--board", folder])

    def _show(self) -> None:
        standings, machine = self.standings, self.standings.machine
        self.ladder.show(standings.ranked(self.board.by), self.board.by)
        self._invitation.say(self._command, "text")
        self.title = "Board · " + counted(len(standings.people), "player")
        self.set_class(bool(machine and self.revealed), "revealed")
        if machine:
            game = f"{counted(machine.task.steps, 'pull')} on {machine.rules.description}"
            self.title += f" · {game}"
        self._reward.show(partial(reward_chart, standings) if machine else None)
        people = len(averaged(standings))
        for chart in (self._reward, self._regret):
            chart.annotate(self.look.legend(CLASS_COLOUR, f"class ({people})") if people else "")
        if machine and self.revealed:
            self._regret.show(partial(regret_chart, standings))
            self._truth.show("True values", lambda width: truth_lines(standings, width, self.look))
            self._truth.refresh(layout=True)
        self._say()

    def _say(self) -> None:
        standings = self.standings
        if self._trouble or standings.unguarded:
            self.note.say(self._trouble or UNGUARDED, "bad")
            return
        sentences = [self._news if standings.people else "Waiting for the first game."]
        sentences += [f"{ASSISTED} assisted."] * any(p.assisted for p in standings.people)
        sentences += [f"{len(standings.skipped):,} skipped: ! says why."] * bool(standings.skipped)
        self.note.say(" ".join(sentences))

    def action_rank(self) -> None:
        self.board.by = "accuracy" if self.board.by == "score" else "score"
        self._show()

    def action_reveal(self) -> None:
        self.revealed = bool(self.standings.machine) and not self.revealed
        self._show()

    def action_copy(self) -> None:
        self.app.tell(self.app.copy(self._command))

    def action_skipped(self) -> None:
        skipped = self.standings.skipped

        def lines(width: int) -> list[Text]:
            said = (Text.assemble((item.file, "bold"), "  ", item.reason) for item in skipped)
            return [line for text in said for line in wrapped(text, width)] or [Text("Nothing.")]

        self.app.push_screen(TextDialog("Skipped", lines))

    def on_ladder_opened(self, event: Ladder.Opened) -> None:
        if self.app.screen is self:
            self._review(event.player)

    @work(exclusive=True, group=STEERING)
    async def _review(self, player: Contestant) -> None:
        assert self.standings.machine
        rules = self.standings.machine.rules
        game = await asyncio.to_thread(Game, rules, player.record.arms.tolist())
        game.player, game.assisted = player.label, player.assisted
        self.app.push_screen(ReviewDialog(game, self.revealed, player.place))
