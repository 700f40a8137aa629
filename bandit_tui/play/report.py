"""The review in words and lines of text, for the app and the command line alike."""

import itertools
from collections import Counter

import numpy as np
from rich.text import Text

from bandit_tui.charts.layout import Column, table, wrapped
from bandit_tui.charts.look import BOLD, Look
from bandit_tui.core.arrays import best_and_favourites
from bandit_tui.core.wording import counted, decimals_for, fixed, format_number
from bandit_tui.play.game import FRIEND
from bandit_tui.play.review import GRADES, Review, outcome

ORDINALS = ("1st", "2nd", "3rd", *(f"{place}th" for place in range(4, 11)))
BARS, ASCII_BARS = "▁▂▃▄▅▆▇█", "_,:;=+%#"
WORST_PRINTED, ARMS_PRINTED, MOST_SUMMED = 3, 12, 100


def percent(accuracy: float) -> str:
    """Only faultless play reads 100%."""
    return f"{100 if accuracy >= 1 else min(round(100 * accuracy), 99)}%"


def score_decimals(scores: list[float]) -> int:
    whole = all(float(score).is_integer() for score in scores)
    return 0 if whole else decimals_for(max(map(abs, scores)))


def score_text(score: float) -> str:
    return fixed(score, score_decimals([score]))


def true_value(review: Review, value: float) -> str:
    task = review.game.rules.task
    if task.two_valued:
        loss, win = task.payouts
        return f"{(value - loss) / (win - loss):.0%}"
    return format_number(value, 1 if abs(value) >= 10 else 2)


def grade_ink(grade: int) -> str:
    return ("good", "muted", "accent", "bad")[grade]


def headline(review: Review, width: int, look: Look) -> Text:
    """With the placing, if there is room."""
    you, steps = review.you, len(review.costs)
    best = f"{steps - len(review.worst):,} of {counted(steps, 'pull')}"
    notes = [*["estimated"] * (not review.exact), *["assisted"] * review.game.assisted]
    line = Text.assemble(
        (f"Accuracy {percent(you.accuracy)}", look.ink("accent") + BOLD),
        (f" ({', '.join(notes)})" if notes else "", look.ink("muted")),
        f" · {best} {'was' if steps == 1 else 'were'} best",
    )
    placing = _placing(review)
    return line + placing * (line.cell_len + len(placing) <= width)


def _placing(review: Review) -> str:
    results = {other: outcome(review.you.score, other.score) for other in review.others}
    for other, result in results.items():
        if other.place is None:
            return f" · you {('lost to', 'tied with', 'beat')[result + 1]} your {FRIEND.lower()}"
    ahead, tied = sum(result < 0 for result in results.values()), 0 in results.values()
    return f" · {'joint ' * tied}{ORDINALS[ahead]} of {len(results) + 1} on score" * bool(results)


def equation(review: Review, look: Look) -> Text:
    """Luck is shown as what the other figures leave once rounded, so that the sum is exact."""
    you, muted = review.you, look.ink("muted")
    exact = you.score, you.perfect, you.mistakes
    scores = [account.score for account in review.players]
    decimals = max(decimals_for(max(map(abs, exact))), score_decimals(scores))
    score, perfect, mistakes = (round(value, decimals) for value in exact)
    luck = round(score - perfect + mistakes, decimals)
    return Text.assemble(
        ("score ", muted),
        (fixed(score, 0 if score.is_integer() else decimals), "bold"),
        (" = perfect play ", muted),
        fixed(perfect, decimals),
        (" − mistakes ", muted),
        (fixed(mistakes, decimals), look.ink("bad") if mistakes else ""),
        (" + luck " if luck >= 0 else " − bad luck ", muted),
        fixed(abs(luck), decimals),
    )


