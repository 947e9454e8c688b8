"""The route through shrinklab's own estimators, on the columns as they are given."""

from typing import Any

import numpy as np

from shrinklab import estimators
from shrinklab.estimators.core.arrays import Array, Indices

NAMES = {2: "Ridge", 1: "Lasso", 0: "L0"}
"""The penalties by their exponent q."""


def fit(X: Array, y: Array, lam: Any, q: int, **options: Any) -> Any:
    """The estimator that minimises RSS + λ·Σ|w_j|^q."""
    estimator: Any = {2: estimators.Ridge, 1: estimators.Lasso, 0: estimators.BestSubset}[q]
    return estimator(lam=lam, standardize=False, **options).fit(X, y)


def slopes(X: Array, y: Array, lam: float, q: int, **options: Any) -> Array:
    return fit(X, y, lam, q, **options).coef_


def slopes_along(X: Array, y: Array, lams: Array, q: int, **options: Any) -> Array:
    """A row of slopes for each of the rising penalties."""
    if q == 0:
        return np.array([slopes(X, y, lam, q, **options) for lam in lams])
    return fit(X, y, lams, q, criterion="aic", sigma=1.0, **options).path_.coef[::-1]  # the choice goes unused


def search_path(estimator: Any, X: Array, y: Array, **options: Any) -> Array:
    """A row of slopes for each size or step of a search, from the empty model on."""
    return estimator(lam=0, **options).fit(X, y).path_.coef


def streamwise_path(X: Array, y: Array, lam: float) -> Array:
    """A row of slopes for the start, and for the moment after each column has arrived."""
    p = X.shape[1]
    path = np.zeros((p + 1, p))
    for seen in range(1, p + 1):
        path[seen, :seen] = estimators.Streamwise(lam=lam).fit(X[:, :seen], y).coef_
    return path


def logistic_fit(X: Array, y: Indices, lam: float = 0.0, **options: Any) -> Any:
    """The estimator that minimises −loglik + λ‖w‖²."""
    return estimators.Logistic(lam=lam, standardize=False, **options).fit(X, y)


def weights(classifier: Any) -> Array:
    """A two-class linear rule's w, intercept first."""
    return np.append(classifier.intercept_, classifier.coef_)
