"""A least-squares fit that variables enter and leave, one Cholesky row at a time.

The lasso, LARS and the forward, streamwise and swap searches differ only in which variable they move next.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import ROUNDOFF, Gram

from .jit import integer, kernel, span, step


class Factor(NamedTuple):
    """Arrays are indexed by position. With k variables in the fit, they hold the first k positions."""

    order: Indices
    """The variable at each position."""
    R: Array
    """The first k rows of the Cholesky factor of the Gram matrix, over all columns."""
    z: Array
    """The same rows for the column y; z[i]² is the fall in RSS that position i brought."""
    coef: Array
    """The least-squares coefficients."""
    last: Array
    """The last column of R⁻¹: how the coefficients moved with the latest entry."""
    xr: Array
    """xᵀr of each inactive variable with the residual r."""
    remainder: Array
    """The sum of squares of each inactive variable that the fit leaves unexplained."""
    condition: Array
    """One number: an estimate of the worst condition number met."""
    row: Array


@kernel
def new_factor(gram: Gram, capacity: int, ridge: float) -> Factor:
    """An empty fit with room for `capacity` variables, and `ridge` added to the Gram matrix's diagonal."""
    p = len(gram.xy)
    order, R = np.empty(p, np.int64), np.empty((capacity, p))
    small, large = np.empty((3, capacity + 1)), np.empty((3, p))  # few allocations, as every fold makes these
    z, coef, last, xr, remainder, row = small[0], small[1], small[2], large[0], large[1], large[2]
    fit = Factor(order, R, z, coef, last, xr, remainder, np.empty(1), row)
    fit.condition[0] = 1.0
    clear(gram, fit, ridge)
    return fit


@step
def clear(gram: Gram, fit: Factor, ridge: float) -> None:
    """Empty the fit."""
    for j in range(len(gram.xy)):
        fit.order[j] = j
        fit.xr[j] = gram.xy[j]
        fit.remainder[j] = gram.diagonal[j] + ridge


@step
def subtract_products(out: Array, M: Array, rows: int, j: int, start: int) -> None:
    """out[c] −= M[:rows, j]·M[:rows, c] for c from `start` on; four rows a pass, as this is where the time goes."""
    whole = rows - rows % 4
    for r in range(0, whole, 4):
        m0, m1, m2, m3 = M[r], M[r + 1], M[r + 2], M[r + 3]
        a0, a1, a2, a3 = m0[j], m1[j], m2[j], m3[j]
        for c in span(start, len(out)):
            out[c] -= a0 * m0[c] + a1 * m1[c] + a2 * m2[c] + a3 * m3[c]
    for r in range(whole, rows):
        m0 = M[r]
        a0 = m0[j]
        for c in span(start, len(out)):
            out[c] -= a0 * m0[c]


@step
def gram_row(gram: Gram, j: int, out: Array) -> None:
    """Fill `out` with row j of the Gram matrix. One that is computed is kept for next time, while there is room."""
    p = len(out)
    start = integer(0)
    if gram.slot[j] >= 0:
        known = gram.base[gram.slot[j]]
        for c in range(p):
            out[c] = known[c]
    else:
        for c in range(p):
            out[c] = 0.0
        subtract_products(out, gram.Z, len(gram.Z), j, start)
        for c in range(p):
            out[c] = -out[c]
        used = gram.slot[p]
        if used < len(gram.base):
            for c in range(p):
                gram.base[used, c] = out[c]
            gram.slot[j], gram.slot[p] = used, used + 1
    subtract_products(out, gram.held, len(gram.held), j, start)
    shift, inverse_scale = gram.shift[j], gram.inverse_scale[j]
    for c in range(p):
        out[c] = (out[c] - shift * gram.shift[c]) * (inverse_scale * gram.inverse_scale[c])


