"""The logistic log-likelihood, its gradient and its Hessian.

K classes have C = K − 1 linear scores, which `basis` (K × C) spreads over the classes. Each score has p slopes and
then an intercept, and the parameter vector is these C blocks end to end.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from . import blas
from .exponential import exp_nonpositive
from .jit import integer, long_step, routine, span, step

CHUNK = 256
ROWS_FOR_A_COLUMN = 12
_LEAD = 1e-6
_SHARING = 64
"""Rows whose factors, each at most the number of classes, are multiplied before a logarithm is taken."""
_CACHED = 50_000
"""Values of Z that the processor still holds for a second pass."""


class Likelihood(NamedTuple):
    """The data, and the work space in which their likelihood is evaluated."""

    Z: Array
    y: Indices
    weights: Array
    """One for each row, averaging 1; or none."""
    basis: Array
    constant: float
    """The intercept's column: 1, or 0 for none."""
    probability: Array
    """K × n, at the parameters last evaluated."""
    scores: Array
    by_class: Array
    """A row for each class, and five more, as long as those of `scores`."""
    rows: Array
    recorded: Array
    """2 × C × n: the scores and their derivatives at the last `evaluate`. It may have no rows."""
    args: Array


@routine
def new_likelihood(Z: Array, y: Indices, weights: Array, basis: Array, constant: float, records: bool) -> Likelihood:
    """Allocate the work space for these data."""
    K, C = basis.shape
    scores, rows = np.empty((C, CHUNK)), np.empty((CHUNK + K, C * (Z.shape[1] + 1)))
    probability, by_class = np.empty((K, len(Z))), np.empty((K + 5, CHUNK))
    recorded = np.zeros((2, C, len(Z) * records))
    return Likelihood(Z, y, weights, basis, constant, probability, scores, by_class, rows, recorded, blas.arguments())


@step
def fill_scores(model: Likelihood, w: Array, first: int, count: int) -> None:
    """Put the C linear scores of `count` rows, from `first` on, in `model.scores`."""
    p, rows = model.Z.shape[1], model.Z[first : first + count]
    blas.multiply_blocks(model.args, rows, w, model.scores)
    for c in range(len(model.scores)):
        scores, intercept = model.scores[c], model.constant * w[c * (p + 1) + p]
        for i in span(0, count):
            scores[i] += intercept


@step
def class_score(model: Likelihood, k: int, i: int) -> float:
    """The score of class k for row i of the rows last scored."""
    total = 0.0
    for c in range(len(model.scores)):
        total += model.basis[k, c] * model.scores[c, i]
    return total


@step
def row_weight(model: Likelihood, i: int) -> float:
    return model.weights[i] if len(model.weights) else 1.0


@step
def _weighted_loss(model: Likelihood, first: int, count: int, linear: Array, excess: Array) -> float:
    """Σ weight·(linear + ln(1 + excess)). Unweighted rows share logarithms, and lose no digit that a sum would keep."""
    loss = 0.0
    if len(model.weights):
        for i in range(count):
            loss += model.weights[first + i] * (linear[i] + np.log1p(excess[i]))
        return loss
    for start in range(0, count, _SHARING):
        product = 1.0
        for i in span(start, min(start + _SHARING, count)):
            product *= 1.0 + excess[i]
            loss += linear[i]
        loss += np.log(product)
    return loss


@step
def _two_classes(model: Likelihood, first: int, count: int) -> tuple[float, int]:
    scores, labels, odds, shortfall = model.scores[0], model.y[first:], model.by_class[0], model.by_class[1]
    of_first, of_second, behind = model.probability[0][first:], model.probability[1][first:], 0
    for i in span(0, count):
        odds[i] = exp_nonpositive(-abs(scores[i]))
    for i in span(0, count):
        larger = 1.0 / (1.0 + odds[i])
        of_first[i] = odds[i] * larger if scores[i] > 0.0 else larger
        of_second[i] = larger if scores[i] > 0.0 else odds[i] * larger
    for i in span(0, count):
        margin, p0, p1 = scores[i] if labels[i] else -scores[i], of_first[i], of_second[i]
        behind += not margin > _LEAD
        shortfall[i], scores[i] = 0.0 if margin > 0.0 else -margin, -p0 if labels[i] else p1
    return _weighted_loss(model, first, count, shortfall, odds), behind


