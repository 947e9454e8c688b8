"""Least squares on nested or given subsets, and the order in which backward search drops variables."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices, Mask
from shrinklab.estimators.core.gram import Gram

from .factor import best_inactive, clear, enter, is_independent, new_factor, position, write_coef
from .jit import integer, kernel, span


@kernel
def forward_path(gram: Gram, sizes: Indices, sequence: Indices) -> tuple[Array, Indices, float]:
    """The fits after each of the rising `sizes` steps, the variables in order of entry, and the condition met.

    Each step takes the next of `sequence`, unless it is dependent; or, if that is empty, the best variable.
    """
    p = len(gram.xy)
    capacity = min(sizes[-1], p, gram.rank)
    fit = new_factor(gram, capacity, 0.0)
    coef = np.zeros((len(sizes), p))
    k, steps = integer(0), 0
    for g in range(len(sizes)):
        while steps < sizes[g] and k < capacity and (len(sequence) == 0 or steps < len(sequence)):
            at = position(fit, k, sequence[steps]) if len(sequence) else best_inactive(gram, fit, k)
            steps += 1
            if at < 0:
                capacity = k
            elif is_independent(gram, fit, at):
                enter(gram, fit, k, at)
                k += 1
        write_coef(gram, fit.order, fit.coef, k, coef[g])
    return coef, fit.order[:k], fit.condition[0]


@kernel
def fit_supports(gram: Gram, supports: Mask) -> tuple[Array, float]:
    """Least squares on each row's variables, and the condition met."""
    points, p = supports.shape
    capacity = min(p, gram.rank)
    fit = new_factor(gram, capacity, 0.0)
    coef = np.zeros((points, p))
    for g in range(points):
        clear(gram, fit, 0.0)
        k = integer(0)
        for j in range(p):  # a variable is still at its own position when its turn comes
            if supports[g, j] and k < capacity and is_independent(gram, fit, j):
                enter(gram, fit, k, j)
                k += 1
        write_coef(gram, fit.order, fit.coef, k, coef[g])
    return coef, fit.condition[0]


@kernel
def drop_order(inverse: Array, coef: Array, variables: Indices, scale: float) -> int:
    """Drop the cheapest variable again and again, moving each to the end of those that are left.

    `inverse` is the inverse Gram matrix, whose diagonal was `scale`. Returns how many are left: none, or more when
    a drop has cancelled so many digits that the inverse should be computed afresh.
    """
    for left in range(len(variables), 0, -1):
        end, out = left - 1, left - 1
        for i in range(end - 1, -1, -1):
            if coef[i] ** 2 * inverse[out, out] < coef[out] ** 2 * inverse[i, i]:
                out = i
        variables[out], variables[end] = variables[end], variables[out]
        coef[out], coef[end] = coef[end], coef[out]
        for i in range(left):
            inverse[out, i], inverse[end, i] = inverse[end, i], inverse[out, i]
        for i in range(left):
            inverse[i, out], inverse[i, end] = inverse[i, end], inverse[i, out]
        dropped = inverse[end]
        if dropped[end] * scale > 1e6:
            return end
        for i in range(end):
            row, share = inverse[i], dropped[i] / dropped[end]
            coef[i] -= share * coef[end]
            for j in span(0, end):
                row[j] -= share * dropped[j]
    return 0
