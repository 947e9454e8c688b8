"""Local search for good subsets: grow by the best variable, then exchange one for another while that helps."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import Gram

from .factor import Factor, best_inactive, enter, exceeds_noise, leave, new_factor, write_coef
from .jit import integer, kernel, routine, span, step


@step
def _tabulate(fit: Factor, k: int, sign: float, table: Array, inverse: Array, slot: Indices) -> None:
    """Add or remove the part that position k plays in the regression of each inactive variable on the fit.

    With g = `table[slot[i]]`, g[c] is the coefficient of member i for the variable at position c. `inverse[slot[i]]` is
    the member's diagonal entry of the inverse Gram matrix.
    """
    row = fit.R[k]
    for i in range(k + 1):
        g, weight = table[slot[i]], sign * fit.last[i]
        inverse[slot[i]] += weight * fit.last[i]
        for c in span(k + 1, len(row)):
            g[c] += weight * row[c]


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
    """The positions of the member and the inactive variable whose exchange lowers the RSS most, or (−1, −1).

    Without member i the RSS rises by xr_i²/remainder_i. With g its row of `table`, the variable at position c then has
    xr[c] + g[c]·xr_i and remainder[c] + g[c]²·remainder_i.
    """
    best, out, into = 1e-11 * gram.yy + gram.floor, -1, -1
    p = len(fit.order)
    for i in range(k):
        g, remainder_i = table[slot[i]], 1.0 / inverse[slot[i]]
        xr_i = fit.coef[i] * remainder_i
        cost = fit.coef[i] * xr_i
        may_improve, needed = False, cost + best
        for c in span(k, p):  # a first pass without branches clears most members
            may_improve |= (fit.xr[c] + g[c] * xr_i) ** 2 > needed * (fit.remainder[c] + g[c] ** 2 * remainder_i)
        if may_improve:
            for c in range(k, p):
                xr, remainder = fit.xr[c] + g[c] * xr_i, fit.remainder[c] + g[c] ** 2 * remainder_i
                if xr**2 > (cost + best) * remainder and exceeds_noise(gram, fit.order[c], xr, remainder):
                    best, out, into = xr**2 / remainder - cost, i, c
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
            at = best_inactive(gram, fit, k)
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
