"""Shows a question, its feedback, or a round's score."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.message import Message

from bandit_tui.charts.chart import Chart
from bandit_tui.charts.layout import boxed, fit, wrapped
from bandit_tui.charts.terminal import chart_lines
from bandit_tui.core.wording import format_number
from bandit_tui.learn.lessons import lessons
from bandit_tui.learn.question import Question
from bandit_tui.learn.quiz import Round
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.ui.widgets.line_input import LineInput

WIDEST = 100


class AnswerInput(LineInput):
    """Takes what a number is made of, and leaves letters to the screen's keys."""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character is not None and character in "0123456789.,/%+-*()^ "

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and not self.check_consume_key(event.key, event.character):
            event.prevent_default()


class QuestionView(Canvas):
    @dataclass
    class Picked(Message):
        option: int

    def __init__(self) -> None:
        super().__init__()
        self.round: Round | None = None
        self.place, self.selected, self.error = 0, 0, ""
        self.input = AnswerInput("0.75, 3/4 or 75%")
        self._option_at: dict[int, int] = {}
        self._exhibit: tuple[object, list[Text]] = None, []

    def compose(self) -> ComposeResult:
        yield self.input

    @property
    def question(self) -> Question | None:
        """None before the round is ready and after its last question."""
        return (
            self.round.questions[self.place]
            if self.round and self.place < len(self.round.questions)
            else None
        )

    @property
    def answered(self) -> bool:
        return self.round is not None and self.place < len(self.round.answers)

    def draw(self, width: int, height: int) -> Sequence[Text]:
        quiz, question, look, room = self.round, self.question, self.look, min(width - 4, WIDEST)
        self._option_at = {}
        if quiz is None:
            return boxed([Text(" Shuffling…")], width, height, look, "Quiz")
        marks = Text(" ").join(
            [
                Text("✓", look.ink("good")) if right else Text("✗", look.ink("bad"))
                for right in quiz.marks
            ]
            + [Text("·", look.ink("muted"))] * (len(quiz.questions) - len(quiz.marks))
        )
        title, lines = "Your score", []
        if question:
            title = f"Question {self.place + 1} of {len(quiz.questions)}" + (
                " · Exam-style" if question.exhibit else ""
            )
            lines = self._question(quiz, question, room, height - 2)
        else:
            lines = self._score(quiz, room)
        return boxed([Text(" ") + line for line in lines], width, height, look, title, marks)

    def _question(self, quiz: Round, question: Question, width: int, height: int) -> list[Text]:
        look = self.look
        lines = [*wrapped(look.words(question.ask), width, "bold"), Text()]
        explanation = wrapped(look.words(question.why), width)
        options = [self._option(quiz, question, at, width) for at in range(len(question.options))]
        if isinstance(question.exhibit, Chart):
            spare = height - len(lines) - sum(map(len, options)) - len(explanation) - 1
            lines[-1:] = self._chart(question.exhibit, width, min(spare, 20))
        elif question.exhibit:
            lines += [*(Text(f"  {line}", look.ink("accent")) for line in question.exhibit), Text()]
        for at, option in enumerate(options):
            self._option_at |= {len(lines) + row + 1: at for row in range(len(option))}
            lines += option
        if not options:
            self.call_later(setattr, self.input, "offset", (2, len(lines) + 1))
            lines.append(
                Text(f"You answered {format_number(quiz.answers[-1], 4)}." if self.answered else "")
            )
        if not self.answered:
            return [*lines, *wrapped(self.error, width, look.ink("bad"))]
        right = quiz.marks[self.place]
        answer = "" if options else f" It is {round(question.answer, 3):g}."
        verdict = Text.assemble(
            ("Right." if right else "Not quite.", look.ink("good" if right else "bad")),
            answer,
            style="bold",
        )
        link = (
            f"   L opens the lesson: {look.words(lessons()[question.topic].title)}",
            look.ink("muted"),
        )
        gap = [Text()] if len(lines) + len(explanation) + 2 <= height else []
        return [*lines, *gap, Text.assemble(verdict, link), *explanation]

    def _chart(self, chart: Chart, width: int, height: int) -> list[Text]:
        if self._exhibit[0] != (chart, width, height, self.look):
            named = [s for s in chart.series if s.colour is not None and len(chart.series) > 1]
            key = Text("  ").join(self.look.legend(s.colour or 0, s.label) for s in named)
            self._exhibit = (
                (chart, width, height, self.look),
                chart_lines(chart, width, max(height, 4), self.look, key),
            )
        return self._exhibit[1]

    def _option(self, quiz: Round, question: Question, at: int, width: int) -> list[Text]:
        look, mark, role = self.look, " ", "text"
        if self.answered and at in (question.answer, quiz.answers[self.place]):
            mark, role = ("✓", "good") if at == question.answer else ("✗", "bad")
        first = Text.assemble((mark, look.ink(role)), (f" {at + 1}  ", look.ink("accent")))
        words = wrapped(look.words(question.options[at]), width - 5, look.ink(role))
        lines = [
            fit((Text(" " * 5) if row else first) + line, width) for row, line in enumerate(words)
        ]
        for line in lines if at == self.selected and not self.answered else ():
            look.highlight(line)
        return lines

    def _score(self, quiz: Round, width: int) -> list[Text]:
        look, marks = self.look, quiz.marks
        lines = [Text(), Text(f"You got {sum(marks)} of {len(marks)}.", "bold")]
        if best := self.app.best_scores.get(quiz.topic):
            retry = " Retries do not count towards it." if quiz.retry else ""
            lines.append(Text("Your best is {} of {}.".format(*best) + retry, look.ink("muted")))
        missed = dict.fromkeys(
            lessons()[q.topic].title
            for q, right in zip(quiz.questions, marks, strict=True)
            if not right
        )
        advice = (
            f"Worth another look: {', '.join(missed)}. Press R to retry what you missed."
            if missed
            else "Nothing missed."
        )
        return [
            *lines,
            Text(),
            *wrapped(
                look.words(f"{advice} Press r to shuffle and restart, or z for a new round."), width
            ),
        ]

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and (self.answered or event.y in self._option_at):
            self.post_message(self.Picked(self._option_at.get(event.y, 0)))
