"""Measurements that the identities and the comparison tables share."""

import warnings
from typing import Any

import numpy as np

from shrinklab import estimators
from shrinklab.bench.claims.outcome import MISS
from shrinklab.bench.claims.recorder import distance
from shrinklab.estimators.core.arrays import Array, Indices

from .brute_force import l0_solution, refit
from .fitted import fit, logistic_fit, slopes
from .formulas import objective
from .numerics import null_vector, roots_between
from .regression_data import LAM, centre, rescale_first


def refit_gap(X: Array, y: Array, w: Array) -> float:
    """How far slopes lie from least squares on their own support."""
    return distance(w, refit(X, y, w != 0))


def shrinks_and_selects(X: Array, y: Array, q: int) -> tuple[bool, bool]:
    """Whether a penalty departs from the refit, and whether it gives a zero, at λ or 10λ.

    At λ alone the lasso now and then keeps all eight of REG's columns.
    """
    fits = [slopes(X, y, lam, q) for lam in (LAM, 10 * LAM)]
    return any(refit_gap(X, y, w) > MISS for w in fits), any(w.any() and not w.all() for w in fits)


def midpoint_excess(X: Array, y: Array, a: Array, b: Array, q: int) -> Array:
    """f((a + b)/2) − (f(a) + f(b))/2 for the objective f, in units of λ. Convexity means that it is never positive."""
    at_a, at_middle, at_b = (objective(X, y, w, LAM, q) for w in (a, (a + b) / 2, b))
    return (at_middle - (at_a + at_b) / 2) / LAM


def pair_at_zero(p: int) -> tuple[Array, Array]:
    """0 and 0.001·e₁: a pair across the jump in the L0 penalty, which random pairs never find."""
    return np.zeros(p), 0.001 * np.eye(p)[0]


def rescaling_gap(X: Array, y: Array, q: int) -> float:
    """How far predictions move when the first column changes its units."""
    rescaled = rescale_first(X)
    before = y.mean() + centre(X) @ l0_solution(X, y, LAM) if q == 0 else fit(X, y, LAM, q).predict(X)
    return distance(fit(rescaled, y, LAM, q).predict(rescaled), before)


def boundary_points(classifier: Any, X: Array, count: int = 30) -> Array:
    """Points of probability ½, found between rows that the classifier puts on opposite sides."""

    def lean(rows: Array) -> Array:
        return classifier.predict_proba(rows)[:, 1] - 0.5

    positive = lean(X) > 0
    below, above = (np.resize(X[side], (count, X.shape[1])) for side in (~positive, positive))
    return roots_between(lean, below, above)


def tilt(points: Array, normal: Array | None = None) -> float:
    """The largest offset between points along a normal, relative to their spread. By default, the best normal."""
    normal = null_vector(centre(points)) if normal is None else normal / np.linalg.norm(normal)
    differences = points - points[0]
    return float(np.abs(differences @ normal).max() / np.linalg.norm(differences, axis=1).max())


VANISHING_LAMS = (1.0, 1e-2, 1e-4, 1e-6, 1e-8)


def logistic_norms(X: Array, y: Indices) -> Array:
    """The norm of the slopes at each of VANISHING_LAMS."""
    return np.array([np.linalg.norm(logistic_fit(X, y, lam).coef_) for lam in VANISHING_LAMS])


def keeps_growing(norms: Array) -> bool:
    """Whether each increment exceeds half the one before. Unlike a bound, this sees logarithmic growth."""
    increments = np.diff(norms)
    return bool(increments[0] > 0 and np.all(increments[1:] > increments[:-1] / 2))


def unpenalised_logistic(X: Array, y: Indices) -> Any:
    """The MLE, or its stand-in. Whether it exists is read from `status_`, so the warning is not wanted."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return logistic_fit(X, y)


def discriminant_norms(estimator: Any, X: Array, y: Indices) -> Array:
    """The norm of the fitted log-odds with a shrinkage of 1e-4, 1e-5 and 1e-6."""
    fits = (estimator(shrinkage=gamma).fit(X, y) for gamma in (1e-4, 1e-5, 1e-6))
    return np.array([np.linalg.norm(model.decision_function(X)) for model in fits])


def is_refused(estimator: Any, X: Array, y: Indices) -> bool:
    try:
        estimator().fit(X, y)
    except estimators.FitError:
        return True
    return False
