"""Newton's method for −loglik + λ‖slopes‖².

A Hessian costs as much as several gradients, so each is kept for about that many steps, and corrected in between by
the changes in the gradient (L-BFGS with the Hessian as its starting point).
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from . import blas
from .jit import boolean, integer, kernel, long_step, routine, step
from .likelihood import Likelihood, class_score, evaluate, fill_hessian, fill_scores, new_likelihood
from .single import Single, estimate, new_single, refresh

MEMORY = 16
CONVERGED, SEPARATED, STALLED = 0, 1, 2
_LOOSEST, _PATIENCE = 1e-6, 10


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
def factorise_into(model: Likelihood, H: Array, penalised: Array, lam: float, L: Array) -> bool:
    """The Cholesky factor of H plus the penalty. False if there is none."""
    for a in range(len(H)):
        for b in range(a + 1):
            L[a, b] = H[a, b]
        L[a, a] += 2 * lam * penalised[a]
    return blas.cholesky(model.args, L)


@step
def factorise(model: Likelihood, curve: Curvature, lam: float) -> bool:
    return factorise_into(model, curve.H, curve.penalised, lam, curve.L)


@step
def first_loop(curve: Curvature, pairs: int, gradient: Array, out: Array) -> None:
    """Of the two-loop recursion. `out` is then to be divided by the Hessian that the pairs correct."""
    for j in range(len(out)):
        out[j] = -gradient[j]
    for i in range(pairs - 1, -1, -1):
        curve.weights[i] = dot(curve.moves[i], out) / dot(curve.moves[i], curve.changes[i])
        add(out, -curve.weights[i], curve.changes[i])


@step
def second_loop(curve: Curvature, pairs: int, out: Array) -> None:
    for i in range(pairs):
        back = dot(curve.changes[i], out) / dot(curve.moves[i], curve.changes[i])
        add(out, curve.weights[i] - back, curve.moves[i])


@step
def direction(curve: Curvature, pairs: int, gradient: Array, out: Array) -> None:
    """out = −(corrected Hessian)⁻¹·gradient."""
    first_loop(curve, pairs, gradient, out)
    blas.cholesky_solve(curve.L, out)
    second_loop(curve, pairs, out)


@step
def is_short(move: Array, w: Array, units: Array, tolerance: float) -> bool:
    """Whether a move changes no score by more than `tolerance`, relatively."""
    length = size = 0.0
    for j in range(len(w)):
        length, size = max(length, abs(move[j]) * units[j]), max(size, abs(w[j]) * units[j])
    return length <= tolerance * (1.0 + size)


@step
def _is_rounding(gradient: Array, units: Array, value: float) -> bool:
    """The squared residuals sum to about the objective's value, and each is good to its last few bits."""
    above = 0
    for j in range(len(gradient)):
        above += abs(gradient[j]) > 1e-13 * np.sqrt(value) * units[j]
    return above == 0


@step
def _penalise(curve: Curvature, lam: float, w: Array, gradient: Array) -> float:
    """Add the penalty's gradient, and return its value."""
    value = 0.0
    for j in range(len(w)):
        value += lam * curve.penalised[j] * w[j] ** 2
        gradient[j] += 2 * lam * curve.penalised[j] * w[j]
    return value


@long_step
def objective(
    model: Likelihood, single: Single, curve: Curvature, lam: float, w: Array, units: Array
) -> tuple[float, bool, float]:
    """Fill in `curve.gradient`, to three digits at least.

    Returns the value; whether the classes are separated, if there is no penalty; and a bound on the value's rounding.
    """
    gradient, n = curve.gradient, len(model.y)
    if len(single.Z):
        value, separated, error = estimate(model, single, w, units, gradient)
        value += _penalise(curve, lam, w, gradient)
        above = 0
        for j in range(len(w)):
            above += abs(gradient[j]) > 1e3 * error * units[j]
        if above and np.isfinite(value) and not (separated and lam == 0.0):
            return value, False, 1e-14 * (n + abs(value)) + 10 * error
    value, separated = refresh(model, single, w, gradient)
    value += _penalise(curve, lam, w, gradient)
    return value, separated, 1e-14 * (n + abs(value))


@long_step
def search_line(
    model: Likelihood, single: Single, curve: Curvature, lam: float, w: Array, units: Array, pairs: int, before: float
) -> tuple[float, bool, float, float]:
    """w has just taken `curve.move`. Halve that until the objective falls, and put the pair in row `pairs`.

    `before` is the most that the objective can have been. Returns what `objective` does, and the share of the move.
    """
    gradient, move, change = curve.gradient, curve.move, curve.changes[pairs]
    slope, share = dot(gradient, move), 1.0
    for j in range(len(move)):
        change[j] = -gradient[j]
    while True:
        value, separated, error = objective(model, single, curve, lam, w, units)
        if value - error <= before + 1e-4 * share * slope or share <= 1e-12:
            break
        share /= 2
        add(w, -share, move)
    add(change, 1.0, gradient)
    for j in range(len(move)):
        curve.moves[pairs, j] = share * move[j]
    return value, separated, error, share


