"""Finds memory that copying or swapping arrays would miss."""

import itertools
import types
from collections.abc import Container
from typing import Any

import numpy as np

from bandit_tui.core.memory import CODE, is_data, places
from bandit_tui.plugins.imprint import Imprint

FOR_CONTEXTS = "to keep a memory for each context; or subclass PlainAgent, or set cue=False"


def spoken(name: str) -> str:
    return f"self{name}"


def own_again(owner: Any, handed: dict[str, Any]) -> None:
    """An attribute that `start` has set is memory, even if one of that name was handed to it."""
    kept = (name for name in owner._given if vars(owner).get(name) is handed.get(name))
    owner._given = (*kept, "_given")


class Inventory:
    """What an array agent or environment keeps on `self` just after `start`."""

    def __init__(self, owner: object | None) -> None:
        found = [] if owner is None else list(places(owner))
        self._owner, self.values = owner, {place.name: place.value for place in found}
        self.arrays = [place for place in found if isinstance(place.value, np.ndarray)]

    def copyable(self) -> bool:
        """Whether its arrays and numbers, set in a freshly started twin, are all that it knows."""
        if self._owner is None:
            return False
        now = {place.name: place.value for place in places(self._owner)}
        return list(now) == list(self.values) and not (self._hidden(now) or _views(now))

    def unswappable(self, twin: "Inventory", runs: int) -> str:
        """Why its memory cannot be swapped run by run, given a twin with one run more."""
        if views := _views(self.values):
            return f"must not make {views} views of one array, {FOR_CONTEXTS}"
        for name in self.values.keys() ^ twin.values.keys():
            return f"must keep {spoken(name.partition('[')[0])} as a NumPy array, {FOR_CONTEXTS}"
        for name, _, _ in self.arrays:
            own, other = np.shape(self.values[name]), np.shape(twin.values[name])
            if own != other and (own[:-1], own[-1], other[-1]) != (other[:-1], runs, runs + 1):
                return f"must give {spoken(name)} the run as its last axis, {FOR_CONTEXTS}"
        # One whose last axis only happens to be as long as the runs must not change.
        self._constant = {
            name: self.values[name].copy()
            for name, _, _ in self.arrays
            if self.values[name].shape[-1:] == np.shape(twin.values[name])[-1:] == (runs,)
        }
        # Nor must a table, a distribution or any other object that has no arrays to swap.
        self._opaque = {
            name: imprint.content
            for name, value in self.values.items()
            if not (is_data(value) or _is_constant(value)) and (imprint := Imprint(value)).whole
        }
        return self.moved(runs)

    def altered(self) -> str:
        """As `moved`, but for the insides of objects, which are dear to look into."""
        for name, content in self._opaque.items():
            if Imprint(self.values[name]).content != content:
                return _unswappable(name)
        return ""

    def moved(self, runs: int) -> str:
        """Why its memory can no longer be swapped."""
        now = {place.name: place for place in places(self._owner)}
        for name in now.keys() ^ self.values.keys():
            whole = spoken(name.partition("[")[0])
            return f"must keep {whole} as a NumPy array made in start, {FOR_CONTEXTS}"
        for name, holder, _ in self.arrays:
            if now[name].holder is not holder:
                return f"must change {spoken(name)} without replacing what holds it, {FOR_CONTEXTS}"
        for name, first in self.values.items():
            value = now[name].value
            per_run = (runs,) in (np.shape(v)[-1:] for v in (value, first) if is_data(v))
            if (per_run and np.shape(value) != np.shape(first)) or (
                name in self._constant and not np.array_equal(value, self._constant[name])
            ):
                return f"must keep {spoken(name)} as start made it, the run last, {FOR_CONTEXTS}"
        hidden = self._hidden({name: place.value for name, place in now.items()}, self._opaque)
        return hidden and _unswappable(hidden)

    def _hidden(self, now: dict[str, Any], harmless: Container[str] = ()) -> str:
        """The first value that is neither data, nor the constant that it was at the start."""
        for name, value in now.items():
            first = self.values[name]
            same = value is first and (_is_constant(value) or name in harmless)
            if not (same or (is_data(value) and is_data(first))):
                return name
        return ""


def _views(values: dict[str, Any]) -> str:
    """Two arrays that a copy would part."""
    arrays = [(name, value) for name, value in values.items() if isinstance(value, np.ndarray)]
    for (first, a), (second, b) in itertools.combinations(arrays[:100], 2):
        if a.flags.writeable and np.may_share_memory(a, b):
            return f"{spoken(first)} and {spoken(second)}"
    return ""


def _unswappable(name: str) -> str:
    return f"must keep {spoken(name)} as NumPy arrays or numbers, {FOR_CONTEXTS}"


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_constant, value))
    if isinstance(value, types.FunctionType):
        return value.__module__.startswith("bandit_tui.") or not value.__closure__
    if isinstance(value, CODE):
        return not hasattr(value, "keywords")
    return type(value).__hash__ not in (None, object.__hash__) or value is None
