"""Figures for 3.1, the shrinkage penalty."""

import numpy as np
import scipy
from numpy.random import Generator

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes.fitted import fit, search_path, slopes, slopes_along
from shrinklab.bench.books.shrinkage.routes.formulas import lambda_max, objective, penalty, rss
from shrinklab.bench.books.shrinkage.routes.regression_data import ar, linear, reg, standardise, with_ones
from shrinklab.estimators.core.arrays import Array
from shrinklab.reports.model.document import GREY, INK, Annotation, Axis, Bars, Figure, Panel, Reference, Series

from .common import (
    COLOURS,
    NAMES,
    PALE,
    floats,
    line,
    penalty_line,
    planted,
    points,
    subscripted,
    zero_line,
)

_LAMBDA = Axis("Penalty λ (log scale)", log=True)


def intercept_unpenalised(rng: Generator) -> Figure:
    n, lam, shift = 20, 12.0, 10.0
    X, y = planted(rng, n, 1.0, [1.2], sigma=0.7)
    grid = np.array([[-2.5], [0.0], [2.5]])
    free = [fit(X, y + c, lam, 2).predict(grid) for c in (0, shift)]
    penalised = [fit(with_ones(X), y + c, lam, 2, fit_intercept=False).predict(with_ones(grid)) for c in (0, shift)]
    panels = []
    for title, (before, after) in {
        "Free intercept: the fit follows": free,
        "Penalised intercept: the fit lags": penalised,
    }.items():
        series = (
            points(X, y, "y", GREY, size=3.0),
            points(X, y + shift, f"y + {shift:g}", GREY, "^", size=3.5, hollow=True),
            line(grid[:, 0], before, "Ridge on y", COLOURS[2], width=2.0),
            line(grid[:, 0], after, f"Ridge on y + {shift:g}", COLOURS[2], "dashed", width=2.0),
            line((0, 0), (before[1], after[1]), width=1.0, marker="_"),
            Annotation(0, float(before[1] + after[1]) / 2, f"rises by {after[1] - before[1]:.1f}"),
        )
        panels.append(Panel(series, Axis("x"), Axis("Response", limits=(-4.5, shift + 4.5)), title))
    lasso, subset = (fit(X, y + shift, lam, q).intercept_ - fit(X, y, lam, q).intercept_ for q in (1, 0))
    caption = (
        f"One constructed sample of {n} rows, fitted at λ = {lam:g} before and after adding {shift:g} to y. With a "
        f"free intercept the lasso's fit rises by {lasso:.1f} and best subset's by {subset:.1f}."
    )
    return Figure("intercept-unpenalised", "What happens when y is shifted", tuple(panels), caption)


def _lasso_budgets(X: Array, y: Array) -> Panel:
    lams = lambda_max(X, y) * np.linspace(0.03, 1, 60) ** 2
    path, chosen = slopes_along(X, y, lams, 1), 26
    budgets, errors = penalty(path, 1), rss(X, y, path)
    reach = 0.28 * budgets.max() * np.array([-1, 1])
    series = (
        line(budgets, errors, "Lasso", COLOURS[1], width=2.2),
        line(budgets[chosen] + reach, errors[chosen] - lams[chosen] * reach, "Tangent of slope −λ", INK, "dotted"),
        points(budgets[chosen], errors[chosen], colour=COLOURS[1]),
        Annotation(float(budgets[chosen]), float(errors[chosen] + 14), f"λ = {lams[chosen]:.0f}"),
    )
    return Panel(series, Axis("Budget ‖w‖₁"), Axis("Least RSS", limits=(0, None)), "Lasso: every budget has its λ")


