"""Upper-confidence-bound action selection (section 2.7): Q + c √(ln t / N)."""

import math

import numpy as np

from bandit_tui.agents.action_value import ActionValue, SampleAverage
from bandit_tui.agents.index import untried_first
from bandit_tui.core.arrays import ONE, Arms, Array, put
from bandit_tui.core.wording import format_number
from bandit_tui.notation.parameters import Number


def confidence() -> Number:
    return Number(
        2,
        "How much to favour arms that it is unsure of, in reward units.",
        symbol="c",
        low=0,
        ladder=(0, 0.05, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 10, 20, 50),
        study="doubling(1/16, 4)",
    )


class Optimist(SampleAverage):
    """Scores an arm by its estimate plus a bonus for what is still unknown about it."""

    score_name = "upper bound"

    def bonus(self, t: int) -> Array:
        """In reward units."""
        raise NotImplementedError

    def scores(self, t: int) -> Array:
        return untried_first(self.Q + self.bonus(t))

    def reach(self, t: int) -> tuple[Array, Array]:
        return self.Q, self.scores(t)

    def numbers(self, t: int) -> dict[str, Array]:
        bonus = untried_first(self.bonus(t))
        return super().numbers(t) | {"bonus": bonus, "bound": self.scores(t)}

    def working(self, t: int, arm: int) -> str:
        return (
            f"Q + bonus = {format_number(self.Q[arm, 0])} + "
            f"{format_number(self.bonus(t)[arm, 0])} = "
        )


class UCB(Optimist, ActionValue):
    """Adds to each estimate a bonus for doubt."""

    name, title = "ucb", "UCB"
    source = "Sutton and Barto 2018, section 2.7, after Auer, Cesa-Bianchi and Fischer 2002"
    side_by_side = ("c", "initial", "alpha")

    c = confidence()

    def start(self) -> None:
        super().start()
        self.doubt = self.per_arm(np.inf)  # 1/√N
        self.always_bonus = bool(np.all(self.c))

    def bonus(self, t: int) -> Array:
        bonus: Array = self.doubt * (self.c * self.Q.dtype.type(math.sqrt(math.log(t))))
        return bonus

    def scores(self, t: int) -> Array:
        bound = self.bonus(t)
        bound += self.Q
        return bound if t > 1 and self.always_bonus else untried_first(bound)

    def pulled(self, cell: Arms, n: Array) -> None:
        put(self.doubt, cell, ONE / np.sqrt(n))

    def working(self, t: int, arm: int) -> str:
        q, n = format_number(self.Q[arm, 0]), format_number(self.N[arm, 0])
        return f"Q + c√(ln t / N) = {q} + {format_number(self.c)} × √(ln {t} / {n}) = "
