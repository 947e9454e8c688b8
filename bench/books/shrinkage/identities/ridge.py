"""3.2 Ridge regression."""

from functools import partial
from itertools import chain

import numpy as np
from numpy.random import Generator

from shrinklab.bench.books.shrinkage.routes.fitted import fit, slopes, slopes_along
from shrinklab.bench.books.shrinkage.routes.formulas import (
    least_squares,
    log_normal,
    objective,
    residuals,
    ridge_dual,
    ridge_primal,
)
from shrinklab.bench.books.shrinkage.routes.numerics import minimise, null_vector
from shrinklab.bench.books.shrinkage.routes.regression_data import (
    LAM,
    REG,
    WIDE,
    ar,
    reg,
    wide_reg,
    with_ones,
    with_solution,
)
from shrinklab.bench.claims.outcome import DIRECT, ITERATIVE, MISS
from shrinklab.bench.claims.recorder import Recorder, excess, rise
from shrinklab.estimators.core.arrays import Array


def ridge_closed_form(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "λ = 10.")
    for X, y in log.each(reg(rng)):
        w = ridge_primal(X, y, LAM)
        found = minimise(partial(objective, X, y, lam=LAM, q=2), X.shape[1])
        log.rule.same("The formula against a general-purpose minimiser", w, found, ITERATIVE)
        log.rule.same("The formula against the fitted slopes", w, slopes(X, y, LAM, 2))
        log.rule.same("The gradient's two terms at the formula, Xᵀr against λw", residuals(X, y, w) @ X, LAM * w)
        wrong = ridge_primal(X, y, len(y) * LAM)
        log.control.same("The formula with nλ against the minimiser", wrong, found, ITERATIVE)


def ridge_always_unique(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "Its first column is duplicated.", f"{WIDE} Here p = 100.", "λ = 10.")
    duplicated = ((np.column_stack([X, X[:, 0]]), y) for X, y in reg(rng))
    for X, y in log.each(chain(duplicated, wide_reg(rng))):
        eigenvalues = np.linalg.eigvalsh(X.T @ X + LAM * np.eye(X.shape[1]))
        log.rule.gap("Shortfall of the least eigenvalue of XᵀX + λI below λ", excess(LAM, eigenvalues.min()))
        primal = ridge_primal(X, y, LAM)
        log.rule.same("The primal formula against the dual", primal, ridge_dual(X, y, LAM))
        log.rule.same("The primal formula against the fitted slopes", primal, slopes(X, y, LAM, 2))

        v = null_vector(X)
        for lam, gaps in ((LAM, log.rule), (0.0, log.control)):
            w = slopes(X, y, lam, 2)
            cost = objective(X, y, w + v, lam, 2) - objective(X, y, w, lam, 2)
            gaps.true(f"At λ = {lam:g}, adding a null vector of X raises the objective", cost > DIRECT * (y @ y))


def ridge_svd_shrinkage(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "λ = 10.")
    for X, y in log.each(reg(rng)):
        U, d, _ = np.linalg.svd(X, full_matrices=False)
        along, factors = y @ U, d**2 / (d**2 + LAM)
        ridge, unpenalised, lasso = (fit(X, y, lam, q).predict(X) @ U for lam, q in ((LAM, 2), (0, 2), (LAM, 1)))
        log.rule.same("Components of the fit against d²/(d² + λ) times those of y", ridge, factors * along)
        log.rule.gap("Largest rise in the measured factor as d falls", rise(ridge / along))
        log.rule.same("Components of the fit at λ = 0 against those of y", unpenalised, along)
        log.control.same("Components of the fit against d/(d + λ) times those of y", ridge, d / (d + LAM) * along)
        log.control.same("Components of the lasso's fit against ridge's formula", lasso, factors * along)
        log.facts.add("Measured factor in the strongest direction", ridge[0] / along[0])
        log.facts.add("Measured factor in the weakest direction", ridge[-1] / along[-1])


def ridge_no_zeros(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "50 penalties from 0.01 to 10,000, evenly spaced in the logarithm.")
    lams = np.geomspace(1e-2, 1e4, 50)
    for X, y in log.each(reg(rng)):
        path = slopes_along(X, y, lams, 2)
        log.rule.true("No ridge coefficient is zero at any λ from 0.01 to 10,000", path.all())
        log.rule.true("The norm falls at every step", np.all(np.diff(np.linalg.norm(path, axis=1)) < 0))
        log.control.true("No lasso coefficient is zero at any λ from 0.01 to 10,000", slopes_along(X, y, lams, 1).all())
        grown = np.abs(slopes(X, y, LAM, 2)) > np.abs(least_squares(X, y))
        log.counter.add("Share of samples where ridge at λ = 10 makes some coefficient larger than OLS", grown.any())
        log.premises.true("Least squares has one solution to be compared with", np.linalg.matrix_rank(X) == X.shape[1])
        log.premises.true("The columns are on one scale", np.allclose(X.std(axis=0), 1))
        log.facts.add("Coefficients, of 8, that ridge at λ = 10 makes larger than OLS", grown.sum())

    z = np.array([1.0, 0.0])
    w = slopes(*with_solution(rng, ar(2, 0.9), z), 0.4, 2)
    log.control.gap("Growth of a single coefficient over OLS, for two columns correlated 0.9", excess(np.abs(w), z))
    log.counter.add(
        "Ridge's second slope at λ = 0.4, where OLS gives (1, 0) and the columns correlate 0.9", w[1], above=MISS
    )
    log.facts.add("Ridge's first slope in the two-column example", w[0])


def _minus_log_posterior(X: Array, y: Array, sigma: float, tau: float, theta: Array) -> Array:
    """θ is the intercept, whose prior is flat, and then the slopes."""
    return -log_normal(y - theta @ with_ones(X).T, sigma) - log_normal(theta[..., 1:], tau)


def ridge_map(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "σ = 2 and τ = 0.5, so λ = 16.")
    sigma, tau = 2.0, 0.5
    for X, y in log.each(reg(rng, sigma=sigma)):
        mode = minimise(partial(_minus_log_posterior, X, y, sigma, tau), X.shape[1] + 1)[1:]
        right, wrong = slopes(X, y, sigma**2 / tau**2, 2), slopes(X, y, 1 / tau**2, 2)
        log.rule.same("The numerical posterior mode against ridge at λ = σ²/τ²", mode, right, ITERATIVE)
        log.control.same("The numerical posterior mode against ridge at λ = 1/τ²", mode, wrong, ITERATIVE)
