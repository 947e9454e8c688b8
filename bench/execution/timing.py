"""Timing a few replications of each task, in a child process that can be stopped wherever it is."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection

from shrinklab.bench.common.errors import RunError
from shrinklab.bench.replication.clock import compiler

from .block import Task, prepared_for, replicate, units
from .child import Child

MOST_REPLICATIONS = 12
_ENOUGH_SECONDS = 0.02
_MOST_COLD = 4


@dataclass(frozen=True)
class Cost:
    """Seconds to set a task up, and for each replication. Unless it `finished`, they are lower bounds."""

    setup: float
    each: float
    finished: bool = True


@dataclass(frozen=True)
class Lap:
    """The set-up, or one replication. A `cold` one imported or compiled something, which a run does only once."""

    seconds: float
    cold: bool = False


def cost_of(laps: Sequence[Lap], cut_short: float | None = None) -> Cost:
    """`laps` begin with the set-up. `cut_short` is how long the next one had run when it was lost."""
    if not laps:
        return Cost(cut_short or 0.0, 0.0, finished=False)
    setup, seconds = 0.0 if laps[0].cold else laps[0].seconds, [lap.seconds for lap in laps[1:] if not lap.cold]
    if cut_short is not None:
        return Cost(setup, (sum(seconds) + cut_short) / (len(seconds) + 1), finished=False)
    warm = [lap.seconds for lap in laps[2:] if not lap.cold] or [laps[-1].seconds]
    each = sum(warm) / len(warm)
    return Cost(setup + (0.0 if laps[1].cold else max(laps[1].seconds - each, 0.0)), each)


def time_tasks(tasks: Sequence[Task], budget: float, limit: float) -> tuple[list[Cost], float]:
    """The costs of the first tasks, and the time spent on them. None is begun once the `budget` is spent."""
    compiler()
    costs: list[Cost] = []
    spent = 0.0
    while len(costs) < len(tasks) and spent < budget:
        with _child(tasks[len(costs) :]) as pipe:
            while len(costs) < len(tasks) and spent < budget:
                cost, seconds = _follow(pipe, limit)
                costs.append(cost)
                spent += seconds
                if not cost.finished:
                    break
    return costs, spent


def _follow(pipe: Connection, limit: float) -> tuple[Cost, float]:
    """One task's cost, and the time that it took. The clock stands still while the child compiles."""
    laps: list[Lap] = []
    spent, in_lap, compiling = 0.0, 0.0, False
    while True:
        start, message = time.monotonic(), None
        with contextlib.suppress(EOFError, OSError):
            message = pipe.recv() if pipe.poll(None if compiling else max(limit - in_lap, 0)) else None
        waited = 0.0 if compiling else time.monotonic() - start
        spent, in_lap = spent + waited, in_lap + waited
        match message:
            case Lap():
                laps, in_lap = [*laps, message], 0.0
            case bool():
                compiling = message
            case RunError():
                raise message
            case _:
                return cost_of(laps, in_lap if message is None else None), spent


@contextlib.contextmanager
def _child(tasks: Sequence[Task]) -> Iterator[Connection]:
    child = Child(partial(_work, tasks))
    try:
        child.pipe.recv()  # its start is no part of any task's time
        yield child.pipe
    finally:
        child.stop()


def _work(tasks: Sequence[Task], pipe: Connection) -> None:
    compiler().listener = pipe.send
    pipe.send("ready")
    try:
        for task in tasks:
            for lap in _laps(task):
                pipe.send(lap)
            pipe.send("done")
    except RunError as error:
        pipe.send(error)


def _laps(task: Task) -> Iterator[Lap]:
    def set_up() -> None:
        prepared = prepared_for(task.job)
        with contextlib.suppress(Exception):  # each fit will meet the same error, and record it
            _ = prepared.population

    yield _lap(set_up)
    cells, warm, cold = units(task.job.setting), 0.0, 0
    for place, rep in enumerate(task.reps):
        yield (lap := _lap(replicate, task, rep, cells))
        warm, cold = warm + lap.seconds * (place > 0 and not lap.cold), cold + lap.cold
        if warm > _ENOUGH_SECONDS or cold == _MOST_COLD:
            return


def _lap(work: Callable[..., object], *arguments: object) -> Lap:
    loaded, start = (len(sys.modules), compiler().count), time.perf_counter()
    work(*arguments)
    return Lap(time.perf_counter() - start, cold=loaded != (len(sys.modules), compiler().count))
