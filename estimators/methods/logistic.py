"""Logistic regression: −loglik + λ‖w‖², and the maximum-likelihood estimate where it exists."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.errors import NotConverged
from shrinklab.estimators.core.fits import LogitFit
from shrinklab.estimators.core.method import GridSize, method
from shrinklab.estimators.core.paths import ClassPath
from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.core.spectrum import Spectrum, spectrum

from .grids import geometric, lower_penalties
from .least_squares import NO_GRID

FALLBACK_LAM = 1e-4
"""The penalty, on standardised columns, whose fit stands in where there is no MLE."""

_UNWEIGHTED = np.zeros(0)


@cache
def _contrasts(classes: int) -> Array:
    """For two classes, the log-odds. For more, orthonormal contrasts, so that the penalty favours no class."""
    if classes == 2:
        return np.array([[0.0], [1.0]])
    return np.ascontiguousarray(scipy.linalg.helmert(classes).T)


@dataclass(frozen=True)
class _Model:
    """A sample as the solver sees it: the classes that are present, and columns that are worth having."""

    sample: Sample
    present: Indices
    y: Indices
    Z: Array
    sd: Array
    rotation: Spectrum | None
    """Set if Z holds the sample's principal directions, in which the penalty has the same form."""

    @classmethod
    def of(cls, sample: Sample, rotate: bool = False) -> _Model:
        """With `rotate`, or for wide data, in the principal directions."""
        present = np.flatnonzero(np.bincount(sample.y))
        y = sample.y if len(present) == sample.classes else np.searchsorted(present, sample.y)
        if not (rotate or sample.p > sample.rank) or not sample.varies.any():
            return cls(sample, present, y, sample.Z, sample.sd, None)
        directions = sample.shared(spectrum)
        return cls(sample, present, y, directions.scores(sample), np.sqrt(directions.values / sample.n), directions)

    @property
    def data(self) -> tuple[Array, Indices, Array, Array, float]:
        """The leading arguments of the Newton kernels."""
        weights = _UNWEIGHTED if self.sample.weights is None else self.sample.weights / self.mean_weight
        return self.Z, self.y, weights, _contrasts(len(self.present)), float(self.sample.fit_intercept)

    @property
    def mean_weight(self) -> float:
        """What the kernels' objective is divided by, since their tolerances expect weights that average 1."""
        return self.sample.total_weight / self.sample.n

    def df(self, grid: Array, w: Array) -> Array:
        """The effective number of parameters at each penalty."""
        return kernels.effective_parameters(*self.data, grid / self.mean_weight, w)

    def solve(self, grid: Array, tolerance: float) -> tuple[Array, Indices]:
        """The parameters at each penalty, and how each search ended."""
        return kernels.newton_path(*self.data, self.sd, grid / self.mean_weight, tolerance)

    def in_original_units(self, w: Array) -> tuple[Array, Array]:
        """Rows of parameters as slopes and intercepts for each class that is present."""
        sample, contrasts = self.sample, _contrasts(len(self.present))
        rows = w.reshape(-1, self.Z.shape[1] + 1)
        slopes = (rows[:, :-1] if self.rotation is None else self.rotation.combine(rows[:, :-1])) / sample.scale
        intercepts = rows[:, -1] * sample.fit_intercept - slopes @ sample.mean
        by_class = np.einsum("kc,gcj->gkj", contrasts, slopes.reshape(len(w), contrasts.shape[1], -1))
        return by_class, intercepts.reshape(len(w), -1) @ contrasts.T

    def fits(self, w: Array, se: Array | None = None) -> LogitFit:
        """Rows of parameters as fits over all the sample's classes."""
        slopes, intercepts = self.in_original_units(w)
        if len(self.present) == self.sample.classes:
            return LogitFit(slopes, intercepts, se)
        fits = _only(self.sample, self.present, len(w))
        fits.coef[:, self.present], fits.intercept[:, self.present] = slopes, intercepts
        return fits


def _only(sample: Sample, present: Indices, points: int) -> LogitFit:
    """Fits that never predict a class that is absent."""
    intercepts = np.full((points, sample.classes), -np.inf)
    intercepts[:, present] = 0.0
    return LogitFit(np.zeros((points, sample.classes, sample.p)), intercepts)


