"""The daily machine: one seed for each date, a streak, and a result to share."""

from collections.abc import Collection
from datetime import date, timedelta

from bandit_tui.charts.look import Look
from bandit_tui.play.report import percent, score_text
from bandit_tui.play.review import Review

DAILY = "daily"
FIRST_SEED = 1 << 32
"""Above every fresh seed, so that a game's seed tells whether it is a day's, and which."""
SQUARES, ASCII_SQUARES = "🟩🟨🟧🟥", ".-+#"
"""By grade."""


def daily_seed(day: date) -> int:
    return FIRST_SEED + day.toordinal()


def day_of(seed: int) -> date | None:
    ordinal = seed - FIRST_SEED
    return date.fromordinal(ordinal) if 1 <= ordinal <= date.max.toordinal() else None


def streak(days: Collection[date], today: date) -> int:
    """The run of days that ends today, or yesterday while today's is still to be played."""
    last, length = today - timedelta(today not in days), 0
    while last - timedelta(length) in days:
        length += 1
    return length


def shared(review: Review, day: date, days_running: int, look: Look) -> str:
    """It names no arm and no reward, so a reader can still play the machine."""
    marks = ASCII_SQUARES if look.glyphs == "ascii" else SQUARES
    you, squares = review.you, "".join(marks[grade] for grade in review.grades)
    figures = [f"Accuracy {percent(you.accuracy)}", f"score {score_text(you.score)}"]
    figures += [f"{days_running}-day streak"] * (days_running > 1)
    figures += ["assisted"] * review.game.assisted
    rows = (squares[at : at + 10] for at in range(0, len(squares), 10))
    return "\n".join([f"bandit-tui daily {day}", ", ".join(figures), *rows])
