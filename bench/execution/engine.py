"""Computes what the store lacks: hands blocks to workers, stores each as it returns, and survives their loss."""

import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import replace
from functools import partial

import cloudpickle
import numpy as np

from shrinklab.bench.common.errors import RunError
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import Setting
from shrinklab.bench.replication.prepared import curve_reps
from shrinklab.bench.store.records import SUCCEEDED, TRANSIENT, Records
from shrinklab.bench.store.store import Store
from shrinklab.bench.store.variants import Inputs, Variants

from .block import Block, DesignNeeded, Job, Task, collect, failure, replicate, units, with_design
from .guard import guarded
from .pool import DYING, FRUITLESS_RESTARTS, Pool

_FIRST_SECONDS = 0.25  # a block whose cost is unknown returns this soon, so that the rest can be shared out
_BLOCK_SECONDS = 1.0
_LONGEST_BLOCK = 20_000
_SMALL_DESIGN = 2**16  # bytes. It costs nothing to send one with every block.
_GIVE_UP = {"timed_out": 5, "crashed": 20}
"""A cell that has lost this many fits, and finished none, is not tried further in this run."""


def run_task(task: Task) -> Block:
    task = with_design(task)
    if task.guarded:
        return collect(task, guarded(task))
    cells = units(task.job.setting)
    return collect(task, (replicate(task, rep, cells) for rep in task.reps))


def job_for(setting: Setting, resources: Resources) -> Job:
    parts = [*setting.measures, *(part for cell in setting.cells for part in (cell.estimator, cell.criterion) if part)]
    values = {part.digest: resources.values[part.digest] for part in parts}
    design = cloudpickle.dumps(resources.designs[setting.design.digest])
    token, secrets = uuid.uuid4().hex, frozenset(resources.secrets)
    return Job(
        token,
        setting,
        design,
        values,
        resources.sources,
        resources.packages,
        secrets,
        resources.timeout,
        resources.token,
    )


