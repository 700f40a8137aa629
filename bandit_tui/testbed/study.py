"""Reads a swept experiment as a parameter study: a score against the swept value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bandit_tui.notation.values import fraction
from bandit_tui.testbed.experiment import HIGHEST_SEED, Experiment
from bandit_tui.testbed.result import LISTED, AgentResult, Identity, Result, Swept

NEAR_BEST = 0.95
"""A setting is near the best if it keeps this share of the best's gain over random play."""
MOST_AS_CURVES = 8


def suits_study(experiment: Experiment, identities: Sequence[Identity]) -> bool:
    """Whether it is better seen as a study than as learning curves."""
    if experiment.charts:
        return experiment.charts[0] == "study"
    tried: dict[tuple[int, str], set[float | str]] = {}
    for identity in identities:
        for swept in identity.swept:
            if swept.of_environment and swept.name != LISTED:
                return True
            if isinstance(swept.value, float):  # A formula has no place on an axis.
                tried.setdefault((identity.family, swept.name), set()).add(swept.value)
    longest = max(map(len, tried.values()), default=0)
    return longest > (1 if len(identities) > MOST_AS_CURVES * len(experiment.environments) else 3)


@dataclass(frozen=True)
class Sweep:
    """One curve of a study."""

    label: str
    family: int
    parameter: Swept | None
    """What runs along the axis. An agent with nothing swept is a single point."""
    values: list[float]
    points: list[AgentResult]

    def scores(self, measure: str) -> list[float]:
        return [point.summary[measure].mean for point in self.points]

    def best(self, measure: str) -> int:
        return int(np.argmax([_merit(point, measure) for point in self.points]))

    def merit(self, measure: str) -> float:
        """What ranks the curves: their best point, or their mean where nobody picks the point."""
        merits = [_merit(point, measure) for point in self.points]
        unpicked = self.parameter and self.parameter.of_environment
        return float(np.mean(merits) if unpicked else max(merits))

    def near_best(self, measure: str) -> range:
        """The unbroken run of settings around the best that stay near it."""
        first = last = best = self.best(measure)
        leader = self.points[best]
        gain = leader.summary[measure].mean
        if measure != "optimal_action":
            measure = "total_regret"
            gain = (leader.outcome.chance_regret or 0) - leader.summary[measure].mean
        enough = _merit(leader, measure) - (1 - NEAR_BEST) * abs(gain)
        while first > 0 and _merit(self.points[first - 1], measure) >= enough:
            first -= 1
        while last + 1 < len(self.points) and _merit(self.points[last + 1], measure) >= enough:
            last += 1
        return range(first, last + 1)

    def setting(self, point: int) -> str:
        return f"{self.parameter.symbol}={fraction(self.values[point])}" if self.parameter else ""


def _merit(entry: AgentResult, measure: str) -> float:
    return entry.summary[measure].mean * (-1 if measure == "total_regret" else 1)


def sweeps(result: Result) -> list[Sweep]:
    """The axis is the first swept number: the environment's, if it has one, else each agent's."""
    groups: dict[tuple[int, str, tuple[Swept, ...]], dict[float, AgentResult]] = {}
    for entry in (entry for entry in result.results if entry.summary):
        axis = _axis(entry)
        others = tuple(item for item in entry.identity.swept if item is not axis)
        points = groups.setdefault((entry.identity.family, axis.name if axis else "", others), {})
        points[float(axis.value) if axis else 0.0] = entry
    found = []
    for (family, _, others), points in groups.items():
        values = sorted(points)
        entries = [points[value] for value in values]
        label = " ".join([entries[0].identity.family_label, *map(str, others)])
        found.append(Sweep(label, family, _axis(entries[0]), values, entries))
    return found


def _axis(entry: AgentResult) -> Swept | None:
    return next((item for item in entry.identity.swept if isinstance(item.value, float)), None)


def best_of_each(result: Result, measure: str, environment: str) -> Experiment:
    """Each family's best setting in one environment, on a seed that had no part in picking it."""
    families: dict[int, list[AgentResult]] = {}
    for entry in result.results:
        if entry.environment == environment:
            families.setdefault(entry.identity.family, []).append(entry)
    merit = partial(_merit, measure=measure)
    return replace(
        result.experiment.on([environment]),
        vary=(),
        agents=tuple(max(results, key=merit).agent for results in families.values()),
        seed=(result.experiment.seed + 1) % HIGHEST_SEED,
        title="The best of each family",
        note="On a fresh seed, so that picking the winners does not flatter them.",
        charts=(),
    )
