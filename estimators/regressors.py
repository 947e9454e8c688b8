"""The regression methods as scikit-learn estimators.

Every penalised objective is RSS + λ·penalty, with no ½ and no 1/n and a free intercept. Columns are scaled to SD 1
inside each fit and each fold unless `standardize` is off, and `coef_` is always in the original units.
"""

from collections.abc import Callable, Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.method import method_options
from shrinklab.estimators.core.options import options_of
from shrinklab.estimators.core.paths import Path
from shrinklab.estimators.core.standard_errors import LeastSquaresErrors
from shrinklab.estimators.core.tuning import Choice, Tuning
from shrinklab.estimators.methods import (
    best_subset,
    concave,
    lasso,
    least_squares,
    screening,
    stability,
    stepwise,
    streamwise,
)

from . import criteria
from .base import FLOATS, PathEstimator, TunedEstimator, UntunedEstimator, parameters

_SCREENED: dict[object, Callable[..., Path]] = {
    function: screening.screened(function) for function in (lasso.lasso, lasso.elastic_net)
}
_SCREENED[lasso.relaxed_lasso] = screening.on_support(lasso.relaxed_lasso, screening.screened(lasso.lasso))


class _Regressor(RegressorMixin, PathEstimator):
    """A regression method.

    Attributes
    ----------
    coef_ : ndarray of shape (p,)
        The slopes, in the original units.
    intercept_ : float
        The intercept, or 0 without one.
    """

    def predict(self, X: ArrayLike) -> Array:
        """Predict the mean of y with the chosen model.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, one column for each feature.

        Returns
        -------
        ndarray of shape (n,)
            The predictions.
        """
        X = self._new_rows(X)
        return self._fit.predict(X)


@parameters
class OLS(_Regressor, UntunedEstimator):
    """Ordinary least squares: minimise the residual sum of squares, RSS.

    Where columns are collinear, this is the solution of least norm on standardised columns.

    Parameters
    ----------
    standardize : bool, default=True
        Has no effect: the fit does not depend on the columns' units.
    fit_intercept : bool, default=True
        Fit an unpenalised intercept. Without one, columns are not centred, and are scaled by their root mean square.

    Attributes
    ----------
    coef_se_ : ndarray of shape (p,)
        The slopes' classical standard errors, computed when asked for. NaN for a column that is constant or a
        combination of others, and for all if there are more columns than rows or no residual degrees of freedom.
    intercept_se_ : float
        The same for the intercept, or 0 without one.
    coef_interval_ : ndarray of shape (p, 2)
        The slopes' 95% t intervals.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import OLS
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> OLS().fit(X, y).coef_[:2].round(1).tolist()
    [3.0, -2.0]
    """

    _method = least_squares.ols
    standardize: bool = True
    fit_intercept: bool = True

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self._errors = LeastSquaresErrors.of(choice.path.sample)

    @property
    def coef_se_(self) -> Array:
        """The slopes' standard errors."""
        check_is_fitted(self)
        return self._errors.slopes()

    @property
    def intercept_se_(self) -> float:
        """The intercept's standard error."""
        check_is_fitted(self)
        return self._errors.intercept()

    @property
    def coef_interval_(self) -> Array:
        """The slopes' 95% t intervals."""
        margins = self.coef_se_ * self._errors.multiple
        return np.column_stack([self.coef_ - margins, self.coef_ + margins])


@parameters
class _Tuned(_Regressor, TunedEstimator):
    """A regression method that is tuned.

    Parameters
    ----------
    lam : float or array-like, optional
        A penalty to use without tuning; where the path runs along λ, also a list to choose among. Where it runs
        along sizes or steps, it is the cost of a variable, and picks the model of least RSS + λ·size.
    sigma : float or {"auto", "full", "profile"}, default="auto"
        For information criteria: the noise SD; "full" to estimate it from the full model; "profile" for n·ln RSS; or
        "auto", which is "full" while the full model leaves n/4 degrees of freedom, and passes from there to the
        estimate of a cross-validated lasso.
    fit_intercept : bool, default=True
        Fit an unpenalised intercept. Without one, columns are not centred, and are scaled by their root mean square.
    """

    lam: ArrayLike | None = None
    sigma: str | float = "auto"
    fit_intercept: bool = True


@parameters
class _Penalised(_Tuned):
    """A regression method whose path runs along a penalty.

    Parameters
    ----------
    n_lams : int, default=100
        The number of penalties on the geometric grid that is chosen from the data.
    """

    n_lams: int = 100


