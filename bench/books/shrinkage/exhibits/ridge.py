"""Figures for 3.2, ridge regression."""

from functools import partial

import numpy as np
import scipy
from numpy.random import Generator

from shrinklab.bench.books.shrinkage.routes.fitted import slopes, slopes_along
from shrinklab.bench.books.shrinkage.routes.formulas import log_normal, objective, residuals, ridge_primal
from shrinklab.bench.books.shrinkage.routes.regression_data import ar, standardise
from shrinklab.reports.model.colours import shade
from shrinklab.reports.model.document import INK, Annotation, Axis, Bars, Dash, Figure, Panel, Series

from .common import (
    COLOURS,
    OLS,
    PALE,
    bayes_lines,
    contours,
    density,
    floats,
    line,
    line_through,
    planted,
    points,
    points_at,
    zero_line,
)

_RIDGE = COLOURS[2]


def ridge_closed_form(rng: Generator) -> Figure:
    n, rho, lam = 40, 0.7, 20.0
    X, y = planted(rng, n, ar(2, rho), [2.4, 0.2])
    cost = partial(objective, X, y, lam=lam, q=2)
    formula, fitted, ols = ridge_primal(X, y, lam), slopes(X, y, lam, 2), slopes(X, y, 0, 2)
    search = [np.array([-0.3, 1.6])]
    scipy.optimize.minimize(cost, search[0], method="CG", callback=lambda w: search.append(w.copy()))
    levels = cost(formula) + 7 * np.arange(1, 6) ** 2
    rings = contours(cost, np.linspace(-0.6, 3.1, 45), np.linspace(-0.6, 1.9, 35), levels)
    series = (
        line_through(rings, "Equal RSS + λ‖w‖²", PALE, width=0.9),
        line_through(search, "A numerical search", INK, "dashed", marker="o", width=1.1),
        points_at(ols, "Least squares", OLS, "s"),
        points_at(formula, "(XᵀX + λI)⁻¹Xᵀy", _RIDGE, size=12.0, hollow=True),
        points_at(fitted, "Ridge's fit", _RIDGE, "*", size=9.0),
        Annotation(float(search[0][0]), float(search[0][1]), "start", side="above", boxed=True),
    )
    panel = Panel(series, Axis("w₁", limits=(-0.6, 3.1)), Axis("w₂", limits=(-0.6, 1.9)), equal_aspect=True)
    caption = (
        f"One constructed sample with n = {n}, two features correlated {rho:g} and λ = {lam:g}. The formula gives "
        f"({formula[0]:.3f}, {formula[1]:.3f}), and the search ends at ({search[-1][0]:.3f}, {search[-1][1]:.3f})."
    )
    return Figure("ridge-closed-form", "The formula finds the bottom of the bowl", (panel,), caption)


def ridge_always_unique(rng: Generator) -> Figure:
    n, rows, p, lam = 30, 6, 10, 4.0
    x, y = planted(rng, n, 1.0, [2.0], sigma=0.6)
    X, shares = np.tile(x, 2), np.linspace(-0.25, 1.25, 61)
    valley: list[Series] = []
    marks: list[Series] = []
    dashes: dict[float, Dash] = {0.0: "dashed", lam / 4: "dashdot", lam: "solid"}
    for value, dash in dashes.items():
        w = slopes(X, y, value, 2)
        costs = objective(X, y, w.sum() * np.column_stack([shares, 1 - shares]), value, 2)
        valley.append(line(100 * shares, costs, f"λ = {value:g}", _RIDGE if value else OLS, dash, width=1.8))
        if value:
            marks.append(points(100 * w[0] / w.sum(), objective(X, y, w, value, 2), "Ridge's fit", INK, "*", size=9.0))
        else:
            marks.append(Annotation(50, float(costs[0]), "every split fits equally well", side="below"))

    wide = standardise(rng.normal(size=(rows, p)))
    eigenvalues, ranks = np.linalg.eigvalsh(wide.T @ wide)[::-1], floats(range(1, p + 1))
    lift = np.linalg.eigvalsh(wide.T @ wide + lam * np.eye(p))[::-1] - eigenvalues
    bars = (
        Bars(ranks, floats(eigenvalues), label="Eigenvalue of XᵀX", colour=PALE),
        Bars(ranks, floats(lift), floats(eigenvalues), label="Added by λI", colour=_RIDGE),
    )
    split = Axis("Share of the weight on the first copy, %", ticks=(0, 25, 50, 75, 100))
    panels = (
        Panel((*valley, *marks), split, Axis("RSS + λ‖w‖²", limits=(5, None)), "A duplicated column"),
        Panel(bars, Axis("Direction, strongest first", ticks=ranks), Axis("Eigenvalue"), "More columns than rows"),
    )
    caption = (
        f"The first sample has {n} rows and two copies of one feature. The second has {rows} rows and {p} features, so "
        f"{np.sum(eigenvalues < 1e-9)} eigenvalues are zero until λ = {lam:g} lifts them."
    )
    return Figure("ridge-always-unique", "The penalty bends every flat direction", panels, caption)


