"""A sample as the logistic solvers take it, and their parameters as fits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.fits import LogitFit
from shrinklab.estimators.core.least_squares import NO_GRID
from shrinklab.estimators.core.paths import ClassPath
from shrinklab.estimators.core.row_basis import RowBasis, row_basis
from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.core.spectrum import Spectrum, spectrum

_UNWEIGHTED = np.zeros(0)
_FEWEST_SINGLES = 20_000
_FEWEST_STEPS = 30
"""That L-BFGS needs from a cold start."""


@cache
def _contrasts(classes: int) -> Array:
    """For two classes, the log-odds. For more, orthonormal contrasts, so that the penalty favours no class."""
    if classes == 2:
        return np.array([[0.0], [1.0]])
    return np.ascontiguousarray(scipy.linalg.helmert(classes).T)


@dataclass(frozen=True)
class LogitModel:
    """A sample as the solver sees it: the classes that are present, and columns that are worth having."""

    sample: Sample
    present: Indices
    y: Indices
    Z: Array
    sd: Array
    rotation: Spectrum | RowBasis | None
    """Set if Z is in an orthonormal basis such as the principal directions, in which the penalty has the same form."""
    basis: Array
    """Spreads the linear scores over the classes that are present."""

    @classmethod
    def of(cls, sample: Sample, rotate: bool = False) -> LogitModel:
        """With `rotate`, or for wide data, in the principal directions."""
        present, y = _present(sample)
        if not (rotate or sample.p > sample.rank) or not sample.varies.any():
            return cls(sample, present, y, sample.Z, sample.sd, None, _contrasts(len(present)))
        directions = sample.shared(spectrum)
        sd = np.sqrt(directions.values / sample.n)
        return cls(sample, present, y, directions.scores(sample), sd, directions, _contrasts(len(present)))

    @classmethod
    def for_one_penalty(cls, sample: Sample) -> LogitModel:
        """One fit does not repay the principal directions. Very wide data take any basis of their rows' span."""
        present, y = _present(sample)
        if sample.p <= 3 * sample.rank:
            return cls(sample, present, y, sample.Z, sample.sd, None, _contrasts(len(present)))
        if (basis := row_basis(sample)) is None:
            return cls.of(sample)
        sd = np.full(sample.rank, np.sqrt(np.vdot(basis.scores, basis.scores) / basis.scores.size))
        return cls(sample, present, y, basis.scores, sd, basis, _contrasts(len(present)))

    @classmethod
    def by_class(cls, sample: Sample) -> LogitModel:
        """For a penalty that selects: the columns as they are and, with more than two classes, a score for each."""
        present, y = _present(sample)
        basis = _contrasts(2) if len(present) == 2 else np.eye(len(present))
        return cls(sample, present, y, sample.Z, sample.sd, None, basis)

    @property
    def data(self) -> tuple[Array, Indices, Array, Array, float]:
        """The leading arguments of the Newton kernels."""
        weights = _UNWEIGHTED if self.sample.weights is None else self.sample.weights / self.mean_weight
        return self.Z, self.y, weights, self.basis, float(self.sample.fit_intercept)

    @property
    def mean_weight(self) -> float:
        """What the kernels' objective is divided by, since their tolerances expect weights that average 1."""
        return self.sample.total_weight / self.sample.n

    def df(self, grid: Array, w: Array) -> Array:
        """The effective number of parameters at each penalty."""
        return kernels.effective_parameters(*self.data, grid / self.mean_weight, w)

    def _single(self) -> np.ndarray:
        """Z in single precision, if it is large enough to gain by that and its units allow it; or else no rows."""
        scales = self.sd[self.sd > 0]
        suits = self.Z.size >= _FEWEST_SINGLES and self.Z.shape[1] >= 12 and np.all((scales > 1e-9) & (scales < 1e9))
        return self.Z[: len(self.Z) * suits].astype(np.float32, order="C")

    def solve(self, grid: Array, tolerance: float) -> tuple[Array, Indices]:
        """The parameters at each penalty, and how each search ended."""
        (n, p), scores = self.Z.shape, self.basis.shape[1]
        problem = *self.data, self._single(), self.sd, grid / self.mean_weight
        w, solved = np.zeros((len(grid), scores * (p + 1))), 0
        for has_blocks, most_steps in _cheap_solvers(n, p, scores, len(grid)):
            solved = kernels.lbfgs_path(*problem, tolerance / 4, solved, w, has_blocks, most_steps)
            if solved == len(grid):
                return w, np.full(len(grid), kernels.CONVERGED)
            if not np.isfinite(w[solved]).all():
                w[solved] = 0.0
        return w, kernels.newton_path(*problem, tolerance, solved, w)

    def in_original_units(self, w: Array) -> tuple[Array, Array]:
        """Rows of parameters as slopes and intercepts for each class that is present."""
        sample, scores = self.sample, self.basis.shape[1]
        rows = w.reshape(-1, self.Z.shape[1] + 1)
        slopes = (rows[:, :-1] if self.rotation is None else self.rotation.combine(rows[:, :-1])) / sample.scale
        intercepts = rows[:, -1] * sample.fit_intercept - slopes @ sample.mean
        slopes = slopes.reshape(len(w), scores, -1)
        by_class = self.basis * slopes if scores == 1 else self.basis @ slopes
        return by_class, intercepts.reshape(len(w), -1) @ self.basis.T

    def fits(self, w: Array, se: Array | None = None) -> LogitFit:
        """Rows of parameters as fits over all the sample's classes."""
        slopes, intercepts = self.in_original_units(w)
        if len(self.present) == self.sample.classes:
            return LogitFit(slopes, intercepts, se)
        fits = only_classes(self.sample, self.present, len(w))
        fits.coef[:, self.present], fits.intercept[:, self.present] = slopes, intercepts
        return fits

    def with_errors(self, w: Array, root: Array, no_mle: bool | None = None) -> ClassPath:
        """One unpenalised fit, with the Wald standard errors that `root`, a square root of its covariance, gives."""
        slopes, intercepts = self.in_original_units(root / self.mean_weight**0.5)
        se = np.sqrt(np.column_stack([np.einsum("ikj,ikj->kj", slopes, slopes), (intercepts**2).sum(axis=0)]))
        if self.rotation is not None:  # a slope is identified only if its column lies outside the others' span
            directions = self.rotation.combine(np.eye(self.Z.shape[1]))
            se[:, :-1][:, np.sum(directions**2, axis=0) < 1 - 1e-8] = np.nan
        free = w.size if self.sample.fit_intercept else w.size - (len(self.present) - 1)
        return ClassPath(self.sample, NO_GRID, self.fits(w, se), lambda: np.array([float(free)]), no_mle)


