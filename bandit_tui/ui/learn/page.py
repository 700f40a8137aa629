"""The Learn screen: one part of a lesson, with its text, picture and task."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, OptionList, Static
from textual.worker import Worker

from bandit_tui.errors import InputError
from bandit_tui.files.exercises import latest_file
from bandit_tui.files.experiments import presets
from bandit_tui.files.starts import write_exercise
from bandit_tui.learn.attempts import TASKS, Attempt, Illustration, Write
from bandit_tui.learn.code.check import Mark, check_file
from bandit_tui.learn.layout import prose, task_text, tick_marks
from bandit_tui.learn.lessons import Part, find_part, lessons, parts
from bandit_tui.ui.learn.answer_input import AnswerInput
from bandit_tui.ui.learn.contents import Contents, choices, progress
from bandit_tui.ui.learn.picture_view import PictureView
from bandit_tui.ui.messages import (
    Go,
    InspectAgent,
    OpenExperiment,
    PlayNamed,
    RunAction,
    ShowLesson,
    TakeQuiz,
)
from bandit_tui.ui.page import Page
from bandit_tui.ui.terminal.typeahead import STEERING
from bandit_tui.ui.widgets.dialogs import Picker, matching
from bandit_tui.ui.widgets.keys import key, pair
from bandit_tui.ui.widgets.machines.row import Machines

WATCH_SECONDS = 0.3
AIRY_FROM = 30


class LearnPage(Page):
    tab = "learn"
    about = (
        "A course on chapter 2 of Sutton and Barto's Reinforcement Learning: An Introduction. Each "
        "page has a live picture and a task, and a task that you do earns a tick."
    )
    AUTO_FOCUS = ""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(  # They come before the answer box, which has its own use for the arrows.
            replace(binding, priority=True)
            for binding in (
                *pair("left", "right", "turn", "adjust", "Turn the page's dial"),
                *pair("up", "down", "move", "page", "Go to the previous page, or the next"),
            )
        ),
        key("enter", "onward", "next page"),
        key("enter", "confirm", help="Give your answer, or go on once the task is done"),
        key("space", "move(1)"),
        *pair("pageup", "pagedown", "leap", help="Go to the previous lesson, or the next"),
        key("1", "press(1)", help="Give an option, or pull an arm", shown_as="1-4"),
        *(key(str(digit), f"press({digit})") for digit in range(2, 10)),
        key("h", "hint", "hint", "Ask for a hint"),
        key("A", "answer", "answer", "See the worked answer, without a tick"),
        key("r", "again", "again", "Do this task again"),
        key("o", "contents", "contents", "Find a lesson, or one of the book's exercises"),
        key("v", "explore", "explore", "Explore this picture with every control; esc returns"),
        key("z", "quiz", "quiz", "Take a quiz of ten questions on all topics"),
        key("Z", "topic_quiz", help="Take a quiz on this lesson"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.contents, self.text, self.picture = Contents(), Static(id="text"), PictureView()
        self.box, self.words = Vertical(id="task", classes="box"), Static()
        self.input = AnswerInput("a number, then enter")
        self.attempt, self.ticks, self._moved = Attempt(parts()[0]), set[str](), False
        self._keys: list[Callable[[], object]] = []
        self._handling: Worker[None] | None = None
        self.words.auto_links = False

    def body(self) -> ComposeResult:
        with Horizontal(classes="fill"):
            yield self.contents
            with Vertical(id="part"):
                yield from (self.text, self.picture)
                with self.box:
                    yield from (self.words, self.input)

    @property
    def part(self) -> Part:
        return self.attempt.part

    def topic(self) -> str:
        return self.part.key

    def on_mount(self) -> None:
        self.watch(self.app, "look", self._do, init=False)
        asked = self.app.opening.lesson
        self.open(find_part(asked) if asked else self.part)
        self._moved = bool(asked)
        self._resume()

    @work(group=STEERING)
    async def _resume(self) -> None:
        """At the first task without a tick, unless something else has been asked for."""
        self.ticks |= await self.app.read(lambda: self.app.store.ticks()) or set()
        first = next((part for part in parts() if part.key not in self.ticks), self.part)
        if self._moved or first is self.part:
            self._draw()
        else:
            self.open(first)

    def on_show_lesson(self, request: ShowLesson) -> None:
        self.open(find_part(request.topic))

    def open(self, part: Part) -> None:
        self.attempt, self._keys, self._handling = TASKS[part.task](part), [], None
        self.input.value = ""
        self.picture.clear()
        for group in ("check", "watch"):
            self.workers.cancel_group(self, group)
        if isinstance(self.attempt, Write):
            self._find_file(self.attempt)
        self._draw()
        self._do()

    def _do(self, action: Callable[[], object] | None = None) -> None:
        """Off the UI thread, in order. Keys that come meanwhile share the next picture."""
        self._keys.append(action if callable(action) else lambda: None)
        self._moved = True
        if self._handling is None or self._handling.is_finished:
            self._handling = self._handle(self.attempt, self._keys)

    @work(group=STEERING)
    async def _handle(self, attempt: Attempt, keys: list[Callable[[], object]]) -> None:
        def handled() -> Illustration:
            while keys:
                keys.pop(0)()
            return attempt.picture()

        while keys:
            picture = await asyncio.to_thread(handled)
            if attempt.solved and (done := attempt.part.key) not in self.ticks:
                self.ticks.add(done)
                self.app.writes.keep(
                    done, partial(self.app.store.save_tick, done), "a lesson's tick"
                )
            if attempt is self.attempt:
                self.picture.show(picture, attempt.names)
                self._draw()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def _draw(self) -> None:
        attempt, part, look, lesson = self.attempt, self.part, self.look, self.part.lesson
        number, place = list(lessons()).index(lesson.key) + 1, lesson.parts.index(part) + 1
        section = f" · section {lesson.section}" if lesson.section else ""
        self.title = f"{number}. {lesson.title}, {place} of {len(lesson.parts)}{section}"
        self.text.update(prose(part.text, look, airy=self.size.height >= AIRY_FROM))
        self.words.update(task_text(attempt, self.words.size.width or self.size.width - 4, look))
        tick = ("✓ ", look.ink("good")) if part.key in self.ticks else ""
        self.box.border_title = Text.assemble(tick, look.words(part.heading))
        status = look.words(f"{attempt.status} ".lstrip())
        self.box.border_subtitle = Text(status) + tick_marks(lesson.parts, self.ticks, look)
        self.box.set_class(attempt.solved and attempt.shown, "solved")
        self.input.display = attempt.wants == "number" and not attempt.shown
        self.set_focus(self.input if self.input.display else None, scroll_visible=False)
        self.contents.draw(part, self.ticks)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        shown = self.attempt.shown
        allowed = {
            "turn": self.part.dial is not None,
            "hint": not shown,
            "answer": not shown,
            "again": shown,
            "onward": shown,
        }
        return allowed.get(action, super().check_action(action, parameters))

    def _answer(self, give: Callable[[], object]) -> None:
        attempt = self.attempt
        self._do(lambda: attempt.shown or give())

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.input.value = ""
        self._answer(partial(self.attempt.submit, event.value))

    def on_machines_clicked(self, event: Machines.Clicked) -> None:
        self.action_press(event.arm + 1)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.open(self.contents.targets[event.option_index])

    def action_press(self, digit: int) -> None:
        self._answer(partial(self.attempt.press, digit))

    def action_onward(self) -> None:
        self.action_move(1)

    def action_confirm(self) -> None:
        if isinstance(self.attempt, Write):
            self._check(self.attempt)
        else:
            self._answer(partial(self.attempt.submit, ""))

    def action_turn(self, by: int) -> None:
        self._do(partial(self.attempt.turn, by))

    def action_hint(self) -> None:
        self._answer(self.attempt.hint)

    def action_answer(self) -> None:
        self._answer(self.attempt.show_answer)

    def action_again(self) -> None:
        self.open(self.part)

    def action_move(self, by: int) -> None:
        place = parts().index(self.part) + by
        if 0 <= place < len(parts()):
            self.open(parts()[place])
        elif by > 0:
            self.app.tell(f"That was the last page: {progress(self.ticks)}. z starts a quiz.")

    def action_leap(self, by: int) -> None:
        every = list(lessons().values())
        self.open(every[max(0, min(every.index(self.part.lesson) + by, len(every) - 1))].parts[0])

    def action_contents(self) -> None:
        found = choices(self.open, self.ticks, self.app.best_scores, self.look)
        title, hint = f"Contents · {progress(self.ticks)}", "A word, or an exercise's number"
        self.app.push_screen(Picker(title, matching(found), hint))

    def action_explore(self) -> None:
        part, experiment = self.part, self.part.experiment(self.attempt.value)
        if part.task == "play":
            self.post_message(Go("play", PlayNamed(part.preset), back=True))
        elif part.picture in ("run", "weights", "sums"):
            self.post_message(Go("inspect", InspectAgent(experiment, part.pulls), back=True))
            if part.picture != "run":
                self.post_message(Go("inspect", RunAction("weights")))
        else:
            own = replace(experiment, title=part.heading)
            self.post_message(OpenExperiment(presets().get(part.preset, own), back=True))

    def action_quiz(self) -> None:
        self.post_message(Go("quiz", TakeQuiz("all"), back=True))

    def action_topic_quiz(self) -> None:
        self.post_message(Go("quiz", TakeQuiz(self.part.lesson.key), back=True))

    @work(group=STEERING)
    async def _find_file(self, attempt: Write) -> None:
        """A file that was there already is run only when it is saved, or asked for."""
        look = partial(latest_file, attempt.exercise, self.app.opening.exercise_files)
        seen = await asyncio.to_thread(look)
        if attempt is self.attempt:
            attempt.path = seen and seen[1]
            self._draw()
            self._watch_file(attempt, look, seen)

    @work(group="watch")
    async def _watch_file(
        self, attempt: Write, look: Callable[[], tuple[int, Path] | None], seen: object
    ) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if self.is_current and (now := await asyncio.to_thread(look)) and now != seen:
                seen, attempt.path = now, now[1]
                self._check(attempt)

    @work(exclusive=True, group="check")
    async def _check(self, attempt: Write) -> None:
        name, path = attempt.exercise, attempt.path
        attempt.status = "checking…"
        self._draw()
        try:
            if path is None:  # The watcher finds it, and checks it.
                await asyncio.to_thread(write_exercise, Path(f"my_{name}.py"), name)
                return
            marks = await asyncio.to_thread(check_file, path)
        except InputError as error:
            marks = [Mark(name, str(error))]
        own = (mark for mark in marks if mark.exercise in (name, ""))
        self._do(partial(attempt.marked, next(own, Mark(name, f"Its exercise is not {name}."))))
