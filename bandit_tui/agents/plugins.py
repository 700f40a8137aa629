"""Loads users' agents. This is the only place where a user's code is ever run."""

import inspect
import runpy
import sys
from collections.abc import Iterable
from pathlib import Path

from bandit_tui.agents.base import Agent
from bandit_tui.agents.catalog import AGENTS, Catalog
from bandit_tui.agents.referee import AgentError, blame
from bandit_tui.errors import InputError, printable
from bandit_tui.notation.syntax import normal_name
from bandit_tui.text_files import read_bytes


def catalog_with(plugins: Iterable[Path | type[Agent]]) -> Catalog:
    """The built-in agents, and those that these files and classes add."""
    catalog = dict(AGENTS)
    for plugin in dict.fromkeys(plugins):
        for kind in _agents_in(plugin) if isinstance(plugin, Path) else [plugin]:
            name = normal_name(str(vars(kind).get("name", kind.__name__)))
            if name in catalog:
                raise InputError(
                    f"There is already an agent '{printable(name)}'. Change its `name`."
                )
            if not name.isidentifier():
                raise InputError(
                    f"'{printable(name)}' cannot name an agent. Use letters, digits and _."
                )
            _check_methods(kind)
            kind.name, kind.title = name, vars(kind).get("title", "")
            catalog[name] = kind
    return catalog


def _check_methods(kind: type[Agent]) -> None:
    if kind.learn is Agent.learn and kind.update is not Agent.update:
        raise AgentError(f"{kind.__name__} must learn in learn(self, t, arm, reward), not update.")
    for name in ("__init__", "start", "choose", "learn"):
        wanted = list(inspect.signature(getattr(Agent, name)).parameters)
        try:
            inspect.signature(getattr(kind, name)).bind(*wanted)
        except TypeError as error:
            fix = (
                "set up in start(self)"
                if name == "__init__"
                else f"write {name}({', '.join(wanted)})"
            )
            raise AgentError(f"{kind.__name__}.{name} takes the wrong arguments: {fix}.") from error


def _agents_in(path: Path) -> list[type[Agent]]:
    read_bytes(path, most_megabytes=1)
    if (folder := str(path.absolute().parent)) not in sys.path:
        sys.path.append(folder)  # Like a script, it may import the files beside it.
    module = f"plugin_{path.stem}".replace(".", "_")
    try:
        names = runpy.run_path(str(path), run_name=module)
    except (Exception, SystemExit) as error:
        raise AgentError(blame(error, {str(path)})) from error
    kinds = [
        kind
        for kind in names.values()
        if isinstance(kind, type) and issubclass(kind, Agent) and kind.__module__ == module
    ]
    if not kinds:
        raise InputError(f"{printable(path.name)} has no subclass of Agent. See `bandit-tui new`.")
    return list(dict.fromkeys(kinds))
