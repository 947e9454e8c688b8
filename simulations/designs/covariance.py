"""Covariances Σ = LLᵀ, applied without a p × p matrix unless one is given. Both operations act on the last axis."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from shrinklab.simulations.design import Array

_BLOCK = 48


class Covariance(Protocol):
    """A covariance, known by what its factor L does."""

    def colour(self, white: Array) -> Array:
        """Lw: rows of unit covariance become rows of covariance Σ. The argument may be overwritten."""

    def root(self, vector: Array) -> Array:
        """Lᵀv, whose squared length is vᵀΣv."""


@dataclass(frozen=True)
class Spherical:
    """Σ = sd²·I."""

    sd: float = 1.0

    def colour(self, white: Array) -> Array:
        return white if self.sd == 1 else white * self.sd

    root = colour


@dataclass(frozen=True)
class Autoregressive:
    """Σ_ij = ρ^|i − j|."""

    rho: float

    @cached_property
    def _powers(self) -> Array:
        lags = np.arange(_BLOCK + 1) - np.arange(_BLOCK + 1)[:, None]
        return np.triu(self.rho ** np.abs(lags))

    def _recur(self, x: Array) -> Array:
        """x_j += ρ·x_(j−1) for each j in turn, in place, a block of columns to a matrix product."""
        for first in range(0, x.shape[-1] - 1, _BLOCK):
            block = x[..., first : first + _BLOCK + 1]
            block[...] = block @ self._powers[: block.shape[-1], : block.shape[-1]]
        return x

    @property
    def _innovation_sd(self) -> float:
        return (1 - self.rho**2) ** 0.5

    def colour(self, white: Array) -> Array:
        """Lw, by the AR(1) recursion, in place."""
        white[..., 1:] *= self._innovation_sd
        return self._recur(white)

    def root(self, vector: Array) -> Array:
        """Lᵀv, by the recursion run backwards."""
        out = self._recur(vector[..., ::-1].copy())[..., ::-1]
        out[..., 1:] *= self._innovation_sd
        return out

    def uncolour(self, rows: Array) -> Array:
        """L⁻¹x: the inverse of `colour`."""
        return np.concatenate(
            [rows[..., :1], (rows[..., 1:] - self.rho * rows[..., :-1]) / self._innovation_sd], axis=-1
        )


def autoregressive(rho: float) -> Covariance:
    """The AR(1) covariance, or the cheaper identity if ρ is 0."""
    return Autoregressive(rho) if rho else Spherical()


@dataclass(frozen=True)
class Blocks:
    """The first `groups` runs of `size` features have correlation ρ within a run; all else is independent."""

    rho: float
    size: int
    groups: int = 1

    def colour(self, white: Array) -> Array:
        """Lw, in place. L is the symmetric root, which scales a run's mean and the deviations from it apart."""
        within, between = (1 - self.rho) ** 0.5, (1 + (self.size - 1) * self.rho) ** 0.5
        inside = white[..., : self.size * self.groups]
        runs = inside.reshape(*white.shape[:-1], self.groups, self.size)
        inside[...] = (within * runs + (between - within) * runs.mean(axis=-1, keepdims=True)).reshape(inside.shape)
        return white

    def root(self, vector: Array) -> Array:
        """Lᵀv, which is Lv."""
        return self.colour(vector.copy())


@dataclass(frozen=True)
class Tiled:
    """Runs of `size` features with correlation ρ within a run cover all the features. The last run may be shorter."""

    rho: float
    size: int

    def colour(self, white: Array) -> Array:
        """Lw, in place."""
        groups, rest = divmod(white.shape[-1], self.size)
        if rest:
            Blocks(self.rho, rest).colour(white[..., -rest:])
        return Blocks(self.rho, self.size, groups).colour(white) if groups else white

    def root(self, vector: Array) -> Array:
        """Lᵀv, which is Lv."""
        return self.colour(vector.copy())


class Dense:
    """Any positive semi-definite matrix. L is its Cholesky factor or, if it is singular, its symmetric root."""

    def __init__(self, matrix: Array) -> None:
        try:
            self._factor = np.linalg.cholesky(matrix)
        except np.linalg.LinAlgError:
            values, vectors = np.linalg.eigh(matrix)
            self._factor = (vectors * np.sqrt(np.where(values > 1e-14 * values[-1], values, 0))) @ vectors.T

    def colour(self, white: Array) -> Array:
        return white @ self._factor.T

    def root(self, vector: Array) -> Array:
        return vector @ self._factor


@dataclass(frozen=True)
class Decoy:
    """Feature number `s` has correlation ρ with each of the s before it; all else is independent."""

    rho: float
    s: int

    @property
    def _innovation_sd(self) -> float:
        return (1 - self.s * self.rho**2) ** 0.5

    def colour(self, white: Array) -> Array:
        """Lw, in place. Only the decoy changes."""
        white[..., self.s] = self.rho * white[..., : self.s].sum(axis=-1) + self._innovation_sd * white[..., self.s]
        return white

    def root(self, vector: Array) -> Array:
        out = vector.copy()
        out[..., : self.s] += self.rho * vector[..., self.s, None]
        out[..., self.s] *= self._innovation_sd
        return out
