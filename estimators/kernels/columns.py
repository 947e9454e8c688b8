"""Centring and scaling columns, for a whole sample and for its folds."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices, Mask

from . import blas
from .jit import kernel, six_rows, strict_step

_CHUNK = 256


@strict_step
def _centred(value: float, origin: float, offset: float) -> float:
    """Compiled strictly: regrouping would round the small offset into the large origin."""
    return (value - origin) - offset


@kernel
def column_moments(X: Array, centre: bool, rescale: bool, epsilon: float) -> tuple[Array, Mask, int, float, int]:
    """How to centre and scale each column: its origin, offset, mean, scale, 1/scale and SD once scaled, stacked.

    The mean is origin + offset, which is more exact than their sum. 1/scale is 0 for a constant column.
    Also which columns vary, and how many; the largest share of a column's variance that is rounding noise, given the
    precision `epsilon` that X was stored in; and a column that is not finite, or too large or small to square, or −1.
    """
    n, p = X.shape
    moments, varies, abs_sum, squares = np.zeros((6, p)), np.zeros(p, np.bool_), np.zeros(p), np.zeros(p)
    origin, offset, mean, scale, inverse_scale, scaled_sd = six_rows(moments)
    if centre:
        for j in range(p):
            origin[j] = X[0, j]
    for i in range(n):
        for j in range(p):
            deviation = X[i, j] - origin[j]
            offset[j] += deviation
            squares[j] += deviation * deviation
            abs_sum[j] += abs(deviation)
    varying, noise, unusable = 0, 0.0, -1
    for j in range(p):
        offset[j] = offset[j] / n if centre else 0.0
        if not (abs_sum[j] == 0.0 or 1e-140 < abs_sum[j] < 1e140):
            unusable = j
        sd, rounding = np.sqrt(max(squares[j] / n - offset[j] ** 2, 0.0)), epsilon * abs(origin[j])
        varies[j] = sd > 0.0 and np.sqrt(squares[j] / n) > 4 * rounding
        mean[j], scale[j] = origin[j] + offset[j], sd if rescale and varies[j] else 1.0
        if varies[j]:
            varying, noise = varying + 1, max(noise, (rounding / sd) ** 2)
            inverse_scale[j], scaled_sd[j] = 1.0 / scale[j], sd / scale[j]
    return moments, varies, varying, noise, unusable


@kernel
def standardise(X: Array, origin: Array, offset: Array, inverse_scale: Array, Z: Array) -> Array:
    """Fill Z with (X − origin − offset)·inverse_scale, and return its columns' sums of squares."""
    n, p = X.shape
    squares = np.zeros(p)
    for i in range(n):
        for j in range(p):
            z = _centred(X[i, j], origin[j], offset[j]) * inverse_scale[j]
            Z[i, j] = z
            squares[j] += z * z
    return squares


@kernel
def cross_products(X: Array, origin: Array, offset: Array, inverse_scale: Array, y: Array) -> Array:
    """[Z y]ᵀ[Z y] for the Z that `standardise` gives, from a few of its rows at a time, which stay in the cache."""
    (n, p), args = X.shape, blas.arguments()
    rows, products = np.empty((_CHUNK, p + 1)), np.zeros((p + 1, p + 1))
    for first in range(0, n, _CHUNK):
        count = min(_CHUNK, n - first)
        for i in range(count):
            for j in range(p):
                rows[i, j] = _centred(X[first + i, j], origin[j], offset[j]) * inverse_scale[j]
            rows[i, p] = y[first + i]
        blas.add_cross_products(args, rows, count, products)
    for j in range(p + 1):
        for k in range(j):
            products[k, j] = products[j, k]
    return products


@kernel
def downdate(
    Z: Array,
    y: Array,
    rows: Indices,
    diagonal: Array,
    xy: Array,
    yy: float,
    mean: Array,
    scale: Array,
    centre: bool,
    rescale: bool,
) -> tuple[Array, Array, float, float, bool]:
    """The moments of a centred sample without `rows`.

    Returns those rows of Z; the new shift, inverse_scale, diagonal, xy, mean and scale, stacked;
    the new yy and mean of y; and whether so little of some column is left that the subtraction has lost it.
    """
    n, p = Z.shape[0] - len(rows), Z.shape[1]
    held, moments = np.empty((len(rows), p)), np.zeros((6, p))
    shift, inverse_scale, new_diagonal, new_xy, new_mean, new_scale = six_rows(moments)
    y_sum = y_squares = 0.0
    for t in range(len(rows)):
        i = rows[t]
        y_sum += y[i]
        y_squares += y[i] ** 2
        for j in range(p):
            held[t, j] = Z[i, j]
        for j in range(p):
            shift[j] += held[t, j]
            new_diagonal[j] += held[t, j] ** 2
            new_xy[j] += held[t, j] * y[i]
    y_mean = -y_sum / n if centre else 0.0
    new_yy = yy - y_squares - n * y_mean**2
    lost = new_yy < 1e-3 * yy
    for j in range(p):
        z_mean = -shift[j] / n if centre else 0.0
        squares = diagonal[j] - new_diagonal[j] - n * z_mean**2
        lost |= squares < 1e-3 * diagonal[j]
        shift[j] = np.sqrt(n) * z_mean
        inverse_scale[j] = np.sqrt(n / squares) if rescale and squares > 0.0 else 1.0
        new_diagonal[j] = squares * inverse_scale[j] ** 2
        new_xy[j] = (xy[j] - new_xy[j] - n * z_mean * y_mean) * inverse_scale[j]
        new_mean[j] = mean[j] + z_mean * scale[j]
        new_scale[j] = scale[j] / inverse_scale[j]
    return held, moments, new_yy, y_mean, lost


@kernel
def mean_squared_errors(X: Array, y: Array, mean: Array, scale: Array, y_mean: float, coef: Array) -> Array:
    """The mean squared error on (X, y) of each row of `coef`, which applies to (X − mean)/scale."""
    n, p = X.shape
    points = len(coef)
    chunk = min(n, _CHUNK)
    Z, fitted, errors = np.empty((chunk, p)), np.empty((chunk, points)), np.zeros(points)
    args = blas.arguments()
    for first in range(0, n, chunk):
        rows = min(chunk, n - first)
        for i in range(rows):
            for j in range(p):
                Z[i, j] = (X[first + i, j] - mean[j]) / scale[j]
        blas.multiply_rows(args, Z, rows, coef, fitted)
        for i in range(rows):
            target = y[first + i] - y_mean
            for g in range(points):
                errors[g] += (target - fitted[i, g]) ** 2
    for g in range(points):
        errors[g] /= n
    return errors
