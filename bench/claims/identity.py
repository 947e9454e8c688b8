"""An identity: a claim that must hold on every data set, and the function that checks it."""

import importlib
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from .claim import Wording
from .outcome import Outcome
from .recorder import Recorder

Checker = Callable[[Generator, Recorder], None]


@dataclass(frozen=True)
class Identity:
    id: str
    wording: Wording
    function: Checker

    def check(self, seed: int) -> Outcome:
        """Run its rule and its control. The outcome depends on nothing but the seed."""
        recorder = Recorder()
        with repeatable(self.id, seed) as rng:
            self.function(rng, recorder)
        return recorder.outcome()


class Identities(dict[str, Identity]):
    """The identities of a module, by id."""

    def add(self, number: int, title: str, statement: str, **wording: Any) -> Callable[[Checker], Checker]:
        """Declare an identity. Its id is the function's name, with hyphens."""

        def declare(function: Checker) -> Checker:
            name = function.__name__.replace("_", "-")
            self[name] = Identity(name, Wording(number=number, title=title, statement=statement, **wording), function)
            return function

        return declare


@contextmanager
def repeatable(name: str, seed: int) -> Iterator[Generator]:
    """A random stream of this name's own, with BLAS on one thread so that the core count changes no digit."""
    importlib.import_module("scipy.linalg")  # the limit reaches only a BLAS that is already loaded
    with threadpool_limits(1, "blas"):
        yield np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(zlib.crc32(name.encode()),)))
