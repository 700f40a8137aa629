"""Chooses a data file and its columns, showing what is understood of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from bandit_tui.charts.layout import wrapped
from bandit_tui.charts.report import data_lines
from bandit_tui.environments.base import Environment
from bandit_tui.environments.data.environment import Data
from bandit_tui.environments.data.sheet import Sheet
from bandit_tui.errors import InputError, printable
from bandit_tui.notation.parameters import Switch
from bandit_tui.notation.spec import Spec
from bandit_tui.notation.values import Value
from bandit_tui.ui.background import Background, Job
from bandit_tui.ui.setup.fields import Field
from bandit_tui.ui.setup.form import Form
from bandit_tui.ui.widgets.bars import KeyBar, Note
from bandit_tui.ui.widgets.dialogs import Dialog
from bandit_tui.ui.widgets.files import open_file
from bandit_tui.ui.widgets.keys import key
from bandit_tui.ui.widgets.rows import Reader

if TYPE_CHECKING:
    from bandit_tui.ui.app import BanditApp

ARMS_SHOWN = 50


def choose_data(app: "BanditApp", use: Callable[[str, str], object]) -> None:
    suffixes = (".csv", ".tsv", ".txt", ".dat", ".log")
    open_file(app, "Your own arms", suffixes, lambda path: app.push_screen(DataDialog(path, use)))


class ColumnForm(Form):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("edit", "cancel")


class DataDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "accept", "use these arms"),
        key("escape", "close", "cancel"),
    ]

    def __init__(self, path: Path, use: Callable[[str, str], object]) -> None:
        super().__init__()
        self._path, self._use = path, use
        self._spec: Spec[Environment] = Spec(Data).setting("file", str(path))
        self._columns: list[Value] = []
        self._form, self._preview, self._note = ColumnForm(), Reader(focusable=False), Note()
        self._reading = Background(self)
        self._understood = False

    def compose(self) -> ComposeResult:
        with Vertical(id="sheet"):
            yield from (self._form, self._preview, self._note, KeyBar())

    def on_mount(self) -> None:
        def columns(job: Job) -> list[Value]:
            sheet = Sheet(self._path)
            return [sheet.title(column) for column in range(sheet.width)]

        def found(titles: list[Value]) -> None:
            self._columns = titles
            self._read()

        self._preview.show("What it holds", partial(wrapped, "Reading…"))
        self._reading.run(columns, found, self._refused)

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
        spec, self._understood = self._spec, False
        fields = [self._field(name) for name in Data.parameters if name != "file"]
        self._form.show(f"Columns of {printable(self._path.name)}", fields)
        self.on_form_moved()
        self._reading.run(lambda job: Data(spec.values), partial(self._show, spec), self._refused)

    def _show(self, spec: Spec[Environment], data: Data) -> None:
        self._understood = spec == self._spec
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
        return action != "accept" or self._understood

    def action_accept(self) -> None:
        try:
            self._use(str(self._spec), self._path.name)
        except InputError as error:
            self._note.say(str(error), "bad")
        else:
            self.action_close()
