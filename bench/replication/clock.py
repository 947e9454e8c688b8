"""Noticing imports and compilation, which only the first fit meets and which are no part of its time."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

lazy from numba.core import event


class Compiler:
    """Counts the times that numba has compiled or loaded a kernel, and tells `listener` when it is busy."""

    def __init__(self) -> None:
        self.count = self._depth = 0
        self.listener: Callable[[bool], None] = lambda busy: None

    def notice(self, starting: bool) -> None:
        self.count += 1
        self._depth += 1 if starting else -1
        self.listener(self._depth > 0)

    @contextmanager
    def busy(self) -> Iterator[None]:
        """For other work that is done once, such as starting R."""
        self.notice(True)
        try:
            yield
        finally:
            self.notice(False)


@cache
def compiler() -> Compiler:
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
