"""The interface of every environment, and the ways in which true values change over time."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Arms, Array, Precision
from bandit_tui.core.draws import Distribution, Shape
from bandit_tui.core.task import Task
from bandit_tui.errors import InputError, printable
from bandit_tui.notation.parameters import Parameter, Whole, combinations
from bandit_tui.notation.spec import MOST_SETTINGS, Component
from bandit_tui.notation.values import Table, Value, write

MOST_ARMS = 10_000
LONGEST_IN_FLOAT32 = 250_000


class Environment(Component):
    """A family of problems. True values are shaped (contexts, arms, runs)."""

    arms: int
    contexts: int = 1
    luck: Distribution = staticmethod(draws.uniform)
    """The kind of draw that `pay` takes."""
    drift: float = 0.0
    revert: float = 0.0
    mean: float = 0.0

    def __init__(self, values: Mapping[str, Any], given: Iterable[str] = ()) -> None:
        super().__init__(values)

    def task(self, steps: int) -> Task:
        raise NotImplementedError

    def values(self, t: int, bits: np.random.SFC64, shape: Shape, dtype: Precision) -> Array:
        """The true values that take over at step 1, or at a step that `renews`."""
        raise NotImplementedError

    def renews(self, t: int) -> bool:
        return False

    def changes_during(self, steps: range) -> bool:
        return False

    def pay(self, value: Array, arm: Arms, luck: Array, out: Array | None = None) -> Array:
        """The rewards of pulled arms with these true values."""
        raise NotImplementedError

    def density(self, values: Array, arms: Sequence[int], edges: Array) -> Array:
        """For some arms with these true values, the chance of a reward between each two edges."""
        raise NotImplementedError

    def arm_names(self) -> list[str]:
        return [str(arm) for arm in range(1, self.arms + 1)]

    def fixed_chances(self) -> Array | None:
        """The arms' chances of a win, if they are the same in every run and at every step."""
        return None

    def provenance(self) -> str:
        """What its file was understood to hold, if it has one."""
        return ""

    def fingerprint(self) -> str:
        """Tells apart environments that are written alike."""
        return ""


class Means(Parameter[Array | None]):
    """True values, `depth` lists deep. A list in the place of one arm sweeps that arm."""

    def __init__(self, help: str, depth: int = 1) -> None:
        super().__init__(None, help, symbol="q*")
        self.depth = depth

    @property
    def accepts(self) -> str:
        example = "[0.2, 0.8]" if self.depth == 1 else "[[1, 2], [4, 3]], a list for each context"
        return f"a list such as {example}"

    def choices(self, value: Value) -> list[Value]:
        return [None] if value is None else self._choices(value, self.depth)

    def _choices(self, value: Value, depth: int) -> list[Value]:
        if depth == 0:
            options = value if isinstance(value, tuple) else (value,)
            if options and all(isinstance(option, float) for option in options):
                return list(options)
        elif isinstance(value, tuple) and value:
            each = [self._choices(item, depth - 1) for item in value]
            return list(combinations(each, MOST_SETTINGS))
        raise InputError(
            f"{self.name} must be {self.accepts}; {printable(write(value))} does not fit."
        )

    def bind(self, value: Any) -> Any:
        if value is not None and self.depth == 2 and len(set(map(len, value))) > 1:
            raise InputError(f"{self.name} must list the same number of arms for every context.")
        return None if value is None else np.array(value, ndmin=2)


class Changes(Parameter[dict[int, Array]]):
    """`{step: true values}`"""

    def __init__(self, depth: int = 1) -> None:
        super().__init__(None, "New true values from given steps on: {501: [0.2, 0.8]}.")
        self._means = Means("", depth)
        self._means.name = "each list in changes"

    accepts = "steps from 2 on with their true values, such as {501: [0.2, 0.8]}"

    def allows(self, value: Value) -> bool:
        if not isinstance(value, Table):
            return False
        steps = [step for step, _ in value.entries]
        return len(set(steps)) == len(steps) and all(
            isinstance(step, float)
            and step.is_integer()
            and step >= 2
            and means is not None
            and self._means.choices(means) == [means]
            for step, means in value.entries
        )

    def bind(self, value: Any) -> Any:
        entries = value.entries if value else ()
        return {int(step): self._means.bind(means) for step, means in entries}


def arm_count() -> Whole:
    return Whole(
        10,
        "The number of arms.",
        symbol="k",
        low=2,
        high=MOST_ARMS,
        ladder=(2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000),
        study="doubling(2, 64)",
    )


def redraw_period() -> Whole:
    return Whole(
        None,
        "Draw new true values after every so many steps.",
        low=1,
        ladder=(10, 20, 50, 100, 200, 500, 1000, 2000, 5000),
        study="doubling(50, 800)",
    )


class Synthetic(Environment):
    """Problems drawn at random, unless `means` fixes them."""

    means: Array | None
    changes: dict[int, Array]
    redraw_every: int | None

    def __init__(self, values: Mapping[str, Any], given: Iterable[str] = ()) -> None:
        super().__init__(values)
        if self.changes and self.redraw_every:
            raise InputError("changes and redraw_every cannot be used together. Keep one.")
        self.listed = [*([] if self.means is None else [self.means]), *self.changes.values()]
        if not self.listed:
            return
        contexts, arms = self.listed[0].shape
        for name, count in (("arms", arms), ("contexts", contexts)):
            if name in given and getattr(self, name) != count:
                raise InputError(
                    f"{name}={getattr(self, name)}, but {count} are listed. Omit {name}."
                )
            setattr(self, name, count)
        if any(means.shape != (contexts, arms) for means in self.listed):
            raise InputError(f"Every list in changes needs {arms} values, one for each arm.")
        if not 2 <= arms <= MOST_ARMS:
            raise InputError(f"List from 2 to {MOST_ARMS:,} arms, not {arms:,}.")

    def renews(self, t: int) -> bool:
        return t in self.changes or bool(self.redraw_every and (t - 1) % self.redraw_every == 0)

    def changes_during(self, steps: range) -> bool:
        renewing = self.changes or self.redraw_every
        return bool(self.drift or self.revert or (renewing and any(map(self.renews, steps))))

    def values(self, t: int, bits: np.random.SFC64, shape: Shape, dtype: Precision) -> Array:
        listed = self.means if t == 1 else self.changes.get(t)
        if listed is None:
            return self.drawn(bits, shape, dtype)
        return np.full(shape, self.true_values(listed)[..., None], dtype)

    def drawn(self, bits: np.random.SFC64, shape: Shape, dtype: Precision) -> Array:
        raise NotImplementedError

    def true_values(self, listed: Array) -> Array:
        return listed

    def precision(self, steps: int, size: float, details: Iterable[float]) -> Precision:
        """float32, unless it would blur `details` beside values of this `size`, or listed ones."""
        finest = min((detail for detail in details if detail), default=math.inf)
        plain = 1e-3 < size < 1e3 and finest > size / 2000
        return (
            np.float32 if plain and not self.listed and steps <= LONGEST_IN_FLOAT32 else np.float64
        )
