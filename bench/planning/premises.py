"""What the formulas of `measure=theory` need to know of a design. Whatever it cannot supply raises `Unmet`."""

from functools import cached_property

import numpy as np

from shrinklab.simulations.design import Array, Design
from shrinklab.simulations.designs.covariance import Dense, Spherical
from shrinklab.simulations.designs.features import Features
from shrinklab.simulations.designs.regression import Linear

MOST_COLUMNS = 3000
"""Of a covariance matrix that is formed while planning."""


class Unmet(Exception):
    """A premise does not hold. The message says which."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unmet(otherwise)


class GaussianRows:
    """A design whose rows are drawn anew from one normal distribution, with a truth that is linear in them."""

    def __init__(self, design: Design) -> None:
        if not (isinstance(design, Features) and design.random_rows):
            raise Unmet("the rows are not drawn independently from one normal distribution in each replication")
        require(not design.binary, "some columns are binary")
        require(not (isinstance(design, Linear) and design.interaction), "the truth has an interaction")
        self.design, self.p = design, design.p
        self._spectra: dict[bool, tuple[Array, Array]] = {}
        if isinstance(design.gaussian, Dense):
            scaled = self._matrix(standardize=True) if self._sds.all() else np.zeros((1, 1))
            require(np.linalg.eigvalsh(scaled)[0] > 1e-10, "the covariance is singular")

    @cached_property
    def beta(self) -> Array:
        require(self.design.beta != "random", "β is random")
        return self.design.coefficients()

    @property
    def true_features(self) -> int:
        is_random = self.design.beta == "random" and not self.design.is_silent
        return self.design.length if is_random else int(np.count_nonzero(self.beta))

    @property
    def sigma(self) -> float:
        assert isinstance(self.design, Linear)
        return self.design.noise_sd(self.signal_sd(self.beta) ** 2 if self.design.snr else 0)

    def signal_sd(self, beta: Array) -> float:
        return float(np.linalg.norm(self.design.gaussian.root(beta)))

    @cached_property
    def _covariance(self) -> Array:
        require(self.p <= MOST_COLUMNS, f"there are more than {MOST_COLUMNS:,} correlated features")
        factor = self.design.gaussian.root(np.eye(self.p))
        return factor @ factor.T

    @cached_property
    def _sds(self) -> Array:
        return np.sqrt(self._covariance.diagonal())

    def _matrix(self, standardize: bool) -> Array:
        return self._covariance / np.outer(self._sds, self._sds) if standardize else self._covariance

    def spectrum(self, standardize: bool) -> tuple[Array, Array]:
        """Σ's eigenvalues, and β along its eigenvectors. In the limit, a fit standardises by the true SDs."""
        if self.design.gaussian == Spherical():
            return np.ones(self.p), self.beta
        if standardize not in self._spectra:
            beta = self.beta * self._sds if standardize else self.beta
            values, vectors = np.linalg.eigh(self._matrix(standardize))
            require(values[0] > 1e-12 * values[-1], "the covariance is singular")
            self._spectra[standardize] = values, beta @ vectors
        return self._spectra[standardize]

    def white_beta(self, standardize: bool) -> Array:
        """β, if the columns that a fit sees are independent and of unit variance."""
        self.require_white(standardize)
        return self.beta * self._sds if standardize and self.design.gaussian != Spherical() else self.beta

    def require_white(self, standardize: bool) -> None:
        is_white = self.design.gaussian == Spherical() or np.allclose(self._matrix(standardize), np.eye(self.p))
        require(is_white, "the lasso's formulas need independent features of unit variance")
