"""Ordinary least squares, and ridge regression: RSS + λ‖w‖²."""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.gram import ROUNDOFF
from shrinklab.estimators.core.method import GridSize, method
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.refinement import ILL_CONDITIONED
from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.core.spectrum import Spectrum, spectrum

from .grids import geometric

NO_GRID = np.zeros(1)


class FullModel(NamedTuple):
    """Least squares on all columns, as a path of one point, and the columns' rank."""

    path: LinearPath
    rank: int


def full_model(sample: Sample) -> FullModel:
    """Least squares on all columns. Where it is not unique, the solution of least norm."""
    if sample.n_varying <= sample.rank:
        coef, entered, condition = kernels.forward_path(sample.gram, np.array([sample.p]), np.arange(sample.p))
        if len(entered) == sample.n_varying and condition < ILL_CONDITIONED:
            return FullModel(LinearPath(sample, NO_GRID, coef), len(entered))
    directions = sample.shared(spectrum)
    coef = directions.combine(directions.xy / directions.values)
    coef[np.abs(coef) <= np.sqrt(ROUNDOFF) * np.abs(coef).max()] = 0.0
    return FullModel(LinearPath(sample, NO_GRID, coef[None]), len(directions.values))


@method(axis="none")
def ols(sample: Sample, grid: None = None) -> LinearPath:
    """Ordinary least squares."""
    return sample.standardised.shared(full_model).path


@method()
def ridge(sample: Sample, grid: Array | None = None, *, n_lams: GridSize = 100) -> LinearPath:
    """The whole path from one eigendecomposition."""
    directions = sample.shared(spectrum)
    values = directions.values
    lams = _ridge_grid(sample, directions, n_lams) if grid is None else grid
    coef = directions.combine(directions.xy / (values + lams[:, None]))
    return LinearPath(
        sample,
        lams,
        coef,
        trace=lambda: (values / (values + lams[:, None])).sum(axis=1),
        leave_one_out=lambda: _left_out_errors(sample, directions, lams * (1 - 1 / sample.n)),
    )


def _ridge_grid(sample: Sample, directions: Spectrum, count: int) -> Array:
    """From 1000 times the largest eigenvalue to a thousandth of the least, or lower if the noise is slight."""
    values = directions.values
    if len(values) == 0:
        return geometric(1e3, 1e-3, count)
    bottom, residual_df = 1e-3 * values.min(), sample.n - len(values) - sample.fit_intercept
    slopes = directions.xy / values
    length = slopes @ slopes
    if residual_df > 0 and length > 0:
        variance = (sample.yy - directions.xy @ slopes) / residual_df
        usual = len(values) * variance / length  # Hoerl and Kennard's choice
        bottom = min(max(usual / 10, 1e-9 * bottom), bottom)
    return geometric(1e3 * values.max(), bottom, count)


def _left_out_errors(sample: Sample, directions: Spectrum, lams: Array) -> Array:
    """(residual/(1 − leverage))², with the columns' scaling held at the whole sample's."""
    values = directions.values
    left = directions.scores(sample) / np.sqrt(values)
    along, squares = directions.xy / np.sqrt(values), left**2
    # Both are least squares' part plus what the penalty adds, which cancels nothing when the fit interpolates.
    held_back = lams / (values[:, None] + lams)
    residuals, slack = left @ (held_back * along[:, None]), squares @ held_back
    if len(values) + sample.fit_intercept < sample.n:
        residuals += (sample.response - left @ along)[:, None]
        slack += np.maximum(1 - sample.fit_intercept / sample.n - squares.sum(axis=1), 0.0)[:, None]
    return (residuals / np.maximum(slack, 1e-150)) ** 2
