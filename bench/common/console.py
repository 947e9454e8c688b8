"""Progress and messages: on stderr, or in a notebook's cell."""

import html
import sys
import time
from typing import Protocol, Self

lazy from rich import console, progress


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython.get_ipython(), "kernel") if ipython else False


def say(message: str) -> None:
    print(message, file=sys.stdout if in_notebook() else sys.stderr, flush=True)  # a notebook shows stderr as an error


class _Meter(Protocol):
    def show(self, done: int, total: int) -> None: ...
    def close(self) -> None: ...


class _Log:
    """A line now and then."""

    def __init__(self, what: str) -> None:
        self._what, self._shown = what, time.monotonic()

    def show(self, done: int, total: int) -> None:
        if time.monotonic() - self._shown > 30:
            self._shown = time.monotonic()
            say(f"{self._what}: {done:,} of {total:,} ({done / max(total, 1):.0%})")

    def close(self) -> None:
        pass


class _TerminalBar:
    def __init__(self, what: str, total: int) -> None:
        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
        self._bar = progress.Progress(
            "{task.description}", *columns, console=console.Console(stderr=True), transient=True
        )
        self._task = self._bar.add_task(what, total=total)
        self._bar.start()

    def show(self, done: int, total: int) -> None:
        self._bar.update(self._task, completed=done, total=total)

    def close(self) -> None:
        self._bar.stop()


class _NotebookBar:
    """Plain HTML, so that it needs no widgets."""

    def __init__(self, what: str, total: int) -> None:
        self._what, self._start, self._shown = what, time.monotonic(), 0.0
        self._handle = sys.modules["IPython"].display.display(self._bar(0, total), raw=True, display_id=True)

    def _bar(self, done: int, total: int) -> dict[str, str]:
        seconds = (time.monotonic() - self._start) * (total - done) / max(done, 1)
        text = f"{self._what}: {done:,} of {total:,}" + (f", about {seconds:,.0f} s to go" if done else "")
        return {
            "text/html": f'<progress value="{done}" max="{total}"></progress> {html.escape(text)}',
            "text/plain": text,
        }

    def show(self, done: int, total: int) -> None:
        if time.monotonic() - self._shown > 0.2:
            self._shown = time.monotonic()
            self._handle.update(self._bar(done, total), raw=True)

    def close(self) -> None:
        self._handle.update({"text/html": "", "text/plain": ""}, raw=True)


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
    """A bar on a terminal or in a notebook, and a line now and then in a log."""

    def __init__(self, what: str, total: int) -> None:
        self.what, self.total, self.stored, self.computed = what, total, 0, 0
        self.start = time.monotonic()
        self._meter: _Meter = _Log(what)

    def advance(self, stored: int = 0, computed: int = 0, total: int = 0) -> None:
        self.stored, self.computed, self.total = self.stored + stored, self.computed + computed, self.total + total
        self._meter.show(self.computed, self.total - self.stored)

    def __enter__(self) -> Self:
        if in_notebook():
            self._meter = _NotebookBar(self.what, self.total)
        elif sys.stderr.isatty():
            self._meter = _TerminalBar(self.what, self.total)
        return self

    def __exit__(self, *_: object) -> None:
        self._meter.close()