@kernel
def gram_block(gram: Gram, variables: Indices) -> Array:
    """The Gram matrix of some variables."""
    row, block = np.empty(len(gram.xy)), np.empty((len(variables), len(variables)))
    for a in range(len(variables)):
        gram_row(gram, variables[a], row)
        for b in range(len(variables)):
            block[a, b] = row[variables[b]]
    return block


@step
def is_independent(gram: Gram, fit: Factor, at: int) -> bool:
    """Whether the fit leaves enough of the variable at this position for it to enter."""
    return fit.remainder[at] > gram.tolerance * gram.diagonal[fit.order[at]]


@step
def exceeds_noise(gram: Gram, variable: int, xr: float, remainder: float) -> bool:
    """Whether a variable with this xᵀr and remainder would lower the RSS by more than rounding noise."""
    squares = gram.diagonal[variable]
    return remainder > gram.tolerance * squares and xr**2 > gram.floor * remainder + ROUNDOFF * gram.yy * squares


@step
def lowers_rss(gram: Gram, fit: Factor, at: int) -> bool:
    """Whether the variable at this position would lower the RSS by more than rounding noise."""
    return exceeds_noise(gram, fit.order[at], fit.xr[at], fit.remainder[at])


@step
def position(fit: Factor, k: int, variable: int) -> int:
    """Where an inactive variable is."""
    at = max(k, variable)
    if fit.order[at] != variable:
        at = k
        while fit.order[at] != variable:
            at += 1
    return at


@step
def back_substitute(R: Array, k: int, x: Array) -> None:
    """Overwrite x[:k] with R[:k, :k]⁻¹x."""
    for i in range(k - 1, 2, -4):  # four rows at a time: each has to wait for those below it
        r0, r1, r2, r3 = R[i], R[i - 1], R[i - 2], R[i - 3]
        x0, x1, x2, x3 = x[i], x[i - 1], x[i - 2], x[i - 3]
        for c in span(i + 1, k):
            x0, x1, x2, x3 = x0 - r0[c] * x[c], x1 - r1[c] * x[c], x2 - r2[c] * x[c], x3 - r3[c] * x[c]
        x[i] = x0 = x0 / r0[i]
        x[i - 1] = x1 = (x1 - r1[i] * x0) / r1[i - 1]
        x[i - 2] = x2 = (x2 - r2[i] * x0 - r2[i - 1] * x1) / r2[i - 2]
        x[i - 3] = (x3 - r3[i] * x0 - r3[i - 1] * x1 - r3[i - 2] * x2) / r3[i - 3]
    for i in range(k % 4 - 1, -1, -1):
        row, total = R[i], x[i]
        for c in span(i + 1, k):
            total -= row[c] * x[c]
        x[i] = total / row[i]


@step
def forward_substitute(R: Array, k: int, x: Array) -> None:
    """Overwrite x[:k] with R[:k, :k]⁻ᵀx."""
    whole = k - k % 4
    for i in range(0, whole, 4):
        r0, r1, r2, r3 = R[i], R[i + 1], R[i + 2], R[i + 3]
        x[i] = x0 = x[i] / r0[i]
        x[i + 1] = x1 = (x[i + 1] - r0[i + 1] * x0) / r1[i + 1]
        x[i + 2] = x2 = (x[i + 2] - r0[i + 2] * x0 - r1[i + 2] * x1) / r2[i + 2]
        x[i + 3] = x3 = (x[i + 3] - r0[i + 3] * x0 - r1[i + 3] * x1 - r2[i + 3] * x2) / r3[i + 3]
        for c in span(i + 4, k):
            x[c] -= x0 * r0[c] + x1 * r1[c] + x2 * r2[c] + x3 * r3[c]
    for i in range(whole, k):
        row = R[i]
        value = x[i] = x[i] / row[i]
        for c in span(i + 1, k):
            x[c] -= value * row[c]


@step
def _solve_last(fit: Factor, k: int) -> None:
    for i in range(k):
        fit.last[i] = 0.0
    fit.last[k] = 1.0
    back_substitute(fit.R, k + 1, fit.last)


