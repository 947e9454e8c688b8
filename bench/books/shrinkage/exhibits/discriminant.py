"""Figures for 3.6, discriminant analysis."""

import numpy as np
from numpy.random import Generator

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes.class_data import GaussianClasses
from shrinklab.bench.books.shrinkage.routes.formulas import pooled_covariance
from shrinklab.estimators.core.arrays import Array
from shrinklab.reports.model.colours import method_colour, shade
from shrinklab.reports.model.document import INK, Annotation, Axis, Figure, Panel, Polygon, Series

from .common import CIRCLE, class_points, contours, floats, line, line_through

_LDA = method_colour("lda")


def _clip(corners: Array, slopes: Array, intercept: float) -> Array:
    """The part of a convex polygon where an affine function is not negative."""
    kept = []
    for a, b in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        at_a, at_b = a @ slopes + intercept, b @ slopes + intercept
        if at_a >= 0:
            kept.append(a)
        if at_a * at_b < 0:
            kept.append(a + (b - a) * at_a / (at_a - at_b))
    return np.array(kept)


def lda_linear_discriminant(rng: Generator) -> Figure:
    n, rho, width, height = 90, 0.4, 6.0, 4.5
    means = np.array([[-2.6, -1.0], [2.4, -1.4], [0.2, 1.9]])
    X, y = GaussianClasses.of([1 / 3] * 3, means, [1, 1, 1], rho).sample(rng, n)
    model, ring = estimators.LDA().fit(X, y), 1.5 * np.linalg.cholesky(pooled_covariance(X, y)) @ CIRCLE[:, ::3]
    regions, rings = [], []
    for k, opacity in enumerate((0.03, 0.15, 0.3)):
        region = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [width, height]
        for other in range(len(means)):
            region = _clip(region, model.coef_[k] - model.coef_[other], model.intercept_[k] - model.intercept_[other])
        regions.append(Polygon(floats(region[:, 0]), floats(region[:, 1]), f"Predicts {k}", _LDA, opacity))
        rings.append(line_through(X[y == k].mean(axis=0) + ring.T, "Shared covariance", INK, "dashed", width=1.0))
    axes = Axis("x₁", limits=(-width, width)), Axis("x₂", limits=(-height, height))
    panel = Panel((*class_points(X[:, 0], X[:, 1], y), *regions, *rings), *axes, equal_aspect=True)
    caption = (
        f"One sample of {n} rows from three normal classes with one covariance. Each region is where that class's "
        "linear discriminant is the largest, so every border is straight."
    )
    return Figure("lda-linear-discriminant", "Ellipses of one shape give straight borders", (panel,), caption)


def lda_finite_when_separable(rng: Generator) -> Figure:
    n, p, gap = 40, 50, 2.0
    y, X = np.repeat([0, 1], n // 2), rng.normal(size=(n, p))
    X[:, 0] = (2 * y - 1) * (gap / 2 + rng.uniform(0, 3, n))
    gammas, grid = np.geomspace(1e-1, 1e-6, 11), np.linspace(-5, 5, 11)
    narrow, wide = (
        [np.linalg.norm(estimators.LDA(shrinkage=gamma).fit(X[:, :columns], y).coef_) for gamma in gammas]
        for columns in (2, p)
    )
    model = estimators.LDA().fit(X[:, :2], y)
    plane: tuple[Series, ...] = (
        *class_points(X[:, 0], X[:, 1], y),
        line_through(contours(model.decision_function, grid, grid, [0.0]), "LDA on two features", _LDA, width=2.2),
    )
    norms = (
        line(gammas, narrow, "LDA on two features", _LDA, width=2.2),
        line(gammas, wide, f"With {p - 2} noise features added", shade(_LDA, -0.45), "dashed", width=1.8),
        Annotation(float(gammas[-3]), float(narrow[-1]), f"settles at {narrow[-1]:.1f}", side="above"),
    )
    x = Axis("Ridge term, falling (log scale)", log=True, reverse=True)
    panels = (
        Panel(plane, Axis("x₁", limits=(-4.5, 4.5)), Axis("x₂", limits=(-3.5, 3.5)), "Separable classes"),
        Panel(norms, x, Axis("Norm of the slopes (log scale)", log=True), "Finite, unless features outnumber rows"),
    )
    caption = (
        f"One sample of {n} rows with a gap between the classes. With two features the pooled covariance has an "
        f"inverse; with {p} it has none, and the slopes grow without limit."
    )
    return Figure("lda-finite-when-separable", "Separation alone does not break LDA", panels, caption)
