"""3.1 The shrinkage penalty: RSS + λ·Σ|w_j|^q for q = 2, 1 and 0."""

from functools import partial
from itertools import chain

import numpy as np
from numpy.random import Generator

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes.brute_force import best_of_each_size, l0_solution, unreachable_sizes
from shrinklab.bench.books.shrinkage.routes.fitted import NAMES, fit, search_path, slopes, slopes_along
from shrinklab.bench.books.shrinkage.routes.formulas import (
    lambda_max,
    least_squares,
    objective,
    penalty,
    residuals,
    rss,
)
from shrinklab.bench.books.shrinkage.routes.numerics import quadratic_hessian
from shrinklab.bench.books.shrinkage.routes.properties import (
    midpoint_excess,
    pair_at_zero,
    refit_gap,
    rescaling_gap,
    shrinks_and_selects,
)
from shrinklab.bench.books.shrinkage.routes.regression_data import (
    ALTERNATING,
    LAM,
    REG,
    SEARCH_DESIGNS,
    WIDE,
    alternating,
    centre,
    reg,
    rescale_first,
    wide_reg,
    with_ones,
)
from shrinklab.bench.books.shrinkage.routes.solvers import lasso_from, within_budgets
from shrinklab.bench.claims.outcome import DIRECT, ITERATIVE, MISS
from shrinklab.bench.claims.recorder import Recorder, distance, excess, rise


def intercept_unpenalised(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "λ = 10, and y is shifted by 100.")
    for X, y in log.each(reg(rng)):
        for q, name in NAMES.items():
            before, after = fit(X, y, LAM, q), fit(X, y + 100, LAM, q)
            log.rule.same(f"{name}: change in predictions against 100", after.predict(X) - before.predict(X), 100)
            log.rule.same(f"{name}: slopes after the shift against before", after.coef_, before.coef_)
        Z = with_ones(X)
        before, after = (fit(Z, y + shift, LAM, 2, fit_intercept=False).predict(Z) for shift in (0, 100))
        log.control.same("Ridge with a penalised intercept: change in predictions against 100", after - before, 100)
        log.facts.add("Part of the shift of 100 that a penalised intercept loses", 100 - np.mean(after - before))


def penalty_constraint_equivalence(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "λ = 10, and budgets of 0.1 to 0.9 times that of least squares.", ALTERNATING)
    for X, y in log.each(reg(rng)):
        for q in (2, 1):
            name, w = NAMES[q], slopes(X, y, LAM, q)
            grid = np.array([0.9, 0.7, 0.5, 0.3, 0.1]) * penalty(least_squares(X, y), q)
            solutions = within_budgets(X, y, np.append(penalty(w, q), grid), q)
            log.rule.same(f"{name}: fit at λ against the constrained fit on its budget", w, solutions[0], ITERATIVE)

            capped = solutions[1:]
            multipliers = 2 * np.sum(residuals(X, y, capped) @ X * capped, axis=1) / (q * grid)
            matched = slopes_along(X, y, multipliers, q)
            log.rule.same(f"{name}: constrained fits against fits at their multipliers", capped, matched, ITERATIVE)
            log.rule.same(f"{name}: budgets against the penalties attained", grid, penalty(matched, q), ITERATIVE)
        w, best = slopes(X, y, LAM, 0), best_of_each_size(X, y)
        log.rule.same("L0: fit at λ against the best subset of its size", w, best[np.count_nonzero(w)])
        log.control.true("L0: every size is chosen by some λ", unreachable_sizes(rss(X, y, best)) == 0)

    for design, rho in SEARCH_DESIGNS.items():
        figures = log.facts if rho is None else log.counter
        for X, y in alternating(rng, rho, 200):
            least = rss(X, y, search_path(estimators.BestSubset, X, y))
            is_exact = distance(least, rss(X, y, best_of_each_size(X, y))) < DIRECT
            log.premises.true(
                "The penalty is L0, which the chapter includes, and each budget is solved exactly", is_exact
            )
            missed = unreachable_sizes(least)
            figures.add(f"Share of samples with a subset size that no λ selects, {design}", missed > 0)
            log.facts.add(f"Unreachable sizes among the 9 interior ones, {design}", missed)

    X, y = np.array([[1, 1], [0.1, -0.1]]), np.array([0.0, 1.0])
    best = search_path(estimators.BestSubset, X, y, fit_intercept=False)
    missed = unreachable_sizes(np.sum((y - best @ X.T) ** 2, axis=1))
    log.counter.add("Unreachable sizes for x₁ = (1, 0.1), x₂ = (1, −0.1), y = (0, 1) and no intercept", missed)


def budget_decreases(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "50 penalties from 0.01 to 10,000, evenly spaced in the logarithm.")
    lams = np.geomspace(1e-2, 1e4, 50)
    for X, y in log.each(reg(rng)):
        for q, name in NAMES.items():
            path = slopes_along(X, y, lams, q)
            budgets = penalty(path, q)
            log.rule.gap(f"{name}: largest rise in the budget from one λ to the next", rise(budgets))
            log.rule.gap(f"{name}: largest fall in the RSS from one λ to the next", rise(-rss(X, y, path)))
            log.rule.true(f"{name}: the budget ends below where it began", budgets[-1] < budgets[0])
            if q < 2:
                log.control.true(f"{name}: the budget falls at every step", np.all(np.diff(budgets) < 0))
            log.facts.add(f"{name}: distinct budgets among the 50 penalties", len(np.unique(budgets)))


