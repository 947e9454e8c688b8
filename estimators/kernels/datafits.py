"""What the working-set solver asks of a loss, and the two losses that it has: RSS/2 and −loglik.

`variables` lists the working set, and `w`, `xr` and the rows and columns of `H` follow that list.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import ROUNDOFF, Gram

from . import blas
from .factor import gram_row
from .indexed_rows import add_rows, dot_rows
from .jit import boolean, generic, integer, routine, span, step
from .likelihood import CHUNK, Likelihood, losses, new_likelihood, row_weight


@generic
def evaluate(datafit: tuple, variables: Indices, w: Array, xr: Array) -> tuple[float, float]:
    """Fill `xr` with minus the gradient. Returns the loss, and the rounding error of `xr` for a unit diagonal."""
    raise NotImplementedError


@generic
def correlate(datafit: tuple, slot: Indices, xr: Array) -> None:
    """Minus the gradient at the point last evaluated, by variable, for at least those that have no slot."""
    raise NotImplementedError


@generic
def fill_hessian(datafit: tuple, variables: Indices, first: int, H: Array) -> None:
    """Rows of the lower triangle from `first` on: at the point last evaluated if that is 0, else where it was."""
    raise NotImplementedError


class Squares(NamedTuple):
    """RSS/2, from the Gram matrix."""

    is_quadratic: bool
    gram: Gram
    rows: Array
    """The working set's rows of the Gram matrix."""
    slots: Indices
    """Work space, as is the next: those whose coefficients are not zero."""
    values: Array
    fitted: Array
    """ZᵀZw."""


@routine
def new_squares(gram: Gram, capacity: int) -> Squares:
    """With room for a working set of `capacity`."""
    p = len(gram.xy)
    return Squares(True, gram, np.empty((capacity, p)), np.empty(capacity, np.int64), np.empty(capacity), np.empty(p))


@evaluate.register
def _evaluate_squares(datafit: Squares, variables: Indices, w: Array, xr: Array) -> tuple[float, float]:
    gram, fitted = datafit.gram, datafit.fitted
    for j in range(len(fitted)):
        fitted[j] = 0.0
    k = integer(0)
    for a in range(len(variables)):
        datafit.slots[k], datafit.values[k] = a, w[a]
        k += w[a] != 0.0
    add_rows(datafit.rows, datafit.slots, datafit.values, k, integer(0), fitted)
    rss, size = gram.yy, np.sqrt(gram.yy)
    for a in range(len(variables)):
        j = variables[a]
        xr[a] = gram.xy[j] - fitted[j]
        rss -= w[a] * (gram.xy[j] + xr[a])
        size += abs(w[a]) * np.sqrt(gram.diagonal[j])
    return max(rss, 0.0) / 2, np.sqrt(ROUNDOFF * size**2 + gram.floor)


@correlate.register
def _correlate_squares(datafit: Squares, slot: Indices, xr: Array) -> None:
    for j in range(len(xr)):
        xr[j] = datafit.gram.xy[j] - datafit.fitted[j]


@fill_hessian.register
def _hessian_of_squares(datafit: Squares, variables: Indices, first: int, H: Array) -> None:
    for a in range(first, len(variables)):
        row = datafit.rows[a]
        gram_row(datafit.gram, variables[a], row)
        for b in span(0, a + 1):
            H[a, b] = row[np.uint64(variables[b])]


class LogLoss(NamedTuple):
    """−loglik of C linear scores: the log-odds of two classes, or one for each of more.

    Variable c·(p + 1) + j is the coefficient of column j in score c. Column p is the intercept's.
    """

    is_quadratic: bool
    model: Likelihood
    columns: Array
    """(p + 1) × n."""
    residuals: Array
    """C × n: minus the loss's derivative in each score."""
    at_hessian: Array
    """K × n: the probabilities at which the Hessian was taken."""
    slots: Indices
    """Work space, as are the rest: those of one score, with their columns and a number for each."""
    rows: Indices
    values: Array
    weighted: Array
    """A number for each row."""


@routine
def new_log_loss(Z: Array, y: Indices, weights: Array, basis: Array) -> LogLoss:
    """`basis` spreads the scores over the classes, as in a Likelihood."""
    (n, p), (K, C) = Z.shape, basis.shape
    columns = np.empty((p + 1, n))
    for first in range(0, n, 32):
        for j in range(p + 1):
            for i in range(first, min(first + 32, n)):
                columns[j, i] = Z[i, j] if j < p else 1.0
    model, slots, rows = (
        new_likelihood(Z, y, weights, basis, 1.0, boolean(False)),
        np.empty(p + 1, np.int64),
        np.empty(p + 1, np.int64),
    )
    return LogLoss(False, model, columns, np.empty((C, n)), np.empty((K, n)), slots, rows, np.empty(p + 1), np.empty(n))


