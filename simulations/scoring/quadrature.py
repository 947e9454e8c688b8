"""Means of logistic curves over a standard normal, by the trapezoid rule, which converges geometrically on them."""

import math

import numpy as np
import scipy

from shrinklab.simulations.design import Array

_REACH = 6.6
GENTLE = 3.5
"""The steepest curve for which evenly spaced nodes will do."""


def _with_weights(nodes: Array, density: Array) -> tuple[Array, Array]:
    return nodes, density / density.sum()


def _even_normal(count: int) -> tuple[Array, Array]:
    nodes = np.linspace(-_REACH, _REACH, count)
    return _with_weights(nodes, np.exp(-(nodes**2) / 2))


_EVEN, _COARSE = _even_normal(45), _even_normal(17)
_LOGISTIC = _with_weights(np.arange(-20.0, 21), np.cosh(np.arange(-20, 21) / 2) ** -2)


def normal_nodes(intercept: float, slope: float) -> tuple[Array, Array]:
    """Nodes and weights for a standard normal Z, close enough together to follow expit(intercept + slope·Z)."""
    steepness = abs(slope)
    if steepness <= GENTLE:
        return _EVEN
    centre, steepness = min(max(-intercept / slope, -_REACH), _REACH), min(steepness, 1e8)
    steps = np.arange(math.asinh(steepness * (-_REACH - centre)), math.asinh(steepness * (_REACH - centre)), 0.08)
    nodes = centre + np.sinh(steps) / steepness
    return _with_weights(nodes, np.exp(-(nodes**2) / 2) * np.cosh(steps))


def mean_expit(centres: Array, sd: float) -> Array:
    """E expit(centre + sd·Z) for each centre.

    It is P(L < centre + sd·Z) for a logistic L. Summing over the narrower of the two keeps the integrand smooth.
    """
    if sd <= 1:
        nodes, weights = _COARSE
        return scipy.special.expit(centres[:, None] + sd * nodes) @ weights
    nodes, weights = _LOGISTIC
    return scipy.special.ndtr((centres[:, None] + nodes) / sd) @ weights
