"""What the information criteria take from cross-validation when the full model leaves little unexplained.

Cross-validation's part grows from nothing as the full model nears a perfect fit, so no rule changes at a threshold.
"""

import numpy as np

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.least_squares import full_model
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.core.tuning import Choice, Problem, Tuning
from shrinklab.estimators.methods.lasso import lasso

from .held_out import cv


def crowding(problem: Problem, sample: Sample) -> float:
    """0 while the columns leave n/4 degrees of freedom, rising evenly to 1 where they leave none.

    A group counts as one row, since its rows may be copies.
    """
    n = problem.n_groups
    return min(max(1 - (n - sample.n_varying - sample.fit_intercept) / (n / 4), 0.0), 1.0)


def full_variance(sample: Sample) -> float:
    """RSS/(n − df) of the full model."""
    full = sample.standardised.shared(full_model)
    return full.path.deviance[0] / full.residual_df


def noise_variance(problem: Problem, sample: Sample) -> float:
    """σ̂²: a geometric mean of the full model's estimate and the lasso's, which has the weight `crowding`."""
    weight = crowding(problem, sample)
    from_full = full_variance(sample) if weight < 1 else 1.0
    from_lasso = problem.shared(_lasso_variance, sample.standardised) if weight > 0 else 1.0
    return from_full ** (1 - weight) * from_lasso**weight


def _lasso_variance(problem: Problem, sample: Sample) -> float:
    """RSS/(n − df) of the cross-validated lasso (Reid, Tibshirani and Friedman, 2016)."""
    if sample is not problem.sample(True, sample.fit_intercept):  # the candidates are not the problem's own columns
        problem = Problem(sample.X, sample.y, shuffler=problem.shuffler, groups=problem.groups, weights=sample.weights)
    path, point, *_ = Tuning(problem, Method.of(lasso, fit_intercept=sample.fit_intercept)).choose(_cv_within_folds)
    return path.deviance[point] / (sample.n - path.df[point])


def _cv_within_folds(tuning: Tuning) -> Choice:
    """Cross-validation among the models that a fold has the rows for. It says nothing about larger ones."""
    path, n = tuning.path, tuning.sample.n
    scores = cv(tuning).scores
    assert scores is not None
    fits = np.maximum.accumulate(path.df) <= min(0.9 * n, n - 1)
    fits[0] = True
    return Choice.least(path, np.where(fits, scores, np.inf))


def credible_rss(tuning: Tuning) -> Array:
    """Each model's RSS, but no less than `crowding` times what noise alone would leave.

    A linear smoother such as ridge searches for nothing. Its RSS misleads only near p = n, where it rests on a few
    directions, so its floor fades again over the next n/4 columns.
    """
    path, sample = tuning.path, tuning.path.sample
    surplus = sample.n_varying - sample.rank if path.leave_one_out else 0
    fading = max(surplus, 0) / (sample.n / 4)
    if (weight := crowding(tuning.problem, sample) - fading) <= 0:
        return path.deviance
    return np.maximum(path.deviance, weight * noise_variance(tuning.problem, sample) * (sample.n - path.df))


def credible_deviance(tuning: Tuning) -> Array:
    """Each classifier's deviance, raised towards what its cross-validated deviance implies as the classes separate.

    Deviance + 2·df estimates the deviance on new rows, but only while the fitted probabilities keep clear of 0 and 1.
    Cross-validation has no weight while the last model leaves a deviance of 4 for each parameter, and all from 2 down.
    """
    path, sample = tuning.path, tuning.sample
    parameters = (sample.classes - 1) * (min(sample.n_varying, sample.rank) + 1)
    weight = min(2 - path.deviance[-1] / parameters / 2, 1.0)
    if weight <= 0 or len(path) == 1:  # with nothing to choose, the score is the textbook's
        return path.deviance
    scores = cv(tuning).scores
    assert scores is not None
    return path.deviance + weight * np.maximum(2 * sample.total_weight * scores - 2 * path.df - path.deviance, 0)
