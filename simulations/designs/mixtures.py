"""Classes that are Gaussian or t clouds, their centres `delta` apart on a line."""

import math
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
import scipy
from numpy.random import Generator
from pydantic import Field

from shrinklab.simulations.design import Array, Columns, Correlation, Data, Design, Population, Rows, Scores, keys
from shrinklab.simulations.scoring.calibration import intercept_for, logit, slope_for, softplus
from shrinklab.simulations.scoring.classes import ClassTruth, normalised
from shrinklab.simulations.scoring.probabilities import constant_rule
from shrinklab.simulations.scoring.quadrature import GENTLE, normal_nodes

from .covariance import Autoregressive

Delta = Annotated[float, Field(ge=0, le=1e6, description="Mahalanobis distance between neighbouring classes")]
Share = Annotated[float, Field(gt=0, lt=1)]


@keys
class Labelled(Design):
    """A design that draws the labels first, and then the features given them."""

    task = "classes"
    classes = 2

    n: Rows = 200
    p: Columns = 5
    prior: Annotated[
        Share | list[Share] | None, Field(description="the probability of class 1, or of each class; equal if unset")
    ] = None
    balanced: Annotated[bool, Field(description="fix the class sizes instead of drawing labels")] = False

    def __post_init__(self) -> None:
        if len(self.priors) != self.classes or abs(self.priors.sum() - 1) > 1e-9:
            raise ValueError(f"design.prior={self.prior} is not valid: give {self.classes} shares that sum to 1.")

    @cached_property
    def priors(self) -> Array:
        """The probability of each class."""
        if self.prior is None:
            return np.full(self.classes, 1 / self.classes)
        return np.array(self.prior if isinstance(self.prior, list) else [1 - self.prior, self.prior])

    def labels(self, rng: Generator, n: int) -> np.ndarray:
        """Draw n class codes, from a stream of their own."""
        [rng] = rng.spawn(1)
        where = rng.permutation((np.arange(n) + 0.5) / n) if self.balanced else rng.random(n)
        return np.cumsum(self.priors[:-1]).searchsorted(where)


@keys
class GaussianClasses(Labelled):
    """Gaussian classes with a common AR(1) covariance."""

    ratio = 1.0
    """The last class's covariance over the first's. It is a key only of `UnequalCovariance`."""

    delta: Delta = 2.0
    classes: Annotated[int, Field(ge=2, le=100, description="number of classes")] = 2
    rho: Correlation = 0.0

    @property
    def tail(self) -> float | None:
        """The degrees of freedom of t classes."""
        return None

    @property
    def knows_beta(self) -> bool:
        """Whether the log-odds are linear."""
        return self.tail is None and self.ratio == 1

    @property
    def variances(self) -> Array:
        """Each class's multiple of the common scale matrix."""
        return np.linspace(1, self.ratio, self.classes)

    def population(self, rng: Generator) -> Population:
        return Mixture(self)


@keys
class HeavyTailedClasses(GaussianClasses):
    """Multivariate t classes with a common scale matrix."""

    nu: Annotated[float, Field(gt=1, le=1e6, description="degrees of freedom of the t classes")] = 3.0

    @property
    def tail(self) -> float:
        return self.nu


@keys
class UnequalCovariance(GaussianClasses):
    """Gaussian classes whose covariances are different multiples of one matrix."""

    ratio: Annotated[float, Field(ge=1e-6, le=1e6, description="the last class's covariance over the first's")] = 2.0


@keys
class Outliers(GaussianClasses):
    """Only the training rows are contaminated; fits are scored on the clean classes."""

    share: Annotated[float, Field(ge=0, le=1, description="share of the training rows affected")] = 0.05
    kind: Annotated[
        Literal["far", "wrong_side", "sideways", "noisy", "flipped"],
        Field(description="far (on the right side), wrong_side, sideways, noisy or flipped"),
    ] = "far"
    distance: Annotated[float, Field(ge=0, le=1e6, description="how far they lie; for noisy, the noise's multiple")] = (
        10.0
    )

    def __post_init__(self) -> None:
        if self.p < 2:
            raise ValueError(f"design.p={self.p} is not valid: outliers need at least 2 features.")
        super().__post_init__()

    def population(self, rng: Generator) -> Population:
        """The clean classes, with a `draw` that contaminates them."""
        return _Contaminated(self)


