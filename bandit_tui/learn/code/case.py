"""A history that an agent is fed, and how it is put into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bandit_tui.core.task import Task
from bandit_tui.core.wording import listed

USUAL = {
    "epsilon": 0.0, "initial": 0.0, "baseline": True, "prior_wins": 1.0, "prior_losses": 1.0,
    "prior_mean": 0.0, "prior_sd": 1.0, "noise": 1.0,
}  # fmt: skip
"""What stands for a parameter that a case does not set, or that an agent does not declare."""
SYMBOLS = {"epsilon": "ε", "alpha": "α", "initial": "Q₁"}
MOST_TOLD = 8
STEPS = 1000


def number(value: float) -> str:
    return f"{round(value, 4) + 0.0:g}".replace("-", "−")


@dataclass(frozen=True)
class Case:
    arms: int
    pulls: tuple[tuple[int, float], ...] = ()
    """Each an arm from 0, and its reward."""
    settings: Mapping[str, float] = field(default_factory=dict)
    wins: bool = False
    """Rewards are 0 or 1."""
    any_order: bool = False
    """Tied arms may be taken in any order."""
    trap: str = ""
    """The mistake that it is there to catch, if that shows in many ways."""

    def __getitem__(self, name: str) -> Any:
        return {**USUAL, **self.settings}[name]

    @property
    def t(self) -> int:
        """The step that comes next."""
        return len(self.pulls) + 1

    @property
    def task(self) -> Task:
        if self.wins:
            return Task(self.arms, STEPS, 0.5, 12**-0.5, 6**-0.5, (0, 1), two_valued=True)
        prior = self["prior_mean"], self["prior_sd"]
        return Task(self.arms, STEPS, *prior, self["noise"], prior=prior)

    def told(self, arm: int | None = None) -> str:
        """Such as: With ε = 0.2, after rewards 1 and −2. Given an arm, of its rewards alone."""
        pulls, own = self.pulls, [number(paid) for pulled, paid in self.pulls if pulled == arm]
        if not pulls:
            story = f"before any pull of {self.arms} arms"
        elif len(pulls) > MOST_TOLD:
            story = f"after {len(pulls)} pulls"
        elif own:
            story = f"after reward{'s' * (len(own) > 1)} {listed(own)}"
            story += f" from arm {arm}, in {len(pulls)} steps," * (len(own) < len(pulls))
        else:
            paid = [f"arm {arm} paid {number(reward)}" for arm, reward in pulls]
            story = f"after {listed(paid, MOST_TOLD)}"
        settings = [
            f"{SYMBOLS.get(name, name)} = {value if isinstance(value, bool) else number(value)}"
            for name, value in self.settings.items()
        ]
        return f"With {listed(settings)}, {story}" if settings else story.capitalize()
