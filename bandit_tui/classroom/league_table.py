"""A tournament, as text."""

from rich.text import Text

from bandit_tui.charts.layout import Column, natural_width, table, wrapped
from bandit_tui.charts.look import Look
from bandit_tui.charts.report import report_lines
from bandit_tui.classroom.tournament import League, Standing, share_of_chance
from bandit_tui.core.wording import counted, fixed
from bandit_tui.errors import printable
from bandit_tui.testbed.verdicts import LEADER, TOO_CLOSE, WORSE, margin_of_error

DECIMALS = 3
KEY = "A score is regret as a share of random play's: 0 is perfect, and 1 is chance."
PAIRED = "± marks a 95% interval; those against the leader are paired, and hold for all at once."


def league_lines(league: League, width: int, look: Look) -> list[Text]:
    experiment, muted = league.experiment, look.ink("muted")
    students = [standing for standing in league.standings if standing.entry.file]
    failed = [standing for standing in students if standing.entry.failure]
    entries = f"{len(students):,} {'entry' if len(students) == 1 else 'entries'}"
    size = f"{counted(experiment.runs, 'run')} × {counted(experiment.steps, 'step')}"
    limits = f"{league.limits.seconds:,g} s and {league.limits.megabytes:,g} MB each"
    lines = wrapped(f"{entries} · {size} · seed {experiment.seed} · {limits}", width, "bold")
    for place, environment in enumerate(league.environments, 1):
        number = f"env {place}: " if len(league.environments) > 1 else ""
        lines += wrapped(number + printable(environment, 200), width, muted)
    if ranked := [standing for standing in league.standings if standing.rank]:
        if experiment.charts:
            lines += [Text(), *report_lines(league.result(), width, look)]
        lines += [Text(), *_table(league, ranked, width, look)]
    wrong = [
        (s, s.entry.check.finding) for s in students if s.entry.check and not s.entry.check.passed
    ]
    reasons = {"Checks failed": wrong, "Not ranked": [(s, s.entry.failure or "") for s in failed]}
    for heading, listed in reasons.items():
        lines += [Text(), Text(f"{heading}: {len(listed)}", look.ink("bad"))] if listed else []
        for standing, reason in listed:
            said = Text.assemble((standing.label, "bold"), "  ", look.words(reason))
            first, *rest = wrapped(said, width - 2)
            lines += [first, *(Text("  ") + line for line in rest)]
    closing = f"{KEY} {PAIRED}" if experiment.runs > 1 else KEY
    return [*lines, Text(), *wrapped(look.words(closing), width, muted)]


def _table(league: League, ranked: list[Standing], width: int, look: Look) -> list[Text]:
    digits, reach = len(str(ranked[-1].rank)), margin_of_error(league.experiment.runs)
    names = [
        Text.assemble(f"{s.rank:>{digits}} ", (s.label, "" if s.entry.file else look.ink("accent")))
        for s in ranked
    ]
    columns = [
        Column(" " * digits + " entry", names, right=False),
        Column("score", [_score(standing, reach, look) for standing in ranked]),
    ]
    if league.experiment.runs > 1:
        columns.append(Column("against the leader", [_verdict(s, look) for s in ranked], False))
    if any(standing.entry.check for standing in ranked):
        columns.append(Column("check", [_check(standing, look) for standing in ranked], False))
    each = [
        Column(
            f"env {place + 1}",
            [fixed(share_of_chance(s.entry.results[place]).mean(), DECIMALS) for s in ranked],
        )
        for place in range(len(league.environments))
    ]
    if len(each) > 1 and natural_width([*columns, *each]) <= width:
        columns[2:2] = each
    return table(columns, width, look)


def _score(standing: Standing, reach: float, look: Look) -> Text:
    assert standing.score
    error = standing.score.se
    margin = "" if error is None else look.words(f" ± {fixed(reach * error, DECIMALS)}")
    return Text.assemble(fixed(standing.score.mean, DECIMALS), (margin, look.ink("muted")))


def _verdict(standing: Standing, look: Look) -> Text:
    verdict = standing.against_leader
    assert verdict
    if verdict.verdict not in (WORSE, TOO_CLOSE):
        return Text(verdict.verdict, look.ink("good") if verdict.verdict == LEADER else "")
    gap, margin = verdict.difference, verdict.high - verdict.difference
    figures = look.words(f" {fixed(gap, DECIMALS, sign=True)} ± {fixed(margin, DECIMALS)}")
    word = "worse    " if verdict.verdict == WORSE else "too close"
    return Text.assemble(word, (figures, look.ink("muted")))


def _check(standing: Standing, look: Look) -> Text:
    if not (check := standing.entry.check):
        return Text()
    return Text("passed", look.ink("good")) if check.passed else Text("failed", look.ink("bad"))
