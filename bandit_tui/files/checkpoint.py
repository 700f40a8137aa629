"""Saves a simulation between rounds, as plain arrays that cannot hold code."""

import hashlib
import json
import time
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bandit_tui.agents.memory import Memory
from bandit_tui.errors import InputError, printable
from bandit_tui.files.atomic import replacing
from bandit_tui.testbed.plan import Plan
from bandit_tui.testbed.simulation import Simulation

FORMAT = 1
"""Raise this whenever a change to the engine alters its state or its numbers."""
LEAST_SECONDS_APART = 1.0


class Checkpoint:
    def __init__(self, path: Path, plan: Plan, plugins: Sequence[Path]) -> None:
        self._path, self._due, experiment = path, 0.0, plan.experiment
        sizes = experiment.runs, experiment.steps, experiment.seed, experiment.score_from
        makeup = [
            sizes,
            [(entry.identity.agent, entry.identity.environment) for entry in plan.entries],
            [problem.environment.fingerprint() for problem in plan.problems],
            sorted(hashlib.sha256(plugin.read_bytes()).hexdigest() for plugin in plugins),
        ]
        self._fingerprint = hashlib.sha256(json.dumps(makeup).encode()).hexdigest()

    def load(self) -> Memory | None:
        """The saved state, or None if there is no file yet."""
        if not self._path.exists():
            return None
        name, fix = (
            printable(str(self._path)),
            "It was left alone; name another file, or delete it.",
        )
        try:
            with self._path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                arrays = {key: np.asarray(archive[key]) for key in archive.files}
            header = json.loads(str(arrays.pop("header")))
            made_for = header["format"], header["fingerprint"]
            if sorted(arrays) != header["arrays"]:
                raise ValueError("arrays are missing")
            state: Memory = header["plain"] | {key: array[()] for key, array in arrays.items()}
        except (OSError, ValueError, KeyError, TypeError, EOFError, RuntimeError, zlib.error,
                zipfile.BadZipFile) as error:  # fmt: skip
            raise InputError(f"{name} is damaged, or is not a checkpoint. {fix}") from error
        if made_for != (FORMAT, self._fingerprint):
            problem = "is of another experiment, data file, plug-in or version."
            raise InputError(f"The checkpoint {name} {problem} {fix}")
        return state

    def save_if_due(self, simulation: Simulation) -> None:
        began = time.monotonic()
        if began < self._due and simulation.progress < 1:
            return
        state = simulation.state()
        arrays: Memory = {k: v for k, v in state.items() if isinstance(v, np.ndarray | np.generic)}
        header = {
            "format": FORMAT,
            "fingerprint": self._fingerprint,
            "arrays": sorted(arrays),
            "plain": {key: value for key, value in state.items() if key not in arrays},
        }
        with replacing(self._path) as file:
            np.savez(file, header=json.dumps(header), **arrays)
        ended = time.monotonic()
        self._due = ended + max(LEAST_SECONDS_APART, 20 * (ended - began))
