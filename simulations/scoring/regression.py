"""Scoring a regression against a known truth. Risk is the mean squared distance of the fitted from the true mean."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from shrinklab.simulations.design import Array, Data, Population, RegressionFit, Scorer, Scores, SharedPoints

from .selection import counted, selection


@dataclass(frozen=True)
class Points:
    """Rows, and the true mean of y at each."""

    X: Array
    signal: Array

    @cached_property
    def variance(self) -> float:
        return float(self.signal.var())

    @cached_property
    def _metric(self) -> Array:
        """R with ‖R(b, w, −1)‖² equal to the risk on the points."""
        columns = np.column_stack([np.ones(len(self.X)), self.X, self.signal])
        return np.asarray(np.linalg.qr(columns / np.sqrt(len(self.X)), mode="r"))

    def linear_errors(self, slopes: Array, intercept: Array) -> Array:
        """A vector of at most p + 2 entries whose squared length is a linear fit's risk on the points."""
        R = self._metric
        return intercept[..., None] * R[:, 0] + slopes @ R[:, 1:-1].T - R[:, -1]


@dataclass(frozen=True, kw_only=True)
class RegressionScorer(Scorer):
    """Scores a fit's risk and, where there is a true beta, its coefficients and selection."""

    beta: Array | None
    sigma: float | None
    signal_variance: float
    points: Callable[[], Points]
    shared: bool
    """Whether those are the shared points of a group of replications."""
    exact_errors: Callable[[Array, Array], Array] | None = None
    """The errors of a linear fit with these slopes and this intercept, where a formula gives them."""
    products: tuple[tuple[int, ...], ...] = ()
    """True terms beyond the linear ones."""
    is_relative: bool = True
    """Whether to give the risk over the signal's variance."""

    def errors(self, fit: RegressionFit) -> Array:
        if fit.slopes is not None:
            return (self.exact_errors or self.points().linear_errors)(fit.slopes, np.asarray(fit.intercept))
        points = self.points()
        return (fit.predict(points.X) - points.signal) / np.sqrt(len(points.X))

    def uses_points(self, fit: RegressionFit) -> bool:
        return self.shared and (fit.slopes is None or self.exact_errors is None)

    def __call__(self, fit: RegressionFit) -> Scores:
        errors, slopes = self.errors(fit), fit.slopes
        risk = float(errors @ errors)
        scores: Scores = {"prediction_error": errors}
        if self.is_relative and self.signal_variance > 0:
            scores["relative_risk"] = risk / self.signal_variance
        if self.sigma is not None and (total := self.signal_variance + self.sigma**2) > 0:
            scores["pve"] = (self.signal_variance - risk) / total
        if self.sigma is not None:
            scores["test_rmse"] = math.sqrt(risk + self.sigma**2)
        if self.beta is None:
            return scores
        if slopes is not None:
            scores["coef_error"] = slopes - self.beta
            scores |= selection(slopes, self.beta, missed=len(self.products))
        elif (terms := fit.terms) is not None:
            true_terms = {*((j,) for j in np.flatnonzero(self.beta).tolist()), *self.products}
            scores |= counted(len(terms), len(true_terms.intersection(terms)), len(true_terms))
        return scores


class FixedRows(Population):
    """One X for every replication. Only the noise is redrawn, and risk is the mean over these rows."""

    products: tuple[tuple[int, ...], ...] = ()

    def __init__(
        self, X: Array, signal: Array, beta: Array, sigma: float, noise: Callable[[Generator, int], Array]
    ) -> None:
        self._rows, self.beta, self.sigma, self._noise = Points(X, signal), beta, sigma, noise

    def draw(self, rng: Generator) -> Data:
        """The same rows, with fresh noise."""
        return Data(self._rows.X, self._rows.signal + self.sigma * self._noise(rng, len(self._rows.X)))

    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        return RegressionScorer(
            beta=self.beta,
            sigma=self.sigma,
            signal_variance=self._rows.variance,
            points=lambda: self._rows,
            shared=False,
            products=self.products,
        )
