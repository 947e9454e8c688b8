"""Listing, handing over and deleting studies."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path

import pandas as pd

from shrinklab.bench import workflow
from shrinklab.bench.common.console import say
from shrinklab.bench.housekeeping import delete as deleting
from shrinklab.bench.housekeeping import export as exporting
from shrinklab.bench.housekeeping import merge as merging
from shrinklab.bench.housekeeping.arrivals import arrivals
from shrinklab.bench.planning.library import Library
from shrinklab.bench.store.catalogue import Entry, entries
from shrinklab.bench.store.store import Store


def plans(name: str | None = None, out: Path | str = "results") -> pd.DataFrame:
    """List the stored plans, as `shrinklab report --list` does.

    Parameters
    ----------
    name : str, optional
        Only the plans of this name, or of the name that has the plan with this id.
    out : path
        The output folder.

    Returns
    -------
    pandas.DataFrame
        A row for each plan: its `name` and `id`, `is_latest` if it is the one reported under its name, the `date` of
        its last run in UTC, its `command` (or the Python that ran it, if no command can), the `cells` and `fits`
        that it asks for, the `bytes` of its results, and `merged` if it came from elsewhere.

    Examples
    --------
    >>> from shrinklab.bench import plans, run
    >>> _ = run("name=pilot design=independent estimator=ols,lasso criterion=bic reps=20")
    >>> plans("pilot")[["name", "cells", "fits"]].values.tolist()
    [['pilot', 2, 40]]
    """
    store = Store(out, say)
    found = entries(store, None if name is None else workflow.find(store, name).plan.name)
    rows = [asdict(entry) | {"command": entry.call or entry.command} for entry in found]
    table = pd.DataFrame(rows, columns=[field.name for field in fields(Entry) if field.name != "call"])
    return table.assign(date=pd.to_datetime(table["date"].astype("int64"), unit="s", utc=True))


def export(
    name: str, file: Path | str, out: Path | str = "results", *, conf: Path | str | None = None, force: bool = False
) -> Path:
    """Write one study, with all its results, to a file that can be merged elsewhere.

    Parameters
    ----------
    name : str
        A study's name, for its latest plan, or a plan's id.
    file : path
        What to write. It is a zip file, whatever its name.
    out : path
        The output folder.
    conf : path, optional
        Your config folder; by default `./conf`, if there is one. The files that the study uses go with it.
    force : bool
        Whether to replace a file that holds something else.

    Returns
    -------
    pathlib.Path
        The file.

    Examples
    --------
    >>> from shrinklab.bench import export, run
    >>> _ = run("name=pilot design=independent estimator=ols,lasso criterion=bic reps=20")
    >>> export("pilot", "pilot.zip", force=True).name
    'pilot.zip'
    """
    say(str(exporting.export(Store(out, say), name, Path(file), Library(conf), force)))
    return Path(file)


def merge(sources: Path | str | Sequence[Path | str], out: Path | str = "results") -> pd.DataFrame:
    """Add the studies of exported files, or of other output folders. Nothing that is here is replaced.

    Parameters
    ----------
    sources : path, or sequence of paths
        Files that `export` wrote, and output folders.
    out : path
        The output folder that takes them.

    Returns
    -------
    pandas.DataFrame
        A row for each name of each source: `source`, `name`, the `id` of its latest plan there, the id that is now
        `reported` under that name, `new_plans`, `new_fits`, the `known_fits` that were here already, and the
        `differing_fits` among those, which have other numbers there.

    Raises
    ------
    InputError
        If a source is damaged, or has a later format. Nothing has been merged.

    Examples
    --------
    >>> from shrinklab.bench import export, merge, run
    >>> _ = run("name=pilot design=independent estimator=ols,lasso criterion=bic reps=20")
    >>> merge(export("pilot", "pilot.zip", force=True), out="colleague")[["name", "new_fits"]].values.tolist()
    [['pilot', 40]]
    """
    store = Store(out, say)
    merged = merging.merge(store, [Path(one) for one in ([sources] if isinstance(sources, str | Path) else sources)])
    say(arrivals(store, merged, out))
    counts = ["reported", "new_plans", "new_fits", "known_fits", "differing_fits"]
    rows = [
        [str(one.source), one.latest.outline.name, one.latest.id, *(getattr(one, count) for count in counts)]
        for one in merged
    ]
    return pd.DataFrame(rows, columns=["source", "name", "id", *counts])


def delete(name: str, out: Path | str = "results", *, dry_run: bool = False) -> deleting.Deleted:
    """Remove a name's plans, its report and its MLflow runs, and the results that no other name shares.

    Parameters
    ----------
    name : str
        The study's name.
    out : path
        The output folder.
    dry_run : bool
        Whether only to say what would go.

    Returns
    -------
    Deleted
        It prints as the command's message, and has the numbers of `plans`, `cells`, `bytes` and `mlflow_runs` that
        went, the folders of the `reports`, and the number of `spared_cells`.

    Raises
    ------
    RunError
        If another command is working on the name. Nothing has been deleted.

    Examples
    --------
    >>> from shrinklab.bench import delete, run
    >>> _ = run("name=mistake design=independent estimator=ols reps=20 seed=99")
    >>> deleted = delete("mistake")
    >>> deleted.plans, deleted.cells
    (1, 1)
    """
    return deleting.delete(Store(out, say), name, dry_run)