def penalty_constraint_equivalence(rng: Generator) -> Figure:
    n, rho = 60, 0.8
    correlation = scipy.linalg.block_diag(1, ar(2, rho), ar(2, rho), 1)
    X, y = planted(rng, n, correlation, [1.5, 2.8, -2.8, 1.9, -1.9, 0.5], sigma=0.6)
    least = rss(X, y, search_path(estimators.BestSubset, X, y))
    reached = np.unique(np.count_nonzero(slopes_along(X, y, np.geomspace(1, least[0], 30), 0), axis=1))
    missed = np.setdiff1d(np.arange(len(least)), reached)
    skipped = " and ".join(map(str, missed))
    series = (
        line(reached, least[reached], "Lower convex hull", COLOURS[0], "dashed", width=1.2),
        points(reached, least[reached], "Chosen by some λ", COLOURS[0], size=6.0),
        points(missed, least[missed], "Chosen by no λ", INK, "X", size=7.5),
    )
    sizes = Axis("Budget: number of features", ticks=floats(range(len(least))))
    subsets = Panel(series, sizes, Axis("Least RSS", limits=(0, None)), "L0: some budgets have none")
    caption = (
        f"One constructed sample with n = {n} and p = {X.shape[1]}, with two pairs of features (correlation {rho:g}) "
        f"that help little apart and much together. The L0 penalty skips sizes {skipped}."
    )
    panels = _lasso_budgets(X, y), subsets
    return Figure("penalty-constraint-equivalence", "Which budgets a penalty can reach", panels, caption)


def budget_decreases(rng: Generator) -> Figure:
    X, y = next(reg(rng))
    lams = np.geomspace(0.05, 2e4, 60)
    budgets, errors = [], []
    for q in NAMES:
        path = slopes_along(X, y, lams, q)
        budgets.append(penalty_line(lams, 100 * penalty(path, q) / penalty(slopes(X, y, 0, q), q), q))
        errors.append(penalty_line(lams, rss(X, y, path), q))
    panels = (
        Panel(tuple(budgets), _LAMBDA, Axis("Size, % of least squares'"), "The size never rises"),
        Panel(tuple(errors), _LAMBDA, Axis("RSS", limits=(0, None)), "The RSS never falls"),
    )
    caption = (
        f"One sample with n = {len(y)} and p = {X.shape[1]}. Size is the sum of squares of the coefficients for ridge, "
        "the sum of their absolute values for the lasso, and the number of non-zeros for best subset."
    )
    return Figure("budget-decreases", "A rising penalty trades fit for size", panels, caption)


def large_weights_amplify(rng: Generator) -> Figure:
    n, p, rho, lam, s = 20, 8, 0.95, 10.0, 0.5
    X, y = next(linear(rng, n, np.full(p, 0.5), rho, 1, sigma=3.0))
    models = estimators.OLS().fit(X, y), fit(X, y, lam, 2)
    ols, ridge = (model.predict(X[0] + s * np.eye(p)) - model.predict(X[:1]) for model in models)
    series = (
        Bars(floats(np.arange(p) - 0.2), floats(ols), label="Least squares", colour=PALE, width=0.38, hatch="////"),
        Bars(floats(np.arange(p) + 0.2), floats(ridge), label="Ridge", colour=COLOURS[2], width=0.38),
        zero_line(),
    )
    x = Axis(f"The input that is raised by {s:g}", categories=subscripted("x", p))
    caption = (
        f"One sample with n = {n}, p = {p} and AR({rho:g}) features. The mean squared change is {np.mean(ols**2):.2f} "
        f"for least squares and {np.mean(ridge**2):.2f} for ridge at λ = {lam:g}."
    )
    panel = Panel(series, x, Axis("Change in the prediction"))
    return Figure("large-weights-amplify", "How far a nudge to one input moves the prediction", (panel,), caption)


