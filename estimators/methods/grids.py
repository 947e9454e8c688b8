"""Grids of penalties, chosen from the data."""

import math
from collections.abc import Callable

import numpy as np

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.method import Options
from shrinklab.estimators.core.paths import LinearPath, residual_squares
from shrinklab.estimators.core.sample import Sample


def geometric(top: float, bottom: float, count: int) -> Array:
    """`count` values from `top` to `bottom`, in a constant ratio."""
    return top * (bottom / top) ** (np.arange(count) / (count - 1))


def lower_penalties(grid: Array, rank: int, options: Options) -> Array:
    """A falling grid carried on, in its last ratio, to about a hundredth of its end."""
    ratio = grid[-1] / grid[-2]
    return np.append(grid, grid[-1] * ratio ** np.arange(1, 1 + math.ceil(math.log(0.01, ratio))))


def down_to_noise(
    solve: Callable[[Array], LinearPath],
    top: float,
    ratio: float,
    count: int,
    at_noise: Callable[[float], float],
    rows_each: float = 2,
) -> LinearPath:
    """The path from `top`, where the model is empty, to `ratio` times that, or further if the signal is strong.

    `at_noise(sd)` is the penalty at which noise of that SD starts to enter. While the residuals show that the grid
    ends well above it, the last model is still held back by its penalty, and the grid is stretched. The residuals show
    nothing once that model has fewer than `rows_each` rows for each variable.
    """
    top = top or 1.0
    bottom = ratio * top
    for _ in range(8):
        path = solve(geometric(top, bottom, count))
        sample, last = path.sample, path.coef[-1:]
        variance = residual_squares(sample, last)[0] / sample.n
        wanted = 0.2 * at_noise(np.sqrt(variance))
        exact = sample.n * variance <= 1e4 * sample.least_rss
        if bottom <= wanted or exact or not wanted or rows_each * np.count_nonzero(last) >= sample.n:
            break
        bottom = wanted / 100
    return path


def on_sparse_grid(
    solve: Callable[[Array], LinearPath],
    sample: Sample,
    grid: Array | None,
    count: int,
    weights: Array | None = None,
    ratios: tuple[float, float] = (1e-4, 1e-2),
    rows_each: float = 2,
) -> LinearPath:
    """The path at `grid`; or else from the λ at which an L1 penalty empties the model, down to a ratio of that.

    The first of `ratios` is for more rows than columns, and the second for fewer.
    """
    if grid is not None:
        return solve(grid)
    gram = sample.gram
    top = 2 * np.abs(gram.xy if weights is None else gram.xy / weights).max()
    shortest = np.sqrt(gram.diagonal.min(initial=np.inf, where=sample.varies))
    typical = 1.0 if weights is None or not top else np.median(weights[np.isfinite(weights)])
    noise = 2 * shortest / typical if top else 0.0
    return down_to_noise(solve, top, ratios[sample.n <= sample.n_varying], count, lambda sd: noise * sd, rows_each)
