"""Makes users' code repeat, wherever it gets its random numbers."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from bandit_tui.plugins.imprint import Generator, Imprint

_ENTROPY = vars(np.random.bit_generator)
_SYSTEM_BITS, _SYSTEM_SEED = _ENTROPY["randbits"], random.Random.seed


def _repeatable_seed(self: random.Random, a: Any = None, version: int = 2) -> None:
    _SYSTEM_SEED(self, random.getrandbits(64) if a is None else a, version)


def seed_globals(number: int) -> None:
    """Seeds `random` and `np.random`, and through them any generator made without a seed."""
    random.seed(number)
    np.random.seed(number % 2**32)  # noqa: NPY002 (it is users' code that draws from it)
    if _ENTROPY["randbits"] is _SYSTEM_BITS:
        _ENTROPY["randbits"] = random.getrandbits
        random.Random.seed = _repeatable_seed  # type: ignore[method-assign]


@contextmanager
def globals_kept() -> Iterator[None]:
    """Undoes any use or seeding of `random` and `np.random` within it."""
    plain, numpy = random.getstate(), np.random.get_state(legacy=False)  # noqa: NPY002
    bits, seed = _ENTROPY["randbits"], random.Random.seed
    try:
        yield
    finally:
        random.setstate(plain)
        np.random.set_state(numpy)  # noqa: NPY002
        _ENTROPY["randbits"], random.Random.seed = bits, seed  # type: ignore[method-assign]


def generators_in(values: Iterable[object]) -> list[Generator]:
    """However deep."""
    return list(dict.fromkeys(found for value in values for found in Imprint(value).generators))


def seed_generators(generators: Iterable[Generator], bits: np.random.SFC64) -> None:
    """Even those made with a fixed seed, with which every run would draw the same numbers."""
    for generator in generators:
        if isinstance(generator, random.Random):
            generator.seed(int(bits.random_raw()))
        elif isinstance(generator, np.random.RandomState):
            generator.seed(int(bits.random_raw()) % 2**32)
        else:
            kind: Any = type(generator.bit_generator)
            generator.bit_generator.state = kind(int(bits.random_raw())).state


def seed_own(owner: Any, bits: np.random.SFC64, spared: object = None) -> bool:
    """Seeds the generators that an agent or environment made. Returns whether it has any."""
    given = getattr(owner, "_given", ())
    kept = (value for name, value in vars(owner).items() if name not in given)
    own = [generator for generator in generators_in(kept) if generator is not spared]
    seed_generators(own, bits)
    return bool(own)