def lambda_endpoints(rng: Generator) -> Figure:
    n = 40
    X, y = planted(rng, n, 1.0, [6.0], sigma=5.0)
    y, ends = y + 20, np.array([X.min(), X.max()])
    top, total, ols = lambda_max(X, y), float(n * y.var()), float(slopes(X, y, 0, 1)[0])
    fan: list[Series] = [points(X, y, colour=PALE, size=3.0)]
    for share in np.linspace(0, 1, 4):
        fitted = fit(X, y, share * top, 1).predict(ends[:, None])
        text = {0.0: "λ = 0: least squares", 1.0: "λmax: mean of y"}.get(share, f"λ = {share * top:.0f}")
        fan.append(line(ends, fitted, colour=COLOURS[1], dash="dashed", width=2.0 if share in (0, 1) else 0.9))
        fan.append(Annotation(float(ends[1]), float(fitted[1]), text))
    lams = np.union1d(np.geomspace(0.3, 3e4, 60), [top])
    paths: tuple[Series, ...] = (
        *(penalty_line(lams, slopes_along(X, y, lams, q)[:, 0], q) for q in NAMES),
        Reference("x", top, dash="dotted"),
        Reference("x", total, dash="dotted"),
        Annotation(top, 1.1 * ols, "λmax", side="left"),
        Annotation(total, 1.1 * ols, "TSS"),
    )
    x = Axis("x", limits=(ends[0] - 0.2, ends[1] + 0.8 * np.ptp(ends)), ticks=(-2, -1, 0, 1, 2))
    panels = (
        Panel(tuple(fan), x, Axis("y"), "The lasso's line flattens"),
        Panel(paths, _LAMBDA, Axis("Slope", limits=(-0.05 * ols, 1.2 * ols)), "Three ways from one end to the other"),
    )
    caption = (
        f"One constructed sample with n = {n} and one feature, whose least-squares slope is {ols:.1f}. Here λmax is "
        f"{top:.0f} and the total sum of squares (TSS) is {total:.0f}."
    )
    return Figure("lambda-endpoints", "From least squares to the mean of y", panels, caption)


def convexity_table(rng: Generator) -> Figure:
    n, lam = 20, 15.0
    X, y = planted(rng, n, 1.0, [1.0], sigma=0.5)
    grid = np.arange(-30, 81) / 50

    def cost(w: Array, q: int) -> Array:
        return objective(X, y, w[:, None], lam, q)

    curves, minima = {}, {}
    for q in NAMES:
        w, values = slopes(X, y, lam, q), cost(grid, q)
        curves[q] = penalty_line(grid, values if q else np.where(grid == 0, np.nan, values), q)
        minima[q] = points(w, cost(w, q), "Global minimum", INK, "*", size=9.0)
    zero = np.zeros(1)
    trap = (
        points(zero, cost(zero + 1e-9, 0), colour=COLOURS[0], hollow=True),
        points(zero, cost(zero, 0), "Local minimum", COLOURS[0], size=6.0),
        Annotation(0.0, float(cost(zero, 0)[0]) - 1, "no charge at w = 0", side="below"),
    )
    x, value = Axis("Coefficient w"), Axis("RSS + penalty", limits=(0, 65))
    panels = (
        Panel((curves[2], curves[1], minima[2], minima[1]), x, value, "Convex: one valley each"),
        Panel((curves[0], minima[0], *trap), x, value, "Not convex: a valley and a pit"),
    )
    caption = (
        f"One constructed sample with n = {n}, one feature and λ = {lam:g}. The L0 objective drops by λ at exactly "
        "zero, so every small step from there goes uphill, although a lower point exists."
    )
    return Figure("convexity-table", "The three objectives along one coefficient", panels, caption)


def scale_invariance(rng: Generator) -> Figure:
    n, lam = 40, 25.0
    X, y = planted(rng, n, np.eye(2), [2.0, 1.0])
    factors = np.geomspace(0.02, 50, 25)
    raw, standardised = [], []
    for q in NAMES:
        effects = [c * slopes(X * [c, 1], y, lam, q)[0] for c in factors]
        raw.append(penalty_line(factors, effects, q))
        effects = [slopes(standardise(X * [c, 1]), y, lam, q)[0] for c in factors[::6]]
        standardised.append(penalty_line(factors[::6], effects, q))
    x, effect = Axis("x₁ is multiplied by (log scale)", log=True), Axis("Fitted effect of x₁", limits=(-0.1, 2.2))
    panels = (
        Panel(tuple(raw), x, effect, "Columns as given"),
        Panel(tuple(standardised), x, effect, "Standardised again"),
    )
    caption = (
        f"One constructed sample with n = {n}, two features and λ = {lam:g}, refitted with x₁ in other units. The "
        "effect is the change in the prediction for one original unit of x₁."
    )
    return Figure("scale-invariance", "The same feature in different units", panels, caption)
