"""A path is a row of models from the simplest to the most flexible, with what criteria need to choose among them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shrinklab.estimators import kernels

from .arrays import Array, Indices, Mask, read_only, sealed
from .errors import BadData
from .fits import LinearFit, LogitFit, QuadraticFit, log_probabilities
from .refinement import WELL_CONDITIONED, refined
from .sample import Sample, class_codes

_LOG_LOSS_CAP = -np.log(1e-15)
_CHUNK = 20_000


def checked_grid(grid: np.ndarray) -> np.ndarray:
    """A grid as a read-only vector. Raises BadData if it is not one."""
    grid = np.asarray(grid)
    if grid.ndim != 1 or not len(grid) or grid.dtype.kind not in "fiu":
        raise BadData(f"A grid must be a vector of at least one number, not {grid.dtype} of shape {grid.shape}.")
    return read_only(grid)


def _require_rows(X: np.ndarray, y: np.ndarray, p: int) -> None:
    if y.ndim != 1 or not len(y) or X.shape != (len(y), p):
        raise BadData(f"X has shape {X.shape} and y {y.shape}. Give rows of {p} columns, and one response for each.")


def _errors(sample: Sample, coef: Array, X: Array, y: Array, weights: Array | None) -> Array:
    if weights is None:
        return kernels.mean_squared_errors(X, y, sample.mean, sample.scale, sample.y_mean, coef)
    roots = np.sqrt(weights / weights.mean())
    X, y = roots[:, None] * (X - sample.mean), roots * (y - sample.y_mean)
    return kernels.mean_squared_errors(X, y, np.zeros(sample.p), sample.scale, 0.0, coef)


def residual_squares(sample: Sample, coef: Array) -> Array:
    """The RSS that each row of slopes leaves on the sample."""
    return sample.total_weight * _errors(sample, coef, sample.X, sample.y, sample.weights)


@dataclass(frozen=True, init=False)
class LinearPath:
    """A path of m regression models, from the simplest to the most flexible. Its arrays are read-only.

    Parameters
    ----------
    sample : Sample
        The rows that they were fitted to.
    grid : ndarray
        The penalties, sizes or step counts. A grid value may have several consecutive models, as where a second
        parameter is tuned with it.
    coef : ndarray of shape (m, p)
        The slopes, on the scale of `sample.Z`.
    trace : callable, optional
        Gives the slopes' degrees of freedom, shape (m,), where they are not the number of non-zeros.
    leave_one_out : callable, optional
        Gives the squared error of each row left out, shape (n, m), where there is a short cut.
    knots : ndarray, optional
        The penalties at which a variable enters or leaves.
    events : ndarray, optional
        At each knot, j + 1 if variable j enters and −(j + 1) if it leaves.
    condition : float or ndarray of shape (m,), default=1.0
        For least squares on subsets, the worst condition number met. If it is given by row, 1 marks the other fits.
    importance : ndarray of shape (p,), optional
        A score for each column, where the method ranks them in a way of its own.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import LinearPath, Sample
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> sample = Sample(X, y)
    >>> slopes = np.linalg.lstsq(sample.Z, sample.response)[0]
    >>> path = LinearPath(sample, np.array([0, 5]), np.array([np.zeros(5), slopes]))
    >>> path.df.tolist()
    [1.0, 6.0]
    >>> path.fit(1).coef[:2].round(1).tolist()
    [3.0, -2.0]
    """

    sample: Sample
    grid: np.ndarray
    coef: Array
    trace: Callable[[], Array] | None = None
    leave_one_out: Callable[[], Array] | None = None
    knots: Array | None = None
    events: Indices | None = None
    condition: float | Array = 1.0
    importance: Array | None = None

    def __init__(
        self,
        sample: Sample,
        grid: np.ndarray,
        coef: Array,
        trace: Callable[[], Array] | None = None,
        leave_one_out: Callable[[], Array] | None = None,
        knots: Array | None = None,
        events: Indices | None = None,
        condition: float | Array = 1.0,
        importance: Array | None = None,
    ) -> None:
        grid, coef = checked_grid(grid), read_only(np.ascontiguousarray(coef, np.float64))
        if coef.ndim != 2 or coef.shape[1] != sample.p or not len(coef) or len(coef) % len(grid):
            raise BadData(
                f"A path's coef has shape {coef.shape}. Give a row of {sample.p} slopes for each of the "
                f"{len(grid)} grid values, or the same number of rows for each."
            )
        fields = self.__dict__  # every fold makes a path, and this is faster than a frozen dataclass's own way
        fields["sample"], fields["grid"], fields["coef"], fields["condition"] = sample, grid, coef, condition
        fields["trace"], fields["leave_one_out"] = trace, leave_one_out
        if knots is not None:
            fields["knots"] = read_only(np.asarray(knots))
        if events is not None:
            fields["events"] = read_only(np.asarray(events))
        if importance is not None:
            fields["importance"] = read_only(np.asarray(importance))

    def __len__(self) -> int:
        return len(self.coef)

    @property
    def values(self) -> Array:
        """The grid value of each model."""
        return sealed(self.grid.repeat(len(self.coef) // len(self.grid)))

    @property
    def used(self) -> Mask:
        """Which columns each model uses."""
        return self.coef != 0

    @cached_property
    def sizes(self) -> Indices:
        """The number of non-zero slopes in each model."""
        return sealed(np.count_nonzero(self.coef, axis=1))

    @cached_property
    def df(self) -> Array:
        """Each model's degrees of freedom, the intercept included."""
        return sealed(np.add(self.trace() if self.trace else self.sizes, float(self.sample.fit_intercept)))

    @cached_property
    def deviance(self) -> Array:
        """The residual sums of squares, weighted if the rows are."""
        return sealed(np.maximum(residual_squares(self.sample, self.coef), self.sample.least_rss))

    def loss(self, X: Array, y: Array, weights: Array | None = None) -> Array:
        """Each model's mean squared error on new rows X (rows × p, in the original units) and y, with any weights."""
        X, y, expansion = (
            np.ascontiguousarray(X, np.float64),
            np.ascontiguousarray(y, np.float64),
            self.sample.expansion,
        )
        _require_rows(X, y, len(expansion.mean) if expansion else self.sample.p)
        return _errors(self.sample, self.coef, expansion(X) if expansion else X, y, weights)

    def fit(self, index: int | slice) -> LinearFit:
        """The model at an index, or those in a slice, in the original units."""
        fit = self.writable_fit(index)
        sealed(fit.coef)
        if isinstance(fit.intercept, np.ndarray):
            sealed(fit.intercept)
        return fit

    def writable_fit(self, index: int | slice) -> LinearFit:
        """The same, in arrays that the caller may change."""
        sample, coef = self.sample, self.coef[index]
        if not isinstance(index, slice):
            condition = self.condition[index] if isinstance(self.condition, np.ndarray) else self.condition
            if condition > WELL_CONDITIONED:
                coef = refined(sample, coef, condition)
        coef = coef / sample.scale
        return LinearFit(coef, sample.y_mean - coef @ sample.mean, sample.expansion)

    def status(self, index: int) -> str:
        """What a sweep records for this model: for a regression, always "ok"."""
        return "ok"

    def reaches(self, support: Mask) -> bool:
        """Whether some model, between grid points too if the knots are known, uses exactly these columns."""
        if self.knots is None or self.events is None:
            return bool(((self.used[:, : len(support)] == support).all(axis=1) & (self.sizes == support.sum())).any())
        wrong = np.cumsum(np.where(support[np.abs(self.events) - 1], -1, 1) * np.sign(self.events)) + support.sum()
        lasts = np.append(self.knots[1:] < self.knots[:-1], True)[: len(wrong)]
        return not support.any() or bool((lasts & (wrong == 0)).any())


