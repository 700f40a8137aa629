"""Puzzles: a position, the pulls left, and "which arm?", made and marked by the exact solver."""

import functools
from dataclasses import dataclass, field

import numpy as np

from bandit_tui.agents.bayes_optimal import solve
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.play.beliefs import GameModel
from bandit_tui.play.evidence import Evidence
from bandit_tui.play.judge import Position
from bandit_tui.play.reasons import Reasons

LIVES = 3
GAMES = ((2, 20), (2, 40), (2, 60), (3, 20), (3, 30))
"""The arms and pulls of the games that positions are taken from."""
WIDEST_MARGIN, NARROWEST_MARGIN, NARROWING = 0.08, 0.01, 0.88
"""The least by which the answer beats every other arm, in wins: at first, ever, and its decay."""
BAND = 1.6
CANDIDATES = 2000

_solution = functools.lru_cache(len(GAMES))(solve.__wrapped__)  # A game's own table stays cached.


@dataclass(frozen=True, eq=False)
class Puzzle:
    evidence: Evidence
    worth: Array
    """The wins to expect from here on after pulling each arm."""
    position: Position

    @property
    def answer(self) -> int:
        return int(self.worth.argmax())

    @property
    def left(self) -> int:
        return self.evidence.model.left(self.evidence.t)

    @property
    def explores(self) -> bool:
        """The answer is not the arm most likely to win the next pull."""
        return bool(self.position.mean[self.answer, 0] < self.position.mean.max())

    @property
    def reasons(self) -> Reasons:
        return Reasons(self.position, self.evidence)


def margin_at(level: int) -> float:
    return max(WIDEST_MARGIN * NARROWING**level, NARROWEST_MARGIN)


def make_puzzle(level: int, rng: np.random.Generator) -> Puzzle:
    """`level` counts the puzzles solved so far.

    It draws from a stage of a game that has puzzles of both kinds, so that neither the number of
    arms nor the pulls left hint at whether to explore.
    """
    least = margin_at(level)
    while True:
        arms, steps = GAMES[rng.integers(len(GAMES))]
        pulls = int(rng.integers(3, steps - 1))
        tried = rng.multinomial(pulls, rng.dirichlet(np.full(arms, 0.6), CANDIDATES)).T
        wins = rng.binomial(tried, rng.uniform(0.1, 0.9, tried.shape))
        worth = _solution(arms, steps, 1.0, 1.0).worth(wins, tried - wins)
        second, first = np.argsort(worth, axis=0)[-2:]
        each, mean = np.arange(CANDIDATES), (wins + 1) / (tried + 2)
        margin = worth[first, each] - worth[second, each]
        # A dilemma: of the two best arms, one has the better record, and the other is little known.
        rate = np.where(tried > 0, wins / np.maximum(tried, 1), 0.5)
        lead, ahead, more = (x[first, each] - x[second, each] for x in (mean, rate, tried))
        unknown = 3 * np.minimum(tried[first, each], tried[second, each]) <= np.abs(more)
        dilemma = unknown & (lead * more > 1e-9) & (lead * ahead > 0)
        fits = dilemma & (least <= margin) & (margin < BAND * least)
        exploits = mean[first, each] == mean.max(0)
        kinds = [np.flatnonzero(fits & (lead < 0)), np.flatnonzero(fits & exploits)]
        if all(map(len, kinds)):
            at = rng.choice(kinds[rng.integers(2)])
            return _puzzle(GameModel(arms, steps), wins[:, at], tried[:, at], worth[:, at], rng)


def _puzzle(
    model: GameModel, wins: Arms, tried: Arms, worth: Array, rng: np.random.Generator
) -> Puzzle:
    arms = np.repeat(np.arange(model.arms), tried)
    won = np.concatenate([rng.permutation(n) < w for w, n in zip(wins, tried, strict=True)])
    t, mean = len(arms) + 1, ((wins + 1) / (tried + 2))[:, None]
    variance = mean * (1 - mean) / (tried[:, None] + 3)
    return Puzzle(
        Evidence(model, t, 0, np.arange(1, t), arms, won.astype(float)),
        worth,
        Position(t, mean, variance, (worth.max() - worth)[:, None]),
    )


@dataclass
class Run:
    """Puzzles until the third miss."""

    results: list[bool] = field(default_factory=list)

    @property
    def solved(self) -> int:
        return sum(self.results)

    @property
    def lives(self) -> int:
        return LIVES - self.results.count(False)
