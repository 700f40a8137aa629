"""The `data(...)` environment: rewards resampled from each arm's own records."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bandit_tui.core.arrays import Arms, Array, Precision
from bandit_tui.core.draws import Shape
from bandit_tui.core.task import Task
from bandit_tui.core.wording import counted
from bandit_tui.environments.base import Environment
from bandit_tui.environments.bernoulli import two_valued_density, two_valued_task, win_or_lose
from bandit_tui.environments.data.arms import ArmData, read_arms
from bandit_tui.environments.data.layout import ROLES, find_layout
from bandit_tui.environments.data.sheet import Sheet
from bandit_tui.errors import InputError
from bandit_tui.notation.parameters import Switch, Text
from bandit_tui.text_files import exists


def data_path(file: str) -> Path:
    return Path(os.path.expanduser(file))  # noqa: PTH111 (Path's own raises for an unknown user)


class Data(Environment):
    """Your own arms, from a file of chances, counts, pulls or columns."""

    name, positional = "data", "file"

    file = Text(None, "A text or CSV file.")
    arm = Text(None, "The column that names the arm.")
    reward = Text(None, "For a row a pull: the column of rewards.")
    successes = Text(None, "For a row an arm: the column of wins.")
    trials = Text(None, "For a row an arm: the column of pulls.")
    chance = Text(None, "For a row an arm: the column of chances of a win.")
    table = Switch(False, "Every column of numbers is an arm.")
    header = Switch(None, "Whether the first row is names, where they could be numbers.")
    match_case = Switch(False, "Names that differ only in letter case are different arms.")
    decimal = Text(None, 'The decimal mark, "." or ",", where the file leaves it open.')

    def __init__(self, values: Mapping[str, Any], given: Iterable[str] = ()) -> None:
        super().__init__(values)
        if not self.file:
            raise InputError('data needs a file, as in data("clicks.csv").')
        if self.decimal not in (None, ".", ","):
            raise InputError('decimal must be "." or ",".')
        self.path = data_path(self.file)
        settings = tuple((name, getattr(self, name)) for name in self.parameters)
        self.data = _load(self.path, _version(self.path), settings)
        self.arms = len(self.data.names)
        if self.data.counts is not None:
            self._starts = np.cumsum(self.data.counts) - self.data.counts

    def task(self, steps: int) -> Task:
        data = self.data
        if data.samples is None:
            return two_valued_task(self.arms, steps, data.chances, *data.bounds)
        mean, spread = float(data.means.mean()), float(data.means.std())
        return Task(self.arms, steps, mean, spread, data.noise, data.bounds)

    def values(self, t: int, bits: np.random.SFC64, shape: Shape, dtype: Precision) -> Array:
        return np.full(shape, self.data.means[:, None], dtype)

    def pay(self, value: Array, arm: Arms, luck: Array, out: Array | None = None) -> Array:
        data = self.data
        if data.samples is None or data.counts is None:
            return win_or_lose(value, luck, *data.bounds, out)
        record: Arms = self._starts[arm] + (luck * data.counts[arm]).astype(np.intp)
        rewards: Array = data.samples.take(record, out=out)
        return rewards

    def density(self, values: Array, arms: Sequence[int], edges: Array) -> Array:
        data = self.data
        if data.samples is None or data.counts is None:
            return two_valued_density(values, edges, *data.bounds)
        records = (data.samples[self._starts[arm] :][: data.counts[arm]] for arm in arms)
        return np.array([np.histogram(record, edges)[0] for record in records], float)

    def arm_names(self) -> list[str]:
        return self.data.names

    def fixed_chances(self) -> Array | None:
        return self.data.chances if self.data.samples is None else None

    def provenance(self) -> str:
        return f"Read {counted(self.arms, 'arm')}: {self.data.reading}."

    def fingerprint(self) -> str:
        return self.data.digest


def _version(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does. Reading says what is wrong with a file that is not there."""
    if not exists(path):
        return ()
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


@functools.lru_cache(maxsize=2)
def _load(path: Path, version: tuple[int, ...], settings: tuple[tuple[str, Any], ...]) -> ArmData:
    given = dict(settings)
    sheet = Sheet(path, given["decimal"], given["header"])
    layout = find_layout(
        sheet, {role: given[role] for role in ROLES if given[role]}, given["table"]
    )
    return read_arms(sheet, layout, given["match_case"])
