"""A dry run: the cells, what the store has of them, and how long the rest would take. Nothing is written."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from shrinklab.bench.common.console import say
from shrinklab.bench.execution.engine import Work
from shrinklab.bench.execution.estimate import count_once, estimate
from shrinklab.bench.execution.pool import RunOptions
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import Plan, shown
from shrinklab.bench.store.store import Store
from shrinklab.bench.workflow import AnyPlan, with_variants
from shrinklab.reports.model.document import Cell, Table
from shrinklab.reports.render.terminal import print_table

from .sweeps import Given, planned

_LOGGING_SECONDS = 0.02
_STARTING_SECONDS = 2


def dry_run(
    overrides: Given = (),
    out: Path | str = "results",
    *,
    jobs: int | None = None,
    conf: Path | str | None = None,
    scheduler: str | None = None,
) -> None:
    """Print the cells of a sweep, what is stored of each and a time estimate, as `shrinklab run --dry-run` does.

    Parameters
    ----------
    overrides, out, jobs, conf, scheduler
        As for `run`.

    Examples
    --------
    >>> from shrinklab.bench import dry_run
    >>> dry_run({"name": "later", "estimator": "ols", "seed": 7})  # doctest: +ELLIPSIS
    later: 1 cells...200 fits to compute...
    """
    with planned(overrides, conf) as (plan, resources):
        preview(plan, resources, RunOptions(out, jobs, scheduler))


def preview(plan: AnyPlan, resources: Resources, options: RunOptions) -> None:
    store = Store(options.out, say)
    plan, _ = with_variants(plan, resources, store)
    if plan.sweeps:
        _preview_sweeps(plan.sweeps.values(), resources, options, store)
    if resources.searches:
        print(f"Flips to solve for, whose fits cannot be counted ahead: {len(resources.searches)}.")
    if not isinstance(plan, Plan) and plan.documents:
        lacking = sum(store.read_document(document.key) is None for document in plan.documents)
        print(f"Identities and exhibits: {lacking} of {len(plan.documents)} to compute.")


def _preview_sweeps(plans: Iterable[Plan], resources: Resources, options: RunOptions, store: Store) -> None:
    unfinished, cells, doubles = [], 0, False
    for plan in plans:
        rows: list[tuple[Cell, ...]] = []
        fields = plan.columns
        for setting in plan.settings:
            if (work := Work(0, setting, store)).fits_lacking:
                unfinished.append(work)
            for cell in setting.cells:
                keys, lacking = setting.keys(cell), int(np.sum(work.lacking.get(cell.key, 0)))
                counts = setting.reps, setting.reps - lacking, lacking
                rows.append((*(shown(keys.get(key, "")) for key in fields), *counts))
        title, columns = (
            f"{plan.title or plan.name}: {len(rows):,} cells",
            (*fields, "reps", "stored", "to compute"),
        )
        print_table(Table("plan", title, columns, tuple(rows), keys=len(fields)))
        print()
        cells, doubles = cells + len(rows), bool(plan.precision)
    if not unfinished:
        print("Everything is in the store; there is nothing to compute.")
        return
    count_once(unfinished)
    total = sum(int(np.sum(work.lacking.get(key, 0))) for work in unfinished for key in work.cell_keys)
    with options.pool([work.setting for work in unfinished]) as pool:
        duration = estimate(unfinished, resources, pool)
        time = f"{'at least ' if duration.at_least else ''}{_duration(_STARTING_SECONDS + duration.seconds)}"
        trial = "a trial that could not finish" if duration.at_least else "a trial"
        print(f"{total:,} fits to compute. Estimated time: {time} on {pool.workers} workers, by {trial},")
    print(f"and about {_duration(4 + cells * _LOGGING_SECONDS)} for MLflow and the report.")
    if doubles:
        print("That is to the first checkpoint; each doubling towards the target SE takes as long again.")


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