@step
def _gather(datafit: LogLoss, variables: Indices, c: int) -> int:
    """List the slots and columns of score c's variables. Returns how many there are."""
    width, count = len(datafit.columns), 0
    for a in range(len(variables)):
        if 0 <= variables[a] - c * width < width:
            datafit.slots[count], datafit.rows[count] = a, variables[a] - c * width
            count += 1
    return count


@evaluate.register
def _evaluate_log_loss(datafit: LogLoss, variables: Indices, w: Array, xr: Array) -> tuple[float, float]:
    model, slots, rows, values = datafit.model, datafit.slots, datafit.rows, datafit.values
    (C, n), loss = datafit.residuals.shape, 0.0
    for a in range(len(variables)):
        xr[a] = 0.0
    k = _gather(datafit, variables, integer(0))
    for first in range(0, n, CHUNK):
        count = min(CHUNK, n - first)
        for c in range(C):
            k = _gather(datafit, variables, c) if C > 1 else k
            scores = model.scores[c][:count]
            for i in range(k):
                values[i] = w[slots[i]]
            for i in range(count):
                scores[i] = 0.0
            add_rows(datafit.columns, rows, values, k, first, scores)
        loss += losses(model, first, count)[0]
        for c in range(C):
            k = _gather(datafit, variables, c) if C > 1 else k
            residuals = datafit.residuals[c][first : first + count]
            for i in range(count):
                residuals[i] = -model.scores[c, i]
            dot_rows(datafit.columns, rows, k, first, residuals, values)
            for i in range(k):
                xr[slots[i]] += values[i]
    return loss, np.sqrt(ROUNDOFF * loss)


@correlate.register
def _correlate_log_loss(datafit: LogLoss, slot: Indices, xr: Array) -> None:
    width, rows = len(datafit.columns), datafit.rows
    for c in range(len(datafit.residuals)):
        k = integer(0)
        for j in range(width - 1):  # an intercept is in the working set from the start, or never
            rows[k] = j
            k += slot[c * width + j] < 0
        dot_rows(datafit.columns, rows, k, integer(0), datafit.residuals[c], datafit.values)
        for i in range(k):
            xr[c * width + rows[i]] = datafit.values[i]


@routine
def _cross_products(datafit: LogLoss, variables: Indices, factors: Array) -> Array:
    """The lower triangle of AᵀA, where each variable's column of A is its column times its score's `factors`."""
    m, (width, n) = len(variables), datafit.columns.shape
    A, out = np.empty((m, min(n, CHUNK))), np.zeros((m, m))
    for first in range(0, n, CHUNK):
        count = min(CHUNK, n - first)
        for a in range(m):
            column, factor = datafit.columns[variables[a] % width][first:], factors[variables[a] // width][first:]
            for i in span(0, count):
                A[a, i] = column[i] * factor[i]
        blas.add_row_products(datafit.model.args, A, count, out)
    return out


@routine
def _whole_hessian(datafit: LogLoss, variables: Indices, H: Array) -> None:
    """For scores c and d a row's weight is p_c·([c = d] − p_d): one product of columns, less another."""
    model, (C, n), width = datafit.model, datafit.residuals.shape, len(datafit.columns)
    factors = np.empty((C, n))
    for c in range(C):
        for i in range(n):
            variance = model.probability[0, i] * model.probability[1, i] if C == 1 else model.probability[c, i]
            factors[c, i] = np.sqrt(row_weight(model, i) * variance)
    within = _cross_products(datafit, variables, factors)
    for a in range(len(variables)):
        for b in span(0, a + 1):
            H[a, b] = within[a, b]
    if C > 1:
        for c in range(C):
            for i in range(n):
                factors[c, i] *= np.sqrt(model.probability[c, i])
        between = _cross_products(datafit, variables, factors)
        for a in range(len(variables)):
            for b in range(a + 1):
                H[a, b] = H[a, b] * (variables[a] // width == variables[b] // width) - between[a, b]


@fill_hessian.register
def _hessian_of_log_loss(datafit: LogLoss, variables: Indices, first: int, H: Array) -> None:
    model, P, (C, n), width = datafit.model, datafit.at_hessian, datafit.residuals.shape, len(datafit.columns)
    if first == 0:
        for k in range(len(P)):
            for i in range(n):
                P[k, i] = model.probability[k, i]
        if len(variables):
            _whole_hessian(datafit, variables, H)
        return
    weighted = datafit.weighted
    for a in range(first, len(variables)):
        c, column = variables[a] // width, datafit.columns[variables[a] % width]
        for d in range(C):
            own, other, same = (P[0], P[1], 0.0) if C == 1 else (P[c], P[d], 1.0 * (c == d))
            sign = 1.0 if C == 1 else -1.0
            for i in range(n):
                weighted[i] = row_weight(model, i) * own[i] * (same + sign * other[i]) * column[i]
            k = _gather(datafit, variables[: a + 1], d)
            dot_rows(datafit.columns, datafit.rows, k, integer(0), weighted, datafit.values)
            for i in range(k):
                H[a, datafit.slots[i]] = datafit.values[i]
