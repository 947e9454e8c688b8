"""One command's turn at an output folder: its workers, its progress bar and its link to MLflow."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from shrinklab.bench.analysis.precision import next_checkpoint, outcome
from shrinklab.bench.analysis.summary import CellSummary, summarise
from shrinklab.bench.common.console import Progress, say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.execution.engine import Engine
from shrinklab.bench.execution.pool import Cluster, Pool
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.limits import fit_memory, machine_memory
from shrinklab.bench.planning.plan import Plan, Setting
from shrinklab.bench.store.store import Store
from shrinklab.bench.tracking.logger import Viewer


@dataclass(frozen=True)
class RunOptions:
    """Where work is done and kept."""

    out: Path | str = "results"
    jobs: int | None = None
    scheduler: str | None = None

    def pool(self, settings: Sequence[Setting]) -> Pool:
        if self.scheduler:
            return Cluster(self.scheduler, say)
        if self.jobs is not None and self.jobs != -1 and not 1 <= self.jobs <= 4096:
            raise InputError(
                f"--jobs {self.jobs} is not valid: it should be at least 1 and at most 4096, or -1 for all cores."
            )
        from joblib import cpu_count

        wanted = cpu_count() if self.jobs in (None, -1) else self.jobs
        room = max(machine_memory() // max((fit_memory(*setting.shape) for setting in settings), default=1), 1)
        if room < wanted:
            say(f"There is memory for {room} of the {wanted} workers.")
        return Pool(min(wanted, room))


class Session:
    def __init__(self, store: Store, viewer: Viewer, resources: Resources, pool: Pool) -> None:
        self.store, self.viewer, self._resources, self.pool = store, viewer, resources, pool

    def complete(
        self, plans: Sequence[Plan], extras: Sequence[Mapping[str, str]] = ({},)
    ) -> list[tuple[Plan, list[CellSummary]]]:
        """Compute what the plans lack. Returns each, with the counts at which it stopped, and its cells' summaries."""
        settings = [setting for plan in plans for setting in plan.settings]
        owners = [number for number, plan in enumerate(plans) for _ in plan.settings]
        found: list[list[CellSummary]] = [[] for _ in settings]
        precision = plans[0].precision if len(plans) == 1 else None
        with Progress("Fitting", sum(setting.reps * len(setting.cells) for setting in settings)) as progress:
            engine = Engine(self.store, self._resources, self.pool, progress.advance, self.viewer.wake)
            for index, setting in engine.complete(settings, partial(next_checkpoint, precision, self.store)):
                settings[index], found[index] = setting, summarise(setting, self.store)
                self.viewer.add(plans[owners[index]], found[index], extras[owners[index]])
        stored = f"{progress.stored:,} were in the store" if progress.stored else "none were in the store"
        say(f"Computed {progress.computed:,} fits in {time.monotonic() - progress.start:.1f} s; {stored}.")
        finished, first = [], 0
        for plan in plans:
            own = slice(first, first := first + len(plan.settings))
            notes = [outcome(precision, self.store, tuple(settings))] if precision else []
            plan = replace(plan, settings=tuple(settings[own]), notes=(*plan.notes, *notes))
            finished.append((plan, [summary for summaries in found[own] for summary in summaries]))
        return finished


@contextmanager
def open_session(venue: RunOptions, name: str, resources: Resources, settings: Sequence[Setting]) -> Iterator[Session]:
    store = Store(venue.out, say)
    with venue.pool(settings) as pool:
        store.create()
        with store.turn(name), Viewer(store.out, name) as viewer:
            yield Session(store, viewer, resources, pool)


def read_summaries(plan: Plan, store: Store) -> list[CellSummary]:
    return [summary for setting in plan.settings for summary in summarise(setting, store)]
