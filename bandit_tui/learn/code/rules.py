"""What a rule remembers and chooses after a history. Change one part, and it is a mistake."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from bandit_tui.core.arrays import Array
from bandit_tui.learn.code.case import Case

GRID = 4001


class Rule(Protocol):
    symbol: ClassVar[str]
    """The attribute in which an agent keeps its memory, if that is looked at."""

    def memories(self, case: Case) -> Array:
        """Shaped (pulls, arms): after each pull."""

    def chances(self, case: Case) -> Array:
        """Of each arm at the next step."""


def shared(scores: Array) -> Array:
    """Equal chances for the arms with the highest score."""
    best = np.isclose(scores, scores.max(), rtol=0, atol=1e-9)
    chances: Array = best / best.sum()
    return chances


def first(scores: Array) -> Array:
    chances: Array = np.eye(len(scores))[shared(scores).argmax()]
    return chances


class Pull(NamedTuple):
    """What an update may use."""

    Q: float
    R: float
    n: int
    t: int
    alpha: float


class Arm(NamedTuple):
    """What a bonus may use."""

    N: int
    t: int
    c: float
    last_pulled: int


@dataclass(frozen=True)
class Values:
    """Action values, with greedy, ε-greedy or UCB selection."""

    symbol: ClassVar[str] = "Q"

    update: Callable[[Pull], float]
    bonus: Callable[[Arm], float] | None = None
    untried: float = math.inf
    best: Callable[[Array], Array] = shared
    epsilon: Callable[[float], float] = float
    explored: Callable[[Array], Array] = np.ones_like
    """Each arm's weight when exploring, given the greedy chances."""

    def memories(self, case: Case) -> Array:
        Q, N, rows = np.full(case.arms, float(case["initial"])), [0] * case.arms, []
        for t, (arm, reward) in enumerate(case.pulls, 1):
            N[arm] += 1
            Q[arm] = self.update(Pull(Q[arm], reward, N[arm], t, case.settings.get("alpha", 0.1)))
            rows.append(Q.copy())
        return np.array(rows).reshape(-1, case.arms)

    def chances(self, case: Case) -> Array:
        scores = self.memories(case)[-1] if case.pulls else np.zeros(case.arms)
        for arm in range(case.arms) if self.bonus else ():
            steps = [t for t, (pulled, _) in enumerate(case.pulls, 1) if pulled == arm]
            if steps and self.bonus:
                scores[arm] += self.bonus(Arm(len(steps), case.t, case["c"], steps[-1]))
            else:
                scores[arm] = self.untried
        greedy, epsilon = self.best(scores), self.epsilon(case["epsilon"])
        weights = self.explored(greedy)
        chances: Array = (1 - epsilon) * greedy + epsilon * weights / weights.sum()
        return chances


def softmax(H: Array) -> Array:
    weights = np.exp(H - H.max())
    chances: Array = weights / weights.sum()
    return chances


@dataclass(frozen=True)
class Ascent:
    """The gradient bandit's, on its preferences."""

    symbol: ClassVar[str] = "H"

    baseline: Callable[[list[float]], Any] = np.mean
    """Of the rewards so far, this one included."""
    direction: Callable[[Array, Array], Array] = np.subtract
    """Of 1 at the pulled arm and 0 elsewhere, and of π."""
    alpha: Callable[[float], float] = float
    policy: Callable[[Array], Array] = softmax
    at_once: bool = True
    """Whether all preferences move by the same π."""

    def memories(self, case: Case) -> Array:
        rows, rewards = [np.zeros(case.arms)], []
        for arm, reward in case.pulls:
            rewards.append(reward)
            baseline = self.baseline(rewards) if case["baseline"] else 0
            H, step = rows[-1].copy(), self.alpha(case["alpha"]) * (reward - baseline)
            for moved in [slice(None)] if self.at_once else range(case.arms):
                H[moved] += step * self.direction(np.eye(case.arms)[arm], softmax(H))[moved]
            rows.append(H)
        return np.array(rows)[1:]

    def chances(self, case: Case) -> Array:
        return self.policy(self.memories(case)[-1] if case.pulls else np.zeros(case.arms))


class Totals(NamedTuple):
    """Each arm's pulls and total reward, as columns."""

    N: Array
    total: Array
    case: Case


def beta(a: Array, b: Array) -> Array:
    """Log densities over a grid, up to a constant."""
    x = (np.arange(GRID) + 0.5) / GRID
    density: Array = (a - 1) * np.log(x) + (b - 1) * np.log1p(-x)
    return density


def normal(mean: Array, sd: Array) -> Array:
    x = np.linspace((mean - 6 * sd).min(), (mean + 6 * sd).max(), GRID)
    density: Array = -0.5 * ((x - mean) / sd) ** 2
    return density


def variance(seen: Totals) -> Array:
    spread: Array = 1 / (1 / seen.case["prior_sd"] ** 2 + seen.N / seen.case["noise"] ** 2)
    return spread


def mean(seen: Totals) -> Array:
    case = seen.case
    weighed = case["prior_mean"] / case["prior_sd"] ** 2 + seen.total / case["noise"] ** 2
    centre: Array = variance(seen) * weighed
    return centre


def wins(seen: Totals) -> Array:
    count: Array = seen.case["prior_wins"] + seen.total
    return count


def losses(seen: Totals) -> Array:
    count: Array = seen.case["prior_losses"] + seen.N - seen.total
    return count


@dataclass(frozen=True)
class Sampling:
    """Thompson sampling. It is judged by its choices alone."""

    symbol: ClassVar[str] = ""

    posterior: Callable[[Totals], Array]
    draws: bool = True

    def memories(self, case: Case) -> Array:
        return np.zeros((len(case.pulls), case.arms))

    def chances(self, case: Case) -> Array:
        """That each arm's draw is the highest."""
        N, total = np.zeros((2, case.arms, 1))
        for arm, reward in case.pulls:
            N[arm] += 1
            total[arm] += reward
        masses = np.array([softmax(row) for row in self.posterior(Totals(N, total, case))])
        if not self.draws:
            return shared(masses @ np.arange(GRID))
        below = masses.cumsum(1) - masses / 2
        highest = [masses[arm] @ np.delete(below, arm, 0).prod(0) for arm in range(case.arms)]
        chances: Array = np.array(highest) / sum(highest)
        return chances
