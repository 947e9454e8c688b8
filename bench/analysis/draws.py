"""Single replications, for the figures that show each one."""

from collections.abc import Iterator

import numpy as np

from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.coefficients import Intervals

from .cell_results import CellResults, read_cell


def measure_draws(plan: Plan, store: Store, measure: str) -> dict[int, np.ndarray]:
    """By row of the summary, its finite values. One that is not taken on each fit, such as bias², has none."""
    found = {}
    for row, results in enumerate(_cells(plan, store)):
        if results.sources.get(measure) == measure:
            values = results.column(measure)[1].astype(float)
            found[row] = values[np.isfinite(values)]
    return {row: values for row, values in found.items() if len(values)}


def interval_draws(plan: Plan, store: Store, coefficient: int) -> dict[int, Intervals]:
    """By row of the summary, from the fits that give this coefficient an interval and know its truth."""
    found = {}
    for row, results in enumerate(_cells(plan, store)):
        fits, names = results.succeeded, ("coef_low", "coef_high", "coef_truth")
        if all(name in fits and coefficient < fits[name].shape[1] for name in names):
            columns = np.array([fits[name][:, coefficient] for name in names], float)
            if (known := ~np.isnan(columns).any(axis=0)).any():
                found[row] = Intervals(*columns[:, known])
    return found


def _cells(plan: Plan, store: Store) -> Iterator[CellResults]:
    return (read_cell(store, setting, cell) for setting, cell in plan.cells())
