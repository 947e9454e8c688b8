"""Logistic regression of the outcome on one score, whose distribution is given by values and their weights."""

import math

import numpy as np
import scipy

from shrinklab.simulations.design import Array

from .quadrature import normal_nodes

_MOST_STEPS = 200
_LAST_STEP = 3e-4
"""Newton's method leaves an error of about the square of this."""


def logit(share: float) -> float:
    return math.log(share / (1 - share))


def softplus(x: Array) -> Array:
    """ln(1 + eˣ), without overflow."""
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


def intercept_for(prevalence: float, scores: Array, weights: Array, start: float = 0.0) -> float:
    """The c for which the mean of expit(c + score) is the prevalence, by Newton's method within a bracket."""
    c, low, high, reach = start, -math.inf, math.inf, 4.0
    for _ in range(_MOST_STEPS):
        fitted = scipy.special.expit(c + scores)
        weighted = weights * fitted
        mean = float(weights @ fitted)
        gap, rate = prevalence - mean, mean - float(weighted @ fitted)
        low, high = (c, high) if gap > 0 else (low, c)
        if abs(gap) <= _LAST_STEP * rate:
            return c + gap / rate if gap else c
        if abs(gap) < reach * rate:
            c += gap / rate
        else:  # the curve is flat here, so look ever further
            c, reach = c + math.copysign(reach, gap), 4 * reach
        if not low < c < high:
            c = (low + high) / 2
        if high - low < 1e-9 * (1 + abs(c)):
            break
    return c


def normal_intercept(prevalence: float, sd: float) -> float:
    """The c for which E expit(c + sd·Z) is the prevalence."""
    if sd > 3:  # the threshold that gives it if a logistic variable, of SD 1.81, were normal
        start = float(scipy.special.ndtri(prevalence)) * math.hypot(sd, 1.81)
    else:
        start = logit(prevalence) * math.hypot(1, 0.59 * sd)
    nodes, weights = normal_nodes(start, sd)
    return intercept_for(prevalence, sd * nodes, weights, start)


def slope_for(prevalence: float, moment: float, scores: Array, weights: Array, start: tuple[float, float]) -> float:
    """The slope b of the curve expit(a + b·score) that has the outcome's mean, and its `moment` E[score·y].

    Those are the likelihood equations. The scores should have an SD near 1, and must not separate the classes.
    """

    def likelihood(a: float, b: float) -> float:
        return a * prevalence + b * moment - float(softplus(a + b * scores) @ weights)

    (a, b), first = start, weights * scores
    powers = np.array([weights, first, first * scores])
    for _ in range(_MOST_STEPS):
        fitted = scipy.special.expit(a + b * scores)
        mean, product, _ = (powers @ fitted).tolist()
        h0, h1, h2 = (powers @ (fitted - fitted * fitted)).tolist()
        g0, g1, determinant = prevalence - mean, moment - product, h0 * h2 - h1 * h1
        if not determinant > 0:  # the curve has become a step, within rounding
            break
        da, db = (h2 * g0 - h1 * g1) / determinant, (h0 * g1 - h1 * g0) / determinant
        if abs(da) + abs(db) < _LAST_STEP:
            return b + db
        if abs(da) + abs(db) > 0.5:
            before = likelihood(a, b)
            while abs(da) + abs(db) > 0.1 and likelihood(a + da, b + db) < before:
                da, db = da / 2, db / 2
        a, b = a + da, b + db
    return b
