"""The logistic lasso and elastic net, by their optimality conditions and against scikit-learn."""

import numpy as np
import pytest
from estimators.support import HARD, classes, close, hard_design, standardised, tuning
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold

from shrinklab import estimators as sl
from shrinklab.estimators.methods.logistic_lasso import logistic_lasso


@pytest.mark.parametrize("kind", HARD)
@pytest.mark.parametrize("count, l1_ratio", [(2, 1), (2, 0.3), (3, 1), (4, 1), (4, 0.5)])
def test_optimality_along_the_path(kind, count, l1_ratio):
    for seed in range(6):
        X, y = hard_design(kind, seed, p=15 if seed % 3 else 25)
        y, intercept = np.argsort(np.argsort(y)) * count // len(y), seed != 5
        path = tuning(logistic_lasso, X, y, count=count, l1_ratio=l1_ratio, n_lams=20, fit_intercept=intercept).path
        sample, rows = path.sample, slice(1, None) if count == 2 else slice(None)
        assert not path.used[0].any()
        for point, lam in enumerate(path.grid):
            fit = path.fit(point)
            residuals = np.eye(count)[y].T - softmax(fit.scores(X), axis=0)
            w, slack = (fit.coef * sample.scale)[rows], 1e-7 * path.grid[0]
            pull = residuals[rows] @ sample.Z - lam * (1 - l1_ratio) / l1_ratio * w
            assert np.abs(pull - lam * np.sign(w))[w != 0].max(initial=0) <= slack
            assert np.abs(pull).max() <= lam + slack
            assert not intercept or np.abs(residuals.sum(axis=1)).max() <= slack


@pytest.mark.parametrize("count, l1_ratio", [(2, 1), (2, 0.4), (3, 1), (4, 0.4)])
def test_it_is_scikit_learns_fit(count, l1_ratio):
    X, y = classes(count=count, p=6)
    theirs = LogisticRegression(alpha=2 / l1_ratio, l1_ratio=l1_ratio, solver="saga", tol=1e-12, max_iter=100_000)
    ours = sl.LogisticLasso(lam=2, l1_ratio=l1_ratio).fit(Z := standardised(X), y)
    close(ours.coef_, theirs.fit(Z, y).coef_, 1e-7)
    close(ours.predict_proba(Z), theirs.predict_proba(Z), 1e-7)


@pytest.mark.parametrize("count", [2, 3])
def test_cross_validated_scores_are_those_of_exact_fits(count):
    X, y = classes(count=count, p=8)
    splits = list(StratifiedKFold(3).split(X, y))
    path = sl.LogisticLasso(folds=splits).fit(X, y).path_
    for point in (5, 40, 99):
        fits = (sl.LogisticLasso(lam=path.values[point] * 2 / 3).fit(X[train], y[train]) for train, _ in splits)
        losses = [log_loss(y[test], fit.predict_proba(X[test])) for fit, (_, test) in zip(fits, splits, strict=True)]
        assert path.scores[point] == pytest.approx(np.mean(losses), rel=1e-4)


@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize("l1_ratio", [1, 0.3])
def test_degrees_of_freedom_are_the_divergence_of_the_fitted_probabilities(count, l1_ratio):
    """Moving a little of a row's weight to another class moves its y, so the derivative can be taken numerically."""
    X, y = classes(n=24, count=count)
    model, step, total = sl.LogisticLasso(lam=1, l1_ratio=l1_ratio), 1e-5, 0.0
    base = model.fit(X, y).predict_proba(X)
    for row, label in np.argwhere(np.eye(count)[y] == 0):
        weights = np.append(1 - step * (np.arange(24) == row), step)
        moved = model.fit(np.vstack([X, X[row]]), np.append(y, label), weights).predict_proba(X[[row]])
        total += (moved[0, label] - base[row, label]) / step
    path = tuning(logistic_lasso, X, y, np.array([1.0]), count, l1_ratio=l1_ratio).path
    assert path.df[0] == pytest.approx(total, abs=0.02)


def test_no_penalty_is_the_mle():
    X, y = classes()
    close(sl.LogisticLasso(lam=0).fit(X, y).coef_, sl.Logistic(lam=0).fit(X, y).coef_)
    close(sl.LogisticLasso(lam=1e-9).fit(X, y).coef_, sl.Logistic(lam=0).fit(X, y).coef_, 1e-7)


@pytest.mark.parametrize("seed", range(10))
def test_a_dominant_weight_and_a_vanishing_loss_are_solved(seed):
    X, y = np.random.default_rng(seed).normal(size=(20, 3)), np.arange(20) % 3 == 0
    weights = np.where(np.arange(20) == 1, 1e5, 1)
    residuals = weights * (y - sl.LogisticLasso().fit(X[:, :1], y, weights).predict_proba(X[:, :1])[:, 1])
    assert abs(residuals.sum()) < 1e-6
    model = sl.LogisticLasso(lam=1e-4, standardize=False).fit(X * 1e5, X[:, 0] > 0)
    wrong = model.predict_proba(X * 1e5).min(axis=1)
    assert np.abs(np.sign(X[:, 0]) * wrong @ X * 1e5).max() == pytest.approx(1e-4, rel=1e-5)
