"""Running a sweep, and reading its results."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from shrinklab.bench import workflow
from shrinklab.bench.analysis.cell_results import ABOUT_A_FIT, read_cell
from shrinklab.bench.common.console import say
from shrinklab.bench.execution.pool import RunOptions
from shrinklab.bench.measures import in_order
from shrinklab.bench.planning import plugins
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.plan import Plan, column_value
from shrinklab.bench.planning.sweep import plan_sweep, with_layout
from shrinklab.bench.planning.words import folder_flags
from shrinklab.bench.store.plans import load_plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.results import Layout, SweepResults
from shrinklab.reports.tables.summary import sweep_table

from .display import shown_as

Given = Sequence[str] | Mapping[str, object]


@contextmanager
def planned(given: Given, conf: Path | str | None) -> Iterator[tuple[Plan, Resources]]:
    """A sweep's plan. Inside, the user's modules are imported as they were when it was made."""
    try:
        plan, resources = plan_sweep(shlex.split(given) if isinstance(given, str) else given, Library(conf))
        for note in plan.notes:
            say(note)
        yield plan, resources
    finally:
        plugins.forget()


def _summary(report: workflow.Report) -> pd.DataFrame:
    assert isinstance(report.results, SweepResults)
    return shown_as(report.results.summary, sweep_table(report.results, report.layout))


def run(
    overrides: Given = (),
    out: Path | str = "results",
    *,
    jobs: int | None = None,
    conf: Path | str | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Run a sweep into the store, MLflow and a report, as `shrinklab run` does.

    Parameters
    ----------
    overrides : mapping, sequence of str, or str
        The keys of a study file, with lists for sweeps. A design, estimator, criterion or measure may be a function or
        an estimator object, or a mapping of names to those. Or else the `key=value` words of the command; one string is
        split as a shell would split it.
    out : path
        The output folder. Only what its store lacks is computed.
    jobs : int, optional
        Worker processes; by default one for each core. The results do not depend on it.
    conf : path, optional
        Your config folder; by default `./conf`, if there is one.
    scheduler : str, optional
        The address of a Dask scheduler whose workers are to do the fits.

    Returns
    -------
    pandas.DataFrame
        The rows of summary.csv: each cell's keys, `reps`, `n_failed`, each measure followed by its `_se`, and `marks`,
        which names the measures that cannot be trusted. A notebook shows it as the report's main table.

    Raises
    ------
    InputError
        If a word or a file is wrong. Nothing has been computed.
    RunError
        If the work cannot be finished. What was finished is stored.

    Examples
    --------
    >>> from shrinklab.bench import run
    >>> summary = run(["design=independent", "estimator=ols,lasso", "criterion=bic", "reps=20"])
    >>> summary[["estimator", "reps"]].values.tolist()
    [['ols', 20], ['lasso', 20]]
    >>> def marginal(X, y):
    ...     return X.T @ y / len(y)
    >>> run({"design.n": [50, 200], "estimator": marginal, "reps": 20})[["estimator", "design.n"]].values.tolist()
    [['marginal', 50], ['marginal', 200]]
    """
    with planned(overrides, conf) as (plan, resources):
        done = workflow.run(plan, resources, RunOptions(out, jobs, scheduler))
    assert isinstance(done.results, SweepResults)
    say_outcome(plan, done.results, out, conf)
    return _summary(done)


def say_outcome(plan: Plan, results: SweepResults, out: Path | str, conf: Path | str | None) -> None:
    """The notes that planning did not give, and the first failures."""
    for note in (note for note in results.notes if note not in plan.notes):
        say(note)
    flags = "" if plan.call else folder_flags(out=out, conf=conf)
    for failure in results.failures[:5]:
        say(f"{failure.what}: {failure.message} See `{failure.replay}{flags}`.")


def report(
    name: str | None = None,
    out: Path | str = "results",
    *,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    measures: Sequence[str] = (),
    digits: int | None = None,
) -> pd.DataFrame:
    """Rebuild a sweep's report from the store. Nothing is fitted.

    Parameters
    ----------
    name : str, optional
        A sweep's name or a plan's id; by default the latest run.
    out : path
        The output folder.
    rows, columns : sequence of str
        What the main table's rows and columns are: `design`, `estimator`, `criterion`, a swept key or `measure`.
    measures : sequence of str
        The measures that it shows.
    digits : int, optional
        Its decimal places; by default as many as the standard errors justify.

    Returns
    -------
    pandas.DataFrame
        The rows of summary.csv.

    Examples
    --------
    >>> from pathlib import Path
    >>> from shrinklab.bench import report, run
    >>> _ = run("design=independent estimator=ols,lasso criterion=bic reps=20")
    >>> _ = report("sweep", rows=["estimator"], measures=["risk"], digits=3)
    >>> "Risk" in Path("results/reports/sweep/summary.tex").read_text()
    True
    """
    store = Store(out, say)
    stored = load_plan(store, name, [Plan])
    layout = Layout(_names(rows), _names(columns), _names(measures), digits)
    return _summary(
        workflow.report(store, replace(stored, plan=with_layout(stored.plan, layout)), asked=layout.measures)
    )


def _names(given: Sequence[str]) -> tuple[str, ...]:
    return tuple(given.split(",") if isinstance(given, str) else given)


def load(name: str | None = None, out: Path | str = "results", *, vectors: bool = False) -> pd.DataFrame:
    """Read every replication of a sweep, or of a book's claims.

    Parameters
    ----------
    name : str, optional
        A run's name or a plan's id; by default the latest run.
    out : path
        The output folder.
    vectors : bool
        Whether to add the error vectors from which bias and variance come, each as an array.

    Returns
    -------
    pandas.DataFrame
        A row for each replication of each cell: the cell's keys, `rep`, `status`, `message` and the measures.

    Examples
    --------
    >>> from shrinklab.bench import load, run
    >>> _ = run("design=independent estimator=ols,lasso criterion=bic reps=20")
    >>> load("sweep").pivot(index="rep", columns="estimator", values="risk").shape
    (20, 2)
    """
    store, frames = Store(out, say), []
    for claim, plan in workflow.find(store, name).plan.sweeps.items():
        fields = plan.columns
        for setting, cell in plan.cells():
            keys, stored = setting.keys(cell), read_cell(store, setting, cell).records.columns
            table: dict[str, object] = {"claim": claim} if claim else {}
            table |= {key: column_value(keys[key]) for key in fields if key in keys}
            for column in (*ABOUT_A_FIT, *in_order(stored.keys() - ABOUT_A_FIT)):
                if stored[column].ndim == 1:
                    table[column] = stored[column]
                elif vectors:
                    table[column] = list(np.array(stored[column]))
            frames.append(pd.DataFrame(table))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()
