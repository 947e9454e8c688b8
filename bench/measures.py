"""The measures that shrinklab knows, in the order in which they are shown."""

import re
from collections.abc import Container, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from shrinklab.reports.model.measure import HIGHER, LOWER, Measure, theory_name

_truth = partial(Measure, scoring=("truth",))
_regression = partial(_truth, tasks=("regression",))
_recovery = partial(_truth, better=HIGHER, is_share=True)
_classes = partial(Measure, tasks=("classes",), scoring=("truth", "held_out"))
_probabilities = partial(_classes, fills_in=False)
_held_out = partial(Measure, better=LOWER, scoring=("held_out",))
_always = partial(Measure, scoring=("truth", "held_out"))
_share = partial(Measure, is_share=True)
_no_choice = partial(Measure, depends_on_choice=False)

# fmt: off
_SCORES = (
    _held_out("test_mse", "Test MSE", "The mean squared error on held-out rows.",
              tasks=("regression",), rank={"regression": 1, "mixed": 1}),
    _truth("risk", "Risk", "The mean squared distance between the fitted and the true mean of y, or probabilities.",
           LOWER, vector="prediction_error", rank={"regression": 2, "mixed": 3}),
    _truth("bias2", "Bias²", "The part of the risk that is the average fit's error.",
           se="bias2", vector="prediction_error", rank={"regression": 3, "mixed": 5}),
    _truth("variance", "Variance", "The part of the risk that is the fits' spread about their average.",
           se="variance", vector="prediction_error", rank={"regression": 4, "mixed": 6}),
    _truth("coef_mse", "Coefficient MSE", "The squared distance from the true slopes.", LOWER, vector="coef_error"),
    _truth("coef_bias2", "Coefficient bias²", "That of the average slopes.", se="bias2", vector="coef_error"),
    _truth("coef_variance", "Coefficient variance", "The slopes' spread.", se="variance", vector="coef_error"),
    _regression("relative_risk", "Relative risk", "The risk over the signal's variance.",
                LOWER, vector="prediction_error"),
    _regression("pve", "Variance explained", "The share of the variance of new y that is explained.",
                HIGHER, vector="prediction_error"),
    _always("test_rmse", "Test RMSE", "The root of the mean squared error on new rows, their noise included.",
            LOWER, tasks=("regression",), vector="prediction_error", fills_in=False),
    _recovery("exact_recovery", "Exact recovery", "The share of fits with the true support.",
              rank={"regression": 5, "mixed": 7}),
    _recovery("sign_recovery", "Sign recovery", "The share with the true support and the true signs."),
    _recovery("path_recovery", "Recovery on the path", "The share in which some point of the path has that support."),
    _truth("false_positives", "False positives", "The null features that are selected.", LOWER, se="count"),
    _truth("false_negatives", "False negatives", "The true features that are missed.", LOWER, se="count"),
    _truth("fdr", "False discovery rate", "False positives over model size.", LOWER, is_share=True),
    _recovery("tpr", "True positive rate", "The share of the true features that are selected.", fills_in=False),
    _recovery("ppv", "Positive predictive value", "The share of the selected features that are true; 0 if none are.",
              fills_in=False),
    _truth("ranking_auc", "Ranking AUC", "The chance that the method ranks a true feature above a null one.",
           HIGHER, is_share=True, fills_in=False),
    _always("size", "Model size", "The features that are selected.", se="count", rank={"regression": 6}),
    _held_out("test_error", "Test error", "The share of held-out rows that are misclassified.",
              tasks=("classes",), se="error_rate", rank={"classes": 1, "mixed": 2}),
    _classes("accuracy", "Accuracy", "The share of new rows that are classified correctly.",
             HIGHER, se="error_rate", rank={"classes": 2, "mixed": 4}),
    _classes("bayes_error", "Bayes error", "The error rate of the best possible rule.",
             scoring=("truth",), depends_on_choice=False, rank={"classes": 4, "mixed": 8}),
    _classes("excess_error", "Excess error", "The error rate less the Bayes error.",
             LOWER, scoring=("truth",), rank={"classes": 3}),
    _classes("log_loss", "Log loss", "The mean of −ln probability of a new row's class.", LOWER, rank={"classes": 5}),
    _probabilities("auc", "AUC", "The chance that a new row of class 1 outscores one of class 0.",
                   HIGHER, may_be_undefined=True),
    _probabilities("brier", "Brier score", "The mean squared distance of the probabilities from a new row's class.",
                   LOWER),
    _probabilities("calibration_slope", "Calibration slope", "The slope of new outcomes on the fitted log-odds.",
                   ideal=1, may_be_undefined=True),
    _probabilities("calibration_intercept", "Calibration intercept", "The intercept, with that slope fixed at 1.",
                   ideal=0, may_be_undefined=True),
    _classes("no_mle", "Share with no MLE", "The share of separated samples.",
             is_share=True, depends_on_choice=False, rank={"classes": 6}),
    _truth("coverage", "Interval coverage", "The share of true slopes in their Wald intervals, of those that have one.",
           tasks=("classes",), is_share=True),
)
# fmt: on
_ADDED = (
    _share("has_zero", "Share with an exact zero"),
    Measure("group_kept", "Group members kept", se="count"),
    _share("group_one_kept", "Share keeping just one"),
    _share("group_first_leads", "Share led by the first member"),
    Measure("partial_auc", "Partial ranking AUC", better=HIGHER),
    Measure("risk_over_ols", "Risk over that of OLS", better=LOWER, vector="prediction_error"),
    Measure("correct_zeros", "Correct zeros", better=HIGHER, se="count"),
    Measure("incorrect_zeros", "Incorrect zeros", better=LOWER, se="count"),
    Measure("inflation", "Inflation of the slopes"),
    _no_choice("pooled_variance", "Pooled variance (divisor n − K)"),
    _no_choice("pooled_variance_n", "Pooled variance (divisor n)"),
    _share("risk_below", "Share with risk below the level"),
    _no_choice("steps", "Steps to least squares"),
    _no_choice("lasso_gap", "Gap from the lasso path"),
    _no_choice("monotone", "Share of monotone paths", is_share=True),
    _no_choice("gap_if_monotone", "Gap on monotone paths"),
    _no_choice("gap_otherwise", "Gap on other paths"),
    *(
        Measure(f"{direction}_{part}", f"{label} in the {direction}est direction")
        for direction in ("strong", "weak")
        for part, label in (("mse", "MSE"), ("bias2", "Bias²"), ("variance", "Variance"))
    ),
)
"""What the files of conf/measure/ yield. Each file's `help` defines them."""
_ABOUT_THE_FIT = (
    _always("lam", "Chosen penalty λ", "The penalty that the criterion chose."),
    _always(
        "capped",
        "Share at the df cap",
        "The share of choices against a criterion's cap.",
        is_share=True,
        depends_on_choice=False,
    ),
    _always(
        "path_end",
        "Share at the path's end",
        "The share of choices at the end of a path cut short.",
        is_share=True,
        depends_on_choice=False,
    ),
    _always(
        "seconds", "Seconds per fit", "One fit, without imports and compilation.", se="time", depends_on_choice=False
    ),
)

