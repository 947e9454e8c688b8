"""Scoring a regression against a known truth."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.random import Generator

from shrinklab.simulations.design import Array, Data, Population, RegressionFit, Scores


class RegressionTruth(Population):
    """Risk is the mean squared distance between the fitted and the true mean of y."""

    signal_variance: float
    products: tuple[tuple[int, ...], ...] = ()
    """True terms beyond the linear ones."""

    @property
    @abstractmethod
    def points(self) -> tuple[Array, Array]:
        """Fixed rows, and the true mean at each, on which a fit is judged where no formula applies."""

    @cached_property
    def _metric(self) -> Array:
        """R with ‖R(b, w, −1)‖² equal to the risk on the points."""
        X, signal = self.points
        return np.asarray(np.linalg.qr(np.column_stack([np.ones(len(X)), X, signal]) / np.sqrt(len(X)), mode="r"))

    def linear_errors(self, slopes: Array, intercept: Array) -> Array:
        """`errors` of the linear fit with these coefficients."""
        R = self._metric
        return intercept[..., None] * R[:, 0] + slopes @ R[:, 1:-1].T - R[:, -1]

    def errors(self, fit: RegressionFit) -> Array:
        """By formula for a linear fit, and on `points` for any other."""
        if fit.slopes is not None:
            return self.linear_errors(fit.slopes, np.asarray(fit.intercept))
        X, signal = self.points
        return (fit.predict(X) - signal) / np.sqrt(len(X))

    def scorer(self, data: Data, stream: Callable[[], Generator]) -> Callable[[RegressionFit], Scores]:
        """Scores a fit's risk and, where there is a true beta, its coefficients and selection."""
        return self._score

    def _score(self, fit: RegressionFit) -> Scores:
        errors, slopes = self.errors(fit), fit.slopes
        risk = float(errors @ errors)
        scores: Scores = {"prediction_error": errors}
        if self.signal_variance > 0:
            scores["relative_risk"] = risk / self.signal_variance
        if self.sigma is not None and (total := self.signal_variance + self.sigma**2) > 0:
            scores["pve"] = (self.signal_variance - risk) / total
        if self.beta is None:
            return scores
        (support,) = self.beta.nonzero()
        if slopes is not None:
            scores["coef_error"] = slopes - self.beta
            found, true = slopes[support], self.beta[support]
            scores |= self._selection(np.count_nonzero(slopes), np.count_nonzero(found), len(support))
            scores["sign_recovery"] = scores["exact_recovery"] and float((np.sign(found) == np.sign(true)).all())
        elif (terms := fit.terms) is not None:
            true_terms = {*((j,) for j in support.tolist()), *self.products}
            scores |= self._selection(len(terms), len(true_terms.intersection(terms)), len(support))
        return scores

    def _selection(self, size: int | np.intp, right: int | np.intp, true_slopes: int) -> Scores:
        missed = true_slopes + len(self.products) - right
        return {
            "exact_recovery": float(size == right and not missed),
            "false_positives": size - right,
            "false_negatives": missed,
            "fdr": (size - right) / max(size, 1),
            "size": size,
        }


class FixedRows(RegressionTruth):
    """One X for every replication. Only the noise is redrawn, and risk is the mean over these rows."""

    def __init__(
        self, X: Array, signal: Array, beta: Array, sigma: float, noise: Callable[[Generator, int], Array]
    ) -> None:
        self._X, self._signal, self.beta, self._sigma, self._noise = X, signal, beta, sigma, noise
        self.sigma, self.signal_variance = sigma, float(signal.var())

    @property
    def points(self) -> tuple[Array, Array]:
        return self._X, self._signal

    def draw(self, rng: Generator) -> Data:
        """The same rows, with fresh noise."""
        return Data(self._X, self._signal + self._sigma * self._noise(rng, len(self._X)))
