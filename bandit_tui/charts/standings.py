"""The ranked tables, which are also the charts' legends."""

from collections.abc import Sequence

import numpy as np
from rich.text import Text

from bandit_tui.charts.layout import Column, natural_width, table
from bandit_tui.charts.look import Look
from bandit_tui.core.wording import decimals_for, fixed
from bandit_tui.notation.values import fraction, write
from bandit_tui.testbed.result import AgentResult, Estimate
from bandit_tui.testbed.study import Sweep
from bandit_tui.testbed.verdicts import LEADER, TOO_CLOSE, WORSE, margin_of_error

HEADINGS = {
    "mean_reward": "reward",
    "reward": "reward",
    "running_reward": "running mean",
    "optimal_action": "optimal",
    "total_regret": "regret",
    "regret": "regret",
    "estimated_best": "knows best",
}
_SPARE = {"mean_reward": 1, "optimal_action": 2, "total_regret": 0}
BLANK = Estimate(np.nan)


def _decimals(estimates: Sequence[Estimate]) -> int:
    """Enough for three digits, and for the first digit of the margins."""
    size = max((abs(e.mean) for e in estimates if not np.isnan(e.mean)), default=1)
    margins = [decimals_for(2 * e.se, digits=1) for e in estimates if e.se and e.se > 1e-12 * size]
    return max(decimals_for(size), min(max(margins, default=0), min(margins, default=0) + 1))


def _column(
    name: str, estimates: Sequence[Estimate], runs: int, look: Look, spare: int = 0
) -> Column:
    """With 95% margins, unless `runs` is 0."""
    percent = name in ("optimal_action", "estimated_best")
    scale, decimals = (100, 1) if percent else (1, _decimals(estimates))
    reach = margin_of_error(runs) if any(e.se is not None for e in estimates) else 0
    margins = [
        look.words(f" ± {fixed(scale * reach * e.se, decimals)}")
        if reach and e.se is not None
        else ""
        for e in estimates
    ]
    widest = max(map(len, margins), default=0)
    cells = [
        Text.assemble(
            "" if np.isnan(e.mean) else fixed(scale * e.mean, decimals) + ("%" if percent else ""),
            (margin.ljust(widest), look.ink("muted")),
        )
        for e, margin in zip(estimates, margins, strict=True)
    ]
    return Column(HEADINGS[name], cells, spare=spare)


def _verdict(result: AgentResult, decimals: int, look: Look, brief: bool) -> Text:
    verdict, text = result.against_leader, Text()
    if verdict and verdict.verdict == LEADER:
        text.append(LEADER, look.ink("good"))
    elif verdict:
        text.append("too close" if brief and verdict.verdict == TOO_CLOSE else verdict.verdict)
    if result.outcome.beats_chance is False:
        chance = "chance level" if brief else "no better than chance"
        text.append(f", {chance}" if text else chance, look.ink("bad"))
    elif verdict and verdict.verdict in (WORSE, TOO_CLOSE):
        margin = verdict.high - verdict.difference
        close = verdict.difference < 2 * margin  # Rounding must not seem to contradict the words.
        decimals = max(decimals, decimals_for(margin, digits=2 if close else 1))
        gap = f" {fixed(verdict.difference, decimals, sign=True)} ± {fixed(margin, decimals)}"
        text.append(look.words(gap), look.ink("muted"))
    return text


def _sureness(results: Sequence[AgentResult], look: Look) -> list[Column]:
    """How often the best arm is known at the end, and from when in 95% of runs."""
    if not all(r.per_run and "estimated_best" in r.curves for r in results) or not results:
        return []
    finals = [Estimate(float(r.curves["estimated_best"][-1])) for r in results]
    steps = ["never" if r.sure_from is None else f"{r.sure_from:,}" for r in results]
    return [_column("estimated_best", finals, 0, look), Column("95% from", steps)]


def ranked_table(
    names: Sequence[Text], results: Sequence[AgentResult], runs: int, width: int, look: Look
) -> list[Text]:
    """As much as fits. Regret, which ranks them, always keeps its margin."""
    measures = {m: [r.summary.get(m, BLANK) for r in results] for m in _SPARE}
    decimals = _decimals(measures["total_regret"])
    versus = "regret against the leader" if width >= 90 else "against leader"
    for with_margins, brief in (
        (_SPARE, False),
        (("mean_reward", "total_regret"), False),
        (("total_regret",), False),
        (("total_regret",), True),
    ):
        verdicts = [_verdict(result, decimals, look, brief) for result in results]
        columns = [
            Column("agent", names, right=False),
            *(
                _column(name, values, runs * (name in with_margins), look, _SPARE[name])
                for name, values in measures.items()
            ),
            *_sureness(results, look),
            Column(versus if any(verdicts) else "", verdicts, right=False),
        ]
        if natural_width(columns) <= width:
            break
    return table(columns, width, look)


