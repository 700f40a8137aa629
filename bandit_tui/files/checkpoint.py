"""Saves a simulation between rounds, as plain arrays that cannot hold code."""

import hashlib
import itertools
import json
import time
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from bandit_tui.core.arrays import Array
from bandit_tui.errors import InputError, printable
from bandit_tui.files.atomic import replacing
from bandit_tui.plugins.origin import origins
from bandit_tui.testbed.experiment import CURVES
from bandit_tui.testbed.moments import MergedMoments, Moments
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.result import Failure, Result
from bandit_tui.testbed.simulation import Simulation
from bandit_tui.testbed.upgrade import upgraded, upgraded_identity
from bandit_tui.workers.opened import files_read

FORMAT = 2
"""Raise this whenever a change to the engine alters its state or its numbers."""
SECONDS_APART = 1.0


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Checkpoint:
    def __init__(self, path: Path, plan: Plan) -> None:
        self._path, self._plan, self._due = path, plan, 0.0
        self.state: dict[str, Any] | None = None
        """What a simulation can carry on from."""
        self.result: Result | None = None
        """What a finished checkpoint of format 1 holds."""
        self.notice = ""
        self._digests: dict[str, str] = {}
        """Of the files that plug-ins have read."""
        if path.exists():
            self._load()

    def save_if_due(self, simulation: Simulation) -> None:
        began = time.monotonic()
        if began < self._due and simulation.progress < 1:
            return
        arrays: dict[str, Any] = {}

        def set_aside(array: Array) -> dict[str, str]:
            arrays[key := f"array {len(arrays)}"] = array
            return {"array": key}

        state = json.dumps(simulation.state(), default=set_aside)
        header = {"format": FORMAT, "fingerprint": self._fingerprint(), "arrays": sorted(arrays)}
        self._digests |= {str(f): _digest(f) for f in files_read() if str(f) not in self._digests}
        header |= {"state": state, "read": self._digests}
        with replacing(self._path) as file:
            np.savez(file, header=json.dumps(header), **arrays)
        ended = time.monotonic()
        self._due = ended + max(SECONDS_APART, 20 * (ended - began))

    def _load(self) -> None:
        name = printable(str(self._path))
        fix = "It was left alone; name another file, or delete it."
        try:
            with self._path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                arrays = {key: np.asarray(archive[key])[()] for key in archive.files}
            header = json.loads(str(arrays.pop("header")))
            if sorted(arrays) != header["arrays"]:
                raise ValueError("arrays are missing")
            made_for = header["format"], header["fingerprint"]
            if made_for == (FORMAT, self._fingerprint()):
                self._digests = dict(header["read"])
                self.state = json.loads(
                    header["state"], object_hook=lambda x: arrays[x["array"]] if "array" in x else x
                )
            elif made_for == (1, self._fingerprint(first_format=True)):
                self.result = self._first_format_result(header["plain"] | arrays)
        except (OSError, ValueError, KeyError, TypeError, EOFError, RuntimeError, zlib.error,
                zipfile.BadZipFile) as error:  # fmt: skip
            raise InputError(f"{name} is damaged, or is not a checkpoint. {fix}") from error
        if self.state is not None:
            self._refuse_changed_files(f"since the checkpoint {name} was saved. {fix}")
            return
        if made_for != (1, self._fingerprint(first_format=True)):
            problem = "is of another experiment, data file, plug-in or version."
            raise InputError(f"The checkpoint {name} {problem} {fix}")
        if not self.result:
            self._step_aside()

    def _refuse_changed_files(self, since: str) -> None:
        for path in map(Path, self._digests):
            if path.is_file() and _digest(path) != self._digests[str(path)]:
                raise InputError(
                    f"A plug-in reads {printable(path.name)}, which has changed {since}"
                )

    def _step_aside(self) -> None:
        """Leaves an unfinished checkpoint of format 1 as it is, and saves beside it."""
        old, self._path = self._path, self._path.with_name(f"{self._path.name}.2")
        if self._path.exists():
            self._load()
        self.notice = (
            f"{printable(old.name)} is an unfinished checkpoint of 0.1.0, and is kept as it is. "
            f"Computing afresh, with progress in {printable(self._path.name)}."
        )

    def _fingerprint(self, first_format: bool = False) -> str:
        plan, experiment = self._plan, self._plan.experiment
        makeup: list[Any] = [
            (experiment.runs, experiment.steps, experiment.seed, experiment.score_from),
            [(entry.identity.agent, entry.identity.environment) for entry in plan.entries],
            [problem.environment.fingerprint() for problem in plan.problems],
        ]
        if first_format:
            texts = (source.modules[0][2] for source in plan.catalog.sources)
            makeup.append(sorted(hashlib.sha256(text).hexdigest() for text in texts))
        else:
            kinds = itertools.chain(*((e.agent.kind, e.problem.spec.kind) for e in plan.entries))
            makeup.append(sorted({o.source.digest for o in origins(kinds) if o.source}))
            makeup.append(plan.problems[0].measured)
        return hashlib.sha256(json.dumps(makeup).encode()).hexdigest()

    def _first_format_result(self, saved: dict[str, Any]) -> Result | None:
        """None if it is unfinished, or lacks a curve that is asked for."""
        plan, runs = self._plan, self._plan.experiment.runs
        numbers = {key: at for at, key in enumerate(dict.fromkeys(e.key for e in plan.entries))}
        outcomes, failures = [], []
        for entry in plan.entries:
            who = upgraded_identity(entry.identity)
            count, means, squares, totals, error = (
                saved[f"tally {numbers[entry.key]} {name}"]
                for name in ("count", "means", "squares", "totals", "error")
            )
            if error:
                failures.append(Failure(who, printable(str(error), 300)))
                continue
            if count[-1] < runs or entry.problem.measured:
                return None
            moments = np.stack([means, np.vstack([squares, np.full_like(count, np.nan)])], axis=1)
            whole = MergedMoments(runs, plan.timeline.ends)
            curves = dict(zip([*CURVES, "best_reward"], moments, strict=True))
            whole.merged, whole.scores = Moments(runs, plan.experiment.steps, curves), totals
            outcomes.append((who, whole.outcome()))
        return Result.of(upgraded(plan.experiment), outcomes, failures)
