"""The logistic log-likelihood, its gradient and its Hessian.

K classes have C = K − 1 linear scores, which `basis` (K × C) spreads over the classes. Each score has p slopes and
then an intercept, and the parameter vector is these C blocks end to end.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from . import blas
from .jit import integer, routine, step

CHUNK = 256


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
    rows: Array
    args: Array


@routine
def new_likelihood(Z: Array, y: Indices, weights: Array, basis: Array, constant: float) -> Likelihood:
    """Allocate the work space for these data."""
    K, C = basis.shape
    scores, rows = np.empty((C, CHUNK)), np.empty((CHUNK + K, C * (Z.shape[1] + 1)))
    return Likelihood(Z, y, weights, basis, constant, np.empty((len(Z), K)), scores, rows, blas.arguments())


@step
def fill_scores(model: Likelihood, w: Array, first: int, count: int) -> None:
    """Put the C linear scores of `count` rows, from `first` on, in `model.scores`."""
    p = model.Z.shape[1]
    for c in range(len(model.scores)):
        scores, block = model.scores[c], w[c * (p + 1) :]
        blas.multiply(model.args, model.Z[first : first + count], block, scores)
        for i in range(count):
            scores[i] += model.constant * block[p]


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
    scores = model.scores[0]
    for i in range(count):
        label = model.y[first + i]
        sign = 2.0 * label - 1.0
        margin = sign * scores[i]
        odds = np.exp(-abs(margin))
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
def _many_classes(model: Likelihood, first: int, count: int) -> tuple[float, float]:
    K, C = model.basis.shape
    loss, least = 0.0, np.inf
    for i in range(count):
        label, probability = model.y[first + i], model.probability[first + i]
        best_other = -np.inf
        for k in range(K):
            probability[k] = class_score(model, k, i)
            best_other = best_other if k == label else max(best_other, probability[k])
        label_score = probability[label]
        top, total = max(label_score, best_other), 0.0
        for k in range(K):
            probability[k] = np.exp(probability[k] - top)
            total += probability[k]
        weight = row_weight(model, first + i)
        loss += weight * (np.log(total) + top - label_score)
        least = min(least, label_score - best_other)
        for k in range(K):
            probability[k] /= total
        for c in range(C):
            derivative = 0.0
            for k in range(K):
                derivative += probability[k] * (model.basis[k, c] - model.basis[label, c])
            model.scores[c, i] = weight * derivative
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
    for first in range(0, n, CHUNK):
        count = min(CHUNK, n - first)
        fill_scores(model, w, first, count)
        part, margin = losses(model, first, count)
        loss, least = loss + part, min(least, margin)
        for c in range(len(model.scores)):
            derivative, block = model.scores[c], gradient[c * (p + 1) :]
            blas.add_transposed(model.args, model.Z[first : first + count], derivative, block)
            total = 0.0
            for i in range(count):
                total += derivative[i]
            block[p] += model.constant * total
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


@step
def fill_hessian(model: Likelihood, stride: int, H: Array) -> None:
    """The lower triangle of the Hessian at the parameters last evaluated, estimated from every `stride`-th row."""
    (n, p), C = model.Z.shape, model.basis.shape[1]
    for a in range(len(H)):
        for b in range(a + 1):
            H[a, b] = 0.0
    filled = integer(0)
    for i in range(0, n, stride):
        filled += fill_root(model, i, stride * row_weight(model, i), filled)
        if filled >= CHUNK or i + stride >= n:
            blas.add_cross_products(model.args, model.rows, filled, H)
            filled = 0
    if model.constant == 0.0:
        for c in range(C):
            H[c * (p + 1) + p, c * (p + 1) + p] = n
