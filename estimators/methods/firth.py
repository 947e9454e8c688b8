"""Firth's bias-reduced logistic regression: maximise loglik + ½·ln det I(w)."""

import numpy as np

from shrinklab.estimators import kernels
from shrinklab.estimators.core.errors import NotConverged
from shrinklab.estimators.core.method import method
from shrinklab.estimators.core.paths import ClassPath
from shrinklab.estimators.core.sample import Sample

from .least_squares import NO_GRID
from .logit_model import LogitModel, only_classes


@method(axis="none", task="classes")
def firth(sample: Sample, grid: None = None) -> ClassPath:
    """The fit with Wald standard errors. It is finite even where the classes are separated."""
    sample = sample.standardised
    model = LogitModel.of(sample, rotate=not sample.varies.all())
    if len(model.present) == 1:
        return ClassPath(sample, NO_GRID, only_classes(sample, model.present, 1), lambda: np.zeros(1))
    if not sample.varies.any():
        return _intercepts_only(model)
    path = _maximise(model)
    if path is None and model.rotation is None:  # the columns may be collinear
        path = _maximise(LogitModel.of(sample, rotate=True))
    if path is None:
        raise NotConverged(
            "Firth's fit was not found. Look for extreme weights, or columns that are all but collinear."
        )
    return path


def _maximise(model: LogitModel) -> ClassPath | None:
    w, _ = model.solve(np.array([model.mean_weight]), 1e-3)  # a slight ridge is near it, and far cheaper
    root, converged = kernels.firth_fit(*model.data, 0.5 / model.mean_weight, w[0])
    return model.with_errors(w, root) if converged else None


def _intercepts_only(model: LogitModel) -> ClassPath:
    """The penalty then adds half a row to each class."""
    sample = model.sample
    fits = only_classes(sample, model.present, 1)
    logs = np.log(np.bincount(model.y, sample.weights) + 0.5) * sample.fit_intercept
    fits.intercept[0, model.present] = logs - (logs[0] if len(logs) == 2 else logs.mean())
    return ClassPath(sample, NO_GRID, fits, lambda: np.array([(len(logs) - 1.0) * sample.fit_intercept]))