def strip_cells(steps: int, width: int) -> list[range]:
    """The pulls, from 0, that each cell of a strip at most this wide stands for."""
    if 2 * steps <= width:
        return [range(at, at + 1) for at in range(steps) for _ in range(min(width // steps, 4))]
    edges = [cell * steps // width for cell in range(width + 1)]
    return [range(start, max(stop, start + 1)) for start, stop in itertools.pairwise(edges)]


def strip(review: Review, width: int, rows: int, look: Look) -> list[Text]:
    """A bar a pull, as high as its cost. Pulls that share a cell show the dearest."""
    bars, lines = ASCII_BARS if look.glyphs == "ascii" else BARS, [Text() for _ in range(rows)]
    top = max(review.par / 2, review.costs.max())  # Slips alone stay low.
    cells = strip_cells(len(review.costs), width)
    spaced = len(cells) >= 2 * len(review.costs)
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        at = cell.start + int(review.costs[cell.start : cell.stop].argmax())
        cost, ink = review.costs[at], look.ink(grade_ink(review.grades[at]))
        height = int(np.ceil(cost / top * len(bars) * rows - 1e-9)) if cost else 0
        for row, line in enumerate(reversed(lines)):
            level = min(height - len(bars) * row, len(bars))
            if spaced and cell != following:
                line.append(" ")
            else:
                line.append(bars[level - 1] if level > 0 else " " if row else "·", ink)
    return lines


def verdict(review: Review, t: int, look: Look) -> tuple[Text, str]:
    """What pull `t` was, and why."""
    arm, cost, reasons = review.game.arms[t - 1], review.costs[t - 1], review.reasons(t)
    pull = f"Pull {t:,} of {len(review.costs):,}: arm {arm + 1}"
    if review.game.rules.task.contexts > 1:
        pull += f" on {look.colour_name(reasons.evidence.context).lower()}"
    ink = look.ink(grade_ink(review.grades[t - 1])) + BOLD
    if not cost:
        return Text.assemble(pull, ". ", ("Best move.", ink)), reasons.for_the_best(arm)
    task, (kind, why) = review.game.rules.task, reasons.against(arm)
    unit = " wins" if task.two_valued and task.payouts == (0, 1) else ""
    size = fixed(cost, 2 if review.exact and cost >= 0.01 else decimals_for(cost, 2))
    price = f" cost {'' if review.exact else 'about '}{size}{unit}. "
    better = f" Better: arm {reasons.best_arms[0] + 1}."
    return Text.assemble(pull, price, (f"{kind}.", ink), better), why


def lesson(review: Review, look: Look) -> tuple[Text, str]:
    """What cost the most, over the whole game."""
    if not review.worst:
        return Text("Faultless.", look.ink("good") + BOLD), "Every pull was a best move."
    kinds: Counter[str] = Counter()
    for t in review.worst[:MOST_SUMMED]:
        kinds[review.reasons(t).against(review.game.arms[t - 1])[0]] += review.costs[t - 1]
    counts = np.bincount(review.grades, minlength=len(GRADES))
    grades = [
        Text(counted(counts[grade], GRADES[grade]), look.ink(grade_ink(grade)) + BOLD)
        for grade in (3, 2, 1)
        if counts[grade]
    ]
    ((kind, _),) = kinds.most_common(1)
    return Text(", ").join(grades), f"Exploring {kind.partition(' ')[2]} cost the most."


def printed(review: Review, width: int, look: Look) -> list[Text]:
    players = review.players
    decimals = score_decimals([account.score for account in players])
    standings = [
        Column("", [account.record.name for account in players], right=False),
        Column("score", [fixed(account.score, decimals) for account in players]),
        Column("accuracy", [percent(account.accuracy) for account in players]),
    ]
    lines = [
        *wrapped(headline(review, width, look), width),
        *wrapped(equation(review, look), width),
        Text(),
        *table(standings, width, look),
        *(line for failure in review.failures for line in wrapped(failure, width)),
        Text(),
        *table(_arms(review), width, look),
        Text(),
        Text("cost ", look.ink("muted")) + strip(review, width - 5, 1, look)[0],
    ]
    for t in review.worst[:WORST_PRINTED]:
        what, why = verdict(review, t, look)
        lines += [Text(), *wrapped(what, width), *wrapped(why, width, look.ink("muted"))]
    return lines


def _arms(review: Review) -> list[Column]:
    """The best arm and those pulled most, with their true values at the last pull."""
    game, pulled = review.game, review.you.record.arms
    values, names = game.machine.all_values[-1], game.machine.names()
    arms = best_and_favourites(values.max(0), pulled, ARMS_PRINTED)
    title = "true, at the end" if game.rules.changing else "true"
    return [
        Column("arm", [f"{arm + 1} {names[arm]}".strip() for arm in arms], right=False),
        Column("pulls", [f"{np.count_nonzero(pulled == arm):,}" for arm in arms]),
        *(
            Column(
                f"{title} in colour {context + 1}" if len(values) > 1 else title,
                [true_value(review, values[context, arm]) for arm in arms],
                spare=context,
            )
            for context in range(min(len(values), ARMS_PRINTED))
        ),
    ]