class Work:
    """What one setting lacks."""

    def __init__(self, index: int, setting: Setting, store: Store) -> None:
        self.index, self.setting, self.running = index, setting, 0
        self.job: Job | None = None
        self.designs_owed: int | None = None
        """How many more of its tasks must carry the design."""
        self.seconds_each: float | None = None
        self.lacking: dict[str, np.ndarray] = {}
        self.has_succeeded: set[str] = set()
        self.losses: Counter[tuple[str, str]] = Counter()
        self.cell_keys = Counter(cell.key for cell in setting.cells)
        wanted, curves = np.zeros(setting.reps, bool), {cell.curve for cell in setting.cells}
        for key in units(setting):
            records = store.read(key, setting.reps)
            lacking = np.arange(setting.reps) < (curve_reps(setting) if key in curves else setting.reps)
            lacking[records["rep"][~records.has_status(TRANSIENT)]] = False
            if records.has_status(SUCCEEDED).any():
                self.has_succeeded.add(key)
            if lacking.any():
                self.lacking[key] = lacking
                wanted |= lacking
        self.waiting = deque([np.flatnonzero(wanted)] if wanted.any() else [])

    @property
    def fits_lacking(self) -> int:
        return sum(self.cell_keys[key] * int(lacking.sum()) for key, lacking in self.lacking.items())

    def next_job(self, resources: Resources, workers: int) -> Job:
        """A large design goes with one task for each worker, and then only when one turns out to lack it."""
        self.job = self.job or job_for(self.setting, resources)
        owed = workers if self.designs_owed is None else self.designs_owed
        self.designs_owed = max(owed - 1, 0)
        size = len(self.job.design or b"") + sum(len(source.data) for source in self.job.sources.values())
        return self.job if owed or size < _SMALL_DESIGN else replace(self.job, design=None, sources={})

    def take(self, workers: int, last: bool) -> tuple[np.ndarray, float]:
        """The next block's replications and time. Towards the end blocks shrink, so that workers finish together."""
        reps, seconds = self.waiting.popleft(), _BLOCK_SECONDS * min(max(workers / 16, 1), 3)
        left = len(reps) + sum(map(len, self.waiting))
        if self.seconds_each is None:
            count, seconds = -(-left // max(workers - self.running, 1)) if last else left, _FIRST_SECONDS
        else:
            share = max(left * self.seconds_each / (2 * workers), seconds / 10) if last else seconds
            count, seconds = int(min(share, seconds) / max(self.seconds_each, 1e-6)), 1.5 * seconds
        count = min(max(count, 1), _LONGEST_BLOCK)
        if count < len(reps):
            self.waiting.appendleft(reps[count:])
        return reps[:count], seconds


class Engine:
    """`advance` hears of fits found `stored`, `computed` or added to the `total`; `busy`, of each block to be sent.

    `idle` is called before each wait for the workers.
    """

    def __init__(
        self,
        store: Store,
        variants: Variants,
        resources: Resources,
        pool: Pool,
        advance: Callable[..., None],
        busy: Callable[[], None],
        idle: Callable[[], object] = lambda: None,
    ) -> None:
        self.store, self._resources, self._pool, self._advance, self._busy = store, resources, pool, advance, busy
        self.variants, self._idle = variants, idle
        self.repeated_fits = 0
        """Fits that were in the store, and were made again for an added measure."""
        self._open: list[Work] = []
        self._running: dict[Future, tuple[Work, np.ndarray]] = {}
        # On a cluster a lost worker may never be replaced, so users' code gets no chance to kill one.
        self._guard = resources.timeout is not None or (pool.is_remote and bool(resources.sources))
        self._restarts = 0
        self._counted: Counter[str] = Counter()

    def complete(
        self, settings: Sequence[Setting], more: Callable[[Setting], int | None] = lambda setting: None
    ) -> Iterator[tuple[int, Setting]]:
        """Each setting and its index, once it is all in the store. `more` may first ask for a larger count."""
        unopened = deque(enumerate(settings))
        while unopened or self._open:
            while len(self._running) < 2 * (workers := self._pool.workers) + 1:
                if work := next((work for work in self._open if work.waiting), None):
                    self._submit(work, workers, last=len(unopened) < workers)
                elif unopened and self._may_begin(unopened[0][1]):
                    self._begin(*unopened.popleft())
                else:
                    break
            finished = [work for work in self._open if not work.waiting and not work.running]
            for work in finished:
                self._open.remove(work)
                for key in work.lacking:
                    self.store.tidy(key)
                if reps := more(work.setting):
                    self._begin(work.index, replace(work.setting, reps=reps), counted=work.setting.reps)
                else:
                    yield work.index, work.setting
            if not finished:
                self._idle()
                self._receive(wait(self._running, return_when=FIRST_COMPLETED).done)

    def _may_begin(self, setting: Setting) -> bool:
        """Not while another setting waits to be reported, or is computing one of this one's cells."""
        keys = units(setting).keys()
        return all(work.running and keys.isdisjoint(work.lacking) for work in self._open)

    def _begin(self, index: int, setting: Setting, counted: int = 0) -> None:
        work = Work(index, setting, self.store)
        self._open.append(work)
        self._advance(total=0 if counted else -setting.reps * len(setting.cells))
        for key in work.cell_keys:  # a fit that several cells share is counted once
            new = range(self._counted[key], setting.reps)
            self._counted[key] += len(new)
            lacking = int(work.lacking[key][new.start :].sum()) if key in work.lacking else 0
            self._advance(stored=len(new) - lacking, total=len(new))

    def _submit(self, work: Work, workers: int, last: bool) -> None:
        reps, seconds = work.take(workers, last)
        wanted = {key: frozenset(reps[lacking[reps]].tolist()) for key, lacking in work.lacking.items()}
        if any(wanted.values()):
            self._busy()
            task = Task(work.next_job(self._resources, workers), reps.tolist(), wanted, seconds, self._guard)
            self._running[self._pool.submit(partial(run_task, task))] = work, reps
            work.running += 1

    def _receive(self, futures: Iterable[Future]) -> None:
        for future in futures:
            work, reps = self._running.pop(future)
            work.running -= 1
            try:
                block: Block = future.result()
            except DesignNeeded:
                work.waiting.appendleft(reps)
                work.designs_owed = (work.designs_owed or 0) + 1
                continue
            except BrokenExecutor:
                work.waiting.appendleft(reps)
                self._lost_worker()
                continue
            self._restarts, work.seconds_each = 0, block.seconds_each
            if block.done < len(reps):
                work.waiting.appendleft(reps[block.done :])
            self.variants.record(_unnamed(block.inputs, work.setting))
            self.repeated_fits += _repeated_fits(block, work.setting)
            for key, records in block.results.items():
                self._keep(work, key, records)
                self._give_up_if_hopeless(work, key, records)

    def _lost_worker(self) -> None:
        """From here on each block runs under guard, which finds the fit at fault, if it was a fit."""
        self._guard, self._restarts = True, self._restarts + 1
        if self._restarts > FRUITLESS_RESTARTS * (2 * self._pool.workers + 1):
            raise RunError(DYING)

    def _keep(self, work: Work, key: str, records: Records) -> None:
        self.store.add(key, records)
        new = int(work.lacking[key][records["rep"]].sum())
        work.lacking[key][records["rep"]] = False
        self._advance(computed=new * (key in work.cell_keys))

    def _give_up_if_hopeless(self, work: Work, key: str, records: Records) -> None:
        if records.has_status(SUCCEEDED).any():
            work.has_succeeded.add(key)
        for status, limit in _GIVE_UP.items() if key not in work.has_succeeded else ():
            work.losses[key, status] += int(records.has_status([status]).sum())
            if work.losses[key, status] >= limit and work.lacking[key].any():
                row = failure(status, f"Not tried, because the first {limit} fits were all lost.")
                self._keep(work, key, Records.of([row | {"rep": rep} for rep in np.flatnonzero(work.lacking[key])]))


def _unnamed(inputs: Inputs, setting: Setting) -> Inputs:
    """Without the files that keys name, which are part of their own cells' keys and of no others."""
    parts = [*setting.measures, *(part for cell in setting.cells for part in setting.parts(cell).values())]
    named = {name for part in parts for name in part.inputs} if inputs else set()
    return {owner: {name: seen[name] for name in seen.keys() - named} for owner, seen in inputs.items()}


def _repeated_fits(block: Block, setting: Setting) -> int:
    def reps(*keys: str) -> set[int]:
        return {rep for key in keys if key in block.results for rep in block.results[key]["rep"].tolist()}

    return sum(len(reps(*cell.measure_keys) - reps(cell.key)) for cell in setting.cells if cell.measure_keys)