@method(task="classes", further=lower_penalties)
def logistic(sample: Sample, grid: Array | None = None, *, n_lams: GridSize = 40) -> ClassPath:
    """−loglik + λ‖w‖², along λ. A grid that ends in 0 ends in the MLE."""
    if grid is None:
        variances = sample.sd[sample.varies] ** 2 if sample.varies.any() else np.ones(1)
        total = sample.total_weight
        grid = geometric(12.5 * total * variances.sum(), 1e-3 * variances.min() * (total / sample.n), n_lams)
    if grid[-1] == 0:
        return _ending_unpenalised(sample, grid)
    model = _Model.of(sample)
    if len(model.present) == 1:
        return ClassPath(sample, grid, _only(sample, model.present, len(grid)), lambda: np.zeros(len(grid)))
    # A fold needs only its scores, whose error grows as the root of the number of columns.
    w, outcomes = model.solve(grid, 1e-10 if sample.share == 1 else 3e-5 / model.Z.shape[1] ** 0.5)
    if outcomes.any():
        advice = "Raise the penalty" + ("." if sample.standardize else ", or standardize.")
        raise NotConverged(f"Newton's method stalled at lam={grid[outcomes.argmax()]:g}. {advice}")
    return ClassPath(sample, grid, model.fits(w), lambda: model.df(grid, w))


def _ending_unpenalised(sample: Sample, grid: Array) -> ClassPath:
    last = logistic_mle(sample)
    if len(grid) == 1:
        return last
    start = logistic(sample, grid[:-1])
    first, final = start.fits, last.fits
    assert isinstance(first, LogitFit) and isinstance(final, LogitFit)
    fits = LogitFit(np.concatenate([first.coef, final.coef]), np.concatenate([first.intercept, final.intercept]))
    return ClassPath(sample, grid, fits, lambda: np.append(start.df, last.df), last.no_mle)


@method(axis="none", task="classes")
def logistic_mle(sample: Sample, grid: None = None) -> ClassPath:
    """The MLE with Wald standard errors; or, if the classes are separated, the fit at FALLBACK_LAM, so labelled."""
    sample = sample.standardised
    model = _Model.of(sample, rotate=not sample.varies.all())
    found = _maximise(model) if len(model.present) > 1 and sample.varies.any() else None
    if found is None:  # no MLE, or nothing but intercepts, which the penalty leaves alone
        path = logistic(sample, np.array([FALLBACK_LAM]))
        return ClassPath(sample, NO_GRID, path.fits, path.trace, no_mle=bool(sample.varies.any()))
    model, w, root = found
    slopes, intercepts = model.in_original_units(root / model.mean_weight**0.5)
    se = np.sqrt(np.column_stack([np.einsum("ikj,ikj->kj", slopes, slopes), (intercepts**2).sum(axis=0)]))
    if model.rotation is not None:  # a slope is identified only if its column lies outside the others' span
        directions = model.rotation.combine(np.eye(model.Z.shape[1]))
        se[:, :-1][:, np.sum(directions**2, axis=0) < 1 - 1e-8] = np.nan
    free = w.size if sample.fit_intercept else w.size - (len(model.present) - 1)
    return ClassPath(sample, NO_GRID, model.fits(w, se), lambda: np.array([float(free)]), no_mle=False)


def _maximise(model: _Model) -> tuple[_Model, Array, Array] | None:
    """The MLE and a square root of its covariance, or None if there is none.

    Nearly always the iteration itself gives a proof: a separating iterate, or a small enough last step.
    """
    w, (outcome,) = model.solve(NO_GRID, 1e-8)
    if outcome == kernels.SEPARATED:
        return None
    root, proven = kernels.inspect_optimum(*model.data, w[0])
    # Classes that mix only within the data's rounding show a variance of about its reciprocal.
    if proven and outcome == kernels.CONVERGED and np.vdot(root, root) * model.sample.noise**0.5 < 1e-4:
        return model, w, root
    if model.rotation is None:  # collinear columns may be all that is wrong
        return _maximise(_Model.of(model.sample, rotate=True))
    if is_separated(model):
        return None
    if outcome != kernels.CONVERGED and not proven:
        raise NotConverged(
            "The MLE exists, but the classes are so nearly separated that it was not found. Set lam > 0."
        )
    return model, w, root


def is_separated(model: _Model) -> bool:
    """Whether some direction puts every row on its own class's side, and one strictly: a linear programme.

    The columns are made orthonormal, so such a direction has a margin near 1. A row that only the data's rounding
    puts on the wrong side counts as on the boundary.
    """
    Z, y, _, contrasts, constant = model.data
    rows = np.column_stack([Z / model.sd, np.full(len(y), constant)])
    distinct = np.unique(np.column_stack([y, rows]), axis=0)
    y, rows = distinct[:, 0].astype(int), distinct[:, 1:]
    row, other = np.nonzero(y[:, None] != np.arange(len(contrasts)))
    margins = ((contrasts[y[row]] - contrasts[other])[:, :, None] * rows[row, None, :]).reshape(len(row), -1)
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    slack = np.full(len(row), min(model.sample.noise**0.5 * np.sum(1 / model.sd), 1e-4))
    result = scipy.optimize.linprog(-margins.sum(axis=0), -margins, slack, bounds=(-1, 1), options=tight)
    if not result.success:
        raise NotConverged(f"Could not decide whether the classes are separated ({result.message}). Set lam > 0.")
    return bool((margins @ result.x).max() > 0.1)
