"""The working-set solver, as the methods call it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import NotConverged, OutOfBudget
from shrinklab.estimators.core.least_squares import full_model
from shrinklab.estimators.core.penalty import Penalty
from shrinklab.estimators.core.sample import Sample

_FIRST_ROOM, _MOST_ROOM = 500, 10_000


def solved(solve: Callable[[Array, int], tuple[Array, int, int]], grid: Array, variables: int) -> Array:
    """What a kernel finds at the positive penalties `grid`, with as much room for its working set as it needs."""
    grid, room = np.ascontiguousarray(grid, float), min(variables, _FIRST_ROOM)
    while True:
        coef, found, outcome = solve(grid, room)
        if outcome == kernels.CONVERGED:
            return coef
        if outcome != kernels.FULL:
            raise NotConverged(
                f"The solver stalled at lam={grid[found]:g}. Raise the penalty, or even out extreme weights or units."
            )
        if room == _MOST_ROOM:
            raise OutOfBudget(f"At lam={grid[found]:g} the model nears {room:,} coefficients. Raise the penalty.")
        room = min(variables, 4 * room, _MOST_ROOM)


def penalised_slopes(sample: Sample, penalty: Penalty, grid: Array) -> Array:
    """The slopes that minimise RSS/2 + penalty at each λ. At 0 they are those of least squares."""
    solve = partial(kernels.least_squares_path, sample.gram_down_to(grid[-1]), penalty)
    if grid[-1] > 0:
        return solved(solve, grid, sample.p)
    return np.vstack([solved(solve, grid[:-1], sample.p), sample.shared(full_model).path.coef])
