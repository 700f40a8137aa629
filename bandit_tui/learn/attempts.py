"""Somebody's go at a task: what each key does, and what is then said and shown."""

import functools
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Literal, TypeAlias

from bandit_tui.charts.chart import Chart
from bandit_tui.charts.curves import curve_chart
from bandit_tui.charts.look import Look
from bandit_tui.core.wording import counted, format_number
from bandit_tui.errors import InputError, printable
from bandit_tui.learn.code.check import Mark
from bandit_tui.learn.code.report import race_words
from bandit_tui.learn.lessons import Part
from bandit_tui.learn.pictures import RunStep, chart_of, history_of, names_of, score_of, trace_of
from bandit_tui.learn.question import TOLERANCE, read_answer
from bandit_tui.play.game import Game, Rivals
from bandit_tui.play.report import equation, percent
from bandit_tui.play.review import Review
from bandit_tui.play.rules import Rules
from bandit_tui.testbed.result import Result
from bandit_tui.testbed.trace import Trace

Illustration: TypeAlias = Callable[[], Chart] | RunStep | Game
"""A chart is described later, as it may need a simulation."""


class Attempt:
    """Making one is instant. Its methods may take a moment."""

    wants: ClassVar[Literal["digit", "number", "enter"]] = "enter"

    def __init__(self, part: Part) -> None:
        self.part, self.place = part, part.dial.start if part.dial else 0
        self.solved = self.shown = self.guessed = False
        """`shown` is whether the worked answer is."""
        self.said, self.wrong, self.status = "", False, ""

    @property
    def ask(self) -> str:
        return self.part.ask

    @property
    def value(self) -> str:
        return self.part.dial.values[self.place] if self.part.dial else ""

    @property
    def names(self) -> list[str]:
        return names_of(self.part, self.value)

    @property
    def predicting(self) -> bool:
        """The picture waits for a guess."""
        part = self.part
        waits = part.hidden or (part.dial and part.dial.then is not None)
        return bool(waits) and not (self.shown if part.picture == "run" else self.guessed)

    @property
    def turnable(self) -> bool:
        dial = self.part.dial
        free = dial and dial.then is None and self.part.picture == "run"
        return dial is not None and (bool(free) or not self.predicting)

    def turn(self, by: int) -> None:
        if self.part.dial and self.turnable:
            self.place = max(0, min(self.place + by, len(self.part.dial.values) - 1))

    def press(self, digit: int) -> None:
        """The key of an option or an arm, from 1."""

    def submit(self, typed: str) -> None:
        """Enter, with whatever was typed."""

    def hint(self) -> None:
        self.said, self.wrong = f"Hint: {self.part.hint}", False

    def show_answer(self) -> None:
        self._guess()
        self.shown, self.said, self.wrong = True, "", False

    def picture(self) -> Illustration:
        part = self.part
        if part.picture != "run":
            return functools.partial(chart_of, part, self.value, self.guessed)
        return self._step(
            trace_of(part, self.value), part.steps[0] if part.steps else int(self.value)
        )

    def _step(self, trace: Trace, t: int) -> RunStep:
        moment, hidden = trace.moment(t), () if self.shown else self.part.hidden
        status = f"it pulls arm {moment.arm + 1}, which pays {format_number(moment.reward)}"
        numbers = {name: column for name, column in moment.numbers.items() if name not in hidden}
        if "arm" in hidden:
            moment, status = replace(moment, arm=-1), ""
        return RunStep(trace, replace(moment, numbers=numbers), history_of(trace, t), status)

    def _guess(self) -> None:
        if not self.guessed and (dial := self.part.dial) and dial.then is not None:
            self.place = dial.then
        self.guessed = True

    def _judge(self, right: bool, miss: str = "Not quite.") -> None:
        predicted = self.predicting
        self._guess()
        if predicted and not self.predicting:
            miss += " The picture now shows it: try again."
        if right:
            self.show_answer()
            self.solved = True
        else:
            self.said, self.wrong = f"{miss} {self.part.hint}", True

    def _read(self, typed: str) -> float | None:
        try:
            return read_answer(typed)
        except InputError as error:
            self.said, self.wrong = str(error), True
            return None


class Pick(Attempt):
    wants = "digit"

    def press(self, digit: int) -> None:
        if digit <= len(self.part.options):
            self._judge(digit == self.part.right)


class Calculate(Attempt):
    wants = "number"

    def submit(self, typed: str) -> None:
        if (number := self._read(typed)) is not None:
            self._judge(abs(number - self.part.right) <= TOLERANCE)


class Tune(Attempt):
    def submit(self, typed: str) -> None:
        score = score_of(self.part, self.value)
        self._judge(self.part.goal.met_by(score), f"Not yet: that gives {score:,.0f}.")


