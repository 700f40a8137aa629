"""Why one arm is the better move, in a plain sentence."""

from dataclasses import dataclass

import numpy as np

from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import counted, listed
from bandit_tui.play.evidence import Evidence
from bandit_tui.play.index import indices
from bandit_tui.play.judge import Position

TOO_LITTLE, TOO_MUCH, TOO_LATE = "Explored too little", "Explored too much", "Explored too late"


@dataclass(frozen=True, eq=False)
class Reasons:
    """For one player's position."""

    position: Position
    evidence: Evidence

    @property
    def best_arms(self) -> list[int]:
        best: list[int] = np.flatnonzero(self.position.costs[:, 0] == 0).tolist()
        return best

    def for_the_best(self, arm: int | None = None) -> str:
        """Why this arm, or the first such, is a best move."""
        best, say, mean = self.best_arms, self.evidence.words, self.position.mean[:, 0]
        arm = best[0] if arm is None else arm
        if len(best) == len(mean):
            return "Nothing tells the arms apart, so any will do."
        also = [each + 1 for each in best if each != arm]
        ties = f" Arm{'s' * (len(also) > 1)} {listed(also)} would do as well." if also else ""
        if _above(mean.max(), mean[arm]):
            return (
                f"{_capital(say(int(mean.argmax())))} is the better bet for one pull, but "
                f"{say(arm)} could yet beat it. With {self._left} left, that is worth finding "
                f"out.{ties}"
            )
        costs = self.position.costs[:, 0]
        rival = int(np.where(costs > 0, costs, np.inf).argmin())
        if not _above(mean[arm], mean[rival]):
            why = f"is as likely to pay as {say(rival)}, and has more to teach"
        elif _above(self._doubt[rival], self._doubt[arm]):
            why = f"is the best bet. With {self._left} left, {say(rival)} is not worth a try"
        else:
            why = f"is a better bet than {say(rival)}"
        return f"{_capital(say(arm))} {why}.{ties}"

    def against(self, arm: int) -> tuple[str, str]:
        """The kind of mistake that pulling this arm is, and why."""
        best, mean, doubt = self.best_arms[0], self.position.mean[:, 0], self._doubt
        yours, better = self.evidence.words(arm), self.evidence.words(best)
        if not _above(mean[best], mean[arm]):
            return TOO_LITTLE, (
                f"With {self._left} left, {better} was worth a try before settling on {yours}."
            )
        proven = (mean[best] - mean[arm]) ** 2 > 4 * self.position.variance[best, 0]
        stuck = len(self.evidence.paid(arm)) > 2 * len(self.evidence.paid(best))
        if _above(doubt[best], doubt[arm]) and (stuck or not proven):
            return (
                TOO_LITTLE,
                f"{_capital(better)} was a better bet than {yours}, and less explored.",
            )
        if self._was_worth_trying(arm, best):
            return TOO_LATE, (
                f"{_capital(yours)} might beat {better}, but with {self._left} left there was no "
                "time to profit from finding out."
            )
        return TOO_MUCH, f"{_capital(yours)} was too unlikely to overtake {better}."

    def _was_worth_trying(self, arm: int, best: int) -> bool:
        """Late in the game, whether the same try would have been right at its start."""
        model, position = self.evidence.model, self.position
        early = indices(model, 1, position.mean, position.variance)[:, 0]
        return 2 * model.left(position.t) <= model.left(1) and bool(early[arm] > early[best])

    @property
    def _left(self) -> str:
        return counted(self.evidence.model.left(self.position.t), "pull")

    @property
    def _doubt(self) -> Array:
        """Higher for an arm of which less is known."""
        mean, variance = self.position.mean[:, 0], self.position.variance[:, 0]
        doubt: Array = variance / (mean * (1 - mean) if self.evidence.model.two_valued else 1)
        return doubt


def _above(one: float, other: float) -> bool:
    return bool(one - other > 1e-9 * abs(other))


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]
