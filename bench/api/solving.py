"""Solving for a key."""

import shlex
from pathlib import Path

import pandas as pd

from shrinklab.bench import solving
from shrinklab.bench.common.console import say
from shrinklab.bench.execution.pool import RunOptions
from shrinklab.bench.planning import plugins
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.questions import plan_search
from shrinklab.reports.model.results import SweepResults
from shrinklab.reports.solution import solution_frame, solution_table

from .display import shown_as
from .sweeps import Given, say_outcome


def solve(
    overrides: Given,
    out: Path | str = "results",
    *,
    jobs: int | None = None,
    conf: Path | str | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Find where a measure reaches a value, or where two methods cross, as `shrinklab solve` does.

    Parameters
    ----------
    overrides : mapping, sequence of str, or str
        As for `run`, with one key's value "interval(low,high)", `solve.measure`, and `solve.value` or two methods.
    out, jobs, conf, scheduler
        As for `run`.

    Returns
    -------
    pandas.DataFrame
        The rows of solution.csv: the other keys, the key, `low` and `high` for a 95% interval, `status` (found,
        several, none or unclear), `reading`, `reps` and `marks`.

    Examples
    --------
    >>> from shrinklab.bench import solve
    >>> question = {"design.n": "interval(40,1000)", "solve.measure": "risk", "solve.value": 0.1}
    >>> found = solve(question | {"estimator": "ols", "solve.tolerance": 0.1})
    >>> found["design.n"].round(-2).tolist()
    [200.0]
    """
    try:
        search = plan_search(shlex.split(overrides) if isinstance(overrides, str) else overrides, Library(conf))
        for note in search.plan.notes:
            say(note)
        results = solving.solve(search, RunOptions(out, jobs, scheduler)).results
    finally:
        plugins.forget()
    assert isinstance(results, SweepResults) and results.solved
    say_outcome(search.plan, results, out, conf)
    return shown_as(solution_frame(results.solved), solution_table(results))
