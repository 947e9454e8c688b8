"""Optimality conditions along whole paths, on designs with ties, duplicates, near-collinearity and p > n."""

import numpy as np
import pytest
from estimators.support import HARD, close, hard_design, least_squares, regression, standardised, tuning
from sklearn import linear_model

from shrinklab import estimators as sl
from shrinklab.estimators.methods import lasso
from shrinklab.estimators.methods.least_squares import ols, ridge

DESIGNS = pytest.mark.parametrize("kind", HARD)
SEEDS = range(12)


def paths(function, kind, to_zero=True, **options):
    """Each seed's Z and centred y, with the path on the method's own grid and on one that runs on to zero."""
    for seed in SEEDS:
        X, y = hard_design(kind, seed, p=10 if seed % 3 else 25)
        standardize = seed % 2 == 0
        Z = standardised(X) if standardize else X - X.mean(axis=0)
        tuned = tuning(function, X, y, standardize=standardize, n_lams=30, **options)
        yield Z, y - y.mean(), tuned.path
        if to_zero:
            yield Z, y - y.mean(), tuned.path_at(tuned.path.grid[0] * np.append(np.geomspace(1, 1e-7, 15), 0))


def assert_stationary(Z, y, path, weights=1.0, l2=0.0, signs=True):
    """2Zᵀr − 2·l2·w is λ·weight·sign(w) on the support, and no larger off it."""
    pull = 2 * (y - path.coef @ Z.T) @ Z - 2 * l2 * path.coef
    bound, slack = path.grid[:, None] * weights * np.ones(Z.shape[1]), 1e-9 * 2 * np.abs(y @ Z).max()
    wanted = bound * np.sign(path.coef if signs else pull)
    assert np.abs(pull - wanted)[path.coef != 0].max(initial=0) <= slack
    assert (np.abs(pull) - bound).max() <= slack


@DESIGNS
@pytest.mark.parametrize("solver", ["homotopy", "descent"])
def test_lasso(kind, solver):
    for Z, y, path in paths(lasso.lasso, kind, solver=solver):
        assert_stationary(Z, y, path)
        assert path.sizes[0] == 0


@DESIGNS
@pytest.mark.parametrize("l2", [1e-6, 0.5, 100])
def test_elastic_net(kind, l2):
    for Z, y, path in paths(lasso.elastic_net, kind, l2=l2):
        assert_stationary(Z, y, path, l2=l2)


@DESIGNS
@pytest.mark.parametrize("gamma", [0.5, 2])
def test_adaptive_lasso(kind, gamma):
    for Z, y, path in paths(lasso.adaptive_lasso, kind, gamma=gamma):
        live = Z.any(axis=0)
        Z, (n, p) = Z[:, live], Z[:, live].shape
        unit = standardised(Z)
        pilot = np.linalg.pinv(unit, 1e-11) if n >= 2 * p else np.linalg.solve(unit.T @ unit + n * np.eye(p), unit.T)
        weights = np.maximum(np.abs(pilot @ y / Z.std(axis=0)), 1e-100) ** -gamma
        used = weights < 1e10**gamma  # a pilot of zero excludes its column
        assert not path.coef[:, live][:, ~used].any()
        path = sl.LinearPath(path.sample, path.grid, path.coef[:, live][:, used])
        assert_stationary(Z[:, used], y, path, weights[used])


@DESIGNS
def test_lars_keeps_its_active_correlations_equal_and_largest(kind):
    for Z, y, path in paths(lasso.lars, kind):
        assert_stationary(Z, y, path, signs=False)
        assert (path.events > 0).all() and (np.diff(path.knots) <= 0).all()


@DESIGNS
def test_relaxed_lasso_mixes_the_lasso_with_its_refit(kind):
    for Z, y, path in paths(lasso.relaxed_lasso, kind, to_zero=False, n_gammas=3):
        shrunk, half, refit = path.coef[::3], path.coef[1::3], path.coef[2::3]
        assert_stationary(Z, y, sl.LinearPath(path.sample, path.grid, shrunk))
        close(refit, [least_squares(Z, y, np.flatnonzero(w))[0] for w in shrunk], 1e-7)
        close(half, (shrunk + refit) / 2)


@DESIGNS
def test_ridge(kind):
    for Z, y, path in paths(ridge, kind):
        left, lengths, right = np.linalg.svd(Z, full_matrices=False)
        keep = lengths > 1e-11 * lengths[0]
        factors = lengths[keep] / (lengths[keep] ** 2 + path.grid[:, None])
        close(path.coef, (factors * (y @ left[:, keep])) @ right[keep])
        close(path.df, 1 + factors @ lengths[keep])


@DESIGNS
def test_least_squares_has_the_least_norm(kind):
    for seed in SEEDS:
        X, y = hard_design(kind, seed)
        close(tuning(ols, X, y).path.coef[0], least_squares(standardised(X), y, range(10))[0])


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_the_conversion_of_penalties_to_scikit_learn(fit_intercept):
    (X, y), lam, l2 = regression(), 30.0, 8.0
    n, tight = len(y), {"tol": 1e-14, "max_iter": 10**5}
    for ours, theirs in [
        (sl.Ridge(lam=lam), linear_model.Ridge(alpha=lam)),
        (sl.Lasso(lam=lam), linear_model.Lasso(alpha=lam / (2 * n), **tight)),
        (
            sl.ElasticNet(lam=lam, l2=l2),
            linear_model.ElasticNet(alpha=(lam / 2 + l2) / n, l1_ratio=lam / (lam + 2 * l2), **tight),
        ),
    ]:
        ours.set_params(standardize=False, fit_intercept=fit_intercept).fit(X, y)
        close(ours.predict(X), theirs.set_params(fit_intercept=fit_intercept).fit(X, y).predict(X))


def test_the_degrees_of_freedom_of_the_elastic_net():
    X, y = regression()
    path = tuning(lasso.elastic_net, X, y, l2=9.0).path
    blocks = (standardised(X)[:, w != 0] for w in path.coef)
    close(path.df, [1 + np.trace(Z @ np.linalg.solve(Z.T @ Z + 9 * np.eye(Z.shape[1]), Z.T)) for Z in blocks])


def test_a_support_between_grid_points_is_reached():
    path = tuning(lasso.lasso, *regression(), grid=np.array([1e6, 0])).path
    first, second, third = np.eye(6, dtype=bool)[path.events[:3] - 1]
    assert path.reaches(first) and path.reaches(first | second) and not path.reaches(first | third)
