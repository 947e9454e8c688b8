"""The commands, from Python. Bad input raises InputError, and work that cannot be finished RunError."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from shrinklab.bench.analysis.comparison import differences, reference_from
from shrinklab.bench.analysis.summary import column_value, sweep_results
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.planning import plugins
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.planning.sweep import plan_sweep, with_layout
from shrinklab.bench.store import plans as history
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.labels import BETTER
from shrinklab.reports.model.measure import main_measures
from shrinklab.reports.model.results import Layout, SweepResults

from .measures import in_order
from .session import RunOptions, read_summaries
from .sweep import report_sweep, run_sweep


def run(
    overrides: Sequence[str] = (),
    out: Path | str = "results",
    *,
    jobs: int | None = None,
    conf: Path | str | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Run a sweep, as `shrinklab run` does with these words, and return its summary."""
    try:
        plan, resources = plan_sweep(
            shlex.split(overrides) if isinstance(overrides, str) else list(overrides), Library(conf)
        )
        for note in plan.notes:
            say(note)
        results = run_sweep(plan, resources, RunOptions(out, jobs, scheduler)).results
    finally:
        plugins.forget()
    for failure in results.failures[:5]:
        say(f"{failure.count} fits failed: {failure.message} See `{failure.replay}`.")
    return results.summary


def report(
    name: str | None = None,
    out: Path | str = "results",
    *,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    measures: Sequence[str] = (),
    digits: int | None = None,
) -> pd.DataFrame:
    """Rebuild a sweep's report from the store, and return its summary. `name` may be a plan's id."""
    store = Store(out, say)
    stored, plan = history.find_sweep(store, name)
    layout = Layout(_names(rows), _names(columns), _names(measures), digits)
    return report_sweep(store, stored, with_layout(plan, layout)).results.summary


def _names(given: Sequence[str]) -> tuple[str, ...]:
    return tuple(given.split(",") if isinstance(given, str) else given)


def load(name: str | None = None, out: Path | str = "results", *, vectors: bool = False) -> pd.DataFrame:
    """A row for each replication of each cell: the cell's keys, `rep`, `status`, `message` and the measures.

    With `vectors`, also the error vectors from which bias and variance come, each as an array.
    """
    store = Store(out, say)
    stored = history.find(store, name).plan
    plans = {"": stored} if isinstance(stored, Plan) else {claim.id: claim.plan for claim in stored.claims}
    frames = []
    for claim, plan in plans.items():
        for setting, cell in plan.cells():
            keys, columns = setting.keys(cell), store.read(cell.key).first(setting.reps).columns
            about = {
                key: column_value(keys[key]) for key in ("design", "estimator", "criterion", *plan.swept) if key in keys
            }
            names = ("rep", "status", "message", *in_order(columns.keys() - {"rep", "status", "message"}))
            values = {
                n: columns[n] if columns[n].ndim == 1 else list(columns[n].copy())
                for n in names
                if vectors or columns[n].ndim == 1
            }
            frames.append(pd.DataFrame(({"claim": claim} if claim else {}) | about | values))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def compare(
    name: str | None = None, out: Path | str = "results", *, reference: str | None = None, measure: str | None = None
) -> pd.DataFrame:
    """Each method minus the reference, with the paired SE, a 95% interval, and whether it can be told from the best."""
    results, [(measure, frame)] = comparisons(Store(out, say), name, reference, [measure] if measure else [], 1)
    return tidy_comparison(results, measure, frame)


def comparisons(
    store: Store, name: str | None, reference: str | None, measures: Sequence[str], most: int | None = None
) -> tuple[SweepResults, list[tuple[str, pd.DataFrame]]]:
    """By default, on the first main measure of each task."""
    stored, plan = history.find_sweep(store, name)
    summaries = read_summaries(plan, store)
    results = sweep_results(plan, stored.id, summaries)
    if not measures:
        groups = {tuple(summary.estimates) for summary in summaries if summary.estimates}
        leading = {next((m for m in main_measures(in_order(group)) if m in BETTER), None) for group in groups}
        measures = in_order(measure for measure in leading if measure)[:most]
    if not measures:
        raise InputError(f"'{plan.name}' has no results to compare yet.")
    for measure in measures:
        if measure not in results.measures:
            raise unknown("measure", measure, results.measures)
    wanted = None if reference is None else reference_from(reference, plan)
    return results, [(m, differences(plan, summaries, store, m, wanted, BETTER.get(m, -1))) for m in measures]


def tidy_comparison(results: SweepResults, measure: str, frame: pd.DataFrame) -> pd.DataFrame:
    summary, rows = results.summary, frame["row"].to_numpy()
    references = summary.loc[frame["reference_row"]]
    about = summary.loc[rows, ["design", "estimator", "criterion", *results.swept]].reset_index(drop=True)
    reference = (references["estimator"] + "/" + references["criterion"]).str.removesuffix("/none").to_numpy()
    tied = {"tied_with_best": results.tied[measure].to_numpy()[rows]} if measure in results.tied else {}
    return about.assign(reference=reference, measure=measure, **frame.drop(columns=["row", "reference_row"]), **tied)