@step
def combine(out: Array, shares: Array, rows: Array, count: int) -> None:
    """out = Σ shares[k]·rows[k], over the first `count` entries."""
    for i in span(0, count):
        out[i] = 0.0
    last = len(shares) - 1
    for k in range(0, len(shares), 3):  # three rows a pass
        r0, r1, r2 = rows[k], rows[min(k + 1, last)], rows[min(k + 2, last)]
        s0, s1, s2 = shares[k], shares[k + 1] if k < last else 0.0, shares[k + 2] if k + 1 < last else 0.0
        if s0 != 0.0 or s1 != 0.0 or s2 != 0.0:
            for i in span(0, count):
                out[i] += s0 * r0[i] + s1 * r1[i] + s2 * r2[i]


@step
def _many_classes(model: Likelihood, first: int, count: int) -> tuple[float, int]:
    """Class by class, so that each loop runs along the rows."""
    (K, C), labels, by_class, behind = model.basis.shape, model.y[first:], model.by_class, 0
    own, top, total, shortfall, excess = by_class[K], by_class[K + 1], by_class[K + 2], by_class[K + 3], by_class[K + 4]
    for k in range(K):
        combine(by_class[k], model.basis[k], model.scores, count)
    for i in range(count):
        own[i], by_class[labels[i], i], top[i], total[i] = by_class[labels[i], i], -np.inf, -np.inf, 0.0
    for k in range(K):
        row = by_class[k]
        for i in span(0, count):
            top[i] = row[i] if row[i] > top[i] else top[i]
    for i in span(0, count):
        behind += not own[i] - top[i] > _LEAD
        top[i] = top[i] if top[i] > own[i] else own[i]
        shortfall[i] = top[i] - own[i]
    for k in range(K):  # the row's own class adds nothing here, so that the others' sum keeps its precision
        row = by_class[k]
        for i in span(0, count):
            row[i] = exp_nonpositive(row[i] - top[i])
            total[i] += row[i]
    inverse = top
    for i in span(0, count):
        own[i] = exp_nonpositive(-shortfall[i])
    for i in span(0, count):
        inverse[i], excess[i] = 1.0 / (total[i] + own[i]), total[i] + (own[i] - 1.0)
    for k in range(K):
        row, probability = by_class[k], model.probability[k][first:]
        for i in span(0, count):
            probability[i] = row[i] = row[i] * inverse[i]
    for i in range(count):
        model.probability[labels[i], first + i], by_class[labels[i], i] = own[i] * inverse[i], -total[i] * inverse[i]
    for c in range(C):
        combine(model.scores[c], model.basis[:, c], by_class, count)
    return _weighted_loss(model, first, count, shortfall, excess), behind


@long_step
def losses(model: Likelihood, first: int, count: int) -> tuple[float, int]:
    """Turn the rows last scored into probabilities, and their scores into the loss's derivatives.

    Returns their −loglik, and in how many of them the row's own class does not strictly lead.
    """
    found = _two_classes(model, first, count) if len(model.basis) == 2 else _many_classes(model, first, count)
    if len(model.weights):
        for c in range(len(model.scores)):
            derivative, weights = model.scores[c], model.weights[first:]
            for i in span(0, count):
                derivative[i] *= weights[i]
    return found


