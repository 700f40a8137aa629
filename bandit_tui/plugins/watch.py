"""Watches what plug-ins keep outside `self`, and rehearses to see whether it leaks between runs."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.core.draws import Draws, Stream
from bandit_tui.core.task import Task
from bandit_tui.environments.base import Environment
from bandit_tui.errors import PluginError
from bandit_tui.loop.bandit import Bandit
from bandit_tui.loop.play import play, unrecorded
from bandit_tui.loop.player import Player
from bandit_tui.notation.spec import Spec
from bandit_tui.plugins.apart import owner_of
from bandit_tui.plugins.imprint import Imprint
from bandit_tui.plugins.origin import origins, playing
from bandit_tui.plugins.outside import Variable, outside
from bandit_tui.plugins.seeding import generators_in, seed_generators

REHEARSAL_STEPS, REHEARSAL_RUNS = 1000, 2

Change: TypeAlias = tuple[Variable, Imprint | None]
"""A variable, and what it was at first."""

_as_written: weakref.WeakKeyDictionary[type, dict[object, Imprint]] = weakref.WeakKeyDictionary()
"""What was outside each class before it first played."""


def _written(kind: type, key: type) -> dict[object, Imprint]:
    if key not in _as_written:
        _as_written[key] = {at: Imprint(found.value) for at, found in outside(kind).items()}
    return _as_written[key]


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
        # A file is loaded once. The caller's class may be changed between one catalog and the next.
        self._as_written = {
            stand_in: _written(kind, kind if owner_of([stand_in]) else stand_in)
            for stand_in, kind in self._kinds.items()
        }
        self._find_generators()
        self._seed(draws)

    def can_copy(self, *parts: object) -> bool:
        """Whether these agents and environments could carry on from a copy of their arrays."""
        inventories = [vars(part)["inventory"] for part in parts if "inventory" in vars(part)]
        unchanged = not self._generators and not self._suspects()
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
        self._reset(changed)
        if np.array_equal(self._rehearse(False), self._rehearse(together)):
            for variable, _ in changed:  # It is a log or a cache, which its owner may want.
                variable.assign(variable.value)
        else:
            self._reset(changed)
            raise PluginError(
                f"{min(variable.name for variable, _ in changed)} is outside self, so one run "
                "learns from another. Create it in start, as an attribute of self."
            )

    def _suspects(self) -> dict[type, list[Change]]:
        """By stand-in: the variables that have changed."""
        found: dict[type, list[Change]] = {}
        for stand_in, kind in self._kinds.items():
            for at, variable in outside(kind).items():
                first = self._as_written[stand_in].get(at)
                if not first or Imprint(variable.value).content != first.content:
                    found.setdefault(stand_in, []).append((variable, first))
        return found

    def _reset(self, changed: list[Change]) -> None:
        copies: dict[object, object] = {}  # Two names for one list must remain so.
        for variable, first in changed:
            if first and first.content:
                same = id(variable.value), first.content
                variable.assign(copies.setdefault(same, first.restored()))
        self._find_generators()

    def _find_generators(self) -> None:
        found = (variable for kind in self._kinds.values() for variable in outside(kind).values())
        self._generators = generators_in(variable.value for variable in found)

    def _seed(self, draws: Draws) -> None:
        if self._generators:
            seed_generators(self._generators, draws.bits((Stream.OWN, 3), 0))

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
                if self._generators:
                    self._seed(Draws(t))
                play(bandit, players, [t])
        return np.array(pulls)


@contextmanager
def watched(
    spec: Spec[Agent], environment: Environment, task: Task, draws: Draws
) -> Iterator[None]:
    """Around the whole of a short play, such as a game."""
    with playing([spec.kind, type(environment)]):
        watch = Watch(spec, environment, task, draws)
        yield
        watch.check()
