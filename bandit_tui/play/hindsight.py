"""A finished game judged on the true values, which no player could see."""

from dataclasses import dataclass

import numpy as np

from bandit_tui.core.arrays import Array
from bandit_tui.errors import PluginError
from bandit_tui.play.review import Review


@dataclass(frozen=True)
class Rank:
    """The shares of an opponent's replays that had more regret than the person, and as much."""

    beaten: float
    tied: float


class Hindsight:
    def __init__(self, review: Review) -> None:
        self.review, machine = review, review.game.machine
        self.regrets = {each: float(each.record.regrets.sum()) for each in review.players}
        self.best = {each: float(each.record.values.max(1).sum()) for each in review.players}
        """The score to expect from always pulling the best arm."""
        self.failures = list(review.failures)
        self.ranks: dict[int, Rank] = {}
        for place in (other.place for other in review.others if other.place is not None):
            opponent = review.game.rules.opponents[place]
            try:
                if (replays := machine.replay(opponent)) is not None:
                    self.ranks[place] = _rank(self.regrets[review.you], replays)
            except PluginError as error:
                self.failures.append(f"{opponent.label} could not be replayed. {error}")


def _rank(regret: float, replays: Array) -> Rank:
    tied = np.isclose(replays, regret, rtol=1e-9, atol=0)
    return Rank(float(np.mean((replays > regret) & ~tied)), float(tied.mean()))
