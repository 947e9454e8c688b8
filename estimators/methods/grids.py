"""Grids of penalties, chosen from the data."""

import math
from collections.abc import Callable

import numpy as np

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.method import Options
from shrinklab.estimators.core.paths import LinearPath, residual_squares


def geometric(top: float, bottom: float, count: int) -> Array:
    """`count` values from `top` to `bottom`, in a constant ratio."""
    return top * (bottom / top) ** (np.arange(count) / (count - 1))


def lower_penalties(grid: Array, rank: int, options: Options) -> Array:
    """A falling grid carried on, in its last ratio, to about a hundredth of its end."""
    ratio = grid[-1] / grid[-2]
    return np.append(grid, grid[-1] * ratio ** np.arange(1, 1 + math.ceil(math.log(0.01, ratio))))


def down_to_noise(
    solve: Callable[[Array], LinearPath], top: float, ratio: float, count: int, at_noise: Callable[[float], float]
) -> LinearPath:
    """The path from `top`, where the model is empty, to `ratio` times that, or further if the signal is strong.

    `at_noise(sd)` is the penalty at which noise of that SD starts to enter. While the residuals show that the grid
    ends well above it, the last model is still held back by its penalty, and the grid is stretched.
    """
    top = top or 1.0
    bottom = ratio * top
    for _ in range(8):
        path = solve(geometric(top, bottom, count))
        sample, last = path.sample, path.coef[-1:]
        variance = residual_squares(sample, last)[0] / sample.n
        wanted = 0.2 * at_noise(np.sqrt(variance))
        exact = sample.n * variance <= 1e4 * sample.least_rss
        if bottom <= wanted or exact or not wanted or 2 * np.count_nonzero(last) >= sample.n:
            break
        bottom = wanted / 100
    return path
