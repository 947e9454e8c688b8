"""Paired comparisons of a sweep's cells."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from shrinklab.bench.analysis.comparison import comparisons
from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.files import distinct_name
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.plans import load_plan
from shrinklab.bench.store.report_folder import add_to_report, folder_of
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.document import Table
from shrinklab.reports.render.latex import table_latex
from shrinklab.reports.render.markdown import table_markdown
from shrinklab.reports.render.spreadsheet import frame_csv
from shrinklab.reports.tables.comparison import comparison_table

from .display import shown_as


def compare(
    name: str | None = None,
    out: Path | str = "results",
    *,
    reference: str | None = None,
    measure: str | None = None,
    ratio: bool = False,
    digits: int | None = None,
) -> pd.DataFrame:
    """Take each cell less a reference, or over it, on the same random numbers. The table is saved beside the report.

    Parameters
    ----------
    name : str, optional
        A sweep's name or a plan's id; by default the latest run.
    out : path
        The output folder.
    reference : str, optional
        Such as `lasso`, `lasso/cv`, a method's label or `key=value` words; by default each setting's best.
        Words such as `design.n=100` name a setting, and each method is then compared with itself there.
    measure : str, optional
        By default the sweep's first main measure. It may be a summary, such as `risk_median`.
    ratio : bool
        Whether to give ratios in place of differences.
    digits : int, optional
        The table's decimal places.

    Returns
    -------
    pandas.DataFrame
        A row for each other cell: its keys, `reference`, `measure`, `pairs`, `difference` or `ratio`, its paired
        `se`, `low` and `high` for a 95% interval, its `reading`, and `marks` if it cannot be trusted; `won`, the share
        of draws on which it is the better; beside a ratio, `median_ratio`; and `tied_with_best` if the measure has a
        better direction.

    Examples
    --------
    >>> from shrinklab.bench import compare, run
    >>> _ = run("design=independent estimator=ols,lasso criterion=bic reps=20")
    >>> compare("sweep", reference="lasso", measure="risk")[["estimator", "reference", "pairs"]].values.tolist()
    [['ols', 'lasso/bic', 20]]
    """
    saved = next(saved_comparisons(name, out, reference, [measure] if measure else [], ratio, digits))
    return shown_as(saved.frame, saved.table)


class Saved(NamedTuple):
    frame: pd.DataFrame
    table: Table
    stem: Path
    """Of its files."""


def saved_comparisons(
    name: str | None, out: Path | str, reference: str | None, measures: Sequence[str], ratio: bool, digits: int | None
) -> Iterator[Saved]:
    """One for each measure, written beside the report as CSV, Markdown and LaTeX."""
    if digits is not None and not 0 <= digits <= 15:
        raise InputError(f"--digits {digits} is not valid: it should be from 0 to 15.")
    store = Store(out, say)
    stored = load_plan(store, name, [Plan])
    folder = folder_of(store, stored)
    for comparison in comparisons(store, stored, reference, measures, ratio):
        frame = comparison.tidy()
        table = comparison_table(comparison.differences, comparison.results, comparison.measure, digits)
        stem = f"compare-{distinct_name(comparison.measure)}{'-ratio' if ratio else ''}"
        texts = {"csv": frame_csv(frame), "md": table_markdown(table), "tex": table_latex(table)}
        try:
            add_to_report(store, folder, {f"{stem}.{suffix}": text for suffix, text in texts.items()})
        except PermissionError:
            say(f"{folder} cannot be written, so the table is not saved.")
        yield Saved(frame, table, folder / stem)