class Ridge(_Penalised):
    """Ridge regression: minimise RSS + λ‖w‖².

    With `standardize` off this is scikit-learn's `Ridge(alpha=λ)`.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Ridge
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> Ridge(criterion="gcv").fit(X, y).coef_[:2].round(1).tolist()
    [3.0, -2.0]
    """

    _method = least_squares.ridge


@parameters
class Lasso(_Penalised):
    """The lasso: minimise RSS + λ‖w‖₁.

    With `standardize` off this is scikit-learn's `Lasso(alpha=λ/(2n))`.

    Parameters
    ----------
    solver : {"homotopy", "descent"}, default="homotopy"
        Follow the exact path from knot to knot, or use coordinate descent.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Lasso
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> Lasso().fit(X, y).coef_[:2].round(1).tolist()
    [3.0, -2.0]
    >>> np.flatnonzero(Lasso(lam=50).fit(X, y).coef_).tolist()
    [0, 1]
    """

    _method = lasso.lasso
    solver: str = "homotopy"

    def _function(self) -> Callable[..., Path]:
        return _SCREENED[lasso.lasso] if np.isscalar(self.lam) else lasso.lasso


@parameters
class ElasticNet(_Penalised):
    """The elastic net: minimise RSS + λ‖w‖₁ + l2·‖w‖².

    Parameters
    ----------
    l1_ratio : float, optional
        glmnet's alpha, above 0 and at most 1: l2 = λ(1 − α)/(2α·s_y), where s_y is the SD of y. Unless this or `l2`
        is given, it is tuned with λ over 1, 0.5 and 0.2.
    l2 : float, optional
        A weight for ‖w‖² that stays the same along the path. Give this or `l1_ratio`, not both.

    Attributes
    ----------
    l1_ratio_ : float
        The α of the chosen model. With `l2`, it is the one that gives that weight at `lam_`.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import ElasticNet
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> np.flatnonzero(ElasticNet(lam=100, l2=5).fit(X, y).coef_).tolist()
    [0, 1]
    """

    _method = lasso.elastic_net
    l1_ratio: float | None = None
    l2: float | None = None

    def _function(self) -> Callable[..., Path]:
        is_one_fit = np.isscalar(self.lam) and (self.l1_ratio is not None or self.l2 is not None)
        return _SCREENED[lasso.elastic_net] if is_one_fit else lasso.elastic_net

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        if self.l2 is None:
            self.l1_ratio_ = self.l1_ratio or lasso.L1_RATIOS[choice.point % len(lasso.L1_RATIOS)]
        else:
            variance = tuning.sample.yy / tuning.sample.total_weight
            lam, ridge = choice.path.values[choice.point], 2 * self.l2 * np.sqrt(variance)
            self.l1_ratio_ = float(lam / (lam + ridge)) if ridge else 1.0


@parameters
class RelaxedLasso(_Penalised):
    """The relaxed lasso: γ·lasso + (1 − γ)·least squares on the lasso's support.

    Parameters
    ----------
    gamma : float, optional
        The lasso's share γ, from 0 to 1. Unless given, it is tuned with λ.
    n_gammas : int, default=5
        The number of shares tried, evenly spaced from 1 to 0.

    Attributes
    ----------
    gamma_ : float
        The γ of the chosen model.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import RelaxedLasso
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> RelaxedLasso(lam=100, gamma=0).fit(X, y).coef_[:2].round(1).tolist()
    [3.0, -2.0]
    """

    _method = lasso.relaxed_lasso
    gamma: float | None = None
    n_gammas: int = 5

    def _function(self) -> Callable[..., Path]:
        is_one_fit = np.isscalar(self.lam) and self.gamma is not None
        return _SCREENED[lasso.relaxed_lasso] if is_one_fit else lasso.relaxed_lasso

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self.gamma_ = 1 - choice.point % self.n_gammas / (self.n_gammas - 1) if self.gamma is None else self.gamma


@parameters
class AdaptiveLasso(_Penalised):
    """The adaptive lasso: minimise RSS + λ·Σ|w_j|/|pilot_j|^γ.

    The pilot is least squares if n ≥ 2p, else ridge with λ = n.

    Parameters
    ----------
    gamma : float, default=1.0
        The power γ of the weights, above 0 and at most 4.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import AdaptiveLasso
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> np.flatnonzero(AdaptiveLasso(lam=10).fit(X, y).coef_).tolist()
    [0, 1]
    """

    _method = lasso.adaptive_lasso
    gamma: float = 1.0


