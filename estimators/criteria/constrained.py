"""The constrained form of a penalised fit: the penalty at which the coefficients just use up a budget."""

from typing import Annotated, Literal

import numpy as np
import scipy
from pydantic import Field

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.paths import LinearPath, Path
from shrinklab.estimators.core.tuning import Choice, Tuning
from shrinklab.estimators.methods.lasso import elastic_net
from shrinklab.estimators.methods.least_squares import full_model, ridge

from .applicability import needs
from .held_out import cv

_TOLERANCE = 1e-12


@needs(tasks=("regression",), axes=("lam",))
def budget(
    tuning: Tuning,
    *,
    fraction: Annotated[float, Field(ge=1e-9, le=1, description="the budget over the least-squares norm")] = 0.5,
    norm: Annotated[Literal[1, 2] | None, Field(description="1 or 2; by default 2 for ridge and otherwise 1")] = None,
) -> Choice:
    """The fit with ‖w‖ = fraction·‖w_OLS‖, on the columns as they are penalised; or at λ = 0, if that spends less.

    An elastic net with no `l1_ratio` has such a fit for each ratio, and cross-validation picks among them.
    """
    path = tuning.path
    each = len(path) // len(path.grid)
    if each > 1 and tuning.method.function is not elastic_net:
        raise BadData("A budget sets only the penalty, but this method tunes a second parameter. Give that a value.")
    order = norm or (2 if tuning.method.function is ridge else 1)
    allowance = fraction * _norms(path.sample.shared(full_model).path, order)[0]
    grids = [np.array([_penalty(tuning, allowance, order, kind, each)]) for kind in range(each)]
    if each == 1:
        return Choice(tuning.path_at(grids[0]), 0)
    choices = [cv(Tuning(tuning.problem, tuning.method, grid)) for grid in grids]
    best = int(np.argmin(np.diagonal(np.array([choice.scores for choice in choices]))))
    return Choice(choices[best].path, best)


def _norms(path: Path, order: int) -> Array:
    assert isinstance(path, LinearPath)
    return np.linalg.norm(path.coef, order, axis=1)


def _penalty(tuning: Tuning, allowance: float, order: int, kind: int, each: int) -> float:
    """The least λ that keeps within the allowance, for one of the `each` models at a grid value."""

    def overspend(lam: float) -> float:
        return _norms(tuning.path_at(np.array([lam])), order)[kind] - allowance

    grid, over = tuning.path.grid, _norms(tuning.path, order)[kind::each] > allowance
    first = int(over.argmax()) if over.any() else len(grid)
    low, high = grid[first] if over.any() else 0.0, grid[max(first - 1, 0)]
    if overspend(low) <= 0:
        return low
    while overspend(high) > 0:  # ridge's grid ends short of the empty model
        low, high = high, 10 * high
    lam = scipy.optimize.brentq(overspend, low, high, xtol=_TOLERANCE * high)
    return lam + 4 * _TOLERANCE * high  # where the norm jumps, this side keeps within the budget
