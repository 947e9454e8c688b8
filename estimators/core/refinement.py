"""Least squares from the columns themselves, for when their Gram matrix has too few digits to give."""

import numpy as np
import scipy

from .arrays import Array
from .gram import ROUNDOFF
from .sample import Sample

ILL_CONDITIONED = 1e5
"""Beyond this condition number of a Gram matrix, solving from it would cost digits that matter."""

WELL_CONDITIONED = 30.0
"""Up to this, the kernels can tell a coefficient from rounding noise by its size alone."""


def refined(sample: Sample, coef: Array, condition: float) -> Array:
    """The least-squares fit `coef` to full accuracy, without any column that explains only rounding noise."""
    support = np.flatnonzero(coef)
    squares = coef[support] ** 2 * sample.diagonal[support]
    # Where large terms cancel, the rounding of the columns is large beside y.
    rounding = sample.least_rss + (4 * sample.noise + ROUNDOFF) * squares.sum()
    if condition <= ILL_CONDITIONED and squares.min(initial=np.inf) > condition * rounding:
        return coef
    coef, R = np.zeros(sample.p), np.column_stack([sample.Z[:, support], sample.response])
    while k := len(support):
        R = np.asarray(np.linalg.qr(R, mode="r"))
        inverse = scipy.linalg.lapack.dtrtri(R[:k, :k])[0]
        slopes = inverse @ R[:k, k]
        costs = slopes**2 / np.einsum("ij,ij->i", inverse, inverse)
        exact = R[k:, k] @ R[k:, k] <= rounding
        if costs.min() > (rounding if exact else sample.least_rss):
            coef[support] = slopes
            break
        support, R = np.delete(support, costs.argmin()), np.delete(R, costs.argmin(), axis=1)
    return coef