class Lars(_Penalised):
    """Least angle regression, at the point where the active columns have |2xᵀr| = λ for the residual r.

    It is the lasso's path, except that no column ever leaves. See `path_.knots`.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Lars
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> np.flatnonzero(Lars(lam=50).fit(X, y).coef_).tolist()
    [0, 1]
    """

    _method = lasso.lars


@parameters
class SCAD(_Penalised):
    """The smoothly clipped absolute deviation: minimise RSS + 2n·ΣP(|w_j|; λ/2n), with P as in Fan and Li (2001).

    The objective may have several minima. This is the one that warm starts lead to from the empty model.

    Parameters
    ----------
    gamma : float, default=3.7
        Above 2. Coefficients up to λ/2n are shrunk as by the lasso, and those beyond γ times that not at all.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import SCAD
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> SCAD(lam=50).fit(X, y).coef_.round(1).tolist()
    [3.0, -2.0, 0.0, 0.0, 0.0]
    """

    _method = concave.scad
    gamma: float = 3.7


@parameters
class MCP(_Penalised):
    """The minimax concave penalty: minimise RSS + 2n·ΣP(|w_j|; λ/2n), with P as in Zhang (2010).

    The objective may have several minima. This is the one that warm starts lead to from the empty model.

    Parameters
    ----------
    gamma : float, default=3.0
        Above 1. The shrinkage falls evenly from the lasso's, at zero, to none at γλ/2n.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import MCP
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> MCP(lam=50).fit(X, y).coef_.round(1).tolist()
    [3.0, -2.0, 0.0, 0.0, 0.0]
    """

    _method = concave.mcp
    gamma: float = 3.0


