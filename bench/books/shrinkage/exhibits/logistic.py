"""Figures for 3.5, logistic regression. Labels are ±1, and the legends call them classes 0 and 1."""

from functools import partial
from typing import Any

import numpy as np
import scipy
from numpy.random import Generator

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes.class_data import GaussianClasses
from shrinklab.bench.books.shrinkage.routes.fitted import logistic_fit, weights
from shrinklab.bench.books.shrinkage.routes.formulas import log_normal, logistic_gradient, logistic_loss, sigmoid
from shrinklab.bench.books.shrinkage.routes.properties import boundary_points
from shrinklab.bench.books.shrinkage.routes.regression_data import with_ones
from shrinklab.bench.books.shrinkage.routes.solvers import irls_iterates, newton_iterates
from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.reports.model.colours import method_colour, shade
from shrinklab.reports.model.document import GREY, INK, Annotation, Axis, Figure, Panel, Polygon, Reference, Series

from .common import (
    LOGISTIC,
    PALE,
    bayes_lines,
    class_points,
    contours,
    floats,
    line,
    line_through,
    points,
    points_at,
    signed,
)


def _two_classes(rng: Generator, n: int, offset: list[float], rho: float = 0.0) -> tuple[Array, Indices]:
    """Equal classes whose sample means are exactly ±offset, with unit variances and correlation ρ."""
    classes = GaussianClasses.of([0.5, 0.5], np.outer([-1, 1], offset), [1, 1], rho)
    X, labels = classes.sample(rng, n, exact=True)
    return X, 2 * labels - 1


def logistic_loss_forms(rng: Generator) -> Figure:
    n = 60
    X, y = _two_classes(rng, n, [0.7])
    Z, (intercept, slope) = with_ones(X), weights(logistic_fit(X, y))

    def losses(scores: Array, signs: Indices) -> tuple[Array, Array, Array]:
        labels, chances = (signs + 1) // 2, sigmoid(scores)
        entropy: Any = -labels * np.log(chances) - (1 - labels) * np.log(1 - chances)
        return np.logaddexp(0, -signs * scores), -scipy.stats.bernoulli.logpmf(labels, chances), entropy

    def overlay(x: Array, logistic: Array, likelihood: Array, entropy: Array) -> list[Series]:
        return [
            line(x, logistic, "Logistic loss, labels ±1", LOGISTIC, width=1.8),
            points(x[::8], likelihood[::8], "Negative log-likelihood", INK, size=6.5, hollow=True),
            points(x[4::8], entropy[4::8], "Cross-entropy, labels 0 and 1", INK, "x"),
        ]

    scores, grid = np.linspace(-4, 4, 65), slope * np.linspace(-0.2, 2.8, 65)
    row = [mark for sign in (-1, 1) for mark in overlay(scores, *losses(scores, np.array(sign)))]
    row += [Annotation(-3.8, 3.95, "a row of class 1"), Annotation(3.8, 3.95, "a row of class 0", side="left")]
    totals = (loss.sum(axis=1) for loss in losses(intercept + np.outer(grid, X), y))
    least = logistic_loss(Z, y, np.array([intercept, slope]))
    sample = (*overlay(grid, *totals), points(slope, least, "The fit", LOGISTIC, "*", size=12.0))
    panels = (
        Panel(tuple(row), Axis("Score wᵀx"), Axis("Loss"), "For one row"),
        Panel(sample, Axis("Slope w"), Axis("Total loss"), "For the whole sample"),
    )
    caption = (
        f"One constructed sample with n = {n} and one feature, with the intercept held at its fitted value. All three "
        f"totals are least at the fitted slope, {slope:.2f}."
    )
    return Figure("logistic-loss-forms", "Three formulas draw one curve", panels, caption)


