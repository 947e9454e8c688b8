"""Rows that count for more or less than one."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices, Mask, read_only, sealed
from .errors import BadData
from .sample import Sample, others


def checked_weights(sample_weight: ArrayLike, n: int) -> Array:
    """A weight for each of n rows. Raises BadData unless they are finite, none is negative, and one is positive."""
    try:
        weights = np.asarray(sample_weight, np.float64)
    except TypeError, ValueError:
        raise BadData("sample_weight holds something other than numbers. Give one number for each row.") from None
    weights = np.full(n, weights) if weights.ndim == 0 else np.ascontiguousarray(weights)
    if weights.shape != (n,):
        raise BadData(f"X has {n} rows but sample_weight has shape {weights.shape}. Give one weight for each row.")
    if not (valid := np.isfinite(weights) & (weights >= 0)).all():
        row = int(valid.argmin())
        raise BadData(f"sample_weight is {weights[row]} in row {row}. Give finite weights, none of them negative.")
    if not weights.any():
        raise BadData("sample_weight is zero in every row. Give some rows a positive weight.")
    if not 1e-30 < weights.max() < 1e30:
        raise BadData(f"The largest sample_weight is {weights.max():g}. Rescale the weights to bring it nearer 1.")
    return weights


def among_weighted(splits: Iterable[tuple[Indices, Indices]], weights: Array) -> tuple[tuple[Indices, Indices], ...]:
    """Splits without the rows of weight 0, and renumbered to match. One that then tests nothing is left out."""
    kept = weights > 0
    numbers = np.cumsum(kept) - 1
    return tuple((numbers[train[kept[train]]], numbers[test[kept[test]]]) for train, test in splits if kept[test].any())


class WeightedSample(Sample):
    """A sample with a positive weight for each row, whose means and SDs are weighted.

    For regression the rows of `Z` and `response` are also multiplied by √weight, which turns weighted least squares
    into plain least squares.
    """

    weights: Array

    def __init__(self, plain: Sample, weights: Array) -> None:
        self.X, self.y, self.n, self.p, self.classes = plain.X, plain.y, plain.n, plain.p, plain.classes
        self.standardize, self.fit_intercept, self.share = plain.standardize, plain.fit_intercept, plain.share
        self.varies, self.n_varying = plain.varies, plain.n_varying
        self.noise, self.epsilons, self._shared = plain.noise, plain.epsilons, {}
        self.weights, self._total = read_only(weights), float(weights.sum())
        mean, centred = self._centred(self.X)
        sd = np.sqrt(weights @ centred**2 / self._total) * self.varies
        self.mean, self.scale = sealed(mean), sealed(np.where((sd > 0) & self.standardize, sd, 1.0))
        self.inverse_scale, self.sd = sealed(self.varies / self.scale), sealed(sd / self.scale)
        self.y_mean = 0.0
        if not self.classes:
            y_mean, centred = self._centred(self.y)
            self.y_mean, self.response = float(y_mean), sealed(np.sqrt(weights) * centred * (plain.yy > 0))
            self.yy = float(self.response.dot(self.response))

    def _centred(self, values: Array) -> tuple[Array, Array]:
        """The mean, and the values less it. Measuring from the heaviest row keeps a large mean from costing digits."""
        if not self.fit_intercept:
            return np.zeros(values.shape[1:]), values
        origin = values[self.weights.argmax()]
        deviations = values - origin
        offset = self.weights @ deviations / self._total
        return origin + offset, deviations - offset

    @property
    def total_weight(self) -> float:
        """The sum of the rows' weights."""
        return self._total

    @cached_property
    def _scaled(self) -> tuple[Array, Array]:
        Z = self._centred(self.X)[1] * self.inverse_scale
        if not self.classes:
            Z *= np.sqrt(self.weights)[:, None]
        return sealed(Z), sealed(np.einsum("ij,ij->j", Z, Z))

    def _with_weights(self, plain: Sample) -> Sample:
        return WeightedSample(plain, self.weights)

    def only(self, rows: Indices | Mask) -> Sample:
        """Some of the rows, with their weights."""
        weights = self.weights[rows]
        plain = self._plain(self.X[rows], self.y[rows], self.standardize, float(weights.sum()) / self._total)
        return WeightedSample(plain, weights)

    def without(self, rows: Indices) -> Sample:
        """The sample less some rows."""
        return self.only(others(self.n, rows))
