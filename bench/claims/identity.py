"""An identity: a claim that must hold on every data set, and the function that checks it."""

import importlib
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator
from threadpoolctl import threadpool_limits

from .recorder import Recorder

Status = Literal["as stated", "conditional", "misstated"]
Check = Callable[[Generator, Recorder], None]


@dataclass(frozen=True)
class Identity:
    id: str
    number: int
    section: str
    title: str
    statement: str
    """The claim, corrected and bounded."""
    status: Status
    """How the chapter's own wording fares."""
    implied: bool
    """Whether the chapter implies the claim without stating it."""
    holds: str
    fails: str
    """Where the chapter's wording holds and where it fails; empty if it is true as stated."""
    function: Check


class Section:
    """The identities of one section of the chapter, in the order they are declared."""

    def __init__(self, number: str) -> None:
        self.number = number
        self.identities: list[Identity] = []

    def identity(
        self,
        number: int,
        title: str,
        statement: str,
        *,
        status: Status = "as stated",
        implied: bool = False,
        holds: str = "",
        fails: str = "",
    ) -> Callable[[Check], Check]:
        """Declare an identity. Its id is the function's name, with hyphens."""

        def declare(function: Check) -> Check:
            id = function.__name__.replace("_", "-")
            self.identities.append(
                Identity(id, number, self.number, title, statement, status, implied, holds, fails, function)
            )
            return function

        return declare


@contextmanager
def repeatable(name: str, seed: int) -> Iterator[Generator]:
    """A random stream of this name's own, with BLAS on one thread so that the core count changes no digit."""
    importlib.import_module("scipy.linalg")  # the limit reaches only a BLAS that is already loaded
    with threadpool_limits(1, "blas"):
        yield np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(zlib.crc32(name.encode()),)))
