"""Stands in for a user's environment, and holds it to what it declares."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from bandit_tui.core.arrays import Arms, Array, stepping
from bandit_tui.core.draws import Draws, Stream
from bandit_tui.core.task import Task
from bandit_tui.environments.base import (
    MOST_ARMS,
    MOST_FEATURES,
    Environment,
    normal_density,
    two_valued_density,
)
from bandit_tui.errors import PluginError, printable
from bandit_tui.plugins.apart import apart, owner_of
from bandit_tui.plugins.hidden import Inventory
from bandit_tui.plugins.origin import Origin, globals_restored, seed_globals
from bandit_tui.plugins.plain import ManyEnvironments

TRIAL_RUNS, TRIAL_STEPS = 20, 25
LARGEST = 1e50


@dataclass(frozen=True)
class Facts:
    """What a short trial shows of a user's environment."""

    arms: int
    names: list[str]
    bounds: tuple[float, float] | None
    two_valued: bool
    noise: float
    features: int
    ranked: bool


class EnvironmentReferee(Environment):
    """The catalog has a subclass of this for each of a user's environments."""

    built_in = False
    origin: ClassVar[Origin]
    plain: ClassVar[bool]

    def __init__(self, values: Mapping[str, Any], given: Iterable[str] = ()) -> None:
        self._values = values
        self._facts: Facts | None = None

    def task(self, steps: int) -> Task:
        trial = tuple(self._values.items()), min(steps, TRIAL_STEPS)
        kind: Any = type(self)
        facts = self._facts = _facts(kind, *trial)
        self.arms, self.ranked = facts.arms, facts.ranked
        low, high = facts.bounds or (-1, 1)
        known = (low + high) / 2, (high - low) / 2, facts.noise, facts.bounds, facts.two_valued
        return Task(facts.arms, steps, *known, features=facts.features)

    def start(self) -> None:
        self._given += ("_seed", "inventory")
        self._seed = int(self.draws.bits((Stream.OWN, 1), 0).random_raw())
        seed_globals(self._seed)
        if self.plain:
            self.inner: Environment = ManyEnvironments(self._values, self.origin)
        else:
            self.inner = self.origin.call(self.origin.load(), self._values)
        self.inner.join(np.float64, self.draws, self.runs)
        self.inner._given = ("_given", "dtype", "draws", "runs", "run", "rng", "pulled_value")
        self.origin.call(self.inner.start)
        self.inventory = Inventory(None if self.plain else self.inner)

    def features(self, t: int) -> Array | None:
        # Each step's draws begin afresh, so every agent meets the same ones whatever it pulled.
        self.draws.bits((Stream.OWN, 2), t)
        seed_globals(self._seed + t)
        features: Any = self.origin.call(self.inner.features, t)
        if features is None and not (self._facts and self._facts.features):
            return None
        length = self._facts.features if self._facts else np.shape(features)[:1] or (1,)
        return self._numbers("features", features, (*np.ravel(length).tolist(), self.runs), t)

    def values(self, t: int) -> Array:
        values = self.origin.call(self.inner.values, t)
        return self._numbers("values", values, (self.arms, self.runs), t)

    def pay(self, t: int, arm: Arms) -> Array:
        seed_globals(self._seed + 2**31 + t)
        self.inner.pulled_value = self.pulled_value.copy()
        paid = self.origin.call(self.inner.pay, t, arm.astype(np.intp))
        rewards = self._numbers("pay", paid, (self.runs,), t)
        if self._facts and self._facts.bounds:
            low, high = self._facts.bounds
            allowed, name = (low <= rewards) & (rewards <= high), "bounds"
            if self._facts.two_valued:
                allowed, name = (rewards == low) | (rewards == high), "payouts"
            if not allowed.all():
                gave = f"gave {rewards[allowed.argmin()]:g} at step {t}"
                raise self.origin.broken("pay", f"{gave}, but {name} is ({low:g}, {high:g})")
        return rewards

    def changes_during(self, steps: range) -> bool:
        return True

    def density(self, values: Array, arms: Sequence[int], edges: Array) -> Array:
        """Only wins and losses have a known shape. Any other is drawn as its true value alone."""
        if self._facts and self._facts.two_valued and self._facts.bounds:
            return two_valued_density(values, edges, *self._facts.bounds)
        return normal_density(values, 0, edges)

    def arm_names(self) -> list[str]:
        return (self._facts and self._facts.names) or super().arm_names()

    def _numbers(self, method: str, given: Any, shape: tuple[int, ...], t: int) -> Array:
        """A copy, since a pull may change the environment's own."""
        numbers: Array = self.origin.call(lambda: np.array(given, float, order="C"))
        if numbers.shape != shape:
            wanted, got = (s[:-1] if self.plain else s for s in (shape, numbers.shape))
            raise self.origin.broken(method, f"must return numbers shaped {wanted}, not {got}")
        if not np.abs(numbers).max() <= LARGEST:
            raise self.origin.broken(method, f"gave None, NaN or a huge number at step {t}")
        return numbers

    @stepping()
    def trial(self, steps: int) -> Facts:
        """Plays at random. The noise is measured from it, if none is declared."""
        self.join(np.float64, Draws(0), TRIAL_RUNS)
        self.start()
        declared = self.inner.members[0] if isinstance(self.inner, ManyEnvironments) else self.inner
        self.arms, names, bounds, two_valued, noise = _declarations(declared)
        errors, ranked, pulls = [], False, np.random.default_rng(0)
        for t in range(1, steps + 1):
            features, values = self.features(t), self.values(t)
            ranked |= t == 1 and bool(np.ptp(values, axis=1).any())
            arm = pulls.integers(self.arms, size=self.runs)
            self.pulled_value = values[arm, self.run]
            errors.append(self.pay(t, arm) - self.pulled_value)
        if (length := 0 if features is None else len(features)) > MOST_FEATURES:
            raise self.origin.broken("features", f"may give {MOST_FEATURES:,} numbers at most")
        if noise is None:
            measured = float(f"{np.sqrt(np.mean(np.square(errors))):.2g}")
            noise = (bounds[1] - bounds[0]) / 2 if bounds else measured
        return Facts(self.arms, names, bounds, two_valued, noise, length, ranked and not names)


