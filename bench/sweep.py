"""Running a sweep, and reporting one from the store."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from shrinklab.bench.analysis.summary import CellSummary, sweep_results
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import Plan, digest
from shrinklab.bench.store import plans as history
from shrinklab.bench.store.plans import Stored
from shrinklab.bench.store.report_folder import folder_of, update_report
from shrinklab.bench.store.store import Store
from shrinklab.bench.tracking.logger import Viewer
from shrinklab.reports.model.results import Layout, SweepResults
from shrinklab.reports.sweep import write_sweep_report

from .session import RunOptions, open_session, read_summaries


@dataclass(frozen=True)
class Reported:
    results: SweepResults
    layout: Layout
    folder: Path


def run_sweep(plan: Plan, resources: Resources, venue: RunOptions) -> Reported:
    with open_session(venue, plan.name, resources, plan.settings) as session:
        stored = history.save(session.store, plan)  # so that an interrupted run can be reported
        [(finished, summaries)] = session.complete([plan])
        session.pool.close()
        if finished != plan:
            stored = history.save(session.store, finished, replacing=stored.id)
        return _publish(session.store, stored, finished, summaries, session.viewer, sync=True, force=False)


def report_sweep(store: Store, stored: Stored, plan: Plan, force: bool = True) -> Reported:
    """`plan` is the stored one, perhaps with another layout. MLflow is updated too, unless a run is at it."""
    with store.turn(plan.name, wait=False) as ours, Viewer(store.out, plan.name) as viewer:
        summaries = read_summaries(plan, store)
        viewer.add(plan, summaries)
        return _publish(store, stored, plan, summaries, viewer, sync=ours and stored.is_latest, force=force)


def _publish(
    store: Store, stored: Stored, plan: Plan, summaries: list[CellSummary], viewer: Viewer, sync: bool, force: bool
) -> Reported:
    results, folder, layout = sweep_results(plan, stored.id, summaries), folder_of(store, stored), plan.layout
    if layout.measures:
        layout = replace(layout, measures=tuple(name for name in layout.measures if name in results.measures))
    write = partial(write_sweep_report, results, layout=layout)
    update_report(store, folder, digest(viewer.state, stored.id), write, force, layout)
    if sync:
        viewer.finish(("design", "estimator", "criterion", *plan.swept), folder, stored.id)
    if plan.layout.measures and results.measures and (absent := set(plan.layout.measures) - set(layout.measures)):
        raise InputError(
            f"No cell has the measure {', '.join(sorted(absent))}, so the table in {folder} is without it. "
            f"There are: {', '.join(results.measures)}."
        )
    return Reported(results, layout, folder)
