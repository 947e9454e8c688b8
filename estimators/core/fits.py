"""Fitted models, in the original units. Leading axes of their arrays, if any, run along a path."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from .arrays import Array
from .expansion import Expansion


@dataclass(frozen=True)
class LinearFit:
    """A regression that is linear in the columns, or in their `expansion`."""

    coef: Array
    intercept: float | Array
    expansion: Expansion | None = None

    @property
    def slopes(self) -> Array | None:
        """The coefficients, if the model is linear in the columns it was given."""
        return None if self.expansion else self.coef

    @property
    def terms(self) -> list[tuple[int, ...]] | None:
        """The columns and products in use, if there were products to choose from."""
        return [self.expansion.terms[j] for j in np.flatnonzero(self.coef)] if self.expansion else None

    def predict(self, X: Array) -> Array:
        """The fitted mean at each row."""
        coef = self.coef
        if self.expansion:
            used = np.flatnonzero(np.atleast_2d(coef).any(axis=0))
            X = replace(self.expansion, terms=tuple(self.expansion.terms[j] for j in used))(X)
            coef = coef[..., used]
        return coef @ X.T + np.asarray(self.intercept)[..., None]


@dataclass(frozen=True)
class LogitFit:
    """A linear score for each class: `coef` is K × p. A class that was never seen has an intercept of −∞."""

    coef: Array
    intercept: Array
    se: Array | None = None
    """Wald standard errors, K × (p + 1), the intercept's last."""
    calibrated: bool = True
    """Whether the scores are log-probabilities, up to a constant for each row."""

    @property
    def slopes(self) -> Array:
        """`coef`, under the name that scoring asks for."""
        return self.coef

    def __getitem__(self, index: int | slice) -> LogitFit:
        return LogitFit(self.coef[index], self.intercept[index], self.se, self.calibrated)

    def with_arrays(self, change: Callable[[Array], Array]) -> LogitFit:
        """The same fit, with `change` applied to each of its arrays."""
        se = None if self.se is None else change(self.se)
        return LogitFit(change(self.coef), change(self.intercept), se, self.calibrated)

    def scores(self, X: Array) -> Array:
        """K × rows."""
        flat = self.coef.reshape(-1, X.shape[1]) @ X.T
        return flat.reshape(*self.intercept.shape, X.shape[0]) + self.intercept[..., None]


@dataclass(frozen=True)
class Precision:
    """An inverse covariance, basisᵀ·diag(weights)·basis + ridge·I, and the covariance's log-determinant."""

    basis: Array
    weights: Array
    ridge: Array
    log_determinant: Array

    def __getitem__(self, index: int | slice) -> Precision:
        return Precision(self.basis, self.weights[index], self.ridge[index], self.log_determinant[index])

    def with_arrays(self, change: Callable[[Array], Array]) -> Precision:
        """The same matrix, with `change` applied to each of its arrays."""
        return Precision(change(self.basis), change(self.weights), change(self.ridge), change(self.log_determinant))

    def times(self, rows: Array) -> Array:
        """Each row times the inverse covariance."""
        return ((rows @ self.basis.T) * self.weights[..., None, :]) @ self.basis + self.ridge[..., None, None] * rows

    def distances(self, rows: Array) -> Array:
        """Squared Mahalanobis lengths."""
        return self.weights @ (self.basis @ rows.T) ** 2 + self.ridge[..., None] * np.einsum("ij,ij->i", rows, rows)


@dataclass(frozen=True)
class QuadraticFit:
    """A Gaussian for each class that was seen, in the coordinates (X − mean)·inverse_scale."""

    mean: Array
    inverse_scale: Array
    means: Array
    log_priors: Array
    precisions: dict[int, Precision]

    slopes: ClassVar[None] = None
    calibrated: ClassVar[bool] = True

    def __getitem__(self, index: int | slice) -> QuadraticFit:
        precisions = {k: precision[index] for k, precision in self.precisions.items()}
        return QuadraticFit(self.mean, self.inverse_scale, self.means, self.log_priors, precisions)

    def with_arrays(self, change: Callable[[Array], Array]) -> QuadraticFit:
        """The same fit, with `change` applied to each of its arrays."""
        precisions = {k: precision.with_arrays(change) for k, precision in self.precisions.items()}
        moments = change(self.mean), change(self.inverse_scale), change(self.means), change(self.log_priors)
        return QuadraticFit(*moments, precisions)

    def scores(self, X: Array) -> Array:
        """K × rows log-probabilities, up to a constant for each row."""
        Z = (X - self.mean) * self.inverse_scale
        leading = next(iter(self.precisions.values())).ridge.shape
        out = np.full((*leading, len(self.means), len(X)), -np.inf)
        for k, precision in self.precisions.items():
            penalty = precision.distances(Z - self.means[k]) + precision.log_determinant[..., None]
            out[..., k, :] = self.log_priors[k] - penalty / 2
        return out


Fit = LinearFit | LogitFit | QuadraticFit


def log_probabilities(scores: Array) -> Array:
    """Normalise K × rows scores."""
    shifted = scores - scores.max(axis=-2, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True))
