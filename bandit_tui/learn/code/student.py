"""A student's agent, fed histories. All of this runs in a worker."""

import operator
from typing import Any

import numpy as np

from bandit_tui.core.arrays import Array
from bandit_tui.errors import PluginError, printable
from bandit_tui.learn.code.case import USUAL, Case
from bandit_tui.plugins.origin import Origin
from bandit_tui.plugins.plain import PlainAgent
from bandit_tui.plugins.seeding import seed_globals, seed_own

SEED = 0
"""The same file always gets the same mark."""


class Student:
    def __init__(self, origin: Origin) -> None:
        self.kind, self._origin = origin.load(), origin
        self._bits = np.random.SFC64(SEED)
        self._rng = np.random.Generator(self._bits)
        self.doing: tuple[Case, int] | None = None
        """The case, and how many of its pulls have been fed, for when something is raised."""
        seed_globals(SEED)

    def memories(self, case: Case, symbol: str) -> Array | None:
        """Shaped (pulls, arms), with NaN for an entry that it lacks. None without the attribute."""
        agent, rows = self._started(case), []
        for t in range(1, case.t):
            self._feed(agent, case, t)
            if not self._origin.call(hasattr, agent, symbol):
                return None
            memory = self._origin.call(getattr, agent, symbol)
            rows.append([_entry(memory, arm) for arm in range(case.arms)])
        return np.array(rows).reshape(-1, case.arms)

    def choices(self, case: Case, agents: int, each: int = 1) -> Array:
        """How often each arm is chosen next, when so many agents are each asked so many times."""
        counts = np.zeros(case.arms)
        for _ in range(agents):
            agent = self._started(case)
            for t in range(1, case.t):
                self._feed(agent, case, t)
            counts += np.bincount([self._ask(agent, case.t) for _ in range(each)], None, case.arms)
        return counts

    def _started(self, case: Case) -> PlainAgent:
        self.doing = case, 0
        given = {**USUAL, **case.settings}
        values = {name: given.get(name, p.default) for name, p in self.kind.parameters.items()}
        values = {name: float(v) if type(v) is int else v for name, v in values.items()}
        agent: PlainAgent = self._origin.call(self.kind, values)
        agent.arms, agent.task, agent.rng = case.arms, case.task, self._rng
        self._origin.call(agent.start)
        seed_own(agent, self._bits, self._rng)
        return agent

    def _feed(self, agent: PlainAgent, case: Case, t: int) -> None:
        self._ask(agent, t)  # Its `learn` may count on `choose` having run.
        self.doing, (arm, reward) = (case, t), case.pulls[t - 1]
        self._origin.call(agent.learn, t, arm, float(reward))

    def _ask(self, agent: PlainAgent, t: int) -> int:
        arm = self._origin.call(agent.choose, t)
        if not (isinstance(arm, int | np.integer) and 0 <= arm < agent.arms):
            raise self._not_an_arm(arm, agent.arms)
        return operator.index(arm)

    def _not_an_arm(self, arm: object, arms: int) -> PluginError:
        rule = f"must return an arm from 0 to {arms - 1}, not {printable(repr(arm))}"
        return self._origin.broken("choose", rule)


def _entry(memory: Any, arm: int) -> float:
    try:
        return float(memory[arm])
    except (LookupError, TypeError, ValueError, OverflowError):
        return np.nan
