"""The truth of the logistic model: labels drawn at log-odds intercept + xᵀβ."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
import scipy
from numpy.random import Generator

from shrinklab.simulations.design import Array, Data, Scorer, Scores, SharedPoints
from shrinklab.simulations.scoring.calibration import normal_intercept, slope_for, softplus
from shrinklab.simulations.scoring.classes import LOG_FLOOR, MOST_ENUMERATED, ClassScorer, ClassTruth, combinations
from shrinklab.simulations.scoring.probabilities import constant_rule
from shrinklab.simulations.scoring.quadrature import mean_expit, normal_nodes

from .covariance import Spherical
from .rows import RowDistribution

_STEPS = (np.arange(800) - 399.5) / 400 * 6


class Logistic(ClassTruth):
    """On any rows. Fits are scored on test points, or on every combination of a few independent binary features."""

    beta: Array

    def __init__(self, rows: RowDistribution, n: int, intercept: float, beta: Array, shared: bool) -> None:
        self._rows, self._n, self.intercept, self.beta, self._shared = rows, n, intercept, beta, shared
        if rows.binary == rows.p <= MOST_ENUMERATED and isinstance(rows.gaussian, Spherical):
            X = combinations(rows.p)
            self.enumeration = X, self._posterior(X), np.where(X, rows.rate, 1 - rows.rate).prod(axis=1)

    def _posterior(self, X: Array) -> Array:
        eta = scipy.special.expit(self.intercept + X @ self.beta)
        return np.array([1 - eta, eta])

    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        X = self._rows.from_white(rng.standard_normal((count, self._rows.p)))
        return X, self._posterior(X)

    def draw(self, rng: Generator) -> Data:
        X, truth = self.points(rng, self._n)
        return Data(X, (rng.spawn(1)[0].random(len(X)) < truth[1]).astype(np.int64))

    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        return ClassScorer(self, stream, points, self._shared)


def _dense_near(centre: float) -> tuple[Array, Array]:
    """Nodes and weights for a standard normal, for integrands that turn sharply there."""
    centre = min(max(centre, -5), 5)
    nodes = centre + (0.04 + abs(centre) / 200) * np.sinh(_STEPS)
    weights = np.exp(-(nodes**2) / 2) * np.cosh(_STEPS)
    return nodes, weights / weights.sum()


class GaussianLogistic(Logistic):
    """The true log-odds are intercept + γU for a standard normal U, and a fitted score is Gaussian given U."""

    def __init__(self, rows: RowDistribution, n: int, intercept: float, beta: Array, shared: bool) -> None:
        super().__init__(rows, n, intercept, beta, shared)
        white = rows.root(beta)
        self._gamma = gamma = math.sqrt(white @ white)
        self._axis = white / gamma if gamma else white
        self._nodes, self._weights = _dense_near(-intercept / gamma if gamma else 0.0)
        self._eta = scipy.special.expit(intercept + gamma * self._nodes)
        self._smooth = nodes, weights = normal_nodes(intercept, gamma)  # far fewer, for integrands with no kink
        self._events = weights * scipy.special.expit(intercept + gamma * nodes)
        self._prevalence, self._moment = float(self._events.sum()), float(self._events @ nodes)

    @cached_property
    def bayes_error(self) -> float:
        return float(np.minimum(self._eta, 1 - self._eta) @ self._weights)

    def _parts(self, slopes: Array) -> tuple[float, float]:
        """The score's slope on U, and its variance in all."""
        white = self._rows.root(slopes)
        return float(white @ self._axis), float(white @ white)

    def linear_error(self, intercept: float, slopes: Array) -> float:
        """By quadrature over U."""
        along, variance = self._parts(slopes)
        centre, rest = intercept + along * self._nodes, math.sqrt(max(variance - along**2, 0))
        predicts_one = scipy.special.ndtr(centre / rest) if rest else centre > 0
        return float((self._eta + predicts_one * (1 - 2 * self._eta)) @ self._weights)

    def linear_log_loss(self, intercept: float, slopes: Array) -> float:
        """E softplus(score) − E[y·score], by quadrature over the score. An impossible class counts as having 1e-15."""
        if not math.isfinite(intercept):
            return -LOG_FLOOR * (self._prevalence if intercept < 0 else 1 - self._prevalence)
        along, variance = self._parts(slopes)
        nodes, weights = normal_nodes(intercept, sd := math.sqrt(variance))
        return float(softplus(intercept + sd * nodes) @ weights) - intercept * self._prevalence - along * self._moment

    def linear_probability_scores(self, intercept: float, slopes: Array) -> Scores:
        """The score is intercept + sd·V, for a standard normal V that has correlation ρ with U.

        The AUC is ½ + Cov(y, Φ(V))/Var(y), as Φ(V) is a row's rank. Calibration needs only E[y] and E[yV] = ρE[yU].
        """
        along, variance = self._parts(slopes)
        prevalence, gamma, sd = self._prevalence, self._gamma, math.sqrt(variance)
        if not sd or not math.isfinite(intercept):
            return constant_rule(prevalence, intercept)
        rho = min(max(along / sd, -1), 1)
        unseen = gamma * math.sqrt(1 - rho**2)  # the SD of the true log-odds given V
        ranks = float(self._events @ scipy.special.ndtr(rho / math.sqrt(2 - rho**2) * self._smooth[0]))
        flattening = math.hypot(1, 0.59 * unseen)
        start = self.intercept / flattening, gamma * rho / flattening  # nearly the log-odds of y given V
        nodes, weights = normal_nodes(intercept, sd) if sd > abs(start[1]) else normal_nodes(*start)
        fitted = scipy.special.expit(intercept + sd * nodes)
        truth = mean_expit(self.intercept + gamma * rho * nodes, unseen)
        return {
            "auc": 0.5 + (ranks - prevalence / 2) / (prevalence * (1 - prevalence)),
            "brier": prevalence + float((fitted * (fitted - 2 * truth)) @ weights),
            "calibration_intercept": normal_intercept(prevalence, sd) - intercept,
            "calibration_slope": slope_for(prevalence, rho * self._moment, *normal_nodes(*start), start) / sd,
        }
