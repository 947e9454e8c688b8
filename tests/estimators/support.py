"""Data, lists of estimators, and slow plain versions of what the kernels compute."""

import itertools

import numpy as np
import pytest
from sklearn.base import clone

from shrinklab import estimators as sl
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.tuning import Problem, Tuning

SUBSETS = [sl.BestSubset(), sl.SwapSubset(), sl.Stepwise(), sl.Stepwise(direction="backward")]
STREAMS = [sl.Streamwise(), sl.Streamwise(rule="alpha_investing")]
LASSOS = [sl.Lasso(), sl.Lasso(solver="descent"), sl.Lars(), sl.ElasticNet(), sl.RelaxedLasso(), sl.AdaptiveLasso()]
CONCAVE = [sl.SCAD(), sl.MCP()]
SELECTORS = [*LASSOS, *CONCAVE, *SUBSETS, *STREAMS, sl.Stagewise()]
REGRESSORS = [sl.OLS(), sl.Ridge(), *SELECTORS]
TUNED = [model for model in REGRESSORS[1:] if model is not STREAMS[1]]
CLASSIFIERS = [sl.Logistic(), sl.Logistic(lam=0), sl.LDA(), sl.QDA()]
CLASSIFIERS += [kind(shrinkage=shrinkage) for kind in (sl.LDA, sl.QDA) for shrinkage in (0.2, "tuned")]
CLASSIFIERS += [sl.LogisticLasso()]
EVERY_MODEL = [*REGRESSORS, *CLASSIFIERS, sl.Firth(), sl.StabilitySelection(subsamples=10)]

A, B, C = np.array([[1, 1, 1, 1, -1, -1, -1, -1], [1, 1, -1, -1, 1, 1, -1, -1], [1, -1, 1, -1, 1, -1, 1, -1]], float)


def each(models):
    return pytest.mark.parametrize("model", models, ids=repr)


def fitted(model, X, y, **parameters):
    return clone(model).set_params(**parameters).fit(X, y)


def coefficients(model):
    """The intercept first."""
    return np.append(model.intercept_, model.coef_)


def support(model):
    return np.flatnonzero(model.coef_).tolist()


def close(actual, expected, tolerance=1e-9):
    """Equal to within a share of the largest value expected."""
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * np.abs(expected).max(), equal_nan=False)


def correlated(rng, n, p, rho):
    """Columns with correlation rho^|j − k|."""
    X = rng.standard_normal((n, p))
    for j in range(1, p):
        X[:, j] = rho * X[:, j - 1] + np.sqrt(1 - rho**2) * X[:, j]
    return X


def regression(seed=0, n=60, p=6, rho=0.5, sigma=1.0):
    """Columns 0, 1 and 4 matter."""
    rng = np.random.default_rng(seed)
    X = correlated(rng, n, p, rho)
    return X, 1 + X[:, :5] @ np.array([3, 1.5, 0, 0, 2])[:p] + sigma * rng.standard_normal(n)


def classes(seed=0, n=90, p=4, count=2, rho=0.3):
    """Classes that overlap."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(n) % count
    return correlated(rng, n, p, rho) + 0.6 * rng.standard_normal((count, p))[y] / np.sqrt(max(p / 4, 1)), y


HARD = ["plain", "correlated", "ties", "duplicates", "one_hot", "wide", "wide_ties", "wide_correlated"]


def hard_design(kind, seed, p=10):
    rng = np.random.default_rng([seed, HARD.index(kind)])
    n = p - 3 if "wide" in kind else 3 * p
    if "ties" in kind:
        X = rng.integers(0, 2, (n if "wide" in kind else p + 2, p)).astype(float)
        return X, X[:, :3].sum(axis=1) + rng.integers(0, 2, len(X))
    X = correlated(rng, n, p, 0.9999 if "correlated" in kind else 0.5)
    if kind == "duplicates":
        X[:, 3], X[:, 5], X[:, 6] = X[:, 0], -2 * X[:, 1], X[:, 0] + X[:, 2]
    if kind == "one_hot":
        X[:, :3], X[:, 3:7] = np.eye(3)[rng.permutation(n) % 3], np.eye(4)[rng.permutation(n) % 4]
    return X, X[:, :4] @ [2, -2, 1, 1] + rng.standard_normal(n) * rng.choice([0.01, 1])


def standardised(X):
    spread = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spread > 0, spread, 1)


def tuning(function, X, y, grid=None, count=0, **options):
    return Tuning(Problem(X, y, count), Method.of(function, **options), grid)


def least_squares(X, y, columns):
    """The slopes, with zeros for the other columns, and the RSS."""
    Z, response, coef = (X - X.mean(axis=0))[:, list(columns)], y - y.mean(), np.zeros(X.shape[1])
    coef[list(columns)] = w = np.linalg.lstsq(Z, response, rcond=1e-11)[0]
    return coef, np.sum((response - Z @ w) ** 2)


def rss(X, y, columns):
    return least_squares(X, y, columns)[1]


def least_rss(X, y, cap):
    """By trying every subset of each size up to the cap."""
    subsets = (itertools.combinations(range(X.shape[1]), size) for size in range(cap + 1))
    return np.array([min(rss(X, y, columns) for columns in of_size) for of_size in subsets])
