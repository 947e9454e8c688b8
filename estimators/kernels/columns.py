"""Centring and scaling columns, for a whole sample and for its folds."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices, Mask

from . import blas
from .jit import kernel, strict_step

_CHUNK = 256


@strict_step
def _centred(value: float, origin: float, offset: float) -> float:
    """Compiled strictly: regrouping would round the small offset into the large origin."""
    return (value - origin) - offset


@kernel
def column_moments(X: Array, centre: bool, rescale: bool, epsilon: float) -> tuple[Array, Mask, int, float, int]:
    """How to centre and scale each column: its origin, offset, mean, scale, gain and SD once scaled, stacked.

    The mean is origin + offset, which is more exact than their sum. The gain is 1/scale, or 0 for a constant column.
    Also which columns vary, and how many; the largest share of a column's variance that is rounding noise, given the
    precision `epsilon` that X was stored in; and a column that is not finite, or too large or small to square, or −1.
    """
    n, p = X.shape
    moments, varies, reach = np.zeros((6, p)), np.zeros(p, np.bool_), np.zeros(p)
    origin, offset, mean, scale, gain, spread = moments[0], moments[1], moments[2], moments[3], moments[4], moments[5]
    if centre:
        for j in range(p):
            origin[j] = X[0, j]
    for i in range(n):
        for j in range(p):
            deviation = X[i, j] - origin[j]
            offset[j] += deviation
            spread[j] += deviation * deviation
            reach[j] += abs(deviation)
    varying, noise, unusable = 0, 0.0, -1
    for j in range(p):
        offset[j] = offset[j] / n if centre else 0.0
        if not (reach[j] == 0.0 or 1e-140 < reach[j] < 1e140):
            unusable = j
        sd, rounding = np.sqrt(max(spread[j] / n - offset[j] ** 2, 0.0)), epsilon * abs(origin[j])
        varies[j] = sd > 0.0 and np.sqrt(spread[j] / n) > 4 * rounding
        mean[j], scale[j], spread[j] = origin[j] + offset[j], sd if rescale and varies[j] else 1.0, 0.0
        if varies[j]:
            varying, noise = varying + 1, max(noise, (rounding / sd) ** 2)
            gain[j], spread[j] = 1.0 / scale[j], sd / scale[j]
    return moments, varies, varying, noise, unusable


@kernel
def standardise(X: Array, origin: Array, offset: Array, gain: Array, Z: Array) -> Array:
    """Fill Z with (X − origin − offset)·gain, and return its columns' sums of squares."""
    n, p = X.shape
    squares = np.zeros(p)
    for i in range(n):
        for j in range(p):
            z = _centred(X[i, j], origin[j], offset[j]) * gain[j]
            Z[i, j] = z
            squares[j] += z * z
    return squares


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

    Returns those rows of Z; the new shift, gain, diagonal, xy, mean and scale, stacked; the new yy and mean of y;
    and whether so little of some column is left that the subtraction has lost it.
    """
    n, p = Z.shape[0] - len(rows), Z.shape[1]
    held, out = np.empty((len(rows), p)), np.zeros((6, p))
    shift, gain, new_diagonal, new_xy, new_mean, new_scale = out[0], out[1], out[2], out[3], out[4], out[5]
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
        gain[j] = np.sqrt(n / squares) if rescale and squares > 0.0 else 1.0
        new_diagonal[j] = squares * gain[j] ** 2
        new_xy[j] = (xy[j] - new_xy[j] - n * z_mean * y_mean) * gain[j]
        new_mean[j] = mean[j] + z_mean * scale[j]
        new_scale[j] = scale[j] / gain[j]
    return held, out, new_yy, y_mean, lost


@kernel
def mean_squared_errors(X: Array, y: Array, mean: Array, scale: Array, y_mean: float, coef: Array) -> Array:
    """The mean squared error on (X, y) of each row of `coef`, which applies to (X − mean)/scale."""
    n, p = X.shape
    points = len(coef)
    chunk = min(n, _CHUNK)
    Z, fitted, errors = np.empty((chunk, p)), np.empty((chunk, points)), np.zeros(points)
    cells = blas.arguments()
    for first in range(0, n, chunk):
        rows = min(chunk, n - first)
        for i in range(rows):
            for j in range(p):
                Z[i, j] = (X[first + i, j] - mean[j]) / scale[j]
        blas.multiply_rows(cells, Z, rows, coef, fitted)
        for i in range(rows):
            target = y[first + i] - y_mean
            for g in range(points):
                errors[g] += (target - fitted[i, g]) ** 2
    for g in range(points):
        errors[g] /= n
    return errors
