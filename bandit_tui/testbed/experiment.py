"""An experiment as users write it: plain text and numbers."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from numbers import Real
from typing import Any, Self

from bandit_tui.errors import InputError, printable, unknown
from bandit_tui.notation.parameters import Whole
from bandit_tui.notation.syntax import normal_name
from bandit_tui.testbed.optional_curves import OPTIONAL_CURVES

MOST_RUNS = 1_000_000
MOST_STEPS = 100_000_000
HIGHEST_SEED = 10**15

CURVES = ("reward", "optimal_action", "regret", "running_reward")
CHARTS = (*CURVES, *OPTIONAL_CURVES, "spread", "study", "problem")
MEASURES = ("mean_reward", "optimal_action", "total_regret")


def named(**sizes: Whole) -> dict[str, Whole]:
    for name, parameter in sizes.items():
        parameter.name = name
    return sizes


SIZES = named(
    runs=Whole(2000, "How many problems to average over.", low=1, high=MOST_RUNS),
    steps=Whole(1000, "How many pulls each run lasts.", low=1, high=MOST_STEPS),
    seed=Whole(0, "The same seed gives the same numbers.", low=0, high=HIGHEST_SEED),
    score_from=Whole(1, "The first step that the table counts.", low=1, high=MOST_STEPS),
)


@dataclass(frozen=True)
class Experiment:
    environment: str = "gaussian"
    agents: tuple[str, ...] = ()
    runs: int = 2000
    steps: int = 1000
    seed: int = 0
    score_from: int = 1
    title: str = ""
    note: str = ""
    """What to look for."""
    charts: tuple[str, ...] = ()
    """What to draw, if not what suits the experiment."""
    measure: str = MEASURES[0]
    """What a study plots."""
    vary: tuple[str, ...] = ()
    """Linked sweeps, such as `gap=[0.1, 0.5]`."""
    other_environments: tuple[str, ...] = ()

    @property
    def environments(self) -> tuple[str, ...]:
        return self.environment, *self.other_environments

    def on(self, environments: Sequence[str]) -> Self:
        return replace(
            self, environment=environments[0], other_environments=tuple(environments[1:])
        )

    def __post_init__(self) -> None:
        for name, parameter in SIZES.items():
            value = getattr(self, name)
            if isinstance(value, bool) or not issubclass(type(value), Real):
                raise InputError(
                    f"{name} must be {parameter.accepts}, not {printable(repr(value))}."
                )
            parameter.checked(float(value) if abs(value) < 1e300 else math.inf)
            object.__setattr__(self, name, int(value))
        if self.score_from > self.steps:
            raise InputError(
                f"score_from is {self.score_from:,}, past the last step, {self.steps:,}. Set a "
                "lower one."
            )
        for chart in self.charts:
            if chart not in CHARTS:
                raise unknown("chart", chart, CHARTS)
        if self.measure not in MEASURES:
            raise unknown("measure", self.measure, MEASURES)

    @classmethod
    def from_mapping(cls, mapping: Mapping[str, object]) -> Self:
        """From a file's keys and values, which may be of any type."""
        defaults = {field.name: field.default for field in fields(cls)}
        del defaults["other_environments"]
        values: dict[str, Any] = {}
        for key, value in mapping.items():
            name = normal_name(key)
            if name not in defaults:
                raise unknown("key", key, defaults)
            if name in values:
                raise InputError(f"{name} is given twice. Keep one.")
            if name == "vary" and isinstance(value, Mapping):
                value = [f"{word}={_listed(numbers)}" for word, numbers in value.items()]
            several = name == "environment" and value and isinstance(value, list | tuple)
            if several or isinstance(defaults[name], tuple):
                value = _texts(name, value)
            elif isinstance(defaults[name], str) and not isinstance(value, str):
                raise InputError(f'{name} must be quoted text: {name} = "...".')
            values[name] = value
        environments = _texts("environment", values.pop("environment", cls.environment))
        return cls(**values).on(environments)

    def to_mapping(self) -> dict[str, Any]:
        """Without the words and charts, unless they were set."""
        unset = {"title": "", "note": "", "charts": (), "measure": MEASURES[0], "vary": ()}
        mapping = {key: value for key, value in asdict(self).items() if value != unset.get(key)}
        if mapping.pop("other_environments"):
            mapping["environment"] = self.environments
        return mapping


def _texts(name: str, value: Any) -> tuple[str, ...]:
    items = tuple(value) if isinstance(value, list | tuple) else (value,)
    if not all(isinstance(item, str) for item in items):
        raise InputError(f'{name} must be a list of quoted text: {name} = ["...", ...].')
    return tuple(map(normal_name, items)) if name == "charts" else items


def _listed(numbers: Any) -> str:
    many = isinstance(numbers, Iterable) and not isinstance(numbers, str)
    return f"[{', '.join(map(str, numbers))}]" if many else str(numbers)
