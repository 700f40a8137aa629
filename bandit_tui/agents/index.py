"""Agents that score every arm and pull the highest."""

from typing import ClassVar

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.wording import decimals_apart, format_number, listed


class IndexAgent(Agent):
    """Write `scores`, and the choice is made and explained."""

    score_name: ClassVar[str] = "score"

    def scores(self, t: int) -> Array:
        """Shaped (arms, runs). An arm that must be tried first scores infinity."""
        raise NotImplementedError("an index agent needs a scores(self, t) method")

    def choose(self, t: int) -> Arms:
        return self.argmax(self.scores(t))

    def working(self, t: int, arm: int) -> str:
        """How an arm's score comes about, up to the last equals sign."""
        return ""

    def why(self, t: int, arm: int) -> str:
        scores = self.scores(t)[:, 0]
        top = format_number(scores[arm])
        tied = np.flatnonzero(scores == scores[arm]) + 1
        if np.isinf(scores[arm]):
            among = f" It was drawn from arms {listed(tied)}." if len(tied) > 1 else ""
            return f"Untried: it knows nothing of arm {arm + 1}, and such arms go first.{among}"
        if len(tied) > 1:
            who = (
                f"all {len(tied)} arms" if len(tied) == len(scores) > 2 else f"arms {listed(tied)}"
            )
            return (
                f"A tie: {who} share the highest {self.score_name}, {top}. "
                f"Arm {arm + 1} was drawn at random."
            )
        estimates = type(self).estimates(self)  # A user's array may have taken the name.
        explored = estimates is not None and estimates[arm, 0] < estimates.max()
        second = int(np.argsort(scores)[-2])
        decimals = decimals_apart(scores[arm], scores[second])
        return (
            f"{'Explored' if explored else 'Exploited'}: arm {arm + 1} has the highest "
            f"{self.score_name}, {self.working(t, arm)}{format_number(scores[arm], decimals)}. "
            f"Next is arm {second + 1}, at {format_number(scores[second], decimals)}."
        )
