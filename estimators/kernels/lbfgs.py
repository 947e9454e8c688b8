"""L-BFGS for −loglik + λ‖slopes‖², where a whole Hessian would cost more than the steps that it saves.

The pairs correct either a diagonal, or a block for each class, which leaves out how the classes bear on each other.
"""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from . import blas
from .jit import integer, kernel, long_step, routine, step
from .likelihood import CHUNK, Likelihood, combine, fill_class_block, new_likelihood
from .newton import (
    MEMORY,
    Curvature,
    add,
    carry_on,
    dot,
    factorise_into,
    first_loop,
    is_short,
    new_curvature,
    objective,
    score_units,
    search_line,
    second_loop,
)
from .single import new_single

_FLAT = 1e4
"""The error that the penalty alone rules out, in tolerances."""


class Preconditioner(NamedTuple):
    """What stands in for the Hessian."""

    blocks: Array
    """One for each class, or none."""
    factors: Array
    """Of each block plus the penalty."""
    diagonal: Array
    inverse: Array
    """Of the diagonal plus the penalty."""
    rows: Array
    """Work space, as is the next."""
    by_class: Array


@routine
def _new_preconditioner(K: int, d: int, p: int, has_blocks: bool) -> Preconditioner:
    shape = K * has_blocks, p + 1, p + 1
    rows, by_class = np.empty((CHUNK * has_blocks, p + 1)), np.empty((K, p + 1))
    return Preconditioner(np.empty(shape), np.empty(shape), np.empty(d), np.empty(d), rows, by_class)


@step
def _renew(model: Likelihood, guess: Preconditioner, units: Array) -> None:
    """At the parameters last evaluated."""
    for k in range(len(guess.blocks)):
        fill_class_block(model, k, guess.rows, guess.blocks[k])
    variance = 0.0
    for k in range(len(model.basis)):
        for i in range(len(model.y)):
            variance += model.probability[k, i] * (1.0 - model.probability[k, i])
    for j in range(len(units)):
        guess.diagonal[j] = variance / max(model.basis.shape[1], 2) * units[j] ** 2


@long_step
def _add_penalty(model: Likelihood, guess: Preconditioner, penalised: Array, lam: float) -> bool:
    """False if a block cannot be factorised."""
    for j in range(len(penalised)):
        curvature = guess.diagonal[j] + 2 * lam * penalised[j]
        guess.inverse[j] = 1.0 / curvature if curvature > 0.0 else 0.0
    usable = True
    for k in range(len(guess.blocks)):
        usable &= factorise_into(model, guess.blocks[k], penalised, lam, guess.factors[k])
    return usable


@long_step
def _divide(model: Likelihood, guess: Preconditioner, x: Array) -> None:
    """Divide x by the diagonal; or spread it over the classes, divide each by its block, and gather it again."""
    if not len(guess.blocks):
        for j in range(len(x)):
            x[j] *= guess.inverse[j]
        return
    (K, C), width = model.basis.shape, guess.by_class.shape[1]
    for k in range(K):
        own = guess.by_class[k]
        for j in range(width):
            own[j] = 0.0
        for c in range(C):
            add(own, model.basis[k, c], x[c * width : (c + 1) * width])
        blas.cholesky_solve(guess.factors[k], own)
    for c in range(C):
        combine(x[c * width :], model.basis[:, c], guess.by_class, width)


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
    single_Z: np.ndarray,
    sd: Array,
    grid: Array,
    tolerance: float,
    first: int,
    w: Array,
    has_blocks: bool,
    most_steps: int,
) -> int:
    """As `newton_path`, but it gives up at a penalty that needs over `most_steps`. Returns how many rows are solved.

    The next row then holds the best point so far.
    """
    C, p = basis.shape[1], Z.shape[1]
    model, single = new_likelihood(Z, y, weights, basis, constant, len(single_Z) > 0), new_single(single_Z, C)
    curve = new_curvature(C, p, integer(0))
    units, gradient, move = score_units(sd, C), curve.gradient, curve.move
    guess, spare = _new_preconditioner(len(basis), len(units), p, has_blocks), np.empty(len(units))
    pairs, renewed_at = integer(0), np.inf
    for g in range(first, len(grid)):
        lam, point = grid[g], w[g]
        if g > first:
            carry_on(grid, g, w)
            for i in range(pairs):  # the loss's curvature is much the same, and the penalty's is known
                for j in range(len(point)):
                    curve.changes[i, j] += 2 * (lam - grid[g - 1]) * curve.penalised[j] * curve.moves[i, j]
                pairs = pairs if dot(curve.moves[i], curve.changes[i]) > 0.0 else 0
        value, separated, error = objective(model, single, curve, lam, point, units)
        converged = False
        for taken in range(most_steps):
            if separated and lam == 0.0:
                break
            is_stale = value < 0.8 * renewed_at
            if is_stale:
                _renew(model, guess, units)
                renewed_at = value
            if (is_stale or taken == 0) and not _add_penalty(model, guess, curve.penalised, lam):
                break
            scale = 1.0
            if pairs:  # the latest pair shows by how much the preconditioner is off
                for j in range(len(spare)):
                    spare[j] = curve.changes[pairs - 1, j]
                _divide(model, guess, spare)
                scale = dot(curve.moves[pairs - 1], curve.changes[pairs - 1]) / dot(curve.changes[pairs - 1], spare)
            first_loop(curve, pairs, gradient, move)
            _divide(model, guess, move)
            for j in range(len(move)):
                move[j] *= scale
            second_loop(curve, pairs, move)
            # A direction that no pair has seen may be as flat as the penalty, and hide a long way in a short move.
            is_flat = lam > 0.0 and not is_short(gradient, point, units, 2 * lam * _FLAT * tolerance)
            converged = is_short(move, point, units, tolerance) and not is_flat
            add(point, 1.0, move)
            if converged:
                break
            pairs = _forget_oldest(curve, pairs) if pairs == MEMORY else pairs
            value, separated, error, _ = search_line(model, single, curve, lam, point, units, pairs, value + error)
            pairs += dot(curve.moves[pairs], curve.changes[pairs]) > 0.0
        if not converged:
            return g
    return len(grid)
