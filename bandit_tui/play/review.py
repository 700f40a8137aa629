"""A finished game, judged pull by pull on what each player knew."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bandit_tui.core.arrays import Arms
from bandit_tui.play.evidence import Evidence
from bandit_tui.play.game import Game, Rivals
from bandit_tui.play.judge import Judge, Marks
from bandit_tui.play.machine import Record, stacked
from bandit_tui.play.reasons import Reasons

GRADES = ("best", "slip", "mistake", "blunder")
GRADE_ABOVE = (0, 0.25, 1)
"""In costs of an average pull of random play."""


@dataclass(frozen=True, eq=False)
class Account:
    """score = perfect − mistakes + luck"""

    record: Record
    perfect: float
    mistakes: float
    accuracy: float
    place: int | None = None
    """Among the opponents; None for a person."""

    @property
    def score(self) -> float:
        return float(self.record.rewards.sum())

    @property
    def luck(self) -> float:
        return self.score - self.perfect + self.mistakes


def accounts(records: Sequence[Record], marks: Marks) -> list[Account]:
    figures = np.stack([marks.perfect, marks.costs.sum(0), marks.accuracy], axis=1).tolist()
    return [Account(record, *row) for record, row in zip(records, figures, strict=True)]


class Review:
    def __init__(self, game: Game, rivals: Rivals) -> None:
        self.game, self.failures, judge = game, rivals.failures, Judge(game.rules)
        people = [game.record(), *([game.friend] if game.friend else [])]
        places = [*[None] * len(people), *rivals.records]
        records = [*people, *rivals.records.values()]
        marks = judge.mark(*stacked(records))
        self.you, *self.others = (
            replace(account, place=place)
            for account, place in zip(accounts(records, marks), places, strict=True)
        )
        self.exact, self.costs = judge.exact, marks.costs[:, 0]
        self.par = float(marks.edge[0]) / len(game.arms)
        """What a pull of random play costs on average."""
        self.grades: Arms = np.searchsorted(self.par * np.array(GRADE_ABOVE), self.costs)
        """Each pull's place in GRADES."""
        self._positions = list(judge.positions(*stacked(records[:1])))

    @property
    def players(self) -> list[Account]:
        """From the highest score."""
        return sorted([self.you, *self.others], key=lambda account: -account.score)

    @property
    def worst(self) -> list[int]:
        """The pulls that cost anything, numbered from 1, from the dearest."""
        order = np.argsort(-self.costs, kind="stable")[: np.count_nonzero(self.costs)]
        return [int(at) + 1 for at in order]

    def reasons(self, t: int) -> Reasons:
        return Reasons(self._positions[t - 1], Evidence.of(self.game, t - 1))

    def to_mapping(self) -> dict[str, Any]:
        game, you = self.game, self.you
        pulls = zip(game.arms, game.rewards, self.costs.tolist(), self._positions, strict=True)
        return {
            "score": you.score,
            "perfect": you.perfect,
            "mistakes": you.mistakes,
            "luck": you.luck,
            "accuracy": you.accuracy,
            "exact": self.exact,
            "assisted": game.assisted,
            "pulls": [
                {"arm": arm + 1, "reward": reward, "cost": cost, "best": int(at.costs.argmin()) + 1}
                for arm, reward, cost, at in pulls
            ],
            "opponents": [
                {
                    "agent": str(game.rules.opponents[other.place]),
                    "score": other.score,
                    "accuracy": other.accuracy,
                }
                for other in self.others
                if other.place is not None
            ],
        }


def counsel(game: Game, pulls: int) -> tuple[int, str]:
    """The best move after so many pulls of an unfinished game, and why."""
    record, shown = game.record(), game.machine.shown[: pulls + 1, ..., None]
    played = record.arms[:pulls, None], record.rewards[:pulls, None]
    (position,) = deque(Judge(game.rules).positions(*played, shown), maxlen=1)
    reasons = Reasons(position, Evidence.of(game, pulls))
    return reasons.best_arms[0], reasons.for_the_best()


def outcome(score: float, rival: float) -> int:
    """1 for a win, 0 for a draw, -1 for a loss. The same rewards in another order are a draw."""
    return 0 if np.isclose(score, rival, rtol=1e-12, atol=0) else 1 if score > rival else -1
