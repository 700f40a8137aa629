"""A row for each arm: the numbers that the agent weighed, and a picture of them."""

from collections.abc import Sequence

import numpy as np
from rich.text import Text
from textual.geometry import Size

from bandit_tui.charts.chart import Axis
from bandit_tui.charts.layout import boxed, fit, side_by_side
from bandit_tui.charts.terminal import bottom_border
from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import decimals_for, fixed, format_number
from bandit_tui.errors import printable
from bandit_tui.testbed.trace import Moment, Trace
from bandit_tui.ui.inspect.moment import MomentView, named
from bandit_tui.ui.inspect.pictures import picture, rows_for_each, value_axis
from bandit_tui.ui.widgets.canvas import ScrollingCanvas

FRAME_ROWS = 3
"""The border and the heading."""
LEAST_FOR_PICTURES, COLUMN_WIDTH = 40, 7


class ArmsView(MomentView, ScrollingCanvas):
    _axis: Axis | None = None
    assumes = ""
    """The prior in use."""

    def show(self, trace: Trace, moment: Moment) -> None:
        if trace is not self.trace:
            self._axis = None
            self.refresh(layout=True)
        self.set_rows(FRAME_ROWS + len(moment.values))
        self.call_after_refresh(self.reveal, moment.arm, FRAME_ROWS)
        self._axis = value_axis(trace, moment, self._axis)
        super().show(trace, moment)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        room = max(10, viewport.height // 3)
        rows = len(self.moment.values) * rows_for_each(self.moment, room) if self.moment else 10
        return FRAME_ROWS + min(rows, room)

    def draw(self, width: int, height: int) -> Sequence[Text]:
        trace, moment, axis, look = self.trace, self.moment, self._axis, self.look
        if trace is None or moment is None or axis is None:
            return boxed([], width, height, look, "The arms")
        arms = list(range(len(moment.values))[self.scroll_offset.y :][: height - FRAME_ROWS])
        if not arms:
            return []
        heading, *figures = self._figures(trace, moment, arms, width)
        left, tall = heading.cell_len + 2, rows_for_each(moment, height - FRAME_ROWS)
        length = max(width - left - 2, 2)
        drawn = picture(trace, moment, arms, axis, (length, tall), look)
        spaced = [line for row in figures for line in (*[Text()] * (tall - 1), row)]
        pictures = [Text(drawn.key, look.ink("muted")), *drawn.grid.lines()]
        lines = side_by_side([[heading, *spaced], pictures], [left - 1, length])
        context = f", in context {moment.context + 1}" if trace.problem.task.contexts > 1 else ""
        box = boxed(
            lines,
            width,
            height,
            look,
            f"Before step {moment.t:,}{context}",
            look.words(self.assumes),
        )
        return [*box[:-1], bottom_border(drawn.axis, left, length, width, look)]

    def _figures(self, trace: Trace, moment: Moment, arms: list[int], width: int) -> list[Text]:
        """A heading, and a row an arm."""
        look = self.look
        fitting = max(1, (width - LEAST_FOR_PICTURES) // (COLUMN_WIDTH + 1))
        numbers = [*list(moment.numbers.items())[-fitting:], ("true", moment.values)]
        columns = [["arm", *named(trace, arms, 14)]]
        columns += [[printable(name, 12), *_cells(name, values[arms])] for name, values in numbers]
        widths = [1 + max(Text(cell).cell_len for cell in column) for column in columns]
        widths[1:] = [max(size, COLUMN_WIDTH) for size in widths[1:]]
        heading, *rows = (
            [fit(cell, size, right=True) for cell, size in zip(cells, widths, strict=True)]
            for cells in zip(*columns, strict=True)
        )
        lines = [Text.assemble(" ", *heading, " ", style=look.ink("muted"))]
        for arm, cells in zip(arms, rows, strict=True):
            cells[0].stylize(look.curve(arm))
            if moment.values[arm] == moment.values.max():
                cells[-1].stylize(look.ink("good"))
            line = Text.assemble(
                ("▸" if arm == moment.arm else " ", look.ink("accent")), *cells, " "
            )
            if arm == moment.arm:
                look.highlight(line)
            lines.append(line)
        return lines


def _cells(name: str, column: Array) -> list[str]:
    """With the same decimals all down the column."""
    if name == "π":
        return [f"{chance:.1%}" for chance in column]
    finite = column[np.isfinite(column)]
    size, decimals = float(np.abs(finite).max(initial=0)), 0
    if (finite % 1).any():
        decimals = max(decimals_for(size, digits=2), 2 if size < 1000 else 0)
    return [
        fixed(value, decimals) if np.isfinite(value) else format_number(value) for value in column
    ]
