"""The line renderer behind charts, tables and machines: it repaints only what has changed."""

from collections.abc import Sequence

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from bandit_tui.ui.shell import InApp


class Canvas(InApp, Widget):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: list[Text] = []
        self._strips: list[Strip] = []
        self._drawn_for: object = None

    def draw(self, width: int, height: int) -> Sequence[Text]:
        raise NotImplementedError

    def redraw(self) -> None:
        if not self.is_mounted or self._drawn_for != self._conditions():
            self._drawn_for = None
            self.refresh()
            return
        before = self._strips
        self._compute()
        changes = [
            _difference(y, old, new)
            for y, (old, new) in enumerate(zip(before, self._strips, strict=True))
            if old is not new and old != new
        ]
        if changes:
            self.refresh(*changes)

    def render_line(self, y: int) -> Strip:
        if self._drawn_for != self._conditions():
            self._lines = []
            self._compute()
        return (
            self._strips[y]
            if y < len(self._strips)
            else Strip.blank(self.size.width, self.rich_style)
        )

    def _conditions(self) -> object:
        return self.size, self.scroll_offset, self.look, self.rich_style

    def _compute(self) -> None:
        width, height = self.size
        self._drawn_for = self._conditions()
        lines = list(self.draw(width, height))[:height] if width > 0 and height > 0 else []
        lines += [Text()] * (height - len(lines))
        same = [
            old == new and old.style == new.style
            for old, new in zip(self._lines, lines, strict=False)
        ]
        self._strips = [
            self._strips[y] if y < len(same) and same[y] else self._strip(line, width)
            for y, line in enumerate(lines)
        ]
        self._lines = lines

    def _strip(self, line: Text, width: int) -> Strip:
        base = self.rich_style  # Under NO_COLOR, a segment without a style would crash Textual.
        pieces = Text.assemble(line).render(self.app.console)
        segments: list[Segment] = []
        for text, own, _ in pieces:
            style = base + own
            last = segments[-1].style if segments else None
            # Every change of style costs forty bytes, and plain spaces look alike in any colour.
            if (
                last
                and text.isspace()
                and _on_spaces(last) == _on_spaces(style)
                and not last.reverse
            ):
                style = last
            segments.append(Segment(text, style))
        return Strip(segments).adjust_cell_length(width, base).simplify()


class ScrollingCanvas(Canvas, ScrollView, can_focus=False):
    """Draws only the rows in sight, from `scroll_offset.y`, out of any number."""

    def set_rows(self, rows: int) -> None:
        self.virtual_size = Size(0, rows)

    def reveal(self, row: int, fixed: int = 0) -> None:
        """`fixed` rows, such as a heading, do not scroll."""
        top = min(max(self.scroll_offset.y, row + 1 + fixed - self.size.height), row)
        self.scroll_to(y=top, animate=False, immediate=True)


def _visible(strip: Strip) -> list[object]:
    cells: list[object] = []
    for text, style, _ in strip:
        space = _on_spaces(style) if style and not style.reverse else style
        cells += [space if char == " " else (char, style) for char in text]
    return cells


def _on_spaces(style: Style) -> object:
    return style.bgcolor, style.reverse, style.underline


def _difference(y: int, old: Strip, new: Strip) -> Region:
    """From the first character that differs to the last."""
    before, after = _visible(old), _visible(new)
    if not len(before) == len(after) == new.cell_length:  # Some characters are not one cell wide.
        return Region(0, y, new.cell_length, 1)
    changed = [x for x, (a, b) in enumerate(zip(before, after, strict=True)) if a != b] or [0]
    return Region(changed[0], y, changed[-1] - changed[0] + 1, 1)
