"""The pane that lists an experiment's agents."""

from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import BindingType

from bandit_tui.charts.layout import wrapped
from bandit_tui.errors import printable
from bandit_tui.ui.widgets.keys import key, pair
from bandit_tui.ui.widgets.rows import Rows

if TYPE_CHECKING:
    from bandit_tui.ui.setup.editor import Editor

MOST_LINES = 3
MARKER_COLUMNS = range(1, 4)


class AgentList(Rows):
    BINDINGS: ClassVar[list[BindingType]] = [
        *pair(
            "left", "right", "step", "adjust", "Step the marked parameter through sensible values"
        ),
        *pair("up,k", "down,j", "move", help="Select an agent, or a parameter"),
        key("enter", "edit"),
    ]

    def __init__(self, editor: "Editor", caption: str) -> None:
        super().__init__()
        self._editor, self._caption = editor, caption

    def count(self) -> int:
        return len(self._editor.setup.colours)

    def heading(self) -> str:
        return self._caption

    def item(self, index: int, width: int) -> list[Text]:
        setup, spec, look = self._editor.setup, self._editor.agent(index), self.look
        label = spec.label if spec else printable(setup.experiment.agents[index])
        if spec and (swept := spec.swept()):
            symbols = (spec.kind.parameters[name].symbol or name for name in swept)
            label = f"{spec.without(*swept).label} over {', '.join(symbols)}"
        colour = setup.colours[index]
        hidden, here = colour in setup.hidden, index == self.selected
        first, *rest = wrapped(label, width - 3, look.ink("muted" if hidden else "text"))[
            :MOST_LINES
        ]
        marker = Text("○ ", look.ink("muted")) if hidden else look.legend(colour, "")
        pointer = "▸" if here else " ", look.ink("accent")
        lines = [Text.assemble(pointer, marker, first), *(Text.assemble("   ", x) for x in rest)]
        return (
            [self.highlighted(line, width) for line in lines] if here and self.has_focus else lines
        )

    def wants(self, width: int) -> int:
        """Its height, with its border."""
        return 2 + sum(len(self.item(index, width - 2)) for index in range(self.count()))

    def choose(self, index: int) -> None:
        before = self.selected
        super().choose(index)
        if self.selected != before:
            self._editor.selection_moved()

    def clicked(self, index: int, x: int) -> None:
        self.choose(index)
        if x in MARKER_COLUMNS and self._editor.check_action("hide", ()):
            self._editor.action_hide()

    def action_step(self, direction: int) -> None:
        self._editor.parameters.action_step(direction)

    def action_edit(self) -> None:
        self._editor.parameters.action_edit()