@step
def _minimise(
    model: Likelihood, single: Single, curve: Curvature, lam: float, w: Array, units: Array, tolerance: float, age: int
) -> tuple[int, int]:
    """Move w to the minimum. `age` counts the steps that a new Hessian might have saved, and is returned too."""
    n, d, K = len(model.y), len(w), len(model.basis)
    gradient, move = curve.gradient, curve.move
    stride = max(n // (24 * d), 1)
    cost = d / 24 + (K > 2) * K / 2 + d * d / (24 * n)  # of a Hessian, in gradients
    max_age = min(1 + int(cost) + 8 * (stride > 2), MEMORY - 1)  # one from a sample gains little by being new
    value, separated, error = objective(model, single, curve, lam, w, units)
    pairs, usable = integer(0), age <= max_age and value > 0.8 * curve.objective[0] and factorise(model, curve, lam)
    sampling, at_floor = stride > 1, 0
    for _ in range(100 * max_age):
        if separated and lam == 0.0:
            return SEPARATED, age
        if age > max_age or pairs == MEMORY or not usable:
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
        # Where only a slight penalty curves some direction, the gradient's rounding keeps the moves from shrinking.
        at_floor += lam > 0.0 and _is_rounding(gradient, units, value) and is_short(move, w, units, _LOOSEST)
        converged = is_short(move, w, units, tolerance) or at_floor > _PATIENCE
        add(w, 1.0, move)
        if converged:
            return CONVERGED, age

        slope = dot(gradient, move)
        value, separated, error, share = search_line(model, single, curve, lam, w, units, pairs, value + error)
        if sampling and share < 1.0:  # the Hessian may have missed rows that matter: go back and use them all
            add(w, -share, move)
            value, separated, error = objective(model, single, curve, lam, w, units)
            stride, sampling, usable = 1, False, False
            continue
        pairs += dot(curve.moves[pairs], curve.changes[pairs]) > 0.0
        # Far from the minimum the curvature changes fast, and a Hessian grows old early.
        near = share == 1.0 and -slope < 0.01 * abs(value)
        age += (pairs > 1) if near else 1 + max_age // 2
    return STALLED, age


@routine
def new_curvature(C: int, p: int, size: int) -> Curvature:
    """With room for a Hessian of this size."""
    d = C * (p + 1)
    penalised = np.empty(d)
    for j in range(d):
        penalised[j] = j % (p + 1) < p
    moves, changes = np.empty((MEMORY, d)), np.empty((MEMORY, d))
    H, L, gradient, move = np.empty((size, size)), np.zeros((size, size)), np.empty(d), np.empty(d)
    return Curvature(H, L, moves, changes, np.empty(MEMORY), penalised, np.zeros(1), gradient, move)


@routine
def score_units(sd: Array, C: int) -> Array:
    """What turns a step in each parameter into a change of score: its column's SD, or 1 for an intercept."""
    units = np.ones(C * (len(sd) + 1))
    for c in range(C):
        for j in range(len(sd)):
            units[c * (len(sd) + 1) + j] = sd[j]
    return units


@step
def carry_on(grid: Array, g: int, w: Array) -> None:
    """Add to row g, which is zero, a start for its search: on a geometric grid, the parabola through the last three."""
    add(w[g], 1.0, w[g - 1])
    if g > 2 and abs(grid[g] * grid[g - 3] - grid[g - 1] * grid[g - 2]) < 1e-6 * grid[g] * grid[g - 3]:
        add(w[g], 2.0, w[g - 1])
        add(w[g], -3.0, w[g - 2])
        add(w[g], 1.0, w[g - 3])


@kernel
def newton_path(
    Z: Array,
    y: Indices,
    weights: Array,
    basis: Array,
    constant: float,
    single_Z: np.ndarray,
    sd: Array,
    grid: Array,
    tolerance: float,
    first: int,
    w: Array,
) -> Indices:
    """Fill the rows of `w` from `first` on with the minimisers at the falling penalties `grid`.

    `single_Z` is Z in single precision, or none of its rows. Row `first` holds a start, and the later ones zeros.
    Returns how each search ended.
    """
    C, p = basis.shape[1], Z.shape[1]
    model, single = new_likelihood(Z, y, weights, basis, constant, len(single_Z) > 0), new_single(single_Z, C)
    curve = new_curvature(C, p, C * (p + 1))
    outcomes, units, age = np.zeros(len(grid), np.int64), score_units(sd, C), integer(MEMORY)
    for g in range(first, len(grid)):
        if g > first:
            carry_on(grid, g, w)
        outcomes[g], age = _minimise(model, single, curve, grid[g], w[g], units, tolerance, age)
    return outcomes


@kernel
def inspect_optimum(
    Z: Array, y: Indices, weights: Array, basis: Array, constant: float, w: Array
) -> tuple[Array, bool]:
    """Take one full Newton step from w, in place. Returns L⁻¹ for the Hessian LLᵀ, and whether the MLE is proven.

    If the step changes no difference of scores by as much as 1, the probabilities it implies to first order are
    positive and solve the score equations exactly. By Stiemke's lemma no direction then separates the classes.
    """
    n = len(Z)
    model = new_likelihood(Z, y, weights, basis, constant, boolean(False))
    curve = new_curvature(basis.shape[1], Z.shape[1], len(w))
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
    model = new_likelihood(Z, y, weights, basis, constant, boolean(False))
    curve = new_curvature(basis.shape[1], Z.shape[1], w.shape[1])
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
