"""Textbook formulas, written without the estimators. Objectives take one w, or a row for each of many."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from .regression_data import centre, with_ones


def least_squares(X: Array, y: Array) -> Array:
    """The slopes; where they are not unique, those of least norm."""
    return np.linalg.lstsq(centre(X), centre(y))[0].astype(float)


def residuals(X: Array, y: Array, w: Array) -> Array:
    """With the best intercept for these slopes."""
    return centre(y) - w @ centre(X).T


def rss(X: Array, y: Array, w: Array) -> Array:
    return np.sum(residuals(X, y, w) ** 2, axis=-1)


def penalty(w: Array, q: int) -> Array:
    """Σ|w_j|^q, with 0⁰ = 0."""
    return np.sum(np.abs(w) ** q if q else w != 0, axis=-1)


def objective(X: Array, y: Array, w: Array, lam: float, q: int) -> Array:
    return rss(X, y, w) + lam * penalty(w, q)


def lambda_max(X: Array, y: Array) -> float:
    """The least penalty at which the lasso is empty."""
    return float(2 * np.abs(centre(y) @ X).max())


def ridge_primal(X: Array, y: Array, lam: float) -> Array:
    """(XᵀX + λI)⁻¹Xᵀy, for centred X."""
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ centre(y)).astype(float)


def ridge_dual(X: Array, y: Array, lam: float) -> Array:
    """Xᵀ(XXᵀ + λI)⁻¹y, for centred X."""
    return X.T @ np.linalg.solve(X @ X.T + lam * np.eye(len(X)), centre(y))


def soft_threshold(z: Array, threshold: float | Array) -> Array:
    return np.sign(z) * np.maximum(np.abs(z) - threshold, 0)


def hard_threshold(z: Array, threshold: float) -> Array:
    return np.where(np.abs(z) > threshold, z, 0.0)


def orthonormal_solution(z: Array, lam: float, q: int) -> Array:
    """The minimiser of RSS + λ·Σ|w_j|^q where XᵀX = I and z is the least-squares solution."""
    return {2: z / (1 + lam), 1: soft_threshold(z, lam / 2), 0: hard_threshold(z, np.sqrt(lam))}[q]


def lasso_violation(X: Array, r: Array, w: Array, lam: float | Array) -> float:
    """The largest breach of 2x_jᵀr = λ·sign(w_j) on the support and |2x_jᵀr| ≤ λ off it, for residuals r."""
    xr = 2 * r @ X
    return float(np.where(w != 0, np.abs(xr - lam * np.sign(w)), np.maximum(np.abs(xr) - lam, 0)).max())


def log_normal(deviations: Array, sd: float) -> Array:
    """The joint log density of independent N(0, sd²) values along the last axis."""
    return np.sum(-0.5 * (deviations / sd) ** 2 - np.log(sd * np.sqrt(2 * np.pi)), axis=-1)


def sigmoid(t: Array) -> Array:
    return np.exp(-np.logaddexp(0, -t))


def logistic_loss(Z: Array, y: Indices, w: Array) -> Array:
    """Σ ln(1 + exp(−y·wᵀz)), for labels ±1."""
    return np.sum(np.logaddexp(0, -y * (w @ Z.T)), axis=-1)


def logistic_gradient(Z: Array, y: Indices, w: Array) -> Array:
    return -(y * sigmoid(-y * (w @ Z.T))) @ Z


def logistic_hessian(Z: Array, w: Array) -> Array:
    return (Z.T * sigmoid(Z @ w) * sigmoid(-Z @ w)) @ Z


def pooled_covariance(X: Array, y: Indices) -> Array:
    """The within-class scatter over n − K."""
    groups = [centre(X[y == label]) for label in np.unique(y)]
    return np.sum([rows.T @ rows for rows in groups], axis=0) / (len(y) - len(groups))


def affine_fit(X: Array, values: Array) -> Array:
    """The affine function of X's rows that is nearest to `values`, at those rows."""
    Z = with_ones(X)
    return Z @ np.linalg.lstsq(Z, values)[0]
