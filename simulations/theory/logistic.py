"""The logistic MLE on Gaussian rows, where the true log-odds are intercept + γU for a standard normal U."""

import math
from functools import cache

import numpy as np
import scipy

from shrinklab.simulations.design import Array

MOST_GAMMA = 30.0
"""The nodes that the integrals need grow with γ."""


@cache
def existence_threshold(gamma: float, intercept: float = 0.0, fit_intercept: bool = True) -> float:
    """The p/n below which the MLE exists (Candès and Sur, 2020): the least E(t₀Y + t₁YU − Z)₊², with Y = ±1.

    t₀ is 0 for a fit without an intercept.
    """
    u, weights = _normal_nodes(0.02 / max(gamma, 1))
    y, u = np.repeat([1.0, -1.0], len(u)), np.tile(u, 2)
    weights = np.tile(weights, 2) * scipy.special.expit(y * (intercept + gamma * u))
    columns = np.array([y * u, y] if fit_intercept else [y * u])

    def objective(t: Array) -> tuple[float, Array]:
        a = t @ columns
        below, density = scipy.special.ndtr(a), np.exp(-(a**2) / 2) / math.sqrt(2 * math.pi)
        return weights @ ((1 + a**2) * below + a * density), 2 * columns @ (weights * (a * below + density))

    return float(scipy.optimize.minimize(objective, np.zeros(len(columns)), jac=True, tol=1e-10).fun)


@cache
def inflation(kappa: float, gamma: float) -> float | None:
    """The α for which the MLE centres on αβ, at p/n = κ, with γ > 0 and a true intercept of 0 (Sur and Candès, 2019).

    None where there is no MLE, or so near that threshold that the equations are not solved.
    """
    threshold = existence_threshold(gamma)
    if kappa >= threshold:
        return None
    u, weights = _normal_nodes(1 / max(gamma, 5))
    information = float(weights @ (scipy.special.expit(gamma * u) * scipy.special.expit(-gamma * u)))
    # From the classical solution at a small κ, in steps that each halve the distance to the threshold.
    at = min(kappa, threshold / 4)
    logs = np.log([1, information**-0.5, at / information])
    while True:
        found = scipy.optimize.root(_equations, logs, args=(at, gamma), options={"xtol": 1e-6, "factor": 1})
        if not np.abs(found.fun).max() < 1e-5:
            return None
        if at == kappa:
            return math.exp(found.x[0])
        logs, at = found.x, min(kappa, (at + threshold) / 2)


def _equations(logs: Array, kappa: float, gamma: float) -> Array:
    """Sur and Candès's three equations in α, σ and λ, each scaled to be of order 1."""
    alpha, sigma, lam = np.exp(logs.clip(-40, 40))
    (u, u_weights), (z, z_weights) = _normal_nodes(1 / max(2 * gamma, 5)), _normal_nodes(0.25)
    weights = 2 * u_weights * scipy.special.expit(gamma * u)
    fitted = scipy.special.expit(_proximal(math.sqrt(kappa) * sigma * z - alpha * gamma * u[:, None], lam))
    curvature = lam * fitted * (1 - fitted)
    return np.array(
        [
            weights @ (lam * fitted) ** 2 @ z_weights / (kappa * sigma) ** 2 - 1,
            (weights * u) @ fitted @ z_weights * (gamma + 1 / gamma),
            weights @ (curvature / (1 + curvature)) @ z_weights / kappa - 1,
        ]
    )


def _proximal(q: Array, lam: float) -> Array:
    """The x with x + λ·expit(x) = q. From 0, where that curve turns, Newton's method never overshoots."""
    x = np.zeros_like(q)
    for _ in range(100):
        chance = scipy.special.expit(x)
        x -= (step := (x + lam * chance - q) / (1 + lam * chance * (1 - chance)))
        if np.abs(step).max() < 1e-7:
            break
    return x


def _normal_nodes(step: float) -> tuple[Array, Array]:
    """The trapezoid rule for a standard normal."""
    nodes = step * np.arange(-math.ceil(6 / step), math.ceil(6 / step) + 1, dtype=np.float64)
    weights = np.exp(-(nodes**2) / 2)
    return nodes, weights / weights.sum()
