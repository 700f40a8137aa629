"""The right rules, and the classic ways of getting them wrong.

Each name completes the sentence "That is what happens when ...".
"""

from collections.abc import Callable
from dataclasses import replace
from math import log, log2, log10, sqrt, trunc

import numpy as np

from bandit_tui.learn.code.rules import (
    Arm,
    Ascent,
    Pull,
    Rule,
    Sampling,
    Values,
    beta,
    first,
    losses,
    mean,
    normal,
    shared,
    variance,
    wins,
)

AVERAGES = Values(lambda p: p.Q + (p.R - p.Q) / p.n)
CONSTANT = Values(lambda p: p.Q + p.alpha * (p.R - p.Q))
UCB = replace(AVERAGES, bonus=lambda a: a.c * sqrt(log(a.t) / a.N))
GRADIENT = Ascent(), Ascent(lambda rewards: np.mean(rewards[:-1] or rewards))
"""The book's figures count the latest reward in the baseline, and its text does not."""
NORMAL = Sampling(lambda seen: normal(mean(seen), np.sqrt(variance(seen))))
FLAT = Sampling(lambda seen: normal(seen.total / seen.N, seen.case["noise"] / np.sqrt(seen.N)))
BETA = Sampling(lambda seen: beta(wins(seen), losses(seen)))

UNTRIED = "N is still 0: an untried arm goes first, and a pull is counted before you divide"
OVERFLOW = "soft-max overflows: subtract the highest preference from them all first"
DRAWN_ONCE = "a random number is drawn once and kept: draw afresh at every step"
OTHER_ARM = "the wrong arm is updated: learn is told which, and it need not be the one you chose"


def _updates(right: Values, own: dict[str, Callable[[Pull], float]]) -> dict[str, Rule]:
    updates = own | {
        "learn leaves Q as it was": lambda p: p.Q,
        "Q is only the latest reward": lambda p: p.R,
        "Q is the sum of the rewards, not their mean": lambda p: p.Q + p.R,
        "Q moves away from the reward: the error is R − Q, not Q − R": lambda p: (
            2 * p.Q - right.update(p)
        ),
        "Q is an array of whole numbers: start it from 0.0": lambda p: trunc(right.update(p)),
    }
    return {name: replace(right, update=update) for name, update in updates.items()} | {
        "ties go to the first arm: break them at random, as self.argmax does": replace(
            right, best=first
        ),
        "ties go to the last arm: break them at random, as self.argmax does": replace(
            right, best=lambda scores: first(scores[::-1])[::-1]
        ),
        "the lowest score wins, not the highest": replace(right, best=lambda s: shared(-s)),
    }


def _averaging(right: Values) -> dict[str, Rule]:
    return _updates(
        right,
        {
            "you divide by t, the step, in place of N, this arm's pulls": lambda p: (
                p.Q + (p.R - p.Q) / p.t
            ),
            "you divide by one more than this arm's pulls": lambda p: p.Q + (p.R - p.Q) / (p.n + 1),
            "the step is towards R, not by the error R − Q": lambda p: p.Q + p.R / p.n,
            "the old mean is treated as the old sum": lambda p: (p.Q + p.R) / p.n,
            "the newest reward counts as much as all the others": lambda p: (p.Q + p.R) / 2,
            "the step size is a constant, not 1/N": CONSTANT.update,
        },
    )


OF_AVERAGES = _averaging(AVERAGES)
OF_CONSTANT = _updates(
    CONSTANT,
    {
        "the step size is 1/N, not α": AVERAGES.update,
        "α and 1 − α are swapped": lambda p: p.alpha * p.Q + (1 - p.alpha) * p.R,
        "the step is αR, not α(R − Q)": lambda p: p.Q + p.alpha * p.R,
        "α is divided by N": lambda p: p.Q + p.alpha / p.n * (p.R - p.Q),
        "0.1 is written in place of self.alpha": lambda p: p.Q + 0.1 * (p.R - p.Q),
    },
)
OF_EPSILON = OF_AVERAGES | {
    "it never explores": replace(AVERAGES, epsilon=lambda _: 0),
    "it explores with probability 1 − ε": replace(AVERAGES, epsilon=lambda e: 1 - e),
    "0.1 is written in place of self.epsilon": replace(AVERAGES, epsilon=lambda _: 0.1),
    "exploring never reaches the last arm": replace(
        AVERAGES, explored=lambda greedy: np.append(np.ones(len(greedy) - 1), 0)
    ),
    "exploring never reaches arm 0": replace(
        AVERAGES, explored=lambda greedy: np.append(0, np.ones(len(greedy) - 1))
    ),
    "exploring leaves out the greedy arm: it should pick from all of them": replace(
        AVERAGES, explored=lambda greedy: 1 - greedy
    ),
}

