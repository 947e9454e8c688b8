"""Logistic regression: −loglik + λ‖w‖², and the maximum-likelihood estimate where it exists."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import NotConverged
from shrinklab.estimators.core.fits import LogitFit
from shrinklab.estimators.core.method import GridSize, method
from shrinklab.estimators.core.paths import ClassPath
from shrinklab.estimators.core.sample import Sample

from .grids import geometric, lower_penalties
from .least_squares import NO_GRID
from .logit_model import LogitModel, only_classes

FALLBACK_LAM = 1e-4
"""The penalty, on standardised columns, whose fit stands in where there is no MLE."""


@method(task="classes", further=lower_penalties, selects=False)
def logistic(sample: Sample, grid: Array | None = None, *, n_lams: GridSize = 40) -> ClassPath:
    """−loglik + λ‖w‖², along λ. A grid that ends in 0 ends in the MLE."""
    if grid is None:
        variances = sample.sd[sample.varies] ** 2 if sample.varies.any() else np.ones(1)
        total = sample.total_weight
        grid = geometric(12.5 * total * variances.sum(), 1e-3 * variances.min() * min(total / sample.n, 1), n_lams)
    if grid[-1] == 0:
        return ending_unpenalised(sample, grid, partial(logistic, sample))
    model = LogitModel.of(sample) if len(grid) > 1 or not sample.varies.any() else LogitModel.for_one_penalty(sample)
    if len(model.present) == 1:
        return ClassPath(sample, grid, only_classes(sample, model.present, len(grid)), lambda: np.zeros(len(grid)))
    # A fold needs only its scores, whose error grows as the root of the number of columns.
    w, outcomes = model.solve(grid, 1e-10 if sample.share == 1 else 3e-5 / model.Z.shape[1] ** 0.5)
    if outcomes.any():
        advice = "Raise the penalty" + ("." if sample.standardize else ", or standardize.")
        raise NotConverged(f"Newton's method stalled at lam={grid[outcomes.argmax()]:g}. {advice}")
    return ClassPath(sample, grid, model.fits(w), lambda: model.df(grid, w))


def ending_unpenalised(sample: Sample, grid: Array, solve: Callable[[Array], ClassPath]) -> ClassPath:
    """The path that `solve` gives at the positive penalties, and then the MLE."""
    last = logistic_mle(sample)
    if len(grid) == 1:
        return last
    start = solve(grid[:-1])
    first, final = start.fits, last.fits
    assert isinstance(first, LogitFit) and isinstance(final, LogitFit)
    fits = LogitFit(np.concatenate([first.coef, final.coef]), np.concatenate([first.intercept, final.intercept]))
    return ClassPath(sample, grid, fits, lambda: np.append(start.df, last.df), last.no_mle)


@method(axis="none", task="classes")
def logistic_mle(sample: Sample, grid: None = None) -> ClassPath:
    """The MLE with Wald standard errors; or, if the classes are separated, the fit at FALLBACK_LAM, so labelled."""
    sample = sample.standardised
    model = LogitModel.of(sample, rotate=not sample.varies.all())
    found = _maximise(model) if len(model.present) > 1 and sample.varies.any() else None
    if found is None:  # no MLE, or nothing but intercepts, which the penalty leaves alone
        path = logistic(sample, np.array([FALLBACK_LAM]))
        return ClassPath(sample, NO_GRID, path.fits, path.trace, no_mle=bool(sample.varies.any()))
    model, w, root = found
    return model.with_errors(w, root, no_mle=False)


def _maximise(model: LogitModel) -> tuple[LogitModel, Array, Array] | None:
    """The MLE and a square root of its covariance, or None if there is none.

    Nearly always the iteration itself gives a proof: a separating iterate, or a small enough last step.
    """
    w, (outcome,) = model.solve(NO_GRID, 1e-8)
    if outcome == kernels.SEPARATED:
        return None
    root, proven = kernels.inspect_optimum(*model.data, w[0])
    # Classes that mix only within the data's rounding show a variance of about its reciprocal.
    if proven and outcome == kernels.CONVERGED and np.vdot(root, root) * model.sample.noise**0.5 < 1e-4:
        return model, w, root
    if model.rotation is None:  # collinear columns may be all that is wrong
        return _maximise(LogitModel.of(model.sample, rotate=True))
    if is_separated(model):
        return None
    if outcome != kernels.CONVERGED and not proven:
        raise NotConverged(
            "The MLE exists, but the classes are so nearly separated that it was not found. Set lam > 0."
        )
    return model, w, root


def is_separated(model: LogitModel) -> bool:
    """Whether some direction puts every row on its own class's side, and one strictly: a linear programme.

    The columns are made orthonormal, so such a direction has a margin near 1. A row that only the data's rounding
    puts on the wrong side counts as on the boundary.
    """
    Z, y, _, contrasts, constant = model.data
    rows = np.column_stack([Z / model.sd, np.full(len(y), constant)])
    distinct = np.unique(np.column_stack([y, rows]), axis=0)
    y, rows = distinct[:, 0].astype(int), distinct[:, 1:]
    row, other = np.nonzero(y[:, None] != np.arange(len(contrasts)))
    margins = ((contrasts[y[row]] - contrasts[other])[:, :, None] * rows[row, None, :]).reshape(len(row), -1)
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    slack = np.full(len(row), min(model.sample.noise**0.5 * np.sum(1 / model.sd), 1e-4))
    result = scipy.optimize.linprog(-margins.sum(axis=0), -margins, slack, bounds=(-1, 1), options=tight)
    if not result.success:
        raise NotConverged(f"Could not decide whether the classes are separated ({result.message}). Set lam > 0.")
    return bool((margins @ result.x).max() > 0.1)
