"""Everybody's score so far, as a table and as a chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np
from rich.text import Text
from textual.geometry import Size

from bandit_tui.charts.chart import Axis, Chart, Series, covering
from bandit_tui.charts.layout import boxed, fit
from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import fixed
from bandit_tui.play.beliefs import GameModel
from bandit_tui.play.game import FRIEND, YOU, Game
from bandit_tui.play.machine import Record
from bandit_tui.play.report import score_decimals
from bandit_tui.play.review import outcome
from bandit_tui.ui.widgets.canvas import Canvas

YOUR_COLOUR, FRIEND_COLOUR = 7, 3


@dataclass(frozen=True)
class Scorer:
    name: str
    colour: int
    rewards: Array
    """So far."""


def opponent_colours(game: Game, wanted: Sequence[int] = ()) -> list[int]:
    """Those wanted, unless a person has one of them."""
    taken = {YOUR_COLOUR, *[FRIEND_COLOUR] * bool(game.friend)}
    if len(wanted) == len(game.rules.opponents) and not taken & set(wanted):
        return list(wanted)
    return list(islice((c for c in count() if c not in taken), len(game.rules.opponents)))


def colour_of(record: Record, place: int | None, colours: Sequence[int]) -> int:
    if place is not None:
        return colours[place]
    return FRIEND_COLOUR if record.name == FRIEND else YOUR_COLOUR


def score_chart(scorers: Sequence[Scorer], model: GameModel) -> Chart:
    title, scores = "Score", np.cumsum([np.append(0, scorer.rewards) for scorer in scorers], axis=1)
    paid = np.concatenate([scorer.rewards for scorer in scorers])
    usual, spread = model.mean, math.hypot(model.spread or 0, model.noise)
    if model.spread is None and len(paid):
        usual, spread = paid.mean(), math.hypot(paid.std(), model.noise)
    if abs(usual) > 2 * spread:  # The lines would all but merge.
        title, scores = "Score, less everybody's average", scores - scores.mean(0)
    pulls = np.arange(scores.shape[1])
    series = [Series(s.name, pulls, y, s.colour) for s, y in zip(scorers, scores, strict=True)]
    y = replace(covering("score", [scores]), whole=not (scores % 1).any())
    return Chart(title, Axis("pull", 0, model.steps, whole=True), y, tuple(series[::-1]))


class Scoreboard(Canvas):
    scorers: Sequence[Scorer] = ()

    def get_content_width(self, container: Size, viewport: Size) -> int:
        longest = max((len(scorer.name) for scorer in self.scorers), default=0)
        return min(max(longest + 16, viewport.width // 3), 3 * viewport.width // 5)

    def draw(self, width: int, height: int) -> Sequence[Text]:
        look, lines = self.look, []
        scored = sorted(
            ((float(s.rewards.sum()), s) for s in self.scorers), key=lambda item: -item[0]
        )
        decimals = score_decimals([score for score, _ in scored])
        for score, scorer in scored:
            place = 1 + sum(outcome(other, score) > 0 for other, _ in scored)
            figure = f" {fixed(score, decimals)} "
            name = Text.assemble(
                (f" {place} ", look.ink("muted")), look.legend(scorer.colour, scorer.name)
            )
            line = fit(name, width - 2 - len(figure)) + figure
            lines.append(look.highlight(line) if scorer.name == YOU else line)
        you = next((at for at, (_, scorer) in enumerate(scored) if scorer.name == YOU), 0)
        return boxed(lines[max(0, you + 3 - height) :], width, height, look, "Standings")
