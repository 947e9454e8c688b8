"""One penalty of a convex L1 problem on many columns, of which only a few need be looked at.

The problem is solved on a working set. A column joins it if it breaks the optimality condition |2xᵀr| ≤ λ, and a
solution stands only once none does, so it is exact.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.sample import Sample

_FEWEST_COLUMNS, _FEWEST_PRODUCTS = 64, 4 * 10**7
_FIRST, _MOST_KNOTS = 24, 250
_MOST_NOISE = 1e-24
"""Columns further from zero than this allows are correlated with the residual only after centring."""


def screened(function: Callable[..., LinearPath]) -> Callable[..., LinearPath]:
    """The same method, which at one penalty on large data follows no whole path, and so finds no knots.

    It must have nothing else to tune, since a fold is not screened.
    """

    @wraps(function)
    def method(sample: Sample, grid: Array | None = None, **options: Any) -> LinearPath:
        if grid is None or not _suits(sample, grid):
            return function(sample, grid, **options)

        def solve(part: Sample) -> LinearPath:
            has_many_knots = "solver" in options and min(part.n / 2, part.p) > _MOST_KNOTS
            return function(part, grid, **options | ({"solver": "descent"} if has_many_knots else {}))

        coef = _solved(sample, grid[0], lambda part: solve(part).coef)
        return solve(sample) if coef is None else LinearPath(sample, grid, coef[None])

    return method


def on_support(function: Callable[..., LinearPath], select: Callable[..., LinearPath]) -> Callable[..., LinearPath]:
    """The same for a method that refits the columns which the screened method `select` takes."""

    @wraps(function)
    def method(sample: Sample, grid: Array | None = None, **options: Any) -> LinearPath:
        if grid is None or not _suits(sample, grid) or not len(columns := np.flatnonzero(select(sample, grid).coef)):
            return function(sample, grid, **options)
        part, coef = sample.like(sample.X.take(columns, axis=1), sample.y, sample.share), np.zeros((1, sample.p))
        coef[0, columns] = function(part, grid, **options).fit(0).coef * sample.scale[columns]
        return LinearPath(sample, grid, coef)

    return method


def _suits(sample: Sample, grid: Array) -> bool:
    is_large = sample.p >= _FEWEST_COLUMNS and sample.n * sample.p**2 >= _FEWEST_PRODUCTS
    return len(grid) == 1 and grid[0] > 0 and is_large and sample.weights is None and sample.noise <= _MOST_NOISE


def _solved(sample: Sample, lam: float, solve: Callable[[Sample], Array]) -> Array | None:
    """None once the working set costs as much as the whole problem."""
    coef, residual, columns = np.zeros(sample.p), sample.response, np.zeros(0, np.int64)
    while True:
        pull = 2 * np.abs(residual @ sample.X - residual.sum() * sample.mean) * sample.inverse_scale
        pull[columns] = 0.0
        if pull.max() <= lam * (1 + 1e-10):
            return coef
        count = min(max(_FIRST, 2 * len(np.flatnonzero(coef))), int(np.count_nonzero(pull > 0.8 * lam)))
        columns = np.union1d(columns, np.argpartition(-pull, count - 1)[:count])
        is_dense = coef.any() and sample.p <= 2 * sample.n and np.count_nonzero(pull > lam) > 0.3 * sample.p
        if is_dense or len(columns) > 0.6 * sample.p:
            return None
        part = sample.like(sample.X.take(columns, axis=1), sample.y, sample.share)
        [slopes] = solve(part)
        coef[columns], residual = slopes, part.response - part.Z @ slopes
