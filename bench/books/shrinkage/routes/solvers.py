"""Plain iterative solutions of the chapter's problems, which share no code with the estimators."""

from functools import partial

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices

from .formulas import logistic_gradient, logistic_hessian, sigmoid, soft_threshold
from .numerics import Function, descend, project
from .regression_data import centre


def _rss_gradient(X: Array, y: Array) -> tuple[Function, float]:
    """The gradient of the RSS, and a safe step along it."""
    hessian, xy = 2 * centre(X).T @ centre(X), 2 * centre(y) @ X
    return lambda w: w @ hessian - xy, float(1 / np.linalg.norm(hessian, 2))


def within_budgets(X: Array, y: Array, budgets: Array, q: int) -> Array:
    """For each budget t, the slopes of least RSS with Σ|w_j|^q ≤ t, by projected gradient descent."""
    gradient, step = _rss_gradient(X, y)
    return descend(gradient, np.zeros((len(budgets), X.shape[1])), step, partial(project, budgets=budgets, q=q))


def lasso_from(X: Array, y: Array, lam: float, starts: Array) -> Array:
    """Where proximal gradient descent on RSS + λ‖w‖₁ ends, from each start."""
    gradient, step = _rss_gradient(X, y)
    return descend(gradient, starts, step, partial(soft_threshold, threshold=step * lam))


def logistic_from(Z: Array, y: Indices, lam: float, starts: Array) -> Array:
    """Where gradient descent on −loglik + λ‖w‖² ends, from each start."""
    step = float(1 / (np.linalg.norm(Z, 2) ** 2 / 4 + 2 * lam))
    return descend(lambda w: logistic_gradient(Z, y, w) + 2 * lam * w, starts, step)


def newton_iterates(Z: Array, y: Indices, steps: int) -> Array:
    """w − H⁻¹g on the logistic loss, from zero."""
    path: list[Array] = [np.zeros(Z.shape[1])]
    for _ in range(steps):
        w = path[-1]
        path.append(w - np.linalg.solve(logistic_hessian(Z, w), logistic_gradient(Z, y, w)))
    return np.array(path)


def irls_iterates(Z: Array, y: Indices, steps: int, weighted: bool = True) -> Array:
    """Least squares of the working response η + (y − μ)/v on Z, with weights v = μ(1 − μ) and labels 0 or 1."""
    path: list[Array] = [np.zeros(Z.shape[1])]
    for _ in range(steps):
        eta = Z @ path[-1]
        mu, v = sigmoid(eta), sigmoid(eta) * sigmoid(-eta)
        working = eta + ((y > 0) - mu) / v
        root = np.sqrt(v) if weighted else np.ones(len(y))
        path.append(np.linalg.lstsq(root[:, None] * Z, root * working)[0].astype(float))
    return np.array(path)
