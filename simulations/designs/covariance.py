"""Covariances Σ = LLᵀ that are applied without a p × p matrix. Both operations act on the last axis."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from shrinklab.simulations.design import Array

_BLOCK = 48


class Covariance(Protocol):
    def colour(self, white: Array) -> Array:
        """Lw: rows of unit covariance become rows of covariance Σ. The argument may be overwritten."""

    def root(self, vector: Array) -> Array:
        """Lᵀv, whose squared length is vᵀΣv."""


@dataclass(frozen=True)
class Spherical:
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
    def _fresh(self) -> float:
        return (1 - self.rho**2) ** 0.5

    def colour(self, white: Array) -> Array:
        white[..., 1:] *= self._fresh
        return self._recur(white)

    def root(self, vector: Array) -> Array:
        out = self._recur(vector[..., ::-1].copy())[..., ::-1]
        out[..., 1:] *= self._fresh
        return out

    def uncolour(self, rows: Array) -> Array:
        return np.concatenate([rows[..., :1], (rows[..., 1:] - self.rho * rows[..., :-1]) / self._fresh], axis=-1)


def autoregressive(rho: float) -> Covariance:
    return Autoregressive(rho) if rho else Spherical()


@dataclass(frozen=True)
class Blocks:
    """The first `groups` runs of `size` features have correlation ρ within a run; all else is independent."""

    rho: float
    size: int
    groups: int = 1

    def colour(self, white: Array) -> Array:
        own, common = (1 - self.rho) ** 0.5, (1 + (self.size - 1) * self.rho) ** 0.5
        inside = white[..., : self.size * self.groups]
        runs = inside.reshape(*white.shape[:-1], self.groups, self.size)
        inside[...] = (own * runs + (common - own) * runs.mean(axis=-1, keepdims=True)).reshape(inside.shape)
        return white

    def root(self, vector: Array) -> Array:
        return self.colour(vector.copy())


@dataclass(frozen=True)
class Decoy:
    """Feature number `s` has correlation ρ with each of the s before it; all else is independent."""

    rho: float
    s: int

    @property
    def _fresh(self) -> float:
        return (1 - self.s * self.rho**2) ** 0.5

    def colour(self, white: Array) -> Array:
        white[..., self.s] = self.rho * white[..., : self.s].sum(axis=-1) + self._fresh * white[..., self.s]
        return white

    def root(self, vector: Array) -> Array:
        out = vector.copy()
        out[..., : self.s] += self.rho * vector[..., self.s, None]
        out[..., self.s] *= self._fresh
        return out
