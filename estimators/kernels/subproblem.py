"""Minimise a quadratic plus a penalty, over the few variables of a working set.

A sweep of coordinate descent finds which of them are non-zero. Descent crawls on correlated columns, so Newton's method
finishes that support, from a Cholesky factor that is updated as variables come, go, or pass to another piece of the
penalty. Every step goes downhill, so with a concave penalty the end is a local minimum near the start.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices, Mask
from shrinklab.estimators.core.penalty import Penalty

from . import blas, penalties
from .factor import back_substitute, forward_substitute
from .indexed_rows import add_rows
from .jit import boolean, integer, long_step, routine, span, step

SIZE, FACTORED = 0, 1
_LEAST_PIVOT = 1e-13  # of the diagonal; so a dependent support moves along its null direction
_SWEEPS, _NEWTON_STEPS = 2000, 25
_SETTLING_SWEEPS, _FEW_CHANGES = 30, 2
"""A Newton step stops at the first change of sign, so while those are many, sweeps of a convex problem are cheaper."""


class Subproblem(NamedTuple):
    """Arrays are indexed by a variable's slot in the working set; those of the factor, by its position there."""

    counts: Indices
    """The slots in use (SIZE), and the positions (FACTORED)."""
    free: int
    """The first this many slots are not penalised."""
    H: Array
    w: Array
    xr: Array
    """Minus the quadratic's gradient at w. For least squares, xᵀr."""
    order: Indices
    """The slot at each position."""
    R: Array
    """The Cholesky factor of H + diag(curvature) on those slots."""
    is_factored: Mask
    curvature: Array
    """The penalty's, as it stands in the factor; NaN if the factor had to be made positive definite there."""
    move: Array
    product: Array
    args: Array


@routine
def new_subproblem(capacity: int, free: int) -> Subproblem:
    """An empty one, with room for `capacity` variables."""
    H, R, vectors = np.empty((capacity, capacity)), np.empty((capacity, capacity)), np.zeros((5, capacity))
    counts, order, is_factored = np.zeros(2, np.int64), np.empty(capacity, np.int64), np.zeros(capacity, np.bool_)
    w, xr, curvature, move, product = vectors[0], vectors[1], vectors[2], vectors[3], vectors[4]
    return Subproblem(counts, free, H, w, xr, order, R, is_factored, curvature, move, product, blas.arguments())


@step
def forget_factor(sub: Subproblem) -> None:
    """For when H has changed."""
    for at in range(sub.counts[FACTORED]):
        sub.is_factored[sub.order[at]] = False
    sub.counts[FACTORED] = 0


@step
def _is_active(sub: Subproblem, a: int) -> bool:
    return a < sub.free or sub.w[a] != 0.0


@step
def _residual(sub: Subproblem, penalty: Penalty, a: int) -> float:
    """What the optimality condition of slot a is off by."""
    if a < sub.free:
        return sub.xr[a]
    if sub.w[a] == 0.0:
        return max(abs(sub.xr[a]) - penalty.t, 0.0)
    return sub.xr[a] - np.copysign(penalties.slope(penalty, abs(sub.w[a])), sub.w[a])


@step
def _curvature(sub: Subproblem, penalty: Penalty, a: int) -> float:
    return 0.0 if a < sub.free else penalties.piece(penalty, abs(sub.w[a]), True)[1]


@step
def _sweep(sub: Subproblem, penalty: Penalty, rounding: float, zeros_only: bool) -> tuple[bool, int]:
    """One pass of coordinate descent. Returns whether anything moved, and how many variables changed sign."""
    m, moved, changed, xr = sub.counts[SIZE], False, 0, sub.xr
    for a in range(m):
        row, old = sub.H[a], sub.w[a]
        if not (zeros_only and old != 0.0) and _residual(sub, penalty, a) ** 2 > rounding**2 * row[a] > 0.0:
            z = xr[a] + row[a] * old
            new = z / row[a] if a < sub.free else penalties.threshold(penalty, row[a], z, old)
            sub.w[a], moved, changed = new, True, changed + (new * old <= 0.0)
            for b in span(0, m):
                xr[b] -= (new - old) * row[b]
    return moved, changed


@step
def _remove(sub: Subproblem, at: int) -> None:
    """Take a position out of the factor. Givens rotations fold its row into those below, which move up."""
    R, spare, k, one = sub.R, sub.product, sub.counts[FACTORED], np.uint64(1)
    sub.is_factored[sub.order[at]], sub.counts[FACTORED] = False, k - 1
    for r in range(at):
        row = R[r]
        for c in span(at, k - 1):
            row[c] = row[c + one]
    for c in span(at + 1, k):
        spare[c] = R[at, c]
    for r in range(at + 1, k):
        old, new = R[r], R[r - 1]
        inverse = 1.0 / np.sqrt(old[r] ** 2 + spare[r] ** 2)
        cos, sin = old[r] * inverse, spare[r] * inverse
        for c in span(r, k):
            new[c - one], spare[c] = cos * old[c] + sin * spare[c], cos * spare[c] - sin * old[c]
        sub.order[r - 1] = sub.order[r]


