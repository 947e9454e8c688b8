"""A training set, centred and scaled, with the quantities that methods share."""

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from shrinklab.estimators import kernels

from .arrays import Array, Indices, Mask, read_only, sealed
from .errors import BadData
from .gram import ROUNDOFF, Gram
lazy from .expansion import Expansion

_ROW_CACHE = 2**24  # numbers kept of a Gram matrix that is computed by rows
_ROWS_FOR_THE_WHOLE = 12  # a row of that matrix costs this many times as much alone as with all the others
_FEWEST_TALL = 2000
_MOST_NOISE = 1e-10  # one coarsely stored column must not blunt the fit to all the others
_DOUBLE, _SINGLE = 2.0**-52, 2.0**-23


class Sample:
    """A training set, centred and scaled, with the quantities that methods share. Its arrays are read-only.

    Parameters
    ----------
    X : ndarray of shape (n, p)
        The rows, in the original units.
    y : ndarray of shape (n,)
        Numbers, or class codes from 0 to `classes` − 1.
    classes : int, default=0
        The number of classes, or 0 for regression.
    standardize : bool, default=True
        Scale the columns to SD 1.
    fit_intercept : bool, default=True
        Centre the columns and a numeric y.
    share : float, default=1.0
        The part of the whole data set that these rows are.
    noise : float, default=0.0
        For arrays made from others: the share of a column's variance already known to be possibly rounding.
    epsilons : (float, float), optional
        The precisions that X and y were stored in, by default those of their dtypes.

    Attributes
    ----------
    n, p : int
        The numbers of rows and columns.
    Z : ndarray of shape (n, p)
        (X − mean)/scale. A constant column of X is a column of zeros.
    response : ndarray of shape (n,)
        y − y_mean, for regression.
    mean, scale : ndarray of shape (p,)
        What was subtracted from each column, and what it was divided by.
    sd : ndarray of shape (p,)
        The root mean square of each column of Z.
    varies : ndarray of bool, shape (p,)
        Which columns are not constant.
    rank : int
        The most slopes that can be estimated.
    weights : ndarray of shape (n,) or None
        Set if a class was given `sample_weight`. Means and SDs are then weighted and, for regression, the rows of `Z`
        and `response` are multiplied by √weight.
    total_weight : float
        The sum of the weights, or n without them.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Sample
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> sample = Sample(X, y)
    >>> sample.n, sample.p, sample.rank
    (100, 5, 5)
    >>> np.allclose(sample.Z.std(axis=0), 1)
    True
    """

    expansion: Expansion | None = None
    """Set if the columns are products and powers of the caller's."""

    weights: Array | None = None

    def __init__(
        self,
        X: np.ndarray,
        y: np.ndarray,
        classes: int = 0,
        standardize: bool = True,
        fit_intercept: bool = True,
        share: float = 1.0,
        noise: float = 0.0,
        epsilons: tuple[float, float] | None = None,
    ) -> None:
        self.epsilons = x_epsilon, y_epsilon = epsilons or (_epsilon(X), _epsilon(y))
        if X.ndim != 2 or not len(X):
            raise BadData(f"X has shape {X.shape}. Give a matrix with at least one row.")
        self.X: Array = read_only(np.ascontiguousarray(X, np.float64))
        values: Any = class_codes(y, classes) if classes else np.ascontiguousarray(y, np.float64)
        self.y: Any = read_only(values)
        self.n, self.p = self.X.shape
        if self.y.shape != (self.n,):
            raise BadData(f"X has {self.n} rows but y has shape {self.y.shape}. Give one response for each row.")
        self.classes, self.standardize, self.fit_intercept, self.share = classes, standardize, fit_intercept, share
        moments, self.varies, self.n_varying, x_noise = _moments(self.X, fit_intercept, standardize, x_epsilon)
        self.noise = min(max(noise, x_noise, x_epsilon**2), _MOST_NOISE)
        self._origin, self._offset, self.mean, self.scale, self.inverse_scale, self.sd = moments
        self._shared: dict[Hashable, Any] = {}
        self.y_mean = 0.0
        if not classes:
            moments, _, varying, _ = _moments(self.y.reshape(-1, 1), fit_intercept, False, y_epsilon, "y")
            origin, offset, self.y_mean, *_ = moments.ravel().tolist()
            self.response: Array = sealed((self.y - origin) - offset if varying else np.zeros(self.n))
            self.yy = float(self.response.dot(self.response))

    def like(self, X: Array, y: np.ndarray, share: float) -> Sample:
        """Other rows or columns, treated as these are. If there are weights, the rows must be the same."""
        return self._with_weights(self._plain(X, y, self.standardize, share))

    def only(self, rows: Indices | Mask) -> Sample:
        """Some of the rows, treated as these are."""
        y = self.y[rows]
        return self.like(self.X[rows], y, len(y) / self.n)

    def _plain(self, X: Array, y: np.ndarray, standardize: bool, share: float) -> Sample:
        return Sample(X, y, self.classes, standardize, self.fit_intercept, share, self.noise, self.epsilons)

    def _with_weights(self, plain: Sample) -> Sample:
        return plain

    def _standardised(self) -> Sample:
        return self._with_weights(self._plain(self.X, self.y, True, self.share))

    @property
    def total_weight(self) -> float:
        """The sum of the rows' weights, or n without them."""
        return self.n

    def shared[Result](self, compute: Callable[..., Result], *arguments: Hashable) -> Result:
        """`compute(self, *arguments)`, done once for all the methods that ask."""
        if (compute, arguments) not in self._shared:
            self._shared[compute, arguments] = compute(self, *arguments)
        return self._shared[compute, arguments]

    @property
    def standardised(self) -> Sample:
        """For methods whose answer does not depend on the columns' units."""
        return self if self.standardize else self.shared(Sample._standardised)

    @property
    def rank(self) -> int:
        """The most slopes that can be estimated."""
        return min(self.n - self.fit_intercept, self.p)

    @property
    def tolerance(self) -> float:
        """A column is dependent on others if they leave less than this share of its sum of squares."""
        return max(1e-11, 16 * self.noise)

    @property
    def least_rss(self) -> float:
        """An RSS below this is zero but for rounding."""
        return max(self._floor + ROUNDOFF * self.yy, 1e-300)

    @property
    def _floor(self) -> float:
        _, y_epsilon = self.epsilons
        epsilon = max(y_epsilon, 4e-16)
        return self.total_weight * (epsilon * self.y_mean) ** 2 + 4 * max(self.noise, epsilon**2) * self.yy

    @cached_property
    def _scaled(self) -> tuple[Array, Array]:
        Z = np.empty((self.n, self.p))
        diagonal = kernels.standardise(self.X, self._origin, self._offset, self.inverse_scale, Z)
        return sealed(Z), sealed(diagonal)

    @property
    def Z(self) -> Array:
        """The centred and scaled columns, n × p."""
        Z, _ = self._scaled
        return Z

    @cached_property
    def _xy(self) -> Array:
        return sealed(self.response.dot(self.Z))

    @cached_property
    def gram(self) -> Gram:
        """ZᵀZ and Zᵀy, as the least-squares kernels take them."""
        if self.weights is None and self.n > max(10 * self.p, _FEWEST_TALL):  # many fits then need no Z
            both = kernels.cross_products(self.X, self._origin, self._offset, self.inverse_scale, self.response)
            base, xy = both[:-1, :-1].copy(), sealed(both[-1, :-1])
            moments = *_unmoved(self.p), sealed(base.diagonal().copy()), xy, self.yy
            no_rows = sealed(np.empty((0, self.p)))
            return Gram(base, np.arange(self.p + 1), no_rows, no_rows, *moments, self.rank, self.tolerance, self._floor)
        if self.p <= max(self.n, min(_ROWS_FOR_THE_WHOLE * self.n, 4096)):
            return self._gram_from(self.Z.T @ self.Z, np.arange(self.p + 1))
        return self._gram_by_rows

    @cached_property
    def _gram_by_rows(self) -> Gram:
        p = self.p
        return self._gram_from(np.empty((min(p, _ROW_CACHE // p), p)), np.append(np.full(p, -1), 0))

    def _gram_from(self, base: Array, slot: Indices) -> Gram:
        moments = *_unmoved(self.p), self.diagonal, self._xy, self.yy
        return Gram(base, slot, self.Z, self.Z[:0], *moments, self.rank, self.tolerance, self._floor)

    @property
    def diagonal(self) -> Array:
        """The sum of squares of each column of Z."""
        _, diagonal = self._scaled
        return diagonal

    def gram_for(self, variables: int) -> Gram:
        """The Gram matrix for a search that tries about this many variables. If few, only their rows are computed."""
        return self._gram_by_rows if self._is_large and _ROWS_FOR_THE_WHOLE * variables < self.p else self.gram

    def gram_down_to(self, lam: float | Array) -> Gram:
        """The same for an L1 path down to `lam`, where about a third of the columns that pull harder enter."""
        return self.gram_for(int(np.count_nonzero(np.abs(self._xy) > lam / 2)) // 3) if self._is_large else self.gram

    @property
    def _is_large(self) -> bool:
        return self.p > 100 and self.n * self.p**2 > 10**7

    def without(self, rows: Indices) -> Sample:
        """The sample less some rows. For regression its moments come from these by subtraction."""
        if not self.classes:
            Z, diagonal = self._scaled
            scaling = self.mean, self.scale, self.fit_intercept, self.standardize
            held, moments, yy, y_shift, lost = kernels.downdate(
                Z, self.response, rows, diagonal, self._xy, self.yy, *scaling
            )
            if not lost:
                return _TrainingFold(self, rows, held, moments, yy, y_shift)
        return self.only(others(self.n, rows))


class _TrainingFold(Sample):
    """A fold's training rows. They are copied only for a method that asks to see them."""

    def __init__(self, whole: Sample, rows: Indices, held: Array, moments: Array, yy: float, y_shift: float) -> None:
        self._whole, self._rows, self._held, self.yy, self._shared = whole, rows, held, yy, {}
        self.n, self.p, self.classes, self.noise = whole.n - len(rows), whole.p, 0, whole.noise
        self.standardize, self.fit_intercept, self.share = whole.standardize, whole.fit_intercept, self.n / whole.n
        self.varies, self.n_varying, self.epsilons = whole.varies, whole.n_varying, whole.epsilons
        self._shift, self._rescale, self._diagonal, self._xy, self.mean, self.scale = sealed(moments)
        self.y_mean, self._y_shift = whole.y_mean + y_shift, y_shift

    @cached_property
    def gram(self) -> Gram:
        """The whole sample's, less the rows held out."""
        if len(self._held) <= 16 or self.p > self._whole.n:
            return self._gram_by_rows
        base = self._held.T @ self._held
        return self._less(np.subtract(self._whole.gram.base, base, out=base), self._held[:0])

    @cached_property
    def _gram_by_rows(self) -> Gram:
        return self._less(self._whole.gram.base, self._held)

    def _less(self, base: Array, held: Array) -> Gram:
        whole, moments = self._whole.gram, (self._shift, self._rescale, self._diagonal, self._xy, self.yy)
        return Gram(base, whole.slot, whole.Z, held, *moments, self.rank, self.tolerance, self._floor)

    @property
    def diagonal(self) -> Array:
        """The sum of squares of each column of Z."""
        return self._diagonal

    def without(self, rows: Indices) -> Sample:
        """Its own Gram matrix is a difference already, so these rows are copied."""
        return self.only(others(self.n, rows))

    @cached_property
    def _keep(self) -> Mask:
        return others(self._whole.n, self._rows)

    @cached_property
    def _scaled(self) -> tuple[Array, Array]:
        Z = self._whole.Z[self._keep]
        diagonal = kernels.standardise(Z, np.zeros(self.p), self._shift / np.sqrt(self.n), self._rescale, Z)
        return sealed(Z), sealed(diagonal)

    @cached_property
    def X(self) -> Array:  # type: ignore[override]
        return sealed(self._whole.X[self._keep])

    @cached_property
    def y(self) -> Array:
        return sealed(self._whole.y[self._keep])

    @cached_property
    def response(self) -> Array:  # type: ignore[override]
        return sealed(self._whole.response[self._keep] - self._y_shift)

    @cached_property
    def sd(self) -> Array:
        return sealed(np.sqrt(self._diagonal / self.n))


@lru_cache(maxsize=8)
def _unmoved(p: int) -> tuple[Array, Array]:
    """The shift and the rescaling of a whole sample's Gram matrix."""
    return sealed(np.zeros(p)), sealed(np.ones(p))


def _epsilon(values: np.ndarray) -> float:
    return _SINGLE if values.dtype.char == "f" else _DOUBLE


def others(n: int, rows: Indices) -> Mask:
    """Which of n rows are not among these."""
    keep = np.ones(n, bool)
    keep[rows] = False
    return keep


def class_codes(y: np.ndarray, classes: int) -> Indices:
    """y as integers. Raises BadData, naming the row, unless they are all from 0 to `classes` − 1."""
    if y.dtype.kind in "iub":
        codes = np.ascontiguousarray(y, np.int64)
        if not np.count_nonzero(codes.view(np.uint64) >= classes):  # without its sign, a negative code is huge
            return codes
    if not (valid := np.isin(y, np.arange(classes))).all():
        row = int(valid.argmin())
        raise BadData(f"y is {y.flat[row]} in row {row}, but {classes} classes have the codes 0 to {classes - 1}.")
    return np.ascontiguousarray(y, np.int64)


def require_finite(values: Array, name: str, where: str = "") -> None:
    """Raise BadData, naming the row, if a vector holds NaN or infinity."""
    if not (finite := np.isfinite(values)).all():
        row = int(finite.argmin())
        what = "NaN" if np.isnan(values[row]) else "infinity"
        raise BadData(f"{name} contains {what} in row {row}{where}. Drop such rows or impute the values.")


def _moments(
    values: Array, centre: bool, rescale: bool, epsilon: float, name: str = "X"
) -> tuple[Array, Mask, int, float]:
    moments, varies, varying, noise, unusable = kernels.column_moments(values, centre, rescale, epsilon)
    if unusable >= 0:
        where = f" of column {unusable}" if name == "X" else ""
        require_finite(values[:, unusable], name, where)
        raise BadData(f"The values{where} of {name} are too large or too small to square. Change their units.")
    return sealed(moments), sealed(varies), varying, noise