def readout_table(
    names: Sequence[Text],
    results: Sequence[AgentResult],
    step: int,
    runs: int,
    width: int,
    look: Look,
) -> list[Text]:
    """Every curve at one step."""

    def at_step(result: AgentResult, curve: str) -> Estimate:
        point = int(np.searchsorted(result.curves["step"], step))
        if point == len(result.curves["step"]):
            return BLANK
        error = float(result.curves[f"{curve}_se"][point])
        return Estimate(float(result.curves[curve][point]), None if np.isnan(error) else error)

    curves = {"reward": 0, "optimal_action": 1, "regret": 2, "running_reward": 3}
    columns = [
        _column(curve, [at_step(result, curve) for result in results], runs, look, spare)
        for curve, spare in curves.items()
    ]
    return table([Column(f"at step {step:,}", names, right=False), *columns], width, look)


def study_table(
    names: Sequence[Text],
    sweeps: Sequence[Sweep],
    measure: str,
    runs: int,
    width: int,
    look: Look,
    at: float | None = None,
) -> list[Text]:
    """Each curve's best setting and how sensitive it is; or each curve `at` one value."""
    if at is None and (first := sweeps[0].parameter if sweeps else None) and first.of_environment:
        return _leads_table(names, sweeps, measure, width, look)
    points = [s.best(measure) if at is None else _point_at(s, at) for s in sweeps]
    pairs = list(zip(sweeps, points, strict=True))
    scores = [BLANK if p is None else s.points[p].summary[measure] for s, p in pairs]
    settings = ["" if point is None else sweep.setting(point) for sweep, point in pairs]
    columns = [
        Column("agent", names, right=False),
        Column("best at" if at is None else "at", settings, right=False),
        _column(measure, scores, runs, look),
    ]
    if at is None:
        ranges = [_near_best(sweep, measure, look) for sweep in sweeps]
        columns.append(Column("stays near its best", ranges, right=False, spare=1))
    return table(columns, width, look)


def _point_at(sweep: Sweep, value: float) -> int | None:
    if sweep.parameter is None:
        return 0
    return sweep.values.index(value) if value in sweep.values else None


def _near_best(sweep: Sweep, measure: str, look: Look) -> Text | str:
    if sweep.parameter is None or not sweep.points[0].per_run:
        return ""
    near = sweep.near_best(measure)
    low, high = sweep.values[near[0]], sweep.values[near[-1]]
    text = Text(
        f"only at {fraction(low)}" if low == high else f"{fraction(low)} to {fraction(high)}"
    )
    best = sweep.best(measure)
    if best == len(sweep.values) - 1 or (best == 0 and low != 0):
        text.append(f"; try {'higher' if best else 'lower'}", look.ink("bad"))
    elif 0 < low < high:
        text.append(f" (×{high / low:.3g})", look.ink("muted"))
    return text


def _is_halving(value: float) -> bool:
    return value >= 1 or fraction(value) != write(value)


def _leads_table(
    names: Sequence[Text], sweeps: Sequence[Sweep], measure: str, width: int, look: Look
) -> list[Text]:
    """Where the environment sweeps, nobody picks its setting: what matters is who leads where."""
    means = [Estimate(float(np.mean(sweep.scores(measure)))) for sweep in sweeps]
    leads = []
    for sweep in sweeps:
        verdicts = [point.against_leader for point in sweep.points]
        won = [
            v
            for v, verdict in zip(sweep.values, verdicts, strict=True)
            if verdict and verdict.verdict != WORSE
        ]
        symbol = f"{sweep.parameter.symbol}=" if sweep.parameter and won else ""
        leads.append(
            symbol + ", ".join(map(fraction if all(map(_is_halving, won)) else write, won))
        )
    score = _column(measure, means, 0, look)
    columns = [
        Column("agent", names, right=False),
        Column(f"mean {score.title}", score.cells),
        Column("leads, or is too close to call, at", leads, right=False, spare=1),
    ]
    return table(columns, width, look)
