"""Holds a user's agent to the rules, and names the line or the rule when it breaks one."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from bandit_tui.agents.base import Agent
from bandit_tui.agents.catalog import is_built_in
from bandit_tui.agents.memory import PLAIN, attributes
from bandit_tui.core.arrays import Arms, Array
from bandit_tui.errors import InputError, printable


class AgentError(InputError):
    """A mistake in a user's agent. The other agents carry on."""


def blame(error: BaseException, files: set[str]) -> str:
    """An exception in a few words, with the last line of the user's files that it came through."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        message = error.msg
    lines = [f"{Path(file).name}, line {line}: " for file, line in places if file in files]
    return printable(f"{lines[-1] if lines else ''}{type(error).__name__}: {message}", 300)


def _files(kind: type[Agent]) -> set[str]:
    own = [base for base in kind.__mro__ if not base.__module__.startswith("bandit_tui.")]
    methods = [getattr(item, "__func__", item) for base in own for item in vars(base).values()]
    return {method.__code__.co_filename for method in methods if hasattr(method, "__code__")}


def _global_draws() -> object:
    """Changes whenever np.random's own functions are used."""
    state: Any = np.random.get_state(legacy=False)["state"]  # noqa: NPY002 (it is only watched)
    return state.get("pos"), str(np.ravel(state.get("key", state.get("state")))[0])


class Referee:
    """Stands between the testbed and a user's agent."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._started_with = {path for path, _, _ in attributes(agent)}
        self._check_memory("start")
        for path, owner, name in attributes(agent):
            shape = np.shape(getattr(owner, name))
            if agent.task.contexts > 1 and shape[:1] == (agent.runs,) and shape[-1] != agent.runs:
                raise self._broken("start", f"must give self.{path} the run as its last axis")
        self._global_draws = _global_draws()

    @staticmethod
    @contextmanager
    def watching(kind: type[Agent]) -> Iterator[None]:
        """Turns what a user's agent raises into an AgentError. A built-in agent's is a bug."""
        try:
            yield
        except (Exception, SystemExit) as error:
            if is_built_in(kind) or isinstance(error, InputError):
                raise
            raise AgentError(blame(error, _files(kind))) from error

    def choose(self, t: int) -> Arms:
        agent = self._agent
        with self.watching(type(agent)):
            chosen = agent.choose(t)
            arm = np.asarray(chosen)
        if arm.shape != (agent.runs,):
            got = f"shape {arm.shape}" if arm.shape else printable(repr(chosen))
            raise self._broken("choose", f"must return one arm a run, shape (runs,), not {got}")
        if arm.dtype.kind not in "iu":
            raise self._broken("choose", f"must return whole numbers, not {arm.dtype}")
        if arm.min() < 0 or arm.max() >= agent.arms:
            bad = arm.min() if arm.min() < 0 else arm.max()
            rule = f"returned arm {bad} at step {t}; in code, arms are 0 to {agent.arms - 1}"
            raise self._broken("choose", rule)
        return arm.astype(np.intp)

    def learn(self, t: int, arm: Arms, reward: Array) -> None:
        with self.watching(type(self._agent)):
            self._agent.learn(t, arm.copy(), reward.astype(float))
        self._check_memory("learn")
        if _global_draws() != self._global_draws:
            rule = "or learn uses np.random, which ignores the seed; use self.generator() instead"
            raise self._broken("choose", rule)

    def _check_memory(self, method: str) -> None:
        for path, owner, name in attributes(self._agent):
            value = getattr(owner, name)
            if path not in self._started_with:
                raise self._broken("start", f"must create self.{path}, or it would not be kept")
            if value is None:
                continue
            array = np.asarray(value if isinstance(value, (np.ndarray, *PLAIN)) else None)
            if array.dtype.hasobject:
                rule = f"must keep self.{path} as a NumPy array or a number"
                raise self._broken(method, f"{rule}, not a {type(value).__name__}")
            if array.dtype.kind == "f" and np.isnan(array).any():
                raise self._broken(method, f"left NaN in self.{path}; look for a 0/0")

    def _broken(self, method: str, rule: str) -> AgentError:
        code = getattr(type(self._agent), method).__code__
        place = f"{Path(code.co_filename).name}, line {code.co_firstlineno}: "
        known = code.co_filename in _files(type(self._agent))
        return AgentError(f"{place if known else ''}{method} {rule}.")
