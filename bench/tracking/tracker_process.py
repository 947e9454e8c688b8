"""A Tracker in a child process, where MLflow does not take turns with the summaries and the report."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from shrinklab.bench.execution.child import Child

from .records import CellRecord, View
from .tracker import Ending, Tracker


class _Outcome(NamedTuple):
    problem: str | None


class TrackerProcess(Tracker):
    """The child is sent cells and then an `Ending`. It sends warnings, counts of waiting cells and an outcome."""

    def __init__(self, out: Path, name: str, *, warn: Callable[[str], None]) -> None:
        super().__init__(out, name, warn=warn)
        self._serve = partial(_serve, out, name)
        self._child: Child | None = None
        self._answers: queue.SimpleQueue[int | _Outcome] = queue.SimpleQueue()

    def start(self) -> None:
        if self._child is None:
            self._child = Child(self._serve)
            threading.Thread(target=self._listen, args=[self._child], daemon=True).start()

    def finish(
        self, view: View, report: Path, state: str, on_progress: Callable[[int], None] | None = None
    ) -> str | None:
        self._send(Ending(view, report, state))
        while not isinstance(answer := self._answers.get(), _Outcome):
            if on_progress:
                on_progress(answer)
        assert self._child
        self._child.stop()
        return answer.problem

    def stop(self) -> None:
        super().stop()
        if self._child:
            self._child.stop()

    def _send(self, item: CellRecord | Ending) -> None:
        self.start()
        assert self._child
        with suppress(OSError):  # the listener says that the child is gone
            self._child.pipe.send(item)

    def _listen(self, child: Child) -> None:
        try:
            while not isinstance(answer := child.pipe.recv(), _Outcome):
                if isinstance(answer, str):
                    self._warn(answer)
                else:
                    self._answers.put(answer)
        except Exception:  # also whatever a pipe raises when `stop` closes it
            self._fail("the process that logs to it ended")
        else:
            self._problem = answer.problem
        finally:
            self._answers.put(_Outcome(self._problem))


def _serve(out: Path, name: str, pipe: Connection) -> None:
    turn = threading.Lock()

    def answer(message: str | int | _Outcome) -> None:
        with turn:
            pipe.send(message)

    tracker = Tracker(out, name, warn=answer)
    tracker.start()
    while not isinstance(item := pipe.recv(), Ending):
        tracker.log(item)
    answer(_Outcome(tracker.finish(item.view, item.report, item.state, answer)))
