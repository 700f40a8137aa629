"""Watches what plug-ins keep outside `self`, and rehearses to see whether it leaks between runs."""

import pickle
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.core.arrays import Arms, Array, stepping
from bandit_tui.core.draws import Draws, Stream
from bandit_tui.core.task import Task
from bandit_tui.environments.base import Environment
from bandit_tui.errors import PluginError
from bandit_tui.loop.bandit import Bandit
from bandit_tui.loop.play import play, unrecorded
from bandit_tui.loop.player import Player
from bandit_tui.notation.spec import Spec
from bandit_tui.plugins.hidden import GENERATORS
from bandit_tui.plugins.origin import globals_restored, origins, seed_generators
from bandit_tui.plugins.outside import Variable, outside

REHEARSAL_STEPS, REHEARSAL_RUNS = 1000, 2

_as_written: weakref.WeakKeyDictionary[type, dict[str, bytes | int]] = weakref.WeakKeyDictionary()
"""What was outside each class before it first played."""


class Watch:
    """Begins before the agent and the environment start. With built-in ones it does nothing."""

    def __init__(
        self, spec: Spec[Agent], environment: Environment, task: Task, draws: Draws
    ) -> None:
        self._spec, self._environment, self._task = spec, environment, task
        self._kinds = {
            kind: origin.load()
            for kind in (spec.kind, type(environment))
            for origin in origins([kind])
        }
        for kind in self._kinds.values():
            if kind not in _as_written:
                _as_written[kind] = {found.name: found.pickled() for found in outside(kind)}
        self._has_generators = self._seed(draws)

    def can_copy(self, *parts: object) -> bool:
        """Whether these agents and environments could carry on from a copy of their arrays."""
        inventories = [
            inventory for part in parts if (inventory := getattr(part, "inventory", None))
        ]
        unchanged = not self._has_generators and not self._suspects()
        return unchanged and all(inventory.copyable() for inventory in inventories)

    def check(self) -> None:
        """Refuses memory that one run passes to another. It disturbs any that is still in play."""
        if not (suspects := self._suspects()):
            return
        swapped = self._task.contexts > 1 and self._spec.values["cue"]
        together = any(
            getattr(k, "plain", False) or (swapped and k is self._spec.kind) for k in suspects
        )
        changed = [pair for pairs in suspects.values() for pair in pairs]
        try:
            for variable, first in changed:  # The first rehearsal finds all as it was written.
                if isinstance(first, bytes):
                    variable.assign(pickle.loads(first))
            same = np.array_equal(self._rehearse(False), self._rehearse(bool(together)))
        finally:
            for variable, _ in changed:
                variable.assign(variable.value)
        if not same:
            raise PluginError(
                f"{min(variable.name for variable, _ in changed)} is outside self, so one run "
                "learns from another. Create it in start, as an attribute of self."
            )

    def _suspects(self) -> dict[type, list[tuple[Variable, bytes | int | None]]]:
        """By stand-in: the variables that have changed, each with what it was."""
        found: dict[type, list[tuple[Variable, bytes | int | None]]] = {}
        for stand_in, kind in self._kinds.items():
            for variable in outside(kind):
                first = _as_written[kind].get(variable.name)
                if not isinstance(variable.value, GENERATORS) and variable.pickled() != first:
                    found.setdefault(stand_in, []).append((variable, first))
        return found

    def _seed(self, draws: Draws) -> bool:
        values = [found.value for kind in self._kinds.values() for found in outside(kind)]
        generators = [value for value in values if isinstance(value, GENERATORS)]
        if generators:
            seed_generators(generators, draws.bits((Stream.OWN, 3), 0))
        return bool(generators)

    def _rehearse(self, in_company: bool) -> Array:
        """The pulls of a tiny block, perhaps with another block played in between its steps."""
        task = replace(self._task, dtype=np.float64)
        pulls: list[Array] = []

        def record(t: int, arm: Arms, reward: Array) -> None:
            pulls.append(np.array([arm, reward]))

        blocks = []
        for seed, recorder in enumerate([record, unrecorded][: 1 + in_company]):
            draws = Draws(seed)
            self._seed(draws)
            bandit = Bandit(self._environment, task, draws, REHEARSAL_RUNS)
            blocks.append((bandit, [(Player([self._spec], task, draws, REHEARSAL_RUNS), recorder)]))
        for t in range(1, min(task.steps, REHEARSAL_STEPS) + 1):
            for bandit, players in blocks:
                if self._has_generators:
                    self._seed(Draws(t))
                play(bandit, players, [t])
        return np.array(pulls)


@contextmanager
def watched(
    spec: Spec[Agent], environment: Environment, task: Task, draws: Draws
) -> Iterator[None]:
    """Around the whole of a short play, such as a game."""
    with stepping(), globals_restored([spec.kind, type(environment)]):
        watch = Watch(spec, environment, task, draws)
        yield
        watch.check()
