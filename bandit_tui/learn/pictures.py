"""The lessons' pictures, from the real engine."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from string import Template

import numpy as np

from bandit_tui.agents.catalog import parse_agent
from bandit_tui.charts.chart import Axis, Chart, LineStyle, Series, covering
from bandit_tui.charts.curves import TITLES, curve_chart, study_chart
from bandit_tui.learn.lessons import Part
from bandit_tui.learn.step_sizes import sums_chart, weights, weights_chart
from bandit_tui.testbed.executor import LocalExecutor
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.testbed.optional_curves import OPTIONAL_CURVES
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Outcome, Result
from bandit_tui.testbed.simulation import Simulation
from bandit_tui.testbed.study import sweeps
from bandit_tui.testbed.trace import Moment, Trace

MOST_MARKED = 12


@dataclass(frozen=True)
class RunStep:
    """Of a run, as Inspect draws it."""

    trace: Trace
    moment: Moment
    history: Chart
    status: str = ""


_outcomes: dict[Hashable, Outcome] = {}
"""Of every setting so far. The dials have few values, so it stays small."""


def result_of(experiment: Experiment) -> Result:
    simulation = Simulation(Plan(experiment), LocalExecutor(jobs=1), _outcomes)
    result = simulation.finish()
    _outcomes.update(simulation.outcomes)
    return result


def trace_of(part: Part, value: str) -> Trace:
    plan = Plan(replace(part.experiment(value), runs=1))
    return Trace(plan.entries[0].agent, plan.problems[0], plan.experiment.seed, part.pulls)


def history_of(trace: Trace, t: int) -> Chart:
    """What the agent held before each step up to this one, which gives no answer away."""
    x, start = Axis("step", 1, max(t, 10), whole=True), trace.moment(1).estimates
    if start is None:
        title, truth = "Preferences so far", np.empty((2, 0))
        held = np.array([trace.moment(step).numbers["H"] for step in range(1, t + 1)])
    else:
        title, truth = "Estimates so far, and true values dotted", trace.values[[0, t - 1]]
        held = np.vstack([start, trace.estimates[: t - 1]])
    ends, steps = np.array([x.low, x.high]), np.arange(1, t + 1)
    stroke: LineStyle = "marked" if t <= MOST_MARKED else "line"
    series = (
        *(Series("", ends, y, arm, stroke="dashed") for arm, y in enumerate(truth.T)),
        *(Series("", steps, y, arm, stroke=stroke) for arm, y in enumerate(held.T)),
    )
    return Chart(title, x, covering("value", [line.y for line in series]), series)


def names_of(part: Part, value: str) -> list[str]:
    return [Template(name).substitute(x=value) for name in part.names]


def score_of(part: Part, value: str) -> float:
    """What a goal is judged on."""
    return _result(part, value).results[-1].summary[part.goal.measure].mean


def chart_of(part: Part, value: str, guessed: bool) -> Chart:
    if part.picture in ("weights", "sums"):
        return _step_size_chart(part, value)
    result, names = _result(part, value), names_of(part, value)
    if part.picture == "study":
        measure = result.experiment.measure
        chart = study_chart(result, list(enumerate(sweeps(result))), measure)
        chart = replace(chart, title=TITLES[measure])
    else:
        chart = curve_chart(result, part.picture, list(enumerate(result.results)))
    hidden = [] if guessed else [part.names.index(name) for name in part.hidden]
    series = [
        replace(line, label=names[line.colour], margin=None)
        for line in chart.series
        if line.colour is not None and line.colour not in hidden
    ]
    if part.picture == "reward" and not part.hidden:  # The best possible would spoil a guess.
        series += [line for line in chart.series if line.colour is None]
    y = replace(chart.y, low=part.span[0], high=part.span[1]) if part.span else chart.y
    title = chart.title
    if part.task == "tune":
        title += f": {score_of(part, value):,.0f}"
    return replace(chart, title=title, y=y, series=tuple(series))


def _result(part: Part, value: str) -> Result:
    recorded = (part.picture,) if part.picture in OPTIONAL_CURVES else ()
    return result_of(replace(part.experiment(value), charts=recorded))


def _step_size_chart(part: Part, value: str) -> Chart:
    experiment = part.experiment(value)
    given = parse_agent(experiment.agents[0]).values
    shares, sizes = weights(given["alpha"], bool(given["unbiased"]), experiment.steps)
    return weights_chart(shares) if part.picture == "weights" else sums_chart(sizes)
