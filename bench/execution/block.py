"""A block of replications, as a worker receives and runs it."""

import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from shrinklab.bench.common.errors import RunError
from shrinklab.bench.common.secrets import scrubbed
from shrinklab.bench.planning.plan import Cell, Keys, Setting
from shrinklab.bench.planning.plugins import Packages, Sources, forget, installed, serve
from shrinklab.bench.r.method import close_sessions
from shrinklab.bench.replication.prepared import PreparedSetting
from shrinklab.bench.replication.replication import Replication
from shrinklab.bench.store.records import Records
from shrinklab.bench.store.variants import Inputs
from shrinklab.estimators.core.errors import FitError
from shrinklab.simulations.design import Scores

from .watch import Watch

Rows = dict[str, Scores]
"""One replication's results, by key; and under `_INPUTS`, what users' code has read so far."""
_INPUTS = "inputs"

_MESSAGE_LENGTH = 1000


@dataclass(frozen=True)
class Job:
    """A setting with all that a worker needs to run it, wherever that worker is."""

    token: str
    setting: Setting
    design: bytes | None
    """Pickled, since it can be loaded only once the plug-ins are served. None if the worker should have the job."""
    values: Mapping[str, Keys]
    sources: Sources
    packages: Packages
    secrets: frozenset[str]
    timeout: float | None
    run: str
    """The same for all the jobs of a run, and for no other's."""


@dataclass(frozen=True)
class Task:
    job: Job
    reps: Sequence[int]
    wanted: Mapping[str, frozenset[int]]
    """For each key, those of the replications that it lacks."""
    seconds: float
    """The block ends with the first replication that takes it past this."""
    guarded: bool


@dataclass(frozen=True)
class Block:
    """The results of a task's first `done` replications."""

    done: int
    results: Mapping[str, Records]
    seconds_each: float
    inputs: Inputs
    """What users' code has read."""


def units(setting: Setting) -> dict[str, Cell]:
    """Each key that a setting has in the store, and a cell that computes it. An estimator's keys are together."""
    by_estimator: dict[str, dict[str, Cell]] = defaultdict(dict)
    for cell in setting.cells:
        by_estimator[cell.estimator.digest] |= {key: cell for key in (cell.key, *cell.measure_keys, cell.curve) if key}
    return {key: cell for cells in by_estimator.values() for key, cell in cells.items()}


_KEPT = 3
_prepared: dict[str, PreparedSetting] = {}
_jobs: dict[str, Job] = {}
_package = cache(installed)
_watch = Watch()
_served = {"run": ""}


class DesignNeeded(Exception):
    """The task must be sent again, with its design."""


def with_design(task: Task) -> Task:
    """A worker keeps its last few jobs, since one may hold a large table, or an object that reads one."""
    job = _jobs.pop(task.job.token, task.job)
    if job.design is None:
        raise DesignNeeded
    _jobs[job.token] = job
    if len(_jobs) > _KEPT:
        del _jobs[next(iter(_jobs))]
    return replace(task, job=job)


def prepared_for(job: Job) -> PreparedSetting:
    """A worker keeps its last few settings: some designs take a while to set up."""
    if job.run != _served["run"]:  # a cluster's worker outlives a run, and a module may hold what it once read
        _served["run"] = job.run
        _prepared.clear()
        forget()
        close_sessions()
        _watch.follow(job.sources, job.packages)
    serve(job.sources)
    _watch.begin()
    if job.token not in _prepared:
        if other := [name for name, ours in job.packages.items() if _package(name) != ours]:
            raise RunError(f"A worker lacks {other[0]}, or has another version of it than this machine.")
        if len(_prepared) >= _KEPT:
            del _prepared[next(iter(_prepared))]
        assert job.design is not None
        _prepared[job.token] = PreparedSetting(job.setting, pickle.loads(job.design), job.values)
    return _prepared[job.token]


def failure(status: str, message: str) -> Scores:
    return {"status": status, "message": message}


def replicate(
    task: Task, rep: int, cells: Mapping[str, Cell], starting: Callable[[str], None] = lambda key: None
) -> Rows:
    """The results that a replication lacks, of these. A failure is a result."""
    replication = Replication(prepared_for(task.job), rep)
    rows: Rows = {}
    for key, cell in cells.items():
        if rep not in task.wanted.get(key, ()):
            continue
        starting(key)
        try:
            if not rows:  # drawing the data is no part of the first fit's time
                _ = replication.data
                starting(key)
            row = {"status": "ok"} | _compute(replication, task.job.setting, cell, key)
        except FitError as error:
            row = failure(error.status, str(error))
        except (Exception, SystemExit) as error:
            status = "no_resources" if isinstance(error, MemoryError | OSError | ImportError) else "error"
            row = failure(status, f"{type(error).__name__}: {error}")
        if "message" in row:
            row["message"] = scrubbed(row["message"], task.job.secrets)[:_MESSAGE_LENGTH]
        rows[key] = row
    if rep == task.reps[0]:
        _watch.check_mentions()
    return rows | {_INPUTS: _watch.inputs}


def _compute(replication: Replication, setting: Setting, cell: Cell, key: str) -> Scores:
    if key in cell.measure_keys:
        return replication.added_measure(cell, setting.measures[cell.measure_keys.index(key)])
    return replication.score(cell) if key == cell.key else replication.curve(cell)


def collect(task: Task, replications: Iterator[Rows]) -> Block:
    """Gather a task's replications, in order, until its time is up."""
    gathered: dict[str, list[Scores]] = defaultdict(list)
    inputs: Inputs = {}
    times = [time.perf_counter()]
    for rep, rows in zip(task.reps, replications, strict=False):
        for owner, seen in rows.pop(_INPUTS, {}).items():
            inputs.setdefault(owner, {}).update(seen)
        for key, row in rows.items():
            gathered[key].append(row | {"rep": rep})
        times.append(time.perf_counter())
        if times[-1] - times[0] > task.seconds:
            break
    done = len(times) - 1
    # The first replication may have paid for imports and compilation.
    seconds_each = (times[-1] - times[1]) / (done - 1) if done > 1 else times[1] - times[0]
    return Block(done, {key: Records.of(rows) for key, rows in gathered.items()}, seconds_each, inputs)
