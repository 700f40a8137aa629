"""Scores and regrets, and how the person's regret ranks among the opponents' replays."""

from rich.text import Text

from bandit_tui.charts.layout import Column
from bandit_tui.play.machine import REPLAYS
from bandit_tui.play.review import Account
from bandit_tui.ui.play.hindsight.writer import Writer


def regret(out: Writer) -> None:
    hindsight, players = out.hindsight, out.review.players
    scores, bests, regrets, noises = zip(*(_split(out, a) for a in players), strict=True)
    out.heading("Regret")
    out.table(
        Column("", [out.name(account) for account in players], right=False),
        Column("score", [Text(out.points(score), "bold") for score in scores]),
        Column("= best possible", [out.points(best) for best in bests]),
        Column("− regret", [out.points(regret) for regret in regrets]),
        Column("+ noise", [out.points(noise, sign=True) for noise in noises]),
    )
    if hindsight.ranks:
        replays = f"In {REPLAYS:,} replays on these arms, with fresh luck"
        out.say(f"{replays}, {out.game.whose} regret beat", "muted")
    for account in out.review.others:
        if account.place is not None and account.place in hindsight.ranks:
            rank = hindsight.ranks[account.place]
            percent = f"{min(max(round(100 * rank.beaten), 1), 99)}%"
            share = {0.0: "none", 1.0: "all"}.get(rank.beaten, percent), "bold"
            tied = f" (and tied {rank.tied:.0%})" if rank.tied >= 0.005 else ""
            name = out.name(account)
            out.say(Text.assemble("  ", name, " in ", share, " of its games", tied))
    for failure in hindsight.failures:
        out.say(failure, "bad")


def _split(out: Writer, account: Account) -> tuple[float, float, float, float]:
    """Noise is shown as what the other figures leave once rounded, so that the sum is exact."""
    exact = account.score, out.hindsight.best[account], out.hindsight.regrets[account]
    score, best, regret = (round(value, out.decimals) for value in exact)
    return score, best, regret, score - best + regret
