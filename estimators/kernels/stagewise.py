"""Forward stagewise regression: move one coefficient at a time, and refit nothing."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import Gram

from .factor import exceeds_noise, gram_row
from .jit import kernel


@kernel
def stagewise_path(gram: Gram, counts: Indices, share: float, largest: float) -> Array:
    """The coefficients after each of the rising `counts` of steps, on columns of equal length.

    A step adds `share` of the residual's regression on the most correlated column, but no more than `largest`.
    """
    p = len(gram.xy)
    coef, w, xr = np.empty((len(counts), p)), np.zeros(p), np.empty(p)
    rows, slot, used = np.empty((min(p, counts[-1], 2**24 // p) + 1, p)), np.zeros(p, np.int64), 0
    for c in range(p):
        xr[c] = gram.xy[c]
    taken, finished = 0, False
    for g in range(len(counts)):
        while taken < counts[g] and not finished:
            j, threshold = 0, 0.0
            for c in range(p):
                if abs(xr[c]) > threshold:
                    j, threshold = c, abs(xr[c]) * (1 + 1e-10)
            finished = not exceeds_noise(gram, j, xr[j], gram.diagonal[j])
            if not finished:
                if slot[j] == 0:  # row 0 is scratch, for when the others are full
                    if used + 1 < len(rows):
                        slot[j] = used = used + 1
                    gram_row(gram, j, rows[slot[j]])
                change = np.copysign(min(share * abs(xr[j]) / gram.diagonal[j], largest), xr[j])
                w[j] += change
                row = slot[j]
                for c in range(p):
                    xr[c] -= change * rows[row, c]
                taken += 1
        for c in range(p):
            coef[g, c] = w[c] if abs(w[c]) > 1e-9 * largest or largest == np.inf else 0.0
    return coef
