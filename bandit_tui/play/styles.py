"""Which algorithm a person played most like: maximum-likelihood fits, compared by BIC."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.agents.catalog import parse_agent
from bandit_tui.agents.gradient import softmax
from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import format_number
from bandit_tui.play.coach import follow
from bandit_tui.play.machine import Machine, Record

RECENT = 0.5
"""The step size of a player's estimates where the true values change."""
LAPSES = np.linspace(0, 1, 101)[:, None]
SCALES = 2.0 ** np.arange(-6, 4.1, 0.5)
CLEAR_LEAD = 2.0
"""A smaller difference in BIC is hardly evidence (Kass and Raftery 1995)."""
FEWEST_PULLS = 10


@dataclass(frozen=True)
class Knowledge:
    """What a player knew before each pull, shaped (arms, steps)."""

    estimates: Array
    pulls: Array
    bonuses: Array
    """UCB's, for c = 1."""

    @classmethod
    def of(cls, machine: Machine, record: Record) -> "Knowledge":
        alpha = f", alpha={RECENT}, unbiased=True" if machine.rules.changing else ""
        known = np.empty((3, machine.rules.task.arms, len(record.arms)))

        def look(t: int, agent: Agent) -> None:
            numbers = agent.numbers(t)
            known[..., t - 1] = [numbers[name][:, 0] for name in ("Q", "N", "bonus")]

        follow(parse_agent(f"ucb(c=1{alpha})"), machine, record, look)
        return cls(*known)

    def exploited(self, arms: Array) -> Array:
        """Whether each pull went to a tried arm with the best estimate."""
        tried = np.where(self.pulls > 0, self.estimates, -np.inf)
        chosen = _chosen(tried, arms)
        exploited: Array = np.isfinite(chosen) & (chosen == tried.max(0))
        return exploited


@dataclass(frozen=True)
class Fit:
    name: str
    setting: str
    bic: float


def fit_styles(machine: Machine, record: Record, knew: Knowledge) -> list[Fit]:
    """From the best fit."""
    best: dict[str, Fit] = {}
    for name, setting, cost, likelihood in _candidates(machine, record, knew):
        fit = Fit(name, setting, cost - 2 * likelihood)
        if name not in best or fit.bic < best[name].bic:
            best[name] = fit
    return sorted(best.values(), key=lambda fit: fit.bic)


def is_clear(fits: list[Fit], pulls: int) -> bool:
    return pulls >= FEWEST_PULLS and fits[1].bic - fits[0].bic >= CLEAR_LEAD


def _candidates(
    machine: Machine, record: Record, knew: Knowledge
) -> Iterator[tuple[str, str, float, float]]:
    """Each model at each setting: its name, the setting, BIC's penalty and the log-likelihood."""
    task, arms = machine.rules.task, record.arms
    per_parameter, scale = math.log(len(arms)), (math.hypot(task.spread, task.noise) or 1)

    def with_lapses(chances: Array) -> tuple[float, float]:
        likelihoods = np.log((1 - LAPSES) * chances + LAPSES / task.arms).sum(1)
        return float(LAPSES[likelihoods.argmax(), 0]), float(likelihoods.max())

    yield "random play", "", 0, -len(arms) * math.log(task.arms)

    # An untried arm may be taken to pay nothing, as the agents do, or the usual amount.
    starts = {0.0, task.mean}
    cost = per_parameter + 2 * math.log(len(starts))
    for start in starts:
        estimates = np.where(knew.pulls > 0, knew.estimates, start)
        epsilon, likelihood = with_lapses(_greedy_chance(estimates, arms))
        yield "ε-greedy", f"ε={epsilon:.2f}", cost, likelihood
        for temperature in scale * SCALES:
            likelihood = float(np.log(_chosen(softmax(estimates / temperature), arms)).sum())
            yield "soft-max", f"τ={format_number(temperature)}", cost, likelihood

    for c in scale * SCALES:
        lapse, likelihood = with_lapses(_greedy_chance(knew.estimates + c * knew.bonuses, arms))
        yield "UCB", f"c={format_number(c)}, {lapse:.0%} lapses", 2 * per_parameter, likelihood

    lapse, likelihood = with_lapses(_win_stay_chance(machine, record))
    yield "win-stay-lose-shift", f"{lapse:.0%} lapses", per_parameter, likelihood


def _chosen(per_arm: Array, arms: Array) -> Array:
    chosen: Array = per_arm[arms, np.arange(len(arms))]
    return chosen


def _greedy_chance(scores: Array, arms: Array) -> Array:
    highest = scores == scores.max(0)
    chance: Array = _chosen(highest, arms) / highest.sum(0)
    return chance


def _win_stay_chance(machine: Machine, record: Record) -> Array:
    """Without wins and losses, a reward counts as a win if it is at least the mean so far."""
    task, rewards = machine.rules.task, record.rewards
    chances = np.full(len(rewards), 1 / task.arms)
    for context in np.unique(machine.contexts):
        steps = np.flatnonzero(machine.contexts == context)
        paid = rewards[steps]
        usual = np.cumsum(paid) / np.arange(1, len(paid) + 1)
        won = (paid > task.payouts[0] if task.two_valued else paid >= usual)[:-1]
        stayed = np.diff(record.arms[steps]) == 0
        chances[steps[1:]] = np.where(won, stayed, ~stayed / (task.arms - 1))
    return chances
