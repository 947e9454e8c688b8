"""The classification methods as scikit-learn estimators. Tuning minimises the log loss."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.fits import LogitFit, QuadraticFit, log_probabilities
from shrinklab.estimators.core.sample import require_finite
from shrinklab.estimators.core.tuning import Choice, Tuning
from shrinklab.estimators.methods import discriminant, firth, logistic, logistic_lasso

from .base import PathEstimator, TunedEstimator, UntunedEstimator, parameters


class SeparationWarning(UserWarning):
    """The classes are separated, so the maximum-likelihood estimate does not exist.

    Examples
    --------
    >>> import warnings
    >>> from shrinklab.estimators import Logistic, SeparationWarning
    >>> with warnings.catch_warnings(action="ignore", category=SeparationWarning):
    ...     model = Logistic(lam=0).fit([[0.0], [1.0], [2.0], [3.0]], [0, 0, 1, 1])
    >>> model.status_
    'no_mle'
    """


def _check_labels(y: np.ndarray) -> None:
    require_finite(y if y.dtype.kind == "f" else np.where(pd.isna(y), np.nan, 0.0), "y")
    check_classification_targets(y)


class _Classifier(ClassifierMixin, PathEstimator):
    """A classification method.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
        The labels, sorted.
    """

    _classifies = True

    def _encode(self, y: np.ndarray, reset: bool) -> np.ndarray:
        if reset:
            if y.dtype.kind not in "iub":
                _check_labels(y)
            self.classes_ = np.unique(y)
        elif not np.isin(y, self.classes_).all():
            raise BadData("y_val holds a class that y does not. Move some of its rows to the training set.")
        return self.classes_.searchsorted(y)

    def _coefficients(self, fit: LogitFit | QuadraticFit) -> tuple[Array, Array] | tuple[None, None]:
        if isinstance(fit, QuadraticFit):
            return None, None
        if len(self.classes_) > 2:
            return fit.coef, fit.intercept
        return fit.coef[..., 1:, :] - fit.coef[..., :1, :], fit.intercept[..., 1:] - fit.intercept[..., :1]

    def _scores(self, X: ArrayLike) -> Array:
        X = self._new_rows(X)
        return self._fit.scores(X)

    def decision_function(self, X: ArrayLike) -> Array:
        """The log-odds of the second class; or, with more than two, a score for each.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, one column for each feature.

        Returns
        -------
        ndarray of shape (n,) for two classes, else (n, K)
            The scores. Those of K classes are log-probabilities up to a constant for each row.
        """
        scores = self._scores(X)
        return scores[1] - scores[0] if len(scores) == 2 else scores.T

    def predict_log_proba(self, X: ArrayLike) -> Array:
        """The logarithm of each class's probability.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, one column for each feature.

        Returns
        -------
        ndarray of shape (n, K)
            The columns are in the order of `classes_`.
        """
        return log_probabilities(self._scores(X)).T

    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each class.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, one column for each feature.

        Returns
        -------
        ndarray of shape (n, K)
            The columns are in the order of `classes_`.
        """
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p)
            The rows, one column for each feature.

        Returns
        -------
        ndarray of shape (n,)
            Labels from `classes_`.
        """
        best = self._scores(X).argmax(axis=0)
        return self.classes_[best]


@parameters
class _Logit(_Classifier):
    """A logistic regression.

    Parameters
    ----------
    fit_intercept : bool, default=True
        Fit an unpenalised intercept. Without one, columns are not centred, and are scaled by their root mean square.

    Attributes
    ----------
    coef_ : ndarray of shape (1, p) for two classes, else (K, p)
        The slopes of the log-odds, or of each class's score, in the original units.
    intercept_ : ndarray of shape (1,) or (K,)
        Their intercepts.
    coef_se_ : ndarray of the shape of `coef_`
        Wald standard errors of Firth's fit, or of the MLE that lam=0 gives; NaN for any other fit.
    intercept_se_ : ndarray of the shape of `intercept_`
        The same for the intercepts.
    """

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
class _PenalisedLogit(_Logit, TunedEstimator):
    """A logistic regression whose path runs along a penalty.

    Parameters
    ----------
    lam : float or array-like, optional
        A penalty to use without tuning, or a list to choose among. 0 gives the MLE. If the classes are separated there
        is none: `status_` is "no_mle", a SeparationWarning is issued, and the fit is that of the penalty 1e-4·‖w‖².
    """

    lam: ArrayLike | None = None


@parameters
class Logistic(_PenalisedLogit):
    """Logistic regression for two or more classes: minimise −loglik + λ‖w‖².

    With `standardize` off this is scikit-learn's `LogisticRegression(alpha=2λ)`. With more than two classes each column
    of `coef_` sums to zero.

    Parameters
    ----------
    n_lams : int, default=40
        The number of penalties on the geometric grid that is chosen from the data.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Logistic
    >>> rng = np.random.default_rng(0)
    >>> y = np.arange(200) % 2
    >>> X = rng.normal(size=(200, 2)) + np.outer(y, [2, 0])
    >>> model = Logistic(lam=0).fit(X, y)
    >>> model.predict([[-1, 0], [3, 0]]).tolist()
    [0, 1]
    >>> model.coef_se_.shape
    (1, 2)
    """

    _method = logistic.logistic
    n_lams: int = 40


@parameters
class LogisticLasso(_PenalisedLogit):
    """The logistic lasso or elastic net, for two or more classes: minimise −loglik + λ‖w‖₁ + l2·‖w‖².

    This is glmnet's fit at lambda = λ/(nα). With more than two classes, each has its own slopes in the penalty.

    Parameters
    ----------
    l1_ratio : float, default=1.0
        glmnet's alpha, above 0 and at most 1: l2 = λ(1 − α)/2α.
    n_lams : int, default=100
        The number of penalties on the geometric grid that is chosen from the data.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import LogisticLasso
    >>> rng = np.random.default_rng(0)
    >>> y = np.arange(200) % 2
    >>> X = rng.normal(size=(200, 2)) + np.outer(y, [2, 0])
    >>> np.flatnonzero(LogisticLasso(lam=20).fit(X, y).coef_).tolist()
    [0]
    """

    _method = logistic_lasso.logistic_lasso
    l1_ratio: float = 1.0
    n_lams: int = 100


@parameters
class Firth(_Logit, UntunedEstimator):
    """Firth's logistic regression, for two or more classes: maximise loglik + ½·ln det I(w).

    I is the Fisher information. The penalty removes the MLE's bias of order 1/n, and the fit is finite even where the
    classes are separated.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import Firth
    >>> rng = np.random.default_rng(0)
    >>> y = np.arange(200) % 2
    >>> X = rng.normal(size=(200, 2)) + np.outer(y, [2, 0])
    >>> Firth().fit(X, X[:, 0] > 1).predict([[-1, 0], [3, 0]]).tolist()
    [False, True]
    """

    _method = firth.firth


@parameters
class _Discriminant(_Classifier, TunedEstimator):
    """Discriminant analysis.

    Parameters
    ----------
    shrinkage : float or "tuned", default=0.0
        γ from 0 to 1, which replaces a covariance S of the scaled columns by (1 − γ)S + γI. With "tuned" the criterion
        picks it. At 0, a column that is a combination of earlier ones is left out, and a covariance that still has no
        inverse raises a FitError.

    Attributes
    ----------
    shrinkage_ : float
        The γ of the chosen model.
    """

    shrinkage: float | str = 0.0

    def _run(self, *data: Any) -> Self:
        try:
            return super()._run(*data)
        except discriminant.SingularCovariance as error:
            label = None if error.label is None else self.classes_[error.label]
            names = getattr(self, "feature_names_in_", None)
            column = error.column if names is None or error.column is None else names[error.column]
            raise discriminant.SingularCovariance(error.template, label, column) from None

    def _keep(self, tuning: Tuning, choice: Choice) -> None:
        super()._keep(tuning, choice)
        self.shrinkage_ = float(choice.path.values[choice.point])


class LDA(_Discriminant):
    """Linear discriminant analysis: Gaussian classes with one covariance, pooled with divisor n − K.

    The priors are the class frequencies.

    Attributes
    ----------
    coef_ : ndarray of shape (1, p) for two classes, else (K, p)
        The slopes of the log-odds, or of each class's score, in the original units.
    intercept_ : ndarray of shape (1,) or (K,)
        Their intercepts.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import LDA
    >>> rng = np.random.default_rng(0)
    >>> y = np.arange(200) % 2
    >>> X = rng.normal(size=(200, 2)) + np.outer(y, [2, 0])
    >>> model = LDA().fit(X, y)
    >>> model.predict([[-1, 0], [3, 0]]).tolist()
    [0, 1]
    """

    _method = discriminant.lda


class QDA(_Discriminant):
    """Quadratic discriminant analysis: Gaussian classes, each with its own covariance (divisor n_k − 1).

    The priors are the class frequencies. The rule is not linear, so there is no `coef_`.

    Examples
    --------
    >>> import numpy as np
    >>> from shrinklab.estimators import QDA
    >>> rng = np.random.default_rng(0)
    >>> y = np.arange(200) % 2
    >>> X = rng.normal(size=(200, 2)) + np.outer(y, [2, 0])
    >>> model = QDA(shrinkage="tuned").fit(X, y)
    >>> model.predict([[-1, 0], [3, 0]]).tolist()
    [0, 1]
    """

    _method = discriminant.qda
