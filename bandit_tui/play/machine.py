"""The machine that everybody in a game plays, and the record of one player's pulls."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.core import draws
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.batch import Batch
from bandit_tui.core.draws import Draws, Stream
from bandit_tui.core.task import Observation
from bandit_tui.errors import printable
from bandit_tui.loop.play import Recorder, play
from bandit_tui.loop.player import Player
from bandit_tui.notation.spec import Spec
from bandit_tui.notation.values import Each
from bandit_tui.play.rules import Rules
from bandit_tui.plugins.apart import apart, owner_of
from bandit_tui.plugins.watch import watched

REPLAYS = 1000
MOST_REPLAY_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Record:
    name: str
    arms: Arms
    rewards: Array


class Machine:
    def __init__(self, rules: Rules) -> None:
        self.rules, task, source = rules, rules.task, Draws(rules.setup.seed)
        world = rules.environment.started(task, source, runs=1)
        self.seen: list[Observation] = []
        """What each step shows."""
        tables = []
        for t in range(1, task.steps + 1):
            self.seen.append(Observation(world.context(t), world.features(t)))
            shown, by_context = world.values(t), world.values_by_context()
            tables.append(shown[None] if by_context is None else by_context)
        self.contexts = np.array([0 if s.context is None else s.context[0] for s in self.seen])
        # A list or a file may well be sorted, so the arms are dealt in a random order.
        shuffle = draws.uniform(source.bits((Stream.SHUFFLE,), 0), (task.arms,), np.float64)
        self.order = np.argsort(shuffle, kind="stable")
        """The environment's own number for each arm."""
        self.all_values: Array = np.array(tables)[..., self.order, 0]
        """True values, shaped (steps, contexts, arms)."""
        self.values: Array = self.all_values[np.arange(task.steps), self.contexts]
        """Those of the context that each step shows."""
        bits = source.bits((Stream.GAME_LUCK,), 0)
        self._luck = rules.environment.luck(bits, (task.steps, task.arms), np.float64)
        self.task = replace(task, noises=self._dealt(task.noises))
        """As the players are told it, with the arms in their dealt order."""

    def names(self) -> list[str]:
        """The arms' own names, where a file gave them any."""
        names = self.rules.environment.arm_names()
        named = self.rules.environment.fingerprint()
        return [printable(names[arm]) if named else "" for arm in self.order]

    def pay(self, t: int, arm: Arms, earlier_pulls: Arms) -> Array:
        """The n-th pull of an arm carries the same luck for everybody."""
        return self._pay(t, arm, self._luck[earlier_pulls, arm])

    def as_dealt(self, spec: Spec[Agent]) -> Spec[Agent]:
        """With its values for each arm in the order in which the arms were dealt."""
        for name, value in spec.given:
            if isinstance(value, Each):
                spec = spec.setting(name, Each(self._dealt(value.values)))
        return spec

    def play(self, opponent: Spec[Agent]) -> Record:
        """An opponent's whole game. Nothing that anybody else does can change it."""
        return apart(owner_of([opponent.kind]), self._game, opponent)

    def replay(self, opponent: Spec[Agent]) -> Array:
        """Its regret in REPLAYS games on these true values, each with fresh luck."""
        task = self.rules.task
        runs = max(1, min(REPLAYS, MOST_REPLAY_CELLS // (task.arms * task.contexts)))
        owner, blocks = owner_of([opponent.kind]), range(1, 1 + -(-REPLAYS // runs))
        regrets = [apart(owner, self._replay, opponent, block, runs) for block in blocks]
        return np.concatenate(regrets)[:REPLAYS]

    def regrets(self, arms: Arms) -> Array:
        """What each pull of a game lost against the best arm."""
        lost: Array = self.values.max(1) - self.values[np.arange(len(arms)), arms]
        return lost

    def _dealt(self, per_arm: tuple[float, ...]) -> tuple[float, ...]:
        return per_arm and tuple(per_arm[arm] for arm in self.order)

    def _game(self, opponent: Spec[Agent]) -> Record:
        pulls = np.zeros(self.rules.task.arms, np.intp)
        arms, rewards = np.zeros(self.task.steps, np.intp), np.zeros(self.task.steps)

        def record(t: int, arm: Arms, reward: Array) -> None:
            pulls[arm] += 1
            arms[t - 1], rewards[t - 1] = arm[0], reward[0]

        seats = _Seats(self, 1, lambda t, arm: self.pay(t, arm, pulls[arm]))
        self._play(opponent, Draws(self.rules.setup.seed), seats, record)
        return Record(opponent.label, arms, rewards)

    def _replay(self, opponent: Spec[Agent], block: int, runs: int) -> Array:
        source, regret = Draws(self.rules.setup.seed, block), np.zeros(runs)
        gaps, law = self.values.max(1, keepdims=True) - self.values, self.rules.environment.luck

        def pay(t: int, arm: Arms) -> Array:
            return self._pay(t, arm, source.row((Stream.LUCK,), t, law, (runs,), np.float64))

        def record(t: int, arm: Arms, reward: Array) -> None:
            regret[:] += gaps[t - 1].take(arm)

        self._play(opponent, source, _Seats(self, runs, pay), record)
        return regret

    def _pay(self, t: int, arm: Arms, luck: Array) -> Array:
        return self.rules.environment.payout(
            self.values[t - 1].take(arm), self.order.take(arm), luck
        )

    def _play(
        self, opponent: Spec[Agent], source: Draws, seats: "_Seats", record: Recorder
    ) -> None:
        with watched(opponent, self.rules.environment, self.task, source):
            player = Player([self.as_dealt(opponent)], self.task, source, seats.runs)
            play(seats, [(player, record)], range(1, self.task.steps + 1))


@dataclass(frozen=True)
class _Seats:
    """Some runs that all play the one machine."""

    machine: Machine
    runs: int
    rewards: Callable[[int, Arms], Array]

    def observe(self, t: int) -> Observation:
        seen = self.machine.seen[t - 1]
        return Observation(*(x if x is None else x.repeat(self.runs, axis=-1) for x in seen))

    def pay(self, t: int, arm: Arms, batch: Batch) -> Array:
        return self.rewards(t, arm)
