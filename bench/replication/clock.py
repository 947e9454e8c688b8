"""Timing fits, without the imports and compilation that only the first of them meets."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.paths import Path
from shrinklab.estimators.core.tuning import Problem, Splits, Tuning

Shared = TypeVar("Shared")


class Compiler:
    """Counts the times that numba has compiled or loaded a kernel, and tells `listener` when it is busy."""

    def __init__(self) -> None:
        self.count = self._depth = 0
        self.listener: Callable[[bool], None] = lambda busy: None

    def notice(self, starting: bool) -> None:
        self.count += 1
        self._depth += 1 if starting else -1
        self.listener(self._depth > 0)


@cache
def compiler() -> Compiler:
    from numba.core import event

    watched = Compiler()

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            watched.notice(True)

        def on_end(self, _: object) -> None:
            watched.notice(False)

    event.register("numba:compiler_lock", Listener())
    return watched


def load_count() -> tuple[int, int]:
    """Changes whenever something is imported or compiled."""
    return len(sys.modules), compiler().count


class TimedTuning(Tuning):
    """Every criterion is charged for the path and the folds that it uses, even if another computed them."""

    def __init__(self, problem: Problem, method: Method, seeding: Callable[[], AbstractContextManager[None]]) -> None:
        """Shared pieces are computed inside `seeding()`, so that it does not matter which criterion asks first."""
        super().__init__(problem, method)
        self._seeding = seeding
        self._shared: dict[object, tuple[Any, float]] = {}
        self.charges: dict[object, float] = {}
        """For each shared piece used since this was last cleared, the time that using it did not take."""

    def _share(self, name: object, compute: Callable[[], Shared]) -> Shared:
        if name not in self._shared:
            before, start = load_count(), perf_counter()
            with self._seeding():
                value = compute()
            self._shared[name] = value, perf_counter() - start if load_count() == before else float("nan")
            self.charges[name] = 0.0
        value, seconds = self._shared[name]
        self.charges.setdefault(name, seconds)
        return value

    @property
    def path(self) -> Path:
        return self._share("path", lambda: self.path_at(None))

    def fold_losses(self, folds: int | Splits) -> tuple[np.ndarray, np.ndarray]:
        _ = self.path
        return self._share(folds, lambda: Tuning.fold_losses(self, folds))
