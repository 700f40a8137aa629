"""What an experiment found."""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bandit_tui.core.arrays import Array
from bandit_tui.core.wording import listed
from bandit_tui.errors import printable
from bandit_tui.notation.values import pretty
from bandit_tui.plugins.loading import Catalog
from bandit_tui.testbed.experiment import MEASURES, Experiment
from bandit_tui.testbed.verdicts import Verdict, judge

LISTED = "environment"
"""The name under which several environments count as a sweep."""
SURE = 0.95


@dataclass(frozen=True)
class Swept:
    """The value that a swept parameter has in one setting."""

    name: str
    symbol: str
    value: float | str
    of_environment: bool

    def __str__(self) -> str:
        if self.name == LISTED:
            return printable(str(self.value))
        return f"{self.symbol}={self.value if isinstance(self.value, str) else pretty(self.value)}"


@dataclass(frozen=True)
class Identity:
    """Whose numbers they are."""

    agent: str
    environment: str
    label: str
    family: int
    """The place, among the experiment's agents, of the spec that it was expanded from."""
    family_label: str
    swept: tuple[Swept, ...] = ()
    lai_robbins: float | None = None
    data: str = ""
    """What the environment's file was understood to hold."""
    data_digest: str = ""
    assumes: str = ""
    """What the agent takes for granted here, such as its prior."""
    remarks: tuple[str, ...] = ()
    """What users should know of its set-up."""
    arm_names: tuple[str, ...] = ()
    """For the curves that have a row an arm."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """The numbers of one agent in one environment, complete or so far."""

    curves: dict[str, Array]
    totals: Array | None = None
    """Shaped (MEASURES, runs)."""
    chance_regret: float | None = None
    beats_chance: bool | None = None

    @property
    def nbytes(self) -> int:
        arrays = [*self.curves.values(), *([] if self.totals is None else [self.totals])]
        return sum(array.nbytes for array in arrays)

    def until(self, step: int) -> "Outcome":
        points = int(np.searchsorted(self.curves["step"], step, side="right"))
        return Outcome({name: curve[..., :points] for name, curve in self.curves.items()})

    @functools.cached_property
    def estimates(self) -> "list[Estimate]":
        return [] if self.totals is None else [Estimate.of(values) for values in self.totals]


@dataclass(frozen=True)
class Estimate:
    mean: float
    se: float | None = None

    @classmethod
    def of(cls, values: Array) -> Self:
        runs = len(values)
        error = float((values - values[0]).std(ddof=1)) / math.sqrt(runs) if runs > 1 else None
        return cls(float(values.mean()), error)


@dataclass(frozen=True)
class AgentResult:
    identity: Identity
    outcome: Outcome = field(repr=False)
    summary: dict[str, Estimate]
    """By measure. Provisional, and with no standard errors, until the outcome is complete."""
    against_leader: Verdict | None = None

    @property
    def agent(self) -> str:
        return self.identity.agent

    @property
    def environment(self) -> str:
        return self.identity.environment

    @property
    def label(self) -> str:
        """With what sets its environment apart, if that sweeps."""
        swept = [str(swept) for swept in self.identity.swept if swept.of_environment]
        return " · ".join([self.identity.label, *swept])

    @property
    def curves(self) -> dict[str, Array]:
        return self.outcome.curves

    @property
    def sure_from(self) -> int | None:
        """The step from which 95% of runs estimate the best arm rightly, to the end."""
        doubted = np.flatnonzero(self.curves["estimated_best"] < SURE)
        later = self.curves["step"][doubted[-1] + 1 if len(doubted) else 0 :]
        return int(later[0]) if len(later) else None

    @property
    def per_run(self) -> dict[str, Array]:
        totals = self.outcome.totals
        return {} if totals is None else dict(zip(MEASURES, totals, strict=True))


@dataclass(frozen=True)
class Failure:
    """A user's agent that broke a rule."""

    identity: Identity
    error: str


