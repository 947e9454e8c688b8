"""The styles, marks and samples that the figures share."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
lazy from contourpy import contour_generator

from shrinklab.bench.books.shrinkage.routes.regression_data import with_solution
from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.reports.model.colours import method_colour, shade
from shrinklab.reports.model.document import GREY, INK, Dash, Floats, Line, Points, Reference, Series
from shrinklab.simulations.design import Data, Design

NAMES = {2: "Ridge", 1: "Lasso", 0: "Best subset (L0)"}
"""The penalties by their exponent q."""
COLOURS = {2: method_colour("ridge"), 1: method_colour("lasso"), 0: method_colour("best_subset")}
DASHES: dict[int, Dash] = {2: "solid", 1: "dashed", 0: "dashdot"}
OLS = method_colour("ols")
LOGISTIC = method_colour("logistic")
PALE = shade(GREY, 0.5)

_TURN = np.linspace(0, math.tau, 121)
CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CLASS_STYLES = ((shade(GREY, -0.4), "o", False), (GREY, "^", True), (INK, "x", False))


def floats(values: Iterable[Any]) -> Floats:
    return tuple(map(float, values))


def draw(design: Design, rng: Generator) -> Data:
    return design.population(rng).draw(rng)


def planted(rng: Generator, n: int, correlation: Any, z: Any, sigma: float = 1.0) -> tuple[Array, Array]:
    """Standardised columns with this correlation, and a response on which least squares finds exactly z and σ."""
    z = np.asarray(z, dtype=float)
    X, y = with_solution(rng, n * np.atleast_2d(correlation), z, n)
    noise = y - X @ z
    noise -= noise.mean()
    return X, X @ z + noise * sigma * math.sqrt(n - len(z) - 1) / np.linalg.norm(noise)


def subscripted(letter: str, count: int) -> tuple[str, ...]:
    """x₁, x₂, …"""
    return tuple(f"{letter}{j + 1}".translate(_SUBSCRIPTS) for j in range(count))


def signed(value: float, digits: int = 2) -> str:
    """A number for a sentence, with a true minus sign."""
    return f"{value:z.{digits}f}".replace("-", "−")


def line(x: Any, y: Any, label: str = "", colour: str = INK, dash: Dash = "solid", **style: Any) -> Line:
    return Line(floats(x), floats(y), label=label, colour=colour, dash=dash, **style)


def points(x: Any, y: Any, label: str = "", colour: str = INK, marker: str = "o", **style: Any) -> Points:
    """One marker or many."""
    return Points(floats(np.ravel(x)), floats(np.ravel(y)), label=label, colour=colour, marker=marker, **style)


def line_through(rows: Any, label: str = "", colour: str = INK, dash: Dash = "solid", **style: Any) -> Line:
    """A line through rows of (x, y)."""
    x, y = np.transpose(rows)
    return line(x, y, label, colour, dash, **style)


def points_at(rows: Any, label: str = "", colour: str = INK, marker: str = "o", **style: Any) -> Points:
    """Markers at one (x, y), or at rows of many."""
    x, y = np.transpose(rows)
    return points(x, y, label, colour, marker, **style)


def penalty_line(x: Any, y: Any, q: int) -> Line:
    return line(x, y, NAMES[q], COLOURS[q], DASHES[q], width=2.0)


def zero_line() -> Reference:
    return Reference("y", 0.0, colour=PALE, dash="solid")


def class_points(x: Array, y: Array, labels: Array | Indices) -> Iterator[Points]:
    """The rows of up to three classes, numbered in the order of their labels."""
    for number, label in enumerate(np.unique(labels)):
        rows, (colour, marker, hollow) = labels == label, _CLASS_STYLES[number]
        yield points(x[rows], y[rows], f"Class {number}", colour, marker, size=3.2, hollow=hollow, opacity=0.75)


def contours(f: Callable[[Array], Array], x: Array, y: Array, levels: Iterable[float]) -> Array:
    """Where f, a function of rows of points, takes these values on a grid: such rows, with NaN between branches."""
    values = f(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)).reshape(len(y), len(x))
    generator: Any = contour_generator(x, y, values)
    branches = [branch for level in levels for branch in generator.lines(level)]
    return np.vstack([part for branch in [*branches, np.empty((0, 2))] for part in (branch, [[np.nan, np.nan]])])


def density(grid: Array, log_density: Array) -> Array:
    """The density on an even grid, from its logarithm up to a constant."""
    values = np.exp(log_density - log_density.max())
    return values / (values.sum() * (grid[1] - grid[0]))


def bayes_lines(grid: Array, prior: Array, likelihood: Array, posterior: Array, colour: str) -> list[Series]:
    return [
        line(grid, prior, "Prior", GREY, "dotted"),
        line(grid, likelihood, "Likelihood", OLS, "dashed", width=1.3),
        line(grid, posterior, "Posterior", colour, width=2.2),
    ]
