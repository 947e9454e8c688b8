"""Measures of a regression's whole path that a study may ask for. They are the same for every criterion."""

from typing import Annotated

import numpy as np
from pydantic import Field

from shrinklab.estimators.core.errors import NotConverged
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.methods.lasso import lasso
from shrinklab.estimators.methods.least_squares import full_model
from shrinklab.simulations.design import Array

from .trial import Trial


def _path(trial: Trial) -> LinearPath | None:
    path = trial.tuning.path if trial.tuning and trial.tuning.axis != "none" else None
    return path if isinstance(path, LinearPath) else None


def steps(
    trial: Trial,
    *,
    tolerance: Annotated[float, Field(ge=1e-12, lt=1, description="the share of the gap that may be left")] = 1e-6,
) -> float | None:
    """The steps, or variables, that a search takes to close the gap in RSS between the empty model and least squares.

    On a path that ends short of that the measure fails, and so is marked: leaving it out would hide the slowest cases.
    """
    path, tuning = _path(trial), trial.tuning
    if path is None or tuning is None or tuning.axis == "lam":
        return None
    least = path.sample.shared(full_model).path.deviance[0]
    goal = least + tolerance * (path.deviance[0] - least) + path.sample.least_rss
    if not (reached := path.deviance <= goal).any():
        raise NotConverged(f"Least squares was not reached in {path.grid[-1]} steps. Allow more of them.")
    first = int(reached.argmax())
    between = np.arange(path.grid[max(first - 1, 0)], path.grid[first] + 1)
    return float(between[np.count_nonzero(tuning.path_at(between).deviance > goal)])


def lasso_gap(trial: Trial) -> dict[str, float] | None:
    """How far a path strays from the lasso's, overall and split by whether every lasso |w_j| only ever grows.

    The gap is the largest difference in a coefficient at equal L1 norm, over the largest least-squares coefficient.
    """
    path = _path(trial)
    if path is None or not (corners := path.sample.shared(_lasso_corners)).any():
        return None
    sizes, norms = np.abs(corners), np.abs(path.coef).sum(axis=1)
    matched = np.column_stack([np.interp(norms, sizes.sum(axis=1), column) for column in corners.T])
    gap = float(np.abs(path.coef - matched).max() / sizes[-1].max())
    monotone = bool((np.diff(sizes, axis=0) >= -1e-10 * sizes.max()).all())
    return {"lasso_gap": gap, "monotone": float(monotone), "gap_if_monotone" if monotone else "gap_otherwise": gap}


def _lasso_corners(sample: Sample) -> Array:
    """The lasso's coefficients at each knot and at λ = 0. Between those they are linear in their L1 norm."""
    knots = lasso(sample, np.zeros(1)).knots
    assert knots is not None
    return lasso(sample, np.append(knots, 0.0)).coef
