"""What any value holds, to tell later whether it has changed, and to put it back."""

import io
import pickle
import random
from types import FunctionType
from typing import Any, TypeAlias

import numpy as np

Generator: TypeAlias = random.Random | np.random.Generator | np.random.RandomState


def _as_it_is(key: int) -> None:
    """Marks the place of an object that is not looked into."""


class Imprint(pickle.Pickler):
    """A pickle that leaves out the state of generators, and that no lambda or lock can stop."""

    def __init__(self, value: object) -> None:
        super().__init__(written := io.BytesIO())
        self.generators: list[Generator] = []
        self.whole = True
        """Nothing in it can change unseen."""
        self._unopened: dict[int, object] = {}
        try:
            self.dump(value)
            self.content = written.getvalue()
        except (RecursionError, pickle.PickleError):
            self.content, self.whole = b"", False
        self.clear_memo()

    def restored(self) -> Any:
        """A copy of the value as it was, with fresh generators."""
        unopened = self._unopened

        class Reader(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                return unopened.__getitem__

        return Reader(io.BytesIO(self.content)).load()

    def reducer_override(self, value: Any) -> Any:
        if value is _as_it_is:
            return NotImplemented
        if isinstance(value, Generator):
            self.generators.append(value)
            modern = isinstance(value, np.random.Generator)
            return np.random.default_rng if modern else type(value), ()
        if isinstance(value, FunctionType):
            self.whole &= not value.__closure__
        elif not isinstance(value, type):
            try:
                if not isinstance(parts := value.__reduce_ex__(4), str):
                    return parts
            except Exception:  # This runs users' code, which may raise anything.
                self.whole = False
        self._unopened[id(value)] = value
        return _as_it_is, (id(value),)
