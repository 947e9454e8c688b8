"""Scoring a classifier against the true class probabilities."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.random import Generator

from shrinklab.simulations.design import Array, ClassFit, Data, Population, Scorer, Scores, SharedPoints

from .probabilities import auc, calibration
from .selection import selection

EVALUATION_POINTS = 256
TEST_POINTS = 2000
MOST_ENUMERATED = 14
"""Up to this many binary features, every combination is listed."""
_WALD = 1.959963984540054
LOG_FLOOR = np.log(1e-15)


def combinations(p: int) -> Array:
    """Every row of p zeros and ones."""
    return (np.arange(2**p)[:, None] >> np.arange(p) & 1).astype(float)


def normalised(scores: Array) -> Array:
    """Classes × rows scores as probabilities."""
    odds = np.exp(scores - scores.max(axis=-2, keepdims=True))
    return odds / odds.sum(axis=-2, keepdims=True)


def log_losses(scores: Array) -> Array:
    """−log of each probability. An impossible class counts as having 1e-15."""
    shifted = scores - scores.max(axis=0)
    return np.log(np.exp(shifted).sum(axis=0)) - np.where(np.isneginf(shifted), LOG_FLOOR, shifted)


def decisions(fit: ClassFit, X: Array, scores: Array) -> np.ndarray:
    """The class of highest score, unless a fit that is not linear makes decisions of its own."""
    labels = getattr(fit, "labels", None) if fit.slopes is None else None
    return labels(X) if labels else scores.argmax(axis=0)


def probability_scores(fit: ClassFit, X: Array, scores: Array, truth: Array, weights: Array, is_sample: bool) -> Scores:
    """The Brier score, and for two classes the AUC and calibration, from a fit's `scores` at the rows X."""
    out: Scores = {}
    if fit.calibrated:
        squares = float(((normalised(scores) - truth) ** 2 + truth * (1 - truth)).sum(axis=0) @ weights)
        out["brier"] = squares / 2 if len(truth) == 2 else squares
    if len(truth) > 2:
        return out
    margins = getattr(fit, "margins", None) if fit.slopes is None and not fit.calibrated else None
    score = margins(X) if margins else scores[1] - scores[0]
    if (area := auc(score, truth[1], weights, is_sample)) is not None:
        out["auc"] = area
    return out | calibration(score, truth[1], weights) if fit.calibrated else out


class ClassTruth(Population):
    """`beta` is set where the log-odds are linear: the slopes for two classes, else centred slopes for each class."""

    classes = 2
    beta: Array | None = None
    enumeration: tuple[Array, Array, Array] | None = None
    """Every possible row, with the true probabilities at it and its own probability, if they are few enough."""

    @property
    def bayes_error(self) -> float | None:
        """The error rate of the best possible rule; None if it must be taken on each replication's test rows."""
        return None

    @abstractmethod
    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        """Fresh rows, and the true probabilities at them (classes × rows)."""

    def test_set(self, rng: Callable[[], Generator]) -> tuple[Array, Array, Array]:
        """Rows, their probabilities and their weights, on which to judge a rule that no formula covers."""
        if self.enumeration is not None:
            return self.enumeration
        X, truth = self.points(rng(), TEST_POINTS)
        return X, truth, np.full(len(X), 1 / len(X))

    def linear_error(self, intercept: float, slopes: Array) -> float | None:
        """The exact error rate of predicting class 1 where intercept + xᵀslopes > 0, if there is a formula."""
        return None

    def linear_log_loss(self, intercept: float, slopes: Array) -> float | None:
        """The expected log loss of the log-odds intercept + xᵀslopes, if there is a formula."""
        return None

    def linear_probability_scores(self, intercept: float, slopes: Array) -> Scores | None:
        """The AUC, Brier score and calibration of those log-odds, if there are formulas."""
        return None

    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        return ClassScorer(self, stream, points)


class ClassScorer(Scorer):
    """Scores a classifier's predictions and, where the truth is linear, its coefficients."""

    def __init__(
        self, truth: ClassTruth, stream: Callable[[], Generator], points: SharedPoints, shared: bool = True
    ) -> None:
        self._truth, self._stream, self._points, self._shared = truth, stream, points, shared
        self.classes, self.beta = truth.classes, truth.beta

    def __call__(self, fit: ClassFit) -> Scores:
        scores = self._predictions(fit) | self._coefficients(fit)
        return scores if fit.slopes is None else scores | selection(fit.slopes, self.beta)

    def errors(self, fit: ClassFit) -> Array:
        """For two classes, the error in one probability; for more, in all of them, with half the weight."""
        X, truth = self._points.get(lambda rng: self._truth.points(rng, EVALUATION_POINTS))
        gaps = normalised(fit.scores(X)) - truth
        if self.classes == 2:
            return gaps[..., 1, :] / np.sqrt(len(X))
        return gaps.reshape(*gaps.shape[:-2], -1) / np.sqrt(2 * len(X))

    def uses_points(self, fit: ClassFit) -> bool:
        return self._shared

    @cached_property
    def _test_set(self) -> tuple[Array, Array, Array]:
        return self._truth.test_set(self._stream)

    def _predictions(self, fit: ClassFit) -> Scores:
        error, loss, exact, bayes = None, None, None, self._truth.bayes_error
        if self.classes == 2 and fit.slopes is not None:
            rule = float(fit.intercept[1] - fit.intercept[0]), fit.slopes[1] - fit.slopes[0]
            error, loss = self._truth.linear_error(*rule), self._truth.linear_log_loss(*rule)
            exact = self._truth.linear_probability_scores(*rule)
        out: Scores = {} if exact is None else exact if fit.calibrated else {"auc": exact["auc"]}
        if error is None or bayes is None or exact is None or (loss is None and fit.calibrated):
            X, truth, weights = self._test_set
            scores, likeliest = fit.scores(X), truth.max(axis=0)
            bayes = float((1 - likeliest) @ weights) if bayes is None else bayes
            if error is None:  # only the excess is sampled, and no label is: far less noise than counting mistakes
                error = bayes + (likeliest - truth[decisions(fit, X, scores), np.arange(len(X))]) @ weights
            loss = float((truth * log_losses(scores)).sum(axis=0) @ weights)
            out = out or probability_scores(fit, X, scores, truth, weights, self._truth.enumeration is None)
        out |= {"accuracy": 1 - error, "bayes_error": bayes, "excess_error": error - bayes}
        if fit.calibrated:
            out |= {"log_loss": loss, "prediction_error": self.errors(fit).astype(np.float32)}
        return out

    def _coefficients(self, fit: ClassFit) -> Scores:
        slopes = fit.slopes
        if self.beta is None or slopes is None or not fit.calibrated or not np.isfinite(fit.intercept).all():
            return {}
        error = (slopes[1] - slopes[0] if self.classes == 2 else slopes - slopes.mean(axis=0)) - self.beta
        scores: Scores = {"coef_error": error.ravel()}
        if fit.se is not None:
            se = fit.se[1, :-1] if self.classes == 2 else fit.se[:, :-1]
            if (known := np.isfinite(se)).any():
                scores["coverage"] = float(np.mean(np.abs(error[known]) <= _WALD * se[known]))
        return scores
