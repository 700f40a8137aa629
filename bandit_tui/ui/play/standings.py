"""Everybody's score so far, as a table and as a chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from rich.text import Text
from textual.geometry import Size

from bandit_tui.charts.chart import Axis, Chart, Series, covering
from bandit_tui.charts.layout import boxed, fit
from bandit_tui.core.arrays import Array
from bandit_tui.core.task import Task
from bandit_tui.core.wording import decimals_for, fixed
from bandit_tui.play.debrief import outcome
from bandit_tui.play.game import YOU
from bandit_tui.ui.widgets.canvas import Canvas

YOUR_COLOUR = 7


@dataclass(frozen=True)
class Scorer:
    name: str
    colour: int
    rewards: Array
    """So far."""


def score_decimals(scores: Sequence[float]) -> int:
    whole = all(float(score).is_integer() for score in scores)
    return 0 if whole else decimals_for(max(map(abs, scores)))


def score_text(score: float) -> str:
    return fixed(score, score_decimals([score]))


def score_chart(scorers: Sequence[Scorer], task: Task) -> Chart:
    title, scores = "Score", np.cumsum([np.append(0, scorer.rewards) for scorer in scorers], axis=1)
    if abs(task.mean) > 2 * math.hypot(task.spread, task.noise):  # The lines would all but merge.
        title, scores = "Score, less everybody's average", scores - scores.mean(0)
    pulls = np.arange(scores.shape[1])
    series = [Series(s.name, pulls, y, s.colour) for s, y in zip(scorers, scores, strict=True)]
    y = replace(covering("score", [scores]), whole=not (scores % 1).any())
    return Chart(title, Axis("pull", 0, task.steps, whole=True), y, tuple(series[::-1]))


class Standings(Canvas):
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
        return boxed(
            lines[max(0, you + 3 - height) :],
            width,
            height,
            look,
            "Standings",
        )
