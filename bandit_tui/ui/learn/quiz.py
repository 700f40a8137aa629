"""The quiz screen."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Input

from bandit_tui.charts.strokes import warm_up
from bandit_tui.errors import InputError
from bandit_tui.learn.lessons import lessons
from bandit_tui.learn.question import read_answer
from bandit_tui.learn.quiz import ALL_TOPICS, Maker, Round, pick
from bandit_tui.play.rules import fresh_seed
from bandit_tui.ui.learn.question_view import QuestionView
from bandit_tui.ui.messages import TakeQuiz
from bandit_tui.ui.page import Page
from bandit_tui.ui.widgets.keys import key, pair


class QuizPage(Page):
    tab = "learn"
    about = (
        "Pick an option, or type a number: 0.75, 3/4, 75% and 0,75 are all the same, and two "
        "decimals are enough. Exam-style questions show a real simulation, run just now."
    )
    AUTO_FOCUS = ""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("1", "pick(0)", "answer", "Give an option as your answer", shown_as="1-4"),
        *(key(str(option), f"pick({option - 1})") for option in range(2, 5)),
        *pair("up", "down", "aim", help="Select an option, which enter then gives"),
        key("enter,space", "confirm"),
        key("right", "next", "next", "Go on to the next question", shown_as="enter"),
        key("L", "lesson", "lesson"),
        key("R", "retry", "retry missed", "Retry the questions that you missed"),
        key(
            "r",
            "restart",
            "shuffle and restart",
            "Shuffle these questions and their options, and restart",
        ),
        key("z", "new_round", "new round", "Start a new round"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.view, self.subject, self.rng = QuestionView(), ALL_TOPICS, Random(fresh_seed())

    def body(self) -> ComposeResult:
        yield self.view

    def on_mount(self) -> None:
        self.app.way_back.setdefault("quiz", "learn")
        self.watch(self.app, "best_scores", self.view.redraw)
        self.action_new_round()

    def on_take_quiz(self, request: TakeQuiz) -> None:
        self.take(request.topic)

    def take(self, topic: str) -> None:
        """Carries on a round on this topic, if one is under way."""
        quiz = self.view.round
        if topic != self.subject or (quiz and quiz.over):
            self.subject = topic
            self.action_new_round()

    def _set(self, makers: Sequence[Maker], retry: bool = False) -> None:
        rng, topic = Random(self.rng.random()), self.subject

        def shuffled() -> Round:
            quiz = Round(topic, makers, rng, retry)
            warm_up()  # An exhibit is drawn at once, on the UI thread.
            return quiz

        self._turn_to(0, None)
        self.title = f"Quiz · {lessons()[topic].title if topic in lessons() else 'all topics'}"
        self._start(shuffled)

    @work(exclusive=True)
    async def _start(self, shuffled: Callable[[], Round]) -> None:
        self._turn_to(0, await asyncio.to_thread(shuffled))

    def _turn_to(self, place: int, quiz: Round | None) -> None:
        view = self.view
        view.round, view.place, view.selected, view.error = quiz, place, 0, ""
        self._show()

    def _show(self) -> None:
        view = self.view
        if view.question and not view.question.options and not view.answered:
            view.input.begin("")
            self.note.say("Type a number and press enter. Two decimals are enough.")
        else:
            self.set_focus(None)
            view.input.display = False
            self.note.say("Press enter to go on." if view.answered else "")
        view.redraw()
        self.refresh_bindings()

    def _answer(self, answer: float) -> None:
        quiz = self.view.round
        if quiz is None:
            return
        quiz.answers.append(answer)
        if quiz.over and not quiz.retry:
            save = partial(self.app.store.save_quiz, quiz.topic, sum(quiz.marks), len(quiz.marks))
            self.app.writes.keep(quiz, save, "your quiz score")
            self.app.read_scores()
        self._show()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            if self.view.question and not self.view.answered:
                self._answer(read_answer(event.value))
        except InputError as error:
            self.view.error = str(error)
            self.view.redraw()

    def on_question_view_picked(self, event: QuestionView.Picked) -> None:
        self.view.selected = event.option
        self.action_confirm()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        view = self.view
        choosing = bool(view.question and view.question.options and not view.answered)
        missed = bool(view.round and view.round.over and view.round.missed())
        allowed = {
            "pick": choosing,
            "aim": choosing,
            "next": view.answered,
            "lesson": view.answered,
            "retry": missed,
        }
        return allowed.get(action, super().check_action(action, parameters))

    def action_pick(self, option: int) -> None:
        if (question := self.view.question) and option < len(question.options):
            self._answer(option)

    def action_aim(self, by: int) -> None:
        if question := self.view.question:
            self.view.selected = (self.view.selected + by) % len(question.options)
            self.view.redraw()

    def action_confirm(self) -> None:
        if self.view.answered:
            self.action_next()
        else:
            self.action_pick(self.view.selected)

    def action_next(self) -> None:
        self._turn_to(self.view.place + 1, self.view.round)

    def topic(self) -> str:
        return self.view.question.topic if self.view.question else super().topic()

    def action_retry(self) -> None:
        if quiz := self.view.round:
            self._set(quiz.missed(), retry=True)

    def action_restart(self) -> None:
        if quiz := self.view.round:
            self._set(quiz.makers, quiz.retry)

    def action_new_round(self) -> None:
        self._set(pick(self.subject, self.rng))
