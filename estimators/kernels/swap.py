"""Local search for good subsets: grow by the best variable, then exchange one for another while that helps."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import Gram

from .factor import Factor, best_outsider, enter, is_real, leave, new_factor, write_coef
from .jit import integer, kernel, routine, span, step


@step
def _tabulate(fit: Factor, k: int, sign: float, table: Array, inverse: Array, slot: Indices) -> None:
    """Add or remove the part that position k plays in the regression of each outsider on the fit.

    `table[slot[i], c]` is the coefficient of member i for the outsider at position c; `inverse[slot[i]]` is the
    member's diagonal entry of the inverse Gram matrix.
    """
    row = fit.R[k]
    for i in range(k + 1):
        own, weight = table[slot[i]], sign * fit.last[i]
        inverse[slot[i]] += weight * fit.last[i]
        for c in span(k + 1, len(row)):
            own[c] += weight * row[c]


@step
def _add(gram: Gram, fit: Factor, k: int, at: int, table: Array, inverse: Array, slot: Indices) -> None:
    for i in range(k):
        table[slot[i], at] = table[slot[i], k]
    inverse[slot[k]] = 0.0
    for c in range(table.shape[1]):
        table[slot[k], c] = 0.0
    enter(gram, fit, k, at)
    _tabulate(fit, k, 1.0, table, inverse, slot)


@step
def _remove(fit: Factor, k: int, at: int, table: Array, inverse: Array, slot: Indices) -> None:
    end, freed = k - 1, slot[at]
    for i in range(at, end):
        slot[i] = slot[i + 1]
    slot[end] = freed
    leave(fit, k, at)
    _tabulate(fit, end, -1.0, table, inverse, slot)
    for i in range(end):
        table[slot[i], end] = -fit.last[i] / fit.last[end]


@step
def _best_exchange(gram: Gram, fit: Factor, k: int, table: Array, inverse: Array, slot: Indices) -> tuple[int, int]:
    """The positions of the member and the outsider whose exchange lowers the RSS most, or (−1, −1)."""
    best, out, into = 1e-11 * gram.yy + gram.floor, -1, -1
    p = len(fit.order)
    for i in range(k):
        own, freed = table[slot[i]], 1.0 / inverse[slot[i]]
        pull = fit.coef[i] * freed
        cost = fit.coef[i] * pull
        hopeful, needed = False, cost + best
        for c in span(k, p):  # a first pass without branches clears most members
            hopeful |= (fit.overlap[c] + own[c] * pull) ** 2 > needed * (fit.remainder[c] + own[c] ** 2 * freed)
        if hopeful:
            for c in range(k, p):
                overlap, remainder = fit.overlap[c] + own[c] * pull, fit.remainder[c] + own[c] ** 2 * freed
                if overlap**2 > (cost + best) * remainder and is_real(gram, fit.order[c], overlap, remainder):
                    best, out, into = overlap**2 / remainder - cost, i, c
    return out, into


@routine
def _search(gram: Gram, fit: Factor, sizes: Indices, coef: Array) -> None:
    capacity, p = fit.R.shape
    table, inverse, slot = np.empty((capacity, p)), np.empty(capacity), np.empty(capacity, np.int64)
    for i in range(capacity):
        slot[i] = i
    k = integer(0)
    for g in range(len(sizes)):
        while k < min(sizes[g], capacity):
            at = best_outsider(gram, fit, k)
            if at < 0:
                break
            _add(gram, fit, k, at, table, inverse, slot)
            k += 1
            for _ in range(100):
                out, into = _best_exchange(gram, fit, k, table, inverse, slot)
                if out < 0:
                    break
                _remove(fit, k, out, table, inverse, slot)
                _add(gram, fit, k - 1, into, table, inverse, slot)
        write_coef(gram, fit.order, fit.coef, k, coef[g])


@kernel
def swap_path(gram: Gram, sizes: Indices) -> tuple[Array, float]:
    """A subset that no single exchange improves, for each of the rising `sizes`, and the condition met."""
    p = len(gram.xy)
    fit = new_factor(gram, min(sizes[-1], p, gram.rank), 0.0)
    coef = np.zeros((len(sizes), p))
    _search(gram, fit, sizes, coef)
    return coef, fit.condition[0]
