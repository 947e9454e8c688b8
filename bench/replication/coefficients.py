"""`measure=coefficients`: each slope of a fit, with its truth, its standard error and its 95% interval."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.estimators.core.sample import Sample
from shrinklab.estimators.core.standard_errors import LeastSquaresErrors
from shrinklab.estimators.methods.given_support import true_support
from shrinklab.estimators.methods.least_squares import ols
from shrinklab.simulations.design import Array, Scores
from shrinklab.simulations.scoring.selection import in_use

from .trial import Trial

_WALD = 1.959963984540054


@dataclass(frozen=True)
class Coefficients:
    """Each has p entries or, for more than two classes, a row of them for each class. NaN where a slope has none."""

    estimate: Array
    selected: np.ndarray
    truth: Array | None = None
    model_se: Array | None = None
    low: Array | None = None
    high: Array | None = None

    def scores(self) -> Scores:
        """As the store keeps them: `coef_estimate` and so on."""
        return {
            f"coef_{name}": np.array(value, float).ravel() for name, value in vars(self).items() if value is not None
        }

    def with_errors(self, se: Array, multiple: float = _WALD) -> Coefficients:
        return replace(self, model_se=se, low=self.estimate - multiple * se, high=self.estimate + multiple * se)


def coefficients(trial: Trial) -> Coefficients | None:
    """None if the fit is not linear, stands in for an MLE that does not exist, or never saw one of the classes."""
    coef, choice, fit = trial.coef, trial.choice, trial.fit
    if coef is None or (choice and choice.path.status(choice.point) == "no_mle"):
        return None
    if not np.isfinite(fit.intercept).all():
        return None
    estimate = coef - coef.mean(axis=0) if coef.ndim > 1 else coef
    is_comparable = not trial.classes or fit.calibrated  # other scores are on no scale that the truth has
    selected = np.broadcast_to(in_use(fit.slopes), coef.shape)
    found = Coefficients(estimate, selected, trial.beta if is_comparable else None)
    if trial.tuning is None:
        is_centred = np.abs(coef - estimate).max() <= 1e-6 * np.abs(coef).max()
        return _with_own_intervals(found, fit.model) if is_centred else found
    if trial.classes:
        return found if fit.se is None else found.with_errors(fit.se[1, :-1] if trial.classes == 2 else fit.se[:, :-1])
    if trial.tuning.method.function is ols:
        return _with_t_intervals(found, trial.tuning.sample, np.ones(len(coef), bool))
    if trial.tuning.method.function is true_support and trial.beta is not None:
        return _with_t_intervals(found, trial.tuning.sample, in_use(trial.beta))
    return found


def own_coverage(trial: Trial) -> Scores:
    """The ordinary `coverage`, from a plug-in's intervals. If they are unusable, `measure=coefficients` says why."""
    with suppress(ValueError):
        found = coefficients(trial)
        if found and found.truth is not None and found.low is not None and found.high is not None:
            covered = ((found.low <= found.truth) & (found.truth <= found.high))[~np.isnan(found.low)]
            return {"coverage": float(covered.mean())} if len(covered) else {}
    return {}


def _with_t_intervals(found: Coefficients, sample: Sample, used: np.ndarray) -> Coefficients:
    if not used.any():
        return found
    errors = LeastSquaresErrors.of(sample if used.all() else sample.like(sample.X[:, used], sample.y, sample.share))
    se = np.full(len(used), np.nan)
    se[used] = errors.slopes()
    return found.with_errors(se, errors.multiple)


def _with_own_intervals(found: Coefficients, model: object) -> Coefficients:
    """From a fitted model's `coef_interval_`, or else Wald's from its `coef_se_`."""
    shape = found.estimate.shape
    if (se := _attribute(model, "coef_se_", shape)) is not None:
        if (se < 0).any():
            raise ValueError("Its standard errors should not be negative. Give NaN for a slope that has none.")
        found = found.with_errors(np.where(np.isinf(se), np.nan, se))
    if (interval := _attribute(model, "coef_interval_", (*shape, 2))) is not None:
        low, high = np.moveaxis(np.where(np.isnan(interval).any(axis=-1, keepdims=True), np.nan, interval), -1, 0)
        if (low > high).any():
            raise ValueError("One of its intervals has its lower end above its upper one.")
        found = replace(found, low=low, high=high)
    return found


def _attribute(model: object, name: str, shape: tuple[int, ...]) -> Array | None:
    if (given := getattr(model, name, None)) is None:
        return None
    try:
        values = np.asarray(given, float)
    except TypeError, ValueError:
        raise ValueError(f"Its {name} should be an array of numbers, but is a {type(given).__name__}.") from None
    if values.shape not in (shape, (1, *shape)):
        raise ValueError(f"Its {name} has shape {values.shape}, but should have {shape}, without the intercept.")
    return values.reshape(shape)