def _cheap_solvers(n: int, p: int, scores: int, penalties: int) -> Iterator[tuple[bool, int]]:
    """What to try before Newton's method, in turn: whether L-BFGS has a block for each class, and its most steps.

    Each gets about the time that the next would take, so a problem that suits none costs little more. Times are in
    multiplications at the speed of a matrix product, of which a pass over the rows gets a quarter.
    """
    d = scores * (p + 1)
    gradient = n * ((2 * scores + 6) * p + 100 * (scores + 1)) + 300 * d
    block = (scores + 1 if scores > 1 else 1) * (min(n, 12 * p) * p**2 / 2 + p**3 / 3)
    hessian = scores * (scores + 1) / 2 * (min(n, 24 * d) * (p**2 / 2 + 20 * p + 100) + d**2) + d**3 / 3
    hessians = 4 if penalties == 1 else 0.5  # at each penalty
    if hessians * block > _FEWEST_STEPS * gradient:
        yield False, int(hessians * block / gradient) + 3 * _FEWEST_STEPS
    if scores > 1 and hessians * hessian > _FEWEST_STEPS / 2 * gradient:
        yield True, int(hessians * hessian / gradient) + 3 * _FEWEST_STEPS


def _present(sample: Sample) -> tuple[Indices, Indices]:
    """The classes that have rows, and y as positions among them."""
    present = np.flatnonzero(np.bincount(sample.y))
    return present, sample.y if len(present) == sample.classes else np.searchsorted(present, sample.y)


def only_classes(sample: Sample, present: Indices, points: int) -> LogitFit:
    """Fits that never predict a class that is absent."""
    intercepts = np.full((points, sample.classes), -np.inf)
    intercepts[:, present] = 0.0
    return LogitFit(np.zeros((points, sample.classes, sample.p)), intercepts)
