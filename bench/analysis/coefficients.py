"""Each coefficient's performance, with the Monte Carlo SEs of Morris, White and Crowther (2019, table 6)."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.bench.planning.plan import Setting
from shrinklab.bench.store.records import Records
from shrinklab.reports.model import document
from shrinklab.reports.model.coefficients import Coefficient

from . import marks
from .cell_results import CellResults
from .estimates import mark_of
from .statistics import Estimate, Terms, is_constant

_TARGET = "shrinklab.bench.replication.coefficients.coefficients"


@dataclass(frozen=True)
class CoefficientSummary:
    index: int
    feature: str
    of_class: int | None
    estimates: Mapping[str, Estimate]
    fits: int
    intervals: int

    def reported(self) -> Coefficient:
        numbers = {name: document.Estimate(one.mean, one.se, mark=one.mark) for name, one in self.estimates.items()}
        reasons = marks.marks_text({name: one.mark for name, one in self.estimates.items() if one.mark})
        return Coefficient(self.index, self.feature, self.of_class, numbers, self.fits, self.intervals, reasons)


def is_asked_for(setting: Setting) -> bool:
    return any(part.target == _TARGET for part in setting.measures)


def summarise_coefficients(results: CellResults) -> list[CoefficientSummary]:
    """Over the fits that have coefficients. Against a truth that varies there is no bias, and no empirical SE."""
    if "coef_estimate" not in results.records:
        return []
    fits = results.succeeded.take(~np.isnan(results.succeeded["coef_estimate"][:, 0]))
    if not len(fits):
        return []
    reasons, features, p = _cell_marks(results, len(fits)), results.setting.features, results.setting.shape[1]
    truths, width = _matrix(fits, "coef_truth"), fits["coef_estimate"].shape[1]
    known = truths[~np.isnan(truths[:, 0])]
    truth_varies = bool((known != known[:1]).any())
    is_told_the_support = results.cell.estimator.target.endswith(".given_support.true_support")
    matrices = {name: _matrix(fits, f"coef_{name}") for name in ("estimate", "selected", "model_se", "low", "high")}
    summaries = []
    for place in range(width):
        draws = {name: matrix[:, place] for name, matrix in matrices.items()} | {"truth": truths[:, place]}
        found = _performance(fits["rep"], draws, truth_varies, is_told_the_support)
        found = {name: estimate.marked(reasons.get(name, "")) for name, estimate in found.items()}
        of_class, index = divmod(place, p)
        intervals = int(np.count_nonzero(~np.isnan(draws["low"])))
        feature = features[index] if features else ""
        summaries.append(
            CoefficientSummary(index, feature, of_class if width > p else None, found, len(fits), intervals)
        )
    return summaries


def _matrix(fits: Records, name: str) -> np.ndarray:
    return fits[name] if name in fits else np.broadcast_to(math.nan, fits["coef_estimate"].shape)


def _performance(
    reps: np.ndarray, draws: Mapping[str, np.ndarray], truth_varies: bool, is_told_the_support: bool
) -> dict[str, Estimate]:
    """From one coefficient's values in each fit."""
    estimate, truth, se, low = draws["estimate"], draws["truth"], draws["model_se"], draws["low"]
    found, known = {}, ~np.isnan(truth)
    if not truth_varies:
        is_rare = draws["selected"].sum() < marks.FEWEST_UNITS <= len(reps) and not is_told_the_support
        rarity = marks.RARELY_SELECTED if is_rare else ""
        if known.any():
            found["truth"] = Estimate(float(truth[known][0]), 0.0, len(reps), len(reps))
            found["bias"] = Terms(reps[known], (estimate - truth)[known]).estimate().marked(rarity)
        if len(reps) > 1:
            found["empirical_se"] = standard_deviation(reps, estimate).marked(rarity)
    if (has := ~np.isnan(se)).any():
        model_se = _root(Terms(reps[has], se[has] ** 2).estimate())
        found["model_se"] = model_se.marked("" if has.all() else marks.NO_INTERVAL)
    if (has := known & ~np.isnan(low)).any():
        covered = (low <= truth) & (truth <= draws["high"])
        coverage = Terms(reps[has], covered[has].astype(float), is_discrete=True).estimate()
        found["coverage"] = coverage.marked("" if has.all() else marks.NO_INTERVAL)
    return found | {"selected": Terms(reps, draws["selected"], is_discrete=True).estimate()}


def standard_deviation(reps: np.ndarray, values: np.ndarray) -> Estimate:
    """Its SE is SD/√(2(R − 1)), which holds for normal values; or what their squares' spread gives, if more."""
    R = len(values)
    deviations = np.zeros(R) if is_constant(values) else values - values.mean()
    sd = _root(Terms(reps, deviations**2 * (R / (R - 1))).estimate())
    normal = sd.mean / math.sqrt(2 * (R - 1))
    if sd.mark == marks.HEAVY_TAIL and sd.se < 2 * normal:  # the squares of normal values are skewed too
        sd = replace(sd, mark="", tail=0)
    return replace(sd, se=max(sd.se, normal))


def _root(square: Estimate) -> Estimate:
    """With an SE by the delta method."""
    root = math.sqrt(square.mean)
    return replace(square, mean=root, se=square.se / (2 * root) if root else square.se)


def _cell_marks(results: CellResults, fits: int) -> dict[str, str]:
    """What is wrong with every coefficient of the cell, for each kind of number."""
    general = mark_of(results, "coef_estimate")
    if not general and results.share("no_mle") > marks.MOST_WITHOUT_MLE:
        general = marks.WITHOUT_MLE
    taken = len(results.succeeded) - results.lost.get("coef_estimate", 0)
    if not general and fits < (1 - marks.MOST_UNDEFINED) * taken:
        general = marks.UNDEFINED
    tail = general or mark_of(results.with_mle(), "coef_mse")
    return {
        "bias": "" if tail == marks.HEAVY_NOISE else tail,  # it is no squared error
        "empirical_se": tail or (marks.SHARED_ROWS if results.setting.test_train_ratio else ""),
        "model_se": tail,
        "coverage": general,
        "selected": general,
    }
