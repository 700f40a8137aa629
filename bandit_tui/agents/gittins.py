"""Gittins indices: the best way to discount an endless future, and a finite-horizon cousin."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from bandit_tui.agents.base import own_noise
from bandit_tui.agents.bayesian import Bayesian
from bandit_tui.agents.gittins_tables import TABULATED_PULLS, beta_indices, normal_index
from bandit_tui.agents.posteriors import BetaPosterior
from bandit_tui.agents.ucb import Optimist
from bandit_tui.core.arrays import Arms, Array, untried_first
from bandit_tui.notation.parameters import Number


def beta_index(
    discount: float, prior_wins: float, prior_losses: float, wins: Array, losses: Array
) -> Array:
    """From the table, or past it from the Normal distribution that the Beta has come to be."""
    table, pulls = beta_indices(discount, prior_wins, prior_losses), wins + losses
    index: Array = table.take((wins * len(table) + losses).astype(np.intp), mode="clip")
    if pulls.max() <= TABULATED_PULLS:
        return index
    prior_pulls = prior_wins + prior_losses
    mean = (wins + prior_wins) / (pulls + prior_pulls)
    sd = np.sqrt(mean * (1 - mean) / (pulls + prior_pulls + 1))
    approximate: Array = mean + sd * normal_index(discount, prior_pulls, pulls)
    return np.where(pulls <= TABULATED_PULLS, index, np.minimum(approximate, 1))


def by_prior(index: Callable[..., Array], prior: Sequence[Any], *record: Array) -> Array:
    """Each prior has a table of its own, and arms may differ in theirs."""
    if not any(map(np.ndim, prior)):
        return index(*map(float, prior), *record)
    priors, which = np.unique(np.broadcast_arrays(*prior), axis=1, return_inverse=True)
    found = np.empty_like(record[0])
    for number, shared in enumerate(priors.T.tolist()):
        cells = which.ravel() == number
        found[cells] = index(*shared, *(counts[cells] for counts in record))
    return found


class Gittins(Bayesian):
    """The best play when later rewards are discounted."""

    name, title = "gittins", "Gittins"
    source = "Gittins 1979; Sutton and Barto 2018, section 2.10"
    score_name = "index"

    discount = Number(
        0.99,
        "What a reward one step later is worth. Nearer 1, it explores more.",
        symbol="γ",
        low=0,
        high=0.995,
        ladder=(0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995),
        study="[0.5, 0.8, 0.9, 0.95, 0.99]",
    )

    def start(self) -> None:
        super().start()
        every_cell = np.arange(self.arms * self.runs)
        self.index = self.per_arm(self._index_at(every_cell).reshape(self.arms, -1))

    def scores(self, t: int) -> Array:
        return self.index

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        super().learn(t, arm, reward)
        A = self.cells(arm)
        self.index.ravel()[A] = self._index_at(A)  # Only the pulled arm's index can change.

    def _index_at(self, A: Arms) -> Array:
        belief = self.posterior
        if isinstance(belief, BetaPosterior):
            record = belief.wins.take(A), belief.losses.take(A)
            index = by_prior(partial(beta_index, self.discount), belief.prior_at(A), *record)
            return belief.in_rewards(index)
        prior = [belief.at(belief.prior_pulls, A)]
        lead = by_prior(partial(normal_index, self.discount), prior, belief.N.take(A))
        return untried_first(belief.mean.take(A) + lead * belief.sd.take(A))


class FiniteGittins(Optimist):
    """A Gittins index that knows how many steps are left."""

    name, title = "finite_gittins", "finite Gittins"
    source = "Lattimore 2016, Regret analysis of the finite-horizon Gittins index strategy"
    score_name = "index"

    def bound(self, t: int) -> Array:
        left = self.task.steps - t + 1
        ratio = left / self.N
        beta = np.minimum(
            left / (4 * max(math.log(left), 1) ** 1.5),
            ratio / (4 * np.sqrt(np.maximum(np.log(ratio), 1))),
        )
        bonus: Array = own_noise(self) * np.sqrt(2 * np.log(np.maximum(beta, 1)) / self.N)
        return self.Q + bonus
