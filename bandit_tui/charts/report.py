"""A whole result, drawn: as text for a terminal, or as a figure."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rich.text import Text

from bandit_tui.charts.chart import Chart, Violins
from bandit_tui.charts.curves import (
    MOST_CURVES,
    SETTLING,
    curve_chart,
    default_charts,
    leading,
    study_chart,
)
from bandit_tui.charts.figure import draw_figure
from bandit_tui.charts.layout import boxed, fit, wrapped
from bandit_tui.charts.look import Look
from bandit_tui.charts.standings import ranked_table, study_table
from bandit_tui.charts.terminal import bottom_border, chart_lines
from bandit_tui.charts.thinning import fitted
from bandit_tui.charts.violins import TITLE, first_problem, violin_rows
from bandit_tui.core.wording import counted
from bandit_tui.errors import InputError, printable
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Result
from bandit_tui.testbed.study import sweeps

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NO_SWEEP = "A study needs a sweep, such as ucb(c=[1, 2]). Add one, or choose another chart."
CHART_HEIGHT = 14
NAME_WIDTH = 12


def caption(experiment: Experiment) -> str:
    scored = f" · scored from step {experiment.score_from:,}" if experiment.score_from > 1 else ""
    size = f"{counted(experiment.runs, 'run')} × {counted(experiment.steps, 'step')}"
    return f"{printable(experiment.environment, 80)} · {size} · seed {experiment.seed}{scored}"


def describe(result: Result, name: str, slices: int) -> Chart | Violins:
    """One of the CHARTS."""
    experiment = result.experiment
    if name == "problem":
        problem = Plan(replace(experiment, agents=("random",))).problems[0]
        if problem.environment.fingerprint() != result.results[0].identity.data_digest:
            raise InputError("The data file has changed since this result. Run it again.")
        return first_problem(problem, experiment.seed, slices)
    if name == "study":
        if not result.swept:
            raise InputError(NO_SWEEP)
        shown_sweeps = list(enumerate(sweeps(result)))[:MOST_CURVES]
        return study_chart(result, shown_sweeps, experiment.measure)
    results = [(at, result.results[at]) for at in leading(result)]
    return curve_chart(result, name, results)


def report_figure(result: Result, charts: Sequence[str] = ()) -> "Figure":
    experiment = result.experiment
    names = charts or default_charts(result)
    bands = (
        " · bands are 95% intervals" if experiment.runs > 1 and set(names) != {"problem"} else ""
    )
    drawn = [describe(result, name, slices=120) for name in names]
    return draw_figure(drawn, experiment.title, caption(experiment) + bands)


def results_table(result: Result, width: int, look: Look, keyed: bool = True) -> list[Text]:
    order = result.ranking()
    results = [result.results[at] for at in order]
    names = [
        look.legend(at, entry.label) if keyed else Text(entry.label)
        for at, entry in zip(order, results, strict=True)
    ]
    return ranked_table(names, results, result.experiment.runs, width, look)


def report_lines(result: Result, width: int, look: Look) -> list[Text]:
    experiment = result.experiment
    names = default_charts(result)
    lines = wrapped(printable(experiment.title, 200), width, "bold") if experiment.title else []
    lines += wrapped(caption(experiment), width, look.ink("muted"))
    curves = [name for name in names if name != "study"]
    for name in curves:
        lines += _drawn(result, name, width, look)
    lines += results_table(result, width, look, keyed=bool(curves)) if curves else []
    if "study" in names or (result.swept and not experiment.charts):
        found = sweeps(result)
        keys = [look.legend(colour, sweep.label) for colour, sweep in enumerate(found)]
        lines += ([Text()] if curves else []) + _drawn(result, "study", width, look)
        lines += study_table(keys, found, experiment.measure, experiment.runs, width, look)
    if not curves:
        lines += [Text(), *results_table(result, width, look, keyed=False)]
    closing = printable(experiment.note, 400) + (
        " ± marks a 95% interval." if experiment.runs > 1 else ""
    )
    lines.append(Text())
    for sentence in (*result.remarks, closing.strip()):
        lines += wrapped(look.words(sentence), width, look.ink("muted"))
    return lines


def _drawn(result: Result, name: str, width: int, look: Look) -> list[Text]:
    length = width - NAME_WIDTH - 3
    chart = describe(result, name, length)
    if isinstance(chart, Chart):
        chart = fitted(chart, width) if name in SETTLING else chart
        return chart_lines(chart, width, CHART_HEIGHT, look)
    rows = violin_rows(chart, list(range(len(chart.names))), look).lines()
    lines = [fit(f" {n}", NAME_WIDTH) + " " + row for n, row in zip(chart.names, rows, strict=True)]
    box = boxed(lines, width, len(lines) + 2, look, TITLE, "┃ true value")
    return [*box[:-1], bottom_border(chart.rewards, NAME_WIDTH + 2, length, width, look)]
