"""Judging claims."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from shrinklab.bench import workflow
from shrinklab.bench.books import DEFAULT_BOOK
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.common.console import say
from shrinklab.bench.execution.pool import RunOptions
from shrinklab.bench.planning import plugins
from shrinklab.bench.planning.library import Library
from shrinklab.reports.claims.results import BookResults
from shrinklab.reports.claims.verdicts import claims_frame, terminal_table

from .display import shown_as


def reproduce(
    words: Sequence[str] = (),
    out: Path | str = "results",
    *,
    jobs: int | None = None,
    conf: Path | str | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Judge a book's claims, or single ones, and write their report, as `shrinklab reproduce` does.

    Parameters
    ----------
    words : sequence of str, or str
        Claims or `book=NAME`, then overrides; by default the whole chapter.
    out, jobs, conf, scheduler
        As for `run`.

    Returns
    -------
    pandas.DataFrame
        The rows of claims.csv, one for each claim.

    Examples
    --------
    >>> from shrinklab.bench import reproduce
    >>> reproduce("lasso-solvers-agree")["verdict"].tolist()
    ['supported']
    """
    try:
        plan, resources = plan_book(
            shlex.split(words) if isinstance(words, str) else words, Library(conf), DEFAULT_BOOK
        )
        done = workflow.run(plan, resources, RunOptions(out, jobs, scheduler))
    finally:
        plugins.forget()
    assert isinstance(done.results, BookResults)
    for document, message in done.failed.items():
        say(f"Could not compute the {document.kind} {document.name}. {message}")
    return shown_as(claims_frame(done.results.claims), terminal_table(done.results.claims))
