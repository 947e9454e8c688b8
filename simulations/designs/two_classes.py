"""Two-class designs that are not plain clouds: a hard margin, binary features, and the logistic model itself."""

import math
from collections.abc import Callable
from typing import Annotated

import numpy as np
import scipy
from numpy.random import Generator
from pydantic import Field

from shrinklab.simulations.design import Array, Data, Population, keys
from shrinklab.simulations.scoring.classes import MOST_ENUMERATED, ClassTruth, combinations, normalised

from .covariance import Covariance, Tiled
from .features import InBlocks, Neighbours, OptionalColumns, OptionalCorrelation
from .log_odds import true_log_odds
from .logistic import GaussianLogistic, Logistic
from .mixtures import Delta, Labelled, Share
from .signals import Moderate


@keys
class Separable(Labelled):
    """Gaussian classes `delta` apart, each cut off on its own side of an empty band."""

    delta: Delta = 2.0
    margin: Annotated[float, Field(gt=0, le=10, description="the width of the empty band")] = 0.5

    @property
    def knows_beta(self) -> bool:
        return False

    def population(self, rng: Generator) -> Population:
        return _Separated(self)


class _Separated(ClassTruth):
    bayes_error = 0.0

    def __init__(self, design: Separable) -> None:
        self._design, self._cutoff = design, (design.delta - design.margin) / 2
        self._kept = float(scipy.special.ndtr(self._cutoff))

    def _draw(self, rng: Generator, n: int) -> Data:
        y, X = self._design.labels(rng, n), rng.standard_normal((n, self._design.p))
        X[:, 0] = (2 * y - 1) * (
            self._design.delta / 2 - scipy.special.ndtri((1 - rng.spawn(1)[0].random(n)) * self._kept)
        )
        return Data(X, y)

    def draw(self, rng: Generator) -> Data:
        return self._draw(rng, self._design.n)

    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        data = self._draw(rng, count)
        return data.X, np.array([1.0 - data.y, data.y])

    def linear_error(self, intercept: float, slopes: Array) -> float:
        """Exact, from the bivariate normal distribution of the first feature and the score."""
        length, priors = math.sqrt(slopes @ slopes), self._design.priors
        if length == 0:
            return float(priors[int(intercept <= 0)])
        limits = -(slopes[0] * self._design.delta / 2 + np.array([-intercept, intercept])) / length
        return float(priors @ _both_below(self._cutoff, limits, -slopes[0] / length) / self._kept)


def _both_below(h: float, k: Array, rho: float) -> Array:
    """P(U < h, V < k) for standard normals with correlation ρ (Owen, 1956)."""
    special = scipy.special
    h, k, rest = h or 1e-150, np.where(k == 0, 1e-150, k), max(math.sqrt(max(1 - rho**2, 0)), 1e-12)
    wedges = special.owens_t(h, (k - rho * h) / (h * rest)) + special.owens_t(k, (h - rho * k) / (k * rest))
    return np.maximum((special.ndtr(h) + special.ndtr(k) - (h * k < 0)) / 2 - wedges, 0.0)


Rates = Annotated[
    Share | Annotated[list[Share], Field(min_length=1)],
    Field(description="each feature's rate of ones in that class; a list's last entry repeats"),
]


@keys
class BinaryFeatures(Labelled):
    """Features are independent coin flips given the class, so the log-odds are exactly linear."""

    rates0: Rates = 0.3
    rates1: Rates = 0.7

    def __post_init__(self) -> None:
        if (longest := max(np.size(self.rates0), np.size(self.rates1))) > self.p:
            raise ValueError(f"design.rates0 or design.rates1 has {longest} entries, but p is {self.p}.")
        super().__post_init__()

    def population(self, rng: Generator) -> Population:
        return _Bernoulli(self)


