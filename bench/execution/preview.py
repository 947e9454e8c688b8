"""A dry run: the cells, what the store has of them, and how long the rest would take. Nothing is written."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from shrinklab.bench.common.console import say
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import Plan, Setting, shown
from shrinklab.bench.session import RunOptions
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.document import Table
from shrinklab.reports.render.terminal import print_table

from .block import Task
from .engine import Work, job_for, run_task

_PROBED = 40  # designs timed; the others are taken to cost the same for each fit
_LOGGING_SECONDS = 0.02


def preview(plans: Sequence[Plan], resources: Resources, venue: RunOptions) -> None:
    store, cells = Store(venue.out, say), 0
    works: list[tuple[int, Setting]] = []
    for plan in plans:
        keys = ("design", "estimator", "criterion", *plan.swept)
        rows: list[tuple[Any, ...]] = []
        for setting in plan.settings:
            work = Work(len(works), setting, store)
            works.append((work.fits_lacking, setting))
            for cell in setting.cells:
                own, lacking = setting.keys(cell), int(np.sum(work.lacking.get(cell.key, 0)))
                rows.append((*(shown(own.get(key, "")) for key in keys), setting.reps, setting.reps - lacking, lacking))
        title = f"{plan.title or plan.name}: {len(rows):,} cells"
        print_table(Table("plan", title, (*keys, "reps", "stored", "to compute"), tuple(rows), keys=len(keys)))
        print()
        cells += len(rows)
    lacking_settings = [(fits, setting) for fits, setting in works if fits]
    total = sum(fits for fits, _ in lacking_settings)
    if not total:
        print("Everything is in the store; there is nothing to compute.")
        return
    probed = lacking_settings[:: -(-len(lacking_settings) // _PROBED)]
    with venue.pool([setting for _, setting in probed]) as pool:
        tasks = [_probe(Work(0, setting, store), resources) for _, setting in probed]
        timed = [(task, seconds) for task, seconds in pool.each(_seconds_a_fit, tasks)]
        weights = {id(task): fits for task, (fits, _) in zip(tasks, probed, strict=True)}
        seconds = (
            total * np.average([s for _, s in timed], weights=[weights[id(task)] for task, _ in timed]) / pool.workers
        )
        print(f"{total:,} fits to compute. Estimated time: {_duration(seconds)} on {pool.workers} workers, by a trial,")
    print(f"and about {_duration(4 + cells * _LOGGING_SECONDS)} for MLflow and the report.")
    if any(plan.precision for plan in plans):
        print("That is to the first checkpoint; each doubling towards the target SE takes as long again.")


def _probe(work: Work, resources: Resources) -> Task:
    """The last replications that are lacking, of the cells that lack them."""
    reps = work.waiting[0][-20:].tolist()
    wanted = {key: frozenset(reps) for key in work.lacking if key in work.cell_keys}
    guarded = resources.timeout is not None or bool(resources.sources)
    return Task(job_for(work.setting, resources), reps, wanted, 0.2, guarded)


def _seconds_a_fit(task: Task) -> float:
    block = run_task(task)
    if block.done == 1 and any(
        np.isnan(records.columns.get("seconds", [np.nan])).any() for records in block.results.values()
    ):
        block = run_task(task)  # that was mostly imports and compilation
    return block.seconds_each / len(task.wanted)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
