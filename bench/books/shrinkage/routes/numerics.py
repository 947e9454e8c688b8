"""General-purpose numerical routes, which know nothing of the problem they are given.

The functions passed in take a row for each of many points, and return a value or a gradient for each.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy

from shrinklab.estimators.core.arrays import Array

from .formulas import soft_threshold

Function = Callable[[Array], Array]


def derivative(f: Function, w: Array, h: float = 1e-5) -> Array:
    """Central differences: the gradient of a value, or the Hessian from a gradient."""
    steps = h * np.eye(len(w))
    return (f(w + steps) - f(w - steps)) / (2 * h)


def quadratic_hessian(f: Function, p: int) -> Array:
    """Second differences, f(e_i + e_j) − f(e_i) − f(e_j) + f(0), which are exact for a quadratic."""
    e = np.eye(p)
    pairs, singles = f((e[:, None] + e).reshape(-1, p)).reshape(p, p), f(e)
    return pairs - singles[:, None] - singles + f(np.zeros((1, p)))


def minimise(f: Function, p: int) -> Array:
    """The minimiser of a smooth function, from its values alone.

    BFGS stalls where rounding hides the fall in f, so one Newton step on numerical derivatives ends the search.
    """
    gradient = partial(derivative, f)
    w = scipy.optimize.minimize(f, np.zeros(p), jac=gradient, method="BFGS").x
    hessian = derivative(partial(np.apply_along_axis, gradient, 1), w, h=1e-3)
    return w - np.linalg.solve(hessian, gradient(w))


def descend(gradient: Function, start: Array, step: float, prox: Function = lambda w: w) -> Array:
    """Proximal gradient descent with Nesterov's momentum, which is reset whenever it points uphill.

    Each row of `start` is a search of its own. `step` must not exceed 1 over the largest curvature.
    """
    w = ahead = start
    age = np.zeros((*start.shape[:-1], 1))
    for _ in range(100_000):
        new = prox(ahead - step * gradient(ahead))
        move = new - ahead
        if np.abs(move).max() <= 1e-11 * np.abs(new).max():
            break
        age = (age + 1) * ((move * (new - w)).sum(axis=-1, keepdims=True) > 0)
        w, ahead = new, new + age / (age + 3) * (new - w)
    return new


def project(w: Array, budgets: Array, q: int) -> Array:
    """For each row of w, the nearest point with Σ|w_j|^q within that row's budget; q is 1 or 2."""
    if q == 2:
        return w / np.maximum(np.linalg.norm(w, axis=1) / np.sqrt(budgets), 1)[:, None]
    sums = np.cumsum(-np.sort(-np.abs(w), axis=1), axis=1)
    thresholds = ((sums - budgets[:, None]) / np.arange(1, w.shape[1] + 1)).max(axis=1, initial=0)
    return soft_threshold(w, thresholds[:, None])


def roots_between(f: Function, below: Array, above: Array) -> Array:
    """A zero of f on each segment from a row where it is negative to a row where it is positive, by bisection."""
    for _ in range(40):
        middle = (below + above) / 2
        positive = (f(middle) > 0)[:, None]
        below, above = np.where(positive, below, middle), np.where(positive, middle, above)
    return (below + above) / 2


def null_vector(X: Array) -> Array:
    """The unit vector v of least ‖Xv‖."""
    return np.linalg.svd(X)[2][-1]


def dimension(vectors: Array | list[Array]) -> int:
    """The dimension of the space that these arrays span."""
    return int(np.linalg.matrix_rank(np.reshape(vectors, (len(vectors), -1)), rtol=1e-9))