@step
def enter(gram: Gram, fit: Factor, k: int, at: int) -> None:
    """Bring the inactive variable at position `at` into a fit of k variables. It trades places with position k."""
    R, order, xr, remainder = fit.R, fit.order, fit.xr, fit.remainder
    order[k], order[at] = order[at], order[k]
    xr[k], xr[at] = xr[at], xr[k]
    remainder[k], remainder[at] = remainder[at], remainder[k]
    for r in range(k):
        R[r, k], R[r, at] = R[r, at], R[r, k]

    new = R[k]
    gram_row(gram, order[k], fit.row)
    for c in span(k + 1, len(order)):
        new[c] = fit.row[np.uint64(order[c])]
    subtract_products(new, R, k, k, k + 1)
    new[k] = np.sqrt(remainder[k])
    inverse = 1.0 / new[k]
    z = fit.z[k] = xr[k] * inverse
    for c in span(k + 1, len(order)):
        value = new[c] = new[c] * inverse
        xr[c] -= z * value
        remainder[c] -= value * value

    _solve_last(fit, k)
    fit.coef[k] = inflation = 0.0
    for i in range(k + 1):
        fit.coef[i] += z * fit.last[i]
        inflation += fit.last[i] ** 2 * gram.diagonal[order[i]]
    fit.condition[0] = max(fit.condition[0], inflation)


@step
def leave(fit: Factor, k: int, at: int) -> None:
    """Take position `at` out of a fit of k variables. It moves to position k − 1, and those after it move up.

    Row k − 1 of R, and `last`, are left as if it had been the latest to enter.
    """
    R, order, z = fit.R, fit.order, fit.z
    p, end = len(order), k - 1
    variable = order[at]
    for i in range(at, end):
        order[i] = order[i + 1]
    order[end] = variable
    for r in range(k):
        row = R[r]
        moved = row[at] if r <= at else 0.0
        for c in span(max(at, r - 1), end):
            row[c] = row[c + np.uint64(1)]
        row[end] = moved
    for r in range(at, end):  # Givens rotations make R triangular again
        upper, lower = R[r], R[r + 1]
        length = np.sqrt(upper[r] ** 2 + lower[r] ** 2)
        cos, sin = upper[r] / length, lower[r] / length
        for c in span(r, p):
            upper[c], lower[c] = cos * upper[c] + sin * lower[c], cos * lower[c] - sin * upper[c]
        z[r], z[r + 1] = cos * z[r] + sin * z[r + 1], cos * z[r + 1] - sin * z[r]

    fit.xr[end] = fit.remainder[end] = 0.0
    row, lost = R[end], z[end]
    for c in span(end, p):
        fit.xr[c] += lost * row[c]
        fit.remainder[c] += row[c] ** 2
    _solve_last(fit, end)
    for i in range(end):
        fit.coef[i] = z[i]
    back_substitute(R, end, fit.coef)


@step
def best_inactive(gram: Gram, fit: Factor, k: int) -> int:
    """The position of the variable that would lower the RSS most, or −1. The earlier column wins a tie."""
    best, largest = -1, 0.0
    xr, remainder = fit.xr, fit.remainder
    for c in range(k, len(fit.order)):
        if xr[c] ** 2 >= largest * (1 - 1e-10) * remainder[c] and lowers_rss(gram, fit, c):
            reduction = xr[c] ** 2 / remainder[c]
            if best < 0 or reduction > largest * (1 + 1e-10) or fit.order[c] < fit.order[best]:
                best, largest = c, reduction
    return best


@step
def write_coef(gram: Gram, order: Indices, values: Array, k: int, out: Array) -> None:
    """Scatter k coefficients to their variables' places in a row of zeros. Rounding noise stays zero."""
    negligible = ROUNDOFF * gram.yy + gram.floor
    for i in range(k):
        if values[i] ** 2 * gram.diagonal[order[i]] > negligible:
            out[order[i]] = values[i]
