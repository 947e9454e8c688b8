"""A child process, which can crash or be stopped at no cost to its parent."""

import contextlib
import multiprocessing
import os
import signal
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection

lazy import psutil
lazy from joblib.externals.loky.backend import context

from .processes import follow_parent, sequential_joblib

_START_METHOD = "fork" if "fork" in multiprocessing.get_all_start_methods() else "loky"
"""A forked child has all that its parent has imported and compiled. Windows cannot fork."""


class Child:
    """Runs `work(pipe)`, where `pipe` is the other end of this one's. It ends with its parent at the latest."""

    def __init__(self, work: Callable[[Connection], None]) -> None:
        multiprocessing.current_process().daemon = False  # Dask's workers are daemons, which may have no children
        self.pipe, childs_end = multiprocessing.Pipe()
        with warnings.catch_warnings(action="ignore"):  # about forking: our other threads hold no locks
            start = context.get_context(_START_METHOD).Process
            self._process = start(target=_main, args=(work, childs_end, os.getpid()), daemon=True)
            self._process.start()
        childs_end.close()

    @property
    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def cause_of_death(self) -> str:
        self._process.join(5)
        code = self._process.exitcode or 0
        return f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"

    def stop(self) -> None:
        if self.is_alive:
            with contextlib.suppress(psutil.NoSuchProcess):
                child = psutil.Process(self._process.pid)
                for process in (child, *child.children(recursive=True)):  # such as an Rscript that hangs
                    with contextlib.suppress(psutil.NoSuchProcess):
                        process.kill()
        self._process.join()
        self.pipe.close()


def _main(work: Callable[[Connection], None], pipe: Connection, parent: int) -> None:
    try:
        multiprocessing.current_process().daemon = False  # a user's code may start processes of its own
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork has the handlers of a command
        signal.set_wakeup_fd(-1)
        follow_parent(parent)
        with sequential_joblib():
            work(pipe)
    finally:
        os._exit(0)
