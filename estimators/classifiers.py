"""The classification methods as scikit-learn estimators.

Tuning minimises the log loss; `criterion`, `folds` and `random_state` are as for the regressors. A linear rule has
`coef_` (1 × p for two classes, else K × p) and `intercept_`. All have `classes_`, `status_` and `path_`.
"""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.fits import log_probabilities
from shrinklab.estimators.core.sample import require_finite
from shrinklab.estimators.core.tuning import Choice, Tuning
from shrinklab.estimators.methods import discriminant, logistic

from .base import TunedEstimator, parameters


class SeparationWarning(UserWarning):
    """The classes are separated, so the maximum-likelihood estimate does not exist."""


def _check_labels(y: Any) -> None:
    require_finite(y if y.dtype.kind == "f" else np.where(pd.isna(y), np.nan, 0.0), "y")
    check_classification_targets(y)


class _Classifier(ClassifierMixin, TunedEstimator):
    _classifies = True

    def _encode(self, y: Any, reset: bool) -> Any:
        if reset:
            if y.dtype.kind not in "iub":
                _check_labels(y)
            self.classes_ = np.unique(y)
        elif not np.isin(y, self.classes_).all():
            raise BadData("y_val holds a class that y does not. Move some of its rows to the training set.")
        return self.classes_.searchsorted(y)

    def _coefficients(self, fit: Any) -> tuple[Any, Any]:
        if fit.slopes is None:
            return None, None
        if len(self.classes_) > 2:
            return fit.coef, fit.intercept
        return fit.coef[..., 1:, :] - fit.coef[..., :1, :], fit.intercept[..., 1:] - fit.intercept[..., :1]

    def _scores(self, X: Any) -> Array:
        X = self._new_rows(X)
        return self._fit.scores(X)

    def decision_function(self, X: Any) -> Array:
        """The log-odds of the second class; or, with more than two, a score for each."""
        scores = self._scores(X)
        return scores[1] - scores[0] if len(scores) == 2 else scores.T

    def predict_log_proba(self, X: Any) -> Array:
        return log_probabilities(self._scores(X)).T

    def predict_proba(self, X: Any) -> Array:
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> Any:
        best = self._scores(X).argmax(axis=0)
        return self.classes_[best]


@parameters
class Logistic(_Classifier):
    """Minimise −loglik + λ‖w‖², for two or more classes. scikit-learn's `LogisticRegression(C=1/(2λ))`.

    lam=0 gives the MLE, with Wald standard errors in `coef_se_` and `intercept_se_`; these are NaN for any other fit.
    If the classes are separated there is no MLE: `status_` is "no_mle", a SeparationWarning is issued, and the fit is
    that of λ = 1e-4. With more than two classes each column of `coef_` sums to zero.
    """

    _method = logistic.logistic
    lam: Any = None
    n_lams: int = 40
    fit_intercept: bool = True

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        rows, p = self.coef_.shape
        se = np.full((rows, p + 1), np.nan) if self._fit.se is None else self._fit.se[-rows:]
        self.coef_se_, self.intercept_se_ = se[:, :-1], se[:, -1]
        if self.status_ == "no_mle":
            self.lam_ = logistic.FALLBACK_LAM
            message = "The classes are separated, so there is no MLE; this is the fit at lam=1e-4. Set lam above 0."
            warnings.warn(message, SeparationWarning, stacklevel=4)


@parameters
class _Discriminant(_Classifier):
    shrinkage: float | str = 0.0

    def _run(self, *data: Any) -> Self:
        try:
            return super()._run(*data)
        except discriminant.SingularCovariance as error:
            label = None if error.label is None else self.classes_[error.label]
            raise discriminant.SingularCovariance(error.template, label) from None

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self.shrinkage_ = float(choice.path.values[choice.point])


class LDA(_Discriminant):
    """Gaussian classes with one covariance, pooled with divisor n − K, and priors from the class frequencies.

    `shrinkage` γ, a number or "tuned", replaces the covariance S of the scaled columns by (1 − γ)S + γI.
    """

    _method = discriminant.lda


class QDA(_Discriminant):
    """Gaussian classes, each with its own covariance (divisor n_k − 1). `shrinkage` is as for LDA."""

    _method = discriminant.qda
