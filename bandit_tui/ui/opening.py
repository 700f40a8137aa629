"""What the app opens on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from bandit_tui.agents.catalog import AGENTS, Catalog
from bandit_tui.testbed.crew import Crew, LocalCrew
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Result
from bandit_tui.testbed.study import suits_study

if TYPE_CHECKING:
    from bandit_tui.play.rules import Rules


@dataclass(frozen=True)
class Opening:
    page: str = ""
    """If empty, Compare or Study, whichever suits the plan or the result."""
    plan: Plan | None = None
    result: Result | None = None
    rules: "Rules | None" = None
    catalog: Catalog = field(default_factory=lambda: AGENTS)
    plugins: tuple[Path, ...] = ()
    crew: Crew = field(default_factory=LocalCrew)

    @property
    def mode(self) -> str:
        opened = self.plan or self.result
        return self.page or (mode_for(opened) if opened else "compare")


def mode_for(opened: Plan | Result) -> str:
    entries = opened.entries if isinstance(opened, Plan) else opened.results
    studied = suits_study(opened.experiment, [entry.identity for entry in entries])
    return "study" if studied else "compare"
