"""The regression methods as scikit-learn estimators.

Every penalised objective is RSS + λ·penalty, with no ½ and no 1/n and a free intercept. Columns are scaled to SD 1
inside each fit and each fold unless `standardize` is off, and `coef_` is always in the original units.

Parameters that the tuned classes share:

    lam           a penalty to use as it is, or a sequence of them to choose among
    criterion     cv, cv_1se, loo, gcv, validation, cp, aic, bic, ebic or mdl
    folds         a number of shuffled folds, or a scikit-learn splitter
    sigma         for information criteria: the noise SD, "full", "profile" or "auto"
    random_state  seeds the shuffling of folds

After `fit`: `coef_` (p,), `intercept_`, `lam_`, `status_` and `path_`.
"""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_array

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.method import method_options
from shrinklab.estimators.core.options import options_of
from shrinklab.estimators.core.tuning import Choice, Tuning
from shrinklab.estimators.methods import best_subset, lasso, least_squares, stepwise, streamwise

from . import criteria
from .base import FLOATS, PathEstimator, TunedEstimator, parameters


class _Regressor(RegressorMixin, PathEstimator):
    def predict(self, X: Any) -> Array:
        X = self._new_rows(X)
        return self._fit.predict(X)


@parameters
class OLS(_Regressor):
    """Least squares. Where columns are collinear, the solution of least norm on standardised columns."""

    _method = least_squares.ols
    standardize: bool = True
    fit_intercept: bool = True

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to X (n × p) and y (n)."""
        return self._run(X, y)


@parameters
class _Tuned(_Regressor, TunedEstimator):
    lam: Any = None
    sigma: str | float = "auto"
    fit_intercept: bool = True


@parameters
class _Penalised(_Tuned):
    n_lams: int = 100


class Ridge(_Penalised):
    """Minimise RSS + λ‖w‖². scikit-learn's `Ridge(alpha=λ)`."""

    _method = least_squares.ridge


@parameters
class Lasso(_Penalised):
    """Minimise RSS + λ‖w‖₁, by "homotopy" (exact) or coordinate "descent". scikit-learn's `Lasso(alpha=λ/(2n))`."""

    _method = lasso.lasso
    solver: str = "homotopy"


@parameters
class ElasticNet(_Penalised):
    """Minimise RSS + λ‖w‖₁ + l2·‖w‖². λ is tuned; l2 is held fixed, at n/10 unless given."""

    _method = lasso.elastic_net
    l2: float | None = None


@parameters
class RelaxedLasso(_Penalised):
    """γ·lasso + (1 − γ)·least squares on the lasso's support. Unless given, γ is tuned with λ and kept as `gamma_`."""

    _method = lasso.relaxed_lasso
    gamma: float | None = None
    n_gammas: int = 5

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self.gamma_ = 1 - choice.point % self.n_gammas / (self.n_gammas - 1) if self.gamma is None else self.gamma


@parameters
class AdaptiveLasso(_Penalised):
    """Minimise RSS + λ·Σ|w_j|/|pilot_j|^γ. The pilot is least squares if n ≥ 2p, else ridge with λ = n."""

    _method = lasso.adaptive_lasso
    gamma: float = 1.0


class Lars(_Penalised):
    """Least angle regression, at the point where the active columns have |2xᵀr| = λ. See `path_.knots`."""

    _method = lasso.lars


@parameters
class _Search(_Tuned):
    size: int | None = None
    max_size: int | None = None

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self.size_ = int(np.count_nonzero(self._fit.coef))


@parameters
class BestSubset(_Search):
    """The `size` columns of least RSS, or those that minimise RSS + λ·size.

    The answer is proven best. A search beyond reach, or beyond `budget` nodes, raises an error.
    """

    _method = best_subset.best_subset
    budget: int = 50_000_000


class SwapSubset(_Search):
    """An approximate best subset, for p in the thousands: no exchange of one column for another lowers its RSS."""

    _method = stepwise.swap_subset


@parameters
class Stepwise(_Search):
    """Add ("forward") or drop ("backward") one column at a time by RSS, refitting at each step.

    With `degree` above 1 the candidates include products and powers of the centred columns. `coef_` then has an
    entry for each candidate, and `terms_` lists the columns that make it.
    """

    direction: str = "forward"
    degree: int = 1

    def _function(self) -> Callable[..., Any]:
        if self.direction not in ("forward", "backward"):
            raise ValueError(f"direction={self.direction!r} is not valid: it should be 'forward' or 'backward'.")
        return stepwise.forward if self.direction == "forward" else stepwise.backward

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        expansion = self._fit.expansion
        self.terms_ = expansion.terms if expansion else tuple((j,) for j in range(self.n_features_in_))


@parameters
class Streamwise(_Tuned):
    """Offer each column once, in order. The "cost" rule accepts it if the RSS falls by more than λ.

    The "alpha_investing" rule tests it at a level that earlier acceptances pay for, and has nothing to tune.
    """

    _method = streamwise.streamwise
    rule: str = "cost"
    n_lams: int = 30

    def fit_stream(self, features: Iterable[Any], y: Any) -> Self:
        """Fit to columns that arrive one at a time, holding only those accepted. The cost rule needs `lam`."""
        self._forget()
        cost, options = None, method_options(streamwise.streamwise)
        fit_intercept = options["fit_intercept"].checked("fit_intercept", self.fit_intercept)
        if options["rule"].checked("rule", self.rule) == "cost":
            if self.lam is None:
                raise ValueError("A stream is read once, so lam cannot be tuned. Set lam, or rule='alpha_investing'.")
            cost = options_of(criteria.fixed, 1)["lam"].checked("lam", self.lam)
        y = check_array(y, ensure_2d=False, ensure_min_samples=2, input_name="y", **FLOATS)
        self._fit = streamwise.consume(features, y, cost, fit_intercept)
        self.coef_, self.intercept_, self.lam_, self.status_ = self._fit.coef, self._fit.intercept, cost or 0.0, "ok"
        self.n_features_in_ = len(self.coef_)
        return self


@parameters
class Stagewise(_Tuned):
    """Regress the residual on its most correlated column, and add `step` times that to the column's coefficient.

    `epsilon` caps a step, in SDs of y per SD of x; tiny steps follow the lasso closely. The criterion picks the number
    of steps, `steps_`; with lam=0 all `max_steps` are taken.
    """

    _method = stepwise.stagewise
    step: float = 1.0
    epsilon: float | None = None
    max_steps: int = 1000

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self.steps_ = int(choice.path.values[choice.point])
