"""The risk of least squares and of ridge regression, without an intercept; and what an intercept adds."""

import math

import numpy as np
import scipy

from shrinklab.simulations.design import Array


def least_squares_risk(n: int, p: int, sigma: float) -> float:
    """σ²p/(n − p − 1), exactly, for noise of any shape. It needs p ≤ n − 2."""
    return sigma**2 * p / (n - p - 1)


def with_intercept(risk: float, n: int, sigma: float) -> float:
    """From the risk on the n − 1 rows that centring leaves. The intercept's error is the mean of n residuals."""
    return risk + (risk + sigma**2) / n


def ridge_risk(n: int, s: Array, b: Array, sigma: float, lam: float) -> float:
    """The limit for RSS + λ‖w‖², or at λ = 0 for the fit of least norm, which is infinite at p = n.

    `s` holds Σ's eigenvalues, all positive, and `b` the coordinates of β along its eigenvectors.
    """
    kappa = _effective_penalty(n, s, lam)
    d = float(np.square(s / (s + kappa)).sum()) / n
    bias = float(s @ np.square(b * (kappa / (s + kappa))))
    return (bias + sigma**2 * d) / (1 - d) if d < 1 else math.inf


def _effective_penalty(n: int, s: Array, lam: float) -> float:
    """The κ that solves κ(1 − Σs/(s + κ)/n) = λ/n."""
    if lam == 0 and len(s) <= n:
        return 0.0

    def excess(log_kappa: float) -> float:
        kappa = math.exp(log_kappa)
        return n - float((s / (s + kappa)).sum()) - lam / kappa

    low = math.log(lam) - math.log(2 * n) if lam else math.log(s.min() * (len(s) - n) / (2 * n))
    return math.exp(scipy.optimize.brentq(excess, low, math.log(2 * (lam + s.sum()) / n)))
