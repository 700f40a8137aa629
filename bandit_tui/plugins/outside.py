"""What a class's code can reach without `self`: on classes, global, enclosed, or as a default."""

import itertools
import types
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from bandit_tui.notation.parameters import Parameter


class Variable(NamedTuple):
    scope: str
    name: str
    value: Any
    assign: Callable[[Any], object]


def outside(kind: type) -> dict[tuple[str, str], Variable]:
    """By scope and name: two files may each have a global of one name."""
    package = kind.__module__.partition(".")[0]
    todo, passed, found = [Variable("", kind.__name__, kind, id)], set(), {}
    while todo:
        variable = scope, name, thing, _ = todo.pop()
        thing = thing.fget if isinstance(thing, property) else getattr(thing, "__func__", thing)
        if not isinstance(thing, types.FunctionType | types.ModuleType | type):
            if not isinstance(thing, Parameter):
                found[scope, name] = variable
            continue
        home = thing.__name__ if isinstance(thing, types.ModuleType) else thing.__module__
        if id(thing) not in passed and str(home).partition(".")[0] == package:
            passed.add(id(thing))
            todo += _reached(home, name, thing)
    return found


def _reached(home: str, name: str, code: Any) -> Iterator[Variable]:
    for key, value in vars(code).items():
        if not key.startswith("__") or isinstance(value, types.FunctionType):
            yield Variable(home, f"{name}.{key}", value, partial(setattr, code, key))
    if isinstance(code, type):
        yield from (Variable(home, base.__name__, base, id) for base in code.__bases__)
    elif isinstance(code, types.FunctionType):
        scope, module = f"{home}.{name}", code.__globals__
        for key, cell in zip(code.__code__.co_freevars, code.__closure__ or (), strict=True):
            with suppress(ValueError):  # It has no value yet.
                value = cell.cell_contents
                yield Variable(scope, key, value, partial(setattr, cell, "cell_contents"))
        for key in _names(code.__code__):
            yield Variable(home, key, module.get(key), partial(module.__setitem__, key))
        for key in ("__defaults__", "__kwdefaults__"):
            value = getattr(code, key)
            yield Variable(key + home, f"a default of {name}", value, partial(setattr, code, key))


def _names(code: types.CodeType) -> list[str]:
    inner = [_names(const) for const in code.co_consts if isinstance(const, types.CodeType)]
    return [*code.co_names, *itertools.chain(*inner)]
