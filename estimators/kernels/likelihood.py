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
    """n × K, at the parameters last evaluated."""
    scores: Array
    by_class: Array
    """A row for each class, and three more, as long as those of `scores`."""
    rows: Array
    args: Array


@routine
def new_likelihood(Z: Array, y: Indices, weights: Array, basis: Array, constant: float) -> Likelihood:
    """Allocate the work space for these data."""
    K, C = basis.shape
    scores, rows = np.empty((C, CHUNK)), np.empty((CHUNK + K, C * (Z.shape[1] + 1)))
    probability, by_class = np.empty((len(Z), K)), np.empty((K + 3, CHUNK))
    return Likelihood(Z, y, weights, basis, constant, probability, scores, by_class, rows, blas.arguments())


@step
def fill_scores(model: Likelihood, w: Array, first: int, count: int) -> None:
    """Put the C linear scores of `count` rows, from `first` on, in `model.scores`."""
    p, rows = model.Z.shape[1], model.Z[first : first + count]
    if len(model.scores) == 1:
        blas.multiply(model.args, rows, w, model.scores[0])
    else:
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
def _two_classes(model: Likelihood, first: int, count: int) -> tuple[float, float]:
    """Unweighted rows share one logarithm."""
    loss, product, least = 0.0, 1.0, np.inf
    scores, all_odds = model.scores[0], model.by_class[0]
    for i in span(0, count):
        all_odds[i] = exp_nonpositive(-abs(scores[i]))
    for i in range(count):
        label = model.y[first + i]
        sign = 2.0 * label - 1.0
        margin = sign * scores[i]
        odds = all_odds[i]
        weight = row_weight(model, first + i)
        if weight == 1.0:
            product *= 1.0 + odds
        else:
            loss += weight * np.log1p(odds)
        loss += weight * max(-margin, 0.0)
        least = min(least, margin)
        p_max = 1.0 / (1.0 + odds)
        p_wrong = odds * p_max if margin > 0.0 else p_max
        model.probability[first + i, label] = p_max if margin > 0.0 else odds * p_max
        model.probability[first + i, 1 - label] = p_wrong
        scores[i] = -sign * weight * p_wrong
    return loss + np.log(product), least


@step
def combine(out: Array, shares: Array, rows: Array, count: int) -> None:
    """out = Σ shares[k]·rows[k], over the first `count` entries."""
    for i in span(0, count):
        out[i] = 0.0
    for k in range(len(shares)):
        share, row = shares[k], rows[k]
        if share != 0.0:
            for i in span(0, count):
                out[i] += share * row[i]


@long_step
def _many_classes(model: Likelihood, first: int, count: int) -> tuple[float, float]:
    """Class by class, so that each loop runs along the rows."""
    (K, C), labels, by_class = model.basis.shape, model.y[first:], model.by_class
    own, top, total = by_class[K], by_class[K + 1], by_class[K + 2]
    for k in range(K):
        combine(by_class[k], model.basis[k], model.scores, count)
    for i in range(count):
        own[i], by_class[labels[i], i], top[i], total[i] = by_class[labels[i], i], -np.inf, -np.inf, 0.0
    for k in range(K):
        row = by_class[k]
        for i in span(0, count):
            top[i] = row[i] if row[i] > top[i] else top[i]
    loss, least = 0.0, np.inf
    for i in range(count):
        least, top[i] = min(least, own[i] - top[i]), max(top[i], own[i])
        loss += row_weight(model, first + i) * (top[i] - own[i])
    for k in range(K):  # the row's own class adds nothing here, so that the others' sum keeps its precision
        row = by_class[k]
        for i in span(0, count):
            row[i] = exp_nonpositive(row[i] - top[i])
            total[i] += row[i]
    for i in span(0, count):
        own[i] = exp_nonpositive(own[i] - top[i])
    for i in range(count):
        weight, inverse, probability = (
            row_weight(model, first + i),
            1.0 / (total[i] + own[i]),
            model.probability[first + i],
        )
        loss -= weight * np.log(inverse)
        for k in range(K):
            probability[k] = by_class[k, i] * inverse
        probability[labels[i]], by_class[labels[i], i], top[i] = own[i] * inverse, -total[i], weight * inverse
    for c in range(C):
        derivative = model.scores[c]
        combine(derivative, model.basis[:, c], by_class, count)
        for i in span(0, count):
            derivative[i] *= top[i]
    return loss, least


@step
def losses(model: Likelihood, first: int, count: int) -> tuple[float, float]:
    """Turn the rows last scored into probabilities, and their scores into the loss's derivatives.

    Returns their −loglik, and the least margin by which a row's own class leads.
    """
    return _two_classes(model, first, count) if len(model.basis) == 2 else _many_classes(model, first, count)


@step
def evaluate(model: Likelihood, w: Array, gradient: Array) -> tuple[float, bool]:
    """Fill in the gradient of −loglik. Returns −loglik, and whether w puts every row strictly in its own class."""
    n, p = model.Z.shape
    loss, least = 0.0, np.inf
    for j in range(len(w)):
        gradient[j] = 0.0
    chunk = max(min(CHUNK, _CACHED // p), 8 * min(len(model.scores), 8))
    for first in range(0, n, chunk):
        count = min(chunk, n - first)
        fill_scores(model, w, first, count)
        part, margin = losses(model, first, count)
        loss, least = loss + part, min(least, margin)
        if len(model.scores) == 1:
            blas.add_transposed(model.args, model.Z[first : first + count], model.scores[0], gradient)
        else:
            blas.add_transposed_blocks(model.args, model.Z[first : first + count], model.scores, gradient)
        for c in range(len(model.scores)):
            derivative, total = model.scores[c], 0.0
            for i in span(0, count):
                total += derivative[i]
            gradient[c * (p + 1) + p] += model.constant * total
    return loss, least > 1e-6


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
    p, probability = model.Z.shape[1], model.probability[i]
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
        weight = stride * row_weight(model, i) * model.probability[i, k] * model.probability[i, other]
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
    """The same for class k's own score alone, from rows sampled by their weight in it. `rows` is work space."""
    (n, p), total = model.Z.shape, 0.0
    for i in range(n):
        total += row_weight(model, i) * model.probability[i, k] * (1.0 - model.probability[i, k])
    for a in range(len(H)):
        for b in range(a + 1):
            H[a, b] = 0.0
    quantum, owed, filled = total / (ROWS_FOR_A_COLUMN * len(H)), 0.0, integer(0)
    for i in range(n):
        weight = row_weight(model, i) * model.probability[i, k] * (1.0 - model.probability[i, k])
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
