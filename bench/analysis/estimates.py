"""Every measure of a cell, with its standard error and any mark."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shrinklab.bench.measures import from_vector, measure_named

from . import marks
from .cell_results import CellResults
from .decomposition import decompose
from .distribution import is_too_extreme, is_too_skewed
from .statistics import Estimate, skewness

_FEW_SPARE_ROWS = 7
_UNBOUNDED = ("log_loss", "calibration_intercept")
_OLD_REGRESSION_POINTS = 2000


def estimates(results: CellResults, asked: Sequence[str] = ()) -> dict[str, Estimate]:
    """Over the fits that succeeded and to which each measure applies. Of summaries, only those `asked` for."""
    found = {name: _mean(results, name) for name, source in results.sources.items() if source == name}
    found |= {name: _mean(results, name) for name in asked if results.summary(name)}
    for vector in dict.fromkeys(source for name, source in results.sources.items() if source != name):
        names = [from_vector(vector, part) for part in ("bias2", "variance")]
        reps, errors = results.source(names[0])
        found |= zip(names, decompose(errors, reps, results.group_sizes.get(vector, 1)), strict=True)
    return {name: estimate.marked(mark_of(results, name)) for name, estimate in found.items()}


def _mean(results: CellResults, name: str) -> Estimate:
    estimate = results.terms(name).estimate()
    if measure_named(name).se == "time":  # it says how steady the machine was, and is not for inference
        return replace(estimate, mark="", tail=0)
    return estimate


def mark_of(results: CellResults, name: str) -> str:
    """Why a measure of a cell cannot be trusted, whatever its values; or nothing."""
    if (summary := results.summary(name)) is None:
        return (
            _about_the_fits(results, name, name in _UNBOUNDED) or _about_the_tail(results, name) or _old(results, name)
        )
    if summary.level is None:
        return mark_of(results, summary.measure) or (marks.SKEWED_SD if is_too_skewed(results.column(name)[1]) else "")
    if is_too_extreme(summary.level, len(results.column(name)[0])):
        return marks.EXTREME_QUANTILE
    return _about_the_fits(results, summary.measure, is_unbounded=False) or _old(results, summary.measure)


def _about_the_fits(results: CellResults, name: str, is_unbounded: bool) -> str:
    """The fits that are missing, cut short or stand-ins. These concern every summary of a measure."""
    stored, good, source = len(results.records), len(results.succeeded), results.sources.get(name, name)
    if stored - good > marks.MOST_FAILED * stored:
        return marks.FAILED_FITS
    if stored - good + results.lost.get(source, 0) > marks.MOST_FAILED * stored and results.failed_measures:
        return marks.FAILED_MEASURE
    if not measure_named(name).depends_on_choice:
        return ""
    if results.share("path_end") > marks.MOST_AT_PATH_END:
        return marks.PATH_END
    if _rests_on_missing_mle(results, name, is_unbounded):
        return marks.NO_MLE
    return marks.UNDEFINED if _is_often_undefined(results, name) else ""


def _vector_of(results: CellResults, name: str) -> str | None:
    source = results.sources.get(name, name)
    return source if source != name else measure_named(name).vector


def _about_the_tail(results: CellResults, name: str) -> str:
    """These do not concern a quantile."""
    if not measure_named(name).depends_on_choice:
        return ""
    vector = _vector_of(results, name)
    if name == "calibration_slope" and _has_huge_slopes(results.column(name)[1]):
        return marks.HUGE_SLOPES
    if results.setting.heavy_tails and (name == "test_mse" or (vector and not results.is_robust)):
        return marks.HEAVY_NOISE
    if (vector or name == "test_mse") and is_saturated(results, results.column("size")[1]):
        return marks.SATURATED
    if vector == "coef_error" and _nears_separation(results):
        return marks.NEAR_SEPARATION
    return ""


def _old(results: CellResults, name: str) -> str:
    return marks.OLD_POINTS if _vector_of(results, name) == "prediction_error" and had_fixed_points(results) else ""


def with_marks(effect: Estimate, sides: Sequence[tuple[CellResults, str]], of_logs: bool = False) -> Estimate:
    """A cell's measure, or its difference from or ratio to a second's, with the marks of those. Logs have no tail."""
    reasons = [mark_of(results, name) for results, name in sides]
    if other := next((reason for reason in reasons if reason and reason not in marks.OF_THE_TAIL), ""):
        return effect.marked(other)
    if of_logs or not any(reasons):
        return effect
    tails = {
        sign * (-1 if measure_named(name).better > 0 else 1)
        for sign, reason, (_, name) in zip((1, -1), reasons, sides, strict=False)
        if reason
    }
    is_open = bool(effect.mark) and not effect.tail
    return replace(effect, mark=max(reasons), tail=0 if is_open else sum(tails | {effect.tail}))


def _rests_on_missing_mle(results: CellResults, name: str, is_unbounded: bool) -> bool:
    """Coefficient measures leave such fits out. For a measure that grows with the log-odds, one of them is too many."""
    if not (share := results.share("no_mle")):
        return False
    counted = results.source(name)[0]
    stand_ins = results.succeeded["rep"][results.succeeded["no_mle"] == 1]
    return (is_unbounded or share > marks.MOST_WITHOUT_MLE) and not set(stand_ins).isdisjoint(counted)


def _is_often_undefined(results: CellResults, name: str) -> bool:
    if not (measure_named(name).may_be_undefined and name in results.sources):
        return False
    return len(results.column(name)[0]) < (1 - marks.MOST_UNDEFINED) * len(results.succeeded)


def is_saturated(results: CellResults, sizes: np.ndarray) -> bool:
    """With d = |n − 1 − size|, the risk of least squares on Gaussian rows has moments only below order (d + 1)/2.

    A sample often fails to show such a tail, and its interval is then too narrow.
    """
    is_least_squares = results.cell.estimator.is_built_in and results.cell.axis in ("none", "size")
    if not (is_least_squares and results.setting.task == "regression" and results.setting.random_rows and len(sizes)):
        return False
    spare = np.abs(results.setting.shape[0] - 1 - sizes)
    return bool(np.mean(spare <= _FEW_SPARE_ROWS) > marks.MOST_SATURATED)


def _nears_separation(results: CellResults) -> bool:
    """The logistic MLE is unbounded near separation, so less skewness than usual is a sign of a heavy tail."""
    if "no_mle" not in results.sources or "lam" in results.sources or "coef_mse" not in results.sources:
        return False
    return _is_skewed(results.column("coef_mse")[1])


def _has_huge_slopes(slopes: np.ndarray) -> bool:
    """A slope is the inverse of a fit's size. Where some fits are half the proper size, a rare one is nearly empty."""
    if not len(slopes):
        return False
    return bool(np.abs(slopes).max() > marks.MOST_SLOPE * max(abs(np.median(slopes)), 1)) or _is_skewed(slopes)


def _is_skewed(values: np.ndarray) -> bool:
    """A stricter test than every mean gets, for values that are known to have no bound."""
    return skewness(values - values.mean()) ** 2 > max(len(values) / 25, 3)


def had_fixed_points(results: CellResults) -> bool:
    """Whether it was stored by a version that took every replication on the same points."""
    width = results.records.columns["prediction_error"].shape[1] if "prediction_error" in results.records else 0
    return results.setting.streams == 1 and (results.setting.task == "classes" or width == _OLD_REGRESSION_POINTS)