_BONUSES: dict[str, Callable[[Arm], float]] = {
    "there is no bonus": lambda a: 0,
    "t and N are swapped": lambda a: a.c * sqrt(log(a.N) / a.t),
    "the bonuses of arms that were not pulled go stale: each grows with t": lambda a: (
        a.c * sqrt(log(a.last_pulled) / a.N)
    ),
    "the square root is missing": lambda a: a.c * log(a.t) / a.N,
    "N is outside the square root": lambda a: a.c * sqrt(log(a.t)) / a.N,
    "the logarithm is missing": lambda a: a.c * sqrt(a.t / a.N),
    "c is inside the square root": lambda a: sqrt(a.c * log(a.t) / a.N),
    "c is left out": lambda a: sqrt(log(a.t) / a.N),
    "2 is written in place of self.c": lambda a: 2 * sqrt(log(a.t) / a.N),
    "there is a 2 under the root, as in UCB1: here c does its job": lambda a: (
        a.c * sqrt(2 * log(a.t) / a.N)
    ),
    "the logarithm is to base 10: ln is math.log": lambda a: a.c * sqrt(log10(a.t) / a.N),
    "the logarithm is to base 2: ln is math.log": lambda a: a.c * sqrt(log2(a.t) / a.N),
    "the bonus has ln(t + 1): t already counts from 1": lambda a: a.c * sqrt(log(a.t + 1) / a.N),
    "the bonus has ln(t − 1), the pulls so far": lambda a: a.c * sqrt(log(a.t - 1) / a.N),
}
OF_UCB = (
    _averaging(UCB)
    | {name: replace(UCB, bonus=bonus) for name, bonus in _BONUSES.items()}
    | {
        "an untried arm does not go first": replace(UCB, untried=0),
        "N + 1 stands in for N: an untried arm should go first": replace(
            UCB, untried=0, bonus=lambda a: a.c * sqrt(log(a.t) / (a.N + 1))
        ),
    }
)

_PARTS = {
    "learn leaves H as it was": {"alpha": lambda _: 0},
    "there is no baseline": {"baseline": lambda _: 0},
    "the baseline is the sum of the rewards, not their mean": {"baseline": sum},
    "only the pulled arm's preference moves": {"direction": lambda one, pi: one * (1 - pi)},
    "all arms move the same way": {"direction": lambda one, pi: abs(one - pi)},
    "the pulled arm moves by 1, not 1 − π": {"direction": lambda one, pi: one - (1 - one) * pi},
    "the pulled arm moves by π, not 1 − π": {"direction": lambda one, pi: (2 * one - 1) * pi},
    "the other arms move by 1 − π, not π": {"direction": lambda one, pi: (2 * one - 1) * (1 - pi)},
    "π is worked out anew as each H changes: work it out once, first": {"at_once": False},
    "the step goes down the gradient, not up": {"direction": lambda one, pi: pi - one},
    "0.1 is written in place of self.alpha": {"alpha": lambda _: 0.1},
    "the highest preference is pulled, not an arm drawn from π": {"policy": shared},
}  # fmt: skip
OF_GRADIENT: list[tuple[str, Rule]] = [
    (name, replace(right, **part))  # type: ignore[arg-type]
    for name, part in _PARTS.items()
    for right in GRADIENT
]

_NO_DRAW = "the highest posterior mean is pulled, with no draw"
_VARIANCE = "the posterior's variance is used as its standard deviation"
OF_FLAT: dict[str, Rule] = {
    _VARIANCE: Sampling(lambda s: normal(s.total / s.N, s.case["noise"] ** 2 / s.N))
}
OF_NORMAL: dict[str, Rule] = {
    _NO_DRAW: replace(NORMAL, draws=False),
    _VARIANCE: Sampling(lambda s: normal(mean(s), variance(s))),
    "the draws never narrow: the posterior's sd shrinks with N": Sampling(
        lambda s: normal(mean(s), np.full_like(s.N, s.case["prior_sd"]))
    ),
    "the mean is the sample mean, which leaves out the prior": Sampling(
        lambda s: normal(s.total / np.maximum(s.N, 1), np.sqrt(variance(s)))
    ),
    "the mean is the sum of the rewards": Sampling(lambda s: normal(s.total, np.sqrt(variance(s)))),
    "the prior is taken to be N(0, 1) and the noise 1, whatever is set": Sampling(
        lambda s: normal(s.total / (s.N + 1), (s.N + 1) ** -0.5)
    ),
}
OF_BETA: dict[str, Rule] = {
    _NO_DRAW: replace(BETA, draws=False),
    "wins and losses are swapped": Sampling(lambda s: beta(losses(s), wins(s))),
    "every pull is counted as a loss, the wins too": Sampling(
        lambda s: beta(wins(s), losses(s) + s.total)
    ),
    "losses are not counted": Sampling(lambda s: beta(wins(s), losses(s) - s.N + s.total)),
    "the prior is taken to be Beta(1, 1), whatever is set": Sampling(
        lambda s: beta(1 + s.total, 1 + s.N - s.total)
    ),
}
