"""Newton's method for −loglik + λ‖slopes‖².

A Hessian costs as much as several gradients, so each is kept for about that many steps, and corrected in between by
the changes in the gradient (L-BFGS with the Hessian as its starting point).
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from . import blas
from .jit import integer, kernel, routine, step
from .likelihood import Likelihood, class_score, evaluate, fill_hessian, fill_scores, new_likelihood

MEMORY = 16
CONVERGED, SEPARATED, STALLED = 0, 1, 2


class Curvature(NamedTuple):
    """A Hessian, the L-BFGS pairs that correct it, and the solver's work space."""

    H: Array
    L: Array
    """The Cholesky factor of H plus the penalty."""
    moves: Array
    changes: Array
    """Of the penalised gradient, over each of the moves."""
    weights: Array
    penalised: Array
    """1 for a slope, 0 for an intercept."""
    objective: Array
    """One number: the objective where H was computed. The curvature falls with it."""
    gradient: Array
    move: Array


@step
def dot(a: Array, b: Array) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@step
def add(out: Array, weight: float, a: Array) -> None:
    for j in range(len(a)):
        out[j] += weight * a[j]


@step
def factorise(model: Likelihood, curve: Curvature, lam: float) -> bool:
    for a in range(len(curve.H)):
        for b in range(a + 1):
            curve.L[a, b] = curve.H[a, b]
        curve.L[a, a] += 2 * lam * curve.penalised[a]
    return blas.cholesky(model.args, curve.L)


@step
def direction(curve: Curvature, pairs: int, gradient: Array, out: Array) -> None:
    """The two-loop recursion: out = −(corrected Hessian)⁻¹·gradient."""
    for j in range(len(out)):
        out[j] = -gradient[j]
    for i in range(pairs - 1, -1, -1):
        curve.weights[i] = dot(curve.moves[i], out) / dot(curve.moves[i], curve.changes[i])
        add(out, -curve.weights[i], curve.changes[i])
    blas.cholesky_solve(curve.L, out)
    for i in range(pairs):
        back = dot(curve.changes[i], out) / dot(curve.moves[i], curve.changes[i])
        add(out, curve.weights[i] - back, curve.moves[i])


@step
def _objective(model: Likelihood, curve: Curvature, lam: float, w: Array, gradient: Array) -> tuple[float, bool]:
    value, separated = evaluate(model, w, gradient)
    for j in range(len(w)):
        value += lam * curve.penalised[j] * w[j] ** 2
        gradient[j] += 2 * lam * curve.penalised[j] * w[j]
    return value, separated