@dataclass(frozen=True, eq=False)
class Result:
    experiment: Experiment
    results: list[AgentResult]
    failures: list[Failure]
    catalog: Catalog | None = None
    """What it was run with. A chart of a plug-in's problem needs it."""

    @classmethod
    def of(
        cls,
        experiment: Experiment,
        outcomes: Sequence[tuple[Identity, Outcome]],
        failures: Sequence[Failure] = (),
        catalog: Catalog | None = None,
    ) -> Self:
        results = [AgentResult(who, what, _summary(what, experiment)) for who, what in outcomes]
        if experiment.runs > 1 and all(result.per_run for result in results):
            for rivals in _by_environment(results):
                verdicts = judge([results[at].per_run["total_regret"] for at in rivals])
                for at, verdict in zip(rivals, verdicts, strict=True):
                    results[at] = replace(results[at], against_leader=verdict)
        return cls(experiment, results, list(failures), catalog)

    @property
    def swept(self) -> bool:
        return any(result.identity.swept for result in self.results)

    @property
    def remarks(self) -> list[str]:
        return remarks([entry.identity for entry in self.results])

    def sections(self) -> list[Self]:
        """One for each environment that the experiment lists, as if it had been run alone."""
        listed = self.experiment.environments
        return [*map(self._section, listed)] if len(listed) > 1 else [self]

    def _section(self, text: str) -> Self:
        results = [
            replace(entry, identity=replace(entry.identity, swept=entry.identity.swept[1:]))
            for entry in self.results
            if entry.identity.swept[0].value == text
        ]
        failures = [failure for failure in self.failures if failure.identity.swept[0].value == text]
        return type(self)(self.experiment.on([text]), results, failures, self.catalog)

    def until(self, step: int) -> Self:
        """As it stood after this step."""
        if step >= self.experiment.steps:
            return self
        outcomes = [(result.identity, result.outcome.until(step)) for result in self.results]
        return self.of(self.experiment, outcomes, self.failures, self.catalog)

    def ranking(self) -> list[int]:
        """Places in `results`, environment by environment, from the least regret."""

        def regret(at: int) -> float:
            summary = self.results[at].summary
            return summary["total_regret"].mean if summary else math.inf

        return [at for rivals in _by_environment(self.results) for at in sorted(rivals, key=regret)]


def remarks(identities: Sequence[Identity]) -> list[str]:
    """Which priors are in use, and whatever else users should know, a sentence each."""
    assuming: dict[str, dict[str, None]] = {}
    for who in identities:
        if who.assumes:
            assuming.setdefault(who.assumes, {})[who.family_label] = None
    priors = [f"{listed(names, 3)}: {prior}." for prior, names in assuming.items()]
    return [*dict.fromkeys(remark for who in identities for remark in who.remarks), *priors[:3]]


def _by_environment(results: Sequence[AgentResult]) -> Iterator[list[int]]:
    """Two listed environments are ranked apart, even where they share a setting."""
    groups: dict[object, list[int]] = {}
    for at, result in enumerate(results):
        swept = (swept for swept in result.identity.swept if swept.of_environment)
        groups.setdefault((result.environment, *swept), []).append(at)
    return iter(groups.values())


def _summary(outcome: Outcome, experiment: Experiment) -> dict[str, Estimate]:
    if outcome.estimates:
        return dict(zip(MEASURES, outcome.estimates, strict=True))
    curves = outcome.curves
    ends = curves["step"]
    if not len(ends):
        return {}
    # Until the end, score the same share of the steps so far as will be scored of them all.
    unscored = (experiment.score_from - 1) * int(ends[-1]) // experiment.steps
    first = int(np.searchsorted(ends, unscored, side="right"))
    widths = np.diff(ends, prepend=0)[first:]
    reward, optimal = (curves[name][first:] @ widths for name in ("reward", "optimal_action"))
    regret = curves["regret"][-1] - (curves["regret"][first - 1] if first else 0)
    means = reward / widths.sum(), optimal / widths.sum(), regret
    return {measure: Estimate(float(mean)) for measure, mean in zip(MEASURES, means, strict=True)}
