"""A path is a row of models from the simplest to the most flexible, with what criteria need to choose among them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from shrinklab.estimators import kernels

from .arrays import Array, Indices, Mask
from .fits import LinearFit, LogitFit, QuadraticFit, log_probabilities
from .refinement import WELL_CONDITIONED, refined
from .sample import Sample

_LOG_LOSS_CAP = -np.log(1e-15)
_CHUNK = 20_000


@dataclass(frozen=True)
class LinearPath:
    """Regression models: `coef` has a row for each, and applies to `sample.Z`.

    There may be several rows for each grid value, as where a second parameter is tuned with it.
    """

    sample: Sample
    grid: Any
    coef: Array
    trace: Callable[[], Array] | None = None
    """The slopes' degrees of freedom, where they are not the number of non-zeros."""
    leave_one_out: Callable[[], Array] | None = None
    """The squared error of each row left out (rows × points), where there is a short cut."""
    knots: Array | None = None
    events: Indices | None = None
    """At each knot, j + 1 if variable j enters and −(j + 1) if it leaves."""
    condition: float | Array = 1.0
    """For least squares on subsets, the worst condition number met. If it is given by row, 1 marks the other fits."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "coef", np.ascontiguousarray(self.coef, np.float64))

    def __len__(self) -> int:
        return len(self.coef)

    @property
    def values(self) -> Array:
        """The grid value of each model."""
        return np.repeat(self.grid, len(self) // len(self.grid))

    @cached_property
    def sizes(self) -> Indices:
        return np.count_nonzero(self.coef, axis=1)

    @cached_property
    def df(self) -> Array:
        return np.add(self.trace() if self.trace else self.sizes, float(self.sample.fit_intercept))

    @cached_property
    def deviance(self) -> Array:
        """The residual sums of squares."""
        sample = self.sample
        return np.maximum(sample.n * self._errors(sample.X, sample.y), sample.least_rss)

    def loss(self, X: Array, y: Array) -> Array:
        """Each model's mean squared error on new rows."""
        return self._errors(self.sample.expansion(X) if self.sample.expansion else X, y)

    def _errors(self, X: Array, y: Array) -> Array:
        return kernels.mean_squared_errors(X, y, self.sample.mean, self.sample.scale, self.sample.y_mean, self.coef)

    def fit(self, index: int | slice) -> LinearFit:
        sample, coef = self.sample, self.coef[index]
        if not isinstance(index, slice):
            condition = self.condition[index] if isinstance(self.condition, np.ndarray) else self.condition
            if condition > WELL_CONDITIONED:
                coef = refined(sample, coef, condition)
        coef = coef / sample.scale
        return LinearFit(coef, sample.y_mean - coef @ sample.mean, sample.expansion)

    def status(self, index: int) -> str:
        return "ok"

    def reaches(self, support: Mask) -> bool:
        """Whether some model, between grid points too if the knots are known, uses exactly these columns."""
        if self.knots is None or self.events is None:
            used = self.coef != 0
            return bool(((used[:, : len(support)] == support).all(axis=1) & (self.sizes == support.sum())).any())
        wrong = np.cumsum(np.where(support[np.abs(self.events) - 1], -1, 1) * np.sign(self.events)) + support.sum()
        lasts = np.append(self.knots[1:] < self.knots[:-1], True)[: len(wrong)]
        return not support.any() or bool((lasts & (wrong == 0)).any())


@dataclass(frozen=True)
class ClassPath:
    """Classifiers, one for each grid value."""

    sample: Sample
    grid: Any
    fits: LogitFit | QuadraticFit
    trace: Callable[[], Array] | None = None
    no_mle: bool | None = None
    """Set if the last model is unpenalised: whether it stands in for an MLE that does not exist."""

    leave_one_out = None

    def __len__(self) -> int:
        return len(self.grid)

    @property
    def values(self) -> Array:
        return self.grid

    @cached_property
    def df(self) -> Array:
        if self.trace is None:
            raise ValueError("This method has no degrees of freedom to charge for. Tune it by cross-validation.")
        return self.trace()

    @cached_property
    def deviance(self) -> Array:
        return 2 * self.sample.n * self.loss(self.sample.X, self.sample.y)

    def loss(self, X: Array, y: Indices) -> Array:
        """Each model's mean log loss on new rows. A probability counts as at least 1e-15."""
        total = np.zeros(len(self))
        for first in range(0, len(y), _CHUNK):
            labels = y[first : first + _CHUNK]
            logs = log_probabilities(self.fits.scores(X[first : first + _CHUNK]))
            total += np.minimum(-logs[:, labels, np.arange(len(labels))], _LOG_LOSS_CAP).sum(axis=1)
        return total / len(y)

    def fit(self, index: int | slice) -> LogitFit | QuadraticFit:
        return self.fits[index]

    def status(self, index: int) -> str:
        return "no_mle" if self.lacks_mle(index) else "ok"

    def lacks_mle(self, index: int) -> bool | None:
        """Whether the MLE does not exist, or None if this model is not meant to be one."""
        return self.no_mle if index == len(self) - 1 else None


Path = LinearPath | ClassPath
