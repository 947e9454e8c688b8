"""Products with chosen rows of a matrix, which BLAS could do only on a copy. Four rows go in each pass."""

from shrinklab.estimators.core.arrays import Array, Indices

from .jit import span, step


@step
def add_rows(A: Array, rows: Indices, weights: Array, k: int, start: int, out: Array) -> None:
    """out += Σ weights[i]·A[rows[i], start:] over the first k of `rows`."""
    whole = k - k % 4
    for i in range(0, whole, 4):
        a0, a1, a2, a3 = A[rows[i]][start:], A[rows[i + 1]][start:], A[rows[i + 2]][start:], A[rows[i + 3]][start:]
        w0, w1, w2, w3 = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
        for c in span(0, len(out)):
            out[c] += w0 * a0[c] + w1 * a1[c] + w2 * a2[c] + w3 * a3[c]
    for i in range(whole, k):
        a0, w0 = A[rows[i]][start:], weights[i]
        for c in span(0, len(out)):
            out[c] += w0 * a0[c]


@step
def dot_rows(A: Array, rows: Indices, k: int, start: int, x: Array, out: Array) -> None:
    """out[i] = A[rows[i], start:]·x for the first k of `rows`."""
    for i in range(0, k, 4):
        i1, i2, i3 = min(i + 1, k - 1), min(i + 2, k - 1), min(i + 3, k - 1)
        a0, a1, a2, a3 = A[rows[i]][start:], A[rows[i1]][start:], A[rows[i2]][start:], A[rows[i3]][start:]
        t0 = t1 = t2 = t3 = 0.0
        for c in span(0, len(x)):
            t0, t1, t2, t3 = t0 + a0[c] * x[c], t1 + a1[c] * x[c], t2 + a2[c] * x[c], t3 + a3[c] * x[c]
        out[i3], out[i2], out[i1], out[i] = t3, t2, t1, t0