@step
def _minimise(
    model: Likelihood, curve: Curvature, lam: float, w: Array, units: Array, tolerance: float, age: int
) -> tuple[int, int]:
    """Move w to the minimum. `age` counts the steps that a new Hessian might have saved, and is returned too."""
    n, d, K = len(model.y), len(w), len(model.basis)
    gradient, move = curve.gradient, curve.move
    stride = max(n // (24 * d), 1)
    cost = d / 24 + (K > 2) * K * d / (48 * (K - 1)) + d * d / (24 * n)  # of a Hessian, in gradients
    max_age = min(1 + int(cost) + 8 * (stride > 2), MEMORY - 1)  # one from a sample gains little by being new
    value, separated = _objective(model, curve, lam, w, gradient)
    pairs, usable = integer(0), age <= max_age and value > 0.8 * curve.objective[0] and factorise(model, curve, lam)
    sampling = stride > 1
    for _ in range(100 * max_age):
        if separated and lam == 0.0:
            return SEPARATED, age
        if age > max_age or not usable:
            while True:
                fill_hessian(model, stride, curve.H)
                usable, whole = factorise(model, curve, lam), stride == 1
                stride = (stride + 1) // 2
                if usable or whole:
                    break
            if not usable:
                return STALLED, age
            age, pairs, curve.objective[0] = 0, 0, value
        direction(curve, pairs, gradient, move)
        length = size = 0.0
        for j in range(d):
            length, size = max(length, abs(move[j]) * units[j]), max(size, abs(w[j]) * units[j])
        add(w, 1.0, move)
        if length <= tolerance * (1.0 + size):
            return CONVERGED, age

        slope, share, change = dot(gradient, move), 1.0, curve.changes[pairs]
        for j in range(d):
            change[j] = -gradient[j]
        start, slack = value, 1e-14 * (n + abs(value))
        value, separated = _objective(model, curve, lam, w, gradient)
        if sampling and not value <= start + slack:  # the Hessian may have missed rows that matter: use them all
            add(w, -1.0, move)
            value, separated = _objective(model, curve, lam, w, gradient)
            stride, sampling, usable = 1, False, False
            continue
        while not value <= start + 1e-4 * share * slope + slack and share > 1e-12:
            share /= 2
            add(w, -share, move)
            value, separated = _objective(model, curve, lam, w, gradient)
        add(change, 1.0, gradient)
        for j in range(d):
            curve.moves[pairs, j] = share * move[j]
        pairs += dot(curve.moves[pairs], change) > 0.0
        # Far from the minimum the curvature changes fast, and a Hessian grows old early.
        near = share == 1.0 and -slope < 0.01 * abs(value)
        age += (pairs > 1) if near else 1 + max_age // 2
    return STALLED, age


@routine
def new_curvature(C: int, p: int) -> Curvature:
    d = C * (p + 1)
    penalised = np.empty(d)
    for j in range(d):
        penalised[j] = j % (p + 1) < p
    moves, changes = np.empty((MEMORY, d)), np.empty((MEMORY, d))
    H, L, gradient, move = np.empty((d, d)), np.zeros((d, d)), np.empty(d), np.empty(d)
    return Curvature(H, L, moves, changes, np.empty(MEMORY), penalised, np.zeros(1), gradient, move)


@kernel
def newton_path(
    Z: Array, y: Indices, weights: Array, basis: Array, constant: float, sd: Array, grid: Array, tolerance: float
) -> tuple[Array, Indices]:
    """The minimisers at the falling penalties `grid`, and how each search ended.

    `sd` is each column's SD, which turns a step in its coefficient into a change of score.
    """
    C, p = basis.shape[1], Z.shape[1]
    model, curve = new_likelihood(Z, y, weights, basis, constant), new_curvature(C, p)
    d = len(curve.H)
    out, outcomes = np.zeros((len(grid), d)), np.empty(len(grid), np.int64)
    units, age = np.empty(d), integer(MEMORY)
    for j in range(d):
        units[j] = sd[j % (p + 1)] if curve.penalised[j] else 1.0
    for g in range(len(grid)):
        if g > 0:
            add(out[g], 1.0, out[g - 1])
        if g > 2 and abs(grid[g] * grid[g - 3] - grid[g - 1] * grid[g - 2]) < 1e-6 * grid[g] * grid[g - 3]:
            add(out[g], 2.0, out[g - 1])  # on a geometric grid, start from the parabola through the last three
            add(out[g], -3.0, out[g - 2])
            add(out[g], 1.0, out[g - 3])
        outcomes[g], age = _minimise(model, curve, grid[g], out[g], units, tolerance, age)
    return out, outcomes


@kernel
def inspect_optimum(
    Z: Array, y: Indices, weights: Array, basis: Array, constant: float, w: Array
) -> tuple[Array, bool]:
    """Take one full Newton step from w, in place. Returns L⁻¹ for the Hessian LLᵀ, and whether the MLE is proven.

    If the step changes no difference of scores by as much as 1, the probabilities it implies to first order are
    positive and solve the score equations exactly. By Stiemke's lemma no direction then separates the classes.
    """
    n = len(Z)
    model, curve = new_likelihood(Z, y, weights, basis, constant), new_curvature(basis.shape[1], Z.shape[1])
    move = curve.move
    evaluate(model, w, move)
    fill_hessian(model, integer(1), curve.H)
    if not factorise(model, curve, 0.0):
        return curve.L, False
    blas.cholesky_solve(curve.L, move)
    blas.invert_lower(model.args, curve.L)
    largest = variance = 0.0
    for a in range(len(w)):
        variance += dot(curve.L[a], curve.L[a])
    for first in range(0, n, model.scores.shape[1]):
        count = min(model.scores.shape[1], n - first)
        fill_scores(model, move, first, count)
        for i in range(count):
            for k in range(len(basis)):
                largest = max(largest, abs(class_score(model, k, i)))
    if largest < 0.25:
        add(w, -1.0, move)
    # With next to no curvature in some direction, rounding in the gradient could fake a small step.
    return curve.L, largest < 0.25 and variance * n < 1e10


@kernel
def effective_parameters(
    Z: Array, y: Indices, weights: Array, basis: Array, constant: float, grid: Array, w: Array
) -> Array:
    """The trace of the hat matrix, tr[H(H + 2λ)⁻¹], at each row of w."""
    model, curve = new_likelihood(Z, y, weights, basis, constant), new_curvature(basis.shape[1], Z.shape[1])
    gradient, traces = curve.gradient, np.empty(len(grid))
    for g in range(len(grid)):
        evaluate(model, w[g], gradient)
        fill_hessian(model, integer(1), curve.H)
        factorise(model, curve, grid[g])
        blas.invert_lower(model.args, curve.L)
        traces[g] = len(gradient) - (1.0 - constant) * basis.shape[1]
        for a in range(len(gradient)):
            for b in range(a + 1):
                traces[g] -= 2 * grid[g] * curve.penalised[b] * curve.L[a, b] ** 2
    return traces
