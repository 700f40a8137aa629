"""The debrief on the player's choices: what they cost, what they resemble, and their order."""

import numpy as np
from rich.style import Style
from rich.text import Text

from bandit_tui.charts.layout import Column, fit
from bandit_tui.core.wording import counted, fixed, format_number
from bandit_tui.play.debrief import Account
from bandit_tui.play.styles import RECENT
from bandit_tui.ui.play.debrief.sheet import Sheet

BLUNDER = 0.1
"""In expected wins."""
COST_WIDTH, NAME_WIDTH = 19, 15


def against_perfect_play(sheet: Sheet) -> None:
    costs, look = sheet.debrief.costs, sheet.look
    if costs is None:
        return
    slips = np.flatnonzero(costs).tolist()
    sheet.heading("Against perfect play")
    sheet.say(f"On what you knew, {len(costs) - len(slips)} of your {len(costs)} pulls were best.")
    if slips:
        sheet.say(f"The others gave up {format_number(costs.sum())} expected wins in all:")
    cells = []
    for at in slips:
        cost = f"{costs[at]:.3f}" if costs[at] >= 0.0005 else f"{costs[at]:.1g}"
        ink = look.ink("bad" if costs[at] >= BLUNDER else "text")
        cell = Text.assemble((f"pull {at + 1:<3}", look.ink("muted")), (f" −{cost}", ink))
        cells.append(fit(cell, COST_WIDTH))
    across = max(1, sheet.width // COST_WIDTH)
    sheet.lines += [Text.assemble(*cells[at : at + across]) for at in range(0, len(cells), across)]


def exploring(sheet: Sheet) -> None:
    exploited, regrets = sheet.debrief.exploited, sheet.debrief.regrets
    estimate = f"recent mean (α={RECENT})" if sheet.game.rules.changing else "mean so far"
    parts = regrets[~exploited], regrets[exploited]
    sheet.heading("Where the regret came from")
    sheet.say(f"A pull exploits if its arm had your best {estimate}.")
    sheet.table(
        Column("", ["exploring", "exploiting"], right=False),
        Column("pulls", [str(len(part)) for part in parts]),
        Column("regret", [sheet.points(part.sum()) for part in parts]),
        Column("share", [f"{part.sum() / (regrets.sum() or 1):.0%}" for part in parts]),
    )


def style(sheet: Sheet) -> None:
    fits, pulls = sheet.debrief.fits, counted(len(sheet.game.arms), "pull")
    sheet.heading("Your style")
    if sheet.debrief.style_is_clear:
        sheet.say(f"You played most like {fits[0].name}.")
    else:
        sheet.say(
            f"With {pulls}, the game was too short to tell {fits[0].name} from {fits[1].name}."
        )
    sheet.table(
        Column("model", [each.name for each in fits], right=False),
        Column("best fit", [each.setting for each in fits], right=False, spare=1),
        Column("BIC (lower is better)", [fixed(each.bic, 1) for each in fits]),
    )


def timeline(sheet: Sheet) -> None:
    debrief, task, muted = sheet.debrief, sheet.game.rules.task, sheet.look.ink("muted")
    sheet.heading("Everybody's choices")
    tenth = " 0 is arm 10." if task.arms == 10 else ""
    sheet.say(f"The arm of each pull; a best arm is underlined. ^ marks your exploring.{tenth}")
    cell = 1 if task.arms <= 10 else len(str(task.arms)) + 1
    label = min(max(sheet.width - 1 - cell * task.steps, NAME_WIDTH), 2 * NAME_WIDTH)
    across = max(10, (sheet.width - label - 1) // cell // 10 * 10)
    best = sheet.game.machine.values.max(1, keepdims=True) == sheet.game.machine.values

    def pulls(account: Account, steps: range) -> Text:
        line = fit(sheet.name(account), label) + " "
        for t in steps:
            arm = int(account.record.arms[t])
            number = str((arm + 1) % 10 if cell == 1 else arm + 1)
            ink = sheet.look.curve(arm) + Style(underline=bool(best[t, arm]))
            line.append(" " * (cell - len(number))).append(number, ink)
        return line

    def colours(steps: range) -> Text:
        look, shown = sheet.look, sheet.game.machine.contexts[steps.start : steps.stop].tolist()
        initials = ((look.colour_name(c)[0].rjust(cell), look.curve(c)) for c in shown)
        return Text.assemble(("colour".ljust(label + 1), muted), *initials)

    for start in range(0, task.steps, across):
        steps = range(start, min(start + across, task.steps))
        ruler = "".join(str(t + 1).ljust(10 * cell) for t in steps[::10])
        marks = "".join((" " if debrief.exploited[t] else "^").rjust(cell) for t in steps)
        sheet.lines += [
            Text(),
            Text(("pull".ljust(label + min(cell, 2)) + ruler).rstrip(), muted),
            *([colours(steps)] if task.contexts > 1 else []),
            pulls(debrief.you, steps),
            Text(" " * (label + 1) + marks, muted),
            *(pulls(rival, steps) for rival in debrief.rivals),
        ]
