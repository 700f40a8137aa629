"""The Learn screen."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from bandit_tui.files.experiments import presets
from bandit_tui.learn.lessons import Lesson, lessons
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.ui.learn.texts import front_page, hyperparameters, lesson_lines
from bandit_tui.ui.messages import Go, InspectAgent, OpenExperiment, PlayNamed, ShowLesson, TakeQuiz
from bandit_tui.ui.page import Page
from bandit_tui.ui.widgets.keys import key, pair
from bandit_tui.ui.widgets.reader import Reader
from bandit_tui.ui.widgets.rows import RowList

FRONT, TABLE = "Start here", "Hyperparameters"


class Contents(RowList):
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair("up,k", "down,j", "move", "lesson", "Choose a lesson")
    ]

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Lesson | str] = [FRONT, *lessons().values(), TABLE]
        self.border_title = "Chapter 2"

    def on_mount(self) -> None:
        self.watch(self.app, "look", self._draw)

    def _draw(self) -> None:
        rows = []
        for index, entry in enumerate(self.entries):
            number, title = (index, entry.title) if isinstance(entry, Lesson) else ("", entry)
            rows.append(
                Text.assemble((f"{number:>2} ", self.look.ink("muted")), self.look.words(title))
            )
        self.show(rows)


class LearnPage(Page):
    tab = "learn"
    about = (
        "Short lessons on each of the chapter's topics. Each opens an experiment, an inspection "
        "or a game."
    )

    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "read_on", "read on", "Turn the page, or go on to the next lesson"),
        *pair("pageup", "pagedown", "turn", help="Scroll the lesson"),
        key(
            "enter",
            "try_it",
            "try it",
            "Open the lesson's example; esc returns",
        ),
        key("z", "quiz", "quiz", "Take a quiz of ten questions on all topics"),
        key("Z", "topic_quiz", "on this", "Take a quiz on this lesson"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.contents, self.reader = Contents(), Reader(focusable=False)

    def body(self) -> ComposeResult:
        yield Horizontal(self.contents, self.reader, classes="fill")

    @property
    def lesson(self) -> Lesson | None:
        entry = self.contents.entries[self.contents.selected]
        return entry if isinstance(entry, Lesson) else None

    def on_mount(self) -> None:
        self.watch(self.app, "best_scores", self.show_entry)

    def on_option_list_option_highlighted(self) -> None:
        self.show_entry()

    def show_entry(self) -> None:
        if lesson := self.lesson:
            self.reader.show(lesson.title, lambda width: lesson_lines(lesson, width, self.look))
        elif self.contents.selected == 0:
            self.reader.show(
                FRONT, lambda width: front_page(self.app.best_scores, width, self.look)
            )
        else:
            self.reader.show(
                TABLE, lambda width: hyperparameters(self.app.catalog, width, self.look)
            )
        self.note.say(f"Press enter to {lesson.invitation}." if lesson else "")
        part = f"section {lesson.section}" if lesson else "chapter 2"
        self.title = f"Sutton and Barto · {part}"
        self.refresh_bindings()

    def topic(self) -> str:
        return self.lesson.key if self.lesson else super().topic()

    def on_show_lesson(self, request: ShowLesson) -> None:
        self.contents.highlighted = self.contents.entries.index(lessons()[request.topic])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (
            bool(self.lesson)
            if action in ("try_it", "topic_quiz")
            else super().check_action(action, parameters)
        )

    def action_turn(self, by: int) -> None:
        self.reader.turn(by)

    def action_read_on(self) -> None:
        if self.reader.is_vertical_scroll_end:
            self.contents.action_move(1)
        else:
            self.reader.turn(1)

    def action_try_it(self) -> None:
        match self.lesson.opens if self.lesson else None:
            case ("experiment", preset):
                self.post_message(OpenExperiment(presets()[preset], back=True))
            case ("game", game):
                self.post_message(Go("play", PlayNamed(game), back=True))
            case ("inspect", agent):
                self.post_message(Go("inspect", InspectAgent(Experiment(agents=(agent,))), True))

    def action_quiz(self) -> None:
        self.post_message(Go("quiz", TakeQuiz("all"), back=True))

    def action_topic_quiz(self) -> None:
        if lesson := self.lesson:
            self.post_message(Go("quiz", TakeQuiz(lesson.key), back=True))