class StandIn(Attempt):
    """Takes the agent's place for some steps of a run."""

    _made = 0

    @functools.cached_property
    def trace(self) -> Trace:
        return trace_of(self.part, self.value)

    @property
    def t(self) -> int:
        return self.part.steps[min(self._made, len(self.part.steps) - 1)]

    def picture(self) -> Illustration:
        steps = len(self.part.steps)
        self.status = (
            f"{min(self._made + 1, steps)} of {steps}" if steps > 1 and not self.shown else ""
        )
        return self._step(self.trace, self.t)

    def _move(self, right: bool, working: str) -> None:
        self._made += right
        if right and self._made < len(self.part.steps):
            self.said, self.wrong = f"Right. {working}", False
        else:
            self._judge(right)


class Choose(StandIn):
    wants = "digit"

    def press(self, digit: int) -> None:
        moment = self.trace.moment(self.t)
        if digit <= len(moment.values):
            paid = f"Arm {moment.arm + 1} paid {format_number(moment.reward)}. And now?"
            self._move(digit == moment.arm + 1, paid)


class Update(StandIn):
    wants = "number"
    _paid = ""

    @property
    def ask(self) -> str:
        return self._paid + self.part.ask

    def submit(self, typed: str) -> None:
        moment = self.trace.moment(self.t)
        if (number := self._read(typed)) is not None:
            new = self.trace.estimates[self.t - 1, moment.arm]
            self._move(abs(number - new) <= TOLERANCE, f"{moment.update}.")

    def picture(self) -> Illustration:
        """At the end, with the last update made."""
        step, moment = super().picture(), self.trace.moment(self.t)
        self._paid = f"Arm {moment.arm + 1} pays {format_number(moment.reward)}. "
        done = replace(self.trace.moment(self.part.steps[-1] + 1), arm=-1)
        return RunStep(self.trace, done, history_of(self.trace, done.t)) if self.shown else step


class Match(Attempt):
    """A short game. After a miss, enter deals the next machine."""

    wants = "digit"
    _tries = 0

    @functools.cached_property
    def game(self) -> Game:
        seeds = self.part.seeds
        return Game(Rules(replace(self.part.experiment(), seed=seeds[self._tries % len(seeds)])))

    def press(self, digit: int) -> None:
        if not self.game.over and digit <= self.game.rules.task.arms:
            self.game.pull(digit - 1)
            if self.game.over:
                self._finish()

    def submit(self, typed: str) -> None:
        if self.game.over:
            self._tries, self.said = self._tries + 1, ""
            del self.game

    def picture(self) -> Illustration:
        game, pulls = self.game, len(self.game.arms)
        self.status = f"{counted(game.rules.task.steps - pulls, 'pull')} left"
        self.status += f" · you won {sum(game.rewards):.0f}"
        if self.part.goal.measure == "lead":
            self.status += f" · {self.names[0]} {self._rival(pulls):.0f}"
        return game

    def _rival(self, pulls: int) -> float:
        return float(Rivals(self.game.machine).records[0].rewards[:pulls].sum())

    def _finish(self) -> None:
        game, goal = self.game, self.part.goal
        value = sum(game.rewards)
        words = f"You won {value:.0f}."
        if goal.measure == "lead":
            words = f"You won {value:.0f}, and {self.names[0]} {self._rival(len(game.arms)):.0f}."
            value -= self._rival(len(game.arms))
        elif goal.measure == "accuracy":
            review = Review(game, Rivals(game.machine))
            value = round(review.you.accuracy, 2)
            words = f"Accuracy {percent(value)}: {equation(review, Look()).plain}."
        self._judge(goal.met_by(value), f"{words} Press enter for a new machine.")
        self.said = words if self.solved else self.said


class Write(Attempt):
    """A code exercise, whose file is marked whenever it is saved."""

    path: Path | None = None
    race: Result | None = None

    @property
    def exercise(self) -> str:
        return self.part.key.partition("/")[2]

    @property
    def ask(self) -> str:
        if self.path is None:
            return f"Press enter to start my_{self.exercise}.py in this folder."
        name = printable(self.path.name, 30)
        return f"{self.part.ask} Saving {name} checks it, and so does enter."

    @property
    def names(self) -> list[str]:
        return ["yours", "built-in"] if self.race else super().names

    def marked(self, mark: Mark) -> None:
        self.race, self.shown, self.wrong = mark.race, mark.right, not mark.right
        self.solved = self.solved or mark.right
        race = [race_words(mark.race)] if mark.race else []
        self.said, self.status = " ".join([*mark.sentences, *race]), ""

    def picture(self) -> Illustration:
        if race := self.race:
            return lambda: curve_chart(race, "regret", list(enumerate(race.results)))
        return super().picture()


TASKS: dict[str, type[Attempt]] = {
    "pick": Pick,
    "calculate": Calculate,
    "tune": Tune,
    "choose": Choose,
    "update": Update,
    "play": Match,
    "write": Write,
}