def large_weights_amplify(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "Ridge has λ = 10, and each input is moved by s = 0.5.")
    s, p = 0.5, 8
    moves = s * np.vstack([np.eye(p), -np.eye(p)])
    for X, y in log.each(reg(rng)):
        changes = {}
        for name, model in {"OLS": estimators.OLS().fit(X, y), "Ridge": fit(X, y, LAM, 2)}.items():
            w, base = model.coef_, model.predict(X[:1])
            formula = s**2 * (w @ w) / p
            changes[name] = np.mean((model.predict(X[0] + moves) - base) ** 2)
            log.rule.same(f"{name}: mean squared change in prediction against s²‖w‖²/p", changes[name], formula)
            sideways = moves - np.outer(moves @ w, w) / (w @ w)
            change = np.mean((model.predict(X[0] + sideways) - base) ** 2)
            log.control.same(f"{name}: the change for moves orthogonal to w against s²‖w‖²/p", change, formula)
        log.rule.true("Ridge's predictions move less than those of OLS", changes["Ridge"] < changes["OLS"])
        log.facts.add("Ridge's mean squared change over that of OLS", changes["Ridge"] / changes["OLS"])


def lambda_endpoints(rng: Generator, log: Recorder) -> None:
    log.settings(
        REG,
        "The far end is λ = 1e12 for ridge, λmax for the lasso, and just over the total sum of squares for L0.",
        f"{WIDE} Here p = 100.",
    )
    for X, y in log.each(reg(rng)):
        ols = least_squares(X, y)
        overwhelming = {2: 1e12, 1: lambda_max(X, y), 0: 1.001 * np.sum(centre(y) ** 2)}
        for q, name in NAMES.items():
            log.rule.same(f"{name}: slopes at λ = 0 against least squares", slopes(X, y, 0, q), ols)
            empty = fit(X, y, overwhelming[q], q)
            left = np.abs(empty.coef_).max() / np.abs(ols).max()
            log.rule.gap(f"{name}: slopes at the far end, relative to least squares", left)
            offset = abs(empty.intercept_ - y.mean()) / y.std()
            log.rule.gap(f"{name}: intercept at the far end against the mean of y, in SDs of y", offset)
        log.control.true("The lasso is empty at 0.99·λmax", not slopes(X, y, 0.99 * overwhelming[1], 1).any())
    for X, y in wide_reg(rng, count=10):
        gap = distance(slopes(X, y, 0, 1), least_squares(X, y))
        log.control.gap("With p > n: the lasso at λ = 0 against least squares", gap)
        log.limit.add("With p > n: relative distance of the lasso at λ = 0 from the fit of least norm", gap, above=MISS)


def shrink_select_table(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "λ = 10 and 100.")
    patterns = {2: (True, False), 1: (True, True), 0: (False, True)}
    wording = {2: "only shrinks", 1: "shrinks and selects", 0: "only selects"}
    for X, y in log.each(reg(rng)):
        for q, name in NAMES.items():
            log.rule.true(f"{name} {wording[q]}", shrinks_and_selects(X, y, q) == patterns[q])
            w = slopes(X, y, LAM, q)
            log.facts.add(f"{name}: zeros among 8 slopes at λ = 10", np.sum(w == 0))
            log.facts.add(f"{name}: relative distance from the refit at λ = 10", refit_gap(X, y, w))
        log.facts.add("Share of samples where the lasso at λ = 10 has no zero", slopes(X, y, LAM, 1).all())

        refitted = estimators.RelaxedLasso(lam=10 * LAM, gamma=0, standardize=False).fit(X, y).coef_
        log.control.true("The lasso's choice, refitted, still shrinks", refit_gap(X, y, refitted) > MISS)
        log.control.true("The lasso at λ = 0.01 selects", not slopes(X, y, 0.01, 1).all())
        log.control.true("Ridge at λ = 1e12, where every slope is tiny, selects", not slopes(X, y, 1e12, 2).all())


def convexity_table(rng: Generator, log: Recorder) -> None:
    log.settings(REG, f"{WIDE} Here p = 30.", "λ = 10.")
    for X, y in log.each(chain(reg(rng), wide_reg(rng, p=30, count=10))):
        p = X.shape[1]
        curvatures = np.linalg.eigvalsh(quadratic_hessian(partial(objective, X, y, lam=LAM, q=2), p))
        log.rule.gap("Ridge: shortfall of the Hessian's eigenvalues below 2λ", excess(2 * LAM, curvatures))

        a, b = rng.normal(size=(2, 1000, p))
        a[0], b[0] = pair_at_zero(p)
        breach = midpoint_excess(X, y, a, b, 1).max(initial=0)
        log.rule.gap("Lasso: breach of the midpoint inequality on 1000 pairs, in units of λ", breach)
        reached = objective(X, y, lasso_from(X, y, LAM, rng.normal(size=(20, p))), LAM, 1)
        least = objective(X, y, slopes(X, y, LAM, 1), LAM, 1)
        log.rule.same("Lasso: objective reached from 20 random starts against the fit's", reached, least, ITERATIVE)

        breaches = np.maximum(midpoint_excess(X, y, a, b, 0), 0)
        log.control.gap("L0: breach of the midpoint inequality between 0 and 0.001·e₁, in units of λ", breaches[0])
        log.facts.add("Share of random pairs that reveal the L0 objective as non-convex", np.mean(breaches[1:] > 0))


def scale_invariance(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "λ = 10. The first column is multiplied by 0.01, and is not standardised again.")
    for X, y in log.each(reg(rng)):
        kept = np.array_equal(slopes(rescale_first(X), y, LAM, 0) != 0, l0_solution(X, y, LAM) != 0)
        log.rule.true("L0: the support after scaling a column by 0.01 is that found by enumeration before", kept)
        for q, name in NAMES.items():
            gaps = log.control if q else log.rule
            gaps.gap(f"{name}: predictions after scaling a column by 0.01 against before", rescaling_gap(X, y, q))
