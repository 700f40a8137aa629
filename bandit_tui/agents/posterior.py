"""Beliefs about each arm's true value: Beta for wins and losses, otherwise Normal."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from bandit_tui.agents.base import Agent, Part
from bandit_tui.agents.beta_quantiles import beta_quantile, exact_beta_quantile
from bandit_tui.agents.index import IndexAgent
from bandit_tui.core.arrays import ONE, Arms, Array, put
from bandit_tui.core.task import Task
from bandit_tui.core.wording import format_number, term
from bandit_tui.errors import InputError
from bandit_tui.notation.parameters import Number, OptionalNumber


class BetaPosterior(Part):
    """Each arm's chance of a win is Beta(a, b)."""

    def __init__(self, agent: Agent, prior_wins: float, prior_losses: float) -> None:
        self.prior_wins, self.prior_losses = prior_wins, prior_losses
        self.loss, self.win = agent.task.payouts
        self.wins, self.losses = agent.per_arm(), agent.per_arm()

    @property
    def a(self) -> Array:
        return self.wins + self.prior_wins

    @property
    def b(self) -> Array:
        return self.losses + self.prior_losses

    @property
    def mean(self) -> Array:
        return self.in_rewards(self.a / (self.a + self.b))

    def learn(self, cell: Arms, reward: Array) -> None:
        won = reward > self.loss
        put(self.wins, cell, self.wins.take(cell) + won)
        put(self.losses, cell, self.losses.take(cell) + ~won)

    def forget(self, discount: float) -> None:
        self.wins *= discount
        self.losses *= discount

    def sample(self, agent: Agent) -> Array:
        return self.in_rewards(agent.beta(self.a, self.b))

    def quantile(self, order: float) -> Array:
        smallest = min(self.prior_wins, self.prior_losses)
        return self.in_rewards(beta_quantile(self.a, self.b, order, smallest))

    def interval(self) -> tuple[Array, Array]:
        low, high = (exact_beta_quantile(self.a, self.b, order) for order in (0.025, 0.975))
        return self.in_rewards(low), self.in_rewards(high)

    def in_rewards(self, chance: Array) -> Array:
        if (self.loss, self.win) == (0, 1):
            return chance
        return self.loss + (self.win - self.loss) * chance

    def numbers(self) -> dict[str, Array]:
        return {"wins": self.wins, "losses": self.losses, "mean": self.mean}

    def describe(self, arm: int) -> str:
        return f"Beta({format_number(self.a[arm, 0])}, {format_number(self.b[arm, 0])})"

    def update(self, before: Self, arm: int, reward: float) -> str:
        outcome = "A win" if reward > self.loss else "A loss"
        return f"{outcome}: arm {arm + 1}'s {before.describe(arm)} becomes {self.describe(arm)}."


class NormalPosterior(Part):
    """Each arm's true value is Normal(mean, sd²), given rewards of known noise."""

    def __init__(self, agent: Agent, prior_mean: float, prior_sd: float, noise: float) -> None:
        self.N = agent.per_arm()
        self.prior_mean, self.noise = prior_mean, np.asarray(noise, self.N.dtype)
        self.prior_pulls = np.asarray(np.square(self.noise / np.asarray(prior_sd, self.N.dtype)))
        """The number of pulls that the prior is worth."""
        self.mean, self.sd = agent.per_arm(prior_mean), agent.per_arm(prior_sd)

    def learn(self, cell: Arms, reward: Array) -> None:
        n = self.N.take(cell) + ONE
        put(self.N, cell, n)
        n += self.prior_pulls
        mean = self.mean.take(cell)
        put(self.mean, cell, mean + (reward - mean) / n)
        put(self.sd, cell, self.noise / np.sqrt(n))

    def forget(self, discount: float) -> None:
        kept = discount * (self.N + self.prior_pulls)
        self.N *= discount
        evidence = self.N + self.prior_pulls
        if self.noise:  # Without noise, any trace of a pull still reveals its arm.
            self.mean = self.prior_mean + (self.mean - self.prior_mean) * (kept / evidence)
            self.sd = self.noise / np.sqrt(evidence)

    def sample(self, agent: Agent) -> Array:
        values: Array = self.sd * agent.normal()
        values += self.mean
        return values

    def quantile(self, order: float) -> Array:
        return self.mean + NormalDist().inv_cdf(order) * self.sd

    def interval(self) -> tuple[Array, Array]:
        return self.quantile(0.025), self.quantile(0.975)

    def numbers(self) -> dict[str, Array]:
        return {"N": self.N, "mean": self.mean, "sd": self.sd}

    def describe(self, arm: int) -> str:
        return f"Normal({format_number(self.mean[arm, 0])}, sd {format_number(self.sd[arm, 0])})"

    def update(self, before: Self, arm: int, reward: float) -> str:
        old, evidence = before.mean[arm, 0], self.N[arm, 0] + self.prior_pulls
        return (
            f"mean({arm + 1}) ← {format_number(old)} + 1/{format_number(evidence)} × "
            f"({format_number(reward)} − {term(old)}) = {format_number(self.mean[arm, 0])}, "
            "and its sd goes "
            f"from {format_number(before.sd[arm, 0])} to {format_number(self.sd[arm, 0])}."
        )


