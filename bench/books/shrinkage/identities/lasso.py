"""3.3 The lasso."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.linear_model import Lasso, LassoCV, RidgeCV
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import StandardScaler

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes.fitted import NAMES, fit, slopes, slopes_along
from shrinklab.bench.books.shrinkage.routes.formulas import (
    hard_threshold,
    lambda_max,
    lasso_violation,
    least_squares,
    log_normal,
    orthonormal_solution,
    penalty,
    residuals,
    soft_threshold,
)
from shrinklab.bench.books.shrinkage.routes.numerics import derivative, descend, dimension
from shrinklab.bench.books.shrinkage.routes.regression_data import (
    BETA,
    LAM,
    ORTHONORMAL_LAM,
    ORTHONORMAL_Z,
    REG,
    WIDE,
    ar,
    features,
    linear,
    reg,
    standardise,
    wide_reg,
    with_solution,
)
from shrinklab.bench.claims.outcome import DIRECT, ITERATIVE, MISS
from shrinklab.bench.claims.recorder import Recorder, distance, excess
from shrinklab.estimators.core.arrays import Array


def _optimality_gap(X: Array, y: Array, w: Array, lam: float) -> float:
    return lasso_violation(X, residuals(X, y, w), w, lam) / lam


def lasso_solvers_agree(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "λ = 10.")
    for X, y in log.each(reg(rng)):
        lars, descent = (slopes(X, y, LAM, 1, solver=solver) for solver in ("homotopy", "descent"))
        log.rule.same("Coordinate descent against LARS", descent, lars, ITERATIVE)
        log.rule.gap("LARS: breach of the optimality conditions", _optimality_gap(X, y, lars, LAM))
        log.rule.gap("Descent: breach of the optimality conditions", _optimality_gap(X, y, descent, LAM), ITERATIVE)
        shortcut = soft_threshold(least_squares(X, y), LAM / (2 * len(y)))
        log.control.same("Soft-thresholded least squares against LARS, with correlated columns", shortcut, lars)


def orthonormal_thresholds(rng: Generator, log: Recorder) -> None:
    log.settings("n = 60, XᵀX = I, λ = 4.5 and z = (−4, −2.5, −2.2, −1, 0.5, 2, 2.4, 5).")
    z, lam, p = ORTHONORMAL_Z, ORTHONORMAL_LAM, len(ORTHONORMAL_Z)
    designs = {"correlated columns": ar(p, 0.5), "standardised columns": 60 * np.eye(p)}
    for X, y in log.each(with_solution(rng, np.eye(p), z) for _ in range(50)):
        w = {q: slopes(X, y, lam, q) for q in NAMES}
        for q, name in NAMES.items():
            log.rule.same(f"{name}: the general solver against the formula", w[q], orthonormal_solution(z, lam, q))
        log.control.same("Lasso: the solver against a soft threshold of λ", w[1], soft_threshold(z, lam))
        log.control.same("L0: the solver against a hard threshold of λ", w[0], hard_threshold(z, lam))
    for design, gram in designs.items():
        X, y = with_solution(rng, gram, z)
        for q, name in NAMES.items():
            formula = orthonormal_solution(z, lam, q)
            log.control.same(f"{name}: the solver against the formula, with {design}", slopes(X, y, lam, q), formula)


def _two_solutions(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """X with its leading active column duplicated; the lasso on it; and the lasso on X with that weight split 1:2."""
    w = slopes(X, y, LAM, 1)
    j = np.abs(w).argmax()
    doubled, split = np.column_stack([X, X[:, j]]), np.append(w, 2 * w[j] / 3)
    split[j] /= 3
    return doubled, slopes(doubled, y, LAM, 1), split


def _is_unique(X: Array, y: Array, w: Array) -> bool:
    """Every solution uses only columns with |2x_jᵀr| = λ and has the same fit, so their independence settles it."""
    tied = np.abs(2 * residuals(X, y, w) @ X) > LAM * (1 - DIRECT)
    return dimension(X[:, tied].T) == tied.sum()


def lasso_nonunique(rng: Generator, log: Recorder) -> None:
    log.settings(REG, f"{WIDE} Here p = 100.", "λ = 10. The column with the largest coefficient is duplicated.")
    for X, y in log.each(wide_reg(rng)):
        doubled, a, b = _two_solutions(X, y)
        log.rule.true("With a duplicate, the two vectors differ", distance(a, b) > MISS)
        for w in (a, b):
            log.rule.gap("Breach of the optimality conditions by either", _optimality_gap(doubled, y, w, LAM))
        log.rule.same("Fitted values of one against the other", doubled @ a, doubled @ b)
        log.rule.same("L1 norm of one against the other", penalty(a, 1), penalty(b, 1))
        log.rule.true("With a duplicate, the tied columns are dependent", not _is_unique(doubled, y, a))
        unique = _is_unique(X, y, slopes(X, y, LAM, 1))
        log.control.true("Without the duplicate, the tied columns are dependent", not unique)
        log.limit.add("Share of samples with n = 20 and p = 100 whose solution is provably unique", unique)
    for X, y in reg(rng):
        doubled, a, b = _two_solutions(X, y)
        two = distance(a, b) > MISS and all(_optimality_gap(doubled, y, w, LAM) < DIRECT for w in (a, b))
        log.facts.add("Share of samples with n = 60, p = 9 and a duplicate that have two solutions", two)


def lasso_at_most_n(rng: Generator, log: Recorder) -> None:
    log.settings(
        "n = 20, p = 100, independent normal features, every β_j = 0.3 and σ = 1. The path is exact.",
        "The counterexample has every column twice, and shares each coefficient at λmax/1000 between the copies.",
        "The elastic net has λ = λmax/100 and an L2 penalty of 5.",
    )
    n = 20
    for X, y in log.each(linear(rng, n, np.full(100, 0.3), 0.0, 50, standardised=False)):
        top = lambda_max(X, y)
        for case, intercept, bound in (("With an intercept", True, n - 1), ("Without one", False, n)):
            knots = np.unique(np.append(fit(X, y, 0, 1, fit_intercept=intercept).path_.knots, 0))
            lams = (knots[1:] + knots[:-1]) / 2
            path = slopes_along(X, y, lams, 1, fit_intercept=intercept)
            r = residuals(X, y, path) if intercept else y - path @ X.T
            log.rule.same(f"{case}: the largest support on the path against {bound}", penalty(path, 0).max(), bound)
            breach = lasso_violation(X, r, path, lams[:, None]) / top
            log.rule.gap(f"{case}: breach of the optimality conditions on the path, relative to λmax", breach)

        kept = penalty(estimators.ElasticNet(lam=top / 100, l2=5, standardize=False).fit(X, y).coef_, 0)
        log.control.gap("Excess of the elastic net's support over n", excess(kept, n))
        log.facts.add("Variables that the elastic net keeps, with n = 20", kept)

        halved = np.tile(slopes(X, y, top / 1000, 1) / 2, 2)
        breach = _optimality_gap(np.tile(X, 2), y, halved, top / 1000)
        log.premises.true("There are more features than rows", len(halved) > n)
        log.premises.true("The vector solves the lasso: it meets the optimality conditions", breach < DIRECT)
        log.counter.add(
            "Non-zeros in an exact solution with duplicated columns, with n = 20", penalty(halved, 0), above=n
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            loose = Lasso(alpha=top / 1000 / (2 * n)).fit(X, y).coef_
        log.facts.add("Non-zeros from scikit-learn's default Lasso at λmax/1000, with n = 20", penalty(loose, 0))


def _laplace_mode(X: Array, y: Array, sigma: float, b: float) -> Array:
    """Descend on the numerical gradient of −loglik; the prior's term, Σ|w_j|/b, acts as a soft threshold."""
    step = float(sigma**2 / np.linalg.norm(X, 2) ** 2)
    gradient = partial(derivative, lambda w: -log_normal(residuals(X, y, w), sigma), h=1.0)  # exact for a quadratic
    return descend(gradient, np.zeros(X.shape[1]), step, partial(soft_threshold, threshold=step / b))


