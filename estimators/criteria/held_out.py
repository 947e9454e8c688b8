"""Criteria that judge each model on rows it was not fitted to, or on the truth itself."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.tuning import Choice, Tuning

from .applicability import needs

Folds = Annotated[int, Field(ge=2, description="number of folds")]


def _pooled(tuning: Tuning, losses: Array, sizes: Array) -> Array:
    pooled = sizes @ losses / sizes.sum()
    return pooled if tuning.sample.classes else np.maximum(pooled, tuning.sample.least_rss / tuning.sample.total_weight)


def cv(tuning: Tuning, *, folds: Folds = 10) -> Choice:
    """The least held-out loss, pooled over the rows of all folds."""
    return Choice.least(tuning.path, _pooled(tuning, *tuning.fold_losses(folds)))


def cv_1se(tuning: Tuning, *, folds: Folds = 10) -> Choice:
    """The simplest model within one standard error of the least cross-validated loss."""
    losses, sizes = tuning.fold_losses(folds)
    mean = _pooled(tuning, losses, sizes)
    best = Choice.least(tuning.path, mean)
    variance = sizes @ (losses[:, best.point] - mean[best.point]) ** 2 / sizes.sum() / max(len(sizes) - 1, 1)
    return best._replace(point=int((mean <= mean[best.point] + math.sqrt(variance)).argmax()))


def loo(tuning: Tuning) -> Choice:
    """Cross-validation with one row, or one group, to a fold. A path may have a short cut for rows."""
    if tuning.path.leave_one_out and tuning.problem.group_codes is None:
        sizes = np.ones(tuning.sample.n) if tuning.sample.weights is None else tuning.sample.weights
        return Choice.least(tuning.path, _pooled(tuning, tuning.path.leave_one_out(), sizes))
    return cv(tuning, folds=tuning.sample.n)


def validation(tuning: Tuning) -> Choice:
    """The least loss on a second data set."""
    if tuning.problem.validation is None:
        raise BadData("The validation criterion needs a second data set. Pass X_val and y_val to fit.")
    return Choice.least(tuning.path, tuning.path.loss(*tuning.problem.validation()))


@needs(truth=True)
def oracle(tuning: Tuning) -> Choice:
    """The point of least true risk: a bound on what any criterion could do."""
    if tuning.problem.true_risk is None:
        raise BadData("The oracle criterion needs the true model, so it works only in a simulation.")
    return Choice.least(tuning.path, tuning.problem.true_risk(tuning.path.fit(slice(None))))
