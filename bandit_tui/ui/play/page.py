"""The Play screen."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count, islice
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from bandit_tui.charts.layout import wrapped
from bandit_tui.errors import InputError, printable
from bandit_tui.files.experiments import presets
from bandit_tui.files.games import find_game
from bandit_tui.files.store import Saved
from bandit_tui.play.challenge import encode, looks_like_code
from bandit_tui.play.coach import Coach
from bandit_tui.play.debrief import Debrief
from bandit_tui.play.game import YOU, Game, Rivals
from bandit_tui.play.machine import Record
from bandit_tui.play.rules import GAME_SIZES, Rules, fresh_seed
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.ui.messages import PlayNamed, PlaySetup
from bandit_tui.ui.page import Page
from bandit_tui.ui.play.debrief.report import report
from bandit_tui.ui.play.history import HistoryDialog
from bandit_tui.ui.play.machines import Machines
from bandit_tui.ui.play.standings import YOUR_COLOUR, Scorer, Standings, score_chart
from bandit_tui.ui.setup.dialog import SetupDialog
from bandit_tui.ui.setup.editor import Editor, EditorOptions
from bandit_tui.ui.setup.state import Setup
from bandit_tui.ui.terminal.typeahead import STEERING
from bandit_tui.ui.widgets.chart_view import ChartView
from bandit_tui.ui.widgets.dialogs import Choice, Picker, matching
from bandit_tui.ui.widgets.keys import key, pair
from bandit_tui.ui.widgets.reader import Reader
from bandit_tui.ui.work import InTurn

LONGEST_BORROWED_GAME = 100
OPTIONS = EditorOptions(
    "Opponents",
    tuple(GAME_SIZES.values()),
    lambda setup, catalog: Rules(setup, catalog).plan,
    ("hide",),
)
HOW_TO_PULL = "Find the best arm: press its number, or use ← → and enter, or click it."
READING_A_MACHINE = "Each machine shows its rewards so far, the last, their mean and its pulls."
WHILE_PLAYING = ("pull", "pull_selected", "aim", "turn_arms", "repeat", "coach")


class PlayPage(Page):
    tab = "play"
    about = (
        "Win as much as you can. Each arm pays from its own hidden distribution, and the agents "
        "play the same machine, pull for pull: the n-th pull of an arm carries the same luck for "
        "everybody. Your game is kept if you quit."
    )
    AUTO_FOCUS = ""

    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "1", "pull(0)", "pull", "Pull one of the first ten arms; 0 is the tenth", shown_as="1-9"
        ),
        *(key(str(arm % 10), f"pull({arm - 1})") for arm in range(2, 11)),
        *pair("left", "right", "aim", help="Select an arm; ↑ and ↓ move by a screenful"),
        *pair("up", "down", "turn_arms"),
        *pair("pageup", "pagedown", "turn_advice", help="Scroll the coach's advice"),
        key("enter", "pull_selected", help="Pull the selected arm"),
        key("space", "repeat", "again", "Pull the last arm again"),
        key(
            "a",
            "coach",
            "advice",
            "Ask the coach, which makes the game an assisted one",
        ),
        key("n", "new_game", "new game", "Play this game again on a new machine"),
        key("o", "open", "games", "Choose a game, or enter a challenge code"),
        key("h", "history", "history", "See your past games and your record"),
        key("y", "copy_code", "code", "Copy this game's challenge code"),
        key("v", "set_up", "set-up", "Set the environment, the length and the opponents"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.machines, self.standings, self.chart = Machines(), Standings(), ChartView()
        self.advice, self.report = Reader("coach", focusable=False), Reader()
        self.lower = Horizontal(self.chart, self.standings, id="lower")
        self.game = Game(self.app.opening.rules or Rules(find_game()))
        self.rivals: Rivals | None = None
        self.debrief: Debrief | None = None
        self.colours: list[int] = []
        self._coach: Coach | None = None
        self._adviser = InTurn()

    def body(self) -> ComposeResult:
        yield from (self.machines, self.advice, self.lower, self.report)

    def topic(self) -> str:
        rules = self.game.rules
        return (
            "contexts" if rules.task.contexts > 1 else "tracking" if rules.changing else "problem"
        )

    async def on_mount(self) -> None:
        """Carries on the last game if it is unfinished, unless another was asked for."""
        games: list[Saved] | None = None
        with suppress(TimeoutError):  # A busy store never stops play.
            games = await asyncio.wait_for(self.app.read(self.app.store.games), 0.3)
        games, asked = games or [], self.app.opening.rules
        candidates = (
            [g for g in games if _makeup(g.setup) == _makeup(asked.setup)] if asked else games
        )
        self.begin(self.game)
        if candidates and not candidates[0].finished:
            self.app.attempt(partial(self.reopen, candidates[0]))

    def start(self, setup: Experiment, colours: Sequence[int] = ()) -> None:
        self.begin(Game(Rules(setup, self.app.catalog)), colours)

    def start_named(self, name: str) -> None:
        self.start(find_game(name))

    def on_play_named(self, request: PlayNamed) -> None:
        self.app.attempt(partial(self.start_named, request.name))

    def on_play_setup(self, request: PlaySetup) -> None:
        self.app.attempt(partial(self.play_setup, request.setup))

    def play_setup(self, setup: Setup) -> None:
        experiment = setup.experiment
        steps = min(experiment.steps, LONGEST_BORROWED_GAME)
        title = experiment.title.partition(" · ")[0]
        self.start(
            replace(experiment, steps=steps, score_from=1, seed=fresh_seed(), title=title),
            setup.colours,
        )

    def reopen(self, saved: Saved) -> None:
        try:
            rules = Rules(saved.setup, self.app.catalog)
        except InputError as error:
            reason = str(error).partition(". ")[0]
            raise InputError(
                f"Your saved game needs its plug-in or data file. {reason}."
            ) from error
        if rules.environment.fingerprint() != saved.data:
            raise InputError("That game's data file has changed, so the game cannot be replayed.")
        game = Game(rules, saved.arms)
        game.key, game.started, game.assisted = saved.key, saved.started, saved.assisted
        self.begin(game)

    def begin(self, game: Game, colours: Sequence[int] = ()) -> None:
        self.game, self.rivals, self.debrief, self._coach = game, None, None, None
        wanted = len(game.rules.opponents)
        if len(colours) != wanted or YOUR_COLOUR in colours:
            colours = list(islice((c for c in count() if c != YOUR_COLOUR), wanted))
        self.colours = list(colours)
        self.machines.game, self.machines.selected = game, game.arms[-1] if game.arms else 0
        for group in ("coach", "debrief"):
            self.workers.cancel_group(self, group)
        self._ready_rivals(game)
        if not game.arms:
            self._tell_if_revealed(game)
        title = printable(game.rules.setup.title) or "Custom"
        self.title = f"{title} · {game.rules.description}"
        self.report.show("Debrief", partial(wrapped, "Replaying the agents…"))
        self._show()

    def _mark_if_revealed(self, game: Game) -> bool:
        """On the store's thread, and so before the game's first save."""
        revealed = self.app.store.has_revealed(game.rules.setup)
        game.assisted |= revealed
        return revealed

    @work
    async def _tell_if_revealed(self, game: Game) -> None:
        if await self.app.read(partial(self._mark_if_revealed, game)):
            self.machines.redraw()
            self.app.tell("You have seen this machine's true values, so this game is assisted.")

    @work(exclusive=True, group="rivals")
    async def _ready_rivals(self, game: Game) -> None:
        self.rivals = rivals = await asyncio.to_thread(Rivals, game.machine)
        for failure in rivals.failures:
            self.app.tell(failure, error=True)
        self._show()
        if self.game.over:
            self._keep()

    def _keep(self) -> None:
        game, store = self.game, self.app.store
        save = partial(store.save, game, len(game.arms), self.rivals if game.over else None)
        pulls = " ".join(str(arm + 1) for arm in game.arms)
        self.app.writes.keep(
            game, save, f"your game on seed {game.rules.setup.seed}, with the pulls {pulls}"
        )

    def _show(self) -> None:
        game, over = self.game, self.game.over
        self.machines.display = self.lower.display = not over
        self.advice.display, self.report.display = bool(self._coach) and not over, over
        if over != (self.focused is self.report):
            self.set_focus(self.report if over else None)
        if over:
            self._analyse()
            return
        record, pulls = game.record(), len(game.arms)
        theirs = self.rivals.records.items() if self.rivals else ()
        scorers = [Scorer(YOU, YOUR_COLOUR, record.rewards)]
        scorers += [Scorer(r.name, self.colours[place], r.rewards[:pulls]) for place, r in theirs]
        if [s.name for s in scorers] != [s.name for s in self.standings.scorers]:
            self.standings.refresh(layout=True)
        self.standings.scorers = scorers
        self.standings.redraw()
        self.machines.redraw()
        self.chart.show(partial(score_chart, scorers, game.rules.task))
        self.note.say(READING_A_MACHINE if pulls else HOW_TO_PULL)
        if coach := self._coach:
            self._advise(coach, record)

    @work(exclusive=True, group="coach")
    async def _advise(self, coach: Coach, record: Record) -> None:
        advice = await self._adviser(partial(coach.advice, record))
        opponents, colours = self.game.rules.opponents, self.colours

        def content(width: int) -> list[Text]:
            look, lines = self.look, []
            for opponent, colour, (arm, why) in zip(opponents, colours, advice, strict=True):
                pick = (f": arm {arm + 1}. " if arm is not None else ": ", "bold")
                words = (look.words(printable(why, 400)), look.ink("muted"))
                lines += wrapped(
                    Text.assemble(look.legend(colour, opponent.label), pick, words), width
                )
            return lines

        self.advice.show("What each would pull next, given your history", content, rewind=False)

    def _analyse(self) -> None:
        game, rivals = self.game, self.rivals
        self.note.say("Press n to play again on a new machine, or h to see your record.")
        if rivals and not self.debrief:
            self._debrief(game, rivals)

    @work(exclusive=True, group="debrief")
    async def _debrief(self, game: Game, rivals: Rivals) -> None:
        self.debrief = debrief = await asyncio.to_thread(Debrief, game, rivals)
        colours = self.colours
        try:
            code = encode(debrief.game.rules)
        except InputError:  # It has a file in it. Asking for its code says so.
            code = ""
        self.report.show("Debrief", lambda width: report(debrief, colours, code, self.look, width))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (
            not self.game.over
            if action in WHILE_PLAYING
            else super().check_action(action, parameters)
        )

    def on_machines_pulled(self, event: Machines.Pulled) -> None:
        self.action_pull(event.arm)

    def action_pull(self, arm: int) -> None:
        if not self.game.over and arm < self.game.rules.task.arms:
            self.machines.selected = arm
            self.game.pull(arm)
            self._keep()
            self._show()

    def action_pull_selected(self) -> None:
        self.action_pull(self.machines.selected)

    def action_repeat(self) -> None:
        self.action_pull(self.game.arms[-1] if self.game.arms else self.machines.selected)

    def action_aim(self, by: int) -> None:
        self.machines.selected = max(
            0, min(self.machines.selected + by, self.game.rules.task.arms - 1)
        )
        self.machines.redraw()

    def action_turn_arms(self, by: int) -> None:
        if len(self.machines.page) < self.game.rules.task.arms:
            self.action_aim(by * len(self.machines.page))
        else:
            self.advice.scroll_relative(y=by, animate=False)

    def action_turn_advice(self, by: int) -> None:
        self.advice.turn(by)

    def action_coach(self) -> None:
        self._coach = None if self._coach else Coach(self.game.machine)
        self.game.assisted = True
        self.advice.show("What each would pull next, given your history", lambda width: [])
        self._keep()
        self._show()

    def action_new_game(self) -> None:
        self.app.attempt(
            partial(self.start, replace(self.game.rules.setup, seed=fresh_seed()), self.colours)
        )

    def action_open(self) -> None:
        choices = [
            Choice(name, game.note, partial(self.start_named, name))
            for name, game in presets("games").items()
        ]
        choices.append(
            Choice("compare", "Compare's environment, against its agents", self.action_play_setup)
        )
        choices.append(
            Choice("custom…", "Any environment, length and opponents", self.action_set_up)
        )

        def source(typed: str) -> Sequence[Choice]:
            if not looks_like_code(typed):
                return matching(choices)(typed)
            code = typed.strip().removeprefix("bandit-tui play ")
            return [
                Choice(
                    "Play this challenge",
                    "",
                    partial(self.start_named, code),
                    lambda: Rules(find_game(code)),
                )
            ]

        self.app.push_screen(Picker("Games", source, "Type to search, or paste a challenge code"))

    def action_set_up(self) -> None:
        def use(editor: Editor) -> None:
            self.start(editor.setup.experiment, editor.setup.colours)

        advice = "Press v to start a new game, on the fresh seed above. d removes an opponent."
        setup = Setup.of(replace(self.game.rules.setup, title="", seed=fresh_seed()))
        self.app.push_screen(SetupDialog(Editor(setup, OPTIONS, self.game.rules.plan), use, advice))

    def action_copy_code(self) -> None:
        def copy() -> None:
            command = f"bandit-tui play {encode(self.game.rules)}"
            self.app.tell(f"{command}\n{self.app.copy(command)}")

        self.app.attempt(copy)

    @work(exclusive=True, group=STEERING)
    async def action_history(self) -> None:
        games = await self.app.read(self.app.store.games)
        if games == []:
            self.app.tell("No games yet. Pull an arm to start one.")
        elif games and self.app.screen is self:
            self.app.push_screen(HistoryDialog(games, self.reopen))


def _makeup(setup: Experiment) -> object:
    return setup.environment, setup.agents, setup.steps, setup.seed
