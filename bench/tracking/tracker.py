"""Mirrors cells into MLflow on a background thread, so that logging overlaps with computing."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from shrinklab.bench.common.errors import RunError

from .destination import Destination
from .records import CellRecord, View
from .stamp import Stamp
from .text import experiment_name
lazy from .mirror import Mirror

_QUEUE_LENGTH = 2048
_POLL_SECONDS = 0.1
_STALL_SECONDS = 120

# A stopped tracker's thread may still be inside a call, so the next one for that experiment waits its turn.
_turns: dict[tuple[str, str], threading.Lock] = {}


class Ending(NamedTuple):
    view: View
    report: Path
    state: str


class Tracker:
    """Keeps one finished run per cell in the MLflow experiment `name`.

    Call `start`, `log` for every cell of the plan, then `finish`. No method raises because of trouble with MLflow or
    the disk. `warn` receives, usually on the background thread, each repair made, the first artifact that fails and
    the sentence that `finish` will return. Two trackers for one name and folder must not overlap.
    """

    def __init__(self, out: Path, name: str, *, warn: Callable[[str], None] = lambda message: None) -> None:
        self._destination = Destination(out)
        self._name = experiment_name(name)
        self._warn = warn
        self._stamp = Stamp(self._destination.database, self._name)
        self._queue: queue.Queue[CellRecord | Ending] = queue.Queue(_QUEUE_LENGTH)
        self._thread = threading.Thread(target=self._work, name="shrinklab-tracker", daemon=True)
        self._problem: str | None = None
        self._last_pulse = time.monotonic()

    def is_current(self, state: str) -> bool:
        """Whether the local database still holds the last complete sync, and that had this `state`."""
        return self._destination.is_local and self._stamp.matches(state)

    def start(self) -> None:
        """Start the thread, unless it has been started."""
        if self._thread.ident is None:
            self._destination.configure()
            self._last_pulse = time.monotonic()
            self._thread.start()

    def log(self, record: CellRecord) -> None:
        """Queue a cell. This waits only while MLflow is a full queue behind."""
        self._send(record)

    def finish(
        self, view: View, report: Path, state: str, on_progress: Callable[[int], None] | None = None
    ) -> str | None:
        """Wait for the queue, save the view and attach the `report` folder's files.

        Returns None, or a sentence that says why MLflow is not up to date.
        """
        self._send(Ending(view, report, state))
        while self._is_working():
            if on_progress:
                on_progress(max(self._queue.qsize() - 1, 0))
            self._thread.join(_POLL_SECONDS)
        if on_progress and self._problem is None:
            on_progress(0)
        return self._problem

    def stop(self) -> None:
        """Abandon the sync without waiting. The next one repairs what is left."""
        self._problem = self._problem or self._sentence("logging was interrupted")

    def _send(self, item: CellRecord | Ending) -> None:
        self.start()
        while self._is_working():
            with suppress(queue.Full):
                self._queue.put(item, timeout=_POLL_SECONDS)
                return

    def _is_working(self) -> bool:
        if self._thread.is_alive() and time.monotonic() - self._last_pulse > _STALL_SECONDS:
            self._fail(f"it has not answered for {_STALL_SECONDS} seconds")
        return self._problem is None and self._thread.is_alive()

    def _sentence(self, reason: str) -> str:
        return f"MLflow at {self._destination.address} is not up to date: {reason}."

    def _fail(self, reason: str) -> None:
        if self._problem is None:
            self._problem = self._sentence(reason)
            self._warn(self._problem)

    def _work(self) -> None:
        try:
            with _turns.setdefault((self._destination.uri, self._name), threading.Lock()):
                self._sync()
        except Exception as error:
            self._fail(self._destination.explain(error))

    def _sync(self) -> None:
        with self._destination.client(self._warn) as client:
            self._pulse()
            self._stamp.void()
            mirror = Mirror(client, self._destination, self._name, self._warn, self._pulse)
            while not isinstance(item := self._receive(), Ending):
                mirror.put(item)
            mirror.complete(item.view, item.report)
        if self._destination.is_local:
            database = self._destination.database
            if not database.exists() or not mirror.run_ids <= database.live_runs(self._name).keys():
                raise RunError("the database or some of its runs were deleted meanwhile")
            if mirror.artifacts.all_written:
                self._stamp.write(item.state)

    def _receive(self) -> CellRecord | Ending:
        while True:
            self._pulse()
            with suppress(queue.Empty):
                return self._queue.get(timeout=_POLL_SECONDS)

    def _pulse(self) -> None:
        if self._problem is not None:
            raise RunError(self._problem)
        self._last_pulse = time.monotonic()
