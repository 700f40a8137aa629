"""An experiment checked and expanded: every agent setting, on every problem."""

import functools
import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.agents.catalog import parse_agent
from bandit_tui.core.draws import steps_per_chunk
from bandit_tui.core.task import Task
from bandit_tui.environments.base import Environment
from bandit_tui.environments.catalog import build_environment, parse_environment
from bandit_tui.errors import InputError
from bandit_tui.loop.player import check_agent, numbers_kept
from bandit_tui.notation.spec import MOST_SETTINGS, Spec
from bandit_tui.notation.values import write
from bandit_tui.plugins.loading import Catalog
from bandit_tui.testbed.experiment import Experiment
from bandit_tui.testbed.measures import MEASURED
from bandit_tui.testbed.result import Identity, Swept
from bandit_tui.testbed.timeline import Timeline

MOST_RESULT_GIGABYTES = 4
MOST_SLICE_BYTES, MOST_RUN_BYTES = 400e6, 2e9
LONG_BLOCK = 2e8
"""Runs × steps × arms from which a problem has two blocks at least, for two cores."""

Setting: TypeAlias = tuple[int, Spec[Agent], tuple[Swept, ...]]
"""An agent's place in the experiment, one setting of it, and what is swept in that."""


def evenly(whole: range, most: int) -> list[range]:
    """Cut into the fewest pieces of nearly equal length, none longer than `most`."""
    size = math.ceil(len(whole) / math.ceil(len(whole) / most))
    return [whole[first : first + size] for first in range(0, len(whole), size)]


