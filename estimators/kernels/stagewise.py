"""Forward stagewise regression: move one coefficient at a time, and refit nothing."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import Gram

from .factor import gram_row, is_real
from .jit import kernel


@kernel
def stagewise_path(gram: Gram, counts: Indices, share: float, largest: float) -> Array:
    """The coefficients after each of the rising `counts` of steps, on columns of equal length.

    A step adds `share` of the residual's regression on the most correlated column, but no more than `largest`.
    """
    p = len(gram.xy)
    coef, now, overlap = np.empty((len(counts), p)), np.zeros(p), np.empty(p)
    rows, slot, used = np.empty((min(p, counts[-1], 2**24 // p) + 1, p)), np.zeros(p, np.int64), 0
    for c in range(p):
        overlap[c] = gram.xy[c]
    taken, finished = 0, False
    for g in range(len(counts)):
        while taken < counts[g] and not finished:
            j, beat = 0, 0.0
            for c in range(p):
                if abs(overlap[c]) > beat:
                    j, beat = c, abs(overlap[c]) * (1 + 1e-10)
            finished = not is_real(gram, j, overlap[j], gram.diagonal[j])
            if not finished:
                if slot[j] == 0:  # row 0 is scratch, for when the others are full
                    if used + 1 < len(rows):
                        slot[j] = used = used + 1
                    gram_row(gram, j, rows[slot[j]])
                change = np.copysign(min(share * abs(overlap[j]) / gram.diagonal[j], largest), overlap[j])
                now[j] += change
                row = slot[j]
                for c in range(p):
                    overlap[c] -= change * rows[row, c]
                taken += 1
        for c in range(p):
            coef[g, c] = now[c] if abs(now[c]) > 1e-9 * largest or largest == np.inf else 0.0
    return coef
