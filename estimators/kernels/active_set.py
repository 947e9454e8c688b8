"""RSS + λ‖w‖₁ + ridge·‖w‖² where the ridge moves with λ, so that the path has no straight pieces to follow.

With the active variables and their signs fixed, the minimum solves a linear system. Each penalty starts from the
solution before it, and variables enter and leave until the optimality conditions hold.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import ROUNDOFF, Gram

from . import blas
from .factor import gram_row
from .jit import integer, kernel, routine, span, step

_FEW = 8  # more new rows than this are factorised afresh


class Active(NamedTuple):
    """The active set. `order` lists its variables, and `move` follows that order; the rest are indexed by variable."""

    order: Indices
    move: Array
    w: Array
    sign: Array
    """±1 for an active variable, else 0."""
    xr: Array
    slot: Indices
    """Where each variable's Gram row is kept, or −1."""
    args: Array


@step
def _factorise(active: Active, rows: Array, L: Array, first: int, k: int, ridge: float) -> bool:
    """Complete the Cholesky factor of the active block plus the ridge, of which `first` rows are known."""
    first = first if k - first <= _FEW else 0
    for a in range(first, k):
        row, new = rows[active.slot[active.order[a]]], L[a]
        for b in span(0, a + 1):
            new[b] = row[np.uint64(active.order[b])]
        new[a] += max(ridge, 1e-13 * new[a])
    if first == 0 and k > _FEW:
        return blas.cholesky_of_corner(active.args, L, k)
    for a in range(first, k):
        new = L[a]
        for b in range(a + 1):
            known, total = L[b], new[b]
            for c in span(0, b):
                total -= new[c] * known[c]
            new[b] = total / known[b] if b < a else np.sqrt(total)
        if not new[a] > 0.0:
            return False
    return True


@step
def _advance(active: Active, L: Array, k: int, t: float, ridge: float) -> tuple[int, int]:
    """Move towards the minimum until a coefficient reaches zero. Returns how many stay, and how many keep their place.

    If any leaves, `xr` is brought up to date for those that stay.
    """
    order, move, w, sign, xr = active.order, active.move, active.w, active.sign, active.xr
    for a in range(k):
        move[a] = xr[order[a]] - ridge * w[order[a]] - t * sign[order[a]]
    blas.cholesky_solve(L, move[:k])
    share = 1.0
    for a in range(k):
        if move[a] * sign[order[a]] < 0.0:
            share = min(share, -w[order[a]] / move[a])
    kept, unmoved = 0, k
    for a in range(k):
        j = order[a]
        left = (1 - share) * (xr[j] - ridge * w[j] - t * sign[j])
        if move[a] * sign[j] < 0.0 and -w[j] / move[a] <= share * (1 + 1e-12):
            w[j], sign[j], unmoved = 0.0, 0.0, min(unmoved, a)
        else:
            w[j] += share * move[a]
            xr[j] = left + ridge * w[j] + t * sign[j]
            order[kept], kept = j, kept + 1
    return kept, unmoved


@step
def _correlate(gram: Gram, active: Active, rows: Array, k: int) -> float:
    """Compute `xr` afresh. Returns its rounding error, for a column of unit length."""
    xr, size = active.xr, np.sqrt(gram.yy)
    for c in range(len(xr)):
        xr[c] = gram.xy[c]
    for j in active.order[:k]:
        row, value = rows[active.slot[j]], active.w[j]
        size += abs(value) * np.sqrt(gram.diagonal[j])
        for c in range(len(xr)):
            xr[c] -= value * row[c]
    return np.sqrt(ROUNDOFF * size**2 + gram.floor)


@step
def _admit(active: Active, lengths: Array, k: int, t: float, rounding: float) -> int:
    """Activate the variables with |xᵀr| > t, or only the worst of them if they are many. Returns the new count."""
    bar, count = 0.0, k
    for _ in range(10):
        count, worst = k, 0.0
        for j in range(len(lengths)):
            excess = abs(active.xr[j]) - t - rounding * lengths[j]
            if excess > bar and active.sign[j] == 0.0 and lengths[j] > 0.0:
                active.order[count], count, worst = j, count + 1, max(worst, excess)
        if count - k <= _FEW + k // 2:
            break
        bar = (bar + worst) / 2
    for j in active.order[k:count]:
        active.sign[j] = np.copysign(1.0, active.xr[j])
    return count


@step
def _is_stationary(active: Active, lengths: Array, k: int, t: float, ridge: float, rounding: float) -> bool:
    stationary = True
    for j in active.order[:k]:
        stationary &= abs(active.xr[j] - ridge * active.w[j] - t * active.sign[j]) <= rounding * lengths[j]
    return stationary


@routine
def _with_room(A: Array, rows: int, columns: int) -> Array:
    larger = np.empty((rows, columns))
    for a in range(len(A)):
        for b in range(A.shape[1]):
            larger[a, b] = A[a, b]
    return larger


@kernel
def active_set_path(gram: Gram, grid: Array, ridges: Array) -> tuple[Array, int]:
    """Solutions at the falling, positive penalties `grid`, each with its own ridge, and how many were found."""
    p = len(gram.xy)
    coef, lengths, slot = np.zeros((len(grid), p)), np.empty(p), np.empty(p, np.int64)
    for j in range(p):
        lengths[j], slot[j] = np.sqrt(gram.diagonal[j]), -1
    active = Active(np.empty(p, np.int64), np.empty(p), np.zeros(p), np.zeros(p), np.empty(p), slot, blas.arguments())
    rows, L = np.empty((min(p, 64), p)), np.empty((min(p, 64), min(p, 64)))
    k, used = integer(0), 0
    rounding = _correlate(gram, active, rows, k)
    for g in range(len(grid)):
        t, ridge, known, solved = grid[g] / 2, ridges[g], integer(0), False
        for _ in range(1000):
            count = _admit(active, lengths, k, t, rounding)
            if solved := count == k and _is_stationary(active, lengths, k, t, ridge, rounding):
                break
            for j in active.order[k:count]:
                if slot[j] < 0:
                    if used == len(rows):
                        room = min(2 * used, p)
                        rows, L = _with_room(rows, room, p), _with_room(L, room, room)
                    gram_row(gram, j, rows[used])
                    slot[j], used = used, used + 1
            k = integer(-1)
            while k != count:
                k = count
                if not _factorise(active, rows, L, known, k, ridge):
                    return coef, g
                count, known = _advance(active, L, k, t, ridge)
            rounding = _correlate(gram, active, rows, k)
        if not solved:
            return coef, g
        for j in active.order[:k]:
            if active.w[j] ** 2 * gram.diagonal[j] > ROUNDOFF * gram.yy + gram.floor:
                coef[g, j] = active.w[j]
    return coef, len(grid)
