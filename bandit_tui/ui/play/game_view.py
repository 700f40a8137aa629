"""The game in progress: the machines, the scores so far, and the coach."""

import asyncio
import math
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np
from rich.text import Text
from textual import events, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message

from bandit_tui.charts.layout import fit, meter, wrapped
from bandit_tui.charts.look import BOLD
from bandit_tui.core.wording import counted
from bandit_tui.errors import InputError, printable
from bandit_tui.play.beliefs import GameModel
from bandit_tui.play.coach import advice
from bandit_tui.play.evidence import Evidence
from bandit_tui.play.game import Game, Rivals
from bandit_tui.play.machine import Record
from bandit_tui.play.report import score_text
from bandit_tui.play.review import counsel
from bandit_tui.ui.play.scoreboard import Scoreboard, Scorer, colour_of, score_chart
from bandit_tui.ui.shell import InApp
from bandit_tui.ui.widgets.chart_view import ChartView
from bandit_tui.ui.widgets.keys import key, pair
from bandit_tui.ui.widgets.lines import Lines
from bandit_tui.ui.widgets.machines.card import LIT, Scene
from bandit_tui.ui.widgets.machines.row import Machines, Motion, latest_payout, payout
from bandit_tui.ui.widgets.reader import Reader
from bandit_tui.ui.work import InTurn

COMMIT_SECONDS, MOST_COMMIT_FRAMES = 0.12, 40
FEATURES_A_LINE = 10
READING_FORECASTS = "Each line is a forecast for these features, fitted to that arm's past pulls."
HOW_TO_PULL = "Win as much as you can: press an arm's number, or use ← → and enter, or click."
READING_CHANCES = "A hill shows where an arm's chance of a win may lie. It narrows as you pull."
READING_REWARDS = "Dots are rewards and the line is their mean. Shade is where the truth may lie."
READING_TIME = "Bars are rewards, the latest at the right. Arms move, so faded ones are stale."


