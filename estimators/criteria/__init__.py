"""Criteria: each picks a point on a path. Of points that tie, the simplest wins."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import scipy
from pydantic import Field

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.method import Axis, Function, Task
from shrinklab.estimators.core.paths import LinearPath, Path
from shrinklab.estimators.core.tuning import Choice, Tuning
from shrinklab.estimators.methods.least_squares import full_model

Folds = Annotated[int, Field(ge=2, description="number of folds")]
Sigma = Annotated[
    Literal["auto", "known", "full", "profile"] | Annotated[float, Field(gt=0)],
    Field(description="the noise SD: a number, known, full (the full model's estimate), profile or auto"),
]
MaxDf = Annotated[float | None, Field(ge=1, description="most degrees of freedom considered")]
Greedy = Annotated[bool, Field(description="stop at the first step that does not pay")]


@dataclass(frozen=True)
class Needs:
    """Where a criterion makes sense."""

    tasks: tuple[Task, ...] = ("regression", "classes")
    axes: tuple[Axis, ...] = ("lam", "size", "steps", "shrinkage")
    truth: bool = False


def needs(**conditions: Any) -> Callable[[Function], Function]:
    def mark(function: Function) -> Function:
        function.needs = Needs(**conditions)  # type: ignore[attr-defined]
        return function

    return mark


def suits(criterion: Callable[..., Any], task: Task, axis: Axis, truth: bool = False) -> bool:
    """Whether a criterion can tune a method with this task and axis, with or without a known truth."""
    wants = getattr(criterion, "needs", Needs())
    return task in wants.tasks and axis in wants.axes and (truth or not wants.truth)


_COUNTED = ("lam", "size", "steps")


def _least(path: Path, scores: Array) -> Choice:
    lowest = scores.min()
    return Choice(path, int((scores <= lowest + 1e-12 * abs(lowest)).argmax()), scores=scores)


def _pooled(tuning: Tuning, losses: Array, sizes: Array) -> Array:
    pooled = sizes @ losses / sizes.sum()
    return pooled if tuning.sample.classes else np.maximum(pooled, tuning.sample.least_rss / tuning.sample.n)


def cv(tuning: Tuning, *, folds: Folds = 10) -> Choice:
    return _least(tuning.path, _pooled(tuning, *tuning.fold_losses(folds)))


def cv_1se(tuning: Tuning, *, folds: Folds = 10) -> Choice:
    """The simplest model within one standard error of the least cross-validated loss."""
    losses, sizes = tuning.fold_losses(folds)
    mean = _pooled(tuning, losses, sizes)
    best = _least(tuning.path, mean)
    variance = sizes @ (losses[:, best.point] - mean[best.point]) ** 2 / sizes.sum() / max(len(sizes) - 1, 1)
    return best._replace(point=int((mean <= mean[best.point] + math.sqrt(variance)).argmax()))


def loo(tuning: Tuning) -> Choice:
    if tuning.path.leave_one_out:
        return _least(tuning.path, _pooled(tuning, tuning.path.leave_one_out(), np.ones(tuning.sample.n)))
    return cv(tuning, folds=tuning.sample.n)


def validation(tuning: Tuning) -> Choice:
    if tuning.problem.validation is None:
        raise BadData("The validation criterion needs a second data set. Pass X_val and y_val to fit.")
    return _least(tuning.path, tuning.path.loss(*tuning.problem.validation()))


@needs(truth=True)
def oracle(tuning: Tuning) -> Choice:
    """The point of least true risk: a bound on what any criterion could do."""
    if tuning.problem.true_risk is None:
        raise BadData("The oracle criterion needs the true model, so it works only in a simulation.")
    return _least(tuning.path, tuning.problem.true_risk(tuning.path.fit(slice(None))))


@needs(axes=_COUNTED)
def fixed(
    tuning: Tuning,
    *,
    lam: Annotated[float, Field(ge=0, description="the penalty; for a search, the cost of a variable")] = 1.0,
    power: Annotated[float, Field(ge=-2, le=2, description="multiply lam by n to this power")] = 0.0,
    size: Annotated[int | None, Field(ge=0, description="take this many variables instead")] = None,
    folds: Annotated[Folds, Field(description="folds for a second parameter, if the method has one")] = 10,
) -> Choice:
    lam = lam * tuning.sample.n**power
    if size is not None and tuning.axis == "size":
        return Choice(tuning.path_at(np.array([size])), 0)
    if size is None and tuning.axis == "lam":
        narrowed = tuning.on_grid(np.array([lam], float))
        return cv(narrowed, folds=folds) if len(narrowed.path) > 1 else Choice(narrowed.path, 0)
    path = tuning.path
    if not isinstance(path, LinearPath):
        raise BadData("A classifier keeps every variable, so it cannot be given a size. Set lam.")
    if size is None:
        return _least(path, path.deviance + lam * path.sizes)._replace(lam=lam)
    return Choice(path, int(np.flatnonzero(path.sizes <= size)[-1]))


def _is_crowded(path: Path) -> bool:
    """Whether the full model would leave fewer than n/4 degrees of freedom."""
    sample = path.sample
    return sample.n - sample.n_varying - sample.fit_intercept < sample.n / 4


def _within(path: Path, scores: Array, cap: float | None, greedy: bool = False) -> Choice:
    """The least score among models under the cap. A saturated regression is never a candidate."""
    limit = path.sample.n - 1 if isinstance(path, LinearPath) else math.inf
    allowed = path.df <= min(limit, cap or math.inf) + 1e-9
    allowed[0] = True
    scores = np.where(allowed, scores, np.inf)
    choice = _least(path, scores)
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
    if sigma == "profile" or (sigma == "auto" and _is_crowded(tuning.path)):
        return None
    full, rank = sample.standardised.shared(full_model)
    spare = sample.n - rank - sample.fit_intercept
    if spare < 1:
        raise BadData(
            f"With {sample.p} columns and {sample.n} rows the full model leaves nothing to estimate the noise from. "
            "Give sigma as a number, or use sigma='profile'."
        )
    return full.deviance[0] / spare


def _penalised(tuning: Tuning, charge: Array, sigma: str | float, max_df: float | None, greedy: bool) -> Choice:
    path, n = tuning.path, tuning.sample.n
    if tuning.sample.classes:
        fit = path.deviance
    elif (variance := _noise_variance(tuning, sigma)) is not None:
        fit = path.deviance / variance
    else:
        fit = n * np.log(path.deviance / path.deviance[0])
        if max_df is None and _is_crowded(path):  # ln RSS falls without limit near saturation
            max_df = n / math.log(n)
    return _within(path, fit + charge, max_df, greedy)


def _information(cost: Callable[[int, int], float], **conditions: Any) -> Callable[..., Choice]:
    """The criterion fit + cost(n, p) × df."""

    @needs(axes=_COUNTED, **conditions)
    def criterion(tuning: Tuning, *, sigma: Sigma = "auto", max_df: MaxDf = None, greedy: Greedy = False) -> Choice:
        path = tuning.path
        return _penalised(tuning, cost(path.sample.n, _candidates(path)) * path.df, sigma, max_df, greedy)

    return criterion


def _candidates(path: Path) -> int:
    return max(path.sample.n_varying, 1)


aic = _information(lambda n, p: 2.0)
cp = _information(lambda n, p: 2.0, tasks=("regression",))
bic = _information(lambda n, p: math.log(n))
mdl = _information(lambda n, p: math.log(n) + 2 * math.log(p))


@needs(axes=_COUNTED)
def ebic(
    tuning: Tuning,
    *,
    gamma: Annotated[float, Field(ge=0, le=1, description="weight of the count of models")] = 1.0,
    sigma: Sigma = "auto",
    max_df: MaxDf = None,
) -> Choice:
    """BIC plus 2γ·ln C(p, k), for k slopes (Chen and Chen, 2008)."""
    path = tuning.path
    p = _candidates(path)
    k = np.clip(path.df - path.sample.fit_intercept, 0, p)
    models = -math.log(p + 1) - scipy.special.betaln(k + 1, p - k + 1)
    return _penalised(tuning, math.log(path.sample.n) * path.df + 2 * gamma * models, sigma, max_df, False)


@needs(tasks=("regression",))
def gcv(tuning: Tuning, *, max_df: MaxDf = None) -> Choice:
    """(RSS/n)/(1 − df/n)². A count of non-zeros ignores the search, so on crowded data it is capped at n/ln n."""
    path, n = tuning.path, tuning.sample.n
    if max_df is None and path.leave_one_out is None and _is_crowded(path):
        max_df = n / math.log(n)
    return _within(path, path.deviance / n / np.maximum(1 - path.df / n, 1e-12) ** 2, max_df)


BY_NAME: dict[str, Callable[..., Choice]] = {
    "cv": cv,
    "cv_1se": cv_1se,
    "loo": loo,
    "gcv": gcv,
    "validation": validation,
    "cp": cp,
    "aic": aic,
    "bic": bic,
    "ebic": ebic,
    "mdl": mdl,
    "fixed": fixed,
    "oracle": oracle,
}