def logistic_convex_irls(rng: Generator) -> Figure:
    n, rho, steps = 200, 0.7, 300
    X, y = _two_classes(rng, n, [0.75, 0.2], rho)
    mle, loss = logistic_fit(X, y, fit_intercept=False).coef_[0], partial(logistic_loss, X, y)
    newton, irls = newton_iterates(X, y, 5), irls_iterates(X, y, 5)
    descent, rate = np.zeros((steps + 1, 2)), 4 / np.linalg.norm(X, 2) ** 2
    for step in range(steps):
        descent[step + 1] = descent[step] - rate * logistic_gradient(X, y, descent[step])
    x, height = (-0.15 * mle[0], 1.35 * mle[0]), (mle[1] - 0.3 * mle[0], 0.25 * mle[0])
    levels = loss(mle) + (loss(np.zeros(2)) - loss(mle)) * np.array([0.02, 0.12, 0.4, 1.0])
    colour = shade(method_colour("logistic_mle"), -0.2)
    plane = (
        line_through(
            contours(loss, np.linspace(*x, 35), np.linspace(*height, 35), levels), "Equal loss", PALE, width=0.9
        ),
        line_through(
            descent[np.r_[:25, 25 : steps + 1 : 25]], "Gradient descent", colour, "dashed", marker=".", width=1.1
        ),
        line_through(newton, "Newton", LOGISTIC, marker="o"),
        points_at(irls, "IRLS", INK, "s", size=7.5, hollow=True),
        Annotation(0, 0.03 * mle[0], "start", side="above"),
    )
    by_newton, by_irls, by_descent = (np.linalg.norm(path - mle, axis=1) for path in (newton, irls, descent))
    race = (
        line(range(21), by_descent[:21], "Gradient descent", colour, "dashed", marker=".", width=1.1),
        line(range(len(newton)), by_newton, "Newton", LOGISTIC, marker="o"),
        points(np.arange(len(irls)), by_irls, "IRLS", INK, "s", size=7.5, hollow=True),
    )
    panels = (
        Panel(plane, Axis("w₁", limits=x), Axis("w₂", limits=height), "One bowl, one bottom"),
        Panel(
            race,
            Axis("Step", ticks=(0, 5, 10, 15, 20)),
            Axis("Distance to the fit (log scale)", log=True),
            "Newton gets there sooner",
        ),
    )
    caption = (
        f"One constructed sample with n = {n}, two correlated features and no intercept. To come within 0.01 of the "
        f"fit, Newton's method takes {np.sum(by_newton > 0.01)} steps and gradient descent {np.sum(by_descent > 0.01)}."
    )
    return Figure("logistic-convex-irls", "Three routes to the least loss", panels, caption)


def log_odds_linear(rng: Generator) -> Figure:
    n = 200
    model = logistic_fit(*_two_classes(rng, n, [0.55]))
    grid, stops = np.linspace(-2.4, 3.6, 61), np.arange(-2.0, 4.0)
    curve, chances = (model.predict_proba(x[:, None])[:, 1] for x in (grid, stops))

    def staircase(smooth: Array, values: Array, middles: Array, texts: list[str]) -> tuple[Series, ...]:
        return (
            line(grid, smooth, "Logistic fit", LOGISTIC, width=2.0),
            line(np.repeat(stops, 2)[1:], np.repeat(values, 2)[:-1], "One more unit of x", GREY, "dotted"),
            points(stops, values, colour=LOGISTIC, size=4.0),
            *(Annotation(float(x), float(y), text) for x, y, text in zip(stops[1:], middles, texts, strict=True)),
        )

    odds = chances / (1 - chances)
    gains, ratios = [f"+{gain:.2f}" for gain in np.diff(chances)], [f"×{r:.2f}" for r in odds[1:] / odds[:-1]]
    added = staircase(curve, chances, (chances[1:] + chances[:-1]) / 2 - 0.015, gains)
    multiplied = staircase(curve / (1 - curve), odds, np.sqrt(odds[1:] * odds[:-1]), ratios)
    x = Axis("x", limits=(-2.5, 4.2))
    panels = (
        Panel(added, x, Axis("Probability of class 1", limits=(0, 1)), "The probability gains unevenly"),
        Panel(multiplied, x, Axis("Odds (log scale)", log=True), "The odds gain the same factor"),
    )
    slope = model.coef_[0, 0]
    caption = (
        f"One constructed sample with n = {n} and one feature. The fitted slope is w = {slope:.2f}, so exp(w) = "
        f"{np.exp(slope):.2f}."
    )
    return Figure("log-odds-linear", "What one more unit of x does", panels, caption)


def boundary_hyperplane(rng: Generator) -> Figure:
    n = 60
    X, y = _two_classes(rng, n, [0.75, 0.5])
    X = X + 3
    model = logistic_fit(X, y)
    norm, edge = np.linalg.norm(model.coef_), boundary_points(model, X)
    normal = model.coef_[0] / norm
    foot = X.mean(axis=0) - ((X.mean(axis=0) - edge[0]) @ normal) * normal
    tip, across = foot + 2.6 * normal, np.array([-normal[1], normal[0]])
    head = np.array([tip, tip - 0.4 * normal + 0.15 * across, tip - 0.4 * normal - 0.15 * across])
    grid = np.linspace(-2, 8, 21)
    half, sides = (contours(model.decision_function, grid, grid, scipy.special.logit(c)) for c in ([0.5], [0.1, 0.9]))
    plane: tuple[Series, ...] = (
        *class_points(X[:, 0], X[:, 1], y),
        line_through(half, "Probability ½", LOGISTIC, width=2.2),
        line_through(sides, "0.1 and 0.9", LOGISTIC, "dashed", width=1.0),
        line_through([foot, tip - 0.3 * normal], width=1.8),
        Polygon(floats(head[:, 0]), floats(head[:, 1]), colour=INK, opacity=1.0),
        Annotation(float(tip[0]), float(tip[1]), "slopes w", boxed=True),
    )
    distances, log_odds = (X - foot) @ normal, np.diff(model.predict_log_proba(X))[:, 0]
    ends = np.array([distances.min(), distances.max()])
    ramp: tuple[Series, ...] = (
        Reference("x", 0.0, colour=LOGISTIC, dash="solid"),
        line(ends, norm * ends, "‖w‖ × distance", GREY, "dotted", width=1.0),
        *class_points(distances, log_odds, y),
    )
    panels = (
        Panel(
            plane,
            Axis("x₁", limits=(-1.5, 8)),
            Axis("x₂", limits=(-0.2, 6.2)),
            "The slopes point straight across",
            True,
        ),
        Panel(ramp, Axis("Signed distance from the boundary"), Axis("Log-odds"), "Log-odds measure distance"),
    )
    caption = (
        f"One constructed sample with n = {n} and two features. Each unit of distance adds ‖w‖ = {norm:.2f} to the "
        "log-odds."
    )
    return Figure("boundary-hyperplane", "The boundary is flat and at right angles to the slopes", panels, caption)


