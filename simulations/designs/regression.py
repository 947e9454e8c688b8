"""Regression designs: y = xᵀβ + noise, with Gaussian or binary features of a known covariance."""

from collections.abc import Callable
from dataclasses import field
from functools import partial
from typing import Annotated

import numpy as np
from numpy.random import Generator
from pydantic import Field

from shrinklab.simulations.design import Array, Columns, Correlation, Data, Population, Rows, Scorer, SharedPoints, keys
from shrinklab.simulations.scoring.regression import FixedRows, Points, RegressionScorer

from .covariance import Blocks, Covariance, Decoy, Spherical, Tiled
from .features import BlockSize, Features, InBlocks, Neighbours, OptionalColumns, OwnCovariance
from .matrix import Matrix
from .signals import Moderate, Noise

_POINTS = 2000


@keys
class Linear(Features, Noise):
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

    def white(self, rng: Generator) -> Array:
        """Draw the n × p uncorrelated values that X is made from."""
        return rng.standard_normal((self.n, self.p))

    def models(self, rng: Generator) -> Callable[[Array], Population]:
        """With fresh rows for each replication or, with `fixed_x`, one X for all."""
        if not self.fixed_x:
            return partial(_RandomRows, self)
        return partial(self._on_fixed_rows, self.rows.from_white(self.white(rng)))

    def _on_fixed_rows(self, X: Array, beta: Array) -> Population:
        random = _RandomRows(self, beta)
        fixed = FixedRows(X, random.signal(X), beta, random.sigma, self.unit_noise)
        fixed.products = random.products
        return fixed


class _RandomRows(Population):
    """The signal is its mean, plus a linear function of the centred features, plus a part orthogonal to those."""

    def __init__(self, design: Linear, beta: Array) -> None:
        self._design, self._rows = design, design.rows
        self.beta, self.products = beta, ((0, 1),) if design.interaction else ()
        self._mean, self._slopes, self._beyond = float(self._rows.mean_of(beta)), beta, 0.0
        if self.products:  # of independent features, for which x₁x₂ = (x₁ − m₁)(x₂ − m₂) + m₂x₁ + m₁x₂ − m₁m₂
            pair = np.eye(2, len(beta))
            means, sds = self._rows.mean_of(pair), np.linalg.norm(self._rows.root(pair), axis=1)
            self._mean += design.interaction * means.prod()
            self._slopes, self._beyond = beta + design.interaction * means[::-1] @ pair, design.interaction * sds.prod()
        self.signal_variance = float(np.sum(self._rows.root(self._slopes) ** 2)) + self._beyond**2
        self.sigma = design.noise_sd(self.signal_variance)

    def signal(self, X: Array) -> Array:
        """The true mean of y at each row."""
        return X @ self.beta + self._design.interaction * X[:, 0] * X[:, 1] if self.products else X @ self.beta

    def draw(self, rng: Generator) -> Data:
        X = self._rows.from_white(self._design.white(rng))
        return Data(X, self.signal(X) + self.sigma * self._design.unit_noise(rng, len(X)))

    def linear_errors(self, slopes: Array, intercept: Array) -> Array:
        """The error in each of the signal's three parts. Every linear fit misses the last one whole."""
        level = intercept + self._rows.mean_of(slopes) - self._mean if self._rows.binary else intercept
        parts = [level[..., None], self._rows.root(slopes - self._slopes)]
        if self.products:
            parts.append(np.full_like(parts[0], -self._beyond))
        return np.concatenate(parts, axis=-1)

    def points(self, rng: Generator) -> Points:
        """Gaussian ones have the population's mean and covariance exactly, where there are rows enough."""
        p = len(self.beta)
        X = self._rows.from_white(_orthogonal(rng, _POINTS, p) if p < _POINTS else rng.standard_normal((_POINTS, p)))
        return Points(X, self.signal(X))

    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        return RegressionScorer(
            beta=self.beta,
            sigma=self.sigma,
            signal_variance=self.signal_variance,
            points=lambda: points.get(self.points),
            shared=not self._design.truth_varies,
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
        if self.binary:
            raise ValueError("design.binary would leave the columns no longer orthogonal. Use design=independent.")
        super().__post_init__()

    @property
    def gaussian(self) -> Covariance:
        return Spherical(self.n**-0.5 if self.unit_norm else 1.0)

    def white(self, rng: Generator) -> Array:
        """Uniform among centred matrices with orthogonal columns."""
        return _orthogonal(rng, self.n, self.p)


@keys
class Independent(Linear):
    """Independent features, perhaps with an interaction of the first two."""

    interaction: Annotated[Moderate, Field(description="the coefficient of x₁x₂ in the truth")] = 0.0

    def __post_init__(self) -> None:
        if self.interaction and self.p < 2:
            raise ValueError("design.interaction needs design.p of at least 2.")
        super().__post_init__()


@keys
class Collinear(Neighbours, Linear):
    """Features i and j have correlation ρ^|i − j|, unless a covariance is given."""


@keys
class GivenCovariance(OwnCovariance, Linear):
    """Features with a covariance of the user's."""

    covariance: Matrix = field()
    p: OptionalColumns = None  # type: ignore[assignment]


@keys
class BlockDiagonal(InBlocks, Linear):
    """Blocks of features with correlation ρ within a block, and none between blocks."""

    rho: Annotated[float, Field(ge=0, lt=1, description="correlation within a block")] = 0.5
    block_size: BlockSize = 5

    @property
    def gaussian(self) -> Covariance:
        return Tiled(self.rho, self.block_size)


@keys
class Equicorrelated(Linear):
    """Any two features have correlation ρ."""

    rho: Annotated[float, Field(ge=0, lt=1, description="correlation between any two features")] = 0.5

    @property
    def gaussian(self) -> Covariance:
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
    def gaussian(self) -> Covariance:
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
        if self.beta in ("spaced", "tapered", "random") or (isinstance(self.beta, list) and not all(self.beta[:s])):
            raise ValueError("design.beta is not valid here: the true features must come first, and the rest be zero.")
        if s >= self.p:
            raise ValueError(f"design.p={self.p} is not valid: the decoy needs at least {s + 1} features.")
        if s * self.rho**2 >= 1:
            raise ValueError(
                f"design.rho={self.rho} is not valid: with {s} true features its size should be below {s**-0.5:.4g}."
            )

    @property
    def gaussian(self) -> Covariance:
        return Decoy(self.rho, self.true_features)
