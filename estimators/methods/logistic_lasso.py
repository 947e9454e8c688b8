"""The logistic lasso and elastic net: −loglik + λ‖w‖₁ + l2·‖w‖²."""

from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.method import GridSize, method
from shrinklab.estimators.core.paths import ClassPath
from shrinklab.estimators.core.penalty import Penalty
from shrinklab.estimators.core.sample import Sample

from .grids import geometric, lower_penalties
from .logistic import ending_unpenalised
from .logit_model import LogitModel, only_classes
from .penalised import solved

_TOLERANCE, _FOLD_TOLERANCE = 1e-10, 3e-4  # of the last step; a fold needs only its scores


@method(task="classes", further=lower_penalties)
def logistic_lasso(
    sample: Sample,
    grid: Array | None = None,
    *,
    l1_ratio: Annotated[float, Field(gt=0, le=1, description="glmnet's alpha, the L1 term's share")] = 1.0,
    n_lams: GridSize = 100,
) -> ClassPath:
    """Along λ, with l2 = λ(1 − α)/2α for the `l1_ratio` α. A grid that ends in 0 ends in the MLE."""
    grid = _own_grid(sample, n_lams) if grid is None else grid
    if grid[-1] == 0:
        return ending_unpenalised(sample, grid, partial(logistic_lasso, sample, l1_ratio=l1_ratio))
    model = LogitModel.by_class(sample)
    if len(model.present) == 1:
        return ClassPath(sample, grid, only_classes(sample, model.present, len(grid)), lambda: np.zeros(len(grid)))
    penalty = Penalty(1 / model.mean_weight, (1 - l1_ratio) / l1_ratio / model.mean_weight)
    start, free = _intercepts_only(model)
    tolerance = _TOLERANCE if sample.share == 1 else _FOLD_TOLERANCE
    w = solved(partial(kernels.logistic_path, *model.data[:4], start, free, tolerance, penalty), grid, len(start))
    fits = model.fits(w if len(model.present) == 2 else _centred(w, len(model.present), not penalty.ridge))
    return ClassPath(sample, grid, fits, lambda: _df(model, w, free, penalty.ridge * grid))


def _own_grid(sample: Sample, count: int) -> Array:
    """From the empty model to a hundredth of its λ; with more rows than columns, also to well within the noise."""
    weights = np.ones(sample.n) if sample.weights is None else sample.weights
    indicators = sample.y == np.flatnonzero(np.bincount(sample.y))[:, None]
    shares = indicators @ weights / sample.total_weight
    expected = shares if sample.fit_intercept else np.full(len(shares), 1 / len(shares))
    residuals = weights * (indicators - expected[:, None])
    top = np.abs(residuals @ sample.Z).max() or 1.0
    noise = np.sqrt(np.square(residuals).sum(axis=1).min()) * sample.sd.min(initial=np.inf, where=sample.varies)
    return geometric(top, min(0.01 * top, 0.2 * noise if noise and sample.n > sample.n_varying else np.inf), count)


def _intercepts_only(model: LogitModel) -> tuple[Array, Indices]:
    """The empty model's parameters, and which of them are intercepts. The first class's stays at zero."""
    sample, (K, C) = model.sample, model.basis.shape
    start = np.zeros(C * (sample.p + 1))
    if not sample.fit_intercept:
        return start, np.zeros(0, np.int64)
    free, sizes = np.arange(C - K + 2, C + 1) * (sample.p + 1) - 1, np.bincount(model.y, sample.weights)
    start[free] = np.log(sizes[1:] / sizes[0])
    return start, free


def _centred(w: Array, classes: int, is_lasso: bool) -> Array:
    """Adding a number to every class's score changes no probability. Of equally good fits, take the middle one."""
    by_class = w.reshape(len(w), classes, -1).copy()
    by_class[..., -1] -= by_class[..., -1].mean(axis=1, keepdims=True)
    if is_lasso and classes % 2 == 0:
        by_class[..., :-1] -= np.median(by_class[..., :-1], axis=1, keepdims=True)
    return by_class.reshape(w.shape)


def _df(model: LogitModel, w: Array, free: Indices, ridges: Array) -> Array:
    """The trace of the hat matrix on each model's support. With no ridge that is the number of free parameters."""
    K, C = model.basis.shape
    used = w != 0
    used[:, free] = True
    if not ridges.any():
        redundant = used.reshape(len(w), C, -1).all(axis=1).sum(axis=1) if K > 2 else 0
        return (used.sum(axis=1) - redundant).astype(float)
    df = np.zeros(len(w))
    for point in np.flatnonzero(used.any(axis=1)):
        variables = np.flatnonzero(used[point])
        lower = kernels.logistic_hessian(*model.data[:4], variables, w[point, variables])
        H = lower + np.tril(lower, -1).T
        df[point] = np.trace(np.linalg.solve(H + np.diag(ridges[point] * ~np.isin(variables, free)), H))
    return df