def generative_logistic_form(rng: Generator) -> Figure:
    n, priors, means = 100, [0.6, 0.4], np.array([[-1.0], [1.0]])
    classes, grid = GaussianClasses.of(priors, means, [1, 1]), np.linspace(-4, 4, 81)
    intercept, slope = weights(estimators.LDA().fit(*classes.sample(rng, n, exact=True)))
    zero, one = (prior * scipy.stats.norm.pdf(grid, mean) for prior, mean in zip(priors, means[:, 0], strict=True))
    tie = Reference("x", float(-intercept / slope), "Equally likely", dash="dotted")
    densities = (
        Polygon(floats([-4, *grid, 4]), floats([0, *one, 0]), colour=LOGISTIC, opacity=0.15, outline=False),
        line(grid, zero, "Class 0", GREY, "dashed", width=1.8),
        line(grid, one, "Class 1", shade(LOGISTIC, 0.35), "dashdot", width=1.8),
        tie,
    )
    posterior = (
        line(grid, sigmoid(intercept + slope * grid), "Logistic curve", LOGISTIC, width=2.0),
        points(grid[::4], (one / (zero + one))[::4], "Bayes' theorem", INK, hollow=True),
        tie,
    )
    panels = (
        Panel(densities, Axis("x"), Axis("Density × prior", limits=(0, None)), "Two classes with one spread"),
        Panel(posterior, Axis("x"), Axis("Probability of class 1"), "Class 1's share of the height"),
    )
    caption = (
        f"Two normal classes with SD 1 and priors {priors[0]:g} and {priors[1]:g}. The curve has the intercept "
        f"{signed(intercept)} and slope {slope:.2f} that LDA finds on {n} rows with exactly the classes' moments."
    )
    return Figure("generative-logistic-form", "Two bell curves make a logistic curve", panels, caption)


def logistic_l2_map(rng: Generator) -> Figure:
    n, tau = 12, 2.0
    y = np.repeat([-1, 1], n // 2)
    X = (y * (np.tile(np.linspace(0.3, 1.5, n // 2), 2) + rng.uniform(-0.1, 0.1, n)))[:, None]
    lam, grid, x = 1 / (2 * tau**2), np.linspace(-4, 14, 181), np.linspace(-2, 2, 161)
    model, loose = (logistic_fit(X, y, value, fit_intercept=False) for value in (lam, 1e-8))
    log_likelihood, log_prior = -logistic_loss(X, y, grid[:, None]), log_normal(grid[:, None], tau)
    prior, posterior = (np.exp(logs - logs.max()) for logs in (log_prior, log_prior + log_likelihood))
    w = model.coef_[0]
    curves: tuple[Series, ...] = (
        *bayes_lines(grid, prior, np.exp(log_likelihood), posterior, LOGISTIC),
        points(w, np.interp(w, grid, posterior), "L2 fit at λ = 1/(2τ²)", INK, "*", size=9.0),
        Annotation(14, 1.07, "rises for ever", side="left"),
    )
    fits: tuple[Series, ...] = (
        line(x, loose.predict_proba(x[:, None])[:, 1], colour=GREY, dash="dashed", width=1.3),
        line(x, model.predict_proba(x[:, None])[:, 1], colour=LOGISTIC, width=2.2),
        *class_points(X[:, 0], (y + 1) / 2, y),
        Annotation(0, 0.85, "almost no penalty", side="left"),
        Annotation(0.25, 0.55, "with the prior", LOGISTIC),
    )
    panels = (
        Panel(curves, Axis("Slope w"), Axis("Relative height", limits=(0, 1.15)), "The likelihood has no peak"),
        Panel(fits, Axis("x"), Axis("Probability of class 1"), "A curve in place of a step"),
    )
    caption = (
        f"One separable sample with n = {n}, one feature and no intercept. A normal prior with τ = {tau:g} means λ = "
        f"{lam:g}, and the fitted slope is {w[0]:.2f}."
    )
    return Figure("logistic-l2-map", "A prior stops the slope from running away", panels, caption)