class _Bernoulli(ClassTruth):
    def __init__(self, design: BinaryFeatures) -> None:
        given = np.atleast_1d(design.rates0), np.atleast_1d(design.rates1)
        self._design, self._rates = design, np.array([np.pad(r, (0, design.p - len(r)), "edge") for r in given])
        self._logits = np.log(self._rates / (1 - self._rates))
        self.beta = self._logits[1] - self._logits[0]
        if design.p <= MOST_ENUMERATED:
            log_joint = self._log_joint(X := combinations(design.p))
            self.enumeration = X, normalised(log_joint), np.exp(log_joint).sum(axis=0)

    def _draw(self, rng: Generator, n: int) -> Data:
        y = self._design.labels(rng, n)
        return Data((rng.random((n, self._design.p)) < self._rates[y]).astype(float), y)

    def draw(self, rng: Generator) -> Data:
        return self._draw(rng, self._design.n)

    def _log_joint(self, X: Array) -> Array:
        return self._logits @ X.T + (np.log(self._design.priors) + np.log1p(-self._rates).sum(axis=1))[:, None]

    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        X = self._draw(rng, count).X
        return X, normalised(self._log_joint(X))


@keys
class LogisticModel(Neighbours, InBlocks):
    """Labels drawn with log-odds that are linear in the features."""

    task = "classes"
    exclusive = (("n", "epv"), ("strength", "auc"), ("norm2", "auc"))

    n: Annotated[int | None, Field(ge=3, le=10**12, description="rows in a training set")] = 400  # type: ignore[assignment]
    p: OptionalColumns = 10  # type: ignore[assignment]
    rho: OptionalCorrelation = 0.0
    strength: Annotated[Moderate | None, Field(description="multiplies beta")] = 1.0  # type: ignore[assignment]
    prevalence: Annotated[
        float | None, Field(ge=1e-4, le=1 - 1e-4, description="the share of class 1, which fixes the intercept")
    ] = None
    auc: Annotated[float | None, Field(ge=0.5, lt=1, description="the true model's AUC, which fixes the strength")] = (
        None
    )
    epv: Annotated[float | None, Field(gt=0, le=1e9, description="expected events per feature, which fixes n")] = None

    def __post_init__(self) -> None:
        if (self.n is None) == (self.epv is None):
            raise ValueError("Give either design.n or design.epv, and not both.")
        if self.auc is not None and (self.strength is not None or self.norm2 is not None):
            raise ValueError("design.auc fixes the size of beta. Leave out design.strength and design.norm2.")
        if self.block_size is not None and self.covariance is not None:
            raise ValueError("Give either design.block_size or design.covariance, and not both.")
        super().__post_init__()
        if self.block_size is not None and (self.rho or 0) < 0:
            raise ValueError(f"design.rho={self.rho} is not valid: within blocks it should be at least 0.")
        if self.prevalence is None and (self.auc is not None or self.epv is not None):
            self._set(prevalence=0.5)
        if self.epv is not None and self.prevalence is not None:
            self._set(n=round(self.epv * self.rows.p / self.prevalence))
            if (self.n or 0) < 3:
                raise ValueError(
                    f"design.epv={self.epv} is not valid: it gives n = {self.n}, and at least 3 are needed."
                )
        if self.auc is not None:
            if self.is_silent:
                raise ValueError("design.auc cannot be reached when every coefficient is zero.")
            self._scaled(self.coefficients(np.random.default_rng(0)))  # refuses an AUC that is out of reach

    @property
    def gaussian(self) -> Covariance:
        return super().gaussian if self.block_size is None or not self.rho else Tiled(self.rho, self.block_size)

    def models(self, rng: Generator) -> Callable[[Array], Population]:
        return self.model

    def _scaled(self, beta: Array) -> tuple[float, Array]:
        """The true intercept and slopes."""
        return (0.0, beta) if self.prevalence is None else true_log_odds(self.rows, beta, self.prevalence, self.auc)

    def model(self, beta: Array) -> Logistic:
        """The truth that these coefficients give, once they are scaled to any prevalence and AUC."""
        assert self.n is not None
        truth = Logistic if self.binary else GaussianLogistic
        return truth(self.rows, self.n, *self._scaled(beta), shared=not self.truth_varies)
