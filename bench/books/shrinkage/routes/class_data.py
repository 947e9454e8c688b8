"""The classification data sets that identities are checked on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.random import Generator

from shrinklab.estimators.core.arrays import Array, Indices

from .regression_data import ar, correlate, orthonormal, with_ones

DataSets = Iterator[tuple[Array, Indices]]

CLS = "Two equally likely normal classes with covariance I and centres Δ = 2 apart; n = 200 and p = 5."
SEPARABLE = (
    "Two equally likely normal classes with covariance I and centres Δ = 8 apart; n = 40 and p = 2. A linear "
    "programme certifies that each sample is separable."
)


def cls(rng: Generator, n: int = 200, p: int = 5, delta: float = 2.0, count: int = 50) -> DataSets:
    """The fixture CLS: random labels ±1, and x | y ~ N(y·(Δ/2)·e₁, I)."""
    for _ in range(count):
        X, y = rng.normal(size=(n, p)), rng.choice([-1, 1], n)
        X[:, 0] += y * delta / 2
        yield X, y


def separator(X: Array, y: Indices) -> Array | None:
    """A w, intercept first, with every margin y·wᵀ(1, x) at least 1, if a linear programme finds one."""
    signed = y[:, None] * with_ones(X)
    result = scipy.optimize.linprog(np.zeros(signed.shape[1]), -signed, -np.ones(len(y)), bounds=(None, None))
    return result.x if result.success else None


def separable(rng: Generator, count: int = 50) -> Iterator[tuple[Array, Indices, Array]]:
    """CLS(40, 2, 8) given that it is separable, with the separating w that certifies it."""
    while count:
        X, y = next(cls(rng, 40, 2, 8.0))
        if (w := separator(X, y)) is not None:
            count -= 1
            yield X, y, w


@dataclass(frozen=True)
class GaussianClasses:
    """Class k has probability priors[k] and the law N(means[k], covariances[k])."""

    priors: Array
    means: Array
    covariances: Array

    @classmethod
    def of(cls, priors: list[float], means: Array, scales: list[float], rho: float = 0.5) -> GaussianClasses:
        """Classes whose covariances are multiples of AR(ρ)."""
        return cls(np.array(priors), means, np.multiply.outer(scales, ar(means.shape[1], rho)))

    @classmethod
    def estimated(cls, X: Array, y: Indices) -> GaussianClasses:
        """Class frequencies, means and covariances (divisor n_k − 1)."""
        groups = [X[y == label] for label in np.unique(y)]
        shares = np.array([len(rows) / len(y) for rows in groups])
        return cls(shares, np.array([rows.mean(axis=0) for rows in groups]), np.array([np.cov(g.T) for g in groups]))

    def sample(self, rng: Generator, n: int, exact: bool = False) -> tuple[Array, Indices]:
        """n·π_k rows of class k. If `exact`, the sample's means and covariances equal the population's."""
        counts, p = np.rint(n * self.priors).astype(int), self.means.shape[1]
        noise = (np.sqrt(m - 1) * orthonormal(rng, m, p) if exact else rng.normal(size=(m, p)) for m in counts)
        parts = zip(self.means, self.covariances, noise, strict=True)
        X = np.vstack([mean + correlate(rows, covariance) for mean, covariance, rows in parts])
        return X, np.repeat(np.arange(len(counts)), counts)

    def log_posterior(self, X: Array) -> Array:
        """Bayes' theorem on the normal densities: rows × classes."""
        laws = zip(self.means, self.covariances, strict=True)
        densities = np.column_stack([scipy.stats.multivariate_normal.logpdf(X, *law) for law in laws])
        return scipy.special.log_softmax(np.log(self.priors) + densities, axis=1)
