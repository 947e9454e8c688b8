"""Figures of what the three penalties do to one data set, from shrinklab's own designs and estimators."""

import math

import numpy as np
import scipy
from numpy.random import Generator

from shrinklab.bench.books.shrinkage.routes.fitted import slopes, slopes_along
from shrinklab.bench.books.shrinkage.routes.regression_data import centre
from shrinklab.estimators.core.arrays import Array
from shrinklab.reports.model.colours import shade
from shrinklab.reports.model.document import (
    GREY,
    INK,
    Annotation,
    Axis,
    Figure,
    Line,
    Panel,
    Points,
    Polygon,
    Reference,
    Series,
)
from shrinklab.simulations.designs.regression import Collinear, Orthogonal

from .common import CIRCLE, COLOURS, NAMES, draw, floats, subscripted


def coefficient_paths(rng: Generator) -> Figure:
    design = Collinear(n=60, p=8, rho=0.5, beta=[3, 1.5, 0, 0, -2], sigma=2.0)
    data, beta, lams = draw(design, rng), design.coefficients(), np.geomspace(0.2, 1e4, 160)
    paths = {q: slopes_along(data.X, data.y, lams, q) for q in NAMES}
    limits = float(np.min(list(paths.values())) - 0.4), float(np.max(list(paths.values())) + 0.6)
    panels = []
    for q, path in paths.items():
        series: list[Series] = [
            Line((), (), label="True feature", colour=GREY, width=2.0),
            Line((), (), label="Null feature", colour=shade(GREY, 0.4), width=0.9),
        ]
        for j in np.argsort(beta != 0, kind="stable"):
            colour, width = (COLOURS[q], 2.0) if beta[j] else (shade(COLOURS[q], 0.4), 0.9)
            series.append(Line(floats(lams), floats(path[:, j]), colour=colour, width=width))
            if beta[j]:
                name = subscripted("w", len(beta))[j]
                series.append(Annotation(float(lams[5]), float(path[5, j]), name, COLOURS[q], "above"))
        x, y = Axis("Penalty λ (log scale)", log=True), Axis("Coefficient", limits=limits)
        panels.append(Panel(tuple(series), x, y, NAMES[q]))
    middle = int(np.searchsorted(lams, 50))
    ridge, lasso, subset = (np.sum(path[middle] == 0) for path in paths.values())
    caption = (
        f"One sample with n = {design.n}, p = {design.p} and AR({design.rho:g}) features. At λ = {lams[middle]:.0f} "
        f"ridge has {ridge} coefficients at exactly zero, the lasso {lasso} and best subset {subset}."
    )
    return Figure("coefficient-paths", "Coefficient paths under the three penalties", tuple(panels), caption)


def thresholding(rng: Generator) -> Figure:
    design, lam = Orthogonal(n=60, p=8, unit_norm=True), 3.0
    X, z = draw(design, rng).X, np.linspace(-4, 4, 50 * design.p)
    cuts = {2: ("", math.nan), 1: ("λ/2", lam / 2), 0: ("√λ", math.sqrt(lam))}
    panels = []
    for q, (name, cut) in cuts.items():
        w = np.concatenate([slopes(X, X @ part, lam, q) for part in z.reshape(-1, design.p)])
        jumps = np.flatnonzero(np.abs(np.diff(w)) > 2 * (z[1] - z[0])) + 1
        broken = (floats(np.insert(values, jumps, np.nan)) for values in (z, w))
        series: list[Series] = [
            Line((-4, 4), (-4, 4), label="Least squares", colour=GREY, dash="dashed", width=1.0),
            Line(next(broken), next(broken), label=NAMES[q], colour=COLOURS[q], width=2.4),
        ]
        if name:
            series += [Reference("x", side * cut, dash="dotted") for side in (-1, 1)]
            series.append(Annotation(cut, -3.7, name))
        panels.append(Panel(tuple(series), Axis("Least-squares coefficient z"), Axis("Solution w"), NAMES[q]))
    caption = (
        f"Each curve joins {len(z)} coefficients returned by the general solver, with XᵀX = I and λ = {lam:g}. "
        "Dotted lines are the chapter's thresholds."
    )
    return Figure("thresholding", "The three thresholding functions", tuple(panels), caption)


