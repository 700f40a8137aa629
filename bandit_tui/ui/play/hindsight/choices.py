"""Everybody's choices, pull by pull."""

from rich.style import Style
from rich.text import Text

from bandit_tui.charts.layout import fit
from bandit_tui.play.review import Account
from bandit_tui.ui.play.hindsight.writer import Writer

NAME_WIDTH = 15


def timeline(out: Writer) -> None:
    review, task, muted = out.review, out.game.rules.task, out.look.ink("muted")
    out.heading("Everybody's choices")
    tenth = " 0 is arm 10." if task.arms == 10 else ""
    out.say(f"The arm of each pull; a best arm is underlined.{tenth}")
    cell = 1 if task.arms <= 10 else len(str(task.arms)) + 1
    label = min(max(out.width - 1 - cell * task.steps, NAME_WIDTH), 2 * NAME_WIDTH)
    across = max(10, (out.width - label - 1) // cell // 10 * 10)

    def pulls(account: Account, steps: range) -> Text:
        values = account.record.values
        line = fit(out.name(account), label) + " "
        for t in steps:
            arm = int(account.record.arms[t])
            number = str((arm + 1) % 10 if cell == 1 else arm + 1)
            ink = out.look.curve(arm) + Style(underline=bool(values[t, arm] == values[t].max()))
            line.append(" " * (cell - len(number))).append(number, ink)
        return line

    def colours(steps: range) -> Text:
        look, shown = out.look, out.game.machine.contexts[steps.start : steps.stop].tolist()
        initials = ((look.colour_name(c)[0].rjust(cell), look.curve(c)) for c in shown)
        return Text.assemble(("colour".ljust(label + 1), muted), *initials)

    for start in range(0, task.steps, across):
        steps = range(start, min(start + across, task.steps))
        ruler = "".join(str(t + 1).ljust(10 * cell) for t in steps[::10])
        out.lines += [
            Text(),
            Text(("pull".ljust(label + min(cell, 2)) + ruler).rstrip(), muted),
            *([colours(steps)] if task.contexts > 1 else []),
            *(pulls(account, steps) for account in (review.you, *review.others)),
        ]