@functools.lru_cache(maxsize=64)
def _facts(kind: type[EnvironmentReferee], values: tuple[Any, ...], steps: int) -> Facts:
    try:
        with globals_restored([kind]):
            return apart(owner_of([kind]), kind(dict(values)).trial, steps)
    except PluginError as error:
        raise PluginError(f"{kind.name}: {error}") from error


def _declarations(declared: object) -> tuple[int, list[str], Any, bool, float | None]:
    arms, names, payouts, bounds, noise = (
        getattr(declared, name, None) for name in ("arms", "names", "payouts", "bounds", "noise")
    )
    if not isinstance(arms, int | float | np.integer) or arms not in range(2, MOST_ARMS + 1):
        raise PluginError(f"Set arms to a whole number from 2 to {MOST_ARMS:,}.")
    try:
        names = [] if names is None else [printable(str(name)) for name in names]
        if (ends := bounds if payouts is None else payouts) is not None:
            low, high = ends = tuple(map(float, ends))
            if not -LARGEST < low < high < LARGEST:
                raise ValueError(ends)
        if len(names) not in (0, arms) or (noise is not None and not 0 <= float(noise) < LARGEST):
            raise ValueError(noise)
    except (TypeError, ValueError) as error:
        raise PluginError(
            "Declare payouts = (loss, win), bounds = (low, high), noise as one number from 0 up, "
            "and names with one for each arm; or leave them out."
        ) from error
    return int(arms), names, ends, payouts is not None, None if noise is None else float(noise)