def singular_values(rng: Generator) -> Figure:
    design, lams = Collinear(n=60, p=8, rho=0.85, beta="dense"), (1.0, 10.0, 100.0)
    data = draw(design, rng)
    U, d, _ = np.linalg.svd(X := centre(data.X), full_matrices=False)
    grid, ranks = np.geomspace(0.7 * d.min(), 1.4 * d.max(), 80), floats(range(1, len(d) + 1))
    by_value: list[Series] = []
    by_rank: list[Series] = []
    for lam, tint, marker in zip(lams, (0.45, 0.0, -0.5), "os^", strict=True):
        colour, label = shade(COLOURS[2], tint), f"Ridge, λ = {lam:g}"
        factors = floats((X @ slopes(X, data.y, lam, 2) @ U) / (data.y @ U))
        by_value.append(Line(floats(grid), floats(grid**2 / (grid**2 + lam)), colour=colour, width=1.2))
        by_value.append(Points(floats(d), factors, label=label, colour=colour, marker=marker, size=4.5))
        by_rank.append(Line(ranks, factors, colour=colour, dash="dotted", marker=marker))
    ols, y = Reference("y", 1.0, "Least squares"), Axis("Shrinkage factor", limits=(-0.04, 1.04))
    panels = (
        Panel((*by_value, ols), Axis("Singular value d (log scale)", log=True), y, "By singular value"),
        Panel((*by_rank, ols), Axis("Principal direction, strongest first", ticks=ranks), y, "By direction"),
    )
    caption = (
        "Markers are measured: the fit's component along a direction, over the response's. Solid curves are "
        f"d²/(d² + λ). One sample with n = {design.n}, p = {design.p} and AR({design.rho:g}) features."
    )
    return Figure("singular-values", "Ridge's shrinkage of each principal direction", panels, caption)


def _within(X: Array, y: Array, radius: float, q: int) -> Array:
    """The penalised solution whose q-norm is `radius`."""
    lam = scipy.optimize.brentq(lambda lam: np.linalg.norm(slopes(X, y, lam, q), q) - radius, 0, 1e5)
    return slopes(X, y, lam, q)


def constraint_geometry(rng: Generator) -> Figure:
    design, radius = Collinear(n=200, p=2, rho=0.4, beta=[0.6, 1.9]), 1.0
    data = draw(design, rng)
    X, y = centre(data.X), centre(data.y)
    ols, root = slopes(X, y, 0.0, 2), np.linalg.cholesky(X.T @ X).T
    solutions = {q: _within(X, y, radius, q) for q in (1, 2)}
    panels = []
    for q, w in solutions.items():
        edge = radius * CIRCLE / np.linalg.norm(CIRCLE, q, axis=0)
        series: list[Series] = [Reference(axis, 0.0, colour=shade(GREY, 0.5), dash="solid") for axis in ("x", "y")]
        series.append(Polygon(floats(edge[0]), floats(edge[1]), f"L{q} budget", COLOURS[q]))
        for share in (1 / 3, 2 / 3, 1):
            ring = ols[:, None] + share * np.linalg.norm(root @ (w - ols)) * np.linalg.solve(root, CIRCLE)
            series.append(Line(floats(ring[0]), floats(ring[1]), label="Equal RSS", colour=GREY, width=0.9))
        series.append(Points(floats(ols[:1]), floats(ols[1:]), label="Least squares", colour=INK, size=4.0))
        series.append(Points(floats(w[:1]), floats(w[1:]), label=NAMES[q], colour=COLOURS[q], size=6.5))
        title = f"{NAMES[q]}: w = ({w[0]:z.2f}, {w[1]:z.2f})"
        axes = Axis("w₁", limits=(-1.9, 2.9)), Axis("w₂", limits=(-1.2, 3.5))
        panels.append(Panel(tuple(series), *axes, title, equal_aspect=True))
    caption = (
        f"One sample with n = {design.n} and two features correlated {design.rho:g}. Each solution is the solver's, at "
        f"the λ that gives it norm {radius:g}, and the outer ellipse is the contour of the RSS through it."
    )
    return Figure("constraint-geometry", "Where the contours of the RSS meet the budget", tuple(panels), caption)
