"""Greedy searches in their naive form: every candidate model is fitted afresh, and counted."""

from typing import NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array

from .brute_force import refit
from .formulas import residuals, rss
from .regression_data import centre


class Search(NamedTuple):
    path: Array
    """The slopes at the start and after each step."""
    scored: list[int]
    """The candidate models that each step compared."""


def forward(X: Array, y: Array) -> Search:
    """Refit with each column that is still out, and keep the best."""
    p = X.shape[1]
    path, scored = [np.zeros(p)], []
    while not (active := path[-1] != 0).all():
        candidates = refit(X, y, active | np.eye(p, dtype=bool)[~active])
        path.append(candidates[rss(X, y, candidates).argmin()])
        scored.append(len(candidates))
    return Search(np.array(path), scored)


def backward(X: Array, y: Array) -> Search:
    """Refit without each column that is still in, and keep the best. The path runs from the empty model."""
    p = X.shape[1]
    path, scored = [refit(X, y, np.ones(p, dtype=bool))], []
    while (active := path[-1] != 0).any():
        candidates = refit(X, y, active & ~np.eye(p, dtype=bool)[active])
        path.append(candidates[rss(X, y, candidates).argmin()])
        scored.append(len(candidates))
    return Search(np.array(path[::-1]), scored)


def streamwise(X: Array, y: Array, lam: float) -> Search:
    """Refit with each column in turn, and keep it if the RSS falls by more than λ."""
    path, scored = [np.zeros(X.shape[1])], []
    for column in np.eye(X.shape[1], dtype=bool):
        candidate = refit(X, y, (path[-1] != 0) | column)
        path.append(candidate if rss(X, y, path[-1]) - rss(X, y, candidate) > lam else path[-1])
        scored.append(1)
    return Search(np.array(path), scored)


def boosting(X: Array, y: Array, steps: int, by_inner_product: bool = False) -> Search:
    """Fit the residual by each column alone, and add the learner of least RSS, or else that of largest |xᵀr|."""
    X = centre(X)
    path, scored = [np.zeros(X.shape[1])], []
    for _ in range(steps):
        r = residuals(X, y, path[-1])
        learners = np.diag(r @ X / np.sum(X**2, axis=0))
        scores = -np.abs(r @ X) if by_inner_product else rss(X, r, learners)
        path.append(path[-1] + learners[scores.argmin()])
        scored.append(len(learners))
    return Search(np.array(path), scored)


def changed(path: Array) -> Array:
    """How many coefficients each step alters by more than rounding."""
    return np.sum(np.abs(np.diff(path, axis=0)) > 1e-12 * np.abs(path).max(), axis=1)
