"""Least squares, or the logistic MLE, on some of the features."""

from dataclasses import replace

import numpy as np

from shrinklab.estimators.core.arrays import Mask
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.fits import LogitFit
from shrinklab.estimators.core.method import method
from shrinklab.estimators.core.paths import ClassPath, LinearPath, Path
from shrinklab.estimators.core.sample import Sample

from .least_squares import NO_GRID, ols
from .logistic import logistic_mle


@method(axis="none", task="any", takes=("support",))
def true_support(sample: Sample, grid: None = None, *, support: Mask | None) -> Path:
    """The unpenalised fit on the features whose true coefficients are not zero: the oracle of Fan and Li (2001)."""
    if support is None:
        raise BadData("true_support needs the true coefficients, which this design does not have.")
    return refit(sample, support, with_errors=True)


def refit(sample: Sample, support: Mask, with_errors: bool = False) -> Path:
    """The unpenalised fit on these features. Standard errors hold only if the data did not choose them."""
    sample, used = sample.standardised, np.flatnonzero(support)
    narrow = sample.like(sample.X[:, used] if len(used) else np.zeros((sample.n, 1)), sample.y, sample.share)
    if not sample.classes:
        slopes = np.zeros((1, sample.p))
        slopes[0, used] = ols(narrow).fit(0).coef[: len(used)] * sample.scale[used]
        return LinearPath(sample, NO_GRID, slopes)
    path = logistic_mle(narrow)
    fits, coef, se = path.fits, np.zeros((1, sample.classes, sample.p)), None
    assert isinstance(fits, LogitFit) and isinstance(path, ClassPath)
    coef[..., used] = fits.coef[..., : len(used)]
    if with_errors and fits.se is not None:
        se = np.full((len(fits.se), sample.p + 1), np.nan)
        se[:, [*used, -1]] = fits.se
    return replace(path, sample=sample, _fits=LogitFit(coef, fits.intercept, se))
