"""Which algorithm a person plays most like: maximum-likelihood fits, compared by BIC."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.wording import counted
from bandit_tui.play.beliefs import GameModel

RECENT = 0.5
"""The step size of a player's estimates where the true values change."""
LAPSES = np.linspace(0.001, 1, 101)
"""Shares of pulls that ignore the rule, and go to any arm."""
SCALES = 2.0 ** np.arange(-6, 4.1, 0.5)
"""Temperatures and UCB's c, in standard deviations of the rewards."""
CLEAR_LEAD = 2.0
"""A smaller difference in BIC is hardly evidence (Kass and Raftery 1995)."""
FEWEST_PULLS = 10
RANDOM, SOFTMAX, STICKING = "random play", "soft-max", "someone who sticks to an arm"


@dataclass(frozen=True, eq=False)
class Games:
    """Finished games of one kind, shaped (steps, games). Wins and losses are 1 and 0."""

    model: GameModel
    arms: Arms
    rewards: Array
    contexts: Arms


@dataclass(frozen=True)
class Fit:
    name: str
    lapses: float
    bic: float


def fit_styles(history: Iterable[Games]) -> list[Fit]:
    """From the best fit. Each model has one setting for all of the games."""
    totals: dict[str, Array] = {}
    pulls = 0
    for games in history:
        pulls += games.arms.size
        for name, likelihoods in _likelihoods(games):
            totals[name] = totals.get(name, 0) + likelihoods
    fits = []
    for name, likelihoods in totals.items():
        # An axis of the grid is a parameter, or for a short one, a choice among a few.
        penalty = sum(math.log(pulls) if n > 2 else 2 * math.log(n) for n in likelihoods.shape)
        lapses = LAPSES[likelihoods.argmax() % len(LAPSES)]
        fits.append(Fit(name, float(lapses), penalty - 2 * float(likelihoods.max())))
    return sorted(fits, key=lambda fit: fit.bic)


def style_sentence(history: list[Games]) -> str:
    if sum(games.arms.size for games in history) < FEWEST_PULLS:
        return "Finish a game or two to learn which algorithm you play like."
    first, second, *_ = fit_styles(history)
    over = f"Over {counted(sum(games.arms.shape[1] for games in history), 'game')}"
    if second.bic - first.bic < CLEAR_LEAD:
        return (
            f"{over}, it is too soon to tell whether you play like {first.name} or {second.name}."
        )
    stray = f", straying on {first.lapses:.0%} of your pulls" * (
        first.name not in (RANDOM, SOFTMAX)
    )
    return f"{over}, you play like {first.name}{stray}."


def _likelihoods(games: Games) -> Iterator[tuple[str, Array]]:
    """Each model's log-likelihood on its grid of settings. Lapses are the last axis."""
    model, arms = games.model, games.arms.ravel()
    estimates, pulls, last_arm, last_won = _memory(games)
    scale = 0.5 if model.two_valued else math.hypot(model.spread or 0, model.noise) or 1

    def chosen(per_arm: Array) -> Array:
        picked: Array = per_arm[arms, np.arange(len(arms))]
        return picked

    def with_lapses(chances: Array) -> Array:
        values, counts = np.unique(chances, return_counts=True)
        mixed = np.outer(1 - LAPSES, values) + LAPSES[:, None] / model.arms
        likelihoods: Array = np.log(mixed) @ counts
        return likelihoods

    def greedy(scores: Array) -> Array:
        highest = scores == scores.max(0)
        return with_lapses(chosen(highest) / highest.sum(0))

    def softmax(scores: Array) -> float:
        scores = scores - scores.max(0)
        return float((chosen(scores) - np.log(np.exp(scores).sum(0))).sum())

    # An untried arm may be taken to pay nothing, as the agents do, or the usual amount.
    starts = [np.where(pulls > 0, estimates, start) for start in (0.0, model.mean)]
    t = np.arange(1, model.steps + 1).repeat(games.arms.shape[1])
    bonus = np.where(pulls > 0, np.sqrt(np.log(t) / np.maximum(pulls, 1)), np.inf)
    stayed, first = arms == last_arm, last_arm < 0
    win_stay = np.where(last_won, stayed, ~stayed / (model.arms - 1))
    yield RANDOM, np.array(-len(arms) * math.log(model.arms))
    yield "ε-greedy", np.array([greedy(Q) for Q in starts])
    yield SOFTMAX, np.array([[softmax(Q / tau) for tau in scale * SCALES] for Q in starts])
    yield "UCB", np.array([greedy(estimates + c * bonus) for c in scale * SCALES])
    yield "win-stay-lose-shift", with_lapses(np.where(first, 1 / model.arms, win_stay))
    yield STICKING, with_lapses(np.where(first, 1 / model.arms, stayed))


def _memory(games: Games) -> tuple[Array, Array, Array, Array]:
    """Before every pull, in its context: the arms' estimates and pulls, and the last pull's arm
    and whether it won. Without wins and losses, a reward wins if it is at least the mean so far."""
    model, (steps, count) = games.model, games.arms.shape
    game = np.arange(count)
    Q, N = np.zeros((2, model.contexts, model.arms, count))
    arm, won, total = np.full((3, model.contexts, count), [[[-1.0]], [[0]], [[0]]])
    known, last = np.empty((2, model.arms, steps, count)), np.empty((2, steps, count))
    for t, (A, R, context) in enumerate(
        zip(games.arms, games.rewards, games.contexts, strict=True)
    ):
        here, pulled = (context, game), (context, A, game)
        known[:, :, t] = Q[context, :, game].T, N[context, :, game].T
        last[:, t] = arm[here], won[here]
        N[pulled] += 1
        Q[pulled] += np.maximum(1 / N[pulled], RECENT * model.moves) * (R - Q[pulled])
        total[here] += R
        usual = 1 if model.two_valued else total[here] / N[context, :, game].sum(1)
        arm[here], won[here] = A, usual <= R
    (estimates, pulls), (last_arm, last_won) = known.reshape(2, model.arms, -1), last.reshape(2, -1)
    return estimates, pulls, last_arm, last_won
