"""Running a block in a child process, so that a fit that hangs or crashes can be named, and costs only itself."""

from __future__ import annotations

import contextlib
import ctypes
import math
import mmap
import os
import signal
import time
import warnings
from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from multiprocessing.connection import Connection, Pipe
from typing import NoReturn

import numpy as np

from shrinklab.bench.planning.plan import Cell
from shrinklab.bench.replication.clock import compiler
from shrinklab.estimators.core.tuning import Problem, Tuning

from .block import Rows, Task, failure, prepared_for, replicate, units
from .processes import follow_parent

_ATTEMPTS = 2
_warmed: set[str] = set()


class _FitInHand(ctypes.Structure):
    """Memory shared with the child: the place of the key that it is computing, or −1, and when it began."""

    _fields_ = (("place", ctypes.c_int64), ("began", ctypes.c_double))

    def clear(self) -> None:
        self.place, self.began = -1, math.inf


def guarded(task: Task) -> Generator[Rows, None, None]:
    """Each replication's results. A fit that is lost is tried once more before it is charged."""
    cells = units(task.job.setting)
    _warm_up(task, cells)
    keys, in_hand = list(cells), _FitInHand.from_buffer(mmap.mmap(-1, ctypes.sizeof(_FitInHand)))
    losses: Counter[str] = Counter()
    charged: Rows = {}
    done = 0
    while done < len(task.reps):
        in_hand.clear()
        with _child(task, task.reps[done:], cells, set(charged), in_hand) as (pid, pipe):
            while done < len(task.reps) and isinstance(outcome := _await(pid, pipe, in_hand, task.job.timeout), dict):
                yield outcome | charged
                done, charged = done + 1, {}
                losses.clear()
        if done < len(task.reps):
            rep = task.reps[done]
            lacking = [key for key in keys if rep in task.wanted.get(key, ()) and key not in charged]
            for key in [keys[in_hand.place]] if in_hand.place >= 0 and keys[in_hand.place] in lacking else lacking:
                losses[key] += 1
                if losses[key] == _ATTEMPTS:
                    assert isinstance(outcome, tuple)
                    charged[key] = failure(*outcome)
            if charged.keys() >= set(lacking):
                yield charged
                done, charged = done + 1, {}
                losses.clear()


def _warm_up(task: Task, cells: Mapping[str, Cell]) -> None:
    """Set up here what each child would otherwise have to. Of the methods only our own are run, on toy data."""
    compiler()
    prepared, rng = prepared_for(task.job), np.random.default_rng(0)
    with contextlib.suppress(Exception):  # each fit will meet the same error, and record it
        getattr(prepared.population, "bayes_error", None)
    classes = 2 if task.job.setting.task == "classes" else 0
    problem = Problem(rng.standard_normal((40, 12)), np.arange(40) % 2, classes)
    for part in {cell.estimator.digest: cell.estimator for cell in cells.values()}.values():
        with contextlib.suppress(Exception):
            built = prepared.estimator(part)
            if part.target.startswith("shrinklab.estimators.methods") and part.target not in _warmed:
                _warmed.add(part.target)
                Tuning(problem, built).fold_losses(2)


@contextlib.contextmanager
def _child(
    task: Task, reps: Sequence[int], cells: Mapping[str, Cell], skipped: set[str], in_hand: _FitInHand
) -> Generator[tuple[int, Connection], None, None]:
    pipe, childs_end = Pipe(duplex=False)
    parent = os.getpid()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # our other threads hold no locks
        pid = os.fork()
    if pid == 0:
        _work(task, reps, cells, skipped, in_hand, childs_end, parent)
    childs_end.close()
    try:
        yield pid, pipe
    finally:
        pipe.close()
        with contextlib.suppress(ChildProcessError):
            if os.waitpid(pid, os.WNOHANG)[0] == 0:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def _work(
    task: Task,
    reps: Sequence[int],
    cells: Mapping[str, Cell],
    skipped: set[str],
    in_hand: _FitInHand,
    pipe: Connection,
    parent: int,
) -> NoReturn:
    places = {key: place for place, key in enumerate(cells)}

    def starting(key: str) -> None:
        in_hand.place, in_hand.began = places[key], time.monotonic()

    def compiling(busy: bool) -> None:
        in_hand.began = math.inf if busy else time.monotonic()

    try:
        follow_parent(parent)
        compiler().listener = compiling
        for rep in reps:
            rows = replicate(task, rep, {key: cell for key, cell in cells.items() if key not in skipped}, starting)
            in_hand.clear()
            pipe.send(rows)
            skipped = set()
    finally:
        os._exit(0)


def _await(pid: int, pipe: Connection, in_hand: _FitInHand, timeout: float | None) -> Rows | tuple[str, str]:
    """The child's next replication, or the status and message of its loss."""
    while not pipe.poll(0.02):
        if timeout is not None and time.monotonic() - in_hand.began > timeout and not pipe.poll():
            return "timed_out", f"It ran past the time limit of {timeout:g} s."
        if (ended := os.waitpid(pid, os.WNOHANG))[0] and not pipe.poll():  # its own children may hold the pipe open
            return _death(ended[1])
    try:
        return pipe.recv()
    except (EOFError, OSError):
        with contextlib.suppress(ChildProcessError):
            return _death(os.waitpid(pid, 0)[1])
        return _death(0)


def _death(wait_status: int) -> tuple[str, str]:
    code = os.waitstatus_to_exitcode(wait_status)
    how = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with status {code}"
    return "crashed", f"Its worker process {how}."
