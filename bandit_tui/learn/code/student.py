"""A student's agent, fed histories. All of this runs in a worker."""

import operator
import statistics
import time
from contextlib import suppress
from typing import Any

import numpy as np

from bandit_tui.core.arrays import Array
from bandit_tui.errors import printable
from bandit_tui.learn.code.case import USUAL, Case
from bandit_tui.plugins.origin import Origin
from bandit_tui.plugins.plain import PlainAgent
from bandit_tui.plugins.seeding import seed_globals, seed_own

SEED = 0
"""The same file always gets the same mark."""
SLOWEST_STEP, GRACE_SECONDS = 0.02, 1.0
"""An agent whose steps take longer is given up on, after so many seconds of them."""


class Student:
    def __init__(self, origin: Origin) -> None:
        self.kind, self._origin = origin.load(), origin
        self._bits = np.random.SFC64(SEED)
        self._rng = np.random.Generator(self._bits)
        self.doing: tuple[Case, int] | None = None
        """The case, and how many of its pulls have been fed, for when something is raised."""
        self._seconds: dict[str, list[float]] = {"choose": [], "learn": []}
        seed_globals(SEED)

    @property
    def pace(self) -> float:
        """The seconds that a step takes. Medians overlook an import, and a busy machine."""
        return sum(statistics.median(each) for each in self._seconds.values() if len(each) > 2)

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

    def choices_along(self, case: Case, last: int) -> Array:
        """How often one agent chooses each arm, at the last so many steps of a history."""
        agent = self._started(case)
        arms = [self._feed(agent, case, t) for t in range(1, case.t)]
        return np.bincount(arms[-last:], minlength=case.arms).astype(float)

    def _started(self, case: Case) -> PlainAgent:
        self.doing = case, 0
        given = {**USUAL, **case.settings}
        values = {name: given.get(name, p.default) for name, p in self.kind.parameters.items()}
        values = {name: float(v) if type(v) is int else v for name, v in values.items()}
        agent: PlainAgent = self._origin.call(self.kind, values)
        agent.arms, agent.task, agent.rng = case.arms, case.task, self._rng
        self._origin.call(agent.start)
        seed_globals(int(self._bits.random_raw()))  # Its `start` may have seeded them alike.
        seed_own(agent, self._bits, self._rng)
        return agent

    def _feed(self, agent: PlainAgent, case: Case, t: int) -> int:
        """Gives the arm that it would have pulled. Its `learn` may count on `choose` having run."""
        chosen = self._ask(agent, t)
        self.doing, (arm, reward) = (case, t), case.pulls[t - 1]
        self._timed("learn", agent, t, arm, float(reward))
        return chosen

    def _ask(self, agent: PlainAgent, t: int) -> int:
        arm = self._timed("choose", agent, t)
        with suppress(TypeError):
            if 0 <= (number := operator.index(arm)) < agent.arms:
                return number
        rule = f"must return an arm from 0 to {agent.arms - 1}, not {printable(repr(arm))}"
        raise self._origin.broken("choose", rule)

    def _timed(self, method: str, agent: PlainAgent, *arguments: object) -> Any:
        began, seconds = time.perf_counter(), self._seconds[method]
        answer = self._origin.call(getattr(agent, method), *arguments)
        seconds.append(time.perf_counter() - began)
        if seconds[-1] > SLOWEST_STEP and sum(seconds) > GRACE_SECONDS and self.pace > SLOWEST_STEP:
            rule = f"is too slow to check: a step takes {self.pace:.2g} s, and there are thousands"
            raise self._origin.broken(method, rule) from TimeoutError()
        return answer


def _entry(memory: Any, arm: int) -> float:
    try:
        return float(memory[arm])
    except (LookupError, TypeError, ValueError, OverflowError):
        return np.nan
