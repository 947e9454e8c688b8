"""The intercept and the size of β that give a logistic model its prevalence and its AUC. No seed plays a part."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import scipy

from shrinklab.simulations.design import Array
from shrinklab.simulations.scoring.calibration import intercept_for, logit, normal_intercept
from shrinklab.simulations.scoring.probabilities import auc as weighted_auc
from shrinklab.simulations.scoring.quadrature import normal_nodes

from .covariance import Dense
from .rows import RowDistribution

_LARGEST_SD = 50.0
"""Of the true log-odds."""
_GRID = 2048


def true_log_odds(rows: RowDistribution, beta: Array, prevalence: float, auc: float | None) -> tuple[float, Array]:
    """The intercept, and β as it is or else multiplied to have this AUC."""
    sd = float(np.linalg.norm(rows.root(beta)))
    if auc == 0.5 or (auc is None and not sd):
        return logit(prevalence) - (0.0 if auc else float(rows.mean_of(beta))), 0 * beta if auc else beta
    if not sd:
        raise ValueError("design.auc cannot be reached, as xᵀβ is the same in every row.")
    if not beta[: rows.binary].any():
        gamma = sd if auc is None else _gaussian_sd(prevalence, auc)
        return normal_intercept(prevalence, gamma), beta * (gamma / sd)
    scores, weights = _distribution(rows, beta)
    scores = (scores - rows.mean_of(beta)) / sd

    def intercept(gamma: float) -> float:
        return intercept_for(prevalence, gamma * scores, weights, logit(prevalence))

    def area(gamma: float) -> float:
        truth = scipy.special.expit(intercept(gamma) + gamma * scores)
        return weighted_auc(scores, truth, weights, is_sample=False) or 0.5

    gamma = sd if auc is None else _reaching(auc, area)
    beta = beta * (gamma / sd)
    return intercept(gamma) - float(rows.mean_of(beta)), beta


@lru_cache(maxsize=256)
def _gaussian_sd(prevalence: float, auc: float) -> float:
    """For log-odds a + γU, the AUC is ½ + Cov(y, Φ(U))/Var(y)."""

    def area(gamma: float) -> float:
        intercept = normal_intercept(prevalence, gamma)
        nodes, weights = normal_nodes(intercept, gamma)
        events = weights * scipy.special.expit(intercept + gamma * nodes)
        return 0.5 + float(events @ (scipy.special.ndtr(nodes) - 0.5)) / (prevalence * (1 - prevalence))

    return _reaching(auc, area)


def _reaching(auc: float, area: Callable[[float], float]) -> float:
    """The SD of the log-odds at which the `area` under their ROC curve is `auc`."""
    if (most := area(_LARGEST_SD)) < auc:
        raise ValueError(
            f"design.auc={auc} is out of reach: with these features and this prevalence it can be at most "
            f"{math.floor(most * 1e4) / 1e4}."
        )
    return float(scipy.optimize.brentq(lambda gamma: (area(gamma) if gamma else 0.5) - auc, 0, _LARGEST_SD, xtol=1e-10))


def _distribution(rows: RowDistribution, beta: Array) -> tuple[Array, Array]:
    """Values of xᵀβ on a grid, and their probabilities, from Sobol's points.

    It depends on the Gaussian columns behind the true binary ones, and on one sum of all the others.
    """
    (used,) = beta[: rows.binary].nonzero()
    others = np.where(np.arange(rows.p) < rows.binary, 0.0, beta)
    roots = np.vstack([rows.binary_roots[used], rows.gaussian.root(others)])
    sds = np.linalg.norm(roots, axis=1)
    correlations = roots @ roots.T / np.outer(*[np.where(sds > 0, sds, 1)] * 2)
    np.fill_diagonal(correlations, 1)
    Z = Dense(correlations).colour(_normal_points(len(roots)))
    scores = (Z[:, :-1] > rows.threshold) @ beta[used] + sds[-1] * Z[:, -1]
    grid, step = np.linspace(scores.min(), scores.max(), _GRID, retstep=True)
    place = (scores - grid[0]) / (step or 1)
    below = np.minimum(place.astype(int), _GRID - 2)
    upper = place - below  # sharing a point between its two neighbours keeps the mean
    weights = np.bincount(below, 1 - upper, _GRID) + np.bincount(below + 1, upper, _GRID)
    return grid[weights > 0], weights[weights > 0] / len(scores)


@lru_cache(maxsize=8)
def _normal_points(dimensions: int) -> Array:
    """65,536 of them, or as few as 8,192 in hundreds of dimensions."""
    power = min(max(22 - math.ceil(math.log2(dimensions)), 13), 16)
    corners = scipy.stats.qmc.Sobol(dimensions, scramble=False).random_base2(power)
    return scipy.special.ndtri(corners + 0.5 / len(corners))
