"""Figures for 3.3, the lasso."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes.fitted import fit, slopes, slopes_along
from shrinklab.bench.books.shrinkage.routes.formulas import lambda_max, log_normal, penalty, residuals, rss
from shrinklab.bench.books.shrinkage.routes.regression_data import ar, linear, standardise
from shrinklab.bench.books.shrinkage.routes.solvers import lasso_from
from shrinklab.estimators.core.arrays import Array
from shrinklab.reports.model.colours import method_colour
from shrinklab.reports.model.document import (
    GREY,
    INK,
    Annotation,
    Axis,
    Bars,
    Figure,
    Panel,
    Polygon,
    Reference,
    Series,
)

from .common import (
    COLOURS,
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
    subscripted,
    zero_line,
)

_LASSO = COLOURS[1]


def lasso_solvers_agree(rng: Generator) -> Figure:
    n, p = 60, 5
    X, y = planted(rng, n, ar(p, 0.3), [3.0, -0.6, -2.0, 0.3, 1.4])
    top = lambda_max(X, y)
    lams, lam = np.linspace(0, top, 101), round(0.3 * top, -1)
    lars = slopes_along(X, y, lams, 1, solver="homotopy")
    stops = lams[5::10]
    descent = np.array([slopes(X, y, value, 1, solver="descent") for value in stops])
    paths: list[Series] = [Reference("x", lam, f"λ = {lam:g}", dash="dotted")]
    for j, name in enumerate(subscripted("w", p)):
        paths.append(line(lams, lars[:, j], "LARS", _LASSO))
        paths.append(points(stops, descent[:, j], "Coordinate descent", INK, size=4.0, hollow=True))
        paths.append(Annotation(0, float(lars[0, j]), name, side="left"))

    w = slopes(X, y, lam, 1)
    pulls, active, inactive = 2 * residuals(X, y, w) @ X, np.flatnonzero(w), np.flatnonzero(w == 0)
    bars: tuple[Series, ...] = (
        Bars(floats(active), floats(pulls[active]), label="Non-zero coefficient", colour=_LASSO),
        Bars(floats(inactive), floats(pulls[inactive]), label="Zero coefficient", colour=PALE, hatch="////"),
        zero_line(),
        *(Reference("y", side * lam, dash="dotted") for side in (-1, 1)),
        Annotation(1, lam, "+λ", side="above"),
        Annotation(1, -lam, "−λ", side="below"),
    )
    pull = Axis("2xᵀr", limits=(-1.35 * lam, 1.35 * lam))
    panels = (
        Panel(tuple(paths), Axis("Penalty λ", limits=(-0.11 * top, None)), Axis("Coefficient"), "One path"),
        Panel(bars, Axis("Feature", categories=subscripted("x", p)), pull, "Kept features touch ±λ"),
    )
    caption = (
        f"One constructed sample with n = {n} and {p} correlated features. The bars are twice each feature's inner "
        f"product with the residual r at λ = {lam:g}, where the lasso keeps {len(active)}."
    )
    return Figure("lasso-solvers-agree", "Two solvers trace the same solutions", panels, caption)


def _solutions(X: Array, y: Array, lam: float, starts: Array, title: str) -> Panel:
    w, ends = slopes(X, y, lam, 1), lasso_from(X, y, lam, starts)
    budget, grid = float(penalty(w, 1)), np.linspace(-0.6, 2.6, 41)
    trails = np.stack([starts, ends, np.full_like(ends, np.nan)], axis=1).reshape(-1, 2)
    series = (
        Polygon((budget, 0, -budget, 0), (0, budget, 0, -budget), "L1 budget", _LASSO, 0.15),
        line_through(
            contours(partial(rss, X, y), grid, grid, [float(rss(X, y, w))]), "Equal RSS", INK, "dashed", width=1.0
        ),
        line_through(trails, colour=PALE, width=0.7),
        points_at(starts, "Start of a search", GREY, "x", size=4.0),
        points_at(ends, "Its solution", _LASSO, size=6.0),
    )
    return Panel(series, Axis("w₁", limits=(-0.6, 2.6)), Axis("w₂", limits=(-0.6, 2.2)), title, equal_aspect=True)


def lasso_nonunique(rng: Generator) -> Figure:
    n, lam, rho, count = 40, 30.0, 0.5, 7
    x, y = planted(rng, n, 1.0, [2.0])
    along = np.linspace(-0.3, 1.05, count)
    starts = np.column_stack([along, along[::-1]]) + rng.uniform(-0.08, 0.08, (count, 2))
    panels = (
        _solutions(np.tile(x, 2), y, lam, starts, "Two copies: a whole edge of solutions"),
        _solutions(*planted(rng, n, ar(2, rho), [1.2, 0.9]), lam, starts, "Two distinct features: one solution"),
    )
    caption = (
        f"Two constructed samples with n = {n} and λ = {lam:g}, each solved from {count} starts. Copies stretch the "
        f"contour of the RSS into two lines, one along the budget's edge; features correlated {rho:g} give an ellipse "
        "that touches it once."
    )
    return Figure("lasso-nonunique", "Where the lasso's solutions lie", panels, caption)


def lasso_at_most_n(rng: Generator) -> Figure:
    n, p, l2 = 20, 100, 5.0
    X, y = next(linear(rng, n, np.full(p, 0.3), 0.0, 1, standardised=False))
    top = lambda_max(X, y)
    knots = np.unique(np.append(fit(X, y, 0, 1).path_.knots, 0))
    lams = np.geomspace(min(top / 1000, knots[1] / 2), top, 90)
    lasso = penalty(slopes_along(X, y, lams, 1), 0)
    net: Any = estimators.ElasticNet(lam=lams[::3], l2=l2, standardize=False, criterion="aic", sigma=1.0).fit(X, y)
    series = (
        Reference("y", n, f"n = {n} rows", INK, "dotted"),
        line(lams[::3], penalty(net.path_.coef[::-1], 0), "Elastic net", method_colour("elastic_net"), "dashed"),
        line(lams, lasso, "Lasso", _LASSO, width=2.2),
    )
    x = Axis("Penalty λ, falling (log scale)", log=True, reverse=True)
    panel = Panel(series, x, Axis("Features kept", limits=(0, 2 * n), ticks=floats(range(0, 2 * n + 1, 10))))
    caption = (
        f"One sample with n = {n} and p = {p}, where every feature has a real effect. With an intercept the lasso "
        f"stops at {lasso.max()} features, while the elastic net goes on to {penalty(net.path_.coef, 0).max()}."
    )
    return Figure("lasso-at-most-n", "The lasso runs into a ceiling", (panel,), caption)


def lasso_map(rng: Generator) -> Figure:
    n, sigma, b = 20, 2.0, 0.4
    lam, grid = 2 * sigma**2 / b, np.arange(-60, 121) / 40
    log_prior = -np.abs(grid) / b - np.log(2 * b)
    panels = []
    for name, z in {"Weak evidence": 0.45, "Strong evidence": 1.6}.items():
        X, y = planted(rng, n, 1.0, [z], sigma)
        log_likelihood = log_normal(residuals(X, y, grid[:, None]), sigma)
        w, posterior = slopes(X, y, lam, 1), density(grid, log_prior + log_likelihood)
        mean = float(np.average(grid, weights=posterior))
        series: tuple[Series, ...] = (
            *bayes_lines(grid, np.exp(log_prior), density(grid, log_likelihood), posterior, _LASSO),
            points(w, np.interp(w, grid, posterior), "Lasso at λ = 2σ²/b", INK, "*", size=9.0),
            points(mean, 0.05, "Posterior mean", INK, "^"),
        )
        title = f"{name}: mode {w[0]:.2f}, mean {mean:.2f}"
        panels.append(Panel(series, Axis("Slope w"), Axis("Density", limits=(0, 1.7)), title))
    caption = (
        f"Two constructed samples with n = {n}, one feature and σ = {sigma:g}. The Laplace prior has scale b = {b:g}, "
        f"which makes λ = {lam:g}, and the likelihood is scaled to area 1."
    )
    return Figure("lasso-map", "A pointed prior can hold the peak at zero", tuple(panels), caption)


def pipeline_standardises(rng: Generator) -> Figure:
    n, count, lam, factor = 40, 12, 15.0, 100
    X, y = planted(rng, n, 1.0, [2.0], sigma=0.8)
    X, new = 170 + 10 * X, np.linspace(178, 196, count)[:, None]
    pipeline, scaled = estimators.Lasso(lam=lam).fit(X, y), fit(standardise(X), y, lam, 1)
    predicted = pipeline.predict(new)
    training = points(X, y, "Training rows", PALE, size=3.0)
    right = points(new, predicted, "Pipeline", _LASSO)
    wrong = points(new, scaled.predict(standardise(new)), "New rows scaled by their own mean and SD", INK, "x")
    converted = (
        points(X / factor, y, "Training rows", PALE, size=3.0),
        points(new / factor, estimators.Lasso(lam=lam).fit(X / factor, y).predict(new / factor), "Pipeline", _LASSO),
        points(
            new / factor,
            fit(X / factor, y, lam, 1).predict(new / factor),
            "No scaling",
            INK,
            "s",
            size=4.0,
            hollow=True,
        ),
    )
    response = Axis("y, or its prediction", limits=(min(y.min(), -4) - 0.5, max(y.max(), 5) + 0.5))
    panels = (
        Panel((training, right, wrong), Axis("Height in centimetres"), response, "New rows keep the training scale"),
        Panel(converted, Axis("Height in metres"), response, "Other units, the same predictions"),
    )
    caption = (
        f"The lasso at λ = {lam:g} is trained on {n} rows of one feature, and predicts {count} new rows that are "
        "taller than average. Only the pipeline's predictions follow the data in both panels."
    )
    return Figure("pipeline-standardises", "Predicting new rows with and without the pipeline", panels, caption)
