"""Measures of one fit that a study may ask for with `measure=NAME`. Each gives None where it does not apply."""

from typing import Annotated

import numpy as np
from pydantic import Field

from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.methods.least_squares import ols
from shrinklab.simulations.design import Array
from shrinklab.simulations.scoring.ranking import ranking_auc
from shrinklab.simulations.scoring.selection import in_use

from .trial import Trial

Members = Annotated[
    Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=1)] | None,
    Field(description="the group's columns, numbered from 0; by default the true features"),
]


def _slopes(trial: Trial) -> Array | None:
    """One slope for each feature, unless the fit is not linear or stands in for an MLE that does not exist."""
    coef, choice = trial.coef, trial.choice
    missing = choice is not None and choice.path.status(choice.point) == "no_mle"
    return None if coef is None or coef.ndim > 1 or missing else coef


def ranking_area(
    trial: Trial,
    *,
    false_positives: Annotated[int | None, Field(ge=1, description="where the ROC curve is cut off")] = None,
) -> float | None:
    """The area under the ROC curve of the method's ranking of the features, scaled to 1."""
    if trial.beta is None or (importance := trial.importance) is None:
        return None
    return ranking_auc(importance, in_use(trial.beta), false_positives)


def risk_over_ols(trial: Trial) -> float | None:
    """The fit's risk over that of least squares on the same data, with an intercept unless the method has none."""
    if trial.classes:
        return None
    sample = trial.tuning.sample if trial.tuning else Sample(trial.X, trial.y)
    own, least_squares = (trial.scorer.errors(fit) for fit in (trial.fit, ols(sample).fit(0)))
    return float(own @ own / (least_squares @ least_squares))


def zeros(trial: Trial) -> dict[str, float] | None:
    """How many of the fit's zero slopes are truly zero, and how many are not."""
    if (coef := _slopes(trial)) is None or trial.beta is None:
        return None
    left_out = trial.beta[coef == 0]
    return {"correct_zeros": float(np.sum(left_out == 0)), "incorrect_zeros": float(np.sum(left_out != 0))}


def has_zero(trial: Trial) -> float | None:
    """Whether some slope is exactly zero."""
    coef = _slopes(trial)
    return None if coef is None else float(not coef.all())


def group(trial: Trial, *, members: Members = None) -> dict[str, float] | None:
    """How many of a group are kept, whether that is exactly one, and whether the first has the largest slope."""
    coef = _slopes(trial)
    if members is None and trial.beta is not None:
        members = np.flatnonzero(trial.beta).tolist()
    if coef is None or not members:
        return None
    if max(members) >= len(coef):
        raise BadData(f"measure.members names column {max(members)}, but they are numbered from 0 to {len(coef) - 1}.")
    sizes = np.abs(coef[members])
    kept = np.count_nonzero(sizes)
    return {
        "group_kept": float(kept),
        "group_one_kept": float(kept == 1),
        "group_first_leads": float(sizes[0] > sizes[1:].max(initial=0)),
    }


def directions(trial: Trial) -> dict[str, Array] | None:
    """The slopes' error along the principal directions in which X varies most and least.

    With random rows the directions change from sample to sample. Each is signed so that its first entry is positive.
    """
    coef = _slopes(trial)
    if coef is None or trial.beta is None:
        return None
    basis = np.linalg.svd(trial.X - trial.X.mean(axis=0), full_matrices=False).Vh[: len(trial.X) - 1]
    along = np.copysign(1, basis[:, 0]) * (basis @ (coef - trial.beta))
    return {"strong": along[:1], "weak": along[-1:]}


def inflation(trial: Trial) -> float | None:
    """wᵀβ/‖β‖²: above 1 if the slopes overstate the truth, below 1 if they are shrunk."""
    coef, beta = _slopes(trial), trial.beta
    return None if coef is None or beta is None or not beta.any() else float(coef @ beta / (beta @ beta))


def pooled_variance(trial: Trial) -> dict[str, float] | None:
    """The mean diagonal of the pooled covariance, with LDA's divisor n − K and with n. It depends on the data alone."""
    if not trial.classes:
        return None
    X, (n, p) = trial.X, trial.X.shape
    classes = [X[trial.y == label] for label in np.unique(trial.y)]
    if n == len(classes):
        return None
    scatter = sum(float(np.square(rows - rows.mean(axis=0)).sum()) for rows in classes) / p
    return {"pooled_variance": scatter / (n - len(classes)), "pooled_variance_n": scatter / n}


def risk_below(
    trial: Trial, *, level: Annotated[float, Field(gt=0, description="the risk to compare with")] = 1.0
) -> float:
    """Whether the risk is below a level. At the median risk, half of the fits are."""
    return float(np.square(trial.scorer.errors(trial.fit)).sum() < level)
