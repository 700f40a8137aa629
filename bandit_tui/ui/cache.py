"""Outcomes that have been computed, so that an edit recomputes only what it changed."""

from collections.abc import Hashable, Mapping

from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Outcome

MOST_BYTES = 30e6


class OutcomeCache:
    def __init__(self) -> None:
        self._outcomes: dict[Hashable, Outcome] = {}

    def known(self, plan: Plan) -> dict[Hashable, Outcome]:
        return {e.key: self._outcomes[e.key] for e in plan.entries if e.key in self._outcomes}

    def add(self, outcomes: Mapping[Hashable, Outcome]) -> None:
        """Keeps all of these, and as many of the most recent others as fit."""
        older = {key: outcome for key, outcome in self._outcomes.items() if key not in outcomes}
        spare = MOST_BYTES
        kept = [item for item in reversed(older.items()) if (spare := spare - item[1].nbytes) > 0]
        self._outcomes = {**dict(reversed(kept)), **outcomes}
