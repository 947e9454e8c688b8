"""Means and their Monte Carlo standard errors. The replication is always the unit.

Sums go through einsum and not BLAS, so that no bit depends on the number of threads.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from shrinklab.bench.measures import from_vector, measure_named
from shrinklab.bench.store.records import TEXT, Records

_LAGS = 8


class Estimate(NamedTuple):
    mean: float
    se: float
    count: int  # type: ignore[assignment]


def mean_of(values: np.ndarray, test_train_ratio: float = 0.0) -> Estimate:
    """`test_train_ratio` is test rows over training rows where splits share their data (Nadeau and Bengio, 2003)."""
    count = len(values)
    if count < 2:
        return Estimate(float(values[0]) if count else math.nan, math.nan, count)
    if values[0] == values[-1] and (values == values[0]).all():
        return Estimate(float(values[0]), 0.0, count)
    with np.errstate(invalid="ignore", over="ignore"):
        mean = float(values.sum()) / count
        variance = float(np.square(values - mean).sum()) / (count - 1)
    return Estimate(mean, math.sqrt(variance * (1 / count + test_train_ratio)), count)


def as_columns(found: Mapping[str, Estimate]) -> dict[str, float]:
    """Each mean under its name, followed by its SE under NAME_se."""
    return {name + end: value for name, one in found.items() for end, value in (("", one.mean), ("_se", one.se))}


def is_rate(values: np.ndarray) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def wilson(rate: float, count: int, z: float) -> tuple[float, float]:
    centre, half = rate + z**2 / (2 * count), z * math.sqrt(rate * (1 - rate) / count + z**2 / (4 * count**2))
    return (centre - half) / (1 + z**2 / count), (centre + half) / (1 + z**2 / count)


def _dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", a, b)


def decompose(errors: np.ndarray) -> tuple[Estimate, Estimate]:
    """Bias² and variance from error vectors (replications × coordinates). They sum to the mean squared length.

    The squared length of the mean error is too large by variance/R, which is taken off; so bias² can be negative.
    Its variance is 4·bᵀCb/R + 2·tr(C²)/(R(R − 1)), with tr(C²) estimated from products of different replications,
    which centring has shifted by −variance/R.
    """
    R = len(errors)
    bias = errors.sum(axis=0, dtype=float) / R
    centred = errors - bias
    variance = mean_of(_dots(centred, centred) * (R / (R - 1)))
    if R == 2:  # both terms are then the same number, which says nothing of their spread
        return Estimate(float(np.sum(bias**2) - variance.mean / R), math.nan, R), variance._replace(se=math.nan)
    lagged = np.concatenate([_dots(centred[lag:], centred[:-lag]) for lag in range(1, min(_LAGS, R - 1) + 1)])
    trace = np.square(lagged + variance.mean / R).sum() / len(lagged) * (R / (R - 1)) ** 2
    along = np.square(np.einsum("ij,j->i", centred, bias)).sum() / (R - 1) - trace / R
    se = math.sqrt(4 * max(along, 0) / R + 2 * trace / (R * (R - 1)))
    return Estimate(float(np.sum(bias**2) - variance.mean / R), se, R), variance


def _parts(vector: str) -> tuple[str, str]:
    return from_vector(vector, "bias2"), from_vector(vector, "variance")


def _vectors(records: Records) -> dict[str, np.ndarray]:
    """The error vectors that have a bias and a variance, each with the rows that hold it."""
    found = {}
    for name, column in records.columns.items():
        if column.ndim == 2 and name.endswith("_error"):
            present = ~np.isnan(column[:, 0])
            if present.sum() > 1 and not np.isnan(column[present, -1]).any():  # vectors of two lengths do not mix
                found[name] = present
    return found


def estimates(records: Records, test_train_ratio: float = 0.0) -> dict[str, Estimate]:
    """Every measure of a cell, over the fits that succeeded and to which it applies."""
    records, out = records.succeeded, {}
    for name, column in records.columns.items():
        if column.ndim == 1 and name not in (*TEXT, "rep") and (present := ~np.isnan(column)).any():
            out[name] = mean_of(column[present], test_train_ratio if measure_named(name).se == "mean" else 0.0)
    for name, present in _vectors(records).items():
        column = records[name]
        out |= zip(_parts(name), decompose(column if present.all() else column[present]), strict=True)
    return out


def _source(records: Records, measure: str) -> str | None:
    """The column that a measure comes from."""
    if measure in records and records[measure].ndim == 1 and measure not in (*TEXT, "rep"):
        return measure
    return next((name for name in _vectors(records) if measure in _parts(name)), None)


def reps_with(records: Records, measure: str) -> np.ndarray:
    source = _source(records, measure)
    if source is None:
        return records["rep"][:0]
    return records["rep"][~np.isnan(records[source if source == measure else from_vector(source, "mean")])]


def terms(records: Records, measure: str, reps: np.ndarray | None = None) -> np.ndarray:
    """A value for each of these replications, whose mean is the measure over them; for bias², the jackknife's."""
    reps = reps_with(records, measure) if reps is None else reps
    source = _source(records, measure)
    if source is None or (source != measure and len(reps) < 3):
        return np.full(len(reps), math.nan)
    column, R = records[source][records["rep"].searchsorted(reps)], len(reps)
    if source == measure:
        return column
    errors = column.astype(float)
    total, lengths = errors.sum(axis=0), _dots(errors, errors)
    if measure == from_vector(source, "variance"):
        return _dots(errors - total / R, errors - total / R) * (R / (R - 1))
    shared = np.einsum("ij,j->i", errors, total) - lengths  # each error's products with all the others
    return shared.sum() / (R - 1) - (shared.sum() - 2 * shared) / (R - 2)


def margin(estimate: Estimate) -> float:
    """Half the width of a 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(estimate.count - 1, 0.975)) * estimate.se if estimate.count > 1 else math.nan
