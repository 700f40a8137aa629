"""The debrief on the arms: their true values beside the player's estimates."""

import numpy as np
from rich.text import Text

from bandit_tui.charts.chart import Axis, Chart, Series, covering
from bandit_tui.charts.layout import Column, natural_width, side_by_side, table
from bandit_tui.charts.terminal import chart_lines
from bandit_tui.charts.violins import reward_axis, violin_rows, violins
from bandit_tui.core.arrays import Array, best_and_favourites
from bandit_tui.core.wording import decimals_apart, format_number
from bandit_tui.ui.play.debrief.sheet import Sheet

MOST_LISTED, MOST_CHARTED, MOST_CONTEXTS = 12, 6, 8
CHART_HEIGHT = 14
SHORTEST_PICTURE, LONGEST_PICTURE, GAP = 20, 60, 3


def true_values(sheet: Sheet) -> None:
    rules = sheet.game.rules
    sheet.heading("What the arms were really worth")
    if rules.changing:
        sheet.say("Lines are the true values. Dots are your estimates, favouring recent rewards.")
    show = _over_time if rules.changing else _listed
    for context in np.unique(sheet.game.machine.contexts)[:MOST_CONTEXTS].tolist():
        colour = f"{sheet.look.colour_name(context)} machine"
        show(sheet, context, colour if rules.task.contexts > 1 else "")


def _listed(sheet: Sheet, context: int, title: str) -> None:
    machine, look = sheet.game.machine, sheet.look
    values, names = machine.all_values[0, context], machine.names()
    pulled = sheet.debrief.you.record.arms[machine.contexts == context]
    arms = best_and_favourites(values, pulled, MOST_LISTED)
    seen = sheet.game.seen(arms, context)
    means = np.array([paid.mean() if len(paid) else np.nan for paid in seen])
    labels = [Text(f"{arm + 1} {names[arm]}".strip(), look.curve(arm)) for arm in arms]
    decimals = decimals_apart(*np.sort(values)[-2:])
    best = Text("best", look.ink("good"))
    columns = [
        Column(title or "arm", labels, right=False),
        Column("pulls", [str(len(paid)) for paid in seen]),
        Column("your mean", ["–" if np.isnan(mean) else format_number(mean) for mean in means]),
        Column("true", [format_number(values[arm], decimals) for arm in arms]),
        Column("", [best if values[arm] == values.max() else "" for arm in arms]),
    ]
    used = min(natural_width(columns), sheet.width)
    length = min(sheet.width - used - GAP, LONGEST_PICTURE)
    picture = _picture(sheet, values, arms, means, length) if length >= SHORTEST_PICTURE else []
    sheet.lines += side_by_side(
        [table(columns, used, look), picture], [min(used + GAP, sheet.width), length]
    )
    if len(arms) < len(values):
        sheet.say(f"These are the best arm and those you pulled most, of {len(values):,}.", "muted")


def _picture(sheet: Sheet, values: Array, arms: list[int], means: Array, length: int) -> list[Text]:
    problem, unshuffled = sheet.game.rules.plan.problems[0], sheet.game.machine.order[arms].tolist()
    shapes = violins(problem, values[arms], unshuffled, reward_axis(problem, values), length)
    key = Text("┃ true  ● your mean", sheet.look.ink("muted"))
    return [key, *violin_rows(shapes, arms, sheet.look, means).lines()]


def _over_time(sheet: Sheet, context: int, title: str) -> None:
    machine, knew = sheet.game.machine, sheet.debrief.knew
    values, here = machine.all_values[:, context], machine.contexts == context
    steps = np.arange(1, len(values) + 1)
    arms = sorted(np.argsort(-values.max(0))[:MOST_CHARTED].tolist())
    series = []
    for arm in arms:
        known = here & (knew.pulls[arm] > 0)
        series.append(Series("", steps[known], knew.estimates[arm, known], arm, stroke="dashed"))
        series.append(Series("", steps, values[:, arm], arm))
    x, y = Axis("pull", 1, len(steps), whole=True), covering("value", [s.y for s in series])
    key = Text(" ").join(sheet.look.legend(arm, str(arm + 1)) for arm in arms)
    chart = Chart(title or "Arms", x, y, tuple(series))
    sheet.lines += chart_lines(chart, sheet.width, CHART_HEIGHT, sheet.look, key)
