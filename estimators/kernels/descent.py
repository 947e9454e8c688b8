"""Cyclic coordinate descent for RSS + λ‖w‖₁."""

import numpy as np

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.gram import ROUNDOFF, Gram

from .factor import gram_row
from .jit import kernel


@kernel
def descend(gram: Gram, lam: float, coef: Array, xr: Array, sweeps: int) -> bool:
    """Improve `coef` in place, and leave Zᵀr in `xr`. True once a whole sweep finds nothing to move."""
    p = len(coef)
    row = np.empty(p)
    for c in range(p):
        xr[c] = gram.xy[c]
    for j in range(p):
        if coef[j] != 0.0:
            gram_row(gram, j, row)
            for c in range(p):
                xr[c] -= coef[j] * row[c]
    negligible = ROUNDOFF * gram.yy
    for _ in range(sweeps):
        moved = False
        for j in range(p):
            squares = gram.diagonal[j]
            if squares > 0.0:
                partial_xr = xr[j] + squares * coef[j]
                new = np.copysign(max(abs(partial_xr) - lam / 2, 0.0), partial_xr) / squares
                new = new if new**2 * squares > negligible + gram.floor else 0.0
                change = new - coef[j]
                if change**2 * squares > negligible or (new == 0.0 and change != 0.0):
                    moved, coef[j] = True, new
                    gram_row(gram, j, row)
                    for c in range(p):
                        xr[c] -= change * row[c]
        if not moved:
            return True
    return False
