"""Figures of what the classifiers do to a data set, from shrinklab's own designs and estimators."""

from typing import Any

import numpy as np
from numpy.random import Generator

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes.fitted import logistic_fit
from shrinklab.bench.books.shrinkage.routes.properties import unpenalised_logistic
from shrinklab.bench.claims.recorder import standard_error
from shrinklab.reports.model.colours import method_colour, shade
from shrinklab.reports.model.document import Axis, Dash, Figure, Line, Panel, Series
from shrinklab.reports.model.labels import option_label
from shrinklab.simulations.designs.mixtures import GaussianClasses, Outliers, UnequalCovariance
from shrinklab.simulations.designs.two_classes import Separable

from .common import LOGISTIC, class_points, contours, draw, floats


def separation(rng: Generator) -> Figure:
    n, count, lams = 100, 20, np.geomspace(1, 1e-8, 9)
    designs: dict[Dash, tuple[str, Any]] = {
        "solid": ("Separable classes", Separable(n=n, p=2, margin=1.0)),
        "dashed": ("Overlapping classes", GaussianClasses(n=n, p=2)),
    }
    lines, ends = [], []
    for dash, (name, design) in designs.items():
        samples = (draw(design, rng) for _ in range(count))
        norms = np.array([[np.linalg.norm(logistic_fit(d.X, d.y, lam).coef_) for lam in lams] for d in samples])
        mean, se = floats(norms.mean(axis=0)), floats(map(standard_error, norms.T))
        lines.append(Line(floats(lams), mean, se, name, LOGISTIC, dash, width=1.8))
        ends.append(f"from {mean[0]:.1f} to {mean[-1]:.1f} for {name.lower()}")
    x = Axis("Penalty λ, falling (log scale)", log=True, reverse=True)
    growth = Panel(tuple(lines), x, Axis("Norm of the slopes", limits=(0, None)), "The norm as the penalty vanishes")

    data, grid = draw(Separable(n=n, p=1, margin=1.0), rng), np.linspace(-3, 3, 241)
    series: list[Series] = [*class_points(data.X[:, 0], data.y, data.y)]
    for lam, tint in zip((10.0, 0.1, 1e-8), (0.7, 0.4, -0.3), strict=True):
        chances = logistic_fit(data.X, data.y, lam).predict_proba(grid[:, None])[:, 1]
        label = f"λ = {lam:g}".replace("e-0", "e−")
        series.append(Line(floats(grid), floats(chances), label=label, colour=shade(LOGISTIC, tint)))
    step = Panel(
        tuple(series), Axis("x", limits=(-3, 3)), Axis("Probability of class 1"), "Fits to one separable sample"
    )
    caption = f"Over {count} samples of {n} rows the mean norm goes {' and '.join(ends)}. Bands are ±2 SE."
    return Figure("separation", "Logistic regression on separable data", (growth, step), caption)


def decision_boundaries(rng: Generator) -> Figure:
    n, grid = 200, np.linspace(-6, 8, 71)
    designs = {
        "One covariance": GaussianClasses(n=n, p=2, delta=3.0),
        "Unequal covariances": UnequalCovariance(n=n, p=2, delta=3.0, ratio=5.0),
        "Outliers on their own side": Outliers(n=n, p=2, delta=3.0, share=0.08, distance=5.5),
    }
    panels = []
    for title, design in designs.items():
        data = draw(design, rng)
        fits: dict[str, tuple[Any, Dash]] = {
            "logistic_mle": (unpenalised_logistic(data.X, data.y), "solid"),
            "lda": (estimators.LDA().fit(data.X, data.y), "dashed"),
            "qda": (estimators.QDA().fit(data.X, data.y), "dashdot"),
        }
        series: list[Series] = [*class_points(data.X[:, 0], data.X[:, 1], data.y)]
        for name, (fit, dash) in fits.items():
            x, y = map(floats, contours(fit.decision_function, grid, grid, [0.0]).T)
            series.append(Line(x, y, (), option_label(name), method_colour(name), dash, width=2.0))
        limits = float(grid[0]), float(grid[-1])
        panels.append(Panel(tuple(series), Axis("x₁", limits=limits), Axis("x₂", limits=limits), title, True))
    caption = f"One sample of {n} rows in each panel. A line is where a fit gives both classes the same probability."
    return Figure("decision-boundaries", "Decision boundaries of the three classifiers", tuple(panels), caption)
