"""What a player had seen of each arm at some moment of a game, in numbers and in words."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.wording import counted, decimals_for, fixed
from bandit_tui.play.beliefs import TINY, GameModel
from bandit_tui.play.game import Game
from bandit_tui.play.machine import Record


@dataclass(frozen=True, eq=False)
class Evidence:
    model: GameModel
    t: int
    """The pull that is to come."""
    context: int
    steps: Arms
    """Of the earlier pulls that bear on it: those in its context, since any redrawing."""
    arms: Arms
    rewards: Array
    """For win-or-lose arms, 1 and 0."""
    forecast: tuple[Array, Array] | None = None
    """With features: the mean and sd of each arm's true value, for those now shown."""

    @classmethod
    def of(cls, game: Game, pulls: int, context: int | None = None) -> Self:
        """After so many pulls; by default in the context of the next, or of the last."""
        model, record, contexts = GameModel.of(game.rules), game.record(), game.machine.contexts
        shown = min(pulls, model.steps - 1)
        context = int(contexts[shown]) if context is None else context
        first = shown - shown % (model.period or model.steps)
        at = first + np.flatnonzero(contexts[first:pulls] == context)
        rewards = record.rewards[at]
        if model.two_valued:
            rewards = (rewards > game.rules.task.payouts[0]).astype(float)
        forecast = (
            _forecast(model, record, pulls, game.machine.shown[shown]) if model.features else None
        )
        return cls(model, pulls + 1, context, at + 1, record.arms[at], rewards, forecast)

    @property
    def ages(self) -> bool:
        """Old rewards say less than new ones."""
        return bool(self.model.drift or self.model.revert or self.model.hazard)

    def paid(self, arm: int) -> Array:
        paid: Array = self.rewards[self.arms == arm]
        return paid

    def when(self, arm: int) -> Arms:
        when: Arms = self.steps[self.arms == arm]
        return when

    def figure(self, reward: float, digits: int = 3) -> str:
        """To the digits that tell these rewards apart."""
        if self.model.two_valued:
            return "win" if reward else "loss"
        size = float(np.ptp(np.append(self.rewards, reward))) or abs(reward)
        return fixed(reward, min(decimals_for(size, digits), 8))

    def words(self, arm: int) -> str:
        """`arm 2 (won 3 of 4)`"""
        return f"arm {arm + 1} ({self._record(arm)})"

    def _record(self, arm: int) -> str:
        paid, two_valued = self.paid(arm), self.model.two_valued
        if not len(paid):
            return "untried in this colour" if self.model.contexts > 1 else "untried"
        if self.forecast:
            return (
                f"forecast {self.figure(self.forecast[0][arm])} from {counted(len(paid), 'pull')}"
            )
        if self.ages:
            age = self.t - self.when(arm)[-1]
            ago = "just now" if age == 1 else f"{age:,} pulls ago"
            if two_valued:
                return f"won {paid[-5:].sum():.0f} of its last {len(paid[-5:])}, tried {ago}"
            return f"paid {self.figure(paid[-1])}{',' * int(age > 1)} {ago}"
        if len(paid) == 1:
            result = ("lost", "won")[int(paid[0])] if two_valued else None
            return f"{result} its only pull" if result else f"paid {self.figure(paid[0])} once"
        if two_valued:
            return f"won {paid.sum():,.0f} of {len(paid):,}"
        return f"mean {self.figure(paid.mean())} in {counted(len(paid), 'pull')}"


def _forecast(model: GameModel, record: Record, pulls: int, x: Array) -> tuple[Array, Array]:
    """What `LinearBeliefs` comes to, solved at once so that no key waits for a long game."""
    mean, sd = np.zeros(model.arms), np.full(model.arms, np.linalg.norm(x))
    ridge = max(model.noise**2, 1e-9 * float(x @ x), TINY)
    for arm in np.unique(record.arms[:pulls]):
        at = np.flatnonzero(record.arms[:pulls] == arm)
        X = record.shown[at]
        weights = np.linalg.lstsq(X.T @ X + ridge * np.eye(len(x)), x)[0]
        mean[arm], sd[arm] = record.rewards[at] @ X @ weights, np.sqrt(max(ridge * x @ weights, 0))
    return mean, sd
