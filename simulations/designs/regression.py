"""Regression designs: y = xᵀβ + noise, with Gaussian rows of a known covariance."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from numpy.random import Generator
from pydantic import Field

from shrinklab.simulations.design import Array, Columns, Correlation, Data, Population, Rows, Scorer, SharedPoints, keys
from shrinklab.simulations.scoring.regression import FixedRows, Points, RegressionScorer

from .covariance import Blocks, Covariance, Decoy, Spherical, autoregressive
from .signals import Moderate, Noise

_POINTS = 2000


@keys
class Linear(Noise):
    """A linear model on Gaussian rows. Subclasses choose their covariance."""

    task = "regression"
    interaction = 0.0
    """The coefficient of x₁x₂. It is a key only of `Independent`."""

    n: Rows = 100
    p: Columns = 20
    fixed_x: Annotated[bool, Field(description="keep one X and redraw only the noise")] = False

    @property
    def random_rows(self) -> bool:
        return not self.fixed_x

    @property
    def covariance(self) -> Covariance:
        """The covariance of a row."""
        return Spherical()

    def rows(self, rng: Generator, covariance: Covariance) -> Array:
        """Draw X."""
        return covariance.colour(rng.standard_normal((self.n, self.p)))

    def population(self, rng: Generator) -> Population:
        """Fresh rows for each replication or, with `fixed_x`, one X for all."""
        random = _RandomRows(self)
        if not self.fixed_x:
            return random
        X = self.rows(rng, self.covariance)
        fixed = FixedRows(X, random.signal(X), random.beta, random.sigma, self.unit_noise)
        fixed.products = random.products
        return fixed


class _RandomRows(Population):
    def __init__(self, design: Linear) -> None:
        self._design, self._covariance = design, design.covariance
        self.beta, self.products = design.coefficients(), ((0, 1),) if design.interaction else ()
        self.signal_variance = float(np.sum(self._covariance.root(self.beta) ** 2)) + design.interaction**2
        self.sigma = design.noise_sd(self.signal_variance)

    def signal(self, X: Array) -> Array:
        """The true mean of y at each row."""
        return X @ self.beta + self._design.interaction * X[:, 0] * X[:, 1] if self.products else X @ self.beta

    def draw(self, rng: Generator) -> Data:
        X = self._design.rows(rng, self._covariance)
        return Data(X, self.signal(X) + self.sigma * self._design.unit_noise(rng, len(X)))

    def linear_errors(self, slopes: Array, intercept: Array) -> Array:
        """A product of independent features is orthogonal to every linear fit, so it is missed whole."""
        parts = [intercept[..., None], self._covariance.root(slopes - self.beta)]
        if self.products:
            parts.append(np.full_like(parts[0], -self._design.interaction))
        return np.concatenate(parts, axis=-1)

    def points(self, rng: Generator) -> Points:
        """With the population's mean and covariance exactly, where there are rows enough, as a linear fit is judged."""
        p = len(self.beta)
        X = self._covariance.colour(_orthogonal(rng, _POINTS, p) if p < _POINTS else rng.standard_normal((_POINTS, p)))
        return Points(X, self.signal(X))

    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        return RegressionScorer(
            beta=self.beta,
            sigma=self.sigma,
            signal_variance=self.signal_variance,
            points=lambda: points.get(self.points),
            shared=True,
            exact_errors=self.linear_errors,
            products=self.products,
        )


def _orthogonal(rng: Generator, n: int, p: int) -> Array:
    """Uniform over centred matrices with XᵀX = nI."""
    white = rng.standard_normal((n, p))
    Q, R = np.linalg.qr(white - white.mean(axis=0))
    return np.ascontiguousarray(Q * np.copysign(np.sqrt(n), R.diagonal()))


@keys
class Orthogonal(Linear):
    """Centred columns that are exactly orthogonal in every draw."""

    unit_norm: Annotated[bool, Field(description="XᵀX = I instead of nI")] = False

    @property
    def random_rows(self) -> bool:
        return False

    def __post_init__(self) -> None:
        if self.p >= self.n:
            raise ValueError(
                f"design.p={self.p} is not valid: orthogonal columns need p of at most n − 1 = {self.n - 1}."
            )
        super().__post_init__()

    @property
    def covariance(self) -> Covariance:
        return Spherical(self.n**-0.5 if self.unit_norm else 1.0)

    def rows(self, rng: Generator, covariance: Covariance) -> Array:
        """Draw X, uniformly among centred matrices with orthogonal columns."""
        return covariance.colour(_orthogonal(rng, self.n, self.p))


@keys
class Independent(Linear):
    """Independent features, perhaps with an interaction of the first two."""

    interaction: Annotated[Moderate, Field(description="the coefficient of x₁x₂ in the truth")] = 0.0

    def __post_init__(self) -> None:
        if self.interaction and self.p < 2:
            raise ValueError("design.interaction needs design.p of at least 2.")
        super().__post_init__()


@keys
class Collinear(Linear):
    """Features i and j have correlation ρ^|i − j|."""

    rho: Correlation = 0.5

    @property
    def covariance(self) -> Covariance:
        return autoregressive(self.rho)


@keys
class Equicorrelated(Linear):
    """Any two features have correlation ρ."""

    rho: Annotated[float, Field(ge=0, lt=1, description="correlation between any two features")] = 0.5

    @property
    def covariance(self) -> Covariance:
        return Blocks(self.rho, self.p)


@keys
class Grouped(Linear):
    """Groups of correlated features, then independent ones."""

    rho: Annotated[float, Field(ge=0, lt=1, description="correlation within a group")] = 0.95
    groups: Annotated[int, Field(ge=1, description="correlated groups, which come first")] = 1
    group_size: Annotated[int, Field(ge=1, description="features in a group")] = 5

    def __post_init__(self) -> None:
        if (needed := self.groups * self.group_size) > self.p:
            raise ValueError(
                f"design.p={self.p} is not valid: design.groups × design.group_size needs at least {needed}."
            )
        super().__post_init__()

    @property
    def covariance(self) -> Covariance:
        return Blocks(self.rho, self.group_size, self.groups)


@keys
class Irrepresentable(Linear):
    """With s true features of one sign, the lasso can find them only if s·ρ < 1."""

    rho: Annotated[Correlation, Field(description="correlation of the decoy with each true feature")] = 0.6

    @property
    def true_features(self) -> int:
        """How many features come before the decoy."""
        return len(np.trim_zeros(self.beta, "b")) if isinstance(self.beta, list) else self.length

    def __post_init__(self) -> None:
        super().__post_init__()
        s = self.true_features
        if self.beta in ("spaced", "tapered") or (isinstance(self.beta, list) and not all(self.beta[:s])):
            raise ValueError("design.beta is not valid here: the true features must come first, and the rest be zero.")
        if s >= self.p:
            raise ValueError(f"design.p={self.p} is not valid: the decoy needs at least {s + 1} features.")
        if s * self.rho**2 >= 1:
            raise ValueError(
                f"design.rho={self.rho} is not valid: with {s} true features its size should be below {s**-0.5:.4g}."
            )

    @property
    def covariance(self) -> Covariance:
        return Decoy(self.rho, self.true_features)
