"""Running a block in a child process, so that a fit that hangs or crashes can be named, and costs only itself."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import NamedTuple

import numpy as np

from shrinklab.bench.replication.clock import compiler
from shrinklab.estimators.core.tuning import Problem, Tuning

from .block import Job, Rows, Task, failure, prepared_for, replicate, units, with_design
from .child import Child

_ATTEMPTS = 2
_IDLE_SECONDS = 60  # a cluster's worker outlives the run, and its child should not
_warmed: set[str] = set()


class _InHand(NamedTuple):
    """The key that the child is computing, and since when. The clock stands still while it compiles."""

    key: str = ""
    began: float = math.inf


class _Loss(NamedTuple):
    key: str
    status: str
    message: str


class _Guard:
    """Keeps one child for all the blocks of a run, and replaces it when it is lost."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._task: Task | None = None
        """The last that the child was sent."""

    def replicate(self, task: Task, rep: int, keys: list[str]) -> Rows | _Loss:
        if self._child and (not self._child.is_alive or (self._task and self._task.job.run != task.job.run)):
            self._stop()
        if self._child is None:
            _warm_up(task.job)  # so that each forked child need not
            self._child = Child(_serve)
        with contextlib.suppress(OSError):  # it has died, as the wait will show
            if self._task is not task:
                has_design = self._task is not None and self._task.job.token == task.job.token
                self._child.pipe.send(replace(task, job=replace(task.job, design=None)) if has_design else task)
                self._task = task
            self._child.pipe.send((rep, keys))
        if isinstance(outcome := _await(self._child, task.job.timeout), _Loss):
            self._stop()
        return outcome

    def _stop(self) -> None:
        if self._child:
            self._child.stop()
        self._child = self._task = None


_guard = _Guard()


def guarded(task: Task) -> Iterator[Rows]:
    """Each replication's results. A fit that is lost is tried once more before it is charged."""
    prepared_for(task.job)  # what is wrong with the worker is no fit's fault
    keys = list(units(task.job.setting))
    for rep in task.reps:
        lacking = [key for key in keys if rep in task.wanted.get(key, ())]
        losses: Counter[str] = Counter()
        rows: Rows = {}
        while lacking and isinstance(outcome := _guard.replicate(task, rep, lacking), _Loss):
            losses.update([outcome.key] if outcome.key else lacking)
            rows |= {key: failure(outcome.status, outcome.message) for key in lacking if losses[key] == _ATTEMPTS}
            lacking = [key for key in lacking if key not in rows]
        yield rows | outcome if lacking and isinstance(outcome, dict) else rows


def _warm_up(job: Job) -> None:
    """Import and compile, which is no part of a fit's time. Of the methods only our own are run, on toy data."""
    compiler()
    prepared, rng = prepared_for(job), np.random.default_rng(0)
    with contextlib.suppress(Exception):  # each fit will meet the same error, and record it
        getattr(prepared.population, "bayes_error", None)
    classes = 2 if job.setting.task == "classes" else 0
    problem = Problem(rng.standard_normal((40, 12)), np.arange(40) % 2, classes)
    for part in {cell.estimator.digest: cell.estimator for cell in job.setting.cells}.values():
        with contextlib.suppress(Exception):
            built = prepared.estimator(part)
            if part.target.startswith("shrinklab.estimators.methods") and part.target not in _warmed:
                _warmed.add(part.target)
                Tuning(problem, built).fold_losses(2)


def _serve(pipe: Connection) -> None:
    """The child's work. It is sent a task, and then each replication with the keys to compute."""
    key = ""

    def starting(started: str) -> None:
        nonlocal key
        key = started
        pipe.send(_InHand(key, time.monotonic()))

    compiler().listener = lambda busy: pipe.send(_InHand(key, math.inf if busy or not key else time.monotonic()))
    while pipe.poll(_IDLE_SECONDS):
        if isinstance(order := pipe.recv(), Task):
            task, cells = with_design(order), units(order.job.setting)
            if order.job.design is not None:
                _warm_up(task.job)
        else:
            rep, keys = order
            pipe.send(replicate(task, rep, {wanted: cells[wanted] for wanted in keys}, starting))
            key = ""


def _await(child: Child, timeout: float | None) -> Rows | _Loss:
    """The child's next replication, or its loss."""
    in_hand = _InHand()
    with contextlib.suppress(EOFError, OSError):
        while child.is_alive or child.pipe.poll():  # its own children may hold the pipe open after its death
            if child.pipe.poll(0.02):
                if isinstance(message := child.pipe.recv(), dict):
                    return message
                in_hand = message
            elif timeout is not None and time.monotonic() - in_hand.began > timeout and not child.pipe.poll():
                return _Loss(in_hand.key, "timed_out", f"It ran past the time limit of {timeout:g} s.")
    return _Loss(in_hand.key, "crashed", f"Its worker process {child.cause_of_death()}.")
