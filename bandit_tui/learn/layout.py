"""A part of a lesson as styled text."""

from collections.abc import Collection, Iterable

from rich.style import Style
from rich.text import Text

from bandit_tui.charts.chart import Axis
from bandit_tui.charts.deciders import rows_for_each
from bandit_tui.charts.inspection import FRAME_ROWS, arm_lines
from bandit_tui.charts.layout import boxed
from bandit_tui.charts.look import BOLD, Look
from bandit_tui.core.wording import format_number
from bandit_tui.learn.attempts import Attempt
from bandit_tui.learn.lessons import Part
from bandit_tui.learn.pictures import RunStep

LOG_ROWS = 4


def prose(text: str, look: Look, airy: bool = False) -> Text:
    """Indented lines are equations; words between stars are stressed."""
    lines, before = [], None
    for line in text.strip("\n").splitlines():
        equation = line.startswith("    ")
        lines += [Text()] * (airy and before is not None and not (equation and before))
        before = equation
        parts = line.replace("q*", "q\0").split("*")
        stressed = (
            (look.words(p.replace("\0", "*")), "bold" * (at % 2)) for at, p in enumerate(parts)
        )
        lines.append(
            Text.assemble((look.words(line), look.ink("accent")))
            if equation
            else Text.assemble(*stressed)
        )
    return Text("\n").join(lines)


def tick_marks(parts: Iterable[Part], ticks: Collection[str], look: Look) -> Text:
    done, open_ = ("✓", look.ink("good")), ("·", look.ink("muted"))
    return Text.assemble(*(done if part.key in ticks else open_ for part in parts))


def task_text(attempt: Attempt, width: int, look: Look) -> Text:
    """The question and what may be answered, or the worked answer; the dial; and any remark."""
    part, said = attempt.part, look.words(attempt.said)
    remark = [Text.assemble((said, look.ink("bad" if attempt.wrong else "accent")))] * bool(said)
    if attempt.shown:
        return Text("\n").join([*remark, prose(part.answer, look), *_dial(attempt, look)])
    ask = Text.assemble((look.words(attempt.ask), BOLD))
    return Text("\n").join([ask, *_options(attempt, width, look), *_dial(attempt, look), *remark])


def step_height(step: RunStep) -> int:
    """The most that it can make use of."""
    arms = len(step.moment.values)
    return FRAME_ROWS + arms * rows_for_each(step.moment, 3 * arms) + LOG_ROWS


def step_lines(step: RunStep, axis: Axis, width: int, height: int, look: Look) -> list[Text]:
    """The arms as Inspect draws them and, if there is room, the pulls that led there."""
    trace, moment = step.trace, step.moment
    logged = height - LOG_ROWS >= FRAME_ROWS + len(moment.values)
    size = width, height - LOG_ROWS * logged
    lines = arm_lines(trace, moment, axis, 0, size, look, step.status)
    rows = [Text.assemble((name, look.ink("muted"))) for name in (" arm   ", " reward")]
    cell = 3 if trace.problem.task.two_valued else 6
    for at in range(moment.t - 1)[-max(1, (width - 10) // cell) :]:
        arm = int(trace.arms[at])
        rows[0].append(str(arm + 1).rjust(cell), look.curve(arm))
        rows[1].append(format_number(round(float(trace.rewards[at]), 1), 1).rjust(cell))
    rows[0].append("  none yet" * (moment.t == 1), look.ink("muted"))
    return lines + (boxed(rows, width, LOG_ROWS, look, "The pulls before it") if logged else [])


def _clicked(action: str) -> Style:
    return Style.from_meta({"@click": f"screen.{action}"})


def _options(attempt: Attempt, width: int, look: Look) -> list[Text]:
    """As many to a line as fit."""
    lines: list[Text] = []
    for digit, words in enumerate(attempt.part.options, 1):
        option = Text.assemble((f"[{digit}] ", look.ink("accent") + BOLD), look.words(words))
        option.stylize(_clicked(f"press({digit})"))
        if lines and lines[-1].cell_len + 4 + option.cell_len <= width:
            lines[-1] += Text("    ") + option
        else:
            lines.append(option)
    return lines


def _dial(attempt: Attempt, look: Look) -> list[Text]:
    if not ((dial := attempt.part.dial) and attempt.turnable):
        return []
    line = Text.assemble(look.words(dial.label), ("  ◂ ", look.ink("accent")))
    for place, value in enumerate(dial.values):
        ink = look.ink("selected") + BOLD if place == attempt.place else look.ink("muted")
        line.append(f" {look.words(value)} ", ink + _clicked(f"turn({place - attempt.place})"))
    return [line.append(" ▸", look.ink("accent"))]
