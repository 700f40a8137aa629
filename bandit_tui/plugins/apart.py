"""Runs work that needs a plug-in file in a worker, where it can hang or exit and harm nothing."""

import functools
import threading
import uuid
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar, cast

from bandit_tui.plugins.origin import origins
from bandit_tui.workers.pool import borrowed
from bandit_tui.workers.serve import Pulse

T = TypeVar("T")

_hosted: dict[tuple[str, int], object] = {}


def owner_of(kinds: Iterable[type]) -> frozenset[Hashable]:
    """The plug-in files that these agents and environments come from."""
    return frozenset(origin.source for origin in origins(kinds) if origin.source)


def request(function: Callable[..., Iterable[Any]], *arguments: Any) -> bytes:
    import cloudpickle  # It can send a class that exists only in a catalog or a notebook.

    return bytes(cloudpickle.dumps((function, arguments)))


def apart(owner: frozenset[Hashable], function: Callable[..., T], *arguments: Any) -> T:
    """Calls the function: here, unless plug-in files take part."""
    if not owner:
        return function(*arguments)
    with borrowed(owner) as worker:
        (answer,) = worker.stream(request(_once, function, *arguments), watched=True)
    return cast(T, answer)


def hosted(owner: frozenset[Hashable], make: Callable[..., T], *arguments: Any) -> T:
    """An object whose methods run as `apart` runs a function.

    It may be made afresh before any call, so no answer may depend on earlier calls.
    """
    return cast(T, _Proxy(owner, make, arguments)) if owner else make(*arguments)


class _Proxy:
    def __init__(
        self, owner: frozenset[Hashable], make: Callable[..., Any], arguments: Any
    ) -> None:
        self._ask = functools.partial(apart, owner, _ask, uuid.uuid4().hex, make, arguments)
        self._turn = threading.Lock()

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            with self._turn:
                return self._ask(method, arguments)

        return call


def _once(function: Callable[..., T], *arguments: Any) -> Iterator[T]:
    yield function(*arguments)


def _ask(key: str, make: Callable[..., Any], made_from: Any, method: str, arguments: Any) -> Any:
    """Any request in between may have disturbed what a plug-in keeps outside `self`."""
    found = _hosted.pop((key, Pulse.requests - 1), None) or make(*made_from)
    _hosted.clear()
    _hosted[key, Pulse.requests] = found
    return getattr(found, method)(*arguments)
