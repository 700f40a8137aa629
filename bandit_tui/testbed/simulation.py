"""Runs a plan in short rounds, between which it can be watched, paused, saved or dropped."""

import math
import time
from collections.abc import Hashable, Iterator, Mapping

import numpy as np

from bandit_tui.agents.memory import Memory
from bandit_tui.core.arrays import stepping
from bandit_tui.testbed import schedule
from bandit_tui.testbed.crew import Crew
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Failure, Outcome, Result
from bandit_tui.testbed.schedule import Lane
from bandit_tui.testbed.tally import Tally
from bandit_tui.testbed.unit import Report, TeamReport, Unit

QUICKEST_PULL_SECONDS = 8e-9


class Simulation:
    def __init__(
        self,
        plan: Plan,
        crew: Crew,
        known: Mapping[Hashable, Outcome] | None = None,
        saved: Memory | None = None,
    ) -> None:
        """`known` outcomes are not computed again. `saved` is an earlier `state`."""
        self.plan, self._crew = plan, crew
        known, saved = known or {}, saved or {}
        self.outcomes = {
            entry.key: known[entry.key] for entry in plan.entries if entry.key in known
        }
        """The complete ones."""
        entries = {entry.key: entry for entry in plan.entries if entry.key not in self.outcomes}
        self._tallies = {key: Tally(plan.experiment, plan.timeline) for key in entries}
        self._errors: dict[Hashable, str] = {}
        self._hands = int(saved.get("hands", crew.size))
        with stepping():
            self._waves = schedule.waves(list(entries.values()), self._hands)
        self._wave, self._step = int(saved.get("wave", 0)), int(saved.get("step", 0))
        self._widths = [sum(lane.pulls_per_step for lane in wave) for wave in self._waves]
        self._seconds_per_pull = (
            QUICKEST_PULL_SECONDS * max(p.task.arms for p in plan.problems) / 10
        )
        if saved:
            self._resume(saved)

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        if self._wave == len(self._waves):
            return 1.0
        part = self._widths[self._wave] * self._step / self.plan.experiment.steps
        return (sum(self._widths[: self._wave]) + part) / sum(self._widths)

    def rounds(self, seconds: float = 0.25) -> Iterator[None]:
        """Works for about so long at a time, until all is done."""
        steps = self.plan.experiment.steps
        allowed = min(seconds, 0.003)  # The first round finds out how fast the agents are.
        while self._wave < len(self._waves):
            wave, width = self._waves[self._wave], self._widths[self._wave]
            lanes = [lane for lane in wave if lane.entries[0].key not in self._errors]
            left = (1 - self.progress) * sum(self._widths) * steps * self._seconds_per_pull
            hands = self._crew.hands(left) if len(lanes) > 1 else 1
            piece = max(lane.problem.piece for lane in wave)
            pieces = math.ceil(allowed * hands / (self._seconds_per_pull * width * piece))
            span = range(self._step + 1, min(self._step + pieces * piece, steps) + 1)
            began = time.perf_counter()
            if lanes:
                self._play(lanes, span, hands)
            spent = (time.perf_counter() - began) * min(hands, len(wave))
            self._seconds_per_pull = spent / (width * len(span))
            # Short rounds let helpers join as soon as they are up.
            allowed = (
                seconds if hands == self._crew.size else min(seconds, max(0.03, 1.2 * allowed))
            )
            self._step = span[-1]
            if self._step == steps:
                wave.clear()
                self._wave, self._step = self._wave + 1, 0
            yield

    def finish(self) -> Result:
        for _ in self.rounds():
            pass
        return self.result()

    def result(self) -> Result:
        """As they stand."""
        for key, tally in self._tallies.items():
            if key not in self.outcomes and tally.complete:
                self.outcomes[key] = tally.outcome()
        outcomes, failures = [], []
        for entry in self.plan.entries:
            if entry.key in self._errors:
                failures.append(Failure(entry.identity, self._errors[entry.key]))
            else:
                outcome = self.outcomes.get(entry.key) or self._tallies[entry.key].outcome()
                outcomes.append((entry.identity, outcome))
        return Result.of(self.plan.experiment, outcomes, failures)

    def state(self) -> Memory:
        """Everything that a later simulation of the same plan needs to carry on from here."""
        state: Memory = {"hands": self._hands, "wave": self._wave, "step": self._step}
        for number, (key, tally) in enumerate(self._tallies.items()):
            state |= _under(
                f"tally {number} ", tally.state() | {"error": self._errors.get(key, "")}
            )
        for number, lane in enumerate(self._lanes()):
            state |= _under(f"lane {number} ", lane.state) | _under(f"world {number} ", lane.world)
        return state

    def _resume(self, saved: Memory) -> None:
        for number, (key, tally) in enumerate(self._tallies.items()):
            for name, array in tally.state().items():
                array[:] = saved[f"tally {number} {name}"]
            if error := saved[f"tally {number} error"]:
                self._errors[key] = error
        for number, lane in enumerate(self._lanes()):
            lane.state = _from_under(f"lane {number} ", saved)
            lane.world = _from_under(f"world {number} ", saved)

    def _lanes(self) -> list[Lane]:
        return self._waves[self._wave] if self._wave < len(self._waves) else []

    def _play(self, lanes: list[Lane], span: range, hands: int) -> None:
        shares = schedule.shares(lanes, hands)
        reports = self._crew.run([[self._unit(block, span) for block in share] for share in shares])
        heard = {
            lane: (report, team)
            for share, share_reports in zip(shares, reports, strict=True)
            for block, report in zip(share, share_reports, strict=True)
            for lane, team in zip(block, report.teams, strict=True)
        }
        for lane in lanes:
            self._merge(lane, span, *heard[lane])

    def _unit(self, lanes: list[Lane], span: range) -> Unit:
        first, experiment = lanes[0], self.plan.experiment
        teams = [([entry.agent for entry in lane.entries], lane.state) for lane in lanes]
        seed, score_from = experiment.seed, experiment.score_from
        return Unit(first.problem, seed, first.block, span, score_from, first.world, teams)

    def _merge(self, lane: Lane, span: range, report: Report, team: TeamReport) -> None:
        if team.error:
            self._errors.setdefault(lane.entries[0].key, team.error)
            return
        lane.state, lane.world, lane.seconds = team.state, report.world, team.seconds
        first, runs = self.plan.timeline.points_by(span.start - 1), lane.runs
        totals = np.split(team.state["/totals"], len(lane.entries), axis=-1)
        for setting, entry in enumerate(lane.entries):
            tally = self._tallies[entry.key]
            tally.add_points(first, len(runs), team.points[..., setting], report.best)
            if span[-1] == self.plan.experiment.steps:
                tally.add_totals(runs, totals[setting], report.world["chance_regret"])


def _under(prefix: str, memory: Memory) -> Memory:
    return {prefix + name: value for name, value in memory.items()}


def _from_under(prefix: str, memory: Memory) -> Memory:
    return {name[len(prefix) :]: value for name, value in memory.items() if name.startswith(prefix)}
