"""What Inspect shows of a step: its explanation, and the pulls and estimates that led to it."""

import math
from collections.abc import Sequence

import numpy as np
from rich.text import Text
from textual import events
from textual.message import Message

from bandit_tui.charts.chart import Axis, Chart, Series, covering
from bandit_tui.charts.layout import boxed, wrapped
from bandit_tui.core.arrays import best_and_favourites
from bandit_tui.core.wording import format_number
from bandit_tui.errors import printable
from bandit_tui.testbed.trace import Moment, Trace
from bandit_tui.ui.widgets.canvas import Canvas

MOST_CHARTED_ARMS = 3


def named(trace: Trace, arms: Sequence[int], longest: int) -> list[str]:
    """By number, as agents speak of them, and by name if a file gave them one."""
    names = trace.problem.environment.arm_names()
    return [
        str(arm + 1)
        if names[arm] == str(arm + 1)
        else f"{arm + 1} “{printable(names[arm], longest)}”"
        for arm in arms
    ]


class MomentView(Canvas):
    trace: Trace | None = None
    moment: Moment | None = None

    def show(self, trace: Trace, moment: Moment) -> None:
        self.trace, self.moment = trace, moment
        self.redraw()


class Explanation(MomentView):
    error = ""

    def draw(self, width: int, height: int) -> Sequence[Text]:
        trace, moment, look = self.trace, self.moment, self.look
        if self.error or trace is None or moment is None:
            lines = wrapped(self.error, width - 4, look.ink("bad"))
            return boxed([Text(" ") + line for line in lines], width, height, look, "Step")
        best = moment.values[moment.arm] == moment.values.max()
        title = Text.assemble(
            (f"Step {moment.t:,}: ", "bold"),
            (f"arm {named(trace, [moment.arm], 30)[0]}", look.curve(moment.arm)),
            f" pays {format_number(moment.reward)}",
        )
        why = Text(
            look.words(printable(moment.why, 400) or "This agent does not explain its choices.")
        )
        why.stylize("bold", 0, why.plain.find(":", 0, 12) + 1)
        update = wrapped(look.words(printable(moment.update, 400)), width - 4, look.ink("accent"))
        lines = [Text(" ") + line for line in (*wrapped(why, width - 4), *update)]
        status = (
            Text("the best arm", look.ink("good"))
            if best
            else f"regret {format_number(moment.values.max() - moment.values[moment.arm])}"
        )
        return boxed(lines, width, height, look, title, status)


class ChoiceStrip(MomentView):
    """The latest pulls, each as its arm's number. A click goes to that step."""

    class Picked(Message):
        def __init__(self, step: int) -> None:
            super().__init__()
            self.step = step

    pace: float = 0
    """Steps a second, while the run plays."""
    _first, _cell = 1, 2

    def draw(self, width: int, height: int) -> Sequence[Text]:
        trace, moment, look, line = self.trace, self.moment, self.look, Text()
        if trace is None or moment is None:
            return boxed([], width, height, look, "Arms pulled")
        self._cell = len(str(trace.problem.task.arms)) + 1
        room = max(1, (width - 3) // self._cell)
        half = max(1, room // 2)  # It moves half a line at a time, so that it does not crawl.
        self._first = 1 + max(0, math.ceil((moment.t - room) / half)) * half
        for t in range(self._first, moment.t + 1):
            arm = int(trace.arms[t - 1])
            style = look.curve(arm) + (look.ink("selected") if t == moment.t else None)
            line.append(" " * (self._cell - len(str(arm + 1)))).append(str(arm + 1), style)
        playing = f"playing {self.pace:g} a second · " if self.pace else ""
        return boxed(
            [line],
            width,
            height,
            look,
            "Arms pulled",
            f"{playing}step {moment.t:,} of {trace.steps:,}",
        )

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Picked(self._first + max(0, event.x - 1) // self._cell))


def history_chart(trace: Trace, moment: Moment) -> Chart:
    """The best arm and those pulled most, in this step's context."""
    steps = np.flatnonzero(trace.contexts[: moment.t] == moment.context)
    arms = best_and_favourites(moment.values, trace.arms[steps], MOST_CHARTED_ARMS)
    series = []
    for arm in arms:
        series.append(
            Series(f"arm {arm + 1}", steps + 1, trace.values[steps, arm], arm, stroke="dashed")
        )
        if trace.has_estimates:
            series.append(Series(f"arm {arm + 1}", steps + 1, trace.estimates[steps, arm], arm))
    last = min(trace.steps, 25 * 2 ** int(np.ceil(np.log2(max(moment.t / 25, 1)))))
    title = "Estimates, and true values dotted" if trace.has_estimates else "True values"
    return Chart(
        title,
        Axis("step", 1, last, whole=True),
        covering("value", [s.y for s in series]),
        tuple(series),
    )
