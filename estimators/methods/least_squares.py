"""Ordinary least squares, and ridge regression: RSS + λ‖w‖²."""

from functools import partial

import numpy as np
import scipy

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.cholesky import well_conditioned_factor
from shrinklab.estimators.core.least_squares import NO_GRID as NO_GRID
from shrinklab.estimators.core.least_squares import full_model as full_model
from shrinklab.estimators.core.method import GridSize, method
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.core.spectrum import Spectrum, spectrum

from .grids import geometric, lower_penalties

_NO_SLACK = 1e-10  # a leverage this near 1 is 1 but for rounding


@method(axis="none")
def ols(sample: Sample, grid: None = None) -> LinearPath:
    """Ordinary least squares."""
    return sample.standardised.shared(full_model).path


@method(further=lower_penalties, selects=False)
def ridge(sample: Sample, grid: Array | None = None, *, n_lams: GridSize = 100) -> LinearPath:
    """The whole path from one eigendecomposition; or one penalty from a Cholesky factor."""
    if grid is not None and len(grid) == 1 and (coef := _ridge_at(sample, grid[0])) is not None:
        return LinearPath(
            sample, grid, coef[None], partial(_trace, sample, grid), partial(_left_out_errors, sample, grid)
        )
    directions = sample.shared(spectrum)
    lams = _ridge_grid(sample, directions, n_lams) if grid is None else grid
    coef = directions.combine(directions.xy / (directions.values + lams[:, None]))
    return LinearPath(sample, lams, coef, partial(_trace, sample, lams), partial(_left_out_errors, sample, lams))


def _ridge_at(sample: Sample, lam: float) -> Array | None:
    """From the smaller of ZᵀZ + λI and ZZᵀ + λI. None unless that is well conditioned."""
    if not lam:
        return None
    is_wide = sample.p > sample.n
    products = sample.shared(_smaller_products).copy()
    products.flat[:: len(products) + 1] += lam
    if (factor := well_conditioned_factor(products)) is None:
        return None
    solution, _ = scipy.linalg.lapack.dpotrs(factor.T, sample.response if is_wide else sample.gram.xy)
    return solution @ sample.Z if is_wide else solution


def _smaller_products(sample: Sample) -> Array:
    return sample.Z @ sample.Z.T if sample.p > sample.n else kernels.gram_block(sample.gram, np.arange(sample.p))


def _trace(sample: Sample, lams: Array) -> Array:
    values = sample.shared(spectrum).values
    return (values / (values + lams[:, None])).sum(axis=1)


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


def _left_out_errors(sample: Sample, lams: Array) -> Array:
    """(residual/(1 − leverage))², with the columns' scaling held at the whole sample's."""
    directions, lams = sample.shared(spectrum), lams * (1 - 1 / sample.n)
    values, weights = directions.values, 1.0 if sample.weights is None else sample.weights
    left = directions.scores(sample) / np.sqrt(values)
    along, squares = directions.xy / np.sqrt(values), left**2
    # Each is least squares' part plus λ times the penalty's. Where a row has leverage 1 the first is zero and
    # λ cancels, which leaves the right limit at λ = 0.
    inverses = 1 / (values[:, None] + lams)
    pulls = inverses * along[:, None]
    if len(values) + sample.fit_intercept >= sample.n:
        residuals, slack = left @ pulls, squares @ inverses
    else:
        spare = 1 - sample.fit_intercept * weights / sample.total_weight - squares.sum(axis=1)
        ones, tight = np.ones_like(lams), spare <= _NO_SLACK
        residuals = np.column_stack([left, sample.response - left @ along]) @ np.vstack([lams * pulls, ones])
        slack = np.column_stack([squares, spare]) @ np.vstack([lams * inverses, ones])
        residuals[tight], slack[tight] = left[tight] @ pulls, squares[tight] @ inverses
    errors = np.square(np.divide(residuals, slack, out=residuals), out=residuals)
    return errors if sample.weights is None else errors / sample.weights[:, None]