@step
def rows_at_once(width: int, C: int) -> int:
    """How many rows of this many doubles to score together."""
    return max(min(CHUNK, _CACHED // width), 8 * min(C, 8))


@step
def add_intercept_gradient(model: Likelihood, count: int, gradient: Array) -> None:
    """From the derivatives in `model.scores`."""
    p = model.Z.shape[1]
    for c in range(len(model.scores)):
        derivative, total = model.scores[c], 0.0
        for i in span(0, count):
            total += derivative[i]
        gradient[c * (p + 1) + p] += model.constant * total


@step
def _record(model: Likelihood, which: int, first: int, count: int) -> None:
    if not model.recorded.size:
        return
    for c in range(len(model.scores)):
        kept = model.recorded[which, c][first:]
        for i in span(0, count):
            kept[i] = model.scores[c, i]


@long_step
def evaluate(model: Likelihood, w: Array, gradient: Array) -> tuple[float, bool]:
    """Fill in the gradient of −loglik. Returns −loglik, and whether w puts every row strictly in its own class."""
    n, p = model.Z.shape
    loss, behind = 0.0, 0
    for j in range(len(w)):
        gradient[j] = 0.0
    chunk = rows_at_once(p, len(model.scores))
    for first in range(0, n, chunk):
        count = min(chunk, n - first)
        fill_scores(model, w, first, count)
        _record(model, integer(0), first, count)
        part, more = losses(model, first, count)
        loss, behind = loss + part, behind + more
        _record(model, integer(1), first, count)
        blas.add_transposed_blocks(model.args, model.Z[first : first + count], model.scores, gradient)
        add_intercept_gradient(model, count, gradient)
    return loss, behind == 0


@step
def _weighted_row(model: Likelihood, i: int, weight: float, out: Array) -> None:
    z = model.Z[i]
    for j in range(len(z)):
        out[j] = weight * z[j]
    out[len(z)] = weight * model.constant


@step
def fill_root(model: Likelihood, i: int, stands_for: float, filled: int) -> int:
    """Put, in `model.rows` from `filled` on, rows whose cross-products are row i's Hessian. Returns how many.

    That is one for two classes, and else one for each class.
    """
    p, probability = model.Z.shape[1], model.probability[:, i]
    K, C = model.basis.shape
    if K == 2:
        _weighted_row(model, i, np.sqrt(stands_for * probability[0] * probability[1]), model.rows[filled])
        return 1
    for c in range(C):
        mean = 0.0
        for k in range(K):
            mean += probability[k] * model.basis[k, c]
        for k in range(K):
            weight = np.sqrt(stands_for * probability[k]) * (model.basis[k, c] - mean)
            _weighted_row(model, i, weight, model.rows[filled + k][c * (p + 1) :])
    return K


@long_step
def _add_pair(model: Likelihood, k: int, other: int, stride: int, rows: Array, out: Array) -> None:
    """out += Σ p_k·p_other·zzᵀ over every `stride`-th row z, in the lower triangle. `rows` is work space."""
    n, filled = len(model.Z), integer(0)
    for i in range(0, n, stride):
        weight = stride * row_weight(model, i) * model.probability[k, i] * model.probability[other, i]
        _weighted_row(model, i, np.sqrt(weight), rows[filled])
        filled += 1
        if filled == CHUNK or i + stride >= n:
            blas.add_cross_products(model.args, rows, filled, out)
            filled = 0


@routine
def _add_pairs(model: Likelihood, stride: int, H: Array) -> None:
    """The Hessian is a sum over the pairs of classes, in which nothing cancels."""
    (K, C), width = model.basis.shape, model.Z.shape[1] + 1
    rows, block = np.empty((CHUNK, width)), np.empty((width, width))
    for k in range(K):
        for other in range(k):
            for a in range(width):
                for b in span(0, a + 1):
                    block[a, b] = 0.0
            _add_pair(model, k, other, stride, rows, block)
            for a in range(width):
                for b in range(a):
                    block[b, a] = block[a, b]
            for c in range(C):
                for d in range(c + 1):
                    share = (model.basis[k, c] - model.basis[other, c]) * (model.basis[k, d] - model.basis[other, d])
                    for a in range(width * (share != 0.0)):
                        target, source = H[c * width + a][d * width :], block[a]
                        for b in span(0, a + 1 if c == d else width):
                            target[b] += share * source[b]


@step
def fill_hessian(model: Likelihood, stride: int, H: Array) -> None:
    """The lower triangle of the Hessian at the parameters last evaluated, estimated from every `stride`-th row."""
    (n, p), C = model.Z.shape, model.basis.shape[1]
    for a in range(len(H)):
        for b in range(a + 1):
            H[a, b] = 0.0
    if C == 1:
        _add_pair(model, integer(0), integer(1), stride, model.rows, H)
    else:
        _add_pairs(model, stride, H)
    if model.constant == 0.0:
        for c in range(C):
            H[c * (p + 1) + p, c * (p + 1) + p] = n


@long_step
def fill_class_block(model: Likelihood, k: int, rows: Array, H: Array) -> None:
    """The Hessian of class k's own score alone, from rows sampled by their weight in it. `rows` is work space."""
    (n, p), total = model.Z.shape, 0.0
    for i in range(n):
        total += row_weight(model, i) * model.probability[k, i] * (1.0 - model.probability[k, i])
    for a in range(len(H)):
        for b in range(a + 1):
            H[a, b] = 0.0
    quantum, owed, filled = total / (ROWS_FOR_A_COLUMN * len(H)), 0.0, integer(0)
    for i in range(n):
        weight = row_weight(model, i) * model.probability[k, i] * (1.0 - model.probability[k, i])
        if weight < quantum:  # light rows take turns to stand for each other
            owed += weight
            weight = quantum if owed >= quantum else 0.0
            owed -= weight
        if weight > 0.0:
            _weighted_row(model, i, np.sqrt(weight), rows[filled])
            filled += 1
        if filled == len(rows) or (filled and i == n - 1):
            blas.add_cross_products(model.args, rows, filled, H)
            filled = 0
    if model.constant == 0.0:
        H[p, p] = n
