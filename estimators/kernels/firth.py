"""Firth's fit: minimise −loglik − strength·ln det I(w), where I is the Fisher information.

Fisher scoring alone is slow where the classes are nearly separated, so its steps are corrected by L-BFGS.
"""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from . import blas
from .jit import boolean, integer, kernel, routine, span, step
from .likelihood import (
    CHUNK,
    Likelihood,
    add_intercept_gradient,
    evaluate,
    fill_hessian,
    fill_root,
    new_likelihood,
    row_weight,
)
from .newton import MEMORY, Curvature, add, direction, dot, factorise, new_curvature


@step
def _add_leverage_terms(model: Likelihood, inverse: Array, strength: float, gradient: Array) -> None:
    """The derivative of ln det I in a row's score for class k is h_k − p_k·Σh, for the leverages h of its classes."""
    n, (K, C) = len(model.Z), model.basis.shape
    each = 1 if K == 2 else K
    for first in range(0, n, CHUNK // each):
        count = min(CHUNK // each, n - first)
        for i in range(count):
            fill_root(model, first + i, row_weight(model, first + i), each * i)
        blas.times_lower(model.args, model.rows, each * count, inverse)
        for i in range(count):
            probability = model.probability[:, first + i]
            for c in range(C):
                model.scores[c, i] = 0.0
            for k in range(each):
                leverage = dot(model.rows[each * i + k], model.rows[each * i + k])
                for c in range(C):
                    centred = probability[0] - probability[1] if K == 2 else model.basis[k, c]
                    for other in range(K if K > 2 else 0):
                        centred -= probability[other] * model.basis[other, c]
                    model.scores[c, i] -= strength * leverage * centred
        blas.add_transposed_blocks(model.args, model.Z[first : first + count], model.scores, gradient)
        add_intercept_gradient(model, count, gradient)


@routine
def _objective(model: Likelihood, curve: Curvature, strength: float, w: Array, inverse: Array) -> float:
    """Also leaves its gradient and the factor L of I in `curve`, and L⁻¹ in `inverse`."""
    value, _ = evaluate(model, w, curve.gradient)
    fill_hessian(model, integer(1), curve.H)
    if not factorise(model, curve, 0.0):
        return np.inf
    for a in range(len(w)):
        value -= 2 * strength * np.log(curve.L[a, a])
        for b in span(0, a + 1):
            inverse[a, b] = curve.L[a, b]
    blas.invert_lower(model.args, inverse)
    _add_leverage_terms(model, inverse, strength, curve.gradient)
    return value


@kernel
def firth_fit(
    Z: Array, y: Indices, weights: Array, basis: Array, constant: float, strength: float, w: Array
) -> tuple[Array, bool]:
    """Move w to the minimum. Returns L⁻¹ for the information LLᵀ there, and whether it was reached."""
    model = new_likelihood(Z, y, weights, basis, constant, boolean(False))
    curve = new_curvature(basis.shape[1], Z.shape[1], basis.shape[1] * (Z.shape[1] + 1))
    gradient, move, inverse, pairs = curve.gradient, curve.move, np.zeros((len(w), len(w))), integer(0)
    value = _objective(model, curve, strength, w, inverse)
    for a in range(len(w)):
        if not (value < np.inf and curve.L[a, a] ** 2 > 1e-7 * curve.H[a, a]):  # the columns are collinear
            return inverse, False
    last = 0.0
    for _ in range(500):
        direction(curve, pairs, gradient, move)
        slope, share, start = dot(gradient, move), 1.0, value
        add(w, 1.0, move)
        # −slope is the step's squared length in standard errors, and slope²/last that of the next, at this rate.
        if -slope <= 1e-17 * len(Z) or (-slope <= 1e-10 and slope**2 <= 1e-15 * last):
            return inverse, True
        pairs, last = pairs % MEMORY, -slope
        change = curve.changes[pairs]
        for j in range(len(w)):
            change[j] = -gradient[j]
        value = _objective(model, curve, strength, w, inverse)
        while not value <= start + 1e-4 * share * slope + 1e-13 * (len(Z) + abs(start)) and share > 1e-12:
            share /= 2
            add(w, -share, move)
            value = _objective(model, curve, strength, w, inverse)
        add(change, 1.0, gradient)
        for j in range(len(w)):
            curve.moves[pairs, j] = share * move[j]
        pairs += dot(curve.moves[pairs], change) > 0.0
    return inverse, False
