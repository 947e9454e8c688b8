"""Best subsets of a few variables, by trying them all. It needs no inverse, so it serves when p > n."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Mask
from shrinklab.estimators.core.gram import Gram

from .factor import exceeds_noise, gram_row, subtract_products
from .jit import integer, kernel, span


@kernel
def enumerate_subsets(gram: Gram, best: Array, supports: Mask) -> None:
    """Improve `best[k]` and `supports[k]`, the least RSS of at most k variables, for every k from 1 on."""
    p, cap = len(gram.xy), len(best) - 1
    R, xr, remainder = np.empty((cap, p)), np.empty((cap, p)), np.empty((cap, p))
    rss, chosen = np.empty(cap), np.empty(cap, np.int64)
    for c in range(p):
        xr[0, c], remainder[0, c] = gram.xy[c], gram.diagonal[c]
    depth, first, rss[0] = integer(0), integer(0), gram.yy
    while depth >= 0:
        # chosen[:depth] are in the model: try each later variable as the last one.
        e, d = xr[depth], remainder[depth]
        may_improve, needed = False, rss[depth] - best[depth + 1]
        for c in span(first, p):
            may_improve |= e[c] ** 2 > needed * d[c]
        for c in range(first if may_improve else p, p):
            if exceeds_noise(gram, c, e[c], d[c]):
                value, size = rss[depth] - e[c] ** 2 / d[c], depth + 1
                while size <= cap and value < best[size]:
                    best[size] = value
                    for j in range(p):
                        supports[size, j] = j == c
                    for level in range(depth):
                        supports[size, chosen[level]] = True
                    size += 1

        # Add the next independent variable, backing up where there is none or the model is full.
        j = first if depth + 1 < cap else p
        while depth >= 0:
            while j < p - 1 and remainder[depth, j] <= gram.tolerance * gram.diagonal[j]:
                j += 1
            if j < p - 1:
                break
            depth -= 1
            j = chosen[depth] + 1
        if depth >= 0:
            row = R[depth]
            gram_row(gram, j, row)
            subtract_products(row, R, depth, j, j + 1)
            scale = 1.0 / np.sqrt(remainder[depth, j])
            z = xr[depth, j] * scale
            for c in span(j + 1, p):
                value = row[c] = row[c] * scale
                xr[depth + 1, c] = xr[depth, c] - z * value
                remainder[depth + 1, c] = remainder[depth, c] - value * value
            chosen[depth], rss[depth + 1], first = j, rss[depth] - z * z, j + 1
            depth += 1