class Mixture(ClassTruth):
    """In white coordinates the classes differ only in the first, so densities depend on it and on the rest's length."""

    def __init__(self, design: GaussianClasses) -> None:
        self._design, self._nu, self._variances = design, design.tail, design.variances
        self.classes, self._priors, self._scale = design.classes, design.priors, Autoregressive(design.rho)
        self._centres = design.delta * (np.arange(self.classes) - (self.classes - 1) / 2)
        self._equal = bool((self._variances == 1).all())
        if design.knows_beta:
            first = np.eye(1, design.p)[0]
            self.beta = design.delta * first if self.classes == 2 else np.outer(self._centres, first)

    def _white(self, rng: Generator, y: np.ndarray) -> Array:
        white = rng.standard_normal((len(y), self._design.p))
        if self._nu is not None:
            white *= np.sqrt(self._nu / rng.spawn(1)[0].chisquare(self._nu, len(y)))[:, None]
        if not self._equal:
            white *= np.sqrt(self._variances)[y, None]
        white[:, 0] += self._centres[y]
        return white

    def _colour(self, white: Array) -> Array:
        return self._scale.colour(white) if self._scale.rho else white

    def draw(self, rng: Generator) -> Data:
        """Labels, then rows given them."""
        y = self._design.labels(rng, self._design.n)
        return Data(self._colour(self._white(rng, y)), y)

    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        X = self._colour(self._white(rng, self._design.labels(rng, count)))
        return X, self.posterior(X)

    def posterior(self, X: Array) -> Array:
        """The true class probabilities, classes × rows."""
        rest = (self._scale.uncolour(X) if self._scale.rho else X)[:, 1:]
        return self._posterior(X[:, 0], np.einsum("ij,ij->i", rest, rest))

    def _posterior(self, first: Array, rest: Array) -> Array:
        squares = ((first - self._centres[:, None]) ** 2 + rest) / self._variances[:, None]
        p, nu = self._design.p, self._nu
        density = -squares / 2 if nu is None else -(nu + p) / 2 * np.log1p(squares / nu)
        return normalised(density + (np.log(self._priors) - p / 2 * np.log(self._variances))[:, None])

    def _cdf(self, x: float | Array) -> Array:
        return scipy.special.ndtr(x) if self._nu is None else scipy.special.stdtr(self._nu, x)

    @cached_property
    def bayes_error(self) -> float:
        """In closed form where there is one, else by quadrature."""
        delta, priors = self._design.delta, self._priors
        if self._equal and (priors == priors[0]).all():
            return float(2 * (1 - 1 / self.classes) * self._cdf(-delta / 2))
        if self.beta is not None and self.classes == 2:
            return self.linear_error(float(np.log(priors[1] / priors[0])), self.beta)
        return float(sum(prior * self._class_error(k) for k, prior in enumerate(priors)))

    def _class_error(self, k: int) -> float:
        """The mean of 1 − max posterior over class k, by the midpoint rule on quantiles. Good to about 1e-5."""
        special, others, nu = scipy.special, self._design.p - 1, self._nu
        along, across = (np.arange(1500) + 0.5) / 1500, (np.arange(200) + 0.5) / 200
        if nu is None:
            rest = special.chdtri(others, across) if others else np.zeros(1)
            first = np.outer(np.ones(len(rest)), special.ndtri(along))
        else:
            rest = others * special.fdtri(others, nu, across) if others else np.zeros(1)
            first = np.outer(np.sqrt((nu + rest) / (nu + others)), special.stdtrit(nu + others, along))
        variance = self._variances[k]
        lines = zip(self._centres[k] + np.sqrt(variance) * first, variance * rest, strict=True)
        return float(np.mean([1 - self._posterior(*line).max(axis=0).mean() for line in lines]))

    def _margins(self, intercept: float, slopes: Array) -> tuple[Array, Array]:
        """The centre and scale, in each class, of the score signed towards that class."""
        white = self._scale.root(slopes) if self._scale.rho else slopes
        return (intercept + white[0] * self._centres) * (-1, 1), np.sqrt((white @ white) * self._variances)

    def linear_error(self, intercept: float, slopes: Array) -> float:
        """Exact: within a class a linear score is Gaussian or t."""
        centres, scales = self._margins(intercept, slopes)
        return float(self._priors @ self._cdf(-centres / scales) if scales[0] else self._priors[int(intercept <= 0)])

    def linear_log_loss(self, intercept: float, slopes: Array) -> float:
        """By quadrature over the score's distribution in each class."""
        centres, scales = self._margins(intercept, slopes)
        nodes, weights = self._quadrature
        return float(self._priors @ softplus(-centres[:, None] - scales[:, None] * nodes) @ weights)

    def linear_probability_scores(self, intercept: float, slopes: Array) -> Scores:
        """From the score's distribution in each class: in closed form where there is one, else by quadrature."""
        (c0, c1), (s0, s1) = (part.tolist() for part in self._margins(intercept, slopes))
        c0, (p0, p1) = -c0, self._priors.tolist()
        if not s0 or not math.isfinite(intercept):
            return constant_rule(p1, intercept)
        if self._nu is None:
            (z0, w0), (z1, w1) = normal_nodes(c0, s0), normal_nodes(c1, s1)
            auc = self._cdf((c1 - c0) / math.hypot(s0, s1))
        else:
            (z0, w0) = (z1, w1) = self._quadrature
            auc = self._cdf((c1 - c0 + s1 * z1) / s0) @ w1
        scores, weights = np.concatenate([c0 + s0 * z0, c1 + s1 * z1]), np.concatenate([p0 * w0, p1 * w1])
        gaps = scipy.special.expit(scores)
        gaps[len(z0) :] -= 1
        return {
            "auc": float(auc),
            "brier": float((gaps * gaps) @ weights),
            "calibration_intercept": self._calibration_intercept((c0, c1), (s0, s1), scores, weights),
            "calibration_slope": self._calibration_slope((c1 - c0) / s0) / s0,
        }

    def _calibration_intercept(
        self, centres: tuple[float, float], scales: tuple[float, float], scores: Array, weights: Array
    ) -> float:
        """A steep curve turns elsewhere once it is shifted, so its nodes are laid again."""
        prevalence = float(self._priors[1])
        shift = intercept_for(prevalence, scores, weights)
        if self._nu is None and max(scales) > GENTLE:
            (z0, w0), (z1, w1) = (normal_nodes(shift + c, s) for c, s in zip(centres, scales, strict=True))
            scores = np.concatenate([centres[0] + scales[0] * z0, centres[1] + scales[1] * z1])
            return intercept_for(prevalence, scores, np.concatenate([(1 - prevalence) * w0, prevalence * w1]), shift)
        return shift

    def _calibration_slope(self, distance: float) -> float:
        """For a score of unit scale in class 0, whose centre in class 1 is that much higher."""
        if self.beta is not None:  # the true log-odds are linear in such a score
            return distance
        (z, w), (p0, p1), scale = self._quadrature, self._priors.tolist(), math.sqrt(self._variances[1])
        scores = np.concatenate([z - distance / 2, scale * z + distance / 2])
        start = logit(p1), min(max(distance / (p0 + p1 * scale**2), -1), 1)
        return slope_for(p1, p1 * distance / 2, scores, np.concatenate([p0 * w, p1 * w]), start)

    @cached_property
    def _quadrature(self) -> tuple[Array, Array]:
        """The trapezoid rule for one standard coordinate, on a sinh scale that reaches into the tails."""
        reach = 3.0 if self._nu is None else min(max(24 / (self._nu - 1), 3.0), 40.0)
        steps = np.linspace(-reach, reach, 2 * int(20 * reach + 90) + 1)
        nodes = np.sinh(steps)
        density = -(nodes**2) / 2 if self._nu is None else -(self._nu + 1) / 2 * np.log1p(nodes**2 / self._nu)
        weights = np.exp(density) * np.cosh(steps)
        return nodes, weights / weights.sum()


class _Contaminated(Mixture):
    _design: Outliers

    def draw(self, rng: Generator) -> Data:
        """A clean draw, with a share of its rows made outliers."""
        design = self._design
        y = design.labels(rng, design.n)
        white, [rng] = self._white(rng, y), rng.spawn(1)
        rows = rng.permutation(design.n)[: round(design.share * design.n)]
        noise = rng.standard_normal((len(rows), design.p))
        if design.kind == "flipped":
            y[rows] = (y[rows] + rng.integers(1, self.classes, len(rows))) % self.classes
        elif design.kind == "sideways":
            white[rows, 1] += design.distance
        elif design.kind == "noisy":
            white[rows] = design.distance * noise
            white[rows, 0] += self._centres[y[rows]]
        else:
            noise[:, :2] += design.distance * np.array((1, 1) if design.kind == "far" else (-1, 0))
            white[rows], y[rows] = noise, self.classes - 1
        return Data(self._colour(white), y)