@parameters
class StabilitySelection(_Tuned):
    """Least squares on the columns that the lasso selects in most subsamples (Meinshausen and Bühlmann, 2010).

    `random_state` seeds the subsamples too. There is no `sample_weight`: a subsample cannot take part of a row.

    Parameters
    ----------
    threshold : float or "tuned", default=0.6
        The selection rate that keeps a column. With "tuned", columns enter in order of their rates, and the criterion
        picks how many.
    subsamples : int, default=100
        How many are drawn, without replacement.
    share : float, default=0.5
        A subsample's share of the rows.
    q : float, optional
        The lasso's path ends where a subsample has selected this many columns, on average; by default √(0.8p).

    Attributes
    ----------
    selection_rates_ : ndarray of shape (p,)
        Each column's greatest rate along the path.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import StabilitySelection
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> np.flatnonzero(StabilitySelection().fit(X, y).coef_).tolist()
    [0, 1]
    """

    _method = stability.stability
    threshold: float | str = 0.6
    subsamples: int = 100
    share: float = 0.5
    q: float | None = None

    def fit(  # type: ignore[override]
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        groups: ArrayLike | None = None,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Select the columns, and fit them by least squares.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, one column for each feature.
        y : array-like of shape (n,)
            The responses.
        groups, X_val, y_val : array-like, optional
            For the criterion of threshold="tuned", as in `Lasso.fit`. Subsamples are of rows, whatever their groups.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._run(X, y, None, groups, X_val, y_val)

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self.selection_rates_ = np.array(choice.path.importance)


@parameters
class _Search(_Tuned):
    """A search for a subset of the columns, which is fitted by least squares.

    Parameters
    ----------
    size : int, optional
        The number of columns to take, without tuning. Give this or `lam`, not both.
    max_size : int, optional
        The largest model searched when `size` is not given.

    Attributes
    ----------
    size_ : int
        The number of non-zero coefficients.
    """

    size: int | None = None
    max_size: int | None = None

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self.size_ = int(np.count_nonzero(self._fit.coef))


@parameters
class BestSubset(_Search):
    """The `size` columns of least RSS, or those that minimise RSS + λ·size.

    The answer is proven best. A search beyond reach, or beyond `budget`, raises a FitError.

    Parameters
    ----------
    budget : int, default=50_000_000
        The most nodes searched for each path.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import BestSubset
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> np.flatnonzero(BestSubset(size=2).fit(X, y).coef_).tolist()
    [0, 1]
    """

    _method = best_subset.best_subset
    budget: int = 50_000_000


class SwapSubset(_Search):
    """An approximate best subset, for p in the thousands: no exchange of one column for another lowers its RSS.

    Without `max_size`, sizes run to n/ln n, or to 25 if that is more, and on from there if the criterion needs them.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import SwapSubset
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> np.flatnonzero(SwapSubset(size=2).fit(X, y).coef_).tolist()
    [0, 1]
    """

    _method = stepwise.swap_subset


@parameters
class Stepwise(_Search):
    """Add the column that lowers the RSS most, or drop the one that raises it least, and refit at each step.

    Parameters
    ----------
    direction : {"forward", "backward"}, default="forward"
        Start from the empty model, or from the full one, which needs more rows than candidates.
    degree : int, default=1
        Above 1, the candidates include products and powers of the centred columns up to this degree, and `coef_` has
        an entry for each candidate.

    Attributes
    ----------
    terms_ : tuple of tuples of int
        For each entry of `coef_`, the columns whose product it multiplies.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Stepwise
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> np.flatnonzero(Stepwise(direction="backward", size=2).fit(X, y).coef_).tolist()
    [0, 1]
    """

    direction: str = "forward"
    degree: int = 1

    def _function(self) -> Callable[..., Path]:
        if self.direction not in ("forward", "backward"):
            raise ValueError(f"direction={self.direction!r} is not valid: it should be 'forward' or 'backward'.")
        return stepwise.forward if self.direction == "forward" else stepwise.backward

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        expansion = self._fit.expansion
        self.terms_ = expansion.terms if expansion else tuple((j,) for j in range(self.n_features_in_))


@parameters
class Streamwise(_Tuned):
    """Streamwise selection: offer each column once, in order, and never revisit a decision.

    Parameters
    ----------
    rule : {"cost", "alpha_investing"}, default="cost"
        "cost" accepts a column if the RSS falls by more than λ. "alpha_investing" F-tests it at a level that earlier
        acceptances pay for, and has nothing to tune.
    n_lams : int, default=30
        The number of penalties on the geometric grid that is chosen from the data.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Streamwise
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> np.flatnonzero(Streamwise(lam=1).fit(X, y).coef_).tolist()
    [0, 1]
    """

    _method = streamwise.streamwise
    rule: str = "cost"
    n_lams: int = 30

    def fit_stream(self, features: Iterable[ArrayLike], y: ArrayLike) -> Self:
        """Fit to columns that arrive one at a time, holding only those accepted and one batch.

        A stream is read once, so the cost rule needs a number for `lam`, and no `path_` is kept.

        Parameters
        ----------
        features : iterable of array-like of shape (n,)
            The columns, in order.
        y : array-like of shape (n,)
            The responses.

        Returns
        -------
        self
            The fitted estimator. `coef_` has an entry for every column read.

        Examples
        --------
        >>> import numpy as np
        >>> from shrinklab.estimators import Streamwise
        >>> rng = np.random.default_rng(0)
        >>> X = rng.normal(size=(100, 5))
        >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
        >>> model = Streamwise(lam=1).fit_stream(iter(X.T), y)
        >>> np.flatnonzero(model.coef_).tolist()
        [0, 1]
        """
        self._forget()
        cost, options = None, method_options(streamwise.streamwise)
        fit_intercept = options["fit_intercept"].checked("fit_intercept", self.fit_intercept)
        if options["rule"].checked("rule", self.rule) == "cost":
            if self.lam is None:
                raise ValueError("A stream is read once, so lam cannot be tuned. Set lam, or rule='alpha_investing'.")
            cost = options_of(criteria.fixed, 1)["lam"].checked("lam", self.lam)
        response = check_array(y, ensure_2d=False, ensure_min_samples=2, input_name="y", **FLOATS)
        self._fit = streamwise.consume(features, response, cost, fit_intercept)
        self.coef_, self.intercept_, self.lam_, self.status_ = self._fit.coef, self._fit.intercept, cost or 0.0, "ok"
        self.n_features_in_ = len(self.coef_)
        return self


@parameters
class Stagewise(_Tuned):
    """Forward stagewise regression: lower the RSS by moving one coefficient at a time.

    Each step regresses the residual on its most correlated column. The criterion picks the number of steps; with lam=0
    and `max_steps`, all of those are taken.

    Parameters
    ----------
    step : float, default=1.0
        The share of that regression's slope which is added to the column's coefficient.
    epsilon : float, optional
        The longest step, in SDs of y per SD of x. Tiny steps follow the lasso closely.
    max_steps : int, optional
        The length of the path. By default it is 1000, and grows to as much as a million if the criterion needs it.

    Attributes
    ----------
    steps_ : int
        The number of steps chosen.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Stagewise
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 5))
    >>> y = 3 * X[:, 0] - 2 * X[:, 1] + 0.1 * rng.normal(size=100)
    >>> Stagewise().fit(X, y).coef_[:2].round(1).tolist()
    [3.0, -2.0]
    """

    _method = stepwise.stagewise
    step: float = 1.0
    epsilon: float | None = None
    max_steps: int | None = None

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self.steps_ = int(choice.path.values[choice.point])
