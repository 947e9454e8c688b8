"""The distribution of a row of X: Gaussian, except that its first columns may be cut into 0 and 1."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from shrinklab.simulations.design import Array

from .covariance import Covariance, Dense


@dataclass(frozen=True)
class RowDistribution:
    """A binary column is 1 where its Gaussian one is among the highest `rate` of its values."""

    p: int
    gaussian: Covariance
    binary: int = 0
    rate: float = 0.5

    @cached_property
    def threshold(self) -> float:
        """In SDs of the Gaussian column."""
        return float(-scipy.special.ndtri(self.rate))

    @cached_property
    def binary_roots(self) -> Array:
        """Rows of the factor L: those of the Gaussian columns behind the binary ones."""
        return self.gaussian.root(np.eye(self.binary, self.p))

    @cached_property
    def _sds(self) -> Array:
        return np.linalg.norm(self.binary_roots, axis=1)

    def from_white(self, white: Array) -> Array:
        """Rows from uncorrelated standard normal ones, which may be overwritten."""
        X = self.gaussian.colour(white)
        if self.binary:
            X[:, : self.binary] = X[:, : self.binary] > self.threshold * self._sds
        return X

    def mean_of(self, slopes: Array) -> Array:
        """The mean of xᵀslopes."""
        return self.rate * slopes[..., : self.binary].sum(axis=-1)

    def root(self, slopes: Array) -> Array:
        """A vector whose squared length is the variance of xᵀslopes.

        By Stein's lemma, a binary column is a multiple of its Gaussian one plus a residual that is uncorrelated with
        every Gaussian column.
        """
        if not self.binary:
            return self.gaussian.root(slopes)
        linear = slopes.copy()
        linear[..., : self.binary] *= self._density / self._sds
        return np.concatenate([self.gaussian.root(linear), self._residuals.root(slopes[..., : self.binary])], axis=-1)

    @property
    def _density(self) -> float:
        return math.exp(-(self.threshold**2) / 2) / math.sqrt(2 * math.pi)

    @cached_property
    def _residuals(self) -> Covariance:
        """At correlation ρ, two columns both pass the threshold t with chance rate − 2T(t, √((1 − ρ)/(1 + ρ)))."""
        rho = np.clip(self.binary_roots @ self.binary_roots.T / np.outer(self._sds, self._sds), -1, 1)
        np.fill_diagonal(rho, 1)
        both = self.rate - 2 * scipy.special.owens_t(self.threshold, np.tan(np.arccos(rho) / 2))
        return Dense(both - self.rate**2 - self._density**2 * rho)
