"""Upper-confidence-bound action selection (section 2.7)."""

import numpy as np

from bandit_tui.agents.action_values import ValueAgent, action_values, value_parameters
from bandit_tui.core.arrays import Array, untried_first
from bandit_tui.core.wording import format_number
from bandit_tui.notation.parameters import Number


def upper_bound(Q: Array, N: Array, t: float | Array, c: float) -> Array:
    """Equation 2.10."""
    bound: Array = Q + c * np.log(t, dtype=Q.dtype) ** 0.5 / np.sqrt(N)
    return bound


def confidence() -> Number:
    return Number(
        2,
        "How much to favour arms that it is unsure of, in reward units.",
        symbol="c",
        low=0,
        ladder=(0, 0.05, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 10, 20, 50),
        study="doubling(1/16, 4)",
    )


class Optimist(ValueAgent):
    """Pulls untried arms first, and then the one with the highest `bound`."""

    score_name = "upper bound"

    def bound(self, t: int) -> Array:
        """How high each arm's true value might plausibly be."""
        raise NotImplementedError

    def scores(self, t: int) -> Array:
        return untried_first(self.bound(t))

    def reach(self, t: int) -> tuple[Array, Array]:
        return self.Q, self.scores(t)

    def numbers(self, t: int) -> dict[str, Array]:
        bound = self.scores(t)
        return super().numbers(t) | {"bonus": bound - self.Q, "bound": bound}

    def working(self, t: int, arm: int) -> str:
        q, bound = self.Q[arm, 0], self.scores(t)[arm, 0]
        return f"Q + bonus = {format_number(q)} + {format_number(bound - q)} = "


class UCB(Optimist):
    """Adds to each estimate a bonus for doubt."""

    name, title = "ucb", "UCB"
    source = "Sutton and Barto 2018, section 2.7, after Auer, Cesa-Bianchi and Fischer 2002"
    side_by_side = ("c", "initial", "alpha")

    c = confidence()
    initial, alpha, unbiased = value_parameters()

    def start(self) -> None:
        self.values = action_values(self, self.initial, self.alpha, self.unbiased)

    def bound(self, t: int) -> Array:
        return upper_bound(self.Q, self.N, t, self.c)

    def working(self, t: int, arm: int) -> str:
        q, n = format_number(self.Q[arm, 0]), format_number(self.N[arm, 0])
        return f"Q + c√(ln t / N) = {q} + {format_number(self.c)} × √(ln {t} / {n}) = "
