"""SCAD and MCP: closed forms on orthogonal columns, and local minima everywhere else."""

import numpy as np
import pytest
from estimators.support import CONCAVE, HARD, close, each, fitted, hard_design, regression, standardised, tuning

from shrinklab import estimators as sl
from shrinklab.estimators.methods import concave


def slopes(name, u, t, gamma):
    """P′, as the papers write it."""
    if name == "mcp":
        return np.maximum(t - u / gamma, 0)
    return np.where(u <= t, t, np.maximum(gamma * t - u, 0) / (gamma - 1))


def test_orthogonal_columns_give_the_thresholding_rules():
    rng, n, t = np.random.default_rng(0), 60, 0.5
    white = rng.standard_normal((n, 25))
    X, z = np.linalg.qr(white - white.mean(axis=0))[0] * np.sqrt(n), np.linspace(-2.4, 2.4, 25)
    soft = np.sign(z) * np.maximum(np.abs(z) - t, 0)
    middle = (2.7 * z - np.sign(z) * 3.7 * t) / 1.7
    close(sl.MCP(lam=2 * n * t).fit(X, X @ z).coef_, np.where(np.abs(z) <= 3 * t, soft * 1.5, z))
    scad = np.select([np.abs(z) <= 2 * t, np.abs(z) <= 3.7 * t], [soft, middle], z)
    close(sl.SCAD(lam=2 * n * t).fit(X, X @ z).coef_, scad)


@pytest.mark.parametrize("kind", HARD)
@pytest.mark.parametrize("name, gamma", [("mcp", 1.1), ("mcp", 3), ("scad", 2.1), ("scad", 3.7)])
def test_every_point_of_a_path_is_a_local_minimum(kind, name, gamma):
    for seed in range(12):
        X, y = hard_design(kind, seed, p=10 if seed % 3 else 25)
        standardize, n = seed % 2 == 0, len(y)
        Z = standardised(X) if standardize else X - X.mean(axis=0)
        path = tuning(getattr(concave, name), X, y, standardize=standardize, gamma=gamma, n_lams=30).path
        assert path.sizes[0] == 0
        for lam, w in zip(path.grid, path.coef, strict=True):
            t, on = lam / (2 * n), w != 0
            pull, slack = (y - Z @ w) @ Z / n, 1e-8 * np.abs(y @ Z).max() / n
            assert np.abs(pull - np.sign(w) * slopes(name, np.abs(w), t, gamma))[on].max(initial=0) <= slack
            assert np.abs(pull[~on]).max(initial=0) <= t + slack
            bends = (slopes(name, np.abs(w) * (1 + 1e-7), t, gamma) - slopes(name, np.abs(w), t, gamma))[on]
            hessian = Z[:, on].T @ Z[:, on] / n + np.diag(bends / (1e-7 * np.abs(w[on])))
            assert "ties" in kind or np.linalg.eigvalsh(hessian).min(initial=0) > -1e-4


@each(CONCAVE)
def test_a_large_gamma_gives_the_lasso_and_no_penalty_least_squares(model):
    X, y = regression()
    close(fitted(model, X, y, lam=20, gamma=1e10).coef_, sl.Lasso(lam=20).fit(X, y).coef_, 1e-8)
    close(fitted(model, X, y, lam=0).coef_, sl.OLS().fit(X, y).coef_)


@each(CONCAVE)
def test_a_given_penalty_is_reached_by_warm_starts(model):
    for seed in range(5):
        X, y = regression(seed, n=40, p=80, rho=0.8)
        tuned = fitted(model, X, y)
        close(fitted(model, X, y, lam=tuned.lam_).coef_, tuned.coef_)


def test_a_working_set_that_outgrows_its_room_starts_again():
    X, y = regression(n=30, p=700)
    model = sl.ElasticNet(lam=0.1, l1_ratio=1e-4).fit(X, y)
    Z, w = standardised(X), model.coef_ * X.std(axis=0)
    pull = 2 * (y - Z @ w) @ Z - 0.1 * (1 - 1e-4) / (1e-4 * y.std()) * w
    assert np.count_nonzero(w) > 500
    close(pull[w != 0], 0.1 * np.sign(w[w != 0]), 1e-7)
