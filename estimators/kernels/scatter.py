"""Class means and within-class scatter, and the whitening of a covariance."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from . import blas
from .jit import kernel

_CHUNK = 128


@kernel
def class_scatter(
    X: Array, y: Indices, classes: int, mean: Array, inverse_scale: Array, groups: int
) -> tuple[Indices, Array, Array, Array]:
    """The classes' counts, log priors and means, and the lower triangles of the scatter about the means.

    The columns are (X − mean)·inverse_scale.
    `groups` is the number of classes for a matrix each, 1 for the pooled one, and 0 for none.
    """
    n, p = X.shape
    counts, log_priors = np.zeros(classes, np.int64), np.empty(classes)
    means, scatter = np.zeros((classes, p)), np.zeros((groups, p, p))
    for i in range(n):
        class_mean = means[y[i]]
        counts[y[i]] += 1
        for j in range(p):
            class_mean[j] += X[i, j] - mean[j]
    for k in range(classes):
        log_priors[k] = np.log(counts[k] / n)
        for j in range(p):
            means[k, j] *= inverse_scale[j] / max(counts[k], 1)
    buffer, filled = np.empty((groups, _CHUNK, p)), np.zeros(groups, np.int64)
    args = blas.arguments()
    for i in range(n if groups else 0):
        group = y[i] if groups > 1 else 0
        class_mean, row = means[y[i]], buffer[group, filled[group]]
        for j in range(p):
            row[j] = (X[i, j] - mean[j]) * inverse_scale[j] - class_mean[j]
        filled[group] += 1
        if filled[group] == _CHUNK:
            blas.add_cross_products(args, buffer[group], filled[group], scatter[group])
            filled[group] = 0
    for group in range(groups):
        blas.add_cross_products(args, buffer[group], filled[group], scatter[group])
    return counts, log_priors, means, scatter


@kernel
def whitener(scatter: Array, weight: float, shrinkage: float, sd: Array, tolerance: float) -> tuple[Array, float, int]:
    """L⁻¹ and the log-determinant of LLᵀ = weight·scatter + shrinkage·I, and a column that makes it singular, or −1.

    `sd` is each column's SD over all classes. A column with none takes no part.
    """
    p = len(scatter)
    L, variance = np.zeros((p, p)), np.empty(p)
    for i in range(p):
        for j in range(i + 1):
            L[i, j] = weight * scatter[i, j]
        variance[i] = L[i, i] = L[i, i] + shrinkage if sd[i] > 0.0 else 1.0
    args = blas.arguments()
    blas.cholesky(args, L)  # a failure leaves the offending pivot, zero or negative, on the diagonal
    log_determinant = 0.0
    for i in range(p):
        if not (L[i, i] > np.sqrt(tolerance * variance[i]) and variance[i] > (tolerance * sd[i]) ** 2):
            return L, 0.0, i
        log_determinant += 2 * np.log(L[i, i])
    blas.invert_lower(args, L)
    return L, log_determinant, -1
