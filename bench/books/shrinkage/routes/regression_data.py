"""The regression data sets that identities are checked on."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from shrinklab.estimators.core.arrays import Array

DataSets = Iterator[tuple[Array, Array]]

LAM = 10.0
"""The penalty that goes with `reg`."""
BETA = np.array([3, 1.5, 0, 0, 2, 0, 0, 0])

REG = (
    "The standard data: n = 60, p = 8, normal features with correlation 0.5^|i−j|, standardised; "
    "β = (3, 1.5, 0, 0, 2, 0, 0, 0); normal noise, with σ = 1 unless another is given."
)
WIDE = "The wide data: the standard data with n = 20, and null features added."
ALTERNATING = (
    "The searches' data: n = 50, p = 10, β = ±0.5 in turn and σ = 1, with independent features, with correlation "
    "0.8^|i−j|, and with orthonormal columns."
)

ORTHONORMAL_Z = np.array([-4, -2.5, -2.2, -1, 0.5, 2, 2.4, 5])
ORTHONORMAL_LAM = 4.5
"""Its three candidate thresholds, √λ, λ/2 and λ, each cut ORTHONORMAL_Z at a different place."""

SEARCH_DESIGNS = {"independent features": 0.0, "AR(0.8) features": 0.8, "orthonormal columns": None}
"""Values of `rho` for `alternating`."""


def ar(p: int, rho: float) -> Array:
    """Σ_ij = ρ^|i−j|."""
    return rho ** np.abs(np.subtract.outer(np.arange(p), np.arange(p)))


def correlate(X: Array, covariance: Array) -> Array:
    """Turn rows of covariance I into rows of this covariance."""
    return X @ np.linalg.cholesky(covariance).T


def centre(values: Array) -> Array:
    return values - values.mean(axis=0)


def standardise(X: Array, like: Array | None = None) -> Array:
    """Centre and scale by the moments of `like`, or by X's own."""
    like = X if like is None else like
    return (X - like.mean(axis=0)) / like.std(axis=0)


def with_ones(X: Array) -> Array:
    return np.column_stack([np.ones(len(X)), X])


def rescale_first(X: Array) -> Array:
    """The first column in units 100 times as large."""
    return np.column_stack([0.01 * X[:, 0], X[:, 1:]])


def orthonormal(rng: Generator, n: int, p: int) -> Array:
    """Centred columns with XᵀX = I."""
    return np.linalg.qr(centre(rng.normal(size=(n, p))))[0]


def features(rng: Generator, n: int, p: int, rho: float) -> Array:
    return correlate(rng.normal(size=(n, p)), ar(p, rho))


def linear(
    rng: Generator, n: int, beta: Array, rho: float, count: int, sigma: float = 1.0, standardised: bool = True
) -> DataSets:
    """y = Xβ + noise, with AR(ρ) features."""
    for _ in range(count):
        X = features(rng, n, len(beta), rho)
        X = standardise(X) if standardised else X
        yield X, X @ beta + rng.normal(0, sigma, n)


def reg(rng: Generator, count: int = 50, sigma: float = 1.0, standardised: bool = True) -> DataSets:
    """The fixture REG: n = 60, p = 8, AR(0.5) features and three real effects."""
    return linear(rng, 60, BETA, 0.5, count, sigma, standardised)


def wide_reg(rng: Generator, p: int = 100, count: int = 50) -> DataSets:
    """REG with 20 rows, and null features added up to p."""
    return linear(rng, 20, np.pad(BETA, (0, p - len(BETA))), 0.5, count)


def alternating(rng: Generator, rho: float | None, count: int) -> DataSets:
    """n = 50, p = 10 and β = ±0.5 in turn, where greedy search often errs. With no `rho`, XᵀX = nI exactly."""
    n, beta = 50, 0.5 * (-1.0) ** np.arange(10)
    for _ in range(count):
        X = np.sqrt(n) * orthonormal(rng, n, len(beta)) if rho is None else features(rng, n, len(beta), rho)
        yield X, X @ beta + rng.normal(size=n)


def with_solution(rng: Generator, gram: Array, z: Array, n: int = 60) -> tuple[Array, Array]:
    """Centred columns with XᵀX = `gram`, and a noisy response whose least-squares slopes are exactly z."""
    Q, noise = orthonormal(rng, n, len(z)), rng.normal(size=n)
    X = correlate(Q, gram)
    return X, X @ z + noise - Q @ (Q.T @ noise)
