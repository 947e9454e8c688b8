"""Bias² and variance from error vectors (replications × coordinates). They sum to the mean squared length.

Sums go through einsum and not BLAS, so that no bit depends on the number of threads. The vectors are read in
batches, whose ends depend on nothing but the vectors' width and the replications.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from shrinklab.bench.store.vectors import Column

from .marks import FEW_REPLICATIONS
from .statistics import Estimate, Terms, group_numbers

_LAGS = 8
_BATCH = 2**17  # numbers


def dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", a, b)


def decompose(errors: Column, reps: np.ndarray, group_size: int = 1) -> tuple[Estimate, Estimate]:
    """Bias² and variance. The first is unbiased, and so can be negative."""
    if group_size > 1:
        within = _within_groups(errors, reps, group_size)
        grouped, spread = (Terms(reps, terms, group_size).estimate() for terms in (within.bias2, within.variance))
        return replace(grouped, se=max(grouped.se, within.least_se), mark="", tail=0).marked(spread.mark), spread
    R = len(errors)
    bias = _total(errors) / R
    squares, along, lagged = _about_the_mean(errors, bias)
    variance = Terms(reps, squares * (R / (R - 1))).estimate()
    bias2 = float(np.sum(bias**2) - variance.mean / R)
    if R == 2:  # both terms are then the same number, which says nothing of their spread
        return Estimate(bias2, math.nan, R, R, FEW_REPLICATIONS), replace(variance, se=math.nan)
    return Estimate(bias2, _bias2_se(bias, along, lagged, variance.mean), R, R).marked(variance.mark), variance


def decomposition_terms(errors: Column, reps: np.ndarray, group_size: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """For each replication, a term of bias² and one of the variance. Those of bias² are the jackknife's."""
    R = len(errors)
    if group_size > 1 and R:
        within = _within_groups(errors, reps, group_size)
        return within.bias2, within.variance
    if R < 3:
        return np.full(R, math.nan), np.full(R, math.nan)
    total, shared, squares = _total(errors), np.empty(R), np.empty(R)
    for rows in _batches(errors):
        batch = np.asarray(errors[rows], float)
        centred = batch - total / R
        shared[rows] = np.einsum("ij,j->i", batch, total) - dots(batch, batch)  # its products with all the others
        squares[rows] = dots(centred, centred)
    return shared.sum() / (R - 1) - (shared.sum() - 2 * shared) / (R - 2), squares * (R / (R - 1))


def _batches(errors: Column, groups: np.ndarray | None = None) -> Iterator[slice]:
    """The rows, a few at a time. No group is split."""
    start, step = 0, max(_BATCH // errors.shape[1], _LAGS)
    while start < len(errors):
        stop = min(start + step, len(errors))
        if groups is not None:
            stop = int(groups.searchsorted(groups[stop - 1], side="right"))
        yield slice(start, stop)
        start = stop


def _total(errors: Column) -> np.ndarray:
    total = np.zeros(errors.shape[1])
    for rows in _batches(errors):
        total += np.asarray(errors[rows]).sum(axis=0, dtype=float)
    return total


def _about_the_mean(errors: Column, bias: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The centred errors' products with themselves, with the bias, and with each of the few before them."""
    R = len(errors)
    squares, along, lagged = np.empty(R), np.empty(R), np.empty((_LAGS, R))
    before = np.zeros((_LAGS, len(bias)))
    for rows in _batches(errors):
        both = np.concatenate([before, np.asarray(errors[rows]) - bias])
        centred, before = both[_LAGS:], both[-_LAGS:]
        squares[rows], along[rows] = dots(centred, centred), np.einsum("ij,j->i", centred, bias)
        for lag in range(1, _LAGS + 1):
            lagged[lag - 1, rows] = dots(centred, both[_LAGS - lag : -lag])
    return squares, along, np.concatenate([products[lag:] for lag, products in enumerate(lagged, start=1)])


def _bias2_se(bias: np.ndarray, with_bias: np.ndarray, lagged: np.ndarray, variance: float) -> float:
    """The root of 4·bᵀCb/R + 2·tr(C²)/(R(R − 1)) + 12·(bᵀCb/bᵀb)²/R².

    tr(C²) is estimated from products of different replications, which centring has shifted by −variance/R. The last
    term allows for a bias that came out small by chance, and so made the first too small as well.
    """
    R = len(with_bias)
    trace = np.square(lagged + variance / R).sum() / len(lagged) * (R / (R - 1)) ** 2
    along = np.square(with_bias).sum() / (R - 1)
    slack = 12 * (along / np.square(bias).sum() / R) ** 2 if along else 0.0
    return math.sqrt(4 * max(along - trace / R, 0) / R + 2 * trace / (R * (R - 1)) + slack)


class _Grouped(NamedTuple):
    bias2: np.ndarray
    variance: np.ndarray
    """A term of each for every replication."""
    least_se: float
    """Bias² is the mean product of two errors of a group. This is its SE if those products were independent."""


def _within_groups(errors: Column, reps: np.ndarray, group_size: int) -> _Grouped:
    """Only errors on the same points can be averaged. One that is alone in its group gets the others' mean spread."""
    groups, lengths, spread = group_numbers(reps, group_size), np.empty(len(reps)), np.empty(len(reps))
    pairs = []
    for rows in _batches(errors, groups):
        stored, own = np.asarray(errors[rows]), groups[rows] - groups[rows.start]
        batch, sizes = stored.astype(float, copy=False), np.bincount(own)
        means = np.add.reduceat(batch, np.cumsum(sizes) - sizes, axis=0) / sizes[:, None]
        centred, m = batch - means[own], sizes[own]
        lengths[rows], spread[rows] = dots(batch, batch), dots(centred, centred) * m / np.maximum(m - 1, 1)
        pairs += [dots(stored[lag:], stored[:-lag])[own[lag:] == own[:-lag]] for lag in range(1, group_size)]
    is_alone = np.bincount(groups)[groups] == 1
    spread[is_alone] = math.nan if is_alone.all() else spread[~is_alone].mean()
    products = np.concatenate(pairs).astype(float)
    least_se = float(products.std(ddof=1)) / math.sqrt(len(products)) if len(products) > 1 else 0.0
    return _Grouped(lengths - spread, spread, least_se)
