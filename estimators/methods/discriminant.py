"""Linear and quadratic discriminant analysis, and least squares on class indicators.

Covariances divide by n − K (pooled) or n_k − 1. Shrinkage γ replaces S by (1 − γ)S + γI on the scaled columns.
Without it, a column that is a combination of earlier ones over all the training rows is left out.
"""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array, Indices, Mask
from shrinklab.estimators.core.errors import Singular
from shrinklab.estimators.core.fits import LogitFit, Precision, QuadraticFit
from shrinklab.estimators.core.method import Axis, Options, method
from shrinklab.estimators.core.paths import ClassPath
from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.core.spectrum import spectrum

from .grids import lower_penalties
from .least_squares import NO_GRID

Shrinkage = Annotated[
    Annotated[float, Field(ge=0, le=1)] | Literal["tuned"],
    Field(description="the identity's share of the covariance, from 0 to 1, or tuned"),
]

_SHRINKAGES = 1 / (1 + np.append(0.0, np.geomspace(0.03, 1e3, 24)))
_ADVICE = "Set shrinkage to a number above 0, or to 'tuned'"
_WIDEST_RANGE = 1e10  # of the variances from one eigendecomposition
_ALL = slice(None)
_LEAST_PIVOT = 1e-13  # as a share of its column's variance


class SingularCovariance(Singular):
    """`label` and `column` are the class and the column at fault, if any. The template has a field for each."""

    def __init__(self, template: str, label: int | None = None, column: int | None = None) -> None:
        named = label is not None or column is not None
        super().__init__(template.format(label=label, column=column) if named else template)
        self.template, self.label, self.column = template, label, column


def _axis(options: Options) -> Axis:
    return "shrinkage" if options["shrinkage"] == "tuned" else "none"


def _grid(grid: Array | None, shrinkage: float | str) -> Array:
    if shrinkage != "tuned":
        return np.array([shrinkage], float)
    return _SHRINKAGES if grid is None else grid


def _moments(sample: Sample, grid: Array, matrices: int) -> tuple[Indices, Array, Array, Array]:
    """Class counts, log priors, class means and that many scatter matrices; or none, if the data are wide."""
    tall = sample.p <= sample.n or (grid[-1] == 0 and sample.n_varying <= sample.n)
    groups = matrices if tall else 0
    if sample.weights is None:
        return kernels.class_scatter(sample.X, sample.y, sample.classes, sample.mean, sample.inverse_scale, groups)
    members = np.eye(sample.classes)[sample.y].T * sample.weights
    totals = members.sum(axis=1)
    means = members @ sample.Z / np.where(totals > 0, totals, 1.0)[:, None]
    residuals = _residuals(sample, means)
    parts = (residuals[sample.y == k] if groups > 1 else residuals for k in range(groups))
    with np.errstate(divide="ignore"):
        log_priors = np.log(totals / sample.total_weight)
    return np.bincount(sample.y, minlength=sample.classes), log_priors, means, np.array([R.T @ R for R in parts])


def _residuals(sample: Sample, means: Array, rows: Mask | slice = _ALL) -> Array:
    """Rows less their class means, times the roots of any weights."""
    residuals = sample.Z[rows] - means[sample.y[rows]]
    return residuals if sample.weights is None else residuals * np.sqrt(sample.weights[rows])[:, None]


def _divisor(sample: Sample, df: int, label: int | None) -> float:
    """What turns a scatter into a covariance. A class's mean costs it a weight of 1, or its average weight if less."""
    if sample.weights is None:
        return max(df, 1)
    totals, counts = np.bincount(sample.y, sample.weights), np.bincount(sample.y)
    left = totals - np.minimum(totals / np.maximum(counts, 1), 1)
    return float(left.sum() if label is None else left[label]) or 1.0


def _shrinkage_too_small(sample: Sample, whose: str, label: int | None) -> SingularCovariance:
    advice = "Raise it" if sample.standardize else "Raise it, or standardize"
    why = "the shrinkage is lost beside its largest variances"
    return SingularCovariance(f"{whose} has no usable inverse: {why}. {advice}.", label)


