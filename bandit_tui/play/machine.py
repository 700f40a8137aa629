"""The machine that everybody in a game plays, and the record of one player's pulls."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.agents.player import Player
from bandit_tui.core import draws
from bandit_tui.core.arrays import Arms, Array, stepping
from bandit_tui.core.draws import Draws, Purpose
from bandit_tui.environments.world import World
from bandit_tui.errors import printable
from bandit_tui.notation.spec import Spec
from bandit_tui.play.rules import Rules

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
        stretch = World(rules.environment, task, source, runs=1).unroll(range(1, task.steps + 1))
        self.contexts = (
            np.zeros(task.steps, np.intp) if stretch.contexts is None else stretch.contexts[:, 0]
        )
        # A list or a file may well be sorted, so the arms are dealt in a random order.
        shuffle = draws.uniform(source.bits((Purpose.SHUFFLE,), 0), (task.arms,), np.float64)
        self.order = np.argsort(shuffle, kind="stable")
        """The environment's own number for each arm."""
        self.all_values: Array = np.array(stretch.values)[..., self.order, 0]
        """True values, shaped (steps, contexts, arms)."""
        self.values: Array = self.all_values[np.arange(task.steps), self.contexts]
        """Those of the context that each step shows."""
        bits = source.bits((Purpose.GAME_LUCK,), 0)
        self._luck = rules.environment.luck(bits, (task.steps, task.arms), np.float64)

    def names(self) -> list[str]:
        """The arms' own names, where a file gave them any."""
        names = self.rules.environment.arm_names()
        named = self.rules.environment.fingerprint()
        return [printable(names[arm]) if named else "" for arm in self.order]

    def pay(self, t: int, arm: Arms, earlier_pulls: Arms) -> Array:
        """The n-th pull of an arm carries the same luck for everybody."""
        return self._pay(t, arm, self._luck[earlier_pulls, arm])

    def play(self, opponent: Spec[Agent]) -> Record:
        """An opponent's whole game. Nothing that anybody else does can change it."""
        pulls = np.zeros(self.rules.task.arms, np.intp)
        arms, rewards = [], []

        def pay(t: int, arm: Arms) -> Array:
            reward = self.pay(t, arm, pulls[arm])
            pulls[arm] += 1
            arms.append(arm[0])
            rewards.append(reward[0])
            return reward

        self._play(opponent, Draws(self.rules.setup.seed), 1, pay)
        return Record(opponent.label, np.array(arms, np.intp), np.array(rewards))

    def replay(self, opponent: Spec[Agent]) -> Array:
        """Its regret in REPLAYS games on these true values, each with fresh luck."""
        task = self.rules.task
        runs = max(1, min(REPLAYS, MOST_REPLAY_CELLS // (task.arms * task.contexts)))
        blocks = range(1, 1 + -(-REPLAYS // runs))
        return np.concatenate([self._replay(opponent, block, runs) for block in blocks])[:REPLAYS]

    def regrets(self, arms: Arms) -> Array:
        """What each pull of a game lost against the best arm."""
        lost: Array = self.values.max(1) - self.values[np.arange(len(arms)), arms]
        return lost

    def _replay(self, opponent: Spec[Agent], block: int, runs: int) -> Array:
        source, regret = Draws(self.rules.setup.seed, block), np.zeros(runs)
        gaps = self.values.max(1, keepdims=True) - self.values

        def pay(t: int, arm: Arms) -> Array:
            regret[:] += gaps[t - 1].take(arm)
            kind = self.rules.environment.luck
            first, luck = source.page((Purpose.LUCK,), t, kind, (runs,), np.float64)
            return self._pay(t, arm, luck[t - first])

        self._play(opponent, source, runs, pay)
        return regret

    def _pay(self, t: int, arm: Arms, luck: Array) -> Array:
        return self.rules.environment.pay(self.values[t - 1].take(arm), self.order.take(arm), luck)

    @stepping()
    def _play(
        self, opponent: Spec[Agent], source: Draws, runs: int, pay: Callable[[int, Arms], Array]
    ) -> None:
        player = Player([opponent], self.rules.task, source, runs)
        for t, context in enumerate(self.contexts, 1):
            arm = player.choose(t, np.full(runs, context))
            player.learn(t, arm, pay(t, arm))