def _imagined(outcomes: str) -> Number:
    return Number(
        1,
        f"The {outcomes} that each win-or-lose arm starts with.",
        low=0.01,
        high=1e6,
        ladder=(0.5, 1, 2, 5, 10, 20, 50, 100),
        study="doubling(1/2, 32)",
    )


class BetaBayesian(IndexAgent):
    """An agent with a posterior for two-valued rewards."""

    prior_wins = _imagined("wins")
    prior_losses = _imagined("losses")

    posterior: BetaPosterior | NormalPosterior

    def start(self) -> None:
        self.posterior = BetaPosterior(self, self.prior_wins, self.prior_losses)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        self.posterior.learn(self.cells(arm), reward)

    def estimates(self) -> Array:
        return self.posterior.mean

    def reach(self, t: int) -> tuple[Array, Array]:
        return self.posterior.interval()

    def numbers(self, t: int) -> dict[str, Array]:
        return self.posterior.numbers() | {self.score_name.split()[-1]: self.scores(t)}

    def working(self, t: int, arm: int) -> str:
        return f"from {self.posterior.describe(arm)}: "

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        earlier: Any = before.posterior  # Of the same kind as this agent's.
        return self.posterior.update(earlier, arm, reward)


class Bayesian(BetaBayesian):
    """An agent with the posterior that suits the task."""

    prior_mean = OptionalNumber(None, "What it expects of an untried arm; auto asks the testbed.")
    prior_sd = OptionalNumber(
        None,
        "Its doubt about an untried arm; auto asks the testbed.",
        above=0,
        study="doubling(1/8, 8)",
    )
    noise = OptionalNumber(
        None, "The noise that it assumes; auto asks the testbed.", low=0, study="doubling(1/8, 4)"
    )

    @classmethod
    def unused(cls, task: Task) -> tuple[str, ...]:
        normal, beta = ("prior_mean", "prior_sd", "noise"), ("prior_wins", "prior_losses")
        return normal if task.two_valued else beta

    @classmethod
    def check(cls, values: Mapping[str, Any], task: Task) -> None:
        for name in cls.unused(task):
            if values[name] != cls.parameters[name].default:
                kind, fix = (
                    ("wins and losses", "prior_wins and prior_losses")
                    if task.two_valued
                    else ("not wins and losses", "prior_mean and prior_sd")
                )
                raise InputError(f"{name} has no effect: these rewards are {kind}. Use {fix}.")

    def start(self) -> None:
        if self.task.two_valued:
            super().start()
            return
        noise = self.task.noise if self.noise is None else self.noise
        mean = self.task.mean if self.prior_mean is None else self.prior_mean
        sd = self.prior_sd
        if sd is None:
            sd = self.task.spread or noise + (noise == 0)  # Failing those, 1.
        self.posterior = NormalPosterior(self, mean, sd, noise)