_PREDICTED = {
    "risk": "The mean risk by formula: exact for least squares with p < n, and otherwise a large-n limit.",
    "size": "The lasso's mean number of selected features, as a large-n limit.",
    "exact_recovery": "The large-n limit of the noiseless lasso's exact recovery: 1 below Donoho and Tanner's "
    "boundary, and 0 above it.",
    "accuracy": "LDA's mean accuracy, as a large-n limit.",
    "excess_error": "LDA's mean excess error, as a large-n limit.",
    "no_mle": "The large-n limit of the share with no MLE: 0 below Candès and Sur's threshold of p/n, and 1 above it.",
    "inflation": "The large-n limit of the logistic MLE's inflation, from Sur and Candès's equations.",
}
THEORY = {
    theory_name(one.name): Measure(
        theory_name(one.name),
        f"{one.label}, theory",
        _PREDICTED[one.name],
        tasks=one.tasks,
        is_share=one.is_share,
        predicts=one.name,
    )
    for one in (*_SCORES, *_ADDED)
    if one.name in _PREDICTED
}
"""What `measure=theory` yields."""

MEASURES = {measure.name: measure for measure in (*_SCORES, *_ADDED, *_ABOUT_THE_FIT)} | THEORY
BUILT_IN = {name: measure for name, measure in MEASURES.items() if measure.scoring}
"""Those that need not be asked for."""
BOOKKEEPING = ("group_size", "robust")
"""Scores that are no measures, and only say how to make and mark SEs."""


