"""The exercises: for each, the histories that it is tried on, and its rival in the race."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bandit_tui.errors import unknown
from bandit_tui.learn.code import mistakes
from bandit_tui.learn.code.case import Case
from bandit_tui.learn.code.rules import Rule
from bandit_tui.notation.syntax import normal_name


@dataclass(frozen=True)
class Exercise:
    right: Sequence[Rule]
    """Any of them will do."""
    mistakes: Collection[tuple[str, Rule]]
    cases: Sequence[Case]
    """The simplest first. One that sets a parameter which the agent lacks is left out."""
    rival: str
    needs: Mapping[str, float] = field(default_factory=dict)
    """The parameters that must be declared, with their values in the race."""
    environment: str = "gaussian"
    marks: Sequence[str] = ()
    """Parameters that show an agent to be written for this form of the exercise."""
    unless: Sequence[str] = ()
    """Parameters that rule this form out."""
    steady: Case | None = None
    """A history over whose last STEADY_STEPS the chances hold still."""


STEADY_STEPS = 200
ONE_ARM = (0, 1), (0, -2), (0, 2)
MIXED = (0, 1), (1, 3), (2, -1), (1, 0.5), (0, -2), (1, 2.5), (2, 4)
LONG = tuple((t % 3 if t < 3 else t * t % 7 % 3, t * 37 % 11 / 2 - 2) for t in range(120))
SECOND_BEST = (0, 1), (1, 2), (2, -1), (3, 0.5)
TIED = (0, -1), (1, 2), (2, 2), (3, 0)
NEGATIVE = (0, -3), (1, -2), (2, -1), (3, -4)


def _values(**settings: float) -> list[Case]:
    histories = ONE_ARM, MIXED, LONG, SECOND_BEST, NEGATIVE, TIED
    cases = [Case(max(arm for arm, _ in pulls) + 1, pulls, settings) for pulls in histories]
    return [replace(cases[0], arms=2), *cases[1:]]


def _close_calls(c: float, rewards: Sequence[float]) -> Iterator[Case]:
    """Arm 0 has paid once and arm 1 often, and their bounds come ever nearer to a tie."""
    t, n = len(rewards) + 2, len(rewards)
    tie = sum(rewards) / n + c * math.sqrt(math.log(t)) * (n**-0.5 - 1)
    for gap in (2, 1, 0.6, 0.4, 0.25, 0.15, 0.08, 0.04, 0.01):
        for reward in (round(tie + gap, 2), round(tie - gap, 2)):
            yield Case(2, ((0, reward), *((1, paid) for paid in rewards)), {"c": c})


# Each begins with the arms in turn, which a right answer may count on.
_UCB = [
    Case(3, settings={"c": 2}, any_order=True),
    Case(2, ((0, 1), (1, 0), (0, -2), (0, 2)), {"c": 2}),
    *_values(c=2)[1:],
    Case(3, ((0, 9),), {"c": 2}, any_order=True),
    Case(3, ((0, 9), (1, 8)), {"c": 2}),
    *_close_calls(2, (1, 2)),
    *_close_calls(0.5, (2, 0, 1, 1)),
    *_close_calls(3, (1, 0, 2, 1, 1, 1)),
]
# Each first reward is 0, so that it does not matter what the baseline is before there is any.
_GRADIENT = [
    Case(3, settings={"alpha": 0.5}),
    Case(3, ((0, 0), (1, 4)), {"alpha": 0.5}),
    Case(3, ((0, 0), (1, 6), (2, 6), (0, 1)), {"alpha": 0.4}),
    Case(3, ((2, 0), (0, -4), (0, -2), (1, -5)), {"alpha": 1}),
    Case(3, ((0, 2), (1, 3)), {"alpha": 0.5, "baseline": False}),
    Case(3, ((0, 0), (2, -8000)), {"alpha": 1}, trap=mistakes.OVERFLOW),
]
_NORMAL = [
    Case(3, ((0, 1.5), (1, -1))),
    Case(2, ((0, 1), (1, 0), (0, 0.5), (1, 0.5), (0, 1.5), (1, -0.5), (0, 0), (1, 1))),
    Case(2, ((0, 3), (1, 2), (1, 2), (1, 2), (1, 2))),
    Case(2, ((0, 4), (1, -2)), {"noise": 3}),
    Case(2, ((0, 2),), {"prior_sd": 4}),
    Case(2, ((0, 1), (0, 1)), {"prior_mean": 2}),
]
_BETA = [
    Case(3, ((0, 1), (1, 0)), wins=True),
    Case(2, ((0, 1), (0, 1), (0, 1), (0, 1)), wins=True),
    Case(2, ((0, 1), (1, 0), (0, 0), (1, 1), (1, 0), (1, 0), (1, 0)), wins=True),
    Case(2, ((0, 1), (0, 0), (0, 0)), {"prior_wins": 8}, wins=True),
    Case(2, ((0, 1), (0, 0), (0, 0)), {"prior_losses": 8}, wins=True),
]
_TWO_ALIKE = Case(3, ((1, 0), (2, 0)) + ((0, -20),) * (1 + STEADY_STEPS))

EXERCISES = {
    "sample_average": [
        Exercise(
            [mistakes.AVERAGES],
            mistakes.OF_AVERAGES.items(),
            [*_values(), Case(3, ONE_ARM, {"initial": 5})],
            "greedy",
        )
    ],
    "epsilon_greedy": [
        Exercise(
            [mistakes.AVERAGES],
            mistakes.OF_EPSILON.items(),
            [
                *_values(),
                Case(4),
                *(Case(4, SECOND_BEST, {"epsilon": epsilon}) for epsilon in (0.8, 0.2)),
                Case(6, SECOND_BEST, {"epsilon": 1}),
            ],
            "epsilon_greedy",
            {"epsilon": 0.1},
            steady=Case(5, SECOND_BEST + ((1, 2),) * STEADY_STEPS, {"epsilon": 0.2}),
        )
    ],
    "constant_step": [
        Exercise(
            [mistakes.CONSTANT],
            mistakes.OF_CONSTANT.items(),
            [
                *_values(alpha=0.1),
                Case(3, MIXED, {"alpha": 0.25}),
                Case(3, ONE_ARM, {"alpha": 0.1, "initial": 5}),
                Case(4, SECOND_BEST, {"alpha": 0.1, "epsilon": 0.8}),
            ],
            "epsilon_greedy",
            {"alpha": 0.1},
            "gaussian(drift=0.1)",
        )
    ],
    "ucb": [Exercise([mistakes.UCB], mistakes.OF_UCB.items(), _UCB, "ucb", {"c": 2})],
    "gradient": [
        Exercise(
            mistakes.GRADIENT,
            mistakes.OF_GRADIENT,
            _GRADIENT,
            "gradient",
            {"alpha": 0.2},
            steady=Case(3, ((0, 0),) * STEADY_STEPS, {"alpha": 0.5}),
        )
    ],
    "thompson": [
        Exercise(
            [mistakes.NORMAL],
            mistakes.OF_NORMAL.items(),
            _NORMAL,
            "thompson",
            marks=("prior_mean", "prior_sd", "noise"),
            steady=_TWO_ALIKE,
        ),
        Exercise(
            [mistakes.BETA],
            mistakes.OF_BETA.items(),
            _BETA,
            "thompson",
            environment="bernoulli",
            marks=("prior_wins", "prior_losses"),
            steady=Case(3, ((0, 0),) * 2 * STEADY_STEPS, wins=True),
        ),
        Exercise(
            [mistakes.FLAT],
            mistakes.OF_FLAT.items(),
            _NORMAL[1:4],
            "thompson",
            environment="gaussian(means=[1, 0.5, 0, -0.5, -1])",
            marks=("noise",),
            unless=("prior_mean", "prior_sd"),
            steady=_TWO_ALIKE,
        ),
    ],
}
"""Each in all its forms."""


def exercise_named(name: str) -> str:
    if normal_name(name) not in EXERCISES:
        raise unknown("exercise", name, EXERCISES)
    return normal_name(name)
