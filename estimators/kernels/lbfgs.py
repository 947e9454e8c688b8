"""L-BFGS for −loglik + λ‖slopes‖², where a whole Hessian would cost more than the steps that it saves.

The pairs correct either a diagonal, or one block of the Hessian that all the scores share.
"""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from . import blas
from .jit import integer, kernel, step
from .likelihood import CHUNK, Likelihood, fill_shared_block, new_likelihood
from .newton import (
    MEMORY,
    Curvature,
    add,
    carry_on,
    dot,
    factorise,
    first_loop,
    is_short,
    new_curvature,
    objective,
    score_units,
    second_loop,
)


@step
def _renew(model: Likelihood, curve: Curvature, lam: float, units: Array, rows: Array, inverse: Array) -> bool:
    """Take the block or the diagonal at the parameters last evaluated. False if the block cannot be factorised."""
    n, (K, C) = len(model.y), model.basis.shape
    if len(curve.H):
        fill_shared_block(model, max(n // (24 * len(curve.H)), 1), rows, curve.H)
        return factorise(model, curve, lam)
    variance = 0.0
    for i in range(n):
        for k in range(K):
            variance += model.probability[i, k] * (1.0 - model.probability[i, k])
    for j in range(len(units)):
        curvature = variance / max(C, 2) * units[j] ** 2 + 2 * lam * curve.penalised[j]
        inverse[j] = 1.0 / curvature if curvature > 0.0 else 0.0
    return True


@step
def _divide(model: Likelihood, curve: Curvature, inverse: Array, x: Array) -> None:
    """By the block or the diagonal."""
    if len(curve.H):
        blas.cholesky_solve_blocks(model.args, curve.L, x)
    else:
        for j in range(len(x)):
            x[j] *= inverse[j]


@step
def _forget_oldest(curve: Curvature, pairs: int) -> int:
    """Half of them at once, since each has to be moved. Returns how many are left."""
    kept = pairs // 2
    for i in range(kept):
        for j in range(curve.moves.shape[1]):
            curve.moves[i, j], curve.changes[i, j] = (
                curve.moves[pairs - kept + i, j],
                curve.changes[pairs - kept + i, j],
            )
    return kept


@kernel
def lbfgs_path(
    Z: Array,
    y: Indices,
    weights: Array,
    basis: Array,
    constant: float,
    sd: Array,
    grid: Array,
    tolerance: float,
    first: int,
    w: Array,
    shares_block: bool,
    most_steps: int,
) -> int:
    """As `newton_path`, but it gives up at a penalty that needs over `most_steps`. Returns how many rows are solved.

    The next row then holds the best point so far.
    """
    n, C, p = len(Z), basis.shape[1], Z.shape[1]
    model, curve = new_likelihood(Z, y, weights, basis, constant), new_curvature(C, p, (p + 1) * shares_block)
    units, gradient, move = score_units(sd, C), curve.gradient, curve.move
    rows, inverse, spare = np.empty((CHUNK * shares_block, p + 1)), np.empty(len(units)), np.empty(len(units))
    pairs = integer(0)
    for g in range(first, len(grid)):
        lam, point = grid[g], w[g]
        if g > first:
            carry_on(grid, g, w)
            for i in range(pairs):  # the loss's curvature is much the same, and the penalty's is known
                for j in range(len(point)):
                    curve.changes[i, j] += 2 * (lam - grid[g - 1]) * curve.penalised[j] * curve.moves[i, j]
                pairs = pairs if dot(curve.moves[i], curve.changes[i]) > 0.0 else 0
        value, separated = objective(model, curve, lam, point, gradient)
        renewed_at, converged = np.inf, False
        for _ in range(most_steps):
            if separated and lam == 0.0:
                break
            if value < 0.8 * renewed_at:
                renewed_at = value
                if not _renew(model, curve, lam, units, rows, inverse):
                    break
            scale = 1.0
            if pairs:  # the latest pair shows by how much the block or the diagonal is off
                for j in range(len(spare)):
                    spare[j] = curve.changes[pairs - 1, j]
                _divide(model, curve, inverse, spare)
                scale = dot(curve.moves[pairs - 1], curve.changes[pairs - 1]) / dot(curve.changes[pairs - 1], spare)
            first_loop(curve, pairs, gradient, move)
            _divide(model, curve, inverse, move)
            for j in range(len(move)):
                move[j] *= scale
            second_loop(curve, pairs, move)
            converged = is_short(move, point, units, tolerance)
            add(point, 1.0, move)
            if converged:
                break
            pairs = _forget_oldest(curve, pairs) if pairs == MEMORY else pairs
            slope, start, share, change = dot(gradient, move), value, 1.0, curve.changes[pairs]
            for j in range(len(move)):
                change[j] = -gradient[j]
            value, separated = objective(model, curve, lam, point, gradient)
            while not value <= start + 1e-4 * share * slope + 1e-14 * (n + abs(start)) and share > 1e-12:
                share /= 2
                add(point, -share, move)
                value, separated = objective(model, curve, lam, point, gradient)
            add(change, 1.0, gradient)
            for j in range(len(move)):
                curve.moves[pairs, j] = share * move[j]
            pairs += dot(curve.moves[pairs], change) > 0.0
        if not converged:
            return g
    return len(grid)