@step
def _complete(sub: Subproblem, first: int, k: int) -> None:
    """Fill in the factor from a position on. A negative pivot changes sign, so steps lead away from a saddle."""
    column = sub.product
    for at in range(first, k):
        a = sub.order[at]
        row = sub.H[a]
        for i in span(0, at):
            column[i] = row[np.uint64(sub.order[i])]
        forward_substitute(sub.R, at, column)
        pivot = row[a] + sub.curvature[a]
        for i in span(0, at):
            pivot -= column[i] ** 2
        for i in span(0, at):
            sub.R[i, at] = column[i]
        sub.R[at, at] = np.sqrt(max(abs(pivot), _LEAST_PIVOT * row[a], 1e-300))
        if pivot < -1e3 * _LEAST_PIVOT * row[a]:
            sub.curvature[a] = np.nan


@step
def _factorise_whole(sub: Subproblem, k: int) -> bool:
    for at in range(k):
        a, new = sub.order[at], sub.R[at]
        row = sub.H[a]
        for i in span(at, k):
            new[i] = row[np.uint64(sub.order[i])]
        new[at] += sub.curvature[a] + _LEAST_PIVOT * row[a]
    return blas.upper_cholesky(sub.args, sub.R, k)


@step
def _update_factor(sub: Subproblem, penalty: Penalty) -> None:
    """Make the factor that of the active variables, on their present pieces."""
    k, work = sub.counts[FACTORED], 0
    for at in range(k - 1, -1, -1):
        a = sub.order[at]
        if not (_is_active(sub, a) and sub.curvature[a] == _curvature(sub, penalty, a)):
            if sub.counts[FACTORED] > at + 1:  # the last is free to take out
                work += 1
            if work > 8 + k // 8:
                forget_factor(sub)
                break
            _remove(sub, at)
    first = k = sub.counts[FACTORED]
    for a in range(sub.counts[SIZE]):
        if _is_active(sub, a) and not sub.is_factored[a]:
            sub.order[k], sub.is_factored[a], sub.curvature[a] = a, True, _curvature(sub, penalty, a)
            k += 1
    sub.counts[FACTORED] = k
    if k - first > 10 + k // 4 and penalty.concavity == 0.0:
        first = k if _factorise_whole(sub, k) else integer(0)
    _complete(sub, first, k)


@step
def _line_search(sub: Subproblem, penalty: Penalty, fall: float, curvature: float) -> float:
    """Move w along `move` to the first minimum, or until a coefficient reaches zero. Returns the step's length.

    `fall` is the objective's rate of descent at the start, and `curvature` the quadratic's along the line.
    """
    k, w, total = sub.counts[FACTORED], sub.w, 0.0
    while True:
        nearest, hit, edge, bend = np.inf, -1, 0.0, curvature
        for at in range(k):
            a = sub.order[at]
            if a >= sub.free:
                growth = sub.move[at] if w[a] > 0.0 else -sub.move[at]
                end, second = penalties.piece(penalty, abs(w[a]), growth > 0.0)
                bend += second * growth**2
                if abs(end - abs(w[a])) < nearest * abs(growth):
                    nearest, hit, edge = (end - abs(w[a])) / growth, a, np.copysign(end, w[a])
        length = fall / bend if bend > 0.0 else 1.0 if hit < 0 else np.inf
        for at in range(k):
            w[sub.order[at]] += min(length, nearest) * sub.move[at]
        if not length >= nearest:
            return total + length
        w[hit], total, fall = edge, total + nearest, fall - nearest * bend
        if edge == 0.0:
            return total


@step
def _newton_step(sub: Subproblem, penalty: Penalty, rounding: float) -> bool:
    """One step on the active variables. False if they are stationary already."""
    m, is_stationary = sub.counts[SIZE], True
    for a in range(m):
        if _is_active(sub, a) and _residual(sub, penalty, a) ** 2 > rounding**2 * sub.H[a, a]:
            is_stationary = False
            break
    if is_stationary:
        return False
    _update_factor(sub, penalty)
    k, move, product, fall, curvature = sub.counts[FACTORED], sub.move, sub.product, 0.0, 0.0
    for at in range(k):
        move[at] = _residual(sub, penalty, sub.order[at])
    forward_substitute(sub.R, k, move)
    for at in span(0, k):
        fall += move[at] ** 2
    back_substitute(sub.R, k, move)
    for a in span(0, m):
        product[a] = 0.0
    add_rows(sub.H, sub.order, move, k, integer(0), product[:m])
    for at in range(k):
        curvature += move[at] * product[sub.order[at]]
    length = _line_search(sub, penalty, fall, curvature)
    for a in span(0, m):
        sub.xr[a] -= length * product[a]
    return True


@long_step
def minimise(sub: Subproblem, penalty: Penalty, rounding: float, descends: bool) -> bool:
    """Move w to a minimum, and say whether it got there. `rounding` is the error of `xr`, for a unit diagonal.

    Unless it `descends`, the first sweep only lets variables in, and leaves the others to Newton's method.
    """
    for sweep in range(_SWEEPS):
        zeros_only = sweep == 0 and not descends
        moved, changed = _sweep(sub, penalty, rounding, zeros_only)
        if not (moved or zeros_only):
            return True
        for _ in range(_SETTLING_SWEEPS * (penalty.concavity == 0.0)):
            if changed <= _FEW_CHANGES:
                break
            changed = _sweep(sub, penalty, rounding, boolean(False))[1]
        for _ in range(_NEWTON_STEPS):
            if not _newton_step(sub, penalty, rounding):
                break
    return False
