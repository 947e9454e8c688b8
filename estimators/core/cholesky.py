"""Cholesky factors, for the fits that need one solve and no spectrum."""

import numpy as np
import scipy

from .arrays import Array

WORST_RATIO = 1e6
"""The condition number up to which cross-products lose no accuracy that matters."""


def well_conditioned_factor(products: Array) -> Array | None:
    """L, where the matrix is LLᵀ, which it overwrites; or None if a solve by it would be inaccurate."""
    norm = scipy.linalg.lapack.dlange("1", products.T)
    upper, failed = scipy.linalg.lapack.dpotrf(products.T, overwrite_a=True)
    if failed or scipy.linalg.lapack.dpocon(upper, norm)[0] * WORST_RATIO < 1:
        return None
    return np.ascontiguousarray(upper.T)
