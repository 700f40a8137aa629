"""Agents that have a posterior, and the priors that they start from."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from bandit_tui.agents.index import IndexAgent
from bandit_tui.agents.posteriors import BetaPosterior, NormalPosterior
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.task import Task
from bandit_tui.core.wording import format_number
from bandit_tui.errors import InputError
from bandit_tui.notation.parameters import Number, OptionalNumber
from bandit_tui.notation.values import Each, write


def normal_prior(task: Task, mean: Any, sd: Any, noise: Any) -> tuple[Any, Any, Any]:
    """Fills in what is not given, never from the true values. A flat prior has an infinite sd."""
    if noise is None:
        noise = np.array(task.noises)[:, None] if task.noises else task.noise
    if task.prior is None and mean is None and sd is None:
        return 0.0, np.inf, noise
    usual_mean, usual_sd = task.prior or (sum(task.bounds or (0, 0)) / 2, 0)
    if sd is None:
        sd = usual_sd or noise + (noise == 0)  # As sure as one pull makes it; failing that, 1.
    return usual_mean if mean is None else mean, sd, noise


def _words(value: Any) -> str:
    if isinstance(value, Each):
        return write(value)
    return "each arm's own" if np.ndim(value) else format_number(value)


def _imagined(outcomes: str) -> Number:
    return Number(
        1,
        f"The {outcomes} that each win-or-lose arm starts with.",
        low=0.01,
        high=1e6,
        ladder=(0.5, 1, 2, 5, 10, 20, 50, 100),
        study="doubling(1/2, 32)",
        per_arm=True,
    )


class BetaBayesian(IndexAgent):
    """An agent with a posterior for two-valued rewards."""

    prior_wins = _imagined("wins")
    prior_losses = _imagined("losses")

    posterior: BetaPosterior | NormalPosterior

    @classmethod
    def assumes(cls, values: Mapping[str, Any], task: Task) -> str:
        return f"prior Beta({_words(values['prior_wins'])}, {_words(values['prior_losses'])})"

    def start(self) -> None:
        self.posterior = BetaPosterior(self, self.prior_wins, self.prior_losses)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        self.posterior.learn(self.cells(arm), reward)

    def estimates(self) -> Array:
        return self.posterior.mean

    def reach(self, t: int) -> tuple[Array, Array]:
        return self.posterior.interval()

    def belief_density(self, values: Array) -> Array:
        return self.posterior.density(values)

    def numbers(self, t: int) -> dict[str, Array]:
        return self.posterior.numbers() | {self.score_name.split()[-1]: self.scores(t)}

    def working(self, t: int, arm: int) -> str:
        return f"from {self.posterior.describe(arm)}: "

    def update(self, before: Self, t: int, arm: int, reward: float) -> str:
        earlier: Any = before.posterior  # Of the same kind as this agent's.
        return self.posterior.update(earlier, arm, reward)


class Bayesian(BetaBayesian):
    """An agent with the posterior that suits the task."""

    prior_mean = OptionalNumber(
        None, "What it expects of an untried arm; auto asks the testbed.", per_arm=True
    )
    prior_sd = OptionalNumber(
        None,
        "Its doubt about an untried arm; auto asks the testbed.",
        above=0,
        study="doubling(1/8, 8)",
        per_arm=True,
    )
    noise = OptionalNumber(
        None,
        "The noise that it assumes; auto asks the testbed.",
        low=0,
        study="doubling(1/8, 4)",
        per_arm=True,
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

    @classmethod
    def assumes(cls, values: Mapping[str, Any], task: Task) -> str:
        if task.two_valued:
            return super().assumes(values, task)
        given = (
            cls.parameters[key].bind(values[key]) for key in ("prior_mean", "prior_sd", "noise")
        )
        mean, sd, noise = normal_prior(task, *given)
        prior = (
            "flat prior" if np.all(sd == np.inf) else f"prior N({_words(mean)}, sd {_words(sd)})"
        )
        return f"{prior}, noise {_words(noise)}"

    def start(self) -> None:
        if self.task.two_valued:
            super().start()
        else:
            prior = normal_prior(self.task, self.prior_mean, self.prior_sd, self.noise)
            self.posterior = NormalPosterior(self, *prior)