def measure_named(name: str) -> Measure:
    if name not in MEASURES and (summary := summary_in(name)) and summary.measure in MEASURES:
        return summary_record(name, summary)
    return MEASURES.get(name) or Measure(name, name)


class Summary(NamedTuple):
    """A statistic other than the mean, of a measure that each replication has."""

    measure: str
    level: float | None
    """That of a quantile, or None for the SD."""


@cache
def summary_in(name: str) -> Summary | None:
    """What a name such as `risk_median`, `risk_sd` or `risk_q90` asks for. `q025` is 2.5%, and `q5` 5%."""
    found = re.fullmatch(r"(.+)_(median|sd|q([0-9]{1,4}))", name)
    if not found or found[1] in THEORY or (found[1] in MEASURES and MEASURES[found[1]].se in ("bias2", "variance")):
        return None
    if found[3] is None:
        return Summary(found[1], 0.5 if found[2] == "median" else None)
    level = int(found[3]) / 10 ** max(len(found[3]), 2)
    return Summary(found[1], level) if level and not re.fullmatch("100+", found[3]) else None


def summary_record(name: str, summary: Summary) -> Measure:
    base, level = measure_named(summary.measure), summary.level
    what = "SD" if level is None else "median" if level == 0.5 else f"{100 * level:g}% quantile"
    return replace(
        base,
        name=name,
        label=f"{base.label}, {what}",
        definition=f"The {what} over the replications of each fit's value of “{base.label}”.",
        better=0 if level is None else base.better,
        ideal=None if level is None else base.ideal,
        rank={},
        is_mean=False,
        fills_in=False,
    )


def is_offered(name: str, measures: Container[str]) -> bool:
    """Whether it is one of these measures, or a summary of one."""
    return name in measures or bool((summary := summary_in(name)) and summary.measure in measures)


def measures_of(task: str, scoring: str) -> list[str]:
    """The built-in measures that a design of this kind can yield."""
    return [name for name, measure in BUILT_IN.items() if task in measure.tasks and scoring in measure.scoring]


@cache
def from_vector(vector: str, se: str) -> str:
    """The name of an error vector's mean squared length (`mean`), or of its `bias2` or `variance`."""
    known = (name for name, measure in BUILT_IN.items() if (measure.vector, measure.se) == (vector, se))
    return next(known, f"{vector.removesuffix('_error')}_{'mse' if se == 'mean' else se}")


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """The scores, then added measures, with the penalty and the time last.

    Summaries and theory follow their measure.
    """
    present = set(names)
    summaries = sorted(name for name in present if (one := summary_in(name)) and one.measure in present)
    summaries += [name for name, one in THEORY.items() if name in present and one.predicts in present]
    present.difference_update(summaries)
    first, last = ([one.name for one in group if one.name in present] for group in (_SCORES, _ABOUT_THE_FIT))
    means = *first, *sorted(present.difference(BUILT_IN)), *last
    order = {name: place for place, name in enumerate(means)}
    return tuple(sorted((*means, *summaries), key=lambda name: order.get(name, order.get(name.rpartition("_")[0], 0))))
