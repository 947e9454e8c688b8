"""Criteria that add a penalty for degrees of freedom to the fit on the training rows."""

import math
from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
import scipy
from pydantic import Field

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.least_squares import full_model
from shrinklab.estimators.core.method import Task
from shrinklab.estimators.core.paths import LinearPath, Path
from shrinklab.estimators.core.tuning import Choice, Tuning

from .applicability import AXES_WITH_DF, Needs, needs
from .crowding import credible_deviance, credible_rss, crowding, full_variance, noise_variance

Sigma = Annotated[
    Literal["auto", "known", "full", "profile"] | Annotated[float, Field(gt=0)],
    Field(description="the noise SD: a number, known, full (the full model's estimate), profile or auto"),
]
MaxDf = Annotated[float | None, Field(ge=1, description="most degrees of freedom considered")]
Greedy = Annotated[bool, Field(description="stop at the first step that does not pay")]


def _is_nearly_saturated(path: Path) -> bool:
    """Whether the full model would leave fewer than n/4 degrees of freedom."""
    sample = path.sample
    return sample.n - sample.n_varying - sample.fit_intercept < sample.n / 4


def _within(path: Path, scores: Array, cap: float | None, greedy: bool = False) -> Choice:
    """The least score among models under the cap. A saturated regression is never a candidate."""
    limit = path.sample.n - 1 if isinstance(path, LinearPath) else math.inf
    allowed = path.df <= min(limit, cap or math.inf) + 1e-9
    allowed[0] = True
    scores = np.where(allowed, scores, np.inf)
    choice = Choice.least(path, scores)
    if greedy:
        choice = choice._replace(point=int(np.append(scores[1:] > scores[:-1], True).argmax()))
    if cap is None:
        return choice
    return choice._replace(capped=not allowed.all() and bool(path.df[choice.point] > path.df[allowed].max() - 0.5))


def _noise_variance(tuning: Tuning, sigma: str | float) -> float | None:
    """σ², or None for the profile form."""
    sample = tuning.path.sample
    if not isinstance(sigma, str):
        return sigma**2
    if sigma == "known":
        if tuning.problem.sigma is None:
            raise BadData("sigma='known' needs a simulated design. Give the noise SD as a number instead.")
        return max(tuning.problem.sigma**2, sample.least_rss)
    if sigma == "profile":
        return None
    if sigma == "auto":
        return noise_variance(tuning.problem, sample)
    if sample.standardised.shared(full_model).residual_df < 1:
        raise BadData(
            f"With {sample.p} columns and {sample.n} rows the full model leaves nothing to estimate the noise from. "
            "Give sigma as a number, or use sigma='auto'."
        )
    return full_variance(sample)


def _penalised(tuning: Tuning, penalty: Array, sigma: str | float, max_df: float | None, greedy: bool) -> Choice:
    path, n = tuning.path, tuning.sample.n
    if tuning.sample.classes:
        fit = credible_deviance(tuning) if sigma == "auto" else path.deviance
    elif (variance := _noise_variance(tuning, sigma)) is not None:
        fit = path.deviance / variance
    else:
        fit = n * np.log(path.deviance / path.deviance[0])
        if max_df is None and _is_nearly_saturated(path):  # ln RSS falls without limit near saturation
            max_df = n / math.log(n)
    return _within(path, fit + penalty, max_df, greedy)


def _information(
    name: str, cost: Callable[[int, int], float], tasks: tuple[Task, ...] = Needs.tasks
) -> Callable[..., Choice]:
    """The criterion fit + cost(n, p) × df."""

    @needs(tasks, AXES_WITH_DF)
    def criterion(tuning: Tuning, *, sigma: Sigma = "auto", max_df: MaxDf = None, greedy: Greedy = False) -> Choice:
        path = tuning.path
        return _penalised(tuning, cost(path.sample.n, _candidates(path)) * path.df, sigma, max_df, greedy)

    criterion.__name__ = criterion.__qualname__ = name
    return criterion


def _candidates(path: Path) -> int:
    return max(path.sample.n_varying, 1)


aic = _information("aic", lambda n, p: 2.0)
cp = _information("cp", lambda n, p: 2.0, tasks=("regression",))
bic = _information("bic", lambda n, p: math.log(n))
mdl = _information("mdl", lambda n, p: math.log(n) + 2 * math.log(p))


def _log_binomial(p: int, k: Array) -> Array:
    return -math.log(p + 1) - scipy.special.betaln(k + 1, p - k + 1)


@needs(axes=AXES_WITH_DF)
def ebic(
    tuning: Tuning,
    *,
    gamma: Annotated[float, Field(ge=0, le=1, description="weight of the count of models")] = 1.0,
    sigma: Sigma = "auto",
    max_df: MaxDf = None,
) -> Choice:
    """BIC plus 2γ·ln C(p, k), for k slopes (Chen and Chen, 2008).

    C(p, k) falls again past k = p/2, which near p = n would favour the saturated models. Crowding takes that fall away.
    """
    path = tuning.path
    p = _candidates(path)
    k = np.clip(path.df - path.sample.fit_intercept, 0, p)
    models = _log_binomial(p, k)
    if sigma == "auto" and (weight := crowding(tuning.problem, path.sample)):
        models += weight * (_log_binomial(p, np.minimum(k, p / 2)) - models)
    return _penalised(tuning, math.log(path.sample.n) * path.df + 2 * gamma * models, sigma, max_df, False)


@needs(tasks=("regression",))
def gcv(tuning: Tuning, *, max_df: MaxDf = None) -> Choice:
    """(RSS/n)/(1 − df/n)². Without a cap, the RSS has a floor on crowded data, where a model can all but erase it."""
    path, n = tuning.path, tuning.sample.n
    rss = credible_rss(tuning) if max_df is None else path.deviance
    return _within(path, rss / n / np.maximum(1 - path.df / n, 1e-12) ** 2, max_df)
