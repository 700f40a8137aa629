"""The arms' true values, beside what the player saw of them."""

import numpy as np
from rich.text import Text

from bandit_tui.charts.chart import Axis, Chart, Series, covering
from bandit_tui.charts.layout import Column, natural_width, side_by_side, table
from bandit_tui.charts.terminal import chart_lines
from bandit_tui.charts.violins import reward_axis, violin_rows, violins
from bandit_tui.core.arrays import Array, best_and_favourites
from bandit_tui.core.wording import decimals_apart, format_number
from bandit_tui.ui.play.hindsight.writer import Writer

MOST_LISTED, MOST_CHARTED, MOST_CONTEXTS = 12, 6, 8
CHART_HEIGHT = 14
SHORTEST_PICTURE, LONGEST_PICTURE, GAP = 20, 60, 3


def true_values(out: Writer) -> None:
    rules = out.game.rules
    out.heading("What the arms were really worth")
    show = _over_time if rules.changing else _listed
    for context in np.unique(out.game.machine.contexts)[:MOST_CONTEXTS].tolist():
        colour = f"{out.look.colour_name(context)} machine"
        show(out, context, colour if rules.task.contexts > 1 else "")


def _listed(out: Writer, context: int, title: str) -> None:
    machine, look = out.game.machine, out.look
    values, names = machine.all_values[0, context], machine.names()
    pulled = out.review.you.record.arms[machine.contexts == context]
    arms = best_and_favourites(values, pulled, MOST_LISTED)
    seen = out.game.seen(arms, context)
    means = np.array([paid.mean() if len(paid) else np.nan for paid in seen])
    labels = [Text(f"{arm + 1} {names[arm]}".strip(), look.curve(arm)) for arm in arms]
    decimals = decimals_apart(*np.sort(values)[-2:])
    best = Text("best", look.ink("good"))
    columns = [
        Column(title or "arm", labels, right=False),
        Column("pulls", [str(len(paid)) for paid in seen]),
        Column("mean paid", ["–" if np.isnan(mean) else format_number(mean) for mean in means]),
        Column("true", [format_number(values[arm], decimals) for arm in arms]),
        Column("", [best if values[arm] == values.max() else "" for arm in arms]),
    ]
    used = min(natural_width(columns), out.width)
    length = min(out.width - used - GAP, LONGEST_PICTURE)
    picture = _picture(out, values, arms, means, length) if length >= SHORTEST_PICTURE else []
    out.lines += side_by_side(
        [table(columns, used, look), picture], [min(used + GAP, out.width), length]
    )
    if len(arms) < len(values):
        out.say(f"These are the best arm and those pulled most, of {len(values):,}.", "muted")


def _picture(out: Writer, values: Array, arms: list[int], means: Array, length: int) -> list[Text]:
    problem, unshuffled = out.game.rules.plan.problems[0], out.game.machine.order[arms].tolist()
    shapes = violins(problem, values[arms], unshuffled, reward_axis(problem, values), length)
    key = Text("┃ true  ● mean paid", out.look.ink("muted"))
    return [key, *violin_rows(shapes, arms, out.look, means).lines()]


def _over_time(out: Writer, context: int, title: str) -> None:
    values = out.game.machine.all_values[:, context]
    steps = np.arange(1, len(values) + 1)
    arms = sorted(np.argsort(-values.max(0))[:MOST_CHARTED].tolist())
    series = [Series("", steps, values[:, arm], arm) for arm in arms]
    x, y = Axis("pull", 1, len(steps), whole=True), covering("value", [s.y for s in series])
    key = Text(" ").join(out.look.legend(arm, str(arm + 1)) for arm in arms)
    chart = Chart(title or "Arms", x, y, tuple(series))
    out.lines += chart_lines(chart, out.width, CHART_HEIGHT, out.look, key)