class GameView(InApp, Vertical, can_focus=True):
    class Changed(Message):
        """The game has another pull, or has become an assisted one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("1", "pull(0)", "pull", "Pull an arm by its number; 0 is the tenth", shown_as="1 2…"),
        *(key(str(arm % 10), f"pull({arm - 1})") for arm in range(2, 11)),
        *pair("left", "right", "aim", help="Select an arm; ↑ and ↓ move by a screenful"),
        *pair("up", "down", "turn_arms"),
        *pair("pageup", "pagedown", "turn_advice", help="Scroll the coach's advice"),
        key("enter", "pull_selected", help="Pull the selected arm"),
        key("space", "repeat", help="Pull the last arm again"),
        key("F", "commit", "finish", "Finish the game on the selected arm; any key stops it"),
        key("h", "coach", "hint", "Ask the coach, which makes the game an assisted one"),
    ]

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game, self.committed = game, False
        self.rivals: Rivals | None = None
        self.colours: Sequence[int] = ()
        self.banner, self.machines = Lines(self._banner, id="banner"), Machines()
        self.scoreboard, self.chart = Scoreboard(), ChartView(title="Score")
        self.advice = Reader("coach", focusable=False)
        self._adviser, self._turn = InTurn(), asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield from (self.banner, self.machines, self.advice)
        yield Horizontal(self.chart, self.scoreboard, id="lower")

    def begin(self, game: Game, colours: Sequence[int]) -> None:
        self._stop()
        for group in ("coach", "pull"):
            self.workers.cancel_group(self, group)
        self.game, self.colours, self.rivals = game, colours, None
        self.remove_class("coached")
        self.banner.styles.height = 1 + math.ceil(game.rules.task.features / FEATURES_A_LINE)
        self._show_machines(game.arms[-1] if game.arms else 0)
        self.show_scores()

    @property
    def hint(self) -> str:
        game, scene = self.game, self.machines.scene
        if self.committed:
            return f"Pulling arm {(self.machines.selected or 0) + 1} to the end. Any key stops."
        if scene and (model := scene.evidence.model).redraws_after(len(game.arms)):
            left = counted(model.left(scene.evidence.t), "pull")
            return f"These arms are newly drawn, and last for {left}. Pull one by its number."
        if not (game.arms and scene):
            return HOW_TO_PULL
        t = len(game.arms)
        if (before := int(game.machine.contexts[t - 1])) != game.context:
            was, now = (self.look.colour_name(c).lower() for c in (before, game.context))
            paid = payout(game, t).forms[0]
            return f"Arm {game.arms[-1] + 1} paid {paid} on the {was} machine. Now it is {now}."
        if scene.evidence.forecast:
            return READING_FORECASTS
        if scene.evidence.ages:
            return READING_TIME
        return READING_CHANCES if game.rules.task.two_valued else READING_REWARDS

    def show_scores(self) -> None:
        game, pulls = self.game, len(self.game.arms)
        records: list[tuple[int | None, Record]] = [(None, game.record())]
        records += [(None, game.friend)] if game.friend else []
        records += self.rivals.records.items() if self.rivals else []
        scorers = [
            Scorer(record.name, colour_of(record, place, self.colours), record.rewards[:pulls])
            for place, record in records
        ]
        if [s.name for s in scorers] != [s.name for s in self.scoreboard.scorers]:
            self.scoreboard.refresh(layout=True)
        self.scoreboard.scorers = scorers
        self.scoreboard.redraw()
        self.banner.redraw()
        # Plotting holds the interpreter's lock, so it waits until the pull is on the screen.
        self.call_after_refresh(
            self.chart.show, partial(score_chart, scorers, GameModel.of(game.rules))
        )

    def _show_machines(self, arm: int, motion: Motion = "") -> None:
        evidence = Evidence.of(self.game, len(self.game.arms))
        self.machines.show(Scene(evidence, latest_payout(self.game, self.look)), arm, motion)

    def _banner(self, width: int, height: int) -> list[Text]:
        game, look = self.game, self.look
        task, done, muted = game.rules.task, len(game.arms), self.look.ink("muted")
        left = Text.assemble(
            (f" Pull {min(done + 1, task.steps)} of {task.steps} ", "bold"),
            meter(done / task.steps, min(30, width // 8), look.ink("accent"), look),
        )
        if task.contexts > 1:
            name = f" {look.colour_name(game.context).upper()} machine "
            left.append("  ").append(name, look.curve(game.context) + LIT)
        if len(page := self.machines.in_sight(width)) < task.arms:
            left.append(f"  arms {page.start + 1}-{page.stop} of {task.arms:,}", muted)
        right = Text.assemble(
            ("assisted  " * game.assisted, muted), "score ", (score_text(sum(game.rewards)), "bold")
        )
        if game.friend:
            right += Text.assemble(" · to beat ", (score_text(game.friend.rewards.sum()), "bold"))
        odds = look.words(f"  {GameModel.of(game.rules).odds}")
        if left.cell_len + len(odds) + right.cell_len < width - 1:
            left.append(odds, muted)
        lines = [fit(left, width - right.cell_len - 1) + right]
        x = game.machine.shown[min(done, task.steps - 1)]
        for first in range(0, task.features, FEATURES_A_LINE):
            figures = " ".join(
                f"{value:+.2f}" if 0.1 < np.abs(x).max() < 10 else f"{value:+.2g}"
                for value in x[first : first + FEATURES_A_LINE]
            )
            lines.append(Text.assemble((" features ", muted), (figures.replace("-", "−"), "bold")))
        return lines

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not self.game.over

    def on_machines_clicked(self, event: Machines.Clicked) -> None:
        self._stop()
        self.action_pull(event.arm)

    def action_pull(self, arm: int, times: int = 1) -> None:
        game = self.game
        if game.over or arm >= game.rules.task.arms:
            return
        if game.rules.environment.reacts:
            self._pull_apart(game, arm, times)
            return
        for _ in range(min(times, game.rules.task.steps - len(game.arms))):
            game.pull(arm)
        self._pulled(arm)

    @work(group="pull")
    async def _pull_apart(self, game: Game, arm: int, times: int) -> None:
        """A user's environment may be slow, so pulls wait their turn while the keys do not."""
        async with self._turn:
            for _ in range(min(times, game.rules.task.steps - len(game.arms))):
                try:
                    await asyncio.to_thread(game.ask, arm)
                except InputError as error:
                    self._stop()
                    self.workers.cancel_group(self, "pull")
                    self.app.tell(str(error), error=True)
                    return
                game.pull(arm)
                self._pulled(arm)

    def _pulled(self, arm: int) -> None:
        game = self.game
        self.post_message(self.Changed())
        if not game.over:
            self._show_machines(arm, "pull")
            self.show_scores()
            self._advise()

    def action_pull_selected(self) -> None:
        self.action_pull(self.machines.selected or 0)

    def action_repeat(self) -> None:
        self.action_pull(self.game.arms[-1] if self.game.arms else self.machines.selected or 0)

    def action_aim(self, by: int) -> None:
        self.machines.aim(by)
        self.banner.redraw()

    def action_turn_arms(self, by: int) -> None:
        if len(self.machines.page) < self.game.rules.task.arms:
            self.action_aim(by * len(self.machines.page))
        else:
            self.advice.scroll_relative(y=by, animate=False)

    def action_turn_advice(self, by: int) -> None:
        self.advice.turn(by)

    def action_commit(self) -> None:
        self.committed = True
        self._pull_to_the_end(self.game, self.machines.selected or 0)

    @work(exclusive=True, group="commit")
    async def _pull_to_the_end(self, game: Game, arm: int) -> None:
        times = math.ceil((game.rules.task.steps - len(game.arms)) / MOST_COMMIT_FRAMES)
        while not game.over:
            self.action_pull(arm, times)
            await asyncio.sleep(COMMIT_SECONDS)
            async with self._turn:  # Queue no more than a stop can call off.
                pass
        self.committed = False

    def _stop(self) -> None:
        self.workers.cancel_group(self, "commit")
        self.committed = False

    def on_key(self, event: events.Key) -> None:
        if self.committed:
            self._stop()
            self.post_message(self.Changed())
            if event.key in ("F", "escape", "space", "enter"):  # These stop it and do no more.
                event.stop()

    def on_blur(self) -> None:
        self._stop()

    def action_coach(self) -> None:
        self.game.assisted = True
        self.toggle_class("coached")
        self.advice.show("The coach", lambda width: [])
        self.banner.redraw()
        self.post_message(self.Changed())
        self._advise()

    @work(exclusive=True, group="coach")
    async def _advise(self) -> None:
        game, colours, record = self.game, self.colours, self.game.record()
        if game.over or not self.has_class("coached"):  # Keys may outrun this worker.
            return
        (best, reason), picks = await self._adviser(
            lambda: (counsel(game, len(record.arms)), advice(game.machine, record))
        )

        def content(width: int) -> list[Text]:
            look, muted = self.look, self.look.ink("muted")
            move = f"Pull arm {best + 1}. ", look.ink("accent") + BOLD
            lines = wrapped(Text.assemble(move, look.words(reason)), width)
            lines.append(Text("Given your pulls, your opponents would choose:", muted))
            for agent, colour, (arm, why) in zip(game.rules.opponents, colours, picks, strict=True):
                pick = f": arm {arm + 1}. " if arm is not None else ": "
                words = look.words(printable(why, 400)), muted
                lines += wrapped(
                    Text.assemble(look.legend(colour, agent.label), pick, words), width
                )
            return lines

        self.advice.show("The coach", content, rewind=False)
