"""How long work would take, by a trial that is not stored."""

from collections.abc import Sequence

import numpy as np

from shrinklab.bench.planning.building import Resources

from .block import Task
from .engine import Work, job_for, run_task
from .pool import Pool

_PROBED = 40  # designs timed; the others are taken to cost the same for each fit


def seconds_a_fit(works: Sequence[Work], resources: Resources, pool: Pool) -> float:
    """One worker's mean time for the fits that these settings lack."""
    probed = works[:: -(-len(works) // _PROBED)]
    tasks = [_probe(work, resources) for work in probed]
    seconds = {task.job.token: taken for task, taken in pool.each(_seconds_a_fit, tasks)}
    return float(np.average([seconds[task.job.token] for task in tasks], weights=[w.fits_lacking for w in probed]))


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
