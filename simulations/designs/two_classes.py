"""Two-class designs that are not plain clouds: a hard margin, binary features, and the logistic model itself."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Annotated

import numpy as np
import scipy
from numpy.random import Generator
from pydantic import Field

from shrinklab.simulations.design import Array, Columns, Correlation, Data, Population, Rows, keys
from shrinklab.simulations.scoring.classes import ClassTruth, normalised, softplus

from .covariance import autoregressive
from .mixtures import Delta, Labelled, Share
from .signals import Coefficients

_ENUMERATED = 14  # up to this many binary features, every combination is listed


@keys
class Separable(Labelled):
    """Gaussian classes `delta` apart, each cut off on its own side of an empty band."""

    delta: Delta = 2.0
    margin: Annotated[float, Field(gt=0, le=10, description="the width of the empty band")] = 0.5

    def population(self, rng: Generator) -> Population:
        return _Separated(self)


class _Separated(ClassTruth):
    bayes_error = 0.0

    def __init__(self, design: Separable) -> None:
        self._design, self._cutoff = design, (design.delta - design.margin) / 2
        self._kept = float(scipy.special.ndtr(self._cutoff))

    def _draw(self, rng: Generator, n: int) -> Data:
        y, X = self._design.labels(rng, n), rng.standard_normal((n, self._design.p))
        X[:, 0] = (2 * y - 1) * (
            self._design.delta / 2 - scipy.special.ndtri((1 - rng.spawn(1)[0].random(n)) * self._kept)
        )
        return Data(X, y)

    def draw(self, rng: Generator) -> Data:
        return self._draw(rng, self._design.n)

    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        data = self._draw(rng, count)
        return data.X, np.array([1.0 - data.y, data.y])

    def linear_error(self, intercept: float, slopes: Array) -> float:
        """Exact, from the bivariate normal distribution of the first feature and the score."""
        length, priors = math.sqrt(slopes @ slopes), self._design.priors
        if length == 0:
            return float(priors[int(intercept <= 0)])
        limits = -(slopes[0] * self._design.delta / 2 + np.array([-intercept, intercept])) / length
        return float(priors @ _both_below(self._cutoff, limits, -slopes[0] / length) / self._kept)


def _both_below(h: float, k: Array, rho: float) -> Array:
    """P(U < h, V < k) for standard normals with correlation ρ (Owen, 1956)."""
    special = scipy.special
    h, k, rest = h or 1e-150, np.where(k == 0, 1e-150, k), max(math.sqrt(max(1 - rho**2, 0)), 1e-12)
    wedges = special.owens_t(h, (k - rho * h) / (h * rest)) + special.owens_t(k, (h - rho * k) / (k * rest))
    return np.maximum((special.ndtr(h) + special.ndtr(k) - (h * k < 0)) / 2 - wedges, 0.0)


Rates = Annotated[
    Share | Annotated[list[Share], Field(min_length=1)],
    Field(description="each feature's rate of ones in that class; a list's last entry repeats"),
]


@keys
class BinaryFeatures(Labelled):
    """Features are independent coin flips given the class, so the log-odds are exactly linear."""

    rates0: Rates = 0.3
    rates1: Rates = 0.7

    def __post_init__(self) -> None:
        if (longest := max(np.size(self.rates0), np.size(self.rates1))) > self.p:
            raise ValueError(f"design.rates0 or design.rates1 has {longest} entries, but p is {self.p}.")
        super().__post_init__()

    def population(self, rng: Generator) -> Population:
        return _Bernoulli(self)


class _Bernoulli(ClassTruth):
    def __init__(self, design: BinaryFeatures) -> None:
        given = np.atleast_1d(design.rates0), np.atleast_1d(design.rates1)
        self._design, self._rates = design, np.array([np.pad(r, (0, design.p - len(r)), "edge") for r in given])
        self._logits = np.log(self._rates / (1 - self._rates))
        self.beta = self._logits[1] - self._logits[0]

    def _draw(self, rng: Generator, n: int) -> Data:
        y = self._design.labels(rng, n)
        return Data((rng.random((n, self._design.p)) < self._rates[y]).astype(float), y)

    def draw(self, rng: Generator) -> Data:
        return self._draw(rng, self._design.n)

    def _log_joint(self, X: Array) -> Array:
        return self._logits @ X.T + (np.log(self._design.priors) + np.log1p(-self._rates).sum(axis=1))[:, None]

    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        X = self._draw(rng, count).X
        return X, normalised(self._log_joint(X))

    @cached_property
    def _combinations(self) -> tuple[Array, Array, Array]:
        p = self._design.p
        X = (np.arange(2**p)[:, None] >> np.arange(p) & 1).astype(float)
        return X, normalised(self._log_joint(X)), np.exp(self._log_joint(X)).sum(axis=0)

    def test_set(self, rng: Callable[[], Generator]) -> tuple[Array, Array, Array]:
        """Every combination of the features, weighted by its probability, if they are few enough."""
        return self._combinations if self._design.p <= _ENUMERATED else super().test_set(rng)


@keys
class LogisticModel(Coefficients):
    """Gaussian rows, and labels drawn with log-odds xᵀβ."""

    task = "classes"

    n: Rows = 400
    p: Columns = 10
    rho: Correlation = 0.0

    def population(self, rng: Generator) -> Population:
        return _Logistic(self)


class _Logistic(ClassTruth):
    """The true log-odds are γU for a standard normal U, and a fitted score is Gaussian given U."""

    beta: Array

    def __init__(self, design: LogisticModel) -> None:
        self._design, self._covariance, self.beta = design, autoregressive(design.rho), design.coefficients()
        white = self._covariance.root(self.beta)
        gamma = math.sqrt(white @ white)
        self._axis = white / gamma if gamma else white
        steps = (np.arange(800) - 399.5) / 400 * 6
        self._nodes = 0.04 * np.sinh(steps)  # dense near 0, where the integrands turn
        weights = np.exp(-(self._nodes**2) / 2) * np.cosh(steps)
        self._weights, self._eta = weights / weights.sum(), scipy.special.expit(gamma * self._nodes)

    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        X = self._covariance.colour(rng.standard_normal((count, self._design.p)))
        eta = scipy.special.expit(X @ self.beta)
        return X, np.array([1 - eta, eta])

    def draw(self, rng: Generator) -> Data:
        X, truth = self.points(rng, self._design.n)
        return Data(X, (rng.spawn(1)[0].random(len(X)) < truth[1]).astype(np.int64))

    @cached_property
    def bayes_error(self) -> float:
        return float(np.minimum(self._eta, 1 - self._eta) @ self._weights)

    def _parts(self, slopes: Array) -> tuple[float, float]:
        """The score's slope on U, and its variance in all."""
        white = self._covariance.root(slopes)
        return float(white @ self._axis), float(white @ white)

    def linear_error(self, intercept: float, slopes: Array) -> float:
        """By quadrature over U."""
        along, variance = self._parts(slopes)
        centre, rest = intercept + along * self._nodes, math.sqrt(max(variance - along**2, 0))
        predicts_one = scipy.special.ndtr(centre / rest) if rest else centre > 0
        return float((self._eta + predicts_one * (1 - 2 * self._eta)) @ self._weights)

    def linear_log_loss(self, intercept: float, slopes: Array) -> float:
        """By quadrature over U and over the score."""
        along, variance = self._parts(slopes)
        losses = softplus(intercept + math.sqrt(variance) * self._nodes) - self._eta * (intercept + along * self._nodes)
        return float(losses @ self._weights)
