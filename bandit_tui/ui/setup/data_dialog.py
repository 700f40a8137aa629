"""Chooses a data file and its columns, showing what is understood of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from bandit_tui.charts.data_arms import data_lines
from bandit_tui.charts.layout import wrapped
from bandit_tui.environments.base import Environment
from bandit_tui.environments.data.environment import Data
from bandit_tui.environments.data.keywords import Keywords
from bandit_tui.environments.data.sheet import Sheet
from bandit_tui.errors import InputError, printable
from bandit_tui.notation.parameters import Switch
from bandit_tui.notation.spec import Spec
from bandit_tui.notation.values import Value
from bandit_tui.ui.setup.fields import Field
from bandit_tui.ui.setup.form import Form
from bandit_tui.ui.shell import Shell
from bandit_tui.ui.widgets.bars import KeyBar, Note
from bandit_tui.ui.widgets.dialogs import Dialog
from bandit_tui.ui.widgets.files import open_file
from bandit_tui.ui.widgets.keys import key
from bandit_tui.ui.widgets.reader import Reader
from bandit_tui.ui.work import InTurn

ARMS_SHOWN = 50


def choose_data(app: Shell, steps: int, use: Callable[[str, str, str], object]) -> None:
    """`use` is given the environment, a title and a note."""
    suffixes = (".csv", ".tsv", ".txt", ".dat", ".log")
    open_file(
        app, "Your own arms", suffixes, lambda path: app.push_screen(DataDialog(path, steps, use))
    )


class ColumnForm(Form):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("edit", "cancel")


class DataDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "accept", "use these arms"),
        key("escape", "close", "cancel"),
    ]

    def __init__(self, path: Path, steps: int, use: Callable[[str, str, str], object]) -> None:
        super().__init__()
        self._path, self._steps, self._use = path, steps, use
        self._spec: Spec[Environment] = Spec(Data).setting("file", str(path))
        self._columns: list[Value] = []
        self._form, self._preview, self._note = ColumnForm(), Reader(focusable=False), Note()
        self._reading = InTurn()
        self._understood: Data | None = None

    def compose(self) -> ComposeResult:
        with Vertical(id="sheet"):
            yield from (self._form, self._preview, self._note, KeyBar())

    @work
    async def on_mount(self) -> None:
        self._preview.show("What it holds", partial(wrapped, "Reading…"))
        try:
            sheet = await self._reading(partial(Sheet, Keywords(self._spec.values)))
        except InputError as error:
            self._refused(error)
        else:
            self._columns = [sheet.title(column) for column in range(sheet.width)]
            self._read()

    def on_form_moved(self) -> None:
        self._note.say(self._form.field.help if self._form.field else "")

    def _field(self, name: str) -> Field:
        choices: list[Value] = [None, ".", ","] if name == "decimal" else [None, *self._columns]
        if isinstance(Data.parameters[name], Switch):
            choices = list(dict.fromkeys([Data.parameters[name].default, True, False]))
        value = self._spec.values[name]

        def step(direction: int) -> None:
            chosen = choices[(choices.index(value) + direction) % len(choices)]
            self._spec = (
                self._spec.without(name)
                if chosen == choices[0]
                else self._spec.setting(name, chosen)
            )
            self._read()

        brief = "–" if value is None else printable(str(value))
        return Field(
            name, brief, Data.parameters[name].help, step, lambda text: None, is_default=not value
        )

    def _read(self) -> None:
        spec, self._understood = self._spec, None
        fields = [self._field(name) for name in Data.parameters if name != "file"]
        self._form.show(f"Columns of {printable(self._path.name)}", fields)
        self.on_form_moved()
        self._show(spec)

    @work(exclusive=True, group="read")
    async def _show(self, spec: Spec[Environment]) -> None:
        try:
            self._understood = data = await self._reading(partial(Data, spec.values))
        except InputError as error:
            self._refused(error)
            return
        self._preview.show(
            "What it holds", lambda width: data_lines(data, width, self.look, ARMS_SHOWN)
        )
        self.refresh_bindings()

    def _refused(self, error: InputError) -> None:
        text = f"{error}" + (" Use ← and → to choose them above." if self._columns else "")
        self._preview.show(
            "Not understood yet", lambda width: wrapped(self.look.words(text), width)
        )
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "accept" or self._understood is not None

    def action_accept(self) -> None:
        note = self._understood.model.assumption if self._understood else ""
        task = self._understood.task(self._steps) if self._understood else None
        if task and task.bounds == (0, 1) and task.mean * task.steps < 3 * task.arms:
            note += " Wins are rare here: agents need many more steps to learn."
        self._use(str(self._spec), self._path.name, note)
        self.action_close()