def _laplace_mean(x: Array, y: Array, sigma: float, b: float) -> float:
    """The posterior mean of a single slope, by quadrature."""
    grid = np.linspace(-3, 3, 601)
    log_density = log_normal(residuals(x, y, grid[:, None]), sigma) - np.abs(grid) / b
    return float(np.average(grid, weights=np.exp(log_density - log_density.max())))


def lasso_map(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "σ = 2 and b = 0.5, so λ = 16.")
    sigma, b = 2.0, 0.5
    lam = 2 * sigma**2 / b
    for X, y in log.each(reg(rng, sigma=sigma)):
        mode = _laplace_mode(X, y, sigma, b)
        right, wrong = slopes(X, y, lam, 1), slopes(X, y, sigma**2 / b, 1)
        log.rule.same("The numerical posterior mode against the lasso at λ = 2σ²/b", mode, right, ITERATIVE)
        log.control.same("The numerical posterior mode against the lasso at λ = σ²/b", mode, wrong, ITERATIVE)

        x, noise = X[:, :1], y - X @ BETA
        mean, w = _laplace_mean(x, noise, sigma, b), slopes(x, noise, lam, 1)[0]
        log.control.same("The posterior mean against the lasso, for one null feature", mean, w, ITERATIVE)
        log.facts.add("Share of samples where the mode for one null feature is zero", w == 0)
        log.facts.add("Share of samples where the posterior mean for it is zero", mean == 0)


def _chapter_pipeline(q: int) -> Any:
    """The chapter's scikit-learn pipelines, with the lasso run to convergence."""
    last = RidgeCV(alphas=np.logspace(-3, 3, 50)) if q == 2 else LassoCV(cv=5, tol=1e-10)
    return make_pipeline(StandardScaler(), last)


def pipeline_standardises(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "Here the columns are left as drawn. There are 100 new rows, and units from 0.01 to 100.")
    for X, y in log.each(reg(rng, count=10, standardised=False)):
        new, units = features(rng, 100, 8, 0.5), 10 ** rng.uniform(-2, 2, 8)
        for q, estimator, tolerance in ((2, estimators.Ridge, DIRECT), (1, estimators.Lasso, ITERATIVE)):
            name, pipeline = NAMES[q], _chapter_pipeline(q).fit(X, y)
            predicted, lam = pipeline.predict(new), pipeline[-1].alpha_ * (1 if q == 2 else 2 * len(y))
            scaled = fit(standardise(X), y, lam, q)
            routes = {
                "scaling by the training moments by hand": scaled.predict(standardise(new, like=X)),
                "a fit that standardises for itself": estimator(lam=lam).fit(X, y).predict(new),
                "the pipeline in other units": _chapter_pipeline(q).fit(X * units, y).predict(new * units),
            }
            for route, values in routes.items():
                log.rule.same(f"{name}: the pipeline against {route}", predicted, values, tolerance)
            for route, rows in {"raw new rows": new, "new rows scaled by their own moments": standardise(new)}.items():
                log.control.same(f"{name}: the pipeline against {route}", predicted, scaled.predict(rows), tolerance)
            if q == 1:
                zeroed = scaled.coef_ == 0
                moved = pipeline.predict(new + 100 * zeroed)
                log.rule.same("Lasso: the pipeline against itself with the zeroed features changed", predicted, moved)
                log.facts.add("Features, of 8, that the lasso pipeline zeroes", zeroed.sum())
