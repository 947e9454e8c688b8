"""Bias² and variance from error vectors (replications × coordinates). They sum to the mean squared length.

Sums go through einsum and not BLAS, so that no bit depends on the number of threads.
"""

import math
from dataclasses import replace

import numpy as np

from .marks import FEW_REPLICATIONS
from .statistics import Estimate, Terms, group_numbers

_LAGS = 8


def dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", a, b)


def decompose(errors: np.ndarray, reps: np.ndarray, group_size: int = 1) -> tuple[Estimate, Estimate]:
    """Bias² and variance. The first is unbiased, and so can be negative."""
    if group_size > 1:
        bias_terms, variance_terms = decomposition_terms(errors, reps, group_size)
        grouped, spread = (Terms(reps, terms, group_size).estimate() for terms in (bias_terms, variance_terms))
        se = max(grouped.se, _least_se(errors, reps, group_size))
        return replace(grouped, se=se, mark="", tail=0).marked(spread.mark), spread
    R = len(errors)
    bias = errors.sum(axis=0, dtype=float) / R
    centred = errors - bias
    variance = Terms(reps, dots(centred, centred) * (R / (R - 1))).estimate()
    bias2 = float(np.sum(bias**2) - variance.mean / R)
    if R == 2:  # both terms are then the same number, which says nothing of their spread
        return Estimate(bias2, math.nan, R, R, FEW_REPLICATIONS), replace(variance, se=math.nan)
    return Estimate(bias2, _bias2_se(bias, centred, variance.mean), R, R).marked(variance.mark), variance


def _bias2_se(bias: np.ndarray, centred: np.ndarray, variance: float) -> float:
    """The root of 4·bᵀCb/R + 2·tr(C²)/(R(R − 1)) + 12·(bᵀCb/bᵀb)²/R².

    tr(C²) is estimated from products of different replications, which centring has shifted by −variance/R. The last
    term allows for a bias that came out small by chance, and so made the first too small as well.
    """
    R = len(centred)
    lagged = np.concatenate([dots(centred[lag:], centred[:-lag]) for lag in range(1, min(_LAGS, R - 1) + 1)])
    trace = np.square(lagged + variance / R).sum() / len(lagged) * (R / (R - 1)) ** 2
    along = np.square(np.einsum("ij,j->i", centred, bias)).sum() / (R - 1)
    slack = 12 * (along / np.square(bias).sum() / R) ** 2 if along else 0.0
    return math.sqrt(4 * max(along - trace / R, 0) / R + 2 * trace / (R * (R - 1)) + slack)


def _least_se(errors: np.ndarray, reps: np.ndarray, group_size: int) -> float:
    """Bias² is the mean product of two errors of a group. This is its SE if those products were independent."""
    groups = reps // group_size
    pairs = (dots(errors[lag:], errors[:-lag])[groups[lag:] == groups[:-lag]] for lag in range(1, group_size))
    products = np.concatenate(list(pairs)).astype(float)
    return float(products.std(ddof=1)) / math.sqrt(len(products)) if len(products) > 1 else 0.0


def decomposition_terms(errors: np.ndarray, reps: np.ndarray, group_size: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """For each replication, a term of bias² and one of the variance. Those of bias² are the jackknife's."""
    errors, R = errors.astype(float), len(errors)
    lengths = dots(errors, errors)
    if group_size > 1:
        spread = _spread_within_groups(errors, group_numbers(reps, group_size))
        return lengths - spread, spread
    if R < 3:
        return np.full(R, math.nan), np.full(R, math.nan)
    total = errors.sum(axis=0)
    centred = errors - total / R
    shared = np.einsum("ij,j->i", errors, total) - lengths  # each error's products with all the others
    return shared.sum() / (R - 1) - (shared.sum() - 2 * shared) / (R - 2), dots(centred, centred) * (R / (R - 1))


def _spread_within_groups(errors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Only errors on the same points can be averaged. One that is alone in its group gets the others' mean."""
    sizes = np.bincount(groups)
    if not len(sizes) or sizes.max() < 2:
        return np.full(len(errors), math.nan)
    means = np.add.reduceat(errors, np.cumsum(sizes) - sizes, axis=0) / sizes[:, None]
    centred, m = errors - means[groups], sizes[groups]
    spread = dots(centred, centred) * m / np.maximum(m - 1, 1)
    return np.where(m > 1, spread, spread[m > 1].mean())
