"""The lasso on independent features of unit variance, without an intercept."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
import scipy

from shrinklab.simulations.design import Array

_LOG_REACH = 40.0
"""How far ln τ is sought, either side of the problem's own scale."""


class LassoLimit(NamedTuple):
    risk: float
    size: float


def state_evolution(n: int, beta: Array, sigma: float, lam: float) -> LassoLimit:
    """The limit for RSS + λ‖w‖₁ with λ > 0, in which w = soft(β + τZ, ατ).

    τ and α solve nτ² = σ² + ΣE(w − β)² and ατ(1 − size/n) = λ/2n.
    """
    scale = math.sqrt(sigma**2 + beta @ beta)
    if not lam / (2 * n) < 100 * scale:  # no feature comes near the threshold
        return LassoLimit(float(beta @ beta), 0.0)
    sizes, counts = np.unique(np.abs(beta), return_counts=True)
    low, high = math.log(scale) - _LOG_REACH, math.log(scale) + _LOG_REACH

    def noise(alpha: float) -> float:
        def excess(log_tau: float) -> float:
            tau = math.exp(log_tau)
            return (sigma / tau) ** 2 + float(counts @ _soft_risk(sizes / tau, alpha)) - n

        if excess(low) <= 0:
            return math.exp(low)
        return math.exp(high if excess(high) >= 0 else scipy.optimize.brentq(excess, low, high))

    def surplus(alpha: float) -> float:
        tau = noise(alpha)
        return 2 * alpha * tau * (n - float(counts @ _kept(sizes / tau, alpha))) - lam

    most = 1.0
    while surplus(most) < 0:
        most *= 2
    alpha = scipy.optimize.brentq(surplus, 0, most, maxiter=500)
    tau = noise(alpha)
    return LassoLimit(
        tau**2 * float(counts @ _soft_risk(sizes / tau, alpha)), float(counts @ _kept(sizes / tau, alpha))
    )


@cache
def donoho_tanner(delta: float) -> float:
    """The s/n below which the noiseless fit of least ‖w‖₁ is β, at δ = n/p < 1."""

    def sparsity(alpha: float) -> float:
        null = float(_soft_risk(np.zeros(1), alpha)[0])
        return (1 - null / delta) / (1 + alpha**2 - null)

    return -float(scipy.optimize.minimize_scalar(lambda a: -sparsity(a), bounds=(0, 10), method="bounded").fun)


def _kept(mu: Array, alpha: float) -> Array:
    """P(|μ + Z| > α)."""
    return scipy.special.ndtr(mu - alpha) + scipy.special.ndtr(-mu - alpha)


def _soft_risk(mu: Array, alpha: float) -> Array:
    """E(soft(μ + Z, α) − μ)², for μ ≥ 0."""
    dropped = scipy.special.ndtr(alpha - mu) - scipy.special.ndtr(-alpha - mu)
    edges = (alpha - mu) * np.exp(-((alpha + mu) ** 2) / 2) + (alpha + mu) * np.exp(-((alpha - mu) ** 2) / 2)
    return (1 + alpha**2) * _kept(mu, alpha) + mu**2 * dropped - edges / math.sqrt(2 * math.pi)
