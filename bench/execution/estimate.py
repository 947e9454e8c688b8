"""How long work would take, by a trial that is not stored and that has a time limit."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
lazy from joblib import cpu_count

from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import Setting

from .block import Task
from .engine import Work, job_for
from .pool import Pool
from .timing import MOST_REPLICATIONS, Cost, time_tasks

TRIAL_SECONDS = 15.0
"""No further setting is tried after this long. Compilation is not counted."""
REPLICATION_SECONDS = 8.0
"""A replication that takes longer is stopped."""
_BATCH_TASKS, _BATCH_BYTES = 500, 2**26


@dataclass(frozen=True)
class Stretch:
    """`count` replications of a setting that lack the same keys. They are timed together, as fits share work."""

    setting: Setting
    keys: frozenset[str]
    count: int

    @property
    def kind(self) -> Hashable:
        """Stretches of one kind differ only in their design's keys and their seed."""
        cells = (cell for cell in self.setting.cells if cell.key in self.keys or cell.curve in self.keys)
        parts = frozenset((cell.estimator.name, cell.criterion and cell.criterion.name) for cell in cells)
        return self.setting.design.name, parts, len(self.keys)

    @property
    def size(self) -> int:
        return max(math.prod(self.setting.shape), 1)


@dataclass(frozen=True)
class Duration:
    seconds: float
    at_least: bool
    """Some of the work did not finish in the trial, or nothing like it was tried."""


def count_once(works: Sequence[Work]) -> None:
    """Settings may share cells, as those of claims do. Leave each lacking fit with the first that wants it."""
    taken: dict[str, int] = defaultdict(int)
    for work in works:
        for key, lacking in work.lacking.items():
            lacking[: taken[key]] = False
            taken[key] = max(taken[key], len(lacking))


def stretches(work: Work) -> Iterator[Stretch]:
    counts = {key: int(lacking.sum()) for key, lacking in work.lacking.items()}
    done = 0
    for count in sorted(set(counts.values()) - {0}):
        yield Stretch(work.setting, frozenset(key for key in counts if counts[key] >= count), count - done)
        done = count


def estimate(works: Sequence[Work], resources: Resources, pool: Pool) -> Duration:
    """The time that the pool would take to compute what these settings lack."""

    def trial(tasks: Sequence[Task], seconds: float) -> tuple[list[Cost], float]:
        [(_, timed)] = pool.each(partial(time_tasks, budget=seconds, limit=REPLICATION_SECONDS), [tasks])
        return timed

    wanted = in_trial_order([stretch for work in works for stretch in stretches(work)])
    workers = pool.workers if pool.is_remote else min(pool.workers, cpu_count())
    return total(wanted, _costs(wanted, resources, trial), workers, resources.timeout)


def in_trial_order(wanted: Sequence[Stretch]) -> list[Stretch]:
    """The largest of each kind, then ever more finely among the rest: wherever the trial ends, it spans the grid."""
    kinds: dict[Hashable, list[Stretch]] = defaultdict(list)
    for stretch in sorted(wanted, key=lambda stretch: -stretch.size * stretch.count):
        kinds[stretch.kind].append(stretch)
    placed = [
        ((place * 0.618034 % 1) * len(kind) if place else -1, stretch)  # the golden ratio keeps step with no grid
        for kind in kinds.values()
        for place, stretch in enumerate(kind)
    ]
    return [stretch for _, stretch in sorted(placed, key=lambda pair: pair[0])]


def _costs(
    wanted: Sequence[Stretch],
    resources: Resources,
    trial: Callable[[Sequence[Task], float], tuple[list[Cost], float]],
) -> list[Cost]:
    """Those of as many of the first stretches as there is time for."""
    costs: list[Cost] = []
    left = TRIAL_SECONDS
    while len(costs) < len(wanted) and left > 0:
        tasks, size = [], 0
        for stretch in wanted[len(costs) : len(costs) + _BATCH_TASKS]:
            reps = range(MOST_REPLICATIONS)
            job = job_for(stretch.setting, resources)
            tasks.append(Task(job, reps, dict.fromkeys(stretch.keys, frozenset(reps)), math.inf, True))
            if (size := size + len(job.design or b"")) > _BATCH_BYTES:
                break
        found, spent = trial(tasks, left)
        costs, left = costs + found, left - spent
    return costs


def total(wanted: Sequence[Stretch], costs: Sequence[Cost], workers: int, timeout: float | None = None) -> Duration:
    """`costs` are those of the first stretches. Each of the rest is judged by the nearest in size of its kind."""
    known: dict[Hashable, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    seconds, longest, at_least = 0.0, 0.0, False
    for stretch, cost in zip(wanted, costs, strict=False):
        if timeout is not None and not cost.finished:  # the run may soon give these cells up
            seconds += min(cost.setup + cost.each, timeout)
        else:
            seconds += cost.setup + cost.each * stretch.count
            longest = max(longest, cost.setup + cost.each)
        if cost.finished:
            known[stretch.kind][stretch.size].append(cost.each)
        at_least |= not cost.finished
    for stretch in wanted[len(costs) :]:
        if alike := known.get(stretch.kind):
            seconds += _scaled(alike, stretch.size) * stretch.count
        else:
            at_least = True
    return Duration(max(seconds / workers, longest), at_least)


def _scaled(by_size: Mapping[int, Sequence[float]], size: int) -> float:
    """A power law between the sizes that were timed, and in proportion to the size beyond them."""
    sizes = sorted(by_size)
    each = [max(sum(by_size[known]) / len(by_size[known]), 1e-9) for known in sizes]
    within = min(max(size, sizes[0]), sizes[-1])
    return math.exp(np.interp(math.log(within), np.log(sizes), np.log(each))) * size / within
