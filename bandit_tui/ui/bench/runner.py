"""Runs a simulation in the background, and reports how far it has got."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from bandit_tui.errors import InputError
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Outcome, Result
from bandit_tui.testbed.simulation import Simulation
from bandit_tui.ui.background import Background, Job
from bandit_tui.ui.page import Page

ROUND_SECONDS = 0.1
FIRST_REPORT_SECONDS = 0.15
"""A quick edit replaces its curve at a stroke, with no flicker of half a curve before it."""
REPORT_SECONDS = 0.25


@dataclass(frozen=True)
class Progress:
    result: Result
    share: float = 1.0
    seconds_left: float = 0.0


class Runner:
    def __init__(self, page: Page, report: Callable[[Progress], None]) -> None:
        self._page, self._report = page, report
        self._background, self._go = Background(page), threading.Event()

    @property
    def busy(self) -> bool:
        return self._background.busy

    def start(self, plan: Plan) -> None:
        self.stop()
        lab, go = self._page.lab, threading.Event()
        known, self._go = lab.outcomes.known(plan), go
        go.set()

        def work(job: Job) -> tuple[Progress, dict[Hashable, Outcome]]:
            simulation = Simulation(plan, lab.opening.crew, known)
            began = time.monotonic()
            due = began + FIRST_REPORT_SECONDS
            for _ in simulation.rounds(ROUND_SECONDS):
                now, share = time.monotonic(), simulation.progress
                if now >= due and share < 1:
                    progress = Progress(simulation.result(), share, (now - began) * (1 / share - 1))
                    job.send(self._report, progress)
                    due = now + max(REPORT_SECONDS, 20 * (time.monotonic() - now))
                go.wait()
                began += time.monotonic() - now
                if job.stale:
                    break
            return Progress(simulation.result()), simulation.outcomes

        def finished(done: tuple[Progress, dict[Hashable, Outcome]]) -> None:
            lab.outcomes.add(done[1])
            self._report(done[0])

        def refused(error: InputError) -> None:
            lab.tell(str(error), error=True)

        self._background.run(work, finished, refused)

    def pause(self, paused: bool) -> None:
        if paused:
            self._go.clear()
        else:
            self._go.set()

    def stop(self) -> None:
        self._background.abandon()
        self._go.set()
