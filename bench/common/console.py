"""Progress and messages, all on stderr."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich import progress


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Someone else's text on one line, without the characters that would command a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def in_bytes(count: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if count < 999.5:
            return f"{count:.3g} {unit}"
        count /= 1000
    return f"{count:.3g} TB"


class Progress:
    """A bar on a terminal, and a line now and then in a log."""

    _LOG_SECONDS = 30

    def __init__(self, what: str, total: int) -> None:
        self.what, self.total, self.stored, self.computed = what, total, 0, 0
        self.start = self._logged = time.monotonic()
        self._bar: progress.Progress | None = None

    def advance(self, stored: int = 0, computed: int = 0, total: int = 0) -> None:
        self.stored, self.computed, self.total = self.stored + stored, self.computed + computed, self.total + total
        left = self.total - self.stored
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=self.computed, total=left)
        elif time.monotonic() - self._logged > self._LOG_SECONDS:
            self._logged = time.monotonic()
            say(f"{self.what}: {self.computed:,} of {left:,} ({self.computed / max(left, 1):.0%})")

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich import console, progress

            columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
            self._bar = progress.Progress(
                "{task.description}", *columns, console=console.Console(stderr=True), transient=True
            )
            self._bar.add_task(self.what, total=self.total)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
