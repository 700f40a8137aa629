"""The puzzles: a position, the pulls left, and "which arm?"."""

import asyncio
import uuid
from functools import partial
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from bandit_tui.charts.look import BOLD
from bandit_tui.core.wording import counted
from bandit_tui.play.puzzles import LIVES, Puzzle, Run, make_puzzle
from bandit_tui.play.rules import fresh_seed
from bandit_tui.ui.page import Page
from bandit_tui.ui.terminal.typeahead import STEERING
from bandit_tui.ui.widgets.keys import key, pair
from bandit_tui.ui.widgets.machines.card import Scene, Sign
from bandit_tui.ui.widgets.machines.row import Machines


class PuzzlePage(Page):
    tab = "play"
    about = (
        "Each puzzle is a moment in a game of win-or-lose arms. Pick the arm that leads to the "
        "most wins by the end, if you play on perfectly. Half of the answers explore. The margins "
        "narrow as you go, and the third miss ends the run."
    )
    AUTO_FOCUS = ""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("1", "answer(0)", "answer", "Answer with this arm", shown_as="1 2…"),
        key("2", "answer(1)"),
        key("3", "answer(2)"),
        *pair("left", "right", "aim", help="Select an arm, for enter to answer with"),
        key("enter,space", "go_on", "go on", "Answer with the selected arm, or go on"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.run, self.best, self._record = Run(), 0, False
        self.puzzle: Puzzle | None = None
        self.answer: int | None = None
        self._key, self._rng = uuid.uuid4().hex, np.random.default_rng(fresh_seed())
        self.machines = Machines()
        self._question, self._marking = Static(id="question"), Static(id="marking")

    def body(self) -> ComposeResult:
        yield from (self._question, self.machines, self._marking)

    def on_mount(self) -> None:
        self.watch(self.app, "look", self._redraw)
        self._read_best()
        self._next()

    @work
    async def _read_best(self) -> None:
        self.best = max(await self.app.read(self.app.store.best_puzzle_run) or 0, self.best)
        self._redraw()

    @work(exclusive=True, group=STEERING)
    async def _next(self) -> None:
        if not self.run.lives:
            self.run, self._key, self._record = Run(), uuid.uuid4().hex, False
        self.puzzle = None
        puzzle = await asyncio.to_thread(make_puzzle, self.run.solved, self._rng)
        self.puzzle, self.answer = puzzle, None
        self.machines.show(Scene(puzzle.evidence), None)
        self.note.say("A hill shows where an arm's chance of a win may lie.")
        self._redraw()

    def _redraw(self) -> None:
        self.title = f"Puzzles · solved {self.run.solved} · best run {self.best}"
        if puzzle := self.puzzle:
            self._question.update(self._asked(puzzle))
            self._marking.update("" if self.answer is None else self._marked(puzzle, self.answer))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("answer", "aim"):
            return self.answer is None
        return super().check_action(action, parameters)

    def on_machines_clicked(self, event: Machines.Clicked) -> None:
        self.action_answer(event.arm) if self.answer is None else self.action_go_on()

    def action_aim(self, by: int) -> None:
        self.machines.aim(0 if self.machines.selected is None else by)

    def action_go_on(self) -> None:
        if self.puzzle and self.answer is not None:
            self._next()
        elif self.machines.selected is not None:
            self.action_answer(self.machines.selected)

    def action_answer(self, arm: int) -> None:
        puzzle, run = self.puzzle, self.run
        if not puzzle or self.answer is not None or arm >= len(puzzle.worth):
            return
        self.answer = arm
        run.results.append(arm == puzzle.answer)
        if run.solved > self.best:
            self.best, self._record = run.solved, True
        save = partial(self.app.store.save_puzzle_run, self._key, run.solved)
        self.app.writes.keep(self._key, save, f"your run of {counted(run.solved, 'puzzle')}")
        signs = {
            arm: Sign(["your answer"], "bad"),
            puzzle.answer: Sign(["best move"], "good", arm == puzzle.answer),
        }
        self.machines.show(Scene(puzzle.evidence, signs), arm, "pull")
        self.note.say(f"Press enter for {'the next puzzle' if run.lives else 'a new run'}.")
        self._redraw()

    def _asked(self, puzzle: Puzzle) -> Text:
        look, run = self.look, self.run
        return Text.assemble(
            f"Puzzle {len(run.results) + (self.answer is None)}   lives",
            (" ●" * run.lives, look.ink("bad")),
            (" ○" * (LIVES - run.lives), look.ink("faint")),
            (f"\n\n{counted(puzzle.left, 'pull')} left.", look.ink("accent") + BOLD),
            (" Which arm do you pull next?", BOLD),
        )

    def _marked(self, puzzle: Puzzle, answer: int) -> Text:
        look, run = self.look, self.run
        if answer == puzzle.answer:
            mark, why = ("✓ Right. ", look.ink("good") + BOLD), puzzle.reasons.for_the_best()
        else:
            kind, why = puzzle.reasons.against(answer)
            mark = f"✗ {kind}. ", look.ink("bad") + BOLD
        worth = ", ".join(f"{wins:.2f} after arm {arm}" for arm, wins in enumerate(puzzle.worth, 1))
        record = " That is your best run yet!" * self._record
        return Text.assemble(
            mark,
            why,
            (f"\nWins to expect: {worth}.", look.ink("muted")),
            (f"\nThe run is over, with {run.solved} solved.{record}" * (not run.lives), BOLD),
        )
