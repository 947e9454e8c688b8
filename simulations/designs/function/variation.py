"""What changes between the draws of a user's design, and whether the rows of one draw depend on each other."""

from collections.abc import Sequence

import numpy as np
import scipy

from shrinklab.simulations.design import Array

from .draws import Draw
from .pool import FALSE_ALARM, MOST_COLUMNS, Pool, residuals_of, scaled

_LAGS = 25


def rows_depend(draws: Sequence[Draw], classes: int) -> bool:
    """Whether rows are in groups, or resemble those near them, as in a time series. Then they cannot be shuffled."""
    if any(draw.groups is not None for draw in draws):
        return True
    is_fixed = np.array_equal(draws[0].X, draws[1].X)
    products, counts = np.zeros((_LAGS, 1 if is_fixed else 1 + min(draws[0].X.shape[1], MOST_COLUMNS))), np.zeros(_LAGS)
    for draw in draws:
        y = (draw.y > 0).astype(float) if classes else draw.y
        noise = y - draw.signal if draw.signal is not None and not classes else residuals_of(scaled(draw.X), y)
        noise = noise * (noise.std() > 1e-9 * np.abs(y).max())
        F = scaled(np.column_stack([noise, draw.X[:, : products.shape[1] - 1]]))
        for lag in range(1, min(_LAGS + 1, len(F))):
            products[lag - 1] += np.einsum("ij,ij->j", F[lag:], F[:-lag])
            counts[lag - 1] += len(F) - lag
    return bool((products.max(axis=1) > np.maximum(0.06 * counts, 6 * np.sqrt(counts))).any())


def rows_vary(pool: Pool, dependent: bool) -> bool:
    """Whether the distribution of X changes from draw to draw."""
    Z = scaled(pool.X[:, : 5 * MOST_COLUMNS])
    return any(_differ(terms, pool, dependent) for terms in (Z, Z**2, Z[:, 1:] * Z[:, :-1]) if terms.size)


def relation_varies(pool: Pool, classes: int, dependent: bool) -> bool:
    """Whether the way in which the signal, or else y, depends on X changes from draw to draw."""
    Z, known = scaled(pool.X), pool.signal is not None
    outcome = pool.signal if pool.signal is not None else np.eye(classes)[pool.y][:, 1:] if classes else pool.y
    for column in np.reshape(outcome, (len(Z), -1)).T[:5]:
        residuals = residuals_of(Z, column)[:, None]
        if known and residuals.std() < 1e-9 * np.abs(column).max():
            continue
        if any(_differ(terms, pool, dependent) for terms in (residuals, residuals**2, residuals * Z, residuals * Z**2)):
            return True
    return False


def _differ(terms: Array, pool: Pool, dependent: bool) -> bool:
    """Whether the terms' expected values differ between draws."""
    return _ends_agree(terms, pool) if dependent else _means_differ(terms, pool.starts)


def _ends_agree(terms: Array, pool: Pool) -> bool:
    """Whether the two ends of a draw are more alike than those of different draws. Near neighbours play no part."""
    F = scaled(terms)
    first, last = (np.add.reduceat(F * (pool.ends == end)[:, None], pool.starts) for end in (-1, 1))
    products = (first - first.mean(axis=0)) @ (last - last.mean(axis=0)).T
    own, draws = np.trace(products), len(products)
    by_chance = np.sqrt((np.square(products).sum() - np.square(np.diag(products)).sum()) / (draws - 1))
    return bool(own > max(5 * by_chance, 0.2 * draws * np.sqrt(first.var(axis=0).sum() * last.var(axis=0).sum())))


def _means_differ(terms: Array, starts: np.ndarray) -> bool:
    """An analysis of variance: whether the draws' means differ more than those of shuffled rows would."""
    F, sizes = scaled(terms), np.diff(starts, append=len(terms))
    products = (F.T @ F if F.shape[1] < len(F) else F @ F.T) / len(F)
    trace, trace_of_square = np.trace(products), np.square(products).sum()
    if trace == 0:
        return False
    between = np.sum(np.square(np.add.reduceat(F, starts)) / sizes[:, None])
    df = (len(starts) - 1) * trace**2 / trace_of_square  # Satterthwaite's χ²
    return bool(scipy.special.chdtrc(df, between * trace / trace_of_square) < FALSE_ALARM)


def reuses_rows(pool: Pool) -> bool:
    """Whether draws are samples of one finite data set, and not of features so coarse that rows repeat by chance."""
    rows = np.column_stack([pool.X[:, :MOST_COLUMNS], pool.y])
    levels, distinct = [len(np.unique(column)) for column in rows.T], len(np.unique(rows, axis=0))
    return distinct < len(rows) and max(levels) > 50 and np.log(levels).sum() > 2 * np.log(100 * len(rows))


def has_fixed_class_sizes(draws: Sequence[Draw]) -> bool:
    """Whether the share of class 0 varies far less than it would if labels were drawn one by one."""
    shares = np.array([np.mean(draw.y == 0) for draw in draws])
    return bool(shares.var() < shares.mean() * (1 - shares.mean()) / len(draws[0].y) / 3)


def are_alike(first: Sequence[Draw], second: Sequence[Draw], stratified: bool) -> bool:
    """Whether two sets of draws could be of one design. The class sizes of `stratified` ones are not compared."""

    def outline(draw: Draw) -> list[float]:
        Z = scaled(draw.X)
        correlation = np.sum(np.square(scaled(draw.y).T @ Z))
        return [
            *([] if stratified else [draw.y.mean(), draw.y.var()]),
            float(np.nanmean(draw.X)),
            float(np.nanvar(draw.X)),
            correlation,
            residuals_of(Z, draw.y).var(),
        ]

    outlines = (np.array([outline(draw) for draw in draws]).T for draws in (first, second))
    return all(scipy.stats.ks_2samp(a, b, method="asymp").pvalue > 1e-5 for a, b in zip(*outlines, strict=True))