def ridge_no_zeros(rng: Generator) -> Figure:
    n, rho = 60, 0.9
    X, y = planted(rng, n, ar(2, rho), [2.0, 0.2])
    lams = np.geomspace(0.1, 1e4, 80)
    path, ols = slopes_along(X, y, lams, 2), slopes(X, y, 0, 2)
    peak = path[:, 1].argmax()
    series = (
        zero_line(),
        line(lams, np.linalg.norm(path, axis=1), "Norm ‖w‖", INK, "dotted"),
        line(lams, path[:, 0], "w₁", _RIDGE, width=2.0),
        line(lams, path[:, 1], "w₂", shade(_RIDGE, 0.3), "dashed", width=2.0),
        points(lams[peak], path[peak, 1], colour=_RIDGE),
        Annotation(float(lams[peak]), float(path[peak, 1]) + 0.08, "w₂ has grown", side="left"),
    )
    panel = Panel(series, Axis("Penalty λ (log scale)", log=True), Axis("Ridge coefficient"))
    caption = (
        f"One constructed sample with n = {n} and two features correlated {rho:g}. The second coefficient climbs from "
        f"{ols[1]:.2f} under least squares to {path[peak, 1]:.2f}, and at λ = {lams[-1]:,.0f} it is still "
        f"{path[-1, 1]:.3f}."
    )
    return Figure("ridge-no-zeros", "The norm falls while one coefficient grows", (panel,), caption)


def ridge_map(rng: Generator) -> Figure:
    n, sigma = 20, 2.0
    X, y = planted(rng, n, 1.0, [1.6], sigma)
    grid = np.linspace(-2, 3.2, 209)
    log_likelihood = log_normal(residuals(X, y, grid[:, None]), sigma)
    panels = []
    for name, tau in {"A wide prior": 1.0, "A narrow prior": 0.35}.items():
        lam, log_prior = sigma**2 / tau**2, log_normal(grid[:, None], tau)
        w, posterior = slopes(X, y, lam, 2), density(grid, log_prior + log_likelihood)
        series: tuple[Series, ...] = (
            *bayes_lines(grid, np.exp(log_prior), density(grid, log_likelihood), posterior, _RIDGE),
            points(w, np.interp(w, grid, posterior), "Ridge at λ = σ²/τ²", INK, "*", size=9.0),
            Annotation(float(w[0]), float(posterior.max()) + 0.03, f"{w[0]:.2f}", side="above"),
        )
        title = f"{name}: τ = {tau:g}, λ = {lam:.0f}"
        panels.append(Panel(series, Axis("Slope w"), Axis("Density", limits=(0, 1.7)), title))
    caption = (
        f"One constructed sample with n = {n}, one feature and σ = {sigma:g}, whose least-squares slope is "
        f"{slopes(X, y, 0, 2)[0]:.2f}. The prior is normal with SD τ, and the likelihood is scaled to area 1."
    )
    return Figure("ridge-map", "Ridge sits at the peak of the posterior", tuple(panels), caption)
