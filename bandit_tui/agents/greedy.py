"""Random, greedy and ε-greedy action selection (section 2.2)."""

import numpy as np

from bandit_tui.agents.action_values import ValueAgent, action_values, value_parameters
from bandit_tui.agents.base import Agent
from bandit_tui.core.arrays import Arms, Array, either
from bandit_tui.core.wording import format_number
from bandit_tui.notation.parameters import Schedule


class Random(Agent):
    """Pulls any arm, and learns nothing."""

    name = "random"
    source = "Sutton and Barto 2018, section 2.2, with ε = 1"

    def choose(self, t: int) -> Arms:
        return self.any_arm()

    def why(self, t: int, arm: int) -> str:
        return f"Explored: arm {arm + 1} was drawn from all {self.arms}, as at every step."


class Greedy(ValueAgent):
    """Always pulls the arm with the highest estimate."""

    name = "greedy"
    source = "Sutton and Barto 2018, section 2.2"
    side_by_side = ("initial", "alpha")

    initial, alpha, unbiased = value_parameters()

    def start(self) -> None:
        self.values = action_values(self, self.initial, self.alpha, self.unbiased)

    def choose(self, t: int) -> Arms:
        """Equation 2.2."""
        return self.argmax(self.Q)


class EpsilonGreedy(ValueAgent):
    """Greedy, but with probability ε pulls any arm."""

    name, title = "epsilon_greedy", "ε-greedy"
    source = "Sutton and Barto 2018, sections 2.2 and 2.4"
    side_by_side = ("epsilon", "initial", "alpha")

    epsilon = Schedule(
        0.1,
        "The chance of exploring: pulling any arm, the greedy one included.",
        symbol="ε",
        low=0,
        high=1,
        ladder=(0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1),
        study="doubling(1/128, 1/4)",
    )
    initial, alpha, unbiased = value_parameters()

    def start(self) -> None:
        self.values = action_values(self, self.initial, self.alpha, self.unbiased)

    def choose(self, t: int) -> Arms:
        """The box in section 2.4."""
        explore = self.uniform() < self.epsilon(t)
        return either(explore, self.any_arm(), self.argmax(self.Q))

    def numbers(self, t: int) -> dict[str, Array]:
        greedy, epsilon = np.equal(self.Q, self.Q.max(0)), self.epsilon(t)
        chances = (1 - epsilon) * greedy / greedy.sum(0) + epsilon / self.arms
        return super().numbers(t) | {"π": chances}

    def why(self, t: int, arm: int) -> str:
        draw, epsilon = self.uniform()[0], self.epsilon(t)
        if draw < epsilon:
            return (
                f"Explored: it drew {draw:.3f}, below ε = {format_number(epsilon)}, "
                f"so arm {arm + 1} was picked from all {self.arms}."
            )
        return (
            f"{super().why(t, arm)} (It drew {draw:.3f}, not below ε = {format_number(epsilon)}.)"
        )
