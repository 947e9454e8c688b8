"""The log-likelihood from a single-precision copy of Z, which takes half as long to read and to multiply.

Only the change since the last exact evaluation is computed from the copy, so the rounding error is in proportion to
that change, and shrinks as the search closes in: iterative refinement.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array

from . import blas
from .jit import long_step, routine, span, step
from .likelihood import CHUNK, Likelihood, add_intercept_gradient, evaluate, losses, rows_at_once

_EPSILON = 1e-7


class Single(NamedTuple):
    """The copy, which may have no rows, and the last exact evaluation. Its scores are in `Likelihood.recorded`."""

    Z: np.ndarray
    w: Array
    gradient: Array
    by_parameter: np.ndarray
    """Work space in single precision, as is the next."""
    by_row: np.ndarray


@routine
def new_single(Z: np.ndarray, C: int) -> Single:
    """It starts from zero parameters, scores, derivatives and gradient, which agree with each other."""
    d = C * (Z.shape[1] + 1)
    return Single(Z, np.zeros(d), np.zeros(d), np.zeros(2 * d, np.float32), np.empty((C, CHUNK), np.float32))


@step
def refresh(model: Likelihood, single: Single, w: Array, gradient: Array) -> tuple[float, bool]:
    """Evaluate exactly, and measure later changes from here."""
    loss, separated = evaluate(model, w, gradient)
    for j in range(len(w)):
        single.w[j], single.gradient[j] = w[j], gradient[j]
    return loss, separated


@long_step
def estimate(model: Likelihood, single: Single, w: Array, units: Array, gradient: Array) -> tuple[float, bool, float]:
    """As `evaluate`. Also returns the size of the rounding error in the loss, and in the gradient for a unit column."""
    (n, p), C, d = single.Z.shape, len(model.scores), len(w)
    change, part, by_row = single.by_parameter[:d], single.by_parameter[d:], single.by_row
    loss, behind, moved, pulled = 0.0, 0, 0.0, 0.0
    for j in range(d):
        change[j], gradient[j] = w[j] - single.w[j], single.gradient[j]
        moved += (change[j] * units[j]) ** 2
    chunk = rows_at_once((p + 1) // 2, C)
    for first in range(0, n, chunk):
        count = min(chunk, n - first)
        rows = single.Z[first : first + count]
        blas.multiply_blocks(model.args, rows, change, by_row)
        for c in range(C):
            at = c * (p + 1) + p
            scores, before, shift = model.scores[c], model.recorded[0, c][first:], w[at] - single.w[at]
            for i in span(0, count):
                scores[i] = before[i] + by_row[c, i] + model.constant * shift
        share, more = losses(model, first, count)
        loss, behind = loss + share, behind + more
        for c in range(C):
            derivatives, before = model.scores[c], model.recorded[1, c][first:]
            for i in span(0, count):
                derivatives[i] -= before[i]
                by_row[c, i] = derivatives[i]
                pulled += derivatives[i] ** 2
        blas.add_transposed_blocks(model.args, rows, by_row, part)
        add_intercept_gradient(model, count, gradient)
        if first // chunk % 8 == 7 or first + count == n:  # a longer sum would gather too much rounding
            for j in range(d):
                gradient[j] += part[j]
                part[j] = 0.0
    return loss, behind == 0, _EPSILON * (np.sqrt(pulled / C) + np.sqrt(n * moved))
