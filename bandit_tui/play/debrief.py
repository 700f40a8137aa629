"""What a finished game shows: good or lucky, where it was lost, and in whose style."""

from dataclasses import dataclass

import numpy as np

from bandit_tui.agents.bayes_optimal import BayesOptimal
from bandit_tui.core.arrays import Array, stepping
from bandit_tui.errors import PluginError
from bandit_tui.play.coach import follow
from bandit_tui.play.game import Game, Rivals
from bandit_tui.play.machine import Machine, Record
from bandit_tui.play.styles import Knowledge, fit_styles, is_clear


@dataclass(frozen=True, eq=False)
class Account:
    """score = best − regret + luck"""

    record: Record
    place: int | None
    """Among the opponents; None for the person."""
    score: float
    best: float
    regret: float
    luck: float

    @classmethod
    def of(cls, machine: Machine, record: Record, place: int | None) -> "Account":
        score, best = float(record.rewards.sum()), float(machine.values.max(1).sum())
        regret = float(machine.regrets(record.arms).sum())
        return cls(record, place, score, best, regret, score - (best - regret))


@dataclass(frozen=True)
class Rank:
    """The shares of an opponent's replays that had more regret than the person, and as much."""

    beaten: float
    tied: float


class Debrief:
    def __init__(self, game: Game, rivals: Rivals) -> None:
        self.game, machine, record = game, game.machine, game.record()
        self.you = Account.of(machine, record, None)
        self.rivals = [
            Account.of(machine, theirs, place) for place, theirs in rivals.records.items()
        ]
        self.failures = list(rivals.failures)
        self.regrets = machine.regrets(record.arms)
        self.ranks: dict[int, Rank] = {}
        for place in rivals.records:
            opponent = game.rules.opponents[place]
            try:
                self.ranks[place] = _rank(self.you.regret, machine.replay(opponent))
            except PluginError as error:
                self.failures.append(f"{opponent.label} could not be replayed. {error}")
        with stepping():
            self.knew = Knowledge.of(machine, record)
            self.fits = fit_styles(machine, record, self.knew)
            self.costs = _exact_costs(machine, record)
        self.exploited = self.knew.exploited(record.arms)
        self.style_is_clear = is_clear(self.fits, len(record.arms))

    @property
    def standings(self) -> list[Account]:
        return sorted([self.you, *self.rivals], key=lambda account: -account.score)


def outcome(score: float, rival: float) -> int:
    """1 for a win, 0 for a draw, -1 for a loss. The same rewards in another order are a draw."""
    return 0 if np.isclose(score, rival, rtol=1e-12, atol=0) else 1 if score > rival else -1


def _rank(regret: float, replays: Array) -> Rank:
    tied = np.isclose(replays, regret, rtol=1e-9, atol=0)
    return Rank(float(np.mean((replays > regret) & ~tied)), float(tied.mean()))


def _exact_costs(machine: Machine, record: Record) -> Array | None:
    """Against Bayes-optimal play: the expected wins that each pull gave up, on what was known."""
    perfect = [spec for spec in machine.rules.opponents if spec.kind is BayesOptimal]
    if not perfect:
        return None
    worths: list[Array] = []
    follow(perfect[0], machine, record, lambda t, agent: worths.append(agent.numbers(t)["worth"]))
    return np.array([w.max() - w[arm, 0] for w, arm in zip(worths, record.arms, strict=True)])
