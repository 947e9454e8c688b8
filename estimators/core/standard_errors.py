"""The classical standard errors of least squares, and its t intervals."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from .arrays import Array
from .least_squares import full_model
from .sample import Sample

_UNIDENTIFIED = 1e-8  # the share of a contrast's squared length that may lie where the columns do not vary


@dataclass(frozen=True)
class LeastSquaresErrors:
    """What they are computed from when asked for. It holds no rows, so a fitted class can keep it."""

    products: Array | None
    """ZᵀZ; None if nothing is left to estimate the noise from."""
    variance: float
    df: int
    scale: Array
    centre: Array | None
    """The columns' means, on the scale of Z; None without an intercept."""
    total_weight: float
    tolerance: float

    @classmethod
    def of(cls, sample: Sample) -> LeastSquaresErrors:
        """For least squares on all the sample's columns."""
        sample = sample.standardised
        model = sample.shared(full_model)
        df, products, variance = model.residual_df, None, math.nan
        if df > 0 and sample.p <= sample.n:
            residuals = sample.response - sample.Z.dot(model.path.coef[0])
            products, variance = sample.gram.base, residuals.dot(residuals) / df
        centre = sample.mean * sample.inverse_scale if sample.fit_intercept else None
        return cls(products, variance, df, sample.scale, centre, sample.total_weight, sample.tolerance)

    def slopes(self) -> Array:
        """In the original units. NaN for a column that is constant, or a combination of others."""
        if self.products is None:
            return np.full(len(self.scale), np.nan)
        return np.sqrt(self.variance * self._spreads(np.eye(len(self.scale)))) / self.scale

    def intercept(self) -> float:
        """0 if none was fitted."""
        if self.centre is None:
            return 0.0
        return math.sqrt(self.variance * (1 / self.total_weight + self._spreads(self.centre[None])[0]))

    @property
    def multiple(self) -> float:
        """How many standard errors a 95% interval reaches to each side."""
        return float(scipy.special.stdtrit(self.df, 0.975)) if self.df > 0 else math.nan

    def _spreads(self, contrasts: Array) -> Array:
        """cᵀ(ZᵀZ)⁻c for each row c, or NaN if the data do not identify it."""
        if self.products is None:
            return np.full(len(contrasts), np.nan)
        values, vectors = np.linalg.eigh(self.products)
        kept, squares = values > self.tolerance * self.total_weight, np.square(contrasts @ vectors)
        identified = squares[:, ~kept].sum(axis=1) <= _UNIDENTIFIED * np.maximum(squares.sum(axis=1), 1)
        return np.where(identified, squares[:, kept] @ (1 / values[kept]), np.nan)