@dataclass(frozen=True)
class ClassPath:
    """Classifiers, one for each grid value."""

    sample: Sample
    grid: np.ndarray
    _fits: LogitFit | QuadraticFit
    trace: Callable[[], Array] | None = None
    no_mle: bool | None = None
    """Set if the last model is unpenalised: whether it stands in for an MLE that does not exist."""
    importance: Array | None = None

    leave_one_out = None

    def __post_init__(self) -> None:
        grid, fits, sample = checked_grid(self.grid), self._fits, self.sample
        shape = len(grid), sample.classes, sample.p
        if isinstance(fits, LogitFit) and (fits.coef.shape, fits.intercept.shape) != (shape, shape[:2]):
            raise BadData(
                f"A path's coef and intercept have shapes {fits.coef.shape} and {fits.intercept.shape}. Give {shape} "
                f"and {shape[:2]}: grid values × classes × columns."
            )
        self.__dict__["grid"] = grid

    @cached_property
    def fits(self) -> LogitFit | QuadraticFit:
        """All the models, read-only."""
        return self._fits.with_arrays(read_only)

    def __len__(self) -> int:
        return len(self.grid)

    @property
    def values(self) -> Array:
        """The grid value of each model."""
        return self.grid

    @property
    def used(self) -> Mask:
        """Which columns each model uses: those whose slopes differ between the classes."""
        if (slopes := self._fits.slopes) is None:
            return np.ones((len(self), self.sample.p), bool)
        return (slopes[:, 1:] != slopes[:, :1]).any(axis=1)

    def reaches(self, support: Mask) -> bool:
        """Whether some model uses exactly these columns."""
        return bool((self.used == support).all(axis=1).any())

    @cached_property
    def df(self) -> Array:
        """Each model's degrees of freedom, the intercepts included."""
        if self.trace is None:
            raise ValueError("This method has no degrees of freedom to charge for. Tune it by cross-validation.")
        return read_only(self.trace())

    @cached_property
    def deviance(self) -> Array:
        """−2·loglik of each model on the training rows."""
        sample = self.sample
        return sealed(2 * sample.total_weight * self.loss(sample.X, sample.y, sample.weights))

    def loss(self, X: Array, y: Indices, weights: Array | None = None) -> Array:
        """Each model's mean log loss on new rows, with any weights. A probability counts as at least 1e-15."""
        X, y = np.asarray(X), class_codes(np.asarray(y), self.sample.classes)
        _require_rows(X, y, self.sample.p)
        total = np.zeros(len(self))
        for first in range(0, len(y), _CHUNK):
            labels = y[first : first + _CHUNK]
            logs = log_probabilities(self._fits.scores(X[first : first + _CHUNK]))
            losses = np.minimum(-logs[:, labels, np.arange(len(labels))], _LOG_LOSS_CAP)
            total += losses.sum(axis=1) if weights is None else losses @ weights[first : first + _CHUNK]
        return total / (len(y) if weights is None else weights.sum())

    def fit(self, index: int | slice) -> LogitFit | QuadraticFit:
        """The model at an index, or those in a slice."""
        return self.fits[index]

    def writable_fit(self, index: int | slice) -> LogitFit | QuadraticFit:
        """The same, for a caller that has the path to itself, and may change the arrays."""
        fit = self._fits[index]
        return fit.with_arrays(np.ndarray.copy) if isinstance(fit, LogitFit) and not fit.coef.flags.writeable else fit

    def status(self, index: int) -> str:
        """What a sweep records for this model: "ok" or "no_mle"."""
        return "no_mle" if self.lacks_mle(index) else "ok"

    def lacks_mle(self, index: int) -> bool | None:
        """Whether the MLE does not exist, or None if this model is not meant to be one."""
        return self.no_mle if index == len(self) - 1 else None


Path = LinearPath | ClassPath