@dataclass(frozen=True, eq=False)
class Problem:
    """One setting of the environment, and how its runs and steps are cut up.

    The cuts depend on the problem alone, so that no result depends on agents, cores or pace.
    """

    spec: Spec[Environment]
    environment: Environment
    task: Task
    runs: int
    timeline: Timeline
    seed: int
    score_from: int
    measured: tuple[str, ...]
    """The optional curves that are recorded."""

    @functools.cached_property
    def blocks(self) -> list[range]:
        # Wide enough to hide NumPy's cost a call, and small enough to stay in the cache.
        task = self.task
        cells = task.arms * max(task.contexts, task.features)
        widest = min(max(40_960 // cells, 1024), (1 << 20) // cells, self.environment.most_runs)
        if self.runs * task.steps * task.arms >= LONG_BLOCK and self.runs * task.arms >= 10_000:
            widest = min(widest, math.ceil(self.runs / 2))
        return evenly(range(self.runs), widest)

    @property
    def chunk(self) -> int:
        """The steps that are played between two tallies."""
        runs = len(self.blocks[0])
        return steps_per_chunk(max(runs, runs * self.task.arms * self.task.contexts // 32))

    def lai_robbins(self) -> float | None:
        """The C of the C·ln t that a good agent's regret approaches on fixed Bernoulli arms."""
        chances = self.environment.fixed_chances()
        if chances is None or self.task.bounds is None or chances.max() == 1:
            return None
        best = chances.max()
        worse = chances[chances < best - 1e-6]
        divergence = (1 - worse) * np.log((1 - worse) / (1 - best))
        divergence += worse * np.log(np.where(worse > 0, worse / best, 1))
        loss, win = self.task.bounds
        return float((win - loss) * np.sum((best - worse) / divergence)) or None


@dataclass(frozen=True)
class Entry:
    """One curve to compute."""

    agent: Spec[Agent]
    problem: Problem
    identity: Identity
    key: Hashable
    """Equal for entries that must give the same numbers, in this experiment or another."""

    @functools.cached_property
    def bytes_per_run(self) -> int:
        return 8 * (numbers_kept(self.agent, self.problem.task) + self.problem.chunk)

    @property
    def most_runs(self) -> int:
        """In one slice of a block. A plain agent has a few, so that every core has one."""
        kind, runs = self.agent.kind, len(self.problem.blocks[0])
        most = min(kind.most_runs, max(10, runs // 4) if getattr(kind, "plain", False) else runs)
        return max(1, min(most, int(MOST_SLICE_BYTES / self.bytes_per_run)))


class Plan:
    def __init__(self, experiment: Experiment, catalog: Catalog | None = None) -> None:
        if not experiment.agents:
            raise InputError("There are no agents to run. Name one, such as ucb(c=2).")
        self.catalog = catalog = catalog or Catalog()
        self.timeline = Timeline(experiment.steps)
        self.environment = parse_environment(experiment.environment, catalog.environments)
        self.families = [parse_agent(text, catalog) for text in experiment.agents]
        self.experiment = replace(
            experiment, environment=str(self.environment), agents=tuple(map(str, self.families))
        )
        worlds = list(_expand(self.environment, of_environment=True))
        agents: list[Setting] = []
        for number, family in enumerate(self.families):
            agents += [(number, *setting) for setting in _expand(family, of_environment=False)]
            self._check_size(len(agents) * len(worlds))

        self.problems: list[Problem] = []
        self.entries: list[Entry] = []
        for world, swept in worlds:
            self._add(world, swept, agents)

    def _add(
        self, world: Spec[Environment], swept: tuple[Swept, ...], agents: list[Setting]
    ) -> None:
        experiment, environment = self.experiment, build_environment(world)
        task = environment.task(experiment.steps)
        for name, value in world.given:
            world.kind.parameters[name].check_run(value, task.steps, task.arms)
        measured = tuple(name for name in MEASURED if name in experiment.charts)
        scoring = experiment.seed, experiment.score_from, measured
        problem = Problem(world, environment, task, experiment.runs, self.timeline, *scoring)
        self.problems.append(problem)
        facts = problem.lai_robbins(), environment.provenance(), environment.fingerprint()
        sizes = experiment.runs, experiment.steps, *scoring
        text, shared = str(world), (_meaning(world), environment.fingerprint(), sizes)
        families = [family.without(*family.swept()).label for family in self.families]
        for family, agent, own in agents:
            check_agent(agent, task)
            names = str(agent), text, agent.label, family, families[family], swept + own
            told = agent.kind.assumes(agent.values, task), tuple(environment.remarks(task.steps))
            entry = Entry(
                agent, problem, Identity(*names, *facts, *told), (_meaning(agent), shared)
            )
            if entry.bytes_per_run > MOST_RUN_BYTES:
                raise InputError(
                    f"{agent.label} would need over {MOST_RUN_BYTES / 1e9:g} GB for a single run. "
                    "Lower its delay, batch or window."
                )
            self.entries.append(entry)

    def _check_size(self, settings: int) -> None:
        if settings > MOST_SETTINGS:
            raise InputError(
                f"That is over the limit of {MOST_SETTINGS:,} settings. Shorten a list."
            )
        gigabytes = settings * (4 * self.experiment.runs + 20 * len(self.timeline.ends)) * 8e-9
        if gigabytes > MOST_RESULT_GIGABYTES:
            raise InputError(
                f"The results would take over {MOST_RESULT_GIGABYTES} GB. Use fewer settings or "
                "runs."
            )


def _meaning(spec: Spec[Any]) -> tuple[object, ...]:
    return spec.kind, tuple(spec.values.values())


def _expand(spec: Spec[Any], of_environment: bool) -> Iterator[tuple[Spec[Any], tuple[Swept, ...]]]:
    """Each setting, with the values that tell it from the others."""
    settings, names = spec.settings(), spec.swept()
    swept: list[list[Swept]] = [[] for _ in settings]
    for name in names:
        symbol = spec.kind.parameters[name].symbol or name
        values = [setting.values[name] for setting in settings]
        columns: dict[str, list[Any]] = {"": values}
        if isinstance(values[0], tuple):  # Of a list of true values, only some arms sweep.
            table = np.array(values)
            places = np.argwhere(table.min(0) != table.max(0))
            columns = {str((at + 1).tolist()): table[:, *at].tolist() for at in places}
        for place, column in columns.items():
            for found, value in zip(swept, column, strict=True):
                plain = float(value) if isinstance(value, float) else write(value)
                found.append(Swept(name + place, symbol + place, plain, of_environment))
    return zip(settings, map(tuple, swept), strict=True)