def _precision(
    sample: Sample, scatter: Array | None, residuals: Callable[[], Array], df: int, grid: Array, label: int | None
) -> Precision:
    """The inverse covariance at each shrinkage, from the scatter matrix or, for wide data, from the residuals."""
    whose = "The pooled covariance" if label is None else "The covariance of class {label}"
    if grid[-1] == 0 and df < max(sample.n_varying, 1):
        why = f"it has {df} degrees of freedom for {sample.n_varying or sample.p} columns"
        raise SingularCovariance(f"{whose} has no inverse: {why}. {_ADVICE}, or add rows.", label)
    divisor = _divisor(sample, df, label)
    if scatter is not None and len(grid) == 1:
        shrinkage = float(grid[0])
        tolerance = _LEAST_PIVOT if shrinkage else sample.tolerance
        weight = (1 - shrinkage) / divisor
        root, log_determinant, column = kernels.whitener(scatter, weight, shrinkage, sample.sd, tolerance)
        if column >= 0 and shrinkage:
            raise _shrinkage_too_small(sample, whose, label)
        if column >= 0:
            where = "within the classes" if label is None else "in that class"
            why = f"{where}, column {{column}} is constant or a combination of earlier columns"
            raise SingularCovariance(f"{whose} has no inverse: {why}. {_ADVICE}, or drop the column.", label, column)
        return Precision(root, np.ones((1, sample.p)), np.zeros(1), np.array([log_determinant]))
    rows = residuals() if scatter is None else scatter
    values, vectors = np.linalg.eigh(rows @ rows.T if scatter is None else scatter)
    share = (1 - grid[:, None]) / divisor
    variances = share * np.maximum(values, 0) + grid[:, None]
    if variances[-1, -1] > _WIDEST_RANGE * variances[-1, 0]:
        raise _shrinkage_too_small(sample, whose, label)
    log_determinants = np.log(variances).sum(axis=1)
    if scatter is not None:
        return Precision(vectors.T, 1 / variances, np.zeros(len(grid)), log_determinants)
    log_determinants += (sample.p - len(values)) * np.log(grid)  # Woodbury's identity, on the rows' own eigenvectors
    return Precision(vectors.T @ rows, -share / (variances * grid[:, None]), 1 / grid, log_determinants)


def _in_span(rule: Callable[[Sample, Array], LogitFit | QuadraticFit], sample: Sample, grid: Array) -> ClassPath:
    """The rule on all the columns or, if that has no inverse, on those that span them."""
    try:
        return ClassPath(sample, grid, rule(sample, grid))
    except SingularCovariance:
        if grid.any() or sample.n_varying > sample.n or not (redundant := _redundant(sample)).any():
            raise
    blanked = sample.like(np.where(redundant, 0.0, sample.X), sample.y, sample.share)
    return ClassPath(sample, grid, rule(blanked, grid))


def _redundant(sample: Sample) -> Mask:
    """The columns that vary, but are combinations of earlier ones and a constant."""
    regression = Sample(sample.X, np.zeros(sample.n), noise=sample.noise, epsilons=sample.epsilons)
    _, independent, _ = kernels.forward_path(regression.gram, np.array([sample.p]), np.arange(sample.p))
    redundant = sample.varies.copy()
    redundant[independent] = False
    return redundant


@method(axis=_axis, task="classes", further=lower_penalties, selects=False)
def lda(sample: Sample, grid: Array | None = None, *, shrinkage: Shrinkage = 0.0) -> ClassPath:
    """Gaussian classes with a pooled covariance."""
    return _in_span(_lda, sample, _grid(grid, shrinkage))


def _lda(sample: Sample, grid: Array) -> LogitFit:
    counts, log_priors, means, scatters = _moments(sample, grid, 1)
    df = sample.n - sample.classes + counts.tolist().count(0)
    scatter = scatters[0] if len(scatters) else None
    precision = _precision(sample, scatter, lambda: _residuals(sample, means), df, grid, None)
    weights = precision.times(means)
    slopes = weights * sample.inverse_scale
    intercepts = log_priors - np.vecdot(weights, means / 2 + sample.mean * sample.inverse_scale)
    return LogitFit(slopes, intercepts)


@method(axis=_axis, task="classes", further=lower_penalties, selects=False)
def qda(sample: Sample, grid: Array | None = None, *, shrinkage: Shrinkage = 0.0) -> ClassPath:
    """Gaussian classes, each with its own covariance."""
    return _in_span(_qda, sample, _grid(grid, shrinkage))


def _qda(sample: Sample, grid: Array) -> QuadraticFit:
    counts, log_priors, means, scatters = _moments(sample, grid, sample.classes)

    def precision(k: int) -> Precision:
        scatter = scatters[k] if len(scatters) else None
        return _precision(
            sample, scatter, lambda: _residuals(sample, means, sample.y == k), int(counts[k]) - 1, grid, k
        )

    precisions = {k: precision(k) for k in sorted(range(sample.classes), key=counts.__getitem__) if counts[k]}
    return QuadraticFit(sample.mean, sample.inverse_scale, means, log_priors, precisions)


@method(axis="none", task="classes")
def indicator_regression(sample: Sample, grid: None = None) -> ClassPath:
    """Least squares on each class's indicator; the largest fitted value wins. Its scores are not probabilities."""
    sample = sample.standardised
    indicators = np.eye(sample.classes)[sample.y]
    shares, directions = indicators.mean(axis=0) * sample.fit_intercept, sample.shared(spectrum)
    slopes = directions.combine(indicators.T @ directions.scores(sample) / directions.values) / sample.scale
    intercepts = np.where(indicators.any(axis=0), shares - slopes @ sample.mean, -np.inf)
    return ClassPath(sample, NO_GRID, LogitFit(slopes[None], intercepts[None], calibrated=False))
